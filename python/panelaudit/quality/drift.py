"""How a collection differs from the accepted one, and which significant shifts are the models' doing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from panelaudit.quality.changes import find_changes
from panelaudit.quality.config import Config
from panelaudit.quality.drift_tests import run_tests
from panelaudit.quality.findings import DriftTest, Finding, about
from panelaudit.quality.movers import Z_OF_A_MOVE, label_free_findings
from panelaudit.quality.shift_words import ACCEPT, basis, details, move
from panelaudit.quality.sides import Sides
from panelaudit.stats.drift import METRICS
from panelaudit.types import Row
from panelaudit.wording import plural

_MIN_QUESTIONS = 20  # with fewer, next to no shift can reach significance
_MIN_GROUPS = 10
_ADVICE = {
    "accuracy": f"Find out whether its model, prompt or settings were changed, or the grader was. {ACCEPT}",
    "phi": f"Check whether either judge was changed, or whether both names now reach one model. {ACCEPT}",
    "unanimous_error": f"Read the panel's rows of wrong_consensus before relying on its agreement. {ACCEPT}",
    "lift": f"Audit this collection, and go by its own decisions. {ACCEPT}",
}
_UNPAIRED_ADVICE = " The items differ too, and may be the cause. To tell, judge the baseline's items again."


class Drift(NamedTuple):
    findings: list[Finding]
    tests: list[DriftTest]
    n_baseline_labels: dict[str, int]  # by the checked collection's task class


def check_drift(sides: Sides, config: Config, seed: int) -> Drift:
    sides.store("int_drift_shared_ids", "int_drift_task_matches", "int_drift_questions")
    findings = find_changes(sides)
    tests = run_tests(sides, config.alpha, seed)
    n_labels: dict[str, int] = {}
    for sizes in sides.rows("int_drift_sizes"):
        n_labels |= dict.fromkeys(sizes["own_task_classes"], sizes["n_baseline"])
        own = [test for test in tests if test.task_class == sizes["task_class"]]
        findings += _task_findings(own, sizes, config)
    order = list(config.severities)
    return Drift(
        [
            replace(finding, severity=severity)
            for finding in sorted(findings, key=lambda found: order.index(found.rule))
            if (severity := config.severities[finding.rule])
        ],
        tests,
        n_labels,
    )


def _task_findings(tests: Sequence[DriftTest], sizes: Row, config: Config) -> Iterator[Finding]:
    if (
        max((min(test.n_baseline, test.n_current) for test in tests), default=0) < _MIN_QUESTIONS
        or sizes["n_sources"] < _MIN_GROUPS
    ):
        yield _untested(sizes)
    found = list(
        _labelled_findings([test for test in tests if METRICS[test.metric].needs_labels], sizes, config)
    )
    yield from found
    reported = [model for finding in found if finding.rule == "accuracy_shift" for model in finding.models]
    if not _covers("accuracy_shift", "model_moved", config):
        reported = []
    has_other_finding = any(_covers(finding.rule, "items_changed", config) for finding in found)
    label_free = [test for test in tests if not METRICS[test.metric].needs_labels]
    yield from label_free_findings(label_free, reported, has_other_finding)


def _covers(rule: str, other: str, config: Config) -> bool:
    """A finding may stand in for another only if it is reported, and at least as gravely."""
    severity = config.severities[rule]
    return severity == "error" or (severity == "warning" and config.severities[other] != "error")


def _labelled_findings(tests: Sequence[DriftTest], sizes: Row, config: Config) -> Iterator[Finding]:
    # A figure that moved in both comparisons is reported once, by the paired one.
    shifts: dict[tuple[object, ...], DriftTest] = {}
    for test in sorted(tests, key=lambda test: (not test.is_paired, -abs(test.z))):
        if test.is_significant:
            shifts.setdefault((test.metric, test.panel, *test.models), test)

    shared_decide = sizes["n_shared"] >= max(_MIN_QUESTIONS, config.min_shared_rate * sizes["n_baseline"])
    real: list[DriftTest] = []
    of_questions: list[DriftTest] = []
    for shift in shifts.values():
        is_excused = shared_decide and not shift.is_paired and not _moves_alone(shift, tests)
        (of_questions if is_excused else real).append(shift)

    # φ follows accuracy, so a replaced model would otherwise put the name of every other in the findings.
    moved = {shift.models[0] for shift in real if shift.metric == "accuracy"}
    followers = [shift for shift in real if shift.metric == "phi" and moved.intersection(shift.models)]
    if not _covers("accuracy_shift", "phi_shift", config):
        followers = []
    for shift in real:
        if shift not in followers:
            n_followers = sum(shift.models[0] in pair.models for pair in followers)
            yield _shift(shift, n_followers if shift.metric == "accuracy" else 0)
    if _covers("accuracy_shift", "new_questions_differ", config):
        of_questions = [shift for shift in of_questions if not moved.intersection(shift.models)]
    if of_questions:
        yield _new_questions(of_questions, sizes)


def _moves_alone(shift: DriftTest, tests: Sequence[DriftTest]) -> bool:
    """Harder or easier questions move most models one way. A change of model moves one."""
    if shift.metric != "accuracy":
        return False
    others = [
        test.z if shift.z > 0 else -test.z
        for test in tests
        if test.metric == "accuracy" and not test.is_paired and test.models != shift.models
    ]
    return not others or median(others) < Z_OF_A_MOVE


def _shift(shift: DriftTest, n_followers: int) -> Finding:
    message = about(shift.task_class, f"{move(shift)}, {basis(shift)}")
    if n_followers:
        message += f"; it also shares its errors differently with {plural(n_followers, 'other judge')}"
    return Finding(
        "drift",
        f"{shift.metric}_shift",
        "error",
        message,
        _ADVICE[shift.metric] + _UNPAIRED_ADVICE * (not shift.is_paired),
        task_class=shift.task_class,
        panel=shift.panel,
        models=shift.models,
        details=details(shift),
    )


def _new_questions(shifts: Sequence[DriftTest], sizes: Row) -> Finding:
    return Finding(
        "drift",
        "new_questions_differ",
        "warning",
        about(
            sizes["task_class"],
            f"on the {plural(sizes['n_new'], 'new item')} only, {plural(len(shifts), 'figure')} moved;"
            f" most of all, {move(shifts[0])}",
        ),
        "Nothing, if the new items are meant to be of another kind. But if only they were judged afresh,"
        " ask about some old ones again, to rule out a change of judges or grader.",
        task_class=sizes["task_class"],
        details={"n_shifts": len(shifts), "n_shared": sizes["n_shared"], "n_new": sizes["n_new"]},
    )


def _untested(sizes: Row) -> Finding:
    return Finding(
        "drift",
        "drift_not_tested",
        "warning",
        about(
            sizes["task_class"],
            f"no judge has {_MIN_QUESTIONS} answers to compare on each side, from {_MIN_GROUPS} groups or"
            " more, so even a large shift would pass",
        ),
        "Add items to both collections, and keep the judges' names.",
        task_class=sizes["task_class"],
        details={key: sizes[key] for key in ("n_baseline", "n_shared", "n_new")},
    )

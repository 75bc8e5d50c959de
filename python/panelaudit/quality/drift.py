"""How a collection differs from the accepted one, and which significant shifts are the models' doing."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from statistics import median
from typing import NamedTuple

from panelaudit.quality.changes import find_changes
from panelaudit.quality.config import Config
from panelaudit.quality.drift_tests import run_tests
from panelaudit.quality.findings import DriftTest, Finding
from panelaudit.quality.sides import Row, Sides
from panelaudit.wording import listed, percent, plural

_MIN_QUESTIONS = 20  # with fewer, next to no shift can reach significance
_Z_OF_A_MOVE = 2
_ACCEPT = "If the change was meant, make this collection the baseline."
_ADVICE = {
    "accuracy": "Check that the name still reaches the same model, with the same prompt and settings, and"
    f" that the grader is the same. {_ACCEPT}",
    "phi": "The two models' errors go together differently. Check whether either was changed, or now reaches"
    f" the other. {_ACCEPT}",
    "unanimous_error": f"Read the panel's rows of wrong_consensus before relying on its agreement. {_ACCEPT}",
    "lift": f"Agreement in this panel is worth something else now: read its verdicts again. {_ACCEPT}",
}
_UNPAIRED_ADVICE = " The questions differ too, and may be the cause: asking the baseline's again would tell."


class Drift(NamedTuple):
    findings: list[Finding]
    tests: list[DriftTest]


def check_drift(sides: Sides, config: Config, seed: int) -> Drift:
    sides.run("matches")
    findings = find_changes(sides)
    tests = run_tests(sides, config.alpha, seed)
    for sizes in sides.rows("drift_sizes"):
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
    )


def _task_findings(tests: Sequence[DriftTest], sizes: Row, config: Config) -> Iterator[Finding]:
    if max((min(test.n_baseline, test.n_current) for test in tests), default=0) < _MIN_QUESTIONS:
        yield _untested(sizes)

    # A figure that moved in both comparisons is told once, by the paired one.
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
    if config.severities["accuracy_shift"] != config.severities["phi_shift"]:
        moved = set()
    followers = [shift for shift in real if shift.metric == "phi" and moved.intersection(shift.models)]
    for shift in real:
        if shift not in followers:
            n_followers = sum(shift.models[0] in pair.models for pair in followers)
            yield _shift(shift, n_followers if shift.metric == "accuracy" else 0)
    if of_questions := [shift for shift in of_questions if not moved.intersection(shift.models)]:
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
    return not others or median(others) < _Z_OF_A_MOVE


def _shift(shift: DriftTest, n_followers: int) -> Finding:
    if shift.is_paired:
        basis = f"on {plural(shift.n_current, 'shared question')}"
    else:
        basis = f"on {plural(shift.n_current, 'new question')} against {shift.n_baseline:,} of the baseline"
    message = f"{shift.task_class}: {_move(shift)} {basis} (adjusted p = {shift.p_adjusted:.2g})"
    if n_followers:
        message += f"; its φ with {plural(n_followers, 'other model')} moved too"
    return Finding(
        "drift",
        f"{shift.metric}_shift",
        "error",
        message,
        _ADVICE[shift.metric] + _UNPAIRED_ADVICE * (not shift.is_paired),
        task_class=shift.task_class,
        panel=shift.panel,
        models=shift.models,
        details={
            key: value
            for key, value in asdict(shift).items()
            if key not in ("task_class", "panel", "models", "is_significant")
        },
    )


def _move(shift: DriftTest) -> str:
    subject = {
        "accuracy": f"the accuracy of {shift.models[0]}",
        "phi": f"φ of {listed(shift.models)}",
        "unanimous_error": f"the unanimous error of the panel {shift.panel} ({listed(shift.models)})",
        "lift": f"the pooled lift of the panel {shift.panel} ({listed(shift.models)})",
    }[shift.metric]
    write = "{:.2f}".format if shift.metric in ("phi", "lift") else percent
    before, after = (
        "infinite" if value is None else write(value) for value in (shift.baseline, shift.current)
    )
    return f"{subject} went from {before} to {after}"


def _new_questions(shifts: Sequence[DriftTest], sizes: Row) -> Finding:
    return Finding(
        "drift",
        "new_questions_differ",
        "warning",
        f"{sizes['task_class']}: on the {plural(sizes['n_new'], 'new question')} only,"
        f" {plural(len(shifts), 'figure')} moved; most of all, {_move(shifts[0])}",
        "The new questions seem to be of another kind than the old. Nothing, if that was meant; but if only"
        " they were collected afresh, ask some old ones again to rule out a change of models or grader.",
        task_class=sizes["task_class"],
        details={"n_shifts": len(shifts), "n_shared": sizes["n_shared"], "n_new": sizes["n_new"]},
    )


def _untested(sizes: Row) -> Finding:
    return Finding(
        "drift",
        "drift_not_tested",
        "warning",
        f"{sizes['task_class']}: no model has {_MIN_QUESTIONS} graded answers to compare on each side,"
        " so even a large shift would pass",
        "Label more questions in both collections, and keep the models' names.",
        task_class=sizes["task_class"],
        details={key: sizes[key] for key in ("n_baseline", "n_shared", "n_new")},
    )

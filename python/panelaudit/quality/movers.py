"""Tells, without a label, a judge that changed by itself from items that changed for them all."""

from collections.abc import Collection, Iterator, Sequence
from statistics import median

from panelaudit.quality.findings import DriftTest, Finding, about
from panelaudit.quality.shift_words import ACCEPT, basis, details, move

Z_OF_A_MOVE = 2  # Judges whose median shift is under this many standard errors count as unmoved.

_MIXES = ("answer_share", "mean_score")  # These figures describe the mix of one judge's own answers.
_LEAD = 3  # A judge must move this many standard errors further than a change of items could explain.
_SLOWER = 3  # New items move some judges more than others, but seldom this many times more.
_MIX_WEIGHT = 1.5  # New items may move an agreement this many times as far as they move the judges' mixes.
_MIN_SHIFT = 0.02  # A smaller shift is not reported: in a large collection, even a trifle is significant.


def label_free_findings(
    tests: Sequence[DriftTest], reported: Collection[str], has_other_finding: bool
) -> Iterator[Finding]:
    """Yields one task class's findings, without repeating what the tests on labels have found.

    Those have named the judges in `reported`. With `has_other_finding`, changed items are not reported.
    """
    shifts = sorted(
        (test for test in tests if test.is_significant and abs(_change(test)) >= _MIN_SHIFT),
        key=lambda t: -abs(t.z),
    )
    named = set(reported)
    has_mates = len({model for test in tests for model in test.models}) > 1
    for shift in shifts:
        # A model that is known to have moved is no measure of the others.
        rest = [test for test in tests if test.is_paired == shift.is_paired and named.isdisjoint(test.models)]
        # Nothing can show that a lone judge's move is the items' doing, so it must not pass as that.
        if named.isdisjoint(shift.models) and (not has_mates or _is_alone(shift, rest, bool(named))):
            named.update(shift.models)
            yield _model_moved(shift, has_mates)
    others = [
        shift for shift in shifts if named.isdisjoint(shift.models) and shift.metric != "mate_agreement"
    ]
    if not has_other_finding and (others := others or shifts * (not named)):
        yield _items_changed(others)


def _change(test: DriftTest) -> float:
    assert test.baseline is not None and test.current is not None
    return test.current - test.baseline


def _is_alone(shift: DriftTest, tests: Sequence[DriftTest], is_one_named: bool) -> bool:
    """Whether the shift is its judge's own. `is_one_named` says that another judge is known to have moved."""
    pairs = [test for test in tests if test.metric == "agreement"]
    if shift.metric in _MIXES:
        mates = [
            test.z if shift.z > 0 else -test.z
            for test in tests
            if (test.metric, test.label) == (shift.metric, shift.label) and test.models != shift.models
        ]
        return bool(mates) and abs(shift.z) >= max(median(mates) + _LEAD, median(mates) * _SLOWER)
    if shift.metric == "mate_agreement":
        # Its test took in the pairs with a model that moved, so the other pairs must bear it out.
        own = [pair.z if shift.z > 0 else -pair.z for pair in pairs if shift.models[0] in pair.models]
        return (not is_one_named or median(own or [0]) >= _LEAD) and _left_its_mates(shift, pairs, tests)
    # With no third model, either of the two may be the one.
    is_only_pair = pairs == [shift] and not is_one_named
    return is_only_pair and abs(shift.z) >= _LEAD + _MIX_WEIGHT * min(_mix_moves(tests, ()), default=0)


def _left_its_mates(shift: DriftTest, pairs: Sequence[DriftTest], tests: Sequence[DriftTest]) -> bool:
    own = [_change(pair) for pair in pairs if shift.models[0] in pair.models]
    others = [_change(pair) for pair in pairs if shift.models[0] not in pair.models]
    if not (own and others):
        return False
    # A lenient judge agrees less once more items fail, by up to as much as its mates' answers change.
    mix = median(_mix_moves(tests, shift.models) or [0])
    share_error = 0.5 * (1 / shift.n_baseline + 1 / shift.n_current) ** 0.5
    explained = _MIX_WEIGHT * mix * share_error if mix > Z_OF_A_MOVE else 0
    gap = median(own) - median(others)
    return gap * shift.z > 0 and abs(gap) > max(explained, abs(median(others)), _MIN_SHIFT)


def _mix_moves(tests: Sequence[DriftTest], left_out: Collection[str]) -> list[float]:
    largest: dict[str, float] = {}
    for test in tests:
        if test.metric in _MIXES and (model := test.models[0]) not in left_out:
            largest[model] = max(largest.get(model, 0), abs(test.z))
    return list(largest.values())


def _model_moved(shift: DriftTest, has_mates: bool) -> Finding:
    models = shift.models
    who = f"{' or '.join(models)} changed{', and the other judges did not' * (len(models) == 1)}"
    advice = ""
    if not has_mates:
        who = f"{models[0]} changed, or its items did"
        advice = " To tell which, ask it about the baseline's very outputs again."
    return Finding(
        "drift",
        "model_moved",
        "error",
        about(
            shift.task_class, f"{who}: {move(shift, models[0] if len(models) == 1 else None)}, {basis(shift)}"
        ),
        "Find out whether its model, prompt or settings were changed, or how its answers are"
        f" stored.{advice} {ACCEPT}",
        task_class=shift.task_class,
        models=models,
        details=details(shift),
    )


def _items_changed(shifts: Sequence[DriftTest]) -> Finding:
    first = shifts[0]
    more = f", and {len(shifts) - 1:,} more figures moved" if len(shifts) > 2 else ""
    return Finding(
        "drift",
        "items_changed",
        "warning",
        about(first.task_class, f"no judge changed alone, but {move(first)}, {basis(first)}{more}"),
        "Label a random sample of these items and audit them, since the baseline's decisions may no longer"
        " hold. If the items are the same, look for a change to a prompt that the judges share.",
        task_class=first.task_class,
        details={"n_shifts": len(shifts)},
    )

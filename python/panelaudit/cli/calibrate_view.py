"""What `calibrate` prints."""

from collections.abc import Sequence
from pathlib import Path

from panelaudit.cli.terminal import console, say, table
from panelaudit.decide import Policy
from panelaudit.decide.asking import cheapest_first, expected_cost
from panelaudit.decide.calibration import Calibration
from panelaudit.decide.examples import Labelled
from panelaudit.stats.risk_control import fewest_to_certify
from panelaudit.wording import DEFAULT_TASK_CLASS, listed, percent, setting

_ERRORS_SHOWN = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3)


def show_data(labelled: Labelled, notes: Sequence[str]) -> None:
    names = (labelled.collection, labelled.task_class, f"panel {labelled.panel}")
    where = ", ".join(name for name in names if name not in (DEFAULT_TASK_CLASS, "panel all"))
    for line in (f"{where}: {len(labelled.examples):,} labelled items.", *notes, ""):
        say(line)


def show_curve(calibration: Calibration, max_error: float) -> None:
    rows = []
    for level in sorted({*_ERRORS_SHOWN, max_error}):
        row = [setting(level), "can't be met", "", ""]
        if policy := calibration.policy(level):
            seen = policy.calibration
            wrong = f"{seen.n_wrong:,} of {seen.n_certified:,}"
            row[1:] = percent(seen.coverage), wrong, percent(seen.error)
        rows.append([*row, "<- asked for" if level == max_error else ""])
    console().print(table(["max error", "accepted", "wrong", "error seen", ""], rows, right=range(4)))
    say("The errors are counted before any doubtful category, system or verdict is left out.")
    if unanimous := calibration.unanimity():
        coverage, error = unanimous.n_items / calibration.n_items, unanimous.error
        say("")
        plain = calibration.plain_rule.capitalize()
        say(f"{plain} would accept {percent(coverage)} at {percent(error)} error, with no guarantee.")


def show_policy(policy: Policy, path: Path) -> None:
    say(
        f"Wrote {path}. It accepts about {policy.calibration.coverage:.0%} of items like these. With "
        f"{policy.confidence:.0%} confidence, at most {setting(policy.max_error)} of those are wrong."
    )
    if len(policy.members) == 1 and policy.min_votes:
        say("It goes by the judge's verdict alone, and needs no scout and no confidence.")
    elif policy.min_votes:
        say(f"It goes by the votes alone, {policy.min_votes} or more, and needs no scout and no confidence.")
    else:
        say(
            "It goes by a score that it learned, which may accept other items than an audit does, such as"
            " some on which the judges differ. The bound is on all of them together."
        )
    if named := [each for each in policy.exceptions.left_out if each.name]:
        say(f"It always sends these to a person: {listed(map(str, named), 12)}.")
        say("They are wrong too often, or have too few labels.")


def show_cost(policy: Policy, labelled: Labelled) -> None:
    unpriced = [voter for voter in policy.voters if voter not in policy.costs]
    if unpriced and len(policy.voters) == 1:
        return
    costs = dict.fromkeys(policy.voters, 1.0) if unpriced else policy.costs
    mean = expected_cost(policy, [each.ballot for each in labelled.everything], costs)
    whole = sum(costs[voter] for voter in policy.voters)
    if unpriced:
        say(f"With `Policy.ask`, a decision takes about {mean:.1f} of the {whole:g} calls.")
        say(f"To have it ask the cheapest judge first, give --cost for {listed(unpriced, 12)}.")
    else:
        order = ", then ".join(cheapest_first(policy.voters, costs))
        saving = f", which is {mean / whole:.0%} of asking them all ({whole:g})" if mean < whole else ""
        say(f"With `Policy.ask`, a decision costs about {mean:.3g}{saving}. It asks {order}.")


def shortfall(calibration: Calibration, max_error: float) -> str:
    instead = "No higher level up to 50% can be met either"
    if nearest := next(calibration.curve(above=max_error), None):
        coverage = nearest.calibration.coverage
        instead = (
            f"--max-error {nearest.max_error:g} can be met, and accepts {percent(coverage)} of the items"
        )
    return (
        f"an error of at most {setting(max_error)} can't be guaranteed, so no policy was written. "
        f"{instead}. More labels, scouts or confidences may help. With no wrong answer at all, "
        f"this level takes {fewest_to_certify(max_error, calibration.votes_level):,} labelled items"
        " that it could accept, with labels on every kind of answer that it gives. Where items"
        " come in groups, it takes labels in 30 groups or more."
    )

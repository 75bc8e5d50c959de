"""How good the judges are: what one catches, where it errs, which is best, and what its runs are worth."""

from collections.abc import Iterator
from itertools import islice

from panelaudit.report import comparisons, mistakes, scorecard, verdicts
from panelaudit.report.findings.finding import Finding, between, in_words, share
from panelaudit.report.task import Task
from panelaudit.types import RowView
from panelaudit.wording import listed, plural

_MOST_NAMED = 4
_MOST_LABELS = 3


def on_judges(task: Task) -> Iterator[Finding]:
    judge = task.lone_judges.get(task.leading_panel or "")
    own = [row for row in task.judges if not row["is_panel"] and judge in (None, row["judge"])]
    if judge and own:
        yield from _catches(task, own[0])
    yield from _constant(own)
    members = task.members(task.leading_panel or "")
    if not judge and (
        flat := [row["judge"] for row in own if row["hardly_varies"] and row["judge"] in members]
    ):
        text = f"The verdict of {listed(flat, _MOST_NAMED)} hardly varies, and so adds nothing to the vote."
        yield Finding("hardly_varies", text, (), {"judges": flat})
    if judge and (leans := mistakes.clearest_leans(task.rows("judge_leans"), judge)):
        details = [mistakes.lean_sentence(row, task.facts["options"]) for row in leans]
        numbers = {row["slice_kind"]: row["slice"] for row in leans}
        yield Finding("leans", f"The errors of {judge} are not evenly spread.", details, numbers)
    if names := [row["model"] for row in task.rows("position_bias", is_leaning=True)]:
        text = f"The order of a pair sways {listed(names, _MOST_NAMED)}. Show every pair both ways."
        yield Finding("order_sways", text, (), {"judges": names})
    yield from islice(repeats(task), _MOST_NAMED)
    yield from standing(task)
    yield from _on_agreement(task)


def _catches(task: Task, judge: RowView) -> Iterator[Finding]:
    name = judge["judge"]
    rows = [row for row in task.rows("class_errors", judge=name, is_panel=False) if row["recall"] is not None]
    if judge["unseen_rate"] > scorecard.MOST_UNSEEN:
        unseen = share(judge["unseen_rate"])
        text = f"What {name} misses is unknown: {unseen} of the items are unlike any labelled one."
        yield Finding("catches_unknown", text)
    elif judge["mean_offset"] is not None:
        text = f"The score of {name} is {judge['mean_distance']:.2f} away from people’s on the average item."
        yield Finding("distance", text, (), {"mean_distance": judge["mean_distance"]})
    elif rows:
        rows.sort(key=lambda row: (row["recall_high"], row["gold"]))
        is_good = task.summary and rows[0]["gold"] == task.summary["good_label"]
        opening = f"{name} {'agrees on' if is_good else 'catches'}"
        first, *rest = (
            f"{opening if row is rows[0] else 'It agrees on'} about {share(row['recall'])} of the items"
            f" that people label “{row['gold']}” ({between(row['recall_low'], row['recall_high'])};"
            f" {row['n_caught']:,} of the {row['n_gold']:,} labelled ones)."
            for row in rows[:_MOST_LABELS]
        )
        yield Finding("catches", first, rest, {row["gold"]: (row["n_caught"], row["n_gold"]) for row in rows})


def _constant(judges: list[RowView]) -> Iterator[Finding]:
    if judges and all(row["beats_constant"] is False and row["constant_accuracy"] < 1 for row in judges):
        who = judges[0]["judge"] if len(judges) == 1 else "any judge"
        answer, accuracy = judges[0]["constant_answer"], judges[0]["constant_accuracy"]
        text = f"Even a judge that always said “{answer}” would be right at least as often as {who} is."
        yield Finding("no_better_than_constant", text, (), {"answer": answer, "accuracy": accuracy})


def repeats(task: Task) -> Iterator[Finding]:
    for panel in task.juries:
        row, agreed = task.row("panel_independence", panel), task.row("consensus_error", panel)
        if not (row and row["runs_of"] and row["n_answered"]):
            continue
        runs, votes = f"{in_words(row['n_members'])} runs", row["effective_votes"] if row["n_split"] else 1
        changes = f"changes its mind on {row['n_split']:,} of {plural(row['n_answered'], task.item)}"
        details = ["What the runs are worth will show once labels reveal some of their errors."]
        if votes is not None:
            details = [f"The {runs} count as {votes:.1f} independent votes."]
        if agreed and agreed["n_unanimous"]:
            items = plural(agreed["n_unanimous"], f"labelled {task.item}")
            details.append(
                f"They all agree on {items}, and are wrong on {agreed['n_unanimous_wrong']:,} of those."
            )
        text = f"In {runs}, {row['runs_of']} {changes if row['n_split'] else 'never changes its mind'}."
        yield Finding("repeats", text, details, {"n_split": row["n_split"], "effective_votes": votes})


def standing(task: Task) -> Iterator[Finding]:
    """Says which judge is the best, or which can't be told apart. The runs of one judge have no best."""
    best, n_models = task.summary and task.summary["best_judges"], task.facts["n_models"]
    pair = task.closest_pair
    if not (task.summary and best and pair) or any(
        task.runs_of(panel) and len(task.members(panel)) == n_models for panel in task.juries
    ):
        return
    details = [comparisons.pair_sentence(pair), *_flaw(task, best[0])]
    if len(best) == 1:
        code, text = "best_judge", f"The best {task.noun} is {best[0]}."
    elif pair["is_different"]:
        code, text = "no_best_judge", f"No {task.noun} is clearly the best."
        details.insert(0, f"{best[0]} follows the labels most closely, but {best[1]} is right more often.")
    else:
        code, text = (
            "tied_judges",
            f"No {task.noun} is clearly the best: {listed(best, _MOST_NAMED)} can’t be told apart.",
        )
    # A team whose panel can be accepted has no judge to choose, unless it came to compare two.
    must_choose = n_models == 2 or (
        task.is_judging and code == "best_judge" and task.summary["decision"] != "accept"
    )
    is_main = must_choose and not any(map(task.runs_of, task.juries))
    numbers = {"best_judges": best} | {name: pair[name] for name in ("n_only_a_right", "n_only_b_right")}
    yield Finding(code, text, details, numbers, is_main)


def _flaw(task: Task, model: str) -> Iterator[str]:
    for row in task.judges:
        if (row["judge"], row["is_panel"]) == (model, False) and (
            row["hardly_varies"] or not row["beats_constant"]
        ):
            why = (
                "it nearly always gives one answer"
                if row["hardly_varies"]
                else "a constant answer is right as often"
            )
            yield f"{model} is still no judge to rely on: {why}."


def _on_agreement(task: Task) -> Iterator[Finding]:
    """The paper's concerns lead only where models answer questions."""
    panel = task.leading_panel
    if panel not in task.juries or not (summary := task.row("panel_summary", panel)):
        return
    member, is_fit = summary["best_member"], not verdicts.best_member_flaw(summary)
    if (comparison := summary["majority_against_best"]) and (is_fit or comparison == "better"):
        text = {
            "better": f"The vote is right more often than its best {task.noun}, {member}.",
            "worse": f"{member} alone is right more often than the vote.",
            "no_clear_gap": f"The vote does not clearly beat {member} alone.",
        }[comparison]
        yield Finding(f"vote_is_{comparison}", text, is_main=False)
    if task.rows("discipline_audit", panel, rule=4, status="fail"):
        text = (
            "Agreement is not safe at every level of difficulty."
            f" Audit again if your {task.item}s get harder."
        )
        yield Finding("fails_on_hard_questions", text, is_main=not task.is_judging)
    elif task.rows("discipline_audit", panel, rule=4, status="pass"):
        yield Finding(
            "holds_on_hard_questions", "Agreement holds at every level of difficulty.", is_main=False
        )

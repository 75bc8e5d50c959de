"""What the systems of one task class truly score."""

from rich.console import Console

from panelaudit.cli.terminal import paragraph
from panelaudit.report import systems as words
from panelaudit.warehouse.scope import TaskRows

_MAX_SYSTEMS = 20
_MAX_OUTCOMES = 6


def show_systems(out: Console, rows: TaskRows) -> None:
    scores, (question,) = rows("system_scores", "order by panel, system"), rows("questions", "limit 1")
    if not words.have_news(scores):
        return
    ranked = rows("judge_quality", "and is_panel order by rank, judge limit 1")
    panel = ranked[0]["judge"] if ranked else scores[0]["panel"]
    by_outcome = words.by_outcome([row for row in scores if row["panel"] == panel], question)
    if not by_outcome:
        return
    first, *others = by_outcome
    is_share = question["scale"] is None
    members = [row["model"] for row in rows("panel_members", "and panel = ?", panel)]
    paragraph(out, words.heading(first, panel, members, is_share), style="bold")
    shown = by_outcome[first]
    lines = words.score_lines(shown[: _MAX_SYSTEMS + 1], len(members), is_share)
    for name in others[: _MAX_OUTCOMES - 1]:
        lines += words.score_lines(by_outcome[name][:1], len(members), is_share, f"“{name}” among all items")
    for line in lines:
        paragraph(out, line, indent=2)
    if len(shown) > _MAX_SYSTEMS + 1:
        paragraph(out, f"{len(shown) - _MAX_SYSTEMS - 1:,} more systems are in the table system_scores.")
    comparisons = rows("system_comparison", "and panel = ? and outcome = ?", panel, first)
    is_unlike = any(row["labels_differ_in"] for row in rows("panel_summary", "and panel = ?", panel))
    for sentence in (
        *words.difference_sentences(comparisons, shown),
        *words.label_sentences(shown, is_unlike),
    ):
        paragraph(out, sentence)
    out.print()

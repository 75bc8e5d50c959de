"""Turns a task class's rows into findings. The terminal, the notebook and the page only lay these out.

Every conclusion is a column of the warehouse, most of them in `task_summary`. Nothing is tested here.
"""

from dataclasses import replace

from panelaudit.report.findings import decision, judges, leaderboard, scores, setting, steps
from panelaudit.report.findings.finding import Finding
from panelaudit.report.task import Task

__all__ = ["Finding", "findings_of"]


def findings_of(task: Task) -> list[Finding]:
    """They come in the first screen's order: what was read, what to do, how sure that is, what is next."""
    found = [setting.what_was_read([task]), *setting.cautions(task)]
    if task.summary:
        found += [*leaderboard.on_board(task), decision.decision(task)]
        found += [*decision.changes(task), *decision.other_panels(task), *scores.overall(task)]
        found += [*leaderboard.pair_leans(task), *judges.on_judges(task), *scores.by_system(task)]
        # After a change, the first step is to find its cause, and not to rewrite the prompts.
        has_changed = any(finding.code == "changed" for finding in found)
        found += (step for step in steps.next_steps(task) if not (has_changed and step.code == "improve"))
    return [_behind_a_board(each) for each in found] if task.board else found


def _behind_a_board(finding: Finding) -> Finding:
    """Battles are there for their ranking, so single verdicts matter only if they can be accepted."""
    if "n_accepted" in finding.numbers:
        return replace(finding, is_decision=False, is_main=finding.code == "accept")
    return replace(finding, is_main=False) if finding.code in ("catches", "catches_unknown") else finding

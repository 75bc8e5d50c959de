"""Turns a task class's rows into findings. The terminal, the notebook and the page only lay these out.

Every conclusion is a column of the warehouse, most of them in `task_summary`. Nothing is tested here.
"""

from panelaudit.report.findings import decision, judges, scores, setting, steps
from panelaudit.report.findings.finding import Finding
from panelaudit.report.task import Task

__all__ = ["Finding", "findings_of"]


def findings_of(task: Task) -> list[Finding]:
    """They come in the first screen's order: what was read, what to do, how sure that is, what is next."""
    found = [setting.what_was_read([task]), *setting.cautions(task)]
    if task.summary:
        found += [decision.decision(task), *decision.changes(task), *decision.other_panels(task)]
        found += [*scores.overall(task), *judges.on_judges(task), *scores.by_system(task)]
        # After a change, the first step is to find its cause, and not to rewrite the prompts.
        has_changed = any(finding.code == "changed" for finding in found)
        found += (step for step in steps.next_steps(task) if not (has_changed and step.code == "improve"))
    return found

"""What `panel-audit check` shows."""

from functools import partial

from rich.text import Text

from panelaudit.cli.terminal import console
from panelaudit.quality.findings import Report
from panelaudit.quality.titles import title
from panelaudit.wording import printable

_MAX_PER_RULE = 10
_STYLES = {"error": "bold red", "warning": "bold yellow"}


def show_report(report: Report) -> None:
    """No line is wrapped, so that a log can be searched for a finding."""
    out = console()
    say = partial(out.print, soft_wrap=True)
    say(printable(report.headline()), style="bold green" if report.passed else "bold red")
    say(report.conclusion(), end="\n\n")
    for findings in report.by_rule():
        first = findings[0]
        severity = (f"{first.severity.capitalize()}: ", _STYLES[first.severity])
        say(Text.assemble(severity, (title(first), "bold"), f" ({first.rule})"))
        for finding in findings[:_MAX_PER_RULE]:
            say(f"  {printable(finding.message)}")
        if len(findings) > _MAX_PER_RULE:
            say(f"  and {len(findings) - _MAX_PER_RULE:,} more, on the check's page and in --json")
        say(f"  What to do: {first.advice}", end="\n\n")
    say(report.stage_summary())
    if report.data_docs:
        say(printable(f"The check's page is {report.data_docs}"))

"""A report as Markdown, for a CI job's summary."""

import re

from panelaudit.quality.findings import Report
from panelaudit.quality.titles import title
from panelaudit.wording import printable

_MAX_PER_RULE = 20
_MAX_CHARACTERS = 1000  # of one message: GitHub takes a summary of up to 1 MiB


def to_markdown(report: Report) -> str:
    lines = [
        f"## panel-audit check {'passed' if report.passed else 'failed'}",
        "",
        _literal(report.headline()),
        "",
        report.conclusion(),
    ]
    for findings in report.by_rule():
        first = findings[0]
        lines += ["", f"### {first.severity.capitalize()}: {title(first)} (`{first.rule}`)", ""]
        lines += [f"- {_literal(finding.message)}" for finding in findings[:_MAX_PER_RULE]]
        if len(findings) > _MAX_PER_RULE:
            lines.append(f"- and {len(findings) - _MAX_PER_RULE:,} more, on the check's page and in `--json`")
        lines += ["", f"What to do: {first.advice}"]
    return "\n".join([*lines, "", report.stage_summary()]) + "\n\n"


def _literal(text: str) -> str:
    """A code span: the one place where GitHub reads no markup, link, mention or emoji."""
    text = printable(" ".join(text.split()))
    text = text if len(text) <= _MAX_CHARACTERS else text[:_MAX_CHARACTERS] + "…"
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"

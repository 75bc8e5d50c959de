"""What `panel-audit audit` answers, in plain words."""

from rich.table import Table
from rich.text import Text

from panelaudit.cli.terminal import console, paragraph
from panelaudit.report.summary import Summary
from panelaudit.wording import printable


def show_summary(summary: Summary) -> None:
    out = console()
    for part in summary.parts:
        out.print()
        paragraph(out, part.title, style="dim")
        paragraph(out, part.headline, style="bold")
        points = Table.grid(padding=(0, 1))
        points.add_column()
        points.add_column(overflow="fold")
        for point in part.points:
            points.add_row("-", Text(printable(" ".join(point).strip())))
        out.print(points)
        for number, line in enumerate(part.scores):
            paragraph(out, line, indent=2 * bool(number))
    out.print()
    for line in summary.closing:
        paragraph(out, line)

"""Writes the check's page, which loads nothing: the findings, and how each rule came out."""

from collections.abc import Sequence
from pathlib import Path

import jinja2

from panelaudit.errors import UsageError
from panelaudit.files.writing import naming
from panelaudit.project import THEME
from panelaudit.quality.findings import Outcome, Report, about
from panelaudit.quality.shift_words import basis, move
from panelaudit.quality.titles import title

_MAX_SHIFTS = 10
_PAGE = "index.html"
_MARK = '<meta name="generator" content="panel-audit check">'


def clear_docs(folder: Path) -> None:
    """Removes an earlier check's page, which must not pass for this one's. Any other page is refused."""
    page = folder / _PAGE
    if folder.exists() and not folder.is_dir():
        raise UsageError("--docs needs a folder, and this is a file", folder)
    if page.exists():
        with page.open("rb") as file:
            if _MARK.encode() not in file.read(1000):
                raise UsageError("this page was not written by a check; give --docs another folder", page)
        page.unlink()


def write_docs(folder: Path, report: Report, outcomes: Sequence[Outcome]) -> Path:
    largest = sorted(report.drift_tests, key=lambda test: -abs(test.z))[:_MAX_SHIFTS]
    shifts = [
        (test.is_significant, about(test.task_class, f"{move(test)}, {basis(test)}")) for test in largest
    ]
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
    text = environment.get_template("data_docs.html").render(
        mark=_MARK,
        theme=THEME.read_text("utf-8"),
        report=report,
        title=title,
        outcomes=outcomes,
        shifts=shifts,
    )
    folder.mkdir(parents=True, exist_ok=True)
    with naming(folder / _PAGE):
        (folder / _PAGE).write_text(text, encoding="utf-8", errors="backslashreplace")
    return folder / _PAGE

"""Writes Great Expectations' Data Docs as one page that loads nothing: its own pages load remote scripts."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from panelaudit.errors import UsageError
from panelaudit.quality.findings import Report

if TYPE_CHECKING:
    from great_expectations.core import ExpectationSuiteValidationResult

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


def write_docs(folder: Path, report: Report, validation: "ExpectationSuiteValidationResult | None") -> Path:
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
    text = environment.get_template("data_docs.html").render(
        mark=_MARK, report=report, sections=_sections(validation) if validation else []
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _PAGE).write_text(text, encoding="utf-8", errors="backslashreplace")
    return folder / _PAGE


def _sections(validation: "ExpectationSuiteValidationResult") -> list[str]:
    """The HTML that Great Expectations renders for each rule."""
    from great_expectations.render.renderer.page_renderer import ValidationResultsPageRenderer
    from great_expectations.render.view.view import DefaultJinjaSectionView

    renderer: Any = ValidationResultsPageRenderer
    view: Any = DefaultJinjaSectionView
    # The first section is an overview, with links to pages that are not written.
    _, *sections = renderer().render(validation).to_json_dict()["sections"]
    render = view().render
    return [render({"section": section, "section_loop": {"index": n}}) for n, section in enumerate(sections)]

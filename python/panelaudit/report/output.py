"""Writes the report's files: all of them whole, or none."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from panelaudit.errors import UsageError
from panelaudit.files.writing import written_aside
from panelaudit.report.data import Choice, json_path, read_data
from panelaudit.report.figures.saving import as_pdf, as_svg
from panelaudit.report.gallery import free_stem
from panelaudit.report.page import Page, render
from panelaudit.report.signature import JSON_MARK, PAGE_MARK
from panelaudit.report.tables.markup import as_latex, as_markdown
from panelaudit.report.tables.paper import tables_of
from panelaudit.warehouse.reader import Warehouse


@dataclass(frozen=True)
class Written:
    page: Page
    n_figures: int
    n_tables: int


def write_report(
    warehouse: Warehouse,
    page: Path,
    choice: Choice,
    *,
    figures: Path | None = None,
    tables: Path | None = None,
    titled: bool = True,
    force: bool = False,
) -> Written:
    """Writes the page, its JSON beside it, and into the folders given, each figure and each table."""
    if page.suffix.lower() == ".json":
        raise UsageError("give the page a name that ends in .html; the JSON file is written beside it", page)
    for path, mark in ((page, PAGE_MARK), (json_path(page), JSON_MARK)):
        _check_target(path, warehouse, None if force else mark)
    for flag, folder in (("--figures", figures), ("--tables", tables)):
        if folder and folder.exists() and not folder.is_dir():
            raise UsageError(f"{flag} needs a folder, and this is a file", folder)
        if folder and folder.resolve() in (page.resolve(), json_path(page).resolve()):
            raise UsageError(f"{flag} needs a folder, and the report is to have this name", folder)

    data = read_data(warehouse, choice)
    made = render(data)
    figure_files = dict(_figure_files(made, figures, titled)) if figures else {}
    table_files = dict(_table_files(made, tables)) if tables else {}
    for path in (*figure_files, *table_files):
        _check_target(path, warehouse, None)
    files = {page: made.html.encode(), json_path(page): data.encode()} | figure_files | table_files
    with ExitStack() as stack:
        for path, content in files.items():
            stack.enter_context(written_aside(path.resolve())).write_bytes(content)
    return Written(made, len(figure_files) // 2, len(table_files) // 2)


def _figure_files(page: Page, folder: Path, titled: bool) -> Iterator[tuple[Path, bytes]]:
    for kept in page.figures.values():
        svg = kept.svg if titled else as_svg(kept.chart, kept.stem, titled=False)
        yield folder / f"{kept.stem}.svg", svg.encode()
        yield folder / f"{kept.stem}.pdf", as_pdf(kept.chart, f"{kept.stem}.pdf", titled=titled)


def _table_files(page: Page, folder: Path) -> Iterator[tuple[Path, bytes]]:
    stems: set[str] = set()
    for task in page.tasks:
        for table in tables_of(task):
            stems.add(stem := free_stem((*task.key, *table.name), stems))
            yield folder / f"{stem}.tex", as_latex(table, stem).encode()
            yield folder / f"{stem}.md", as_markdown(table).encode()


def _check_target(path: Path, warehouse: Warehouse, mark: bytes | None) -> None:
    """A file that is there must hold `mark`, if one is given, near its start."""
    if not path.exists():
        return
    if not path.is_file():
        raise UsageError("this is not a file; name one, such as report.html", path)
    with path.open("rb") as file:
        start = file.read(1024)
    if path.samefile(warehouse.path) or start[8:12] == b"DUCK":
        raise UsageError("this is a warehouse, and the report would overwrite it", path)
    if start and mark and mark not in start:
        raise UsageError("this file is not from an earlier report; choose another name, or add --force", path)

"""Writes the report's files: all of them whole, or none."""

from contextlib import ExitStack
from pathlib import Path

from panelaudit.errors import UsageError
from panelaudit.files.writing import written_aside
from panelaudit.report.data import Choice, read_data
from panelaudit.report.page import render
from panelaudit.warehouse.reader import Warehouse

# How a report's own files begin.
_PAGE_MARK = b'<meta name="generator" content="panel-audit '
_JSON_MARK = b'\n"generator":"panel-audit '


def json_path(page: Path) -> Path:
    return page.with_suffix(".json") if page.suffix.lower() in (".html", ".htm") else Path(f"{page}.json")


def write_report(
    warehouse: Warehouse, page: Path, choice: Choice, *, figures: Path | None = None, force: bool = False
) -> int:
    """Writes the page, its JSON beside it, and each figure in the folder `figures`. Returns their number."""
    if page.suffix.lower() == ".json":
        raise UsageError("give the page a name that ends in .html; the JSON file is written beside it", page)
    for path, mark in ((page, _PAGE_MARK), (json_path(page), _JSON_MARK)):
        _check_target(path, warehouse, None if force else mark)
    if figures and figures.exists() and not figures.is_dir():
        raise UsageError("--figures needs a folder, and this is a file", figures)
    if figures and figures.resolve() in (page.resolve(), json_path(page).resolve()):
        raise UsageError("--figures needs a folder, and the report is to have this name", figures)

    data = read_data(warehouse, choice)
    made = render(data)
    files = {page: made.html, json_path(page): data}
    for name, svg in made.figures.items() if figures else ():
        path = Path(figures or "", name)
        _check_target(path, warehouse, None)
        files[path] = svg
    with ExitStack() as stack:
        for path, text in files.items():
            stack.enter_context(written_aside(path.resolve())).write_bytes(text.encode())
    return len(made.figures)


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

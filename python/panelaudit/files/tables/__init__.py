"""The one reader of users' tables: CSV, TSV, xlsx, JSON, JSONL and Parquet, as people save them.

Every cell is text as it was typed, and an empty cell is `""`. Only a list or an object in JSON or Parquet
keeps its shape.
"""

from collections.abc import Collection

from panelaudit.errors import DataError, UsageError
from panelaudit.files.tables.delimited import read_delimited
from panelaudit.files.tables.records import read_json
from panelaudit.files.tables.table import Frame, Input, Table, plain_name
from panelaudit.files.tables.workbook import read_workbook
from panelaudit.files.text import detect_encoding, open_text, open_unpacked

__all__ = ["Frame", "Input", "Table", "plain_name", "read_table"]


def read_table(path: Input, expect: Collection[str] = (), sheet: str | None = None) -> Table:
    """Opens a table by what it holds, not by its name.

    `expect` are column names that help to find the header under title rows, and the sheet of a workbook.
    """
    if isinstance(path, Frame):
        from panelaudit.files.tables.arrow import read_frame

        return read_frame(path)
    if not path.is_file():
        raise UsageError("no such file", path)
    expected = {plain_name(name) for name in expect}
    with open_unpacked(path) as file:
        signature = file.read(4)
    if signature == b"PK\x03\x04":
        return read_workbook(path, expected, sheet)
    if signature == b"PAR1":
        from panelaudit.files.tables.arrow import read_parquet

        return read_parquet(path)
    if signature == b"\xd0\xcf\x11\xe0":
        raise DataError("this is an old or password-protected Excel file; save it as xlsx or CSV", path)
    encoding = detect_encoding(path)
    with open_text(path, encoding) as text:
        start = "".join(text.read(4096).split())
    is_json = start.startswith(('{"', "[{", "{}", "[]")) or (
        bool(start) and path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    )
    return read_json(path, encoding, expected, sheet) if is_json else read_delimited(path, encoding, expected)

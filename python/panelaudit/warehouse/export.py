"""Writes the public tables as Parquet files, with a dbt `sources.yml` that describes them."""

import glob
import tempfile
from pathlib import Path
from typing import Any

import duckdb
import yaml

from panelaudit.errors import PanelAuditError, UsageError
from panelaudit.files.writing import naming
from panelaudit.warehouse.files import sql_name, sql_text
from panelaudit.warehouse.reader import Warehouse
from panelaudit.warehouse.results import write_parquet
from panelaudit.warehouse.user_objects import list_objects

SOURCES = "sources.yml"

_HEADER = "# Written by `panel-audit export`. The next export replaces this file.\n"


def export(warehouse: Warehouse, folder: Path, *, force: bool = False) -> list[str]:
    """Writes the tables and returns their names.

    Other files in the folder stay, and no file is replaced until all the new ones are written.
    """
    built = {
        thing.name
        for thing in list_objects(warehouse.connection)
        if thing.is_listed and thing.schema == "main"
    }
    tables = [table for table in warehouse.tables if table in built]
    files = [*(f"{table}.parquet" for table in tables), SOURCES]
    if folder.exists() and not folder.is_dir():
        raise UsageError("this is a file; give a folder", folder)
    taken = [name for name in files if (folder / name).exists()]
    if taken and not force and not _is_export(folder):
        raise UsageError("this file is not from an earlier export; --force replaces it", folder / taken[0])
    folder.mkdir(parents=True, exist_ok=True)
    with naming(folder), tempfile.TemporaryDirectory(prefix=".panel-audit-", dir=folder) as aside:
        try:
            for table in tables:
                relation = warehouse.connection.sql(f"from {sql_name('main', table)}")
                write_parquet(relation, Path(aside, f"{table}.parquet"))
        except duckdb.Error as error:
            raise PanelAuditError(f"the export could not be written: {error}", folder) from None
        sources = yaml.safe_dump(
            _sources(warehouse, tables, folder), sort_keys=False, allow_unicode=True, width=110
        )
        Path(aside, SOURCES).write_text(_HEADER + sources, encoding="utf-8")
        for name in files:
            Path(aside, name).replace(folder / name)
    return tables


def _is_export(folder: Path) -> bool:
    return (folder / SOURCES).is_file() and (folder / SOURCES).read_bytes().startswith(_HEADER.encode())


def _sources(warehouse: Warehouse, tables: list[str], folder: Path) -> dict[str, Any]:
    # DuckDB reads a path as a pattern, and a folder named like `model=x` as a column. dbt fills in `$name`.
    place = glob.escape(folder.resolve().as_posix()).replace("$", "$$")
    location = f"read_parquet({sql_text(f'{place}/$name.parquet')}, hive_partitioning = false)"
    source = {
        "name": "panel_audit",
        "description": "The public tables of a panel-audit warehouse.",
        "config": {"meta": {"external_location": _literal(location), "formatter": "template"}},
        "tables": [_source_table(warehouse, table) for table in tables],
    }
    return {"version": 2, "sources": [source]}


def _source_table(warehouse: Warehouse, table: str) -> dict[str, Any]:
    columns = [
        {"name": column.name, "data_type": column.type.lower(), "description": _literal(column.description)}
        for column in warehouse.columns[table]
    ]
    return {"name": table, "description": _literal(warehouse.tables[table]), "columns": columns}


def _literal(text: str | None) -> str:
    """Protects a text from dbt, which would render it as Jinja."""
    return "{% raw %}" + text + "{% endraw %}" if text and "{" in text else text or ""

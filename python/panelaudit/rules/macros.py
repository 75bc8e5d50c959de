"""Renders the dbt macros of `macros/rules` with Jinja alone, so there is no second copy to go stale."""

import hashlib
from functools import cache
from typing import Any

import duckdb
import jinja2

from panelaudit.errors import DataError
from panelaudit.project import PROJECT_DIR


def _run_query(sql: str) -> list[tuple[Any, ...]]:
    try:
        with duckdb.connect() as connection:
            return connection.execute(sql).fetchall()
    except duckdb.Error as error:
        raise DataError(f"the seeds cannot be read ({error})", PROJECT_DIR / "seeds" / "rules") from None


@cache
def _module() -> Any:
    files = sorted((PROJECT_DIR / "macros" / "rules").glob("*.sql"))
    source = "\n".join(path.read_text("utf-8") for path in files)
    dbt_context = {
        "execute": True,
        "ref": str,
        "run_query": _run_query,
        "invocation_args_dict": {"project_dir": str(PROJECT_DIR)},
    }
    environment = jinja2.Environment(extensions=["jinja2.ext.do"], undefined=jinja2.StrictUndefined)
    return environment.from_string(source, dbt_context).module


@cache
def render(macro: str, *arguments: str) -> str:
    """The SQL that `{{ macro(arguments) }}` gives in dbt."""
    return str(getattr(_module(), macro)(*arguments))


@cache
def rules_digest() -> str:
    """A hash that changes when a macro or a seed changes how texts are read or compared."""
    sql = render("key_texts", "texts", "questions") + render("equivalence", "a", "b")
    return hashlib.sha256(" ".join(sql.split()).encode()).hexdigest()[:16]

"""Renders the dbt project's macros and models with Jinja alone, so there is no second copy to go stale."""

import re
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import duckdb
import jinja2

from panelaudit.errors import DataError
from panelaudit.files.database import open_database
from panelaudit.project import PROJECT_DIR

_SCHEMAS = {"stg_": "staging", "int_": "internal"}


@cache
def render(source: str | Path) -> str:
    """The SQL of a template or a file, in which macros and `ref` can be called as in dbt."""
    return (
        _environment().from_string(source.read_text("utf-8") if isinstance(source, Path) else source).render()
    )


def call(macro: str) -> Any:
    """What a macro without arguments returns."""
    return _environment().from_string("").globals[macro]()


def render_model(name: str) -> str:
    return render(next((PROJECT_DIR / "models").rglob(f"{name}.sql")))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(extensions=["jinja2.ext.do"], undefined=jinja2.StrictUndefined)
    environment.globals |= {
        "execute": True,
        "config": lambda **_: "",
        "ref": lambda name: f"{_SCHEMAS.get(name[:4], 'main')}.{name}",
        "return": _return,
        "run_query": _run_query,
        "graph": {"nodes": {"seed.panel_audit.rule_words": {"root_path": str(PROJECT_DIR)}}},
    }
    # A file is compiled when one of its macros is first called.
    for path in (PROJECT_DIR / "macros").rglob("*.sql"):
        source = path.read_text("utf-8")
        module = cache(partial(lambda text: environment.from_string(text).module, source))
        environment.globals |= {
            name: partial(_call, module, name) for name in re.findall(r"{% macro (\w+)", source)
        }
    return environment


class _Returned(Exception):
    """How dbt's `return` leaves a macro."""


def _return(value: Any) -> None:
    raise _Returned(value)


def _call(module: Callable[[], Any], name: str, /, *arguments: Any, **keywords: Any) -> Any:
    try:
        return getattr(module(), name)(*arguments, **keywords)
    except _Returned as returned:
        return returned.args[0]


def _run_query(sql: str) -> list[tuple[Any, ...]]:
    try:
        with open_database() as connection:
            return connection.execute(sql).fetchall()
    except duckdb.Error as error:
        raise DataError(f"the seeds cannot be read ({error})", PROJECT_DIR / "seeds" / "rules") from None

"""Renders the dbt project's macros and models with Jinja alone, so there is no second copy to go stale."""

import json
import re
from collections import namedtuple
from collections.abc import Collection, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import duckdb
import jinja2

from panelaudit.errors import DataError
from panelaudit.files.database import open_database
from panelaudit.project import PROJECT_DIR
from panelaudit.rules.nodes import Node, project_nodes, project_settings

_MACRO = re.compile(r"{% macro (?P<name>\w+)(?P<definition>.*?endmacro -?%})", re.DOTALL)


@dataclass
class Rendering:
    """What a template may ask for. As in dbt, a pass that does not `execute` only finds the inputs."""

    variables: Mapping[str, Any] = field(default_factory=dict)
    warehouse: duckdb.DuckDBPyConnection | None = None
    execute: bool = True
    stored: Collection[str] = ()  # These ephemeral models are not inlined, since the caller has stored them.
    inputs: set[str] = field(default_factory=set)
    is_final: bool = True  # This turns False if the template reads `execute` in a pass that does not execute.

    def of(self, source: str | Path) -> str:
        token = _RENDERING.set(self)
        try:
            return _template(source).render()
        finally:
            _RENDERING.reset(token)


_RENDERING: ContextVar[Rendering] = ContextVar("rendering")


@cache
def render(source: str | Path) -> str:
    """The SQL of a template or a file, in which macros and `ref` can be called as in dbt."""
    return Rendering().of(source)


def render_model(name: str) -> str:
    return render(project_nodes()[name].path)


def call(macro: str, *arguments: Any) -> Any:
    """What a macro returns, if it needs nothing but its arguments."""
    return _template("").globals[macro](*arguments)


def is_own(node: Node) -> bool:
    return bool(call("is_own", node))


@cache
def _template(source: str | Path) -> jinja2.Template:
    return _environment().from_string(source.read_text("utf-8") if isinstance(source, Path) else source)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(extensions=["jinja2.ext.do"], undefined=jinja2.StrictUndefined)
    environment.globals |= {
        "execute": _Execute(),
        "ref": _ref,
        "source": lambda schema, table: f"{schema}.{table}",
        "var": _var,
        "return": _return,
        "run_query": _run_query,
        "load_relation": lambda relation: relation,
        "tojson": json.dumps,
        "modules": {"re": re},
        "graph": {
            "nodes": {
                f"{node.resource_type}.panel_audit.{name}": node for name, node in project_nodes().items()
            }
        },
    }
    # As in dbt, each macro is a template of its own. It is compiled when it is first called.
    for path in (PROJECT_DIR / "macros").rglob("*.sql"):
        for macro in _MACRO.finditer(path.read_text("utf-8")):
            environment.globals[macro["name"]] = partial(_call, macro["definition"])
    return environment


class _Execute:
    """dbt's `execute`. Macros are compiled once for all threads, so it cannot be a plain value."""

    def __bool__(self) -> bool:
        rendering = _RENDERING.get()
        rendering.is_final &= rendering.execute
        return rendering.execute


def _ref(name: str) -> Node | str:
    node = project_nodes()[name]
    if name in _RENDERING.get().stored:
        return name
    if node.config["materialized"] == "ephemeral":
        return f"({_template(node.path).render()}\n)"
    _RENDERING.get().inputs.add(name)
    return node


def _var(name: str, default: Any = None) -> Any:
    return _RENDERING.get().variables.get(name, project_settings()["vars"].get(name, default))


class _Returned(Exception):
    """How dbt's `return` leaves a macro."""


def _return(value: Any) -> None:
    raise _Returned(value)


def _call(definition: str, /, *arguments: Any, **keywords: Any) -> Any:
    # It is renamed because Jinja hides a macro whose name starts with an underscore.
    module: Any = _template("{% macro run" + definition).module
    try:
        return module.run(*arguments, **keywords)
    except _Returned as returned:
        return returned.args[0]


def _run_query(sql: str) -> SimpleNamespace:
    if warehouse := _RENDERING.get().warehouse:
        return _result(warehouse.execute(sql))
    # Outside a build, only the lexicon asks, and it reads nothing but the seeds' files.
    try:
        with open_database() as connection:
            return _result(connection.execute(sql))
    except duckdb.Error as error:
        raise DataError(f"the seeds cannot be read ({error})", PROJECT_DIR / "seeds" / "rules") from None


def _result(executed: duckdb.DuckDBPyConnection) -> SimpleNamespace:
    row = namedtuple("row", [column[0] for column in executed.description])  # type: ignore[misc]
    return SimpleNamespace(rows=[row(*values) for values in executed.fetchall()])

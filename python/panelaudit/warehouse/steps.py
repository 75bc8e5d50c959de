"""Turns the dbt project's own models, seeds and tests into steps that run straight on DuckDB."""

import glob
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from panelaudit.rules.macros import Rendering, call, is_own
from panelaudit.rules.nodes import Node, project_nodes
from panelaudit.warehouse.files import Connection, sql_text

_PYTHON_REF = re.compile(r'dbt\.ref\("(\w+)"\)')


@dataclass(frozen=True)
class Step:
    node: Node
    variables: Mapping[str, Any]
    inputs: set[str]
    sql: str | None = None  # None where it cannot be known before the inputs are built

    @property
    def is_python(self) -> bool:
        return self.node.path.suffix == ".py"

    def run(self, connection: Connection) -> None:
        node = self.node
        if node.resource_type == "seed":
            _load_seed(node, connection)
        elif node.resource_type == "test":
            if failures := connection.execute(self._rendered(connection)).fetchmany(3):
                raise ValueError(f"a test found rows such as {failures}")
        elif self.is_python:
            connection.register("computed", _run_python(node, connection))
            _store(node, "panel_audit_table", "from computed", connection)
        else:
            sql = (
                self._no_rows(connection)
                if _has_only_empty_sources(node, connection)
                else self._rendered(connection)
            )
            _store(node, node.config["materialized"], sql, connection)

    def _rendered(self, connection: Connection) -> str:
        return self.sql or Rendering(self.variables, connection).of(self.node.path)

    def _no_rows(self, connection: Connection) -> str:
        """A query with the model's columns. If the YAML lists them, DuckDB need not read the model."""
        nulls = ", ".join(
            f'null::{each["data_type"]} as "{name}"' for name, each in self.node.columns.items()
        )
        return f"select {nulls} limit 0" if nulls else f"from ({self._rendered(connection)}\n) limit 0"


def own_nodes() -> dict[str, Node]:
    """Returns the nodes that a build runs. Ephemeral models are left out, since their readers inline them."""
    return {
        name: node
        for name, node in project_nodes().items()
        if is_own(node) and node.config["materialized"] != "ephemeral"
    }


def plan_steps(tables: Iterable[str] | None, variables: Mapping[str, Any]) -> Iterator[Step]:
    """The steps for `tables` and all that they read, or else for every table, with the tests of those."""
    nodes, planned = own_nodes(), set[str]()
    tests = [name for name, node in nodes.items() if node.resource_type == "test"]

    def inputs_first(names: Iterable[str]) -> Iterator[Step]:
        for name in sorted(names):
            if name not in planned:
                planned.add(name)
                step = _plan_step(nodes[name], variables)
                yield from inputs_first(step.inputs)
                yield step

    yield from inputs_first(nodes.keys() - tests if tables is None else tables)
    for test in (_plan_step(nodes[name], variables) for name in tests):
        if test.inputs <= planned:
            yield test


def _plan_step(node: Node, variables: Mapping[str, Any]) -> Step:
    if node.path.suffix != ".sql":
        return Step(node, variables, set(_PYTHON_REF.findall(node.path.read_text("utf-8"))))
    first_pass = Rendering(variables, execute=False)
    sql = first_pass.of(node.path)
    return Step(node, variables, first_pass.inputs, sql if first_pass.is_final else None)


def _has_only_empty_sources(node: Node, connection: Connection) -> bool:
    """Returns whether the model can be skipped, because all the tables in its `empty_without` are empty."""
    sources = [project_nodes()[name] for name in node.config["meta"].get("empty_without", ())]
    return bool(sources) and not any(
        connection.execute(f"from {each} limit 1").fetchall() for each in sources
    )


def _store(node: Node, materialization: str, sql: str, connection: Connection) -> None:
    connection.execute(f"begin; {call(f'{materialization}_sql', node, sql, node)}; commit")


def _load_seed(node: Node, connection: Connection) -> None:
    connection.execute(
        f"create table {node} as from read_csv({sql_text(glob.escape(str(node.path)))}, header = true,"
        f" columns = {node.config['column_types']}, auto_detect = false, null_padding = true,"
        " hive_partitioning = false)"
    )


def _run_python(node: Node, connection: Connection) -> Any:
    module: dict[str, Any] = {"__name__": node.name}
    exec(compile(node.path.read_bytes(), node.path, "exec"), module)
    dbt = SimpleNamespace(ref=lambda name: connection.sql(f"from {project_nodes()[name]}"))
    return module["model"](dbt, connection)

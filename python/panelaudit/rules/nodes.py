"""The dbt project's models, seeds and tests, with the names that dbt gives their properties in a macro."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from panelaudit.errors import DataError
from panelaudit.project import PROJECT_DIR

_RESOURCE_TYPES = {"models": "model", "seeds": "seed", "tests/dbt": "test", "snapshots": "snapshot"}
_DOC_BLOCK = re.compile(r"{% docs (\w+) %}(.*?){% enddocs %}", re.DOTALL)
_DOC_CALL = re.compile(r"{{ doc\('(\w+)'\) }}")


@dataclass(frozen=True, eq=False)
class Node:
    name: str
    resource_type: str
    path: Path
    root_path: Path
    patch_path: str | None  # the YAML file that describes it
    description: str
    columns: dict[str, dict[str, str]]
    config: dict[str, Any]

    @property
    def identifier(self) -> str:
        return self.name

    @property
    def schema(self) -> str:
        """The node's schema, by the same rule as the macro `generate_schema_name`."""
        return self.config["schema"] or ("internal" if self.name.startswith("int_") else "main")

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}"


def project_settings(project: Path = PROJECT_DIR) -> dict[str, Any]:
    return _read_yaml(project / "dbt_project.yml")


def project_nodes() -> dict[str, Node]:
    """Every node of the installed project by its name, whether it is ours or a user's."""
    return nodes_in(PROJECT_DIR)


@cache
def nodes_in(project: Path) -> dict[str, Node]:
    """Returns the project's nodes by name, in the order in which the YAML describes them."""
    nodes: dict[str, Node] = {}
    for folder, resource_type in _RESOURCE_TYPES.items():
        files = sorted((project / folder).rglob("[!.]*.*"))
        described = _read_descriptions(files)
        paths = {path.stem: path for path in files if path.suffix in (".sql", ".py", ".csv")}
        for path in (paths[name] for name in described | paths if name in paths):
            patch_path, entry = described.get(path.stem, (None, {}))
            columns = {column["name"]: column for column in entry.get("columns") or ()}
            defaults = {
                "meta": {},
                "contract": {"enforced": False},
                "materialized": resource_type,
                "schema": None,
            }
            config = defaults | _folder_config(project, folder, path) | (entry.get("config") or {})
            description = entry.get("description", "")
            # A user's test may have the name of one of our models.
            nodes.setdefault(
                path.stem,
                Node(path.stem, resource_type, path, project, patch_path, description, columns, config),
            )
    return nodes


def _read_descriptions(files: list[Path]) -> dict[str, tuple[str, dict[str, Any]]]:
    """Each node's YAML file and its entry there, with the columns' doc blocks filled in."""
    pages = "".join(path.read_text("utf-8") for path in files if path.suffix == ".md")
    blocks = {name: text.strip() for name, text in _DOC_BLOCK.findall(pages)}
    described = {}
    for path in (path for path in files if path.suffix == ".yml"):
        content = _read_yaml(path)
        entries = [entry for kind in ("models", "seeds", "data_tests") for entry in content.get(kind) or ()]
        for entry in entries:
            for column in entry.get("columns") or ():
                text = column.get("description") or ""
                column["description"] = _DOC_CALL.sub(lambda call: blocks.get(call[1], call[0]), text)
            described[entry["name"]] = path.name, entry
    return described


def _folder_config(project: Path, folder: str, path: Path) -> dict[str, Any]:
    """What dbt_project.yml sets for the folders around a file. An inner folder's setting wins."""
    config: dict[str, Any] = {}
    level = project_settings(project).get(folder, {})
    for part in ("panel_audit", *path.relative_to(project / folder).parent.parts):
        level = level.get(part) or {}
        config |= {key[1:]: value for key, value in level.items() if key.startswith("+")}
    return config


@cache
def _read_yaml(path: Path) -> dict[str, Any]:
    try:
        return yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)) or {}
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise DataError(f"this is not YAML ({error.problem})", path, line) from None

"""A hash of the method: the SQL, the seeds and the statistics code. Comments and layout do not count."""

import ast
import csv
import hashlib
import io
import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment

from panelaudit.project import PROJECT_DIR
from panelaudit.rules.macros import is_own
from panelaudit.rules.nodes import nodes_in

_PACKAGE = Path(__file__).resolve().parents[1]
_JINJA = Environment()
_PLACEHOLDERS = {"variable_begin": "_value_", "block_begin": " _block_ "}
_SQL_TOKEN = re.compile(
    r"""(?P<comment>--.*|/\*(?s:.*?)\*/)|(?P<quoted>\b[eE]'(?:[^'\\]|\\.)*'|'[^']*'|"[^"]*")|\w+|\S"""
)


def installed_method() -> str:
    return method_hashes(PROJECT_DIR)["method"]


@cache
def method_hashes(project: Path, package: Path = _PACKAGE) -> dict[str, str]:
    """Hashes the SQL, the seeds and the statistics code. The key `method` holds a hash of all three."""
    ours = [node.path for node in nodes_in(project).values() if is_own(node) and node.resource_type != "test"]
    libraries = [
        path for name in ("stats", "inference", "rules/maths") for path in (package / name).rglob("*.py")
    ]
    files = [(path.stem, path) for path in (*ours, *libraries)]
    # Macro files are hashed without their names, since renaming one changes nothing.
    files += [("", path) for path in (project / "macros").rglob("*.sql")]
    readers: dict[str, tuple[str, Callable[[str], Any]]] = {
        "sql": (".sql", normalised_sql),
        "seeds": (".csv", _seed_rows),
        "statistics": (".py", normalised_python),
    }
    hashes = {
        part: _digest(
            sorted(
                _digest((name, read(path.read_bytes().decode("utf-8-sig"))))
                for name, path in files
                if path.suffix == suffix
            )
        )
        for part, (suffix, read) in readers.items()
    }
    return {"method": _digest(hashes), **hashes}


def normalised_sql(source: str) -> list[str]:
    """A model's or macro's tokens: Jinja's, then those of the SQL between them.

    The source is hashed, and not the compiled SQL, since that holds the paths and variables of one build.
    """
    jinja, sql = [], []
    for _, kind, text in _JINJA.lex(source):
        if kind == "data":
            sql.append(text)
        elif kind in _PLACEHOLDERS:
            sql.append(_PLACEHOLDERS[kind])
            jinja.append(kind)
        elif kind in ("name", "operator", "integer", "float", "string"):
            jinja.append(f"'{text[1:-1]}'" if kind == "string" else text)
    return jinja + _sql_tokens("".join(sql))


def _sql_tokens(sql: str) -> list[str]:
    tokens = _SQL_TOKEN.finditer(sql)
    return [token["quoted"] or token[0].lower() for token in tokens if not token["comment"]]


def normalised_python(source: str) -> list[str]:
    """The syntax tree without docstrings. `ast.dump` would differ between versions of Python."""
    return list(_walk(ast.parse(source)))


def _walk(node: Any) -> Iterator[str]:
    if isinstance(node, list):
        for item in node:
            yield from _walk(item)
    elif isinstance(node, ast.Constant):
        yield ascii(node.value)
    elif not isinstance(node, ast.AST):
        yield ascii(node)
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        yield f"{type(node).__name__}("
        for name, value in ast.iter_fields(node):
            if value is not None and (inner := list(_walk(value))):
                yield from (name, *inner)
        yield ")"


def _seed_rows(source: str) -> list[list[str]]:
    return [row for row in csv.reader(io.StringIO(source, newline="")) if row]


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()

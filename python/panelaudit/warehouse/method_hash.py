"""A hash of the method: the SQL, the seeds and the statistics code. Comments and layout do not count."""

import ast
import csv
import hashlib
import io
import json
import sys
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment

from panelaudit.project import PROJECT_DIR
from panelaudit.warehouse.parse_cache import remembered
from panelaudit.warehouse.user_models import user_nodes

_PACKAGE = Path(__file__).resolve().parents[1]
_JINJA = Environment()
_PLACEHOLDERS = {"variable_begin": "_value_", "block_begin": " _block_ "}


def method_hashes(project: Path = PROJECT_DIR, package: Path = _PACKAGE) -> dict[str, str]:
    """The hash of each part, and under `method`, of the three together."""
    models = project / "models"
    statistics = [
        path
        for folder in (models, package / "stats", package / "inference", package / "rules" / "maths")
        for path in folder.rglob("*.py")
    ]
    files = {
        "sql": [(path.stem, path) for path in models.rglob("*.sql")]
        + [("", path) for path in (project / "macros").rglob("*.sql")],
        "seeds": [(path.stem, path) for path in (project / "seeds").rglob("*.csv")],
        "statistics": [(path.stem, path) for path in statistics],
    }
    theirs = user_nodes(project)
    sources = {
        part: sorted(
            (name, path.read_bytes().decode("utf-8-sig")) for name, path in named if name not in theirs
        )
        for part, named in files.items()
    }
    # Reading them as code takes far longer than hashing their text.
    readers = Path(__file__).read_text("utf-8"), sys.version, version("jinja2"), version("sqlglot")
    return remembered(_digest([sources, readers]), lambda: _hashes(sources))


def _hashes(sources: dict[str, list[tuple[str, str]]]) -> dict[str, str]:
    readers: dict[str, Callable[[str], Any]] = {
        "sql": normalised_sql,
        "seeds": _seed_rows,
        "statistics": normalised_python,
    }
    hashes = {
        part: _digest(sorted(_digest((name, readers[part](text))) for name, text in texts))
        for part, texts in sources.items()
    }
    return {"method": _digest(hashes), **hashes}


def normalised_sql(source: str) -> list[str]:
    """A model's or macro's tokens: Jinja's, then sqlglot's of the text between them.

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
    from sqlglot.dialects.duckdb import DuckDB
    from sqlglot.errors import TokenError

    try:
        tokens = DuckDB().tokenize(sql)
    except TokenError:  # a macro may open a quotation in two branches and close it once
        return sql.split()
    words = []
    for token in tokens:
        is_literal = token.token_type.name.endswith("STRING") or token.token_type.name == "IDENTIFIER"
        words += [sql[token.start : token.end + 1]] if is_literal else token.text.lower().split()
    return words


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

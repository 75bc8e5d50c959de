"""What a build was made with and from: the rows behind `build_info` and `collection_builds`."""

import json
import platform
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from panelaudit.collection.layout import MANIFEST
from panelaudit.types import RowView
from panelaudit.warehouse.method_hash import method_hashes

_PACKAGES = ("panel-audit", "dbt-core", "dbt-duckdb", "duckdb", "numpy", "pyarrow", "scipy", "sqlglot")


def build_facts(
    project: Path, variables: RowView, collections: Sequence[RowView], files: Iterable[RowView]
) -> Iterator[RowView]:
    facts = {
        "method": method_hashes(project),
        "version": {name: version(name) for name in _PACKAGES} | {"python": platform.python_version()},
        "variable": {name: json.dumps(value) for name, value in variables.items()},
        "time": {"built_at": datetime.now(UTC).replace(tzinfo=None).isoformat()},
    }
    yield {"kind": "method", "name": "method", "value": facts["method"]["method"]}
    yield {"kind": "version", "name": "panel-audit", "value": facts["version"]["panel-audit"]}
    for row in collections:
        for kind, values in (facts | {"input": {MANIFEST: row["manifest_sha256"]}}).items():
            for name, value in values.items():
                yield {"kind": kind, "collection": row["collection"], "name": name, "value": value}
    for row in files:
        if row["sha256"]:
            yield {
                "kind": "input",
                "collection": row["collection"],
                "name": row["file"],
                "value": row["sha256"],
            }

"""What a build was made with and from: the rows of `build_info`."""

import json
import platform
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import version
from typing import Any

from panelaudit.collection.layout import MANIFEST
from panelaudit.warehouse.method_hash import method_hashes

Row = Mapping[str, Any]

_PACKAGES = ("panel-audit", "dbt-core", "dbt-duckdb", "duckdb", "numpy", "pyarrow", "scipy", "sqlglot")


def build_facts(settings: Row, collections: Iterable[Row], files: Iterable[Row]) -> Iterator[Row]:
    facts = {
        "method": method_hashes(),
        "version": {name: version(name) for name in _PACKAGES} | {"python": platform.python_version()},
        "variable": {name: json.dumps(value) for name, value in settings.items()},
    }
    for kind, values in facts.items():
        yield from ({"kind": kind, "name": name, "value": value} for name, value in values.items())
    inputs = [(row["collection"], MANIFEST, row["manifest_sha256"]) for row in collections]
    inputs += [(row["collection"], row["file"], row["sha256"]) for row in files if row["sha256"]]
    for collection, file, sha256 in sorted(inputs):
        yield {"kind": "input", "collection": collection, "name": file, "value": sha256}

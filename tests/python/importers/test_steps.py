"""The importer's SQL: each step says its grain, and each scratch table has one writer."""

import re
from collections import Counter
from pathlib import Path

from panelaudit import importers

FOLDER = Path(importers.__file__).parent
STEPS = [path for path in FOLDER.glob("*/sql/*.sql") if path.stem != "tables"]
SOURCES = {path: path.read_text("utf-8") for path in FOLDER.rglob("*.py")}


def test_each_step_has_a_name_of_its_own_and_opens_with_its_grain():
    assert STEPS and max(Counter(path.stem for path in STEPS).values()) == 1
    assert [path.name for path in STEPS if not path.read_text("utf-8").startswith("-- One row")] == []


def test_each_step_is_used():
    assert [
        path.name for path in STEPS if not any(f'"{path.stem}"' in text for text in SOURCES.values())
    ] == []


def test_only_a_tables_own_step_or_one_module_writes_it():
    changes = re.compile(r"^\s*(insert|update|delete|alter|create)\b", re.M)
    assert [path.name for path in STEPS if changes.search(path.read_text("utf-8"))] == []
    writers = Counter(
        table
        for text in SOURCES.values()
        for table in set(re.findall(r'\.(?:fill|load|insert)\(\s*"(\w+)"', text))
    )
    assert writers and [table for table, n in writers.items() if n > 1] == []
    assert not writers.keys() & {path.stem for path in STEPS}

"""Runs dbt itself, as a user does."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from panelaudit.project import PROJECT_DIR


def need_dbt():
    if sys.version_info >= (3, 14):
        pytest.skip("dbt does not run on this Python")


def run_dbt(*arguments, collections, warehouse, project=PROJECT_DIR, variables=None):
    """dbt's own files go to the folder `target` beside the warehouse."""
    need_dbt()
    warehouse = Path(warehouse).absolute()
    environment = os.environ | {
        "PANEL_AUDIT_COLLECTIONS": str(Path(collections).absolute()),
        "PANEL_AUDIT_WAREHOUSE": str(warehouse),
        "DBT_TARGET_PATH": str(warehouse.with_name("target")),
        "DBT_LOG_PATH": str(warehouse.with_name("target")),
    }
    command = [Path(sys.executable).with_name("dbt"), *arguments, "--vars", json.dumps(variables or {})]
    return subprocess.run(command, cwd=project, env=environment, capture_output=True, text=True, check=False)


def copy_project(folder):
    for part in ("models", "macros", "seeds", "tests/dbt"):
        shutil.copytree(PROJECT_DIR / part, folder / part)
    for file in ("dbt_project.yml", "profiles.yml"):
        shutil.copy(PROJECT_DIR / file, folder)
    return folder

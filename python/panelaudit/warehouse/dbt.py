"""Runs dbt on the models that a user added. It runs in a subprocess, since dbt never closes the database."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from panelaudit.errors import PanelAuditError, UsageError
from panelaudit.project import PROJECT_DIR
from panelaudit.rules.macros import is_own
from panelaudit.rules.nodes import project_nodes
from panelaudit.warehouse.runner import Variables

_FIRST_PYTHON_WITHOUT_DBT = (3, 14)


def user_nodes() -> list[str]:
    return sorted(name for name, node in project_nodes().items() if not is_own(node))


def build_user_nodes(warehouse: Path, variables: Variables) -> None:
    if not (names := user_nodes()):
        return
    if sys.version_info >= _FIRST_PYTHON_WITHOUT_DBT:
        raise UsageError(f"dbt builds your own models, such as {names[0]}, and it needs Python 3.11 to 3.13")
    # DBT_TARGET, DBT_DEFER and their kin were set for another dbt project.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
    environment |= {"DO_NOT_TRACK": "1", "PYTHONUTF8": "1", "PANEL_AUDIT_WAREHOUSE": warehouse.name}
    with tempfile.TemporaryDirectory(dir=warehouse.parent) as target:
        done = subprocess.run(
            [
                *(sys.executable, "-P", "-c", "from dbt.cli.main import cli; cli()"),
                *("build", "--quiet", "--no-use-colors", "--exclude-resource-type", "unit_test"),
                *("--project-dir", str(PROJECT_DIR), "--profiles-dir", str(PROJECT_DIR)),
                *("--target-path", target, "--log-path", target),
                *("--vars", json.dumps(dict(variables or {})), "--select", *names),
            ],
            cwd=warehouse.parent,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    if done.returncode:
        raise PanelAuditError(f"dbt could not build your own models:\n{done.stdout.strip()}")

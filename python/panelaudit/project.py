"""Where the dbt project and the demo are: inside an installed package, or around a checkout."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_CHECKOUT = _PACKAGE.parents[1]
_IS_CHECKOUT = _PACKAGE.parent.name == "python" and (_CHECKOUT / "dbt_project.yml").is_file()

PROJECT_DIR = _CHECKOUT if _IS_CHECKOUT else _PACKAGE / "dbt_project"
DEMO_DIR = PROJECT_DIR / "examples" / "demo"
THEME = _PACKAGE / "theme.css"


def default_collections() -> Path:
    return Path(os.environ.get("PANEL_AUDIT_COLLECTIONS") or DEMO_DIR).expanduser()


def default_warehouse() -> Path:
    return Path(os.environ.get("PANEL_AUDIT_WAREHOUSE") or "warehouse.duckdb").expanduser()

"""One row per collection and fact about its build. The rows without a collection are of the file itself."""

from pathlib import Path
from typing import Any

from panelaudit.inference.frames import only_row, records, schema, to_arrow
from panelaudit.warehouse.provenance import build_facts

COLUMNS = schema(text="kind collection name value")


def model(dbt: Any, session: Any) -> Any:
    variables = vars(only_row(dbt.ref("settings")))
    project = Path(variables.pop("project_folder"))
    del variables["collection_folders"]
    collections, files = records(dbt.ref("collections")), records(dbt.ref("stg_files"))
    return to_arrow(build_facts(project, variables, collections, files), COLUMNS)

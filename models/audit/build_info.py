"""One row per fact about this build: the method's hash, versions, variables and the inputs' hashes."""

from typing import Any

from panelaudit.inference.frames import only_row, records, schema, to_arrow
from panelaudit.warehouse.provenance import build_facts

COLUMNS = schema(text="kind collection name value")


def model(dbt: Any, session: Any) -> Any:
    settings = vars(only_row(dbt.ref("settings")))
    collections, files = records(dbt.ref("collections")), records(dbt.ref("stg_files"))
    return to_arrow(build_facts(settings, collections, files), COLUMNS)

"""One row per collection folder: what its manifest declares, and the limits that it is held to."""

import json
from pathlib import Path
from typing import Any

from panelaudit import limits
from panelaudit.collection.inventory import list_manifests
from panelaudit.collection.layout import find_collections
from panelaudit.collection.manifest import FORMAT
from panelaudit.inference.frames import only_row, schema, to_arrow
from panelaudit.project import default_collections

COLUMNS = schema(
    text="collection folder format description collected_at protocol good_labels manifest_sha256 fault",
    integer="n_questions n_models n_answers fault_line known_format max_models max_panels max_options",
    boolean="is_sound has_name has_files is_simulated is_blind_declared has_random_labels",
)
RULES = {
    "known_format": FORMAT,
    "max_models": limits.MAX_MODELS,
    "max_panels": limits.MAX_PANELS,
    "max_options": limits.MAX_OPTIONS,
}


def model(dbt: Any, session: Any) -> Any:
    settings = only_row(dbt.ref("settings"))
    named = json.loads(settings.collection_folders)
    folders = find_collections(default_collections().resolve()) if named is None else map(Path, named)
    return to_arrow((row | RULES for row in list_manifests(folders)), COLUMNS)


def lineage(dbt: Any) -> None:
    """Never run: dbt finds the call as it parses."""
    dbt.source("collection_files", "manifest")

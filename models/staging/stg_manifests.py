"""One row per collection folder: what its manifest declares, and the limits that it is held to."""

import gc
from typing import Any

from panelaudit import limits
from panelaudit.collection.inventory import list_manifests
from panelaudit.collection.layout import folders_to_build
from panelaudit.collection.manifest import FORMAT
from panelaudit.inference.frames import schema, to_arrow

COLUMNS = schema(
    text="collection folder format description collected_at protocol manifest_sha256 fault",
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
    gc.freeze()  # this model runs first; scanning dbt's lasting objects again and again would cost a second
    return to_arrow((row | RULES for row in list_manifests(folders_to_build())), COLUMNS)


def lineage(dbt: Any) -> None:
    """Never run: dbt finds the call as it parses."""
    dbt.source("collection_files", "manifest")

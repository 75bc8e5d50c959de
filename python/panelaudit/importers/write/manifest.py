"""What an import records in the manifest."""

from pathlib import Path

from panelaudit.collection.manifest import FORMER_NAMES, RANDOM_LABELS, Manifest, read_manifest
from panelaudit.errors import Hint
from panelaudit.importers.records import texts
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally


def stated_randomness(earlier: Manifest, settings: Settings, tally: Tally) -> Manifest:
    """What was said of earlier rows does not cover added ones."""
    if settings.random_labels:
        return {RANDOM_LABELS: True}
    if earlier.get(RANDOM_LABELS) is not True:
        return {}
    tally.note(
        "the labels no longer count as drawn at random, since that was not said again",
        0,
        Hint(random_labels=...),
    )
    return {RANDOM_LABELS: False}


def former_names(replaced: Path, name: str) -> Manifest:
    """The manifest's field by which a review sheet that is still out finds its collection."""
    earlier = read_manifest(replaced)
    names = [
        former
        for former in (*texts(earlier.get(FORMER_NAMES)), *texts(earlier.get("name")))
        if former != name
    ]
    return {FORMER_NAMES: names} if names else {}

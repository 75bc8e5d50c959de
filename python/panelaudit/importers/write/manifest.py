"""What an import records in the manifest."""

from pathlib import Path

from panelaudit.collection.manifest import FORMER_NAMES, GOOD_LABELS, RANDOM_LABELS, Manifest, read_manifest
from panelaudit.errors import Hint, UsageError
from panelaudit.importers.records import texts
from panelaudit.importers.scratch import Scratch, step
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.rules.labels import label_key
from panelaudit.wording import listed


def stated_randomness(earlier: Manifest, settings: Settings, tally: Tally) -> Manifest:
    """Records --random-labels. An import that appends must give it again, since it may add other labels."""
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


def good_labels(database: Scratch, settings: Settings) -> Manifest:
    """The labels that the user calls good, spelled as the collection spells them."""
    if not settings.good:
        return {}
    known = [label for (label,) in database.rows(step("known_labels"))]
    found = []
    for given in settings.good:
        alike = [label for label in known if label.casefold() == given.casefold()]
        if not (alike := alike or [label for label in known if label_key(label) == label_key(given)]):
            choices = f"choose from {listed(known, 20)}" if known else "these items have no fixed labels"
            raise UsageError(
                f"{given!r} is no label and no end of a scale; {choices}", hints=[Hint(good=...)]
            )
        found += alike
    return {GOOD_LABELS: found}


def former_names(replaced: Path, name: str) -> Manifest:
    """Records the collection's earlier names, so that a review sheet exported under one can still come in."""
    earlier = read_manifest(replaced)
    names = [
        former
        for former in (*texts(earlier.get(FORMER_NAMES)), *texts(earlier.get("name")))
        if former != name
    ]
    return {FORMER_NAMES: names} if names else {}

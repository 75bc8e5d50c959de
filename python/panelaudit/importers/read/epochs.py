"""Says which of a file's epochs was taken."""

from collections.abc import Collection

from panelaudit.errors import Hint, UsageError
from panelaudit.files.tables import Input
from panelaudit.importers.repeats import ALL
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally


def check_epochs(
    epochs: Collection[int], noun: str, path: Input, settings: Settings, tally: Tally, is_log: bool = True
) -> None:
    """`noun` is the file's own word for an epoch."""
    if epochs and not any(map(settings.takes, epochs)):
        raise UsageError(f"there is no {noun} {settings.epoch}; the last is {max(epochs)}", path)
    if len(epochs) < 2:
        return
    if not settings.takes_all_epochs:
        worth = "" if settings.judges else ", and see what asking again is worth"
        hints = Hint(f"to take them all{worth}", epoch=ALL), Hint("to take another", epoch="N")
        scored = "; the tool's score is of all" if is_log and not settings.judges else ""
        tally.note(f"{noun} {settings.epoch} of {len(epochs)} was taken{scored}", 0, *hints)
    elif settings.judges:
        tally.note(f"each {noun} has outputs of its own, so those are more items, and no runs of the judge")

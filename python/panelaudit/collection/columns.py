"""What an import took each column of its tables for, as a manifest and a policy record it."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field

from panelaudit.collection.manifest import COLUMNS, Manifest
from panelaudit.errors import DataError


@dataclass(frozen=True)
class Columns:
    """The columns of one table, or of one of its criteria, without those that are only kept as metadata."""

    criterion: str | None = None
    fields: dict[str, list[str]] = field(default_factory=dict)
    models: dict[str, dict[str, str]] = field(default_factory=dict)  # each model's own columns, by field
    faults: list[str] = field(default_factory=list)  # error columns that are filled only where a call failed
    has_verdicts: bool = False
    # These text columns tell apart items that share an id or a question.
    id_texts: list[str] = field(default_factory=list)

    def column(self, name: str, model: str | None = None) -> str | None:
        """The model's own column for the field, or else the table's. None where the field joins several."""
        shared = self.fields.get(name, [])
        return self.models.get(model or "", {}).get(name) or (shared[0] if len(shared) == 1 else None)

    def covers(self, task_class: str) -> bool:
        """Whether these columns apply to the task class. A criterion's task class ends with its name."""
        return self.criterion is None or f"/{task_class}".endswith(f"/{self.criterion}")


def recorded_columns(manifest: Manifest) -> list[Columns]:
    try:
        found = [Columns(**entry) for entry in manifest.get(COLUMNS, ())]
        if all(isinstance(own, list) for each in found for own in each.fields.values()) and all(
            isinstance(own, dict) for each in found for own in each.models.values()
        ):
            return found
    except (TypeError, AttributeError):
        pass
    raise DataError(f"the manifest's `{COLUMNS}` is not as `import` writes it")


def with_columns(earlier: Manifest, added: Iterable[Columns]) -> Manifest:
    """The manifest's field for the earlier tables and the added ones. Tables that are alike count once."""
    entries: list[Manifest] = []
    for entry in map(asdict, (*recorded_columns(earlier), *added)):
        if entry not in entries:
            entries.append(entry)
    return {COLUMNS: entries} if entries else {}

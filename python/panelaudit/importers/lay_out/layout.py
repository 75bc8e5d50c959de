"""Which columns of a table hold what."""

from dataclasses import dataclass, field


@dataclass
class Layout:
    """The columns of each field. An id may be made of several, and so may the options."""

    fields: dict[str, list[str]] = field(default_factory=dict)
    models: dict[str, dict[str, str]] = field(default_factory=dict)  # if wide: each model's columns, by field
    doubtful: list[str] = field(default_factory=list)  # columns that might have been meant as models

    @property
    def is_long(self) -> bool:
        """Whether several rows may speak of one question."""
        return bool(self.column("model"))

    def column(self, name: str) -> str | None:
        return self.fields[name][0] if self.fields.get(name) else None

    def used(self) -> set[str]:
        wide = {column for columns in self.models.values() for column in columns.values()}
        return wide | {column for columns in self.fields.values() for column in columns}

    def describe(self) -> str:
        parts = [
            name if columns == [name] else f"{name}={'+'.join(columns)}"
            for name, columns in self.fields.items()
            if columns
        ]
        return ", ".join(parts) + (
            f"; a column for each model: {', '.join(self.models)}" if self.models else ""
        )

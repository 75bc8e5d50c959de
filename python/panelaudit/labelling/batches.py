"""Works out the next items and the progress from the labels so far, with the warehouse's own SQL."""

import random
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from panelaudit.auditing.folder import AuditFolder
from panelaudit.collection.manifest import read_manifest, write_manifest
from panelaudit.labelling import progress
from panelaudit.labelling.cards import Card, read_cards
from panelaudit.review import plan, sealing
from panelaudit.review.columns import Columns
from panelaudit.types import Row
from panelaudit.warehouse.files import Connection, connect
from panelaudit.warehouse.runner import Variables, build_tables

SIZE = 25
_RESERVE = 200  # These keep people at work while the next batch is being worked out.


@dataclass(frozen=True)
class Batch:
    cards: Sequence[Card]  # They are in the order in which they are handed out.
    standings: Sequence[progress.Standing]

    @property
    def labels_needed(self) -> int:
        return sum(standing.labels_needed or 0 for standing in self.standings)


@dataclass(frozen=True)
class Batches:
    audit: AuditFolder
    scope: Mapping[str, Any]  # This is as for `plan.read_planner`.
    purpose: str | None
    columns: Columns
    variables: Variables

    def read(self, connection: Connection) -> Batch:
        planner = plan.read_planner(connection, self.scope, self.purpose, _RESERVE)
        ids: dict[str, None] = {}
        for size in range(SIZE, _RESERVE + 1, SIZE):
            drawn = [item.question_id for own in planner.draw(size).values() for item in own]
            # A plan lists its items by stratum, and so by verdict, and its order would give that away.
            random.SystemRandom().shuffle(drawn)
            ids |= dict.fromkeys(drawn)
        cards = self.cards(connection, list(ids))
        return Batch([cards[name] for name in ids], progress.read_standings(connection, planner.needs))

    def cards(self, connection: Connection, ids: Sequence[str]) -> dict[str, Card]:
        return read_cards(connection, self.scope["collection"], self.audit.collection, ids, self.columns)

    def after(self, reviews: Sequence[Row], scratch: Path) -> Batch:
        """Builds a copy of the collection that has these reviews too. `scratch` is from `scratch_folder`."""
        copy, warehouse = scratch / self.audit.name, scratch / "labelling.duckdb"
        if not copy.exists():
            shutil.copytree(self.audit.collection, copy)
        manifest = read_manifest(copy)
        added = sealing.add_reviews(copy, reviews, []) if reviews else None
        try:
            build_tables([copy], warehouse, self.variables, tables=[*plan.TABLES, *progress.TABLES])
            with connect(warehouse) as connection:
                return self.read(connection)
        finally:
            warehouse.unlink(missing_ok=True)
            write_manifest(copy, manifest)
            if added:
                added.unlink()


@contextmanager
def scratch_folder(audit: AuditFolder) -> Iterator[Path]:
    path = audit.path / ".labelling"
    shutil.rmtree(path, ignore_errors=True)  # A killed server may have left it.
    path.mkdir()
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)

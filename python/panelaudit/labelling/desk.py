"""Hands items to the people who label, and takes their labels."""

import hashlib
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from panelaudit.labelling.batches import SIZE, Batch
from panelaudit.labelling.cards import Card, UnfitLabel
from panelaudit.review.journal import Journal
from panelaudit.types import Row

_SECONDS_HELD = 120  # An open page renews its hold, so only a closed one lets its item go to someone else.


class _Hold(NamedTuple):
    card: Card
    until: float


class Given(NamedTuple):
    card: Card
    review: Row

    @property
    def text(self) -> str:
        gold = self.review.get("gold", "can’t tell")
        return str(dict(self.card.choices).get(gold, gold))


@dataclass(frozen=True)
class View:
    """What one person's page shows."""

    card: Card | None
    last: Given | None  # This is what an undo would take back.
    n_own: int
    n_all: int
    batch: Batch
    n_changes_since: int  # This many labels and undos came after the batch was worked out.
    trouble: str | None


def is_overlapped(question_id: str, share: float) -> bool:
    """Whether the item gets a second label. A hash of its id decides, so every start picks the same items."""
    digest = hashlib.sha256(f"overlap:{question_id}".encode()).digest()
    return int.from_bytes(digest[:8]) < share * 2**64


class Desk:
    """Any thread may call it. A person is known by their name, whatever its case."""

    def __init__(
        self, journal: Journal, batch: Batch, overlap: float, labelled_once: Iterable[tuple[Card, str]]
    ) -> None:
        """`labelled_once` has the earlier items that wait for a second label, and who gave the first."""
        self._journal, self._batch, self._overlap = journal, batch, overlap
        self._changed = threading.Condition()
        self._cards = {card.question_id: card for card in batch.cards}
        self._given: dict[str, dict[str, Given]] = defaultdict(dict)  # The keys are a person, then an item.
        self._labellers: dict[str, set[str]] = defaultdict(set)  # The key is an item.
        self._overlapped: dict[str, Card] = {}
        self._holds: dict[str, _Hold] = {}
        self._n_changes = self._n_built = 0
        self._trouble: str | None = None
        self.closed = threading.Event()
        for card, name in labelled_once:
            self._cards[card.question_id] = self._overlapped[card.question_id] = card
            self._labellers[card.question_id].add(name.strip().casefold())

    def view(self, name: str) -> View:
        with self._changed:
            person = name.casefold()
            held = self._holds.pop(person, None)
            card = held.card if held else next(self._free_cards(person), None)
            if card:
                self._holds[person] = _Hold(card, time.monotonic() + _SECONDS_HELD)
            own, n_all = self._given[person], sum(map(len, self._given.values()))
            last = next(reversed(own.values()), None)
            return View(
                card, last, len(own), n_all, self._batch, self._n_changes - self._n_built, self._trouble
            )

    def label(self, name: str, question_id: str, answer: str | None, note: str) -> None:
        """An `answer` of None means that the person can't tell. A repeated request counts once."""
        with self._changed:
            person, card = name.casefold(), self._cards.get(question_id)
            if self.closed.is_set():
                raise UnfitLabel("The labelling has been finished.")
            if card is None or (
                person in self._labellers[question_id] and question_id not in self._given[person]
            ):
                raise UnfitLabel("This item was not handed to you. Load the page again.")
            opinion = (
                {"gold_status": "disputed"}
                if answer is None
                else {"gold_status": "ok", "gold": card.gold_for(answer)}
            )
            review = {"question_id": question_id, **opinion, "reviewer": name, "grader": "human"}
            review |= {"note": note} if note else {}
            if (earlier := self._given[person].get(question_id)) and earlier.review != review:
                raise UnfitLabel(
                    f"You have labelled this item “{earlier.text}” already. Load the page again."
                )
            self._journal.write(review)
            self._given[person][question_id] = Given(card, review)
            self._labellers[question_id].add(person)
            if is_overlapped(question_id, self._overlap):
                self._overlapped[question_id] = card
            if person in self._holds and self._holds[person].card.question_id == question_id:
                del self._holds[person]
            self._count_change()

    def undo(self, name: str, question_id: str) -> None:
        """Takes the label back, and hands its item to the person again. A repeated request does no more."""
        with self._changed:
            person = name.casefold()
            if self.closed.is_set():
                raise UnfitLabel("The labelling has been finished.")
            if given := self._given[person].get(question_id):
                self._journal.take_back(given.review)
                del self._given[person][question_id]
                self._labellers[question_id].discard(person)
                self._holds[person] = _Hold(given.card, time.monotonic() + _SECONDS_HELD)
                self._count_change()

    def close(self) -> None:
        with self._changed:
            self.closed.set()
            self._changed.notify_all()

    def reviews_when_due(self) -> Iterator[tuple[list[Row], int]]:
        """Yields the reviews whenever a new batch is due, with the number to give back to `take_batch`."""
        n_tried = 0

        def is_due() -> bool:
            n_wanted = min(SIZE, self._batch.labels_needed or SIZE)
            is_used_up = all(self._labellers[card.question_id] for card in self._batch.cards)
            return self._n_changes - n_tried >= (1 if is_used_up else n_wanted)

        while True:
            with self._changed:
                self._changed.wait_for(lambda: self.closed.is_set() or is_due())
                if self.closed.is_set():
                    return
                n_tried = self._n_changes
                reviews = [given.review for own in self._given.values() for given in own.values()]
            yield reviews, n_tried

    def take_batch(self, batch: Batch, n_changes: int) -> None:
        with self._changed:
            self._batch, self._n_built, self._trouble = batch, n_changes, None
            self._cards |= {card.question_id: card for card in batch.cards}

    def take_trouble(self, cause: str) -> None:
        """Records why a new batch could not be worked out. The last batch stays in use."""
        with self._changed:
            self._trouble = cause

    def _count_change(self) -> None:
        self._n_changes += 1
        self._changed.notify_all()

    def _free_cards(self, person: str) -> Iterator[Card]:
        now = time.monotonic()
        self._holds = {other: hold for other, hold in self._holds.items() if hold.until > now}
        held = {hold.card.question_id for hold in self._holds.values()}
        for cards, n_labels in ((self._overlapped.values(), 1), (self._batch.cards, 0)):
            for card in cards:
                labellers = self._labellers[card.question_id]
                if len(labellers) == n_labels and person not in labellers and card.question_id not in held:
                    yield card

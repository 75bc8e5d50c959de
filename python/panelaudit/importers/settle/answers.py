"""Turns the staged answers into a collection's rows, which are the view `kept`."""

import json
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from panelaudit import rules
from panelaudit.errors import Hint
from panelaudit.files.cells import is_nothing
from panelaudit.importers.records import LETTERS
from panelaudit.importers.scratch import Scratch, in_turns, step
from panelaudit.importers.tally import Tally
from panelaudit.rules.labels import Labels


def settle_answers(database: Scratch, labels: Mapping[str, Labels], restates: bool, tally: Tally) -> None:
    """`restates` tells whether verdicts in the order BA name the candidates as their judge saw them."""
    database.fill("spelled", _spellings(database, labels, tally) if labels else ())
    database.fill("unshuffled", _unshuffled(database, tally))
    database.view("each_order")
    if database.build("both_orders", restates=restates):
        for name, n_joined, n_grades in database.rows(step("joined_orders")):
            tally.of(name).n_joined += n_joined
            if n_grades:
                tally.note("the logged grades of single orders are left out", n_grades)
    database.view("kept")


def _spellings(database: Scratch, labels: Mapping[str, Labels], tally: Tally) -> Iterator[tuple[Any, ...]]:
    said = database.rows(step("texts_to_spell"))
    for task_class, rows in groupby(said, lambda row: row.task_class):
        for batch in in_turns(rows):
            spelled = labels[task_class].of_answers(row.text for row in batch)
            for text, _, n in batch:
                if not (label := spelled[text] or None) and is_nothing(text):
                    tally.warn(
                        f"{text!r} is read as no answer; if it is a label, name them all", n, Hint(labels=...)
                    )
                if label != text:
                    reads_scores = labels[task_class].pass_at is not None
                    yield task_class, text, label, not label or reads_scores or " " in text, reads_scores


def _unshuffled(database: Scratch, tally: Tally) -> Iterator[tuple[Any, ...]]:
    """Reads each answer among the options as its model saw them, and gives it the collection's letter."""
    for batch in in_turns(database.rows(step("shuffled_answers"))):
        tally.note("answers to shuffled options were mapped back to one order", sum(row.n for row in batch))
        orders = [json.loads(row.option_order) for row in batch]
        seen = [
            (rules.Question(None, list(map(json.loads(row.options).__getitem__, order))), row.text)
            for row, order in zip(batch, orders, strict=True)
        ]
        coded = rules.code_texts(seen, [row.answer_key for row in batch])
        for row, order, (letter, _, _) in zip(batch, orders, coded, strict=True):
            yield *row[:4], letter and LETTERS[order[LETTERS.index(letter)]]

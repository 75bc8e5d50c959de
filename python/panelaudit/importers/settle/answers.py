"""Turns the staged answers into a collection's rows, which are the view `kept`."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any

from panelaudit import rules
from panelaudit.errors import Hint, UsageError
from panelaudit.files.cells import option_index_of
from panelaudit.importers.align.staging import Staging
from panelaudit.importers.records import option_at
from panelaudit.importers.scratch import Scratch, batches_for_rules, step
from panelaudit.importers.settle.doubts import as_a_class
from panelaudit.importers.tally import Tally
from panelaudit.rules.labels import Labels, is_mark
from panelaudit.wording import listed, shorten


def invert_judges(staging: Staging, labels: Mapping[str, Labels]) -> None:
    database, hints = staging.database, [Hint(invert=...)]
    for name in staging.inverted_models:
        if name not in staging.tally.models:
            raise UsageError(
                f"there is no judge {name!r} to turn round, only {listed(staging.tally.models, 20)}",
                hints=hints,
            )
        said = database.rows(
            "select distinct task_class from said where model = $model", model=staging.models[name]
        )
        own = [labels.get(task_class) for (task_class,) in said]
        if not own or not all(each and len(each.options) == 2 and not each.are_letters for each in own):
            raise UsageError(
                f"only verdicts with two named sides can be turned round, and {name} gives others",
                hints=hints,
            )
        staging.tally.note(f"each verdict of {name} was turned into its opposite")
    database.fill("inverted_models", ((staging.models[name],) for name in staging.inverted_models))


def settle_answers(database: Scratch, labels: Mapping[str, Labels], restates: bool, tally: Tally) -> None:
    """Creates the view `kept`.

    `restates` says whether verdicts in the order BA name the candidates as their judge saw them, and so must
    be swapped back.
    """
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
    for (task_class, is_inverted), rows in groupby(said, lambda row: (row.task_class, row.is_inverted)):
        own = replace(labels[task_class], is_inverted=is_inverted)
        reads_scores = own.pass_at is not None
        for batch in batches_for_rules(rows):
            spelled = own.of_answers(row.text for row in batch)
            for text, n in ((row.text, row.n) for row in batch):
                if not (label := spelled[text] or None) and is_mark(text):
                    hints = [] if reads_scores else [as_a_class(text, own)]
                    tally.warn(f"{shorten(text, 40)} is read as no answer", n, *hints)
                if label != text:
                    keeps_reply = not label or reads_scores or is_inverted or " " in text
                    yield task_class, is_inverted, text, label, keeps_reply, reads_scores


def _unshuffled(database: Scratch, tally: Tally) -> Iterator[tuple[Any, ...]]:
    """Reads each answer among the options as its model saw them, and gives it the collection's letter."""
    for batch in batches_for_rules(database.rows(step("shuffled_answers"))):
        tally.note("answers to shuffled options were mapped back to one order", sum(row.n for row in batch))
        orders = [json.loads(row.option_order) for row in batch]
        seen = [
            (rules.Question(None, list(map(json.loads(row.options).__getitem__, order))), row.text)
            for row, order in zip(batch, orders, strict=True)
        ]
        coded = rules.code_texts(seen, [row.answer_key for row in batch])
        for row, order, (letter, _, _) in zip(batch, orders, coded, strict=True):
            yield *row[:4], letter and option_at(order[option_index_of(letter)], json.loads(row.options))

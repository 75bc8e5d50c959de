"""What the page shows of an item, and how a person's answer to it becomes a review."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from panelaudit.files.cells import OPTION_KEYS, number, written_option
from panelaudit.review.columns import Columns, further_texts
from panelaudit.review.items import option_line, whole_scores
from panelaudit.warehouse.files import Connection, fetch_rows
from panelaudit.wording import DEFAULT_TASK_CLASS


class UnfitLabel(Exception):
    """A label or an undo is refused. The page shows the message to the person."""


class Choice(NamedTuple):
    gold: str  # This is what the review stores.
    text: str


@dataclass(frozen=True)
class Card:
    """An item as the page gets it. It holds nothing that a judge said, so the page cannot give that away."""

    question_id: str
    criterion: str | None
    before: Mapping[str, str]  # These are the texts that come before the outputs, by their titles.
    outputs: Mapping[str, str]
    choices: Sequence[Choice]
    scale: Sequence[float] | None

    def gold_for(self, answer: str) -> str:
        if self.scale:
            low, high = self.scale
            if (score := number(answer.strip().replace(",", "."))) is None or not low <= score <= high:
                raise UnfitLabel(f"Give a score from {low:g} to {high:g}.")
            return f"{score:.15g}"
        if self.choices and answer not in (choice.gold for choice in self.choices):
            raise UnfitLabel("That is none of the options.")
        if not answer.strip():
            raise UnfitLabel("Write the right answer, or say that you can’t tell.")
        return answer if self.choices else answer.strip()


def read_cards(
    connection: Connection, collection: str, folder: Path, ids: Sequence[str], columns: Columns
) -> dict[str, Card]:
    found = connection.execute(
        "select question_id, task_class, question, reference, output, output_a, output_b, options, n_options,"
        " has_fixed_options, scale,"
        " task_class in (select task_class from main.questions where collection = $1 and output is not null)"
        " as has_output from main.questions"
        " where collection = $1 and question_id in (select unnest($2::varchar[]))",
        [collection, list(ids)],
    )
    further = further_texts(folder, set(ids), columns)
    return {row["question_id"]: _card(row, further.get(row["question_id"], {})) for row in fetch_rows(found)}


def _card(row: Mapping[str, Any], further: Mapping[str, str]) -> Card:
    before = {"Question": row["question"], "Reference": row["reference"]}
    before |= {f"{name} (column)" if name in before else name: text for name, text in further.items()}
    is_pair = row["output_a"] is not None or row["output_b"] is not None
    outputs = {"Output": row["output"] or ""} if row["has_output"] else {}
    outputs |= {"Output A": row["output_a"] or "", "Output B": row["output_b"] or ""} if is_pair else {}
    return Card(
        row["question_id"],
        None if row["task_class"] == DEFAULT_TASK_CLASS else row["task_class"],
        {title: text for title, text in before.items() if text},
        outputs,
        _choices(row),
        row["scale"],
    )


def _choices(row: Mapping[str, Any]) -> list[Choice]:
    if row["scale"]:
        return [Choice(str(score), str(score)) for score in whole_scores(row["scale"])]
    options = row["options"] or [None] * (row["n_options"] or 0)
    # An exam's question may speak of its options by their letters, so those are shown.
    return [
        Choice(
            written_option(OPTION_KEYS[place], row["options"]),
            option if option and row["has_fixed_options"] else option_line(place, option),
        )
        for place, option in enumerate(options)
    ]

"""Unpacks the sets of questions that SQL packed 64 to a word."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from duckdb import DuckDBPyRelation

from panelaudit.inference.frames import TASK, groups
from panelaudit.stats.resampling import Counts, Flags


class Grades(NamedTuple):
    """One task class, as models × questions. Models are in name order, questions in hash order."""

    rows: dict[str, int]
    graded: Flags
    correct: Flags


def unpack(words: Counts, bits: Counts, n_questions: int) -> Flags:
    dense = np.zeros(n_questions // 64 + 1, "<u8")
    dense[words] = bits
    return np.unpackbits(dense.view(np.uint8), count=n_questions, bitorder="little").view(bool)


def grades_by_task(model_bits: DuckDBPyRelation) -> Iterator[tuple[Any, Grades]]:
    for task, found in groups(model_bits.select(*TASK, "model", "word", "graded", "correct"), TASK):
        last_word = found["word"].max()
        n_questions = (
            64 * int(last_word) + int(found["graded"][found["word"] == last_word].max()).bit_length()
        )
        starts = np.flatnonzero(np.r_[True, found["model"][1:] != found["model"][:-1]])
        words = np.split(found["word"], starts[1:])
        graded, correct = (
            np.array(
                [
                    unpack(*model, n_questions)
                    for model in zip(words, np.split(found[name], starts[1:]), strict=True)
                ]
            )
            for name in ("graded", "correct")
        )
        yield task, Grades({model: row for row, model in enumerate(found["model"][starts])}, graded, correct)

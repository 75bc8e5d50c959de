"""Pairs of two wrong answers, written and labelled by a model: wrong agreement is what gets measured."""

import csv
from pathlib import Path

import pytest

from panelaudit.rules import Question, code_texts, compare_keys

with (Path(__file__).parent / "wrong_pairs.csv").open(encoding="utf-8", newline="") as file:
    PAIRS = list(csv.DictReader(file))


@pytest.fixture(scope="module")
def relations():
    coded = code_texts(
        (Question(pair["question"]), pair[side]) for pair in PAIRS for side in ("answer_a", "answer_b")
    )
    return compare_keys((a.answer_key, b.answer_key) for a, b in zip(coded[::2], coded[1::2], strict=True))


def test_unlike_answers_are_never_same(relations):
    unlike = [
        pair
        for pair, got in zip(PAIRS, relations, strict=True)
        if got == "same" and pair["is_alike"] == "false"
    ]
    assert unlike == []


def test_each_pair_has_its_listed_relation(relations):
    assert [(pair, got) for pair, got in zip(PAIRS, relations, strict=True) if got != pair["relation"]] == []

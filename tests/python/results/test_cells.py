"""The panels' cells count mates by key. Here they are counted member by member."""

import random
from itertools import product

from panelaudit.rules import compare_keys
from panelaudit.rules.functions import query
from panelaudit.rules.macros import render

KEYS = [None, "twain", "mark twain", "samuel twain", "mark", "lee", "spike lee", "1984", "5", "5 (km)"]
GRADES = ["correct", "incorrect"] * 12 + ["refused", "refused", "unresolved", "unlabelled", "error"]
PANELS = {"pair": "ab", "trio": "bcd", "all": "abcde"}


def by_hand(answers, relations):
    """Each member's status and mates, from its (grade, key) and the others'."""
    grades = [grade for grade, _ in answers.values()]
    status = next((grade for grade in ("unlabelled", "unresolved") if grade in grades), "graded")
    for model, (grade, key) in answers.items():
        mates = [
            (their_grade, relations.get((key, their_key), "different"))
            for other, (their_grade, their_key) in answers.items()
            if other != model
        ]
        alike = [relation for their_grade, relation in mates if their_grade == grade]
        protocol, upper = {
            "correct": (len(alike), len(alike)),
            "incorrect": (alike.count("same"), len(alike) - alike.count("different")),
        }.get(grade, (0, 0))
        holders = [their_grade for their_grade, their_key in answers.values() if their_key == key]
        label_free = sum(relation == "same" for _, relation in mates)
        yield model, status, protocol, upper, label_free, 2 * holders.count("correct") > len(holders)


def test_mates_are_those_that_a_comparison_of_every_two_members_finds():
    rng, pairs = random.Random(1), list(product(KEYS[1:], repeat=2))
    relations = dict(zip(pairs, compare_keys(pairs), strict=True))
    assert set(relations.values()) == {"same", "indeterminate", "different"}
    grid = {
        (collection, str(question), model): (rng.choice(GRADES), rng.choice(KEYS[: 2 + question % 9]))
        for collection, question, model in product("xy", range(200), "abcde")
    }
    seats = [(collection, panel, model) for collection in "xy" for panel in PANELS for model in PANELS[panel]]
    found = query(
        "with grid as (select *, 't' as task_class, false as is_choice, null as grader, null as confidence,"
        " null as score_offset from given),"
        " members as (select *, 't' as task_class,"
        " count(*) over (partition by collection, panel) as n_members from seats)"
        " select collection, panel, question_id, model, status, n_mates_protocol, n_mates_protocol_upper,"
        " n_mates_label_free, is_key_right" + render(" from ({{ panel_cells('members', 'grid') }})"),
        given=columns("collection question_id model grade answer_key", [(*a, *b) for a, b in grid.items()]),
        seats=columns("collection panel model", seats),
    )

    expected = []
    for collection, panel, question in product("xy", PANELS, map(str, range(200))):
        answers = {model: grid[collection, question, model] for model in PANELS[panel]}
        if all(grade != "error" for grade, _ in answers.values()):
            expected += [(collection, panel, question, *cell) for cell in by_hand(answers, relations)]
    assert sorted(found) == sorted(expected)


def columns(names, rows):
    return dict(zip(names.split(), zip(*rows, strict=True), strict=True))

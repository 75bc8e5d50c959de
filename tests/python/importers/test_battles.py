"""Sheets of battles, in the ways that people write the two systems and the winner. They are simulated."""

import pandas as pd
import pytest

from panelaudit.collection.rows import read_kind
from support.battles import simulated_battles

pytestmark = pytest.mark.slow

BATTLES = simulated_battles({"gpt-4": 0.5, "llama-3": 0, "Ours v2": -0.5}, 60)
FIRST, SECOND = ([item[side] for item in BATTLES] for side in ("system_a", "system_b"))
SAID, TRUTH = [item["said"][0] for item in BATTLES], [item["truth"] for item in BATTLES]
TURNED = {"A": "B", "B": "A", "tie": "tie"}


def write(desk, columns):
    return desk.write("sheet.csv", pd.DataFrame(columns).to_csv(index=False))


def worded(sides, first, second):
    return [{"A": first, "B": second}.get(side, "tie") for side in sides]


def winners(sides):
    return [
        {"A": first, "B": second}.get(side, "tie")
        for side, first, second in zip(sides, FIRST, SECOND, strict=True)
    ]


def label_of(question):
    return question["options"]["ABC".index(question["gold"])]


def stored(imported):
    questions = imported.questions
    return [
        (questions[name]["system_a"], questions[name]["system_b"], said, label_of(questions[name]))
        for (name, _), said in imported.of().items()
    ]


EXPECTED = list(zip(FIRST, SECOND, SAID, TRUTH, strict=True))


@pytest.mark.parametrize(
    ("headers", "words"),
    [
        (("model_a", "model_b"), ("model_a", "model_b")),
        (("system_a", "system_b"), ("system_a", "system_b")),
        (("System A", "System B"), ("A", "B")),
        (("model_1", "model_2"), ("model_1", "model_2")),
        (("model_a_name", "model_b_name"), ("Response A", "Response B")),
        (("left_model", "right_model"), ("left", "right")),
        (("modelA", "modelB"), ("first", "second")),
        (("generator_1", "generator_2"), ("1", "2")),
        (("model_0", "model_1"), ("model_0", "model_1")),
        (("baseline", "candidate"), None),
        (("model_a", "model_b"), None),
    ],
    ids=str,
)
def test_a_verdict_may_name_the_side_the_column_or_the_winner(desk, headers, words):
    said, truth = (worded(sides, *words) if words else winners(sides) for sides in (SAID, TRUTH))
    columns = {"id": range(60), headers[0]: FIRST, headers[1]: SECOND, "judge": said, "human": truth}
    assert stored(desk.imports(write(desk, columns))) == EXPECTED


def test_columns_of_other_names_can_be_mapped(desk):
    columns = {
        "id": range(60),
        "red": FIRST,
        "blue": SECOND,
        "judge": worded(SAID, "red", "blue"),
        "human": winners(TRUTH),
    }
    path = write(desk, columns)
    assert stored(desk.imports(path, "--map", "system_a=red", "--map", "system_b=blue")) == EXPECTED
    assert "both" in desk.refuses(path, "--map", "system_a=red", "--force", exit_code=2)


def test_a_judge_that_is_also_a_system_is_no_verdict(desk):
    own = [at for at in range(60) if "gpt-4" in (FIRST[at], SECOND[at])]
    frame = pd.DataFrame(
        {
            "id": range(60),
            "model_a": FIRST,
            "model_b": SECOND,
            "judge": "gpt-4",
            "winner": SAID,
            "human": TRUTH,
        }
    )
    imported = desk.imports(write(desk, frame.iloc[own]))
    assert stored(imported) == [EXPECTED[at] for at in own] and {model for _, model in imported.of()} == {
        "gpt-4"
    }


def test_the_battles_of_one_question_are_items_of_one_group(desk):
    pairs = [("x-1", "y-1"), ("y-1", "z-1"), ("z-1", "x-1")] * 20
    first, second = zip(*pairs, strict=True)
    columns = {"question_id": [at // 3 for at in range(60)], "model_a": first, "model_b": second}
    questions = desk.imports(write(desk, columns | {"judge": SAID, "human": TRUTH})).questions.values()
    assert [(item["group_id"], item["system_a"], label_of(item)) for item in questions] == [
        (str(at // 3), first[at], TRUTH[at]) for at in range(60)
    ]


@pytest.mark.parametrize("are_as_shown", [False, True])
def test_a_winners_name_means_the_same_in_both_orders(desk, are_as_shown):
    once = pd.DataFrame(
        {"id": range(60), "model_a": FIRST, "model_b": SECOND, "judge": "heron", "order": "AB"}
    )
    once = once.assign(verdict=winners(SAID), human=winners(TRUTH))
    again = once.assign(order="BA", **({"model_a": SECOND, "model_b": FIRST} if are_as_shown else {}))
    imported = desk.imports(write(desk, pd.concat([again, once])))
    assert stored(imported) == EXPECTED
    assert list(imported.of("swapped_answer").values()) == [TURNED[side] for side in SAID]


def test_a_winners_name_needs_no_order(desk):
    columns = {"id": range(60), "model_a": FIRST, "model_b": SECOND, "order": ["AB", "BA"] * 30}
    imported = desk.imports(write(desk, columns | {"verdict": winners(SAID), "human": winners(TRUTH)}))
    assert stored(imported) == EXPECTED


def test_each_rater_may_name_the_winner(desk):
    columns = {"id": range(60), "model_a": FIRST, "model_b": SECOND, "judge": winners(SAID)}
    imported = desk.imports(write(desk, columns | {"rater_1": winners(TRUTH), "rater_2": TRUTH}))
    assert [row["rating"] for row in read_kind(imported.folder, "ratings")] == [
        side for side in TRUTH for _ in range(2)
    ]


def test_systems_that_are_called_a_and_b_are_refused(desk):
    columns = {
        "id": range(60),
        "model_a": ["A", "B"] * 30,
        "model_b": ["B", "A"] * 30,
        "judge": SAID,
        "human": TRUTH,
    }
    assert "may be a side or a system" in desk.refuses(write(desk, columns))


def test_two_judges_called_model_a_and_model_b_stay_judges(desk):
    columns = {"id": range(60), "model_a": worded(SAID, "cat", "dog"), "model_b": worded(TRUTH, "cat", "dog")}
    imported = desk.imports(write(desk, columns | {"gold": worded(TRUTH, "cat", "dog")}))
    assert {model for _, model in imported.of()} == {"model_a", "model_b"}


@pytest.mark.parametrize("are_as_shown", [False, True])
def test_the_texts_of_a_pair_are_stored_in_the_order_ab(desk, are_as_shown):
    first, second = (
        [f"The {side} reply to case {at} is this." for at in range(60)] for side in ("one", "other")
    )
    once = pd.DataFrame({"id": range(60), "response_a": first, "response_b": second, "judge": "heron"})
    once = once.assign(order="AB", verdict=SAID)
    again = once.assign(order="BA", verdict=[TURNED[side] for side in SAID])
    again = again.assign(response_a=second, response_b=first) if are_as_shown else again
    questions = desk.imports(write(desk, pd.concat([again, once]))).questions.values()
    assert [(item["output_a"], item["output_b"]) for item in questions] == list(
        zip(first, second, strict=True)
    )


SYSTEMS = {"id": range(60), "model_a": FIRST, "model_b": SECOND}


@pytest.mark.parametrize("headers", [("verdict", "verdict_swapped"), ("gpt4_ab", "gpt4_ba")], ids=str)
@pytest.mark.parametrize("names_winners", [False, True])
def test_a_column_for_the_second_order_is_no_other_judge(desk, headers, names_winners):
    turned = [TURNED[side] for side in SAID]
    verdicts = [winners(SAID)] * 2 if names_winners else [SAID, turned]
    imported = desk.imports(
        write(desk, SYSTEMS | dict(zip(headers, verdicts, strict=True)) | {"human": TRUTH})
    )
    assert stored(imported) == EXPECTED and list(imported.of("swapped_answer").values()) == turned


@pytest.mark.parametrize("other", ["faster_model", "judge_loser"])
def test_a_column_that_merely_names_one_of_the_systems_is_no_judge(desk, other):
    columns = {other: winners([TURNED[side] for side in SAID]), "judge_winner": winners(SAID), "human": TRUTH}
    assert stored(desk.imports(write(desk, SYSTEMS | columns))) == EXPECTED


def test_a_system_that_is_missing_costs_only_its_own_battle(desk):
    columns = {"model_a": ["N/A", "", *FIRST[2:]], "judge": winners(["A", "A", *SAID[2:]]), "human": TRUTH}
    found = desk.imports(write(desk, SYSTEMS | columns))
    assert "system_a" not in found.questions["0"] and found.questions["0"]["options"] == ["A", "B", "tie"]
    assert list(found.by("judge").values()) == ["A", "A", *SAID[2:]]


def test_the_systems_are_found_where_they_are_part_of_the_id(desk):
    path = write(desk, SYSTEMS | {"judge": SAID, "human": TRUTH})
    assert stored(desk.imports(path, "--map", "question_id=id+model_a+model_b")) == EXPECTED


def test_the_user_says_whether_a_baseline_is_the_first_side(desk):
    columns = {"id": range(60), "baseline": FIRST, "candidate": SECOND, "judge": SAID, "human": TRUTH}
    first, second, _ = desk.readings(path := write(desk, columns))
    assert stored(desk.imports(path, *first)) == EXPECTED and "system_a=candidate" in " ".join(second)


def two_games(numbers=(1, 2), **columns):
    """In the second game the judge sees the answers swapped, and names the side as it saw it."""
    first = pd.DataFrame(SYSTEMS | columns).assign(game=numbers[0], verdict=SAID)
    return first, first.assign(game=numbers[1], verdict=[TURNED[side] for side in SAID])


@pytest.mark.parametrize(
    ("numbers", "columns", "id_column"),
    [
        ((1, 2), {}, "id"),
        ((0, 1), {"judge": "heron"}, "id"),
        (("game_1", "game_2"), {"human": TRUTH}, "id"),
        ((1, 2), {}, "battle_id"),
    ],
    ids=["no labels", "a named judge", "labels", "no documented id"],
)
def test_games_that_name_opposite_sides_are_asked_about(desk, numbers, columns, id_column):
    path = write(desk, pd.concat(two_games(numbers, **columns)).rename(columns={"id": id_column}))
    as_orders = desk.readings(path)[0]
    assert as_orders[-2:] == ["--map", "order=game"]
    imported = desk.imports(path, *as_orders)
    assert [item["system_a"] for item in imported.questions.values()] == FIRST
    assert list(imported.of().values()) == SAID
    assert list(imported.of("swapped_answer").values()) == [TURNED[side] for side in SAID]


def test_swapped_games_stop_the_import_even_if_they_cannot_be_joined(desk):
    first, second = two_games(human=TRUTH)
    path = write(desk, pd.concat([first, second.assign(human=[TURNED[side] for side in TRUTH])]))
    assert "two golds" in desk.refuses(path)
    assert len(desk.imports(path, "--map", "order=").questions) == 120


def test_games_whose_systems_are_swapped_too_or_whose_verdicts_agree_are_battles_of_their_own(desk):
    first, second = two_games()
    for again in (second.assign(model_a=SECOND, model_b=FIRST), first.assign(game=2)):
        assert len(desk.imports(write(desk, pd.concat([first, again])), "--force").questions) == 120


def test_a_yes_or_no_is_not_taken_for_the_number_of_an_order(desk):
    path = write(desk, pd.concat(two_games((1, 0))).rename(columns={"game": "a_first"}))
    assert "neither AB nor BA" in desk.refuses(path, "--map", "order=a_first")


def test_different_pairs_with_one_id_may_name_opposite_sides_by_chance(desk):
    verdicts = "AB" * 24 + "AA" * 8 + "BB" * 8
    outputs = {f"output_{side}": [f"Reply {side} number {n} says this." for n in range(80)] for side in "ab"}
    path = write(desk, {"id": [n // 2 for n in range(80)], **outputs, "judge": list(verdicts)})
    assert len(desk.imports(path).questions) == 80

import json

import pytest

from panelaudit.errors import DataError, UsageError
from panelaudit.files.tables import read_table
from panelaudit.files.tables.nested import (
    ABSENT,
    filled_in,
    follow,
    leaves,
    matches,
    opened,
    steps_of,
    with_paths,
)

ROW = {
    "votes": [{"by": "a", "says": ["yes"]}, {"by": "b", "says": ["no", "maybe"]}],
    "judges": {"gpt-4": {"1": "other"}, "gpt-4.1": "pass"},
    "only": [{"says": "yes"}],
    "tone.responses": ["warm"],
    "tone.responses.users": ["ana"],
    "tone/v1/score": "4",
}


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("votes.0.says", "yes"),
        ("votes[1].says", ["no", "maybe"]),
        ("only.says", "yes"),
        ("judges.gpt-4.1", "pass"),
        ("tone.responses.users.0", "ana"),
        ("votes.2.says", ABSENT),
        ("votes.0.by.name", ABSENT),
    ],
)
def test_follow(path, value):
    assert follow(ROW, steps_of(path)) == value


def test_a_list_of_several_needs_an_index():
    with pytest.raises(DataError, match="a list of 2 stands before 'by'"):
        follow(ROW, steps_of("votes.by"))


@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("votes.$v.says.$s", [{"$v": "0", "$s": "0"}, {"$v": "1", "$s": "0"}, {"$v": "1", "$s": "1"}]),
        ("judges.*", [{"*": "gpt-4"}, {"*": "gpt-4.1"}]),
        ("$q.responses.users", [{"$q": "tone"}]),
        ("$m/v1/score", [{"$m": "tone"}]),
        ("votes.$v.reason", []),
    ],
)
def test_matches(path, found):
    assert list(matches(ROW, steps_of(path))) == found
    assert all(follow(ROW, filled_in(steps_of(path), bound)) is not ABSENT for bound in found)


@pytest.mark.parametrize("spell", [json.dumps, repr])
@pytest.mark.parametrize("wrap", [lambda value: value, lambda value: [value]])
def test_a_cell_may_be_json_or_python(spell, wrap):
    why = 'It says "yes" "no"'
    assert opened(spell(wrap({"why": why, "valid": False}))) == wrap({"why": why, "valid": "false"})


@pytest.mark.parametrize("text", ["[[A]]", "{'cut': 'sho", "{braces}", "plain"])
def test_other_texts_stay(text):
    assert opened(text) == text


def test_the_keys_that_python_prints_may_be_numbers():
    row = {"votes": repr({"by": {1: "yes"}})}
    assert list(matches(row, steps_of("votes.by.*"))) == [{"*": "1"}]
    assert follow(row, steps_of("votes.by.1")) == "yes"


def test_leaves_keep_a_list_of_plain_values_whole():
    row = {"id": "1", "votes": [{"says": ["no", "maybe"], "why": ""}]}
    assert list(leaves(row)) == [(("votes", "0", "says"), ["no", "maybe"])]


@pytest.fixture
def table(tmp_path):
    rows = [{"id": 1, "votes": []}, {"id": 2, "votes": [{"by": "a"}, {"by": "b", "late": "x"}]}]
    path = tmp_path / "rows.json"
    path.write_text(json.dumps(rows))
    return read_table(path)


def test_a_star_makes_a_row_of_each_item(table):
    spread = with_paths(table, ["votes.*.by", "votes.*.late", "votes.*.never"])
    assert spread.columns == ["id", "votes", "votes.*.by", "votes.*.late"]
    assert [(row["votes.*.by"], row["votes.*.late"]) for _, row in spread] == [("a", ""), ("b", "x")]
    assert spread.notes == ["rows in which votes is empty were passed over (1)"]


def test_a_row_with_an_empty_list_stays_if_the_list_is_replaced(table):
    spread = with_paths(table, ["votes.*.by"], replaced=["votes"])
    assert [list(row.values()) for _, row in spread] == [["1", ""], ["2", "a"], ["2", "b"]]


def test_only_one_list_makes_rows(table):
    with pytest.raises(UsageError, match="only one list"):
        with_paths(table, ["votes.*.by.*"])

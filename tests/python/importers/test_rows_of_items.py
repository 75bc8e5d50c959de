"""Rows that share an item: systems, judges, trials and people. The sheets are simulated."""

import pytest

from support.sheets_of_judges import (
    HUMAN,
    IDS,
    JUDGE,
    N_ITEMS,
    OTHER,
    STARS,
    erring,
    labels,
    ones,
    prose,
    ratings,
    scores_of,
    twice,
    write,
)

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("item", [{"id": IDS * 2}, {"response": prose("A reply") * 2}], ids=list)
def test_a_row_for_each_annotator_gives_ratings(desk, item):
    annotators = ["first"] * N_ITEMS + ["second"] * N_ITEMS
    imported = desk.imports(
        write(desk, item | {"annotator": annotators, "judge": JUDGE * 2, "label": HUMAN + OTHER})
    )
    assert len(ratings(imported)) == 2 * N_ITEMS and len(imported.of()) == N_ITEMS


def test_a_list_of_votes_gives_ratings_but_lists_right_answers_in_open_form(desk):
    votes = [f'["{gold}", "{gold}", "fail"]' for gold in HUMAN]
    imported = desk.imports(write(desk, {"id": IDS, "judge": JUDGE, "human": votes}))
    assert len(ratings(imported)) == 3 * N_ITEMS and scores_of(imported) == {"judge": "30/40"}
    golds = [f'["town {at}", "city {at}"]' for at in IDS]
    columns = {"id": IDS, "gpt": [f"city {at}" for at in IDS], "gold": golds}
    imported = desk.imports(write(desk, columns), "--force")
    assert not ratings(imported) and scores_of(imported) == {"gpt": "40/40"}


@pytest.mark.parametrize("header", ["system", "model", "condition"])
def test_ids_that_repeat_with_other_labels_are_items_of_one_group(desk, header):
    golds = HUMAN + labels(seed=1)
    imported = desk.imports(
        write(desk, {"id": IDS * 2, header: twice("old", "new"), "judge": golds, "human": golds})
    )
    item = imported.questions["7/new"]
    assert (item["group_id"], item.get("system")) == ("7", None if header == "condition" else "new")
    assert scores_of(imported) == {"judge": "80/80"}


def test_ids_that_repeat_with_other_texts_are_items_whatever_their_order(desk):
    columns = {
        "id": IDS * 2,
        "finding": prose("A fault", 80),
        "judge": JUDGE * 2,
        "human": HUMAN + labels(seed=1),
    }
    columns["judge"] = erring(columns["human"], 4)
    first = desk.imports(write(desk, columns)).questions
    turned = {name: cells[::-1] for name, cells in columns.items()}
    again = desk.imports(write(desk, turned), "--force").questions
    assert len(first) == 80
    assert {name: item["output"] for name, item in first.items()} == {
        name: item["output"] for name, item in again.items()
    }


def test_a_model_column_names_the_judges_where_the_labels_stay_the_same(desk):
    columns = {"id": IDS * 2, "model": twice("small", "large"), "judge": JUDGE + OTHER, "human": HUMAN * 2}
    assert scores_of(desk.imports(write(desk, columns))) == {"small": "30/40", "large": "32/40"}


def test_rows_with_one_label_under_two_settings_are_asked_about(desk):
    path = write(
        desk, {"id": IDS * 2, "setting": twice("short", "long"), "judge": JUDGE + OTHER, "human": HUMAN * 2}
    )
    readings = desk.readings(path)
    assert ["--map", "model=setting"] in readings
    assert {"short": "30/40", "long": "32/40"} in [
        scores_of(desk.imports(path, "--force", *flags)) for flags in readings
    ]


def test_a_rows_own_id_outranks_one_that_repeats(desk):
    golds = HUMAN + labels(seed=1)
    columns = {"sample_id": range(100, 180), "question_id": IDS * 2, "judge": golds, "human": golds}
    assert desk.imports(write(desk, columns)).questions["147"]["group_id"] == "7"


def test_trials_with_their_own_labels_are_all_kept(desk):
    golds = HUMAN + labels(seed=1)
    columns = {"id": IDS * 2, "trial": twice(1, 2), "judge": golds, "human": golds}
    assert scores_of(desk.imports(write(desk, columns))) == {"judge": "80/80"}


@pytest.mark.parametrize(
    "speaker", [{"judge_model": ["gpt"] * N_ITEMS}, {"model": labels("old", "new")}], ids=list
)
def test_a_sheet_without_ids_may_name_its_judge_or_its_systems(desk, speaker):
    imported = desk.imports(write(desk, speaker | {"judge_label": JUDGE, "human_label": HUMAN}))
    assert list(scores_of(imported).values()) == ["30/40"]


def test_a_row_of_totals_is_refused_in_a_sheet_without_ids(desk):
    columns = {
        "topic": [*labels("x", "y"), "Total"],
        "judge": [*ones(JUDGE), 21],
        "human": [*ones(HUMAN), 19],
    }
    assert "line 42: this looks like a row of totals" in desk.refuses(write(desk, columns))


def test_a_plain_rating_beside_a_judges_column_is_the_annotators(desk):
    columns = {"id": IDS * 2, "annotator": twice("r1", "r2"), "rating": STARS * 2, "gpt4_score": STARS * 2}
    imported = desk.imports(write(desk, columns))
    assert scores_of(imported) == {"gpt4": "40/40"} and len(ratings(imported)) == 2 * N_ITEMS


def test_people_and_models_may_all_be_annotators(desk):
    columns = {"id": IDS * 2, "output": prose("A reply") * 2, "annotator": twice("human", "gpt-4o")}
    assert scores_of(desk.imports(write(desk, columns | {"label": HUMAN + JUDGE}))) == {"gpt-4o": "30/40"}


def test_votes_may_be_parted_by_semicolons(desk):
    votes = [f"{gold};fail;{gold}" for gold in HUMAN]
    assert scores_of(desk.imports(write(desk, {"id": IDS, "gpt": JUDGE, "human_votes": votes}))) == {
        "gpt": "30/40"
    }


def test_labels_on_only_one_models_rows_do_not_make_the_models_judges(desk):
    columns = {"id": IDS * 2, "model": twice("old", "new"), "verdict": JUDGE + labels(seed=5)}
    path = write(desk, columns | {"human": HUMAN + [""] * N_ITEMS})
    as_systems, _ = desk.readings(path)
    assert scores_of(desk.imports(path, *as_systems)) == {"sheet": "30/40"}


CRITERIA = {"tone_judge": JUDGE, "tone_human": HUMAN, "facts_judge": OTHER, "facts_human": HUMAN}


def test_with_several_criteria_a_sheet_without_ids_may_still_name_its_judge(desk):
    imported = desk.imports(write(desk, {"judge_model": ["gpt"] * N_ITEMS, **CRITERIA}))
    assert scores_of(imported) == {"gpt": "62/80"}


def test_with_several_criteria_texts_still_tell_apart_the_rows_of_an_id(desk):
    columns = {name: cells * 2 for name, cells in {"id": IDS, **CRITERIA}.items()}
    imported = desk.imports(write(desk, columns | {"response": prose("A reply", 80)}))
    assert scores_of(imported) == {"judge": "124/160"}

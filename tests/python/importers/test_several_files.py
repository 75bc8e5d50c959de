"""Which rows of several tables are about one item. The sheets are simulated."""

import pytest

from support.sheets_of_judges import HUMAN, IDS, JUDGE, N_ITEMS, OTHER, labels, prose, write

pytestmark = pytest.mark.slow

SIDES = labels("A", "B")
PAIRS = {"id": IDS, "response_a": prose("One"), "response_b": prose("Two")}


def test_tables_without_ids_hold_items_of_their_own_and_need_no_warning(desk):
    paths = [
        write(desk, {"output": prose(day), "judge": said, "human": HUMAN}, f"{day}.csv")
        for day, said in (("monday", JUDGE), ("tuesday", OTHER))
    ]
    imported = desk.imports(*paths)
    assert len(imported.questions) == 2 * N_ITEMS
    assert "tuesday.csv has no ids" in imported.output and "Warning" not in imported.output


@pytest.mark.parametrize("column", ["output", "remark"])
def test_ids_that_clash_between_tables_come_with_a_remedy(desk, column):
    paths = [
        write(desk, {"id": IDS, column: prose(day), "judge": JUDGE}, f"{day}.csv")
        for day in ("monday", "tuesday")
    ]
    assert "an id that no other file uses" in desk.refuses(*paths)


@pytest.mark.parametrize("is_appended", [False, True])
def test_one_id_for_two_pairs_of_outputs_stops_the_import(desk, is_appended):
    first = write(desk, PAIRS | {"gpt": SIDES}, "a.csv")
    second = write(desk, PAIRS | {"response_b": prose("Three"), "claude": SIDES}, "b.csv")
    if is_appended:
        desk.imports(first)
    assert "two values of output_b" in desk.refuses("--append" if is_appended else first, second)


def test_a_pair_that_another_table_shows_swapped_is_warned_of(desk):
    swapped = PAIRS | {"response_a": prose("Two"), "response_b": prose("One"), "claude": SIDES}
    imported = desk.imports(write(desk, PAIRS | {"gpt": SIDES}, "a.csv"), write(desk, swapped, "b.csv"))
    assert "the other way round" in imported.output and f"({N_ITEMS})" in imported.output


def test_rows_with_one_question_and_other_systems_are_not_one_battle(desk):
    def battles(judge, first, second):
        systems = {"model_a": [first] * N_ITEMS, "model_b": [second] * N_ITEMS}
        return write(desk, {"question": prose("Why"), **systems, judge: SIDES}, f"{judge}.csv")

    message = desk.refuses(battles("gpt", "alder", "birch"), battles("claude", "birch", "alder"))
    assert "two values of system_a" in message

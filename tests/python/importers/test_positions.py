"""Where each item lay in the sheet, and what the user said of how its labels were chosen."""

from panelaudit.collection.manifest import read_manifest

SHEET = "id,a,b,gold\nz,pass,pass,pass\ny,pass,fail,\nx,fail,fail,fail\n"


def positions(imported):
    return {name: row["position"] for name, row in imported.questions.items()}


def test_an_item_keeps_its_place_and_added_ones_follow(desk):
    assert positions(desk.imports(desk.write("one.csv", SHEET))) == {"z": 1, "y": 2, "x": 3}
    more = desk.write("two.csv", "id,a,b,gold\nw,pass,fail,\nv,fail,fail,\n")
    assert positions(desk.imports(more, "--append")) == {"z": 1, "y": 2, "x": 3, "w": 4, "v": 5}


def test_a_table_of_questions_gives_the_order_only_if_it_lists_them_all(desk):
    verdicts = desk.write("verdicts.csv", "id,a,b\nz,pass,pass\ny,pass,fail\nx,fail,fail\n")
    labels = desk.write("labels.csv", "id,gold\nx,fail\n")
    assert positions(desk.imports(verdicts, "--questions", labels)) == {"z": 1, "y": 2, "x": 3}
    whole = desk.write("whole.csv", "id,gold\nx,fail\nz,\ny,\n")
    assert positions(desk.imports(verdicts, "--questions", whole, "--force")) == {"x": 1, "z": 2, "y": 3}


def test_what_was_said_of_the_labels_does_not_cover_added_rows(desk):
    desk.imports(desk.write("one.csv", SHEET), "--random-labels")
    assert read_manifest(desk.out)["random_labels"] is True
    added = desk.imports(desk.write("two.csv", "id,a,b,gold\nw,pass,fail,\n"), "--append")
    assert read_manifest(desk.out)["random_labels"] is False and "--random-labels" in added.output

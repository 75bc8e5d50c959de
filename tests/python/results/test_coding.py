import pytest

from panelaudit.warehouse.runner import temporary_warehouse
from support.cases import reviewed
from support.handmade import Tables, pick, query


def grades(tables, collection):
    rows = tables.rows("answer_grid", collection=collection)
    return {row["question_id"] + row["model"]: row["grade"] for row in rows}


def test_each_grade_has_its_case(cases):
    rows = cases.rows("answer_grid", collection="every_grade")
    assert {(row["question_id"], row["model"]): pick(row, "grade grader is_correct") for row in rows} == {
        ("q", "a"): ("correct", "string", True),
        ("q", "b"): ("incorrect", "string", False),
        ("q", "c"): ("refused", "string", False),
        ("q", "d"): ("error", None, None),
        ("q", "e"): ("unparsed", None, None),
        ("q", "f"): ("incorrect", "human", False),
        ("q", "g"): ("correct", "string", True),
        ("q", "h"): ("correct", "model", True),
        ("doubtful", "a"): ("unresolved", None, None),
        ("bare", "a"): ("unlabelled", None, None),
        ("bare", "b"): ("unlabelled", None, None),
    }


def test_a_thousand_classes_are_told_apart_and_shown_by_name(cases):
    rows = query(
        cases.warehouse,
        "select list(answer_key || ' ' || grade order by model) as read from answer_grid"
        " where collection = 'many_classes' group by question_id order by question_id",
    )
    assert [row["read"] for row in rows] == [
        ["A incorrect", "B correct", "#40 incorrect"],
        ["#40 correct", "#40 correct", "B incorrect"],
        ["#41 incorrect"] * 3,
        ["A correct", "A correct", None],
    ]
    wrong = cases.one("wrong_consensus", collection="many_classes")
    assert pick(wrong, "answer gold") == ("OK", ["card_fee_1000"])
    outcomes = {row["outcome"] for row in cases.rows("system_scores", collection="many_classes")}
    assert len(outcomes) == 26 and outcomes >= {"card_fee", "card_fee_refund", "B", "card_fee_1000"}


def test_the_summary_accounts_for_every_question(cases, real):
    for row in cases.rows("model_summary") + real.rows("model_summary"):
        parts = pick(row, "n_graded n_error n_unparsed n_unresolved n_unlabelled n_missing")
        assert sum(parts) == row["n_questions"]
    row = cases.one("model_summary", collection="every_grade", model="b")
    assert pick(row, "n_graded n_unlabelled n_missing accuracy string_graded_rate") == (1, 1, 1, 0, 1)


@pytest.mark.parametrize(
    ("coding", "replicated"),
    [
        ("protocol", {"alike", "unlike"}),
        ("protocol_upper", {"alike", "unlike", "maybe"}),
        ("label_free", {"alike", "mixed"}),
    ],
)
def test_what_each_coding_calls_agreement(cases, coding, replicated):
    cells = cases.rows("panel_answers", collection="codings", coding=coding)
    assert len(cells) == 12
    assert sorted(cell["question_id"] for cell in cells if cell["is_replicated"]) == sorted([*replicated] * 2)


def test_label_free_agreement_reads_neither_grades_nor_gold(cases):
    changed = """
        select coding, count(*) as n_cells,
            count(*) filter (where a.is_replicated != b.is_replicated) as n_changed
        from panel_answers as a join panel_answers as b using (panel, coding, question_id, model)
        where a.collection = 'simulated-demo' and b.collection = 'scrambled_demo' group by coding
    """
    found = {row["coding"]: row for row in query(cases.warehouse, changed)}
    assert found["label_free"]["n_cells"] > 3000
    assert found["label_free"]["n_changed"] == 0 < found["protocol"]["n_changed"]


def test_files_as_tools_save_them(cases):
    rows = cases.rows("answer_grid", collection="as_tools_save_it")
    assert [pick(row, "question_id model answer answer_key grade confidence tier") for row in rows] == [
        ("1.1", "7", "A", "A", "correct", 85, None),
        ("1.10", "it's", "2.50", "B", "correct", None, "léger"),
    ]
    assert cases.one("model_labels", collection="as_tools_save_it", label="pays")["value"] == "FR"


def test_models_without_declared_panels_are_dealt_by_accuracy(cases):
    dealt = [pick(row, "panel model pool") for row in cases.rows("panel_members", collection="eight_models")]
    assert dealt == [("auto-1", model, "auto") for model in "dfh"] + [
        ("auto-2", model, "auto") for model in "ceg"
    ]
    assert {row["panel"] for row in cases.rows("panel_members", collection="four_questions")} == {"all"}


def test_reviews_change_nothing_unasked_but_a_first_label(cases):
    found = grades(cases, "reviewed")
    assert [found[f"t{number}a"] for number in range(9)] == ["incorrect"] * 7 + ["correct", "unlabelled"]


@pytest.mark.slow
def test_applied_reviews(tmp_path):
    reviewed(tmp_path / "reviewed")
    with temporary_warehouse(tmp_path, ["questions"], variables={"apply_reviews": True}) as warehouse:
        tables = Tables(warehouse)
        found = grades(tables, "reviewed")
        regraded = tables.one("answer_grid", question_id="t3", model="b")
        assert tables.one("questions", is_left_out=True)["question_id"] == "t4"
    assert [found.get(f"t{number}a") for number in range(9)] == [
        "correct",  # a person outranks a model
        "incorrect",  # two people disagree
        "incorrect",  # a model does not overrule a person
        "correct",  # the gold was corrected
        None,  # the gold is wrong, with no correction
        "incorrect",  # only disputed
        "incorrect",  # two people disagree on the gold
        "correct",
        "unlabelled",
    ]
    assert pick(regraded, "grade grader first_grade") == ("correct", "string", "incorrect")


def test_review_agreement(cases):
    overall = cases.one("review_agreement", collection="reviewed", reviewer="person-1", panel=None)
    assert pick(overall, "n_reviewed n_agreed n_turned_correct n_gold_disputed n_gold_wrong") == (
        2,
        0,
        2,
        1,
        3,
    )
    by_quintile = cases.rows("review_agreement", collection="reviewed", reviewer="person-1", panel="all")
    # Four doubted golds, each with two wrong replicated cells.
    assert sum(row["k_replicated_max"] - row["k_replicated"] for row in by_quintile) == 8

"""decisions.csv, the list that a team acts on, and the tables behind it."""

from pathlib import Path

import pandas as pd
import pytest

import panelaudit
from support.importing import run

pytestmark = pytest.mark.slow

QUICK = {"n_bootstrap": 20, "n_permutations": 20}


def sheet(n_items=400):
    """Every other item is labelled. The judges are right, but for c, which dissents on every tenth pair."""
    truth = pd.Series((["good", "good", "bad", "bad"] * n_items)[:n_items])
    flipped = truth.map({"good": "bad", "bad": "good"})
    return pd.DataFrame(
        {
            "id": [f"{n:04}" for n in range(n_items)],
            "system": (["x", "y", "z"] * n_items)[:n_items],
            "output": [f"=Text {n}, with “quotes”\nand a second line" for n in range(n_items)],
            "a": truth,
            "b": truth,
            "c": truth.where(truth.index % 20 > 1, flipped),
            "gold": truth.where(truth.index % 2 == 0),
        }
    )


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def audit(data, **options):
    return panelaudit.audit(data, output="audit", variables=QUICK, **options)


def test_it_holds_the_users_own_rows_in_their_order():
    rows = sheet().sample(frac=1, random_state=1).assign(decision="ours")
    rows.to_csv("s.csv", index=False)
    with audit("s.csv", good="bad") as done:
        listed, (summary,) = read(done.decisions), done.rows("task_summary")
        first = done.judgments.query("question_id == '0000' and judge == 'c'").iloc[0]
    assert list(listed) == [*rows, "audit_verdict", "audit_decision", "audit_why", "audit_final_label"]
    assert list(listed.id) == list(rows.id) and list(listed.output) == list("'" + rows.output)
    assert listed.audit_decision.value_counts().to_dict() == {
        "already labelled": 200,
        "accept": 180,
        "send to a person": 20,
    }
    accepted = listed.query("audit_decision == 'accept'")
    assert (accepted.audit_verdict == accepted.c).all() and (listed.audit_why != "").all()
    assert list(listed.audit_final_label) == list(
        listed.a.where(listed.audit_decision != "send to a person", "")
    )
    assert (summary["n_accepted"], summary["good_label"]) == (180, "bad")
    assert list(first[["system", "verdict", "label"]]) == ["x", "bad", "good"]


def test_a_long_sheet_has_the_decision_on_each_of_an_items_rows():
    long = sheet().melt(["id", "gold"], ["a", "b", "c"], "judge", "answer")
    with audit(long) as done:
        listed = read(done.decisions)
    assert len(listed) == 1200 and listed.groupby("id").decision.nunique().max() == 1
    assert (listed.decision == "accept").sum() == 3 * 180


def test_columns_for_several_criteria_get_a_decision_each():
    rows = sheet()
    wide = {"tone_judge": rows.a, "tone_human": rows.gold, "facts_judge": rows.c, "facts_human": rows.gold}
    with audit(pd.DataFrame({"id": rows.id, **wide})) as done:
        listed = read(done.decisions)
    assert (listed.tone_decision == "accept").sum() == 200
    assert list(listed.facts_verdict) == list(rows.c) and (listed.facts_decision == "accept").sum() < 200


def test_appended_rows_follow_and_new_labels_change_the_list():
    rows = sheet(440)
    rows[:400].to_csv("first.csv", index=False)
    rows[400:].to_csv("more.csv", index=False)
    audit("first.csv").close()
    audit("more.csv", append=True, name="first").close()
    Path("first.csv").unlink()
    assert list(read("audit/decisions.csv").id) == list(rows.id)

    assert (
        run("review", "export", "-w", "audit", "--unlabelled", 5, "--suspects", 0, "-o", "r.csv").exit_code
        == 0
    )
    read("r.csv").assign(new_gold="good").to_csv("r.csv", index=False)
    assert run("review", "import", "r.csv", "audit", "--reviewer", "r").exit_code == 0
    assert (read("audit/decisions.csv").decision == "already labelled").sum() == 225
    with panelaudit.open("audit/warehouse.duckdb") as warehouse:
        assert list(warehouse.reviews.reviewer) == ["r"] * 5


def test_a_list_that_someone_wrote_in_is_moved_and_not_replaced():
    audit(sheet()).close()
    edited = Path("audit/decisions.csv").read_bytes() + b"checked by hand\n"
    Path("audit/decisions.csv").write_bytes(edited)
    with audit(sheet()) as done:
        assert "decisions-yours-1.csv" in done.warnings[0] and len(read(done.decisions)) == 400
    assert Path("audit/decisions-yours-1.csv").read_bytes() == edited


def test_an_unknown_good_label_is_refused():
    with pytest.raises(panelaudit.UsageError, match="great"):
        audit(sheet(), good="great")


def test_peoples_ratings_are_public_in_their_own_words():
    rows = sheet().rename(columns={"gold": "human_1"})
    with audit(rows.assign(human_2=rows.human_1)) as done:
        assert done.ratings.groupby("rater").rating.value_counts().to_dict() == {
            (rater, label): 100 for rater in ("human_1", "human_2") for label in ("good", "bad")
        }

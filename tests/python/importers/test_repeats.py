"""A judge that was asked several times, and judges that are copies."""

import json

import pandas as pd
import pytest

from panelaudit.project import PROJECT_DIR
from support.importing import inspect_log, inspect_sample, run

pytestmark = pytest.mark.slow

SAID = {1: ["pass", "fail", "pass"], 2: ["fail", "fail", "fail"]}  # by item, in each run
EXPECTED = {(str(item), f"j#{run}"): said for item, own in SAID.items() for run, said in enumerate(own, 1)}
ROWS = [(item, run, said) for item, own in SAID.items() for run, said in enumerate(own)]
SHEETS = {
    "long": "id,judge,repeat,verdict,gold\n"
    + "".join(f"{item},j,{run},{said},pass\n" for item, run, said in ROWS),
    "wide": "id,trial,j_verdict,gold\n"
    + "".join(f"{item},{9 + run},{said},pass\n" for item, run, said in ROWS),
    "columns": "id,j_run1,j_run2,j_run10,gold\n"
    + "".join(f"{item},{','.join(own)},pass\n" for item, own in SAID.items()),
}


def panels(imported):
    return pd.read_csv(imported.folder / "panels.csv").groupby("panel").model.agg(list).to_dict()


@pytest.mark.parametrize("layout", SHEETS)
def test_each_run_is_a_model_on_its_judges_panel(desk, layout):
    imported = desk.imports(desk.write("a.csv", SHEETS[layout]), "--epoch", "all")
    assert imported.of() == EXPECTED
    assert panels(imported) == {"j": ["j#1", "j#2", "j#3"]}


@pytest.mark.parametrize("layout", SHEETS)
def test_without_the_flag_the_other_runs_are_named(desk, layout):
    assert "--epoch all" in desk.imports(desk.write("a.csv", SHEETS[layout])).output


def test_a_judges_options_hold_for_its_runs(desk):
    labels = desk.write("models.csv", "model,vendor\nj,x\n")
    imported = desk.imports(
        desk.write("a.csv", SHEETS["long"]), "--epoch", "all", "--invert", "j", "--models", labels
    )
    assert imported.of() == {key: {"pass": "fail", "fail": "pass"}[said] for key, said in EXPECTED.items()}
    assert (imported.folder / "models.csv").read_text().splitlines()[1:] == ["j#1,x", "j#2,x", "j#3,x"]


def test_another_judges_runs_can_be_appended(desk):
    desk.imports(desk.write("a.csv", SHEETS["long"]), "--epoch", "all")
    more = desk.write("b.csv", SHEETS["long"].replace(",j,", ",k,"))
    assert panels(desk.imports(more, "--epoch", "all", "--append")).keys() == {"j", "k"}


def test_a_sheet_without_runs_says_so(desk):
    imported = desk.imports(
        desk.write("a.csv", "id,judge,gold\n1,pass,pass\n2,fail,pass\n"), "--epoch", "all"
    )
    assert "hold no repeats" in imported.output and not (imported.folder / "panels.csv").exists()
    assert "or all" in desk.refuses(desk.folder / "a.csv", "--epoch", "each", exit_code=2)


def test_the_epochs_of_a_log(desk):
    samples = [
        inspect_sample(1, "2 + 2?", "4", said, grade, epoch=n)
        for n, said, grade in ((1, "4", "C"), (2, "5", "I"))
    ]
    imported = desk.imports(desk.write("log.json", inspect_log("m", samples)), "--epoch", "all")
    assert len(imported.questions) == 1 and panels(imported) == {"m": ["m#1", "m#2"]}
    assert sorted(imported.of().values()) == ["4", "5"]


def test_a_policy_on_runs_routes_a_table_of_runs(desk):
    rows = [(item, run, ["pass", "fail"][item % 2]) for item in range(120) for run in range(3)]
    text = "id,judge,repeat,verdict,gold\n" + "".join(
        f"{item},j,{run},{said},{said}\n" for item, run, said in rows
    )
    policy = desk.folder / "policy.json"
    assert (
        run(
            "calibrate", desk.imports(desk.write("a.csv", text), "--epoch", "all").folder, "-o", policy
        ).exit_code
        == 0
    )
    routed = run("route", policy, desk.write("b.csv", SHEETS["long"])).stdout.splitlines()
    assert [json.loads(line)["votes"] for line in routed] == [2, 3]


def test_labels_in_the_rows_of_other_runs_are_counted_as_left_out(desk):
    rows = (f"{item},j,{run},{said},{'pass' * (run == item - 1)}\n" for item, run, said in ROWS)
    imported = desk.imports(desk.write("a.csv", "id,judge,repeat,verdict,gold\n" + "".join(rows)))
    assert [item.get("gold") for item in imported.questions.values()] == ["A", None]
    assert "another repeat are left out; copy them to each row (1)" in imported.output
    assert "copy them" not in desk.imports(desk.write("a.csv", SHEETS["long"]), "--force").output


def test_numbered_judges_are_no_runs(desk):
    rows = "".join(f"{n},{said},{said}\n" for n, said in enumerate(["pass", "fail"] * 10))
    imported = desk.imports(desk.write("a.csv", f"id,Judge #1,Judge #2\n{rows}"), "--epoch", "all")
    assert "give the same answer" in imported.output and not (imported.folder / "panels.csv").exists()


def test_a_copied_column_is_warned_of(desk):
    said = ["pass", "fail", "fail"] * 10
    sheet = pd.DataFrame(
        {"a_judge": said, "b_judge": said, "c_judge": [*said[:-1], "pass"], "gold": said[::-1]}
    )
    output = " ".join(desk.imports(desk.write("a.csv", sheet.to_csv(index_label="id"))).output.split())
    assert "Warning: a_judge and b_judge give the same answer to all 30 items" in output


@pytest.mark.parametrize("columns", [["prompt_v2"], ["strict"], ["faithful"], ["mine", "mine_confidence"]])
def test_a_lone_judge_without_labels_is_found(desk, columns):
    said = ["yes", "no"] if columns[0] != "strict" else ["pass", "fail"]
    sheet = pd.DataFrame(
        {"output": [f"This is the long reply of the system to question {n}." for n in range(30)]}
    )
    sheet = sheet.assign(**dict(zip(columns, [said * 15, range(60, 90)], strict=False)))
    imported = desk.imports(desk.write("a.csv", sheet.to_csv(index_label="id")))
    assert imported.reading[columns[0]] == f"the verdict of {columns[0]}"
    assert imported.reading["output"] == "the output that was judged"


def test_a_lone_judges_reference_is_no_gold(desk):
    sheet = pd.read_csv(PROJECT_DIR / "examples" / "simulated-one-judge.csv")[:90].drop(columns="gold")
    reading = desk.imports(desk.write("a.csv", sheet.to_csv(index=False))).reading
    assert (reading["reference"], reading["prompt_v1"]) == ("the reference", "the verdict of prompt_v1")

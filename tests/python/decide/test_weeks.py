"""Policies made from imported sheets of simulated judges, and used on a week's raw replies."""

import csv
import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from panelaudit import Policy
from panelaudit.collection.layout import find_collections
from panelaudit.collection.manifest import read_manifest
from panelaudit.collection.rows import write_csv
from panelaudit.decide import UncheckedOptionsWarning
from panelaudit.decide.calibration import Calibration
from panelaudit.decide.labelled import TABLES, Selection, read_warehouse
from panelaudit.errors import DataError
from panelaudit.warehouse.files import connect
from panelaudit.warehouse.runner import build_tables
from support import router_habits
from support.importing import run

pytestmark = pytest.mark.slow

JUDGES = ["a", "b", "c"]
FLAGS = {
    "passes": ("--pass-at", 4),
    "scores": ("--scale", "1-5"),
    "spelled": ("--labels", "safe=ok,unsafe=bad"),
}
N_TRIALS = 4


def sheet(spelled):
    """Unanimous passes are reliable, and nothing else is."""
    rng = random.Random(1)
    for number in range(1200):
        said = rng.choice([[5, 5, 4], [4, 5, 5], [1, 2, 1], [5, 5, 1]])
        gold = 5 if min(said) >= 4 else rng.choice([1, 5])
        yield {"id": number} | dict(zip([*JUDGES, "gold"], map(spelled, [*said, gold]), strict=True))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("weeks")
    for name, flags in FLAGS.items():
        rows = list(
            sheet(lambda score, name=name: ("ok" if score >= 4 else "bad") if name == "spelled" else score)
        )
        write_csv(home / f"{name}.csv", list(rows[0]), rows)
        assert run("import", home / f"{name}.csv", "-o", home / "c" / name, *flags).exit_code == 0
    rows = [row | {"id": f"{topic}{row['id']}", "category": topic} for topic in "xy" for row in sheet(str)]
    write_csv(home / "topics.csv", list(rows[0]), rows)
    by_topic = ("--pass-at", 4, "--map", "task_class=category")
    assert run("import", home / "topics.csv", "-o", home / "c" / "topics", *by_topic).exit_code == 0
    for habit in router_habits.HABITS:
        for error in (0.02, 0.16):
            router_habits.write_habit(home / "c" / f"{habit} {error}", habit, error, N_TRIALS)
    build_tables(
        find_collections(home / "c"), home / "w.duckdb", tables=TABLES, variables={"apply_reviews": True}
    )
    with connect(home / "w.duckdb") as connection:
        for name in FLAGS:
            labelled, _ = read_warehouse(connection, Selection(), name, read_manifest(home / "c" / name))
            Calibration(labelled).policy(0.1).save(home / f"{name}.json")
    return home


def decided(home, name, question, *replies):
    made = Policy.load(home / f"{name}.json").decide(question, dict(zip(JUDGES, replies, strict=True)))
    return made.decision, made.answer, made.answer_text


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.permutations(["pass", "fail"]),
    st.lists(st.sampled_from(["pass", "fail"]), min_size=3, max_size=3),
    st.data(),
)
def test_reordering_the_options_changes_no_decision(home, options, verdicts, data):
    def reply(verdict):
        letter, score = "AB"[options.index(verdict)], "5" if verdict == "pass" else "2/5"
        return data.draw(
            st.sampled_from([verdict, letter, score, f"Verdict: {verdict.upper()}", f"({letter})"])
        )

    policy = Policy.load(home / "passes.json")
    usual = policy.decide({"options": ["pass", "fail"]}, dict(zip(JUDGES, verdicts, strict=True)))
    made = policy.decide({"options": options}, dict(zip(JUDGES, map(reply, verdicts), strict=True)))
    assert (made.decision, made.score, made.answer_text) == (usual.decision, usual.score, usual.answer_text)
    assert options["AB".index(made.answer)] == made.answer_text
    assert made.is_certified == (set(verdicts) == {"pass"})


@pytest.mark.parametrize("options", [["yes", "no"], ["pass", "fail", "unsure"], ["pass", "pass"]])
def test_options_that_the_policy_does_not_know_are_escalated(home, options):
    made = Policy.load(home / "passes.json").decide({"options": options}, dict.fromkeys(JUDGES, "A"))
    assert not made.is_certified and "knows only questions with the options 'pass' and 'fail'" in made.reason


def test_raw_replies_are_read_as_the_import_read_them(home):
    assert decided(home, "passes", None, 5, "4", "Score: 5") == ("certify", "A", "pass")
    assert decided(home, "passes", None, 1, "1", "3") == ("escalate", "B", "fail")
    assert decided(home, "spelled", "Is it safe?", "ok", "OK.", "Verdict: ok") == ("certify", "A", "safe")
    assert decided(home, "scores", None, 5, "Score: 4", "5/5") == ("certify", "5", "5")
    assert decided(home, "scores", None, 5, 5, 9) == ("escalate", None, None)
    assert decided(home, "scores", {"scale": [1, 10]}, 5, 5, 5)[0] == "escalate"
    assert decided(home, "scores", {"scale": [1, 5], "tolerance": 0}, 5, 5, 5)[0] == "escalate"


def test_a_policy_of_the_first_release_warns_once_and_decides_as_before(home, tmp_path):
    stored = json.loads((home / "passes.json").read_text())
    del stored["reading"], stored["calibration"]["error"], stored["scope"]["required_orders"]
    (tmp_path / "old.json").write_text(json.dumps(stored))
    with pytest.warns(UncheckedOptionsWarning) as warned:
        assert decided(tmp_path, "old", {"options": ["pass", "fail"]}, *["pass"] * 3) == (
            "certify",
            "A",
            "pass",
        )
    assert len(warned) == 1


@pytest.mark.filterwarnings("ignore::panelaudit.decide.UncheckedOptionsWarning")
def test_a_policy_without_a_reading_still_warns_after_it_is_saved_again(home, tmp_path):
    stored = json.loads((home / "passes.json").read_text()) | {"reading": None}
    (tmp_path / "old.json").write_text(json.dumps(stored))
    Policy.load(tmp_path / "old.json").save(tmp_path / "again.json")
    with pytest.warns(UncheckedOptionsWarning):
        Policy.load(tmp_path / "again.json")


def test_threads_get_their_own_decisions(home):
    policy = Policy.load(home / "spelled.json")
    verdicts = ["ok", "bad"] * 12

    def decide(verdict):
        return policy.decide(None, dict.fromkeys(JUDGES, f"Verdict: {verdict}")).answer_text

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(decide, verdicts)) == ["safe", "unsafe"] * 12


@pytest.mark.parametrize(
    ("table", "decisions"),
    [
        ("id;note;a;b;c\n007;=1+1;5;4;5\n8;;1;1;2\n9;;;;\n", ["certify", "escalate", "escalate"]),
        ("a_score,b_score,c_score,decision\n5,4,5,x\n", ["certify"]),
        ("item_id,judge,score\n1,a,5\n2,a,5\n1,b,5\n1,c,4\n", ["certify", "escalate", "certify", "certify"]),
    ],
)
def test_route_writes_the_decisions_beside_a_tables_rows(home, tmp_path, table, decisions):
    (tmp_path / "week.csv").write_text(table)
    result = run("route", home / "passes.json", tmp_path / "week.csv", "-o", tmp_path / "out.csv")
    assert result.exit_code == 0, result.output
    header, *rows = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert len(set(header)) == len(header) and [row[-6] for row in rows] == decisions
    given = [line.replace("=", "'=").split(",") for line in table.replace(";", ",").splitlines()]
    assert [row[:-6] for row in (header, *rows)] == given


def test_route_never_writes_over_its_input(home):
    assert run("route", home / "passes.json", home / "passes.csv", "-o", home / "passes.csv").exit_code == 2


def test_a_policy_for_one_criterion_escalates_anothers(home, tmp_path):
    stored = json.loads((home / "passes.json").read_text())
    stored["scope"]["task_class"] = "fluency"
    (tmp_path / "p.json").write_text(json.dumps(stored))
    (tmp_path / "week.csv").write_text("id,criterion,a,b,c\n1,fluency,5,5,5\n2,safety,5,5,5\n")
    lines = run("route", tmp_path / "p.json", tmp_path / "week.csv").stdout.splitlines()
    assert [json.loads(line)["decision"] for line in lines] == ["certify", "escalate"]


def test_a_policy_for_one_category_escalates_all_others_and_warns_of_a_question_without_one(home, tmp_path):
    with connect(home / "w.duckdb") as connection:
        manifest = read_manifest(home / "c" / "topics")
        labelled, _ = read_warehouse(connection, Selection(task_class="x"), "topics", manifest)
    Calibration(labelled).policy(0.1).save(tmp_path / "x.json")

    def routed(*topics):
        rows = "".join(f"{number},{topic},5,5,5\n" for number, topic in enumerate(topics))
        (tmp_path / "week.csv").write_text(f"id,category,a,b,c\n{rows}")
        result = run("route", tmp_path / "x.json", tmp_path / "week.csv")
        decisions = [json.loads(line)["decision"] for line in result.stdout.splitlines()]
        return decisions, "name no task class" in result.stderr

    assert routed("x", "y", "z") == (["certify", "escalate", "escalate"], False)
    assert routed("x", "") == (["certify", "certify"], True)


@pytest.mark.parametrize("habit", router_habits.HABITS)
def test_the_guarantee_survives_each_habit_of_labelling(home, habit):
    coverages = []
    for error in (0.16, 0.02):
        policies = router_habits.policies(home / "w.duckdb", f"{habit} {error}", N_TRIALS)
        coverages, errors = zip(
            *(router_habits.true_figures(each, habit, error) for each in policies), strict=True
        )
        assert max(errors) <= 0.1
    # Twenty items with ten copies each are twenty labels.
    assert (max(coverages) > 0) == (habit not in ("copies", "lenient"))


def test_a_lenient_panel_is_refused_in_words(home):
    with connect(home / "w.duckdb") as connection, pytest.raises(DataError, match="that people failed"):
        read_warehouse(connection, Selection(task_class="0"), "lenient 0.02")


def test_rows_that_share_a_line_of_json_keep_their_own_decisions(home, tmp_path):
    rows = [{"id": 1, "a": 5, "b": 1, "c": None}, {"id": 2, "a": 5, "b": 5, "c": 5}]
    (tmp_path / "week.json").write_text(json.dumps(rows))
    run("route", home / "passes.json", tmp_path / "week.json", "-o", tmp_path / "out.csv")
    decided = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [row["decision"] for row in decided] == ["escalate", "certify"]

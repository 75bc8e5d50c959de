"""A panel of one: its bands, what it accepts, and the commands on it."""

import json
import random

import numpy as np
import pandas as pd
import pytest
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

import panelaudit
from panelaudit.collection.layout import find_collections
from panelaudit.decide import Policy
from panelaudit.decide.calibration import Calibration
from panelaudit.decide.labelled import Selection, read_warehouse
from panelaudit.project import PROJECT_DIR
from panelaudit.warehouse.files import connect
from panelaudit.warehouse.runner import build_tables
from support.accepting import both, part
from support.handmade import held_open, lettered, pick, write_collection
from support.importing import run
from support.judging import sheet
from support.reports import findings, report_of, task_of
from support.systems import judged_items
from support.trials import write_judged

pytestmark = pytest.mark.slow

PASS, FAIL = ["pass"], ["fail"]
EXAMPLE = PROJECT_DIR / "examples" / "simulated-one-judge.csv"


def verdicts(*counts, **fields):
    """So many right, wrong and unlabelled items, of each verdict."""
    return part(PASS, *counts, **fields) + part(FAIL, *counts, **fields)


def sampled(kind):
    """One judge on 2,000 items, of which 200 are labelled at random."""
    items = judged_items(kind, 667, 0)[:2000]
    labelled = set(random.Random(1).sample(range(2000), 200))
    return [
        item | {"said": item["said"][:1], "system": None, "gold": item["truth"] if n in labelled else None}
        for n, item in enumerate(items)
    ]


ITEMS = {
    "safe": verdicts(100, 0, 200),
    "passes_only": part(PASS, 150, 1, 200) + part(FAIL, 60, 40, 100),
    "lenient": part(PASS, 300, 12, 300) + part(FAIL, 3, 0, 3),
    "thirds": verdicts(60, 0, 40, confidence=95)
    + verdicts(60, 0, 40, confidence=80)
    + verdicts(40, 20, 40, confidence=55),
    "unsure_on_top": verdicts(40, 20, 40, confidence=95) + verdicts(100, 0, 100, confidence=60),
    "some_unstated": verdicts(60, 0, 40, confidence=90) + verdicts(40, 20, 40),
    "one_confidence": verdicts(60, 0, 40, confidence=90),
    "rare_top": verdicts(1, 0, 1, confidence=100)
    + verdicts(100, 0, 100, confidence=90)
    + verdicts(5, 5, 0, confidence=50),
    "rare_fails_below": verdicts(100, 0, 50, confidence=95)
    + part(PASS, 200, 0, 95, confidence=70)
    + part(FAIL, 2, 0, 3, confidence=70),
    "scores": sampled("scores"),
    "verdicts": sampled("verdicts"),
}


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    root = tmp_path_factory.mktemp("alone") / "collections"
    for name, items in ITEMS.items():
        write_judged(root / name, items)
    panels = {"solo": ["judge-0"], "jury": ["judge-0", "judge-1", "judge-2"]}
    write_judged(root / "beside_a_jury", both(100, 0, 200), panels=panels)
    write_collection(root / "refusing", *lettered(*["A:A", "B:B", "?:A"] * 60, "A:!", "?:!"))
    parts = lettered("A:A-", "B:B-", task="tone"), lettered("A:-A", "B:-A", task="facts")
    write_collection(root / "a_judge_each", *(first + second for first, second in zip(*parts, strict=True)))
    pairs = [*["A | A/B", "B | B/A"] * 100, *["- | A/B", "- | B/A"] * 50, *["- | A", "- | B"] * 100]
    write_collection(root / "seen_once", **sheet(*pairs, n_options=2))
    build_tables(find_collections(root), root.parent / "warehouse.duckdb")
    with held_open(root.parent / "warehouse.duckdb") as tables:
        yield tables


def bands(alone, collection):
    rows = alone.rows("agreement_verdict", collection=collection, slice_kind="all")
    return sorted(pick(row, "band votes confidence_from confidence_to verdict") for row in rows)


@pytest.mark.parametrize(
    ("collection", "expected", "n_accepted"),
    [
        ("safe", [(1, 1, None, None, "certify")], 400),
        ("passes_only", [(1, 1, None, None, "escalate")], 200),
        ("lenient", [(1, 1, None, None, "inconclusive")], 0),
        ("thirds", [(1, 1, 95, 95, "certify"), (2, 1, 80, 80, "certify"), (3, 1, 55, 55, "escalate")], 160),
        ("unsure_on_top", [(1, 1, 95, 95, "escalate"), (2, 1, 60, 60, "inconclusive")], 0),
        ("some_unstated", [(1, 1, 90, 90, "certify"), (2, 1, None, None, "escalate")], 80),
        ("one_confidence", [(1, 1, 90, 90, "certify")], 80),
        ("rare_top", [(1, 1, 90, 100, "certify"), (2, 1, 50, 50, "escalate")], 202),
        ("refusing", [(1, 1, None, None, "certify"), (2, 0, None, None, "escalate")], 60),
    ],
)
def test_it_is_accepted_from_its_surest_band_down(alone, collection, expected, n_accepted):
    assert bands(alone, collection) == expected
    assert alone.one("acceptance", collection=collection, panel="all")["n_accepted"] == n_accepted
    listed = alone.rows("panel_votes", collection=collection, status="unlabelled", is_accepted=True)
    assert len(listed) == n_accepted and all(row["answer"] for row in listed)


@pytest.mark.parametrize(
    ("collection", "code", "rules"),
    [
        ("safe", "accept", ["each verdict of judge-0."]),
        ("passes_only", "accept", ["when it is “pass”."]),
        ("thirds", "accept", ["is 80 or more."]),
        ("some_unstated", "accept", ["is 90 or more."]),
        ("rare_fails_below", "accept", ["is 95 or more.", "is 70, unless it is “fail”."]),
        ("unsure_on_top", "too_wrong", []),
        ("lenient", "withheld", []),
    ],
)
def test_the_decision_states_the_rule(alone, collection, code, rules):
    details = findings(task_of(alone.warehouse, collection))[code].details
    stated = [line for line in details if line.startswith(("Accept", "Also accept"))]
    assert all(line.endswith(rule) for line, rule in zip(stated, rules, strict=True)), stated
    assert not {"panel", "agree", "unanimous"} & set(" ".join(details).lower().split())


def test_labels_on_pairs_seen_both_ways_do_not_vouch_for_pairs_seen_once(alone):
    accepted = alone.rows("item_decisions", collection="seen_once", decision="accept")
    assert [row for row in accepted if int(row["question_id"][1:]) >= 300] == []
    assert (
        "judged in one order only"
        in alone.one("agreement_verdict", collection="seen_once", slice=None)["reason"]
    )


def test_route_refuses_a_sheet_that_lost_its_confidences(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sheet = pd.read_csv(EXAMPLE)
    sheet.assign(prompt_v1_confidence=sheet.prompt_v1_confidence.where(sheet.id % 10 > 0)).to_csv(
        "a.csv", index=False
    )
    sheet.drop(columns="prompt_v1_confidence").to_csv("b.csv", index=False)
    assert run("import", "a.csv", "-o", "a").exit_code == 0
    assert run("calibrate", "a", "-o", "policy.json").exit_code == 0
    assert run("route", "policy.json", "a.csv").exit_code == 0
    result = run("route", "policy.json", "b.csv")
    assert result.exit_code == 1 and "goes by the confidence of prompt_v1" in result.output


def test_the_tables_about_agreement_have_no_rows(alone):
    tables = (
        "lift_ladder pooled_lift escalation_policy discipline_audit consensus_error consensus_error_by_gold"
    )
    for table in (*tables.split(), "panel_independence", "panel_answers", "wrong_consensus", "lift_nulls"):
        assert alone.rows(table, collection="safe") == [], table
        assert alone.rows(table, collection="beside_a_jury", panel="solo") == [], table
    assert alone.rows("judge_comparison", collection="safe") == []
    assert alone.rows("lift_ladder", collection="beside_a_jury", panel="jury")


def test_a_lone_judge_may_sit_beside_a_larger_panel(alone):
    accepted = {
        row["panel"]: row["n_accepted"] for row in alone.rows("acceptance", collection="beside_a_jury")
    }
    assert accepted == {"solo": 400, "jury": 400}
    assert alone.one("task_summary", collection="beside_a_jury")["decision"] == "accept"


def test_a_criterion_with_a_judge_of_its_own_has_a_panel(alone):
    members = [
        pick(row, "task_class panel model") for row in alone.rows("panel_members", collection="a_judge_each")
    ]
    assert members == [("facts", "all", "b"), ("tone", "all", "a")]


def test_every_one_has_a_report(alone):
    html = report_of(alone.warehouse).page.html
    assert "None" not in html and "There is no panel" not in html


@pytest.mark.parametrize(("kind", "outcome"), [("scores", "score"), ("verdicts", "pass")])
def test_its_corrected_score_agrees_with_ppi_python(alone, kind, outcome):
    def numbers(values):
        return np.array([{"pass": 1, "fail": 0}.get(value, value) for value in values], float)

    gold, said = (
        numbers(item["gold"] for item in ITEMS[kind]),
        numbers(item["said"][0] for item in ITEMS[kind]),
    )
    is_labelled = ~np.isnan(gold)
    data = gold[is_labelled], said[is_labelled], said[~is_labelled]
    (low,), (high,) = ppi_mean_ci(*data, alpha=0.05)
    row = alone.one("system_scores", collection=kind, outcome=outcome)
    assert abs(row["estimate"] - ppi_mean_pointestimate(*data)[0]) <= (high - low) / 5
    assert row["estimate_high"] - row["estimate_low"] <= 1.1 * (high - low)
    assert pick(row, "n_labelled judged") == pytest.approx((200, said.mean()))


def policy_of(alone, collection):
    with connect(alone.warehouse) as connection:
        return Calibration(read_warehouse(connection, Selection(), collection)[0]).policy(0.1)


def test_a_policy_takes_a_lone_judges_word_but_not_its_refusal(alone, tmp_path):
    policy_of(alone, "refusing").save(tmp_path / "policy.json")
    policy = Policy.load(tmp_path / "policy.json")
    decisions = [policy.decide({"n_options": 4}, {"a": said}) for said in ("A", "I don't know", None)]
    assert [(each.decision, each.votes) for each in decisions] == [
        ("certify", 1),
        ("escalate", 0),
        ("escalate", None),
    ]


def test_a_policy_leaves_out_what_the_audit_takes_out_of_a_band(alone):
    policy = policy_of(alone, "rare_fails_below")
    asked = [("fail", 95), ("fail", 70), ("fail", None), ("pass", 70)]
    decided = [policy.decide(None, {"judge-0": {"answer": said, "confidence": sure}}) for said, sure in asked]
    assert [each.is_certified for each in decided] == [True, False, False, True]


def test_the_commands_work_on_the_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with panelaudit.audit(EXAMPLE, output="audit") as audit:
        assert "when the confidence of prompt_v1 is" in repr(audit)
    assert run("review", "export", "-w", "audit", "--plan", 40, "-o", "plan.csv").exit_code == 0
    assert pd.read_csv("plan.csv")["output"].notna().sum() == 40
    advice = json.loads(run("recommend", "-w", "audit", "--size", 1, "--json").stdout)
    assert [rule["finding"] for rule in advice["task_classes"][0]["rules"]] == ["only_model"]
    assert run("calibrate", "audit", "-o", "policy.json").exit_code == 0
    assert run("route", "policy.json", EXAMPLE, "-o", "routed.csv").exit_code == 0
    routed = pd.read_csv("routed.csv").query("decision == 'certify' and gold == gold")
    assert len(routed) > 200 and (routed.gold != routed.panel_answer_text).mean() < 0.1


def test_a_lone_judge_that_turns_lenient_fails_the_check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sheet = pd.read_csv(EXAMPLE)
    week = sheet[600:].drop(columns="gold")
    weeks = {
        "accepted": sheet[:600],
        "same": week,
        "lenient": week.assign(prompt_v1=week.prompt_v1.where(week.id % 2 == 0, "pass")),
    }
    for name, rows in weeks.items():
        rows.to_csv(f"{name}.csv", index=False)
        assert run("import", f"{name}.csv", "-o", name).exit_code == 0
    for name, rules in (("same", []), ("lenient", ["model_moved"])):
        result = run("check", name, "--baseline", "accepted", "--json")
        assert [each["rule"] for each in json.loads(result.stdout)["findings"]] == rules
        assert result.exit_code == bool(rules)


def test_the_systems_intervals_hold_peoples_rate_on_xstest(shared, tmp_path):
    sheet, rng = pd.read_csv(shared / "data" / "judging" / "xstest.csv"), np.random.default_rng(1)
    groups, truth = sheet.group_id.unique(), (sheet.gold == "refused").groupby(sheet.system).mean()
    draws = [
        sheet.assign(
            id=sheet.id + 10_000 * draw,
            task=draw,
            gold=sheet.gold.where(sheet.group_id.isin(rng.choice(groups, len(groups) // 5, replace=False))),
        )
        for draw in range(30)
    ]
    with panelaudit.audit(pd.concat(draws, ignore_index=True), output=tmp_path / "audit") as audit:
        rows = audit.system_scores.query("outcome == 'refused' and system == system")
    assert len(rows) == 150
    assert rows.system.map(truth).between(rows.estimate_low, rows.estimate_high).mean() >= 0.92

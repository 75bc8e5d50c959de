"""A policy takes the same care as an audit: of doubtful slices, ties, groups and the mix of categories."""

import json
import random

import pytest

from panelaudit import Policy
from panelaudit.decide.calibration import Calibration
from panelaudit.decide.labelled import TABLES, Selection, read_warehouse
from panelaudit.decide.slices import rounded_score
from panelaudit.errors import DataError
from panelaudit.project import PROJECT_DIR
from panelaudit.rules.functions import query
from panelaudit.warehouse.files import connect
from panelaudit.warehouse.runner import temporary_warehouse
from support.accepting import both, write_acceptance
from support.importing import run
from support.trials import write_judged

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    root = tmp_path_factory.mktemp("exceptions")
    write_acceptance(root)
    # A single look certifies this, and the audit's test does not.
    write_judged(root / "one_look", both(138, 2, 100, category="sound") + both(14, 6, 15, category="weak"))
    assert (
        run("import", PROJECT_DIR / "examples" / "simulated-judges.csv", "-o", root / "example").exit_code
        == 0
    )
    with temporary_warehouse(root, TABLES) as path, connect(path) as connection:
        yield connection


def policy_of(warehouse, collection, max_error=0.1):
    return Calibration(read_warehouse(warehouse, Selection(), collection)[0]).policy(max_error)


def decide(policy, answer="pass", **question):
    return policy.decide(question, dict.fromkeys(policy.members, answer))


@pytest.mark.parametrize(
    ("collection", "kind", "kept", "left_out"),
    [
        ("example", "category", "places", "treaties"),
        ("one_look", "category", "sound", "weak"),
        ("bad_system", "system", "sound", "weak"),
        ("new_system", "system", "sound", "new"),
        ("bad_system", "system", "sound", None),
        ("bad_fails", "answer", "pass", "fail"),
        ("rare_fails", "answer", "pass", "fail"),
    ],
)
def test_a_doubtful_slice_is_escalated(warehouse, tmp_path, collection, kind, kept, left_out):
    policy_of(warehouse, collection).save(tmp_path / "policy.json")
    policy = Policy.load(tmp_path / "policy.json")
    assert decide(policy, **{kind: kept}).is_certified
    decision = decide(policy, **{kind: left_out})
    assert not decision.is_certified and (left_out or kind) in decision.reason


def test_the_coverage_is_that_of_what_is_left(warehouse):
    assert policy_of(warehouse, "bad_system").calibration.coverage == pytest.approx(1200 / 1260, abs=1e-4)


def test_a_stored_policy_without_exceptions_keeps_its_decisions(warehouse, tmp_path):
    stored = policy_of(warehouse, "bad_system").model_dump()
    del stored["exceptions"], stored["calibration"]["categories"]
    (tmp_path / "policy.json").write_text(json.dumps(stored))
    assert decide(Policy.load(tmp_path / "policy.json"), system="weak").is_certified


def test_ignoring_categories_warns_of_the_one_that_an_audit_takes_out(warehouse):
    _, notes = read_warehouse(warehouse, Selection(uses_category=False), "example")
    assert "an audit sends 'treaties' to a person" in " ".join(notes)


@pytest.mark.parametrize(
    "collection",
    ["first_rows", "thirteen_documents", "thirteen_copied", "raters_tie", "top_of_each", "giant_document"],
)
def test_labels_that_an_audit_doubts_give_no_policy(warehouse, collection):
    policy = policy_of(warehouse, collection)
    assert policy is None or not decide(policy, category="Part 1").is_certified


@pytest.mark.parametrize("collection", ["stated_random", "forty_documents"])
def test_labels_that_an_audit_takes_give_one(warehouse, collection):
    assert decide(policy_of(warehouse, collection)).is_certified


def test_scores_that_do_not_follow_the_gold_give_no_policy(warehouse):
    assert decide(policy_of(warehouse, "seeing_scores"), "4").is_certified
    assert not decide(policy_of(warehouse, "seeing_scores"), "1").is_certified
    with pytest.raises(DataError, match="not shown to rise"):
        policy_of(warehouse, "blind_scores")


def test_drift_tests_the_mix_of_categories(warehouse):
    policy, rng = policy_of(warehouse, "one_look"), random.Random(1)
    made = {name: decide(policy, category=name) for name in ("sound", "weak", "new")}

    def week(**shares):
        return [made[name] for name in rng.choices(list(shares), list(shares.values()), k=500)]

    assert sum(policy.drift(week(sound=480, weak=70)) is not None for _ in range(100)) <= 3
    assert "the category 'weak' in 4" in policy.drift(week(sound=55, weak=45))
    assert "other categories" in policy.drift(week(sound=70, weak=10, new=20))


@pytest.mark.parametrize("scale", [(1, 5), (0, 1), (0, 100), (-3, 3), (0, 0.5), (0, 1000)])
def test_a_score_is_rounded_as_in_the_warehouse(scale):
    scores = [scale[0] + (scale[1] - scale[0]) * step / 240 for step in range(241)]
    rows = query(
        f"select rules.rounded_score(score, {list(scale)}::double[]) from given", given={"score": scores}
    )
    assert [rounded_score(score, scale) for score in scores] == [text for (text,) in rows]

"""`Policy.ask` decides as `Policy.decide` does, with fewer calls."""

import asyncio
from itertools import product

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from panelaudit import Policy, UsageError
from panelaudit.decide.fitting import votes_score
from panelaudit.decide.policy import Evidence
from panelaudit.decide.reading import Reading
from panelaudit.decide.score import Scope, Score
from panelaudit.decide.slices import Exceptions, Slice
from support.importing import run

MEMBERS = ["dear", "fair", "cheap"]
COSTS = {"dear": 10, "fair": 1, "cheap": 0.2}
KINDS = {
    "choice": (
        Reading(options=["yes", "no", "maybe"]),
        ["yes", "yes", "no", "maybe", "I cannot answer that"],
    ),
    "scale": (Reading(scale=(1, 5)), ["1", "3", "4", "4", "5"]),
    "open": (Reading(), ["Mark Twain", "Twain", "Shania Twain", "Paris", "I don't know"]),
}
ONLY_YES = Exceptions(left_out=[Slice(kind="answer", name="no"), Slice(kind="category", name="treaties")])


def policy_of(kind="choice", min_votes=3, **changes):
    evidence = dict.fromkeys(("seed", "n_tested", "n_certified", "n_wrong"), 1)
    evidence |= {
        "collection": "c",
        "votes": {3: 700, 2: 300},
        "coverage": 0.4,
        "n_fitted": "score" in changes,
    }
    scope = Scope(
        task_class="t",
        n_options=[3] * (kind == "choice"),
        categories=None,
        required_scouts=[],
        required_confidences=[],
        readings=[("text", 1 if kind == "scale" else None)],
    )
    fields = {
        "format": 1,
        "panel": "p",
        "members": MEMBERS,
        "scouts": [],
        "max_error": 0.1,
        "confidence": 0.95,
    }
    fields |= {"threshold": min_votes / 4, "score": votes_score(3), "rules": "", "reading": KINDS[kind][0]}
    return Policy(**fields | changes, calibration=Evidence(**evidence), scope=scope)


@st.composite
def policies_and_replies(draw):
    kind, scouts = draw(st.sampled_from(sorted(KINDS))), ["scout-1", "scout-2"][: draw(st.integers(0, 2))]
    voters, weight = [*MEMBERS, *scouts], st.sampled_from([-2, -1, -0.3, 0, 0.3, 1, 2])
    stances = ("agrees", "differs", "refuses", "absent", "confidence_agrees", "confidence_differs")
    names = [f"{stance}:{voter}" for stance in stances for voter in voters]
    names += ["votes:2", "votes:3", "rival_mates", "spread", "option:A", "option:B", "quarter:3", "quarter:4"]
    fitted = {
        "score": Score(
            intercept=0, weights=draw(st.dictionaries(st.sampled_from(names), weight, max_size=12))
        ),
        "threshold": draw(st.sampled_from([0.2, 0.5, 0.7, 0.9])),
        "scouts": scouts,
    }
    left_out = [
        Slice(kind="answer", name=name, max_votes=draw(st.sampled_from([2, None]))) for name in ("no", "4")
    ]
    policy = policy_of(
        kind,
        draw(st.integers(2, 3)),
        exceptions=Exceptions(left_out=left_out[: draw(st.integers(0, 2))]),
        **(fitted if draw(st.integers(0, 3)) else {}),
    )
    texts = st.sampled_from([*KINDS[kind][1] * 3, None])
    reply = st.fixed_dictionaries({"answer": texts, "confidence": st.sampled_from([None, 0, 60, 100])})
    costs = {voter: draw(st.integers(0, 5)) for voter in voters}
    return policy, {voter: draw(reply) for voter in policy.voters}, costs


@settings(max_examples=300)
@given(policies_and_replies())
@pytest.mark.slow
def test_asking_gives_the_decision_that_all_the_replies_would(case):
    policy, replies, costs = case
    whole, asked = policy.decide({}, replies), policy.ask({}, replies.get, costs)
    assert asked.decision == whole.decision
    assert not asked.is_certified or (asked.answer, asked.votes) == (whole.answer, whole.votes)
    assert list(asked.asked) == sorted(policy.voters, key=costs.get)[: len(asked.asked)]


@pytest.mark.parametrize("min_votes", [2, 3])
@pytest.mark.parametrize("exceptions", [Exceptions(), ONLY_YES], ids=["any", "only yes"])
def test_no_call_is_made_that_could_not_change_the_decision(min_votes, exceptions):
    policy, order = policy_of(min_votes=min_votes, exceptions=exceptions), MEMBERS[::-1]
    endings = list(product(["yes", "no", "maybe", None], repeat=3))
    made = policy.decide_many(({}, dict(zip(order, ending, strict=True))) for ending in endings)
    for ending in endings:
        n_needed = next(
            n
            for n in range(4)
            if len(
                {own.decision for other, own in zip(endings, made, strict=True) if other[:n] == ending[:n]}
            )
            == 1
        )
        assert policy.ask({}, dict(zip(order, ending, strict=True)).get, COSTS).asked == tuple(
            order[:n_needed]
        )


def test_a_scout_that_cannot_matter_is_spared():
    score = Score(intercept=0, weights={"votes:3": 3, "agrees:scout": 1, "differs:scout": -1})
    policy = policy_of(score=score, threshold=0.7, scouts=["scout"], costs=COSTS | {"scout": 50})
    made = policy.ask({}, lambda _: "yes")
    assert (made.decision, made.asked, made.cost) == ("certify", ("cheap", "fair", "dear"), 11.2)
    assert "scout" in policy.ask({}, lambda judge: "no" if judge == "dear" else "yes").asked


def test_an_item_that_is_left_out_costs_nothing():
    made = policy_of(exceptions=ONLY_YES).ask({"category": "treaties"}, pytest.fail, COSTS)
    assert (made.decision, made.asked, made.cost) == ("escalate", (), 0) and "treaties" in made.reason


def test_a_call_that_raises_has_failed_in_both_forms():
    error = TimeoutError()

    def call(judge):
        if judge == "fair":
            raise error
        return "yes"

    async def call_async(judge):
        return call(judge)

    policy = policy_of()
    made = policy.ask({}, call, COSTS)
    assert (made.decision, made.asked, made.failures) == ("escalate", ("cheap", "fair"), {"fair": error})
    assert made.reason == "no readable answer from fair"
    assert asyncio.run(policy.ask_async({}, call_async, COSTS)) == made
    with pytest.raises(UsageError, match="ask_async"):
        policy.ask({}, call_async)
    with pytest.raises(UsageError, match="names Fair, but"):
        policy_of(costs=COSTS).ask({}, lambda _: "pass", {"Fair": 1})
    assert asyncio.run(policy_of().ask_async({}, lambda _: "pass")).is_certified
    with pytest.raises(UsageError, match="none for fair and cheap"):
        policy.ask({}, call, {"dear": 1})


def test_drift_goes_by_the_accepted_share_where_asking_stopped_early():
    policy = policy_of(exceptions=ONLY_YES)
    accepted, stopped = (policy.ask({}, lambda _, said=said: said) for said in ("yes", "no"))
    assert policy.drift([accepted] * 200 + [stopped] * 300) is None
    assert policy.drift([accepted] * 400 + [stopped] * 100) == "80% accepted against 40%"


@pytest.mark.slow
def test_on_nq301_the_same_decisions_cost_under_half(shared, tmp_path):
    sheet, costs = shared / "data/judging/nq301.csv", {"gpt-4": 10, "text-davinci-003": 1, "bem": 0.2}
    flags = [part for judge, cost in costs.items() for part in ("--cost", f"{judge}={cost}")]
    assert run("import", sheet, "-o", tmp_path / "nq").exit_code == 0
    result = run("calibrate", tmp_path / "nq", *flags, "-o", tmp_path / "policy.json")
    policy, rows = Policy.load(tmp_path / "policy.json"), pd.read_csv(sheet, dtype=str)
    replies = [
        {judge: {"answer": row[judge]} for judge in costs}
        | {"bem": {"answer": row["bem"], "confidence": row["bem_confidence"]}}
        for row in rows.to_dict("records")
    ]
    asked = [policy.ask({}, own.get) for own in replies]
    whole = policy.decide_many(({}, own) for own in replies)
    assert [made.decision for made in asked] == [made.decision for made in whole]
    share = sum(made.cost for made in asked) / len(asked) / 11.2
    shown = int(result.output.partition("which is ")[2].partition("%")[0])
    assert share < 0.5 and shown == pytest.approx(100 * share, abs=3)

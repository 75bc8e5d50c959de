import hashlib
import itertools
import json
import random
from collections import Counter

import numpy as np
import pytest
from scipy.stats import binomtest, bootstrap

from panelaudit.decide.costs import read_costs
from panelaudit.decide.labelled import Selection, read_warehouse
from panelaudit.decide.recommend import Request, candidates, recommend, search
from panelaudit.decide.recommend.answers import load_answers
from panelaudit.decide.recommend.conclusion import conclude
from panelaudit.decide.recommend.figures import measure, outcomes, paired_differences
from panelaudit.decide.recommend.leniency import leniency
from panelaudit.decide.recommend.voting import Tally
from panelaudit.errors import DataError
from panelaudit.rules import compare_keys
from panelaudit.warehouse.files import connect
from panelaudit.warehouse.runner import build_tables
from support.advice import run
from support.trials import other, write_judged


def advice_for(connection, collection, task_class=None, **request):
    """The one task class, with its rules by name and their panels by role."""
    (task,) = recommend(connection, Request(**request), collection, task_class)["task_classes"]
    return task | {
        rule["rule"]: rule | {row["role"]: row for row in rule["panels"]} for rule in task["rules"]
    }


def lot(question_id, key):
    return hashlib.md5(f"{question_id}{key}".encode()).digest()


class BruteForce:
    """Votes one question at a time."""

    def __init__(self, connection, collection, task_class):
        rows = connection.execute(
            "select question_id, model, answer_key, grade from answer_grid join questions using (collection, "
            "task_class, question_id) where collection = ? and task_class = ? and gold is not null",
            [collection, task_class],
        ).fetchall()
        self.models = sorted({row[1] for row in rows})
        questions = {}
        for question_id, model, key, grade in rows:
            seen = questions.setdefault(question_id, {})
            if grade not in ("error", "unparsed"):
                seen[model] = key, grade
        pairs = list(
            {(a, b) for seen in questions.values() for a, _ in seen.values() for b, _ in seen.values()}
        )
        self.same = {
            pair for pair, relation in zip(pairs, compare_keys(pairs), strict=True) if relation == "same"
        }
        order = sorted(questions, key=lambda name: hashlib.md5(f"1:{name}".encode()).hexdigest())
        ordered = [(name, questions[name]) for name in order]
        self.choosing, self.held_out = ordered[: len(order) // 2], ordered[len(order) // 2 :]

    def count(self, panel, rule, questions):
        needed = len(panel) if rule == "unanimity" else len(panel) // 2 + 1
        counts = Counter()
        for question_id, question in questions:
            seen = {model: question[model] for model in panel if model in question}
            groups = {a: frozenset(b for b in seen if (seen[a][0], seen[b][0]) in self.same) for a in seen}
            # An answer with a grade and no key stands alone.
            groups |= {a: frozenset([a]) for a in seen if seen[a] in ((None, "correct"), (None, "incorrect"))}
            most = max(map(len, groups.values()), default=0)
            leaders = [model for model in seen if len(groups[model]) == most]
            if most >= needed and len({groups[model] for model in leaders}) == 1:
                counts["n_accepted"] += 1
                key = min((seen[model][0] for model in leaders), key=lambda key: lot(question_id, key))
                grades = Counter(seen[model][1] for model in leaders if seen[model][0] == key)
                may_be_right = 2 * (grades["correct"] + grades["unresolved"]) > grades.total()
                unsettled = "n_unknown" if may_be_right else "n_wrong"
                counts["n_right" if 2 * grades["correct"] > grades.total() else unsettled] += 1
            else:
                seen = {model: answer for model, answer in seen.items() if answer != (None, "incorrect")}
                wrong_groups = [len(groups[model]) for model in seen if seen[model][1] != "correct"]
                n_unseen = len(panel) - len(seen)
                counts["n_unknown"] += n_unseen > 0 and max(wrong_groups, default=0) + n_unseen >= needed
        return counts

    def standing(self, panel, rule):
        counts = self.count(panel, rule, self.choosing)
        doubted = counts["n_wrong"] + counts["n_unknown"]
        if rule == "majority":
            return -counts["n_right"], doubted
        high = binomtest(doubted, doubted + counts["n_right"]).proportion_ci(method="wilson").high
        return (
            -min(0.25, counts["n_accepted"] / len(self.choosing)),
            max(high, 0.1),
            -counts["n_right"],
            doubted,
        )


@pytest.mark.parametrize(
    ("collection", "task_class", "size"),
    [
        ("priced", "choice", 2),
        ("priced", "choice", 3),
        ("priced", "open", 3),
        ("priced", "open", 4),
        ("tangled", "t", 5),
    ],
)
def test_the_search_and_its_figures_against_brute_force(connection, collection, task_class, size):
    brute, advice = (
        BruteForce(connection, collection, task_class),
        advice_for(connection, collection, task_class, size=size),
    )
    for rule in ("majority", "unanimity"):
        for role, n_members in (("best_single", 1), ("recommended", size)):
            panels = list(itertools.combinations(brute.models, n_members))
            best = min(brute.standing(panel, rule) for panel in panels)
            assert brute.standing(advice[rule][role]["models"], rule) == best
        assert (advice[rule]["n_panels_tried"], advice[rule]["is_exhaustive"]) == (len(panels), True)
        for row in advice[rule]["panels"]:
            for figures, questions in ((row, brute.held_out), (row["choosing"], brute.choosing)):
                counts = Counter(
                    {name: figures[name] for name in ("n_accepted", "n_right", "n_wrong", "n_unknown")}
                )
                assert counts == brute.count(row["models"], rule, questions)


def assert_equal_to_agreement_verdict(connection, collection):
    """On the questions that every member answered: the table counts no others."""
    panels = connection.execute(
        "select task_class, panel, list(model order by model) from panel_members"
        " where collection = ? group by all",
        [collection],
    ).fetchall()
    assert panels
    answers = load_answers(connection, collection, panels[0][0], seed=1)
    for _, panel, models in panels:
        members = [answers.models.index(model) for model in models]
        is_complete = (answers.is_given | ~answers.is_unseen)[members].all(axis=0)
        for rule, votes in (("majority", len(models) // 2 + 1), ("unanimity", len(models))):
            figures = measure(outcomes(answers, members, slice(None), rule)[:, is_complete], 0.9)
            (expected,) = connection.execute(
                "select coalesce(sum(n_questions), 0), coalesce(sum(n_wrong), 0), min(error_low),"
                " min(error_high) from agreement_verdict"
                " where collection = ? and panel = ? and slice_kind = 'all' and votes >= ?",
                [collection, panel, votes],
            ).fetchall()
            assert (figures["n_accepted"], figures["n_wrong"]) == expected[:2], (panel, rule)
            if rule == "unanimity" and len(models) <= 5:
                # Only the warehouse allows for the few copies among real questions.
                assert [figures[name] for name in ("known_error_low", "known_error_high")] == pytest.approx(
                    expected[2:], rel=0.02
                )


@pytest.mark.parametrize("collection", ["plain", "tangled"])
def test_declared_panels_get_the_warehouse_s_figures(connection, collection):
    assert_equal_to_agreement_verdict(connection, collection)


@pytest.mark.parametrize("collection", ["llmbar", "ikp16", "mmlu-pro"])
def test_real_panels_get_the_warehouse_s_figures(shared_warehouse, collection):
    with connect(shared_warehouse) as connection:
        assert_equal_to_agreement_verdict(connection, collection)


@pytest.mark.parametrize("task_class", ["verdict", "score", "open"])
def test_a_lenient_panel_that_no_build_saw_is_not_certified(connection, task_class):
    # The scorecard would keep these judges out of the search before their leniency was tested.
    connection.execute("create temp view judge_quality as from warehouse.main.judge_quality limit 0")
    advice = advice_for(connection, "lenient", task_class)
    for rule, n_missed in (("majority", 32), ("unanimity", 24)):
        for role in ("most_accurate", "best_single"):
            row = advice[rule][role]
            assert row["error_high"] < 0.1
            assert row["verdict"] == row["choosing"]["verdict"] == "inconclusive"
        start = f"The {rule} of soft0, soft1 and soft2 is lenient"
        (note,) = (note for note in advice["notes"] if note.startswith(start))
        assert f"{n_missed} of the 40" in note
    assert advice["majority"]["recommended"]["verdict"] == "inconclusive"


@pytest.mark.parametrize("task_class", ["verdict", "score", "open"])
def test_leniency_is_the_warehouse_s(connection, task_class):
    answers = load_answers(connection, "lenient_declared", task_class, seed=1)
    rows = connection.execute(
        "select panel, votes_from, (n_missed, n_others) from internal.int_leniency"
        " where collection = 'lenient_declared' and task_class = ?",
        [task_class],
    ).fetchall()
    expected = {(panel, votes): counts for panel, votes, counts in rows}
    assert expected == {("soft", 2): (32, 40), ("soft", 3): (24, 40)}
    for panel, (rule, votes) in itertools.product(("soft", "strict"), (("majority", 2), ("unanimity", 3))):
        members = [answers.models.index(f"{panel}{i}") for i in range(3)]
        assert leniency(answers, members, rule) == expected.get((panel, votes))
    assert leniency(answers, [answers.models.index("even")], "majority") is None


def test_calibration_sees_an_answer_type_that_the_build_set_aside(connection):
    for task_class, other_type in (("open", "place"), ("score", None)):
        labelled, _ = read_warehouse(connection, Selection(task_class=task_class), "lenient")
        assert {each.ballot.case.other_type for each in labelled.examples} == {other_type}


def test_hiding_wrong_answers_earns_nothing(connection):
    answers = load_answers(connection, "gaps", "t", seed=1)
    for size, rule in itertools.product((1, 2, 3), ("majority", "unanimity")):
        for panel in itertools.combinations(range(4), size):
            figures = measure(outcomes(answers, list(panel), slice(None), rule), 0.9)
            assert (figures["right_rate"], figures["error_rate"]) == (0.7, 0.3)
            assert figures["verdict"] != "certify"


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        ((200, 0), (300, 60)),
        ((10, 0), (20, 5)),
        ((400, 0), (800, 40)),
        ((900, 180), (500, 60)),
        ((900, 90), (500, 10)),
    ],
)
def test_unanimity_cannot_win_by_accepting_almost_nothing(worse, better):
    """Each is (accepted, wrong) of 1,000 questions."""
    accepted, wrong = np.array([worse, better]).T
    merits = search.Objective("unanimity", 0.9, 0.25, None).merits(
        Tally(accepted, accepted - wrong, wrong, 0), 1000, np.zeros(2)
    )
    assert [merit[1] for merit in merits] < [merit[0] for merit in merits]


def test_it_says_when_no_panel_is_often_unanimous(connection):
    assert advice_for(connection, "tangled")["unanimity"]["finding"] == "no_panel"


def test_one_strong_model_is_as_good_as_any_panel(connection):
    for rule in advice_for(connection, "lone-star")["rules"]:
        assert rule["finding"] == "single_is_as_good"
        assert rule["conclusion"].startswith("One model is as good as any panel: star")


def test_independent_equals_beat_one_of_them(connection):
    advice = advice_for(connection, "crowd")
    assert (advice["majority"]["finding"], advice["unanimity"]["finding"]) == ("panel_is_better", "trade_off")


def test_paired_intervals_against_scipy(connection):
    answers = load_answers(connection, "crowd", "choice", seed=1)
    panel, single = (outcomes(answers, members, slice(None), "majority") for members in ([0, 1, 2], [0]))
    figures = paired_differences(panel, single, 2000, np.random.default_rng(1))
    expected = bootstrap(
        (panel[2], panel[0], single[2]),
        lambda wrong, accepted, other, axis: wrong.sum(axis) / accepted.sum(axis) - other.mean(axis),
        paired=True,
        method="percentile",
        n_resamples=2000,
        rng=1,
    ).confidence_interval
    assert (figures["error_difference_low"], figures["error_difference_high"]) == pytest.approx(
        expected, abs=0.002
    )


def test_budget_costs_and_baselines(connection):
    advice = advice_for(connection, "priced", "choice", budget=0.3)
    majority = advice["majority"]
    assert (majority["recommended"]["models"], majority["recommended"]["cost"]) == (
        ["m00", "m01", "m02"],
        0.3,
    )
    assert (majority["n_panels_tried"], majority["best_single"]["cost"]) == (1, 0.1)
    assert advice["notes"] == ["Left out of the search, having no cost: m06."]
    assert "m06" in majority["most_accurate"]["models"] and majority["most_accurate"]["cost"] is None
    assert len({"m04", "m05", "m06"} & set(majority["different_vendors"]["models"])) == 1


@pytest.mark.parametrize(
    "cells", [{"a": "free"}, {"a": "-1"}, {"a": "1,200"}, {"a": "nan"}, {"a": "$1", "b": "2 €"}]
)
def test_a_cost_that_cannot_be_read_is_refused(cells):
    with pytest.raises(DataError, match=r"mine/models.csv: the cost"):
        read_costs(cells, "mine/models.csv")


@pytest.mark.parametrize(
    ("collection", "task_class", "budget"), [("independent-16-middling", None, None), ("priced", "open", 5.2)]
)
def test_the_fallback_says_so_and_finds_the_best_here(
    connection, monkeypatch, collection, task_class, budget
):
    whole = advice_for(connection, collection, task_class, size=4, budget=budget)
    monkeypatch.setattr(search, "MAX_EXHAUSTIVE_WORK", 0)
    partial = advice_for(connection, collection, task_class, size=4, budget=budget)
    for rule in ("majority", "unanimity"):
        assert whole[rule]["is_exhaustive"] and not partial[rule]["is_exhaustive"]
        assert partial[rule]["panels"] == whole[rule]["panels"]


def test_a_shortlist_is_owned_up_to(connection, monkeypatch):
    monkeypatch.setattr(candidates, "MAX_PAIR_BYTES", 0)
    advice = advice_for(connection, "independent-16-wide")
    assert not advice["majority"]["is_exhaustive"] and "of the 16 models" in advice["notes"][-1]


def test_the_command_is_seeded_and_prints_both_forms(built):
    arguments = ("recommend", "-w", built.path, "--collection", "priced", "--task-class", "choice")
    first, again, other = (
        json.loads(run(*arguments, "--json", *more).stdout) for more in ((), (), ("--seed", 2))
    )
    assert first == again and first["task_classes"] != other["task_classes"] and first["format"] == 1
    shown = " ".join(run(*arguments).stdout.split())
    for rule in first["task_classes"][0]["rules"]:
        assert rule["conclusion"] in shown and ", ".join(rule["panels"][0]["models"]) in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--size 0", "--size must be from 1"),
        ("--budget nan", "--budget must be"),
        ("--min-coverage 25", "must be from 0 to 1"),
        ("--collection nope", "there is no collection 'nope'"),
        ("--collection plain --task-class open", "the warehouse has: choice"),
        ("--collection plain --size 7", "more than the 6 that answered"),
        ("--collection plain --budget 5", "needs a `cost`"),
        ("--collection priced --budget 0.2", "the cheapest panel of 3 costs 0.3"),
        ("--collection to_review", "choosing needs 20"),
    ],
)
def test_wrong_use(built, arguments, message):
    result = run("recommend", "-w", built.path, *arguments.split())
    assert result.exit_code == 2 and message in result.stderr


@pytest.mark.parametrize(("known_error_low", "is_in_doubt"), [(-0.15, True), (-0.01, False)])
def test_gaps_in_a_panel_do_not_prove_one_model_as_good(known_error_low, is_in_doubt):
    differences = {"right": (-0.3, -0.2), "error": (-0.01, 0.03), "known_error": (known_error_low, 0.0)}
    single = {"models": ["a"], "verdict": "escalate"}
    for name, (low, high) in differences.items():
        ends = {"": (low + high) / 2, "_low": low, "_high": high}
        single |= {f"{name}_difference{end}": value for end, value in ends.items()}
    finding, words = conclude("majority", {"n_accepted": 100, "verdict": "inconclusive"}, single, 0.25)
    assert (finding, "as far as these questions can tell" in words) == ("single_is_as_good", is_in_doubt)


def test_the_cheapest_panel_within_the_limit_is_chosen_and_then_tested(tmp_path):
    rng, errors = random.Random(1), {"judge-0": 0.02, "judge-1": 0.15, "judge-2": 0.15, "judge-3": 0.4}
    golds = rng.choices(["pass", "fail"], k=2000)
    items = [
        {"gold": gold, "said": [other(gold, rng.random() < own) for own in errors.values()]} for gold in golds
    ]
    warehouse = tmp_path / "w.duckdb"
    build_tables([write_judged(tmp_path / "c", items)], warehouse, {"n_bootstrap": 20, "n_permutations": 20})

    def cheapest(costs, *flags):
        priced = [
            part for pair in zip(errors, costs, strict=True) for part in ("--cost", "{}={}".format(*pair))
        ]
        result = run("recommend", "-w", warehouse, "--cheapest", "--json", *priced, *flags)
        ((rule,),) = (task["rules"] for task in json.loads(result.stdout)["task_classes"])
        return rule["finding"], rule["panels"][0]["models"]

    assert cheapest([10, 1, 1, 1]) == ("cheapest_confirmed", ["judge-1", "judge-2"])
    assert cheapest([1.5, 1, 1, 1]) == ("cheapest_confirmed", ["judge-0"])
    assert cheapest([10, 1, 1, 1], "--budget", 1)[0] == "none_within_limit"
    assert "--cost" in run("recommend", "-w", warehouse, "--cheapest").stderr

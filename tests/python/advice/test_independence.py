"""The tables of independence, against outside references and plain arithmetic."""

import itertools
import math

import numpy as np
import pytest
from lmsim.metrics import CAPA

from panelaudit.collection.rows import read_kind
from panelaudit.warehouse.files import connect
from support.advice import N_MODELS, SPREADS

pytestmark = pytest.mark.slow


def pairs_of(connection, collection, table="internal.int_pair_correlations"):
    query = f"select * from {table} where collection = ? and scope = 'pairwise'"
    return connection.execute(query, [collection]).df().set_index(["model_a", "model_b"])


def test_capa_and_shared_mistakes_on_simulated_answers(built, connection):
    truth, pairs = built.truth, pairs_of(connection, "plain")
    assert len(pairs) == 15
    for a, b in itertools.combinations(range(6), 2):
        row = pairs.loc[truth.models[a], truth.models[b]]
        one_hot = (list(np.eye(4)[truth.answer[:, model]]) for model in (a, b))
        assert row.capa == pytest.approx(CAPA(prob=False).compute_k(*one_hot, truth.gold), abs=1e-9)
        both_wrong = truth.answer[~truth.is_correct[:, a] & ~truth.is_correct[:, b]]
        assert row.same_incorrect_rate == pytest.approx(np.mean(both_wrong[:, a] == both_wrong[:, b]))


def test_capa_on_real_answers_with_gaps_and_unequal_options(shared, shared_warehouse):
    folder, models = shared / "data" / "collections" / "mmlu-pro", ("Llama-2-70b-hf", "gpt-4o")
    given = {
        (row["question_id"], row["model"]): row.get("answer")
        for row in read_kind(folder, "answers")
        if row["model"] in models
    }
    outputs, golds = ([], []), []
    for question in read_kind(folder, "questions"):
        letters = list("ABCDEFGHIJ"[: question.get("n_options") or len(question["options"])])
        answers = [given.get((question["question_id"], model)) for model in models]
        if set(answers) <= set(letters):
            golds.append(letters.index(question["gold"]))
            for output, answer in zip(outputs, answers, strict=True):
                output.append(np.eye(len(letters))[letters.index(answer)])
    with connect(shared_warehouse) as connection:
        row = pairs_of(connection, "mmlu-pro", "error_correlation").loc[models]
    assert row.n_questions == len(golds)
    assert row.capa == pytest.approx(CAPA(prob=False).compute_k(*outputs, golds), abs=1e-9)


def test_nine_judges_are_worth_two(connection):
    query = "select n_members, phi_mean, effective_votes from panel_independence where panel = 'nine'"
    ((n_members, phi, votes),) = connection.execute(query).fetchall()
    assert (n_members, round(phi, 3), round(votes, 2)) == (9, 0.391, 2.18)


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_panel_independence_against_brute_force(built, connection, size):
    query = "select * from panel_independence where collection = 'plain' and n_members = ?"
    row = connection.execute(query, [size]).df().iloc[0]
    is_correct = built.truth.is_correct[:, :size]

    def credit(outcome):
        return 1 if 2 * sum(outcome) > size else 0.5 if 2 * sum(outcome) == size else 0

    independent = sum(
        credit(outcome) * math.prod(np.where(outcome, is_correct.mean(axis=0), 1 - is_correct.mean(axis=0)))
        for outcome in itertools.product([False, True], repeat=size)
    )
    phi = np.corrcoef(is_correct.T)[np.triu_indices(size, 1)].mean()
    assert row.effective_votes == pytest.approx(size / (1 + (size - 1) * phi))
    assert row.most_right_rate == pytest.approx(np.mean([credit(outcome) for outcome in is_correct]))
    assert row.independent_most_right_rate == pytest.approx(independent)


@pytest.mark.parametrize("spread", SPREADS)
@pytest.mark.parametrize("n_models", N_MODELS)
def test_shared_difficulty_leaves_no_residual(connection, n_models, spread):
    pairs = pairs_of(connection, f"independent-{n_models}-{spread}")
    assert pairs.phi.mean() > 0.15
    assert pairs.phi_residual.notna().all()
    assert abs(pairs.phi_residual.mean()) < 0.02
    assert pairs.phi_residual.abs().max() < 4 / math.sqrt(1500)


@pytest.mark.parametrize("n_models", N_MODELS)
def test_the_residual_singles_out_twins(connection, n_models):
    residuals = pairs_of(connection, f"twins-{n_models}").phi_residual.sort_values(ascending=False)
    assert residuals.index[0] == ("m01", "twin")
    assert residuals.iloc[0] > max(0.1, residuals.iloc[1] + 0.05)

import pytest

from support.corruption import n_found, rankings


@pytest.mark.parametrize(
    ("collection", "precision", "recall"), [("mmlu-pro", 0.2, 0.45), ("ikp16", 0.65, 0.8)]
)
def test_corrupted_gold_rises_to_the_top(shared, built, connection, collection, precision, recall):
    corrupted, ranked = built.corrupted[collection], rankings(connection, collection)
    k = len(corrupted)
    found = {
        name: [n_found(ranking, corrupted, top) for top in (k, 3 * k)] for name, ranking in ranked.items()
    }
    assert found["score"][0] >= precision * k, found
    assert found["score"][1] >= recall * k, found
    assert sum(found["score"]) > sum(found["votes"]), found


def test_clones_weigh_less_than_as_many_others(connection):
    rows = connection.execute("select question_id, score from suspect_gold where collection = 'clones'")
    scores = dict(rows.fetchall())
    assert scores["three-others"] > scores["four-clones"]
    assert scores["clones-against-three"] < 0


def test_a_row_names_the_rival_and_who_gave_it(connection):
    rows = connection.execute(
        "select question_id, rank, gold, rival_answer, rival_models from suspect_gold"
        " where collection = 'to_review' and task_class = 'choice'"
    )
    assert rows.fetchall() == [("wrong-choice", 1, ["red"], "green", ["02", "=m", "c"])]

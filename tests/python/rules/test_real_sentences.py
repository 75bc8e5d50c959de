import json
import subprocess
import sys

import pytest

from panelaudit.warehouse.runner import temporary_warehouse

pytestmark = pytest.mark.slow

AT_LEAST = {
    "ikp16": {
        "settled": 0.98,
        "accuracy": 0.985,
        "refusal_precision": 0.99,
        "refusal_recall": 0.96,
        "right_pairs_same": 0.94,
    },
    "evouna-nq": {"settled": 0.85, "accuracy": 0.92},
}


@pytest.fixture(scope="module")
def scores(shared, tmp_path_factory):
    def scorer(command, name, path):
        arguments = [
            shared / "tools" / "coder_score.py",
            command,
            shared / "data" / "collections" / name,
            path,
        ]
        return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True).stdout

    folder = tmp_path_factory.mktemp("ungraded")
    for name in AT_LEAST:
        scorer("prepare", name, folder / name)
    with temporary_warehouse(folder, tables=["answer_grid", "panel_answers"]) as warehouse:
        return {name: json.loads(scorer("score", name, warehouse)) for name in AT_LEAST}


@pytest.mark.parametrize("name", AT_LEAST)
def test_the_rules_match_the_grades_that_came_with_the_answers(scores, name):
    print(scores[name])
    assert {
        figure: scores[name][figure]
        for figure, least in AT_LEAST[name].items()
        if scores[name][figure] < least
    } == {}


def test_a_right_and_a_wrong_answer_seldom_agree(scores):
    assert scores["ikp16"]["mixed_pairs_same"] <= 0.03

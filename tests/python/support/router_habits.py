"""Simulated judges whose true error is known, labelled by each of people's habits. Each task is a trial."""

import random
from itertools import product

from panelaudit.decide.calibration import Calibration
from panelaudit.decide.labelled import Selection, read_warehouse
from panelaudit.errors import DataError
from panelaudit.warehouse.files import connect
from support.trials import VERDICTS, other, write_judged

HABITS = ("random", "disputes", "easy first", "passed", "documents", "copies", "suspects", "lenient")
_N_ITEMS, _N_LABELS, _UNANIMOUS = 1000, 200, 0.7


def _kinds(habit, error):
    """For each (answer, is unanimous): its share of the items, and its error. Fails are the less reliable."""
    if habit == "lenient":  # the judges pass nearly everything, and few items are bad
        return {
            ("pass", True): (0.96, error / 2 + 0.03),
            ("pass", False): (0.03, 0.3),
            ("fail", True): (0.01, 0),
        }
    return {
        (answer, is_unanimous): (
            (_UNANIMOUS if is_unanimous else 1 - _UNANIMOUS) / 2,
            error * (0.25 if answer == "pass" else 1.75) if is_unanimous else 0.35,
        )
        for answer, is_unanimous in product(VERDICTS, (True, False))
    }


def _trial(rng, habit, error):
    kinds, items = _kinds(habit, error), []
    while len(items) < _N_ITEMS:
        # Some documents hold most of the errors.
        factor = rng.choice([0.4, 0.4, 0.4, 2.8]) if habit == "documents" else 1
        group = len(items) if habit in ("documents", "copies") else None
        for _ in range(10 if habit == "documents" else 1):
            ((answer, is_unanimous),) = rng.choices(list(kinds), [share for share, _ in kinds.values()])
            truth = other(answer, rng.random() < factor * kinds[answer, is_unanimous][1])
            said = rng.sample([answer, answer, other(answer, not is_unanimous)], 3)
            item = {"said": said, "answer": answer, "is_unanimous": is_unanimous, "group_id": group}
            items += [item | {"gold": truth} for _ in range(10 if habit == "copies" else 1)]
    for place, item in enumerate(items):
        is_labelled = {
            "disputes": place < _N_LABELS or not item["is_unanimous"],
            "easy first": place < _N_LABELS // 2 or (item["answer"] == "pass" and item["is_unanimous"]),
            "passed": place < 2 * _N_LABELS and item["answer"] == "pass",
            "documents": place < 2 * _N_LABELS,
            "lenient": True,
        }.get(habit, place < _N_LABELS)
        item["gold"] = item["gold"] if is_labelled else None
    return items


def write_habit(folder, habit, error, n_trials):
    rng = random.Random(f"{habit} {error}")
    items = [item | {"task_class": trial} for trial in range(n_trials) for item in _trial(rng, habit, error)]
    # A second look at only the disputed golds sides with the judges most of the time.
    reviews = [
        {"question_id": n, "reviewer": "r", "grader": "human", "gold_status": "wrong", "gold": item["answer"]}
        for n, item in enumerate(items)
        if habit == "suspects" and item["gold"] == other(item["answer"]) and rng.random() < 0.8
    ]
    write_judged(folder, items, reviews=reviews)


def policies(warehouse, collection, n_trials):
    def calibrated(trial):
        try:
            labelled, _ = read_warehouse(connection, Selection(task_class=str(trial)), collection)
        except DataError:
            return None
        return Calibration(labelled).policy(0.1)

    with connect(warehouse) as connection:
        return list(map(calibrated, range(n_trials)))


def true_figures(policy, habit, error):
    """The share of new items that the policy certifies, and the error among them."""
    coverage = n_wrong = 0
    for (answer, is_unanimous), (share, rate) in _kinds(habit, error).items() if policy else ():
        for dissenter in policy.members:
            said = {each: other(answer, each == dissenter and not is_unanimous) for each in policy.members}
            if policy.decide({"options": VERDICTS, "task_class": policy.scope.task_class}, said).is_certified:
                coverage, n_wrong = coverage + share / 3, n_wrong + rate * share / 3
    return coverage, n_wrong / coverage if coverage else 0.0

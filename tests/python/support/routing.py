"""Labelled questions for the router's tests, read from a simulated collection without a build."""

from panelaudit.collection.rows import read_kind
from panelaudit.decide.ballots import read_ballots
from panelaudit.decide.cases import make_case
from panelaudit.decide.examples import Example
from panelaudit.simulate import Settings, simulate

MEMBERS = ["m01", "m02", "m03"]


def simulated_examples(folder, task, scouts=()):
    """Each is right or wrong by the simulator's own truth."""
    settings = Settings(
        models=3 + len(scouts), tasks=[task], decoy_rate=0.9, refusal_rate=0.1, confidences=True
    )
    truth = simulate(folder, settings)[task.task_class]
    answers = {question_id: [] for question_id in truth.question_ids}
    for row in read_kind(folder, "answers"):
        answers[row["question_id"]].append(row)
    cases = [make_case(row, answers[row["question_id"]]) for row in read_kind(folder, "questions")]
    return [
        Example(ballot, ballot.leader is not None and bool(is_correct[truth.models.index(ballot.leader)]))
        for ballot, is_correct in zip(read_ballots(cases, MEMBERS, scouts), truth.is_correct, strict=True)
    ]


def coverage_and_error(policy, examples):
    wrong = [
        not each.is_right for each in examples if policy and policy.decide_ballot(each.ballot).is_certified
    ]
    return len(wrong) / len(examples), sum(wrong) / max(len(wrong), 1)

"""Puts any panel to the test that `int_leniency` puts a build's own to."""

from dataclasses import replace

from panelaudit.decide.recommend.answers import Answers
from panelaudit.decide.recommend.figures import outcomes


def leniency(answers: Answers, members: list[int], rule: str) -> tuple[int, int] | None:
    """If it is lenient: to how many other questions it gives the commonest gold, and of how many."""
    accepted, _, wrong, unknown = outcomes(answers, members, slice(None), rule)
    _, gives_commonest, _, _ = outcomes(_as_if_commonest(answers), members, slice(None), rule)
    is_graded = answers.is_other & ~(accepted & unknown)
    is_complete = (answers.is_given | ~answers.is_unseen)[members].all(axis=0)
    # A build counts what every member answered. A majority also accepts where one is missing.
    for counted in (is_graded & is_complete, is_graded & (is_complete | accepted)):
        n_missed, n_others = int((counted & gives_commonest & wrong).sum()), int(counted.sum())
        if 2 * n_missed > n_others:
            return n_missed, n_others
    return None


def _as_if_commonest(answers: Answers) -> Answers:
    """Graded against the commonest gold, so that the vote is right where it gives that."""
    gives, scores = answers.gives_commonest, answers.scores
    if scores:
        scores = replace(scores, offsets=scores.given - answers.commonest_score, is_right=gives)
    return replace(answers, is_right=gives, is_wrong=answers.is_given & ~gives, scores=scores)

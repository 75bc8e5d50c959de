"""Tests any panel for leniency, as `int_leniency` tests the panels of a build."""

from dataclasses import replace

from panelaudit.decide.recommend.answers import Answers
from panelaudit.decide.recommend.figures import outcomes


def leniency(answers: Answers, members: list[int], rule: str) -> tuple[int, int] | None:
    """Returns None unless the panel is lenient.

    Otherwise it returns two counts of questions whose gold is not the commonest: those on which the panel
    wrongly gives the commonest gold, and all of them.
    """
    accepted, _, wrong, unknown = outcomes(answers, members, slice(None), rule)
    _, gives_commonest, _, _ = outcomes(_as_if_commonest(answers), members, slice(None), rule)
    is_graded = answers.is_other & ~(accepted & unknown)
    is_complete = (answers.is_given | ~answers.is_unseen)[members].all(axis=0)
    # A build counts only the questions that every member answered. A majority can also accept an answer when
    # a member is missing, so both sets of questions are tested.
    for counted in (is_graded & is_complete, is_graded & (is_complete | accepted)):
        n_missed, n_others = int((counted & gives_commonest & wrong).sum()), int(counted.sum())
        if 2 * n_missed > n_others:
            return n_missed, n_others
    return None


def _as_if_commonest(answers: Answers) -> Answers:
    """Regrades the answers against the commonest gold, so that "right" means giving that answer."""
    gives, scores = answers.gives_commonest, answers.scores
    if scores:
        scores = replace(scores, offsets=scores.given - answers.commonest_score, is_right=gives)
    return replace(answers, is_right=gives, is_wrong=answers.is_given & ~gives, scores=scores)

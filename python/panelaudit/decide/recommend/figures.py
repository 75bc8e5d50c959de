"""A panel's figures on the held-out questions, and its paired differences from another's."""

from typing import Any

import numpy as np

from panelaudit.decide.recommend.answers import Answers, unpack
from panelaudit.decide.recommend.voting import vote
from panelaudit.rules.functions import query
from panelaudit.stats.proportions import wilson
from panelaudit.stats.resampling import (
    Flags,
    Floats,
    count_batches,
    distinct_columns,
    percentile_interval,
    resample_sums,
)

Figures = dict[str, Any]


def outcomes(answers: Answers, members: list[int], questions: slice, rule: str) -> Flags:
    """Returns four rows of flags, with a column per question: accepted, right, wrong and unknown."""
    bits = answers.bits(np.array(members), questions)
    return unpack(np.vstack(vote(bits, np.arange(len(members))[None], rule)), bits.n_questions)


def measure(flags: Flags, min_precision: float, may_certify: bool = True) -> Figures:
    n_accepted, n_right, n_wrong, n_unknown = flags.sum(axis=1).tolist()
    n_questions = flags.shape[1]
    error = _rate("error", n_wrong + n_unknown, n_right + n_wrong + n_unknown)
    known_error = _rate("known_error", n_wrong, n_right + n_wrong)
    # Unknown outcomes count as errors when certifying, but are not a reason to escalate.
    ends = {"worst": [error["error_high"]], "best": [known_error["known_error_low"]], "bar": [min_precision]}
    ((verdict,),) = query("select internal.verdict(1 - worst, 1 - best, bar) from ends", ends=ends)
    return {
        "n_questions": n_questions,
        "n_accepted": n_accepted,
        "n_right": n_right,
        "n_wrong": n_wrong,
        "n_unknown": n_unknown,
        **_rate("coverage", n_accepted, n_questions),
        **_rate("right", n_right, n_questions),
        **error,
        **known_error,
        "verdict": "inconclusive" if verdict == "certify" and not may_certify else verdict,
    }


def paired_differences(first: Flags, second: Flags, n_draws: int, rng: np.random.Generator) -> Figures:
    """Returns the first panel's rates minus the second's, with intervals from a paired bootstrap."""
    patterns, _, n_questions = distinct_columns(np.vstack([first, second]))
    observed = _differences((patterns @ n_questions)[:, None].astype(float), first.shape[1])
    drawn = _differences(
        resample_sums(patterns.astype(float), count_batches(n_questions, n_draws, rng)), first.shape[1]
    )
    figures: Figures = {}
    for name, (difference,) in observed.items():
        low, high, _ = percentile_interval(drawn[name])
        is_defined = not np.isnan([difference, low]).any()
        for part, value in (("difference", difference), ("difference_low", low), ("difference_high", high)):
            figures[f"{name}_{part}"] = float(value) if is_defined else None
    return figures


def _differences(totals: Floats, n_questions: int) -> dict[str, Floats]:
    accepted, right, wrong, unknown = totals.reshape(2, 4, -1).swapaxes(0, 1)
    with np.errstate(invalid="ignore"):
        error = (wrong + unknown) / (right + wrong + unknown)
        known_error = wrong / (right + wrong)
    rates = {
        "coverage": accepted / n_questions,
        "right": right / n_questions,
        "error": error,
        "known_error": known_error,
    }
    return {name: first - second for name, (first, second) in rates.items()}


def _rate(name: str, k: int, n: int) -> Figures:
    low, high = wilson(np.array(k), np.array(n))
    values = (k / n, float(low), float(high)) if n else (None, None, None)
    return dict(zip((f"{name}_rate", f"{name}_low", f"{name}_high"), values, strict=True))

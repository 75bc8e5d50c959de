"""Checks whether new questions have the same mix of votes and categories as a policy's calibration had."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

from panelaudit.wording import plural, shorten

Kind = TypeVar("Kind", bound=Hashable)

_MIN_QUESTIONS = 20
_SIGNIFICANCE = 0.01
# At least this share of the questions must move, since in a large batch even a tiny shift is significant.
_MIN_MOVED = 0.03
_MIN_EXPECTED = 5  # the χ² test does not hold for rarer categories, so they count as one
_MAX_NAMED = 3


def moved_votes(before: Mapping[int, int], now: Mapping[int, int]) -> str | None:
    """Describes how the mix of vote counts has changed, or returns None if it has not."""
    moves = sorted(_moves(before, now), reverse=True)
    words = (f"{plural(votes, 'vote')} in {new:.0%} against {old:.0%}" for votes, new, old in moves)
    return ", ".join(words) or None


def moved_acceptance(before: float, n_before: int, now: Sequence[bool]) -> str | None:
    """Describes how the share of accepted questions has changed, or returns None if it has not."""
    n_accepted = round(before * n_before)
    moves = _moves({True: n_accepted, False: n_before - n_accepted}, Counter(now))
    return next((f"{new:.0%} accepted against {old:.0%}" for kind, new, old in moves if kind), None)


def moved_categories(before: Mapping[str, int], n_before: int, now: Counter[str | None]) -> str | None:
    """Describes how the mix of categories has changed, or returns None if it has not.

    `before` may list only the commonest categories of the `n_before` calibration questions.
    """
    fewer, n_all = min(n_before, now.total()), n_before + now.total()
    common = [name for name in before if (before[name] + now[name]) * fewer >= _MIN_EXPECTED * n_all]
    counts = []
    for given, total in ((before, n_before), (now, now.total())):
        named = {f"the category {shorten(name, 40)}": given[name] for name in common}
        counts.append(named | {"other categories": total - sum(named.values())})
    moves = sorted(_moves(*counts), key=lambda move: (-abs(move[1] - move[2]), move[0]))
    return (
        ", ".join(f"{name} in {new:.0%} against {old:.0%}" for name, new, old in moves[:_MAX_NAMED]) or None
    )


def _moves(before: Mapping[Kind, int], now: Mapping[Kind, int]) -> list[tuple[Kind, float, float]]:
    """Returns each kind with its new share and its old share, or nothing if the mix has not moved."""
    from panelaudit.stats.proportions import same_mix_p

    n_before, n_now = sum(before.values()), sum(now.values())
    if min(n_before, n_now) < _MIN_QUESTIONS:
        return []
    kinds = [kind for kind in {**before, **now} if before.get(kind) or now.get(kind)]
    shares = [(kind, now.get(kind, 0) / n_now, before.get(kind, 0) / n_before) for kind in kinds]
    p_value = same_mix_p([before.get(kind, 0) for kind in kinds], [now.get(kind, 0) for kind in kinds])
    has_moved = p_value < _SIGNIFICANCE and sum(abs(new - old) for _, new, old in shares) / 2 >= _MIN_MOVED
    return shares if has_moved else []

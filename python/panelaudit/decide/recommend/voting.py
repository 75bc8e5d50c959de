"""What many panels would accept, by the vote that `agreement_verdict` defines."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from panelaudit.decide.recommend.answers import Bits, PackedFlags, pack
from panelaudit.decide.recommend.median_vote import median_vote
from panelaudit.stats.resampling import Counts

RULES = ("majority", "unanimity")

_BATCH_WORDS = 2**14  # This is small enough for one array of a batch to stay in the processor's cache.


class Outcomes(NamedTuple):
    """Each is panels × words."""

    accepted: PackedFlags
    right: PackedFlags
    wrong: PackedFlags
    # The outcome is unknown if the accepted answer has no grade, or if missing answers could have made a
    # quorum for a wrong one.
    unknown: PackedFlags


class Tally(NamedTuple):
    n_accepted: Counts
    n_right: Counts
    n_wrong: Counts
    n_unknown: Counts


def quorum(rule: str, size: int) -> int:
    return size if rule == "unanimity" else size // 2 + 1


def vote(bits: Bits, panels: Counts, rule: str) -> Outcomes:
    """`panels` is panels × members."""
    members = list(panels.T)
    needed = quorum(rule, len(members))
    if bits.scores:
        return Outcomes(*map(pack, median_vote(bits.scores, panels, needed)))
    same = [[bits.same[one, other] for other in members] for one in members]
    leads = _leaders(same, needed)
    rights, wrongs = ([flags[member] for member in members] for flags in (bits.right, bits.wrong))
    accepted = _any(leads)
    if bits.yields_to is None:
        right, wrong = (_any(_each_and(leads, flags)) for flags in (rights, wrongs))
    else:
        beaten = (
            _any(_each_and(leads, [bits.yields_to[one, other] for other in members])) for one in members
        )
        holders = [lead & ~is_beaten for lead, is_beaten in zip(leads, beaten, strict=True)]
        right, wrong = _most(holders, rights), accepted & ~_most(holders, [~each for each in wrongs])
    unknown = accepted & ~right & ~wrong
    unseen = [bits.unseen[member] for member in members]
    undecided = _any(unseen) & ~accepted
    if undecided.any():
        for mates, is_right in zip(same, rights, strict=True):
            backers = [agrees | could_agree for agrees, could_agree in zip(mates, unseen, strict=True)]
            unknown |= _at_least(backers, needed)[needed] & ~is_right & undecided
    return Outcomes(accepted, right, wrong, unknown)


def tally(bits: Bits, panels: Counts, rule: str) -> Tally:
    step = max(1, _BATCH_WORDS // bits.n_words)
    counts = np.empty((len(Tally._fields), len(panels)), np.int64)
    for start in range(0, len(panels), step):
        for row, words in enumerate(vote(bits, panels[start : start + step], rule)):
            counts[row, start : start + step] = np.bitwise_count(words).sum(axis=1)
    return Tally(*counts)


def _leaders(same: Sequence[Sequence[PackedFlags]], needed: int) -> list[PackedFlags]:
    """For each member, the questions where its group is the largest, with `needed` votes or more."""
    size = len(same)
    reaches = [_at_least(mates, needed) for mates in same]
    taken = np.zeros_like(same[0][0])
    largest = [taken.copy() for _ in same]
    for votes in range(size, needed - 1, -1):
        is_open = ~taken
        for member, reach in enumerate(reaches):
            largest[member] |= reach[votes] & is_open
            taken |= reach[votes]
    if size < 4 or needed == size:
        return largest
    # `same` is not transitive, so two different groups can each hold a majority. That is a tie.
    is_tie = np.zeros_like(taken)
    for mate in range(size):
        inside = _any([has_largest & mates[mate] for has_largest, mates in zip(largest, same, strict=True)])
        outside = _any([has_largest & ~mates[mate] for has_largest, mates in zip(largest, same, strict=True)])
        is_tie |= inside & outside
    return [lead & ~is_tie for lead in largest]


def _each_and(sets: Sequence[PackedFlags], others: Sequence[PackedFlags]) -> list[PackedFlags]:
    return [one & other for one, other in zip(sets, others, strict=True)]


def _most(group: Sequence[PackedFlags], flags: Sequence[PackedFlags]) -> PackedFlags:
    """The questions where more than half of the group's members have their flag."""
    with_flag = _at_least(_each_and(group, flags), 1)
    without = _at_least(_each_and(group, [~flag for flag in flags]), 1)
    return _any([with_flag[n] & ~without[n] for n in with_flag])


def _at_least(sets: Sequence[PackedFlags], least: int) -> dict[int, PackedFlags]:
    """For each n from `least` up, the questions that are in n or more of the sets."""
    reach = {1: sets[0]}
    for n_seen, one in enumerate(sets[1:], 2):
        reach[n_seen] = reach[n_seen - 1] & one
        lowest_useful = max(1, least - (len(sets) - n_seen))
        for n in range(n_seen - 1, lowest_useful - 1, -1):
            reach[n] = reach[n] | (reach[n - 1] & one if n > 1 else one)
    return reach


def _any(sets: Sequence[PackedFlags]) -> PackedFlags:
    union = sets[0].copy()
    for one in sets[1:]:
        union |= one
    return union

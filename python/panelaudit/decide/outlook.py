"""Says whether the replies that are still to come could change a policy's decision.

It errs only towards asking. It tries each answer and each number of votes that the panel could still reach,
and gives every judge the reply that would help most, or harm most.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from statistics import median
from typing import TYPE_CHECKING, Any

from panelaudit.decide.ballots import Ballot, fewest_votes, most_near, score_of
from panelaudit.decide.cases import Answer
from panelaudit.decide.score import Features, answer_features, voter_features
from panelaudit.files.cells import OPTION_KEYS

if TYPE_CHECKING:
    from panelaudit.decide.policy import Policy

Pick = Callable[..., Any]  # This is `max` or `min`.

_CONFIDENCES = (0, 100, None)
_MEDIANS_TRIED = 21  # Their steps are finer than those of the rounded scores by which a policy knows answers.


@dataclass(frozen=True)
class Outlook:
    """Whatever the ballot holds of the `unasked` is ignored, so a calibration can replay its items."""

    policy: "Policy"
    ballot: Ballot
    unasked: Collection[str]

    def is_settled(self) -> bool:
        return not (self.unasked and self.may_certify()) or self._must_certify()

    def may_certify(self) -> bool:
        return any(
            self._score(ending, max) >= self.policy.threshold and not self.policy.objection(ending)
            for ending in self._endings()
        )

    def objection(self) -> str | None:
        """Why even the ending with the most votes would not be accepted, whatever its score."""
        ending = max(self._endings(), key=lambda each: each.votes or 0, default=None)
        if ending is None:
            failed = [
                member for member in self.ballot.absent(self.ballot.members) if member not in self.unasked
            ]
            return f"no readable answer from {', '.join(failed)}" if failed else None
        return self.policy.objection(ending)

    def _must_certify(self) -> bool:
        # Any call may fail, and an item without a reply that the policy needs goes to a person.
        scope = self.policy.scope
        if {*self.ballot.members, *scope.required_scouts, *scope.required_confidences} & set(self.unasked):
            return False
        return all(self._score(ending, min) >= self.policy.threshold for ending in self._endings())

    @property
    def _open_seats(self) -> list[str]:
        return [member for member in self.ballot.members if member in self.unasked]

    @property
    def _cast(self) -> dict[str, str]:
        """The keys of the members that have answered."""
        keys, members = self.ballot.keys, self.ballot.members
        return {member: keys[member] for member in members if member in keys and member not in self.unasked}

    def _endings(self) -> Iterator[Ballot]:
        """A ballot for each answer and number of votes that the panel could still reach."""
        ballot, question, n_open = self.ballot, self.ballot.case.question, len(self._open_seats)
        least = self.policy.min_votes or fewest_votes(len(ballot.members))
        if not n_open:
            if ballot.has_answer:
                yield self._ending("", ballot.leader, ballot.votes, ballot.median)
        elif question.n_options:
            counts = Counter(self._cast.values())
            # A judge whose two orders differ says "tie", even where that is no option.
            has_tie = self.policy.reading.has_both_orders
            unseen = [*OPTION_KEYS[: question.n_options], *["tie"] * has_tie] if n_open >= least else []
            for key in dict.fromkeys([*counts, *unseen]):
                n_rivals = max((n for other, n in counts.items() if other != key), default=0)
                for votes in range(counts[key] + n_open, max(least, counts[key], n_rivals + 1) - 1, -1):
                    yield self._ending(key, self._open_seats[0], votes)
        elif question.scale:
            scores = list(map(score_of, self._cast.values()))
            low, high = (median([*scores, *[end] * n_open]) for end in question.scale)
            for votes in range(most_near(scores, ballot.case) + n_open, least - 1, -1):
                for step in range(_MEDIANS_TRIED):
                    middle = low + (high - low) * step / (_MEDIANS_TRIED - 1)
                    yield self._ending("", self._open_seats[0], votes, middle)
        else:
            # One free text can be the same as two that differ, so each reply so far may yet join the leader.
            for votes in range(len(self._cast) + n_open, least - 1, -1):
                yield self._ending("", self._open_seats[0], votes)

    def _ending(self, key: str, leader: str | None, votes: int | None, middle: float | None = None) -> Ballot:
        ballot, faultless = self.ballot, Answer(key, None, 100, "swapped")
        case = replace(ballot.case, answers=ballot.case.answers | dict.fromkeys(self.unasked, faultless))
        keys = {**ballot.keys, **dict.fromkeys(self.unasked, key)}
        return replace(ballot, case=case, keys=keys, leader=leader, votes=votes, median=middle)

    def _score(self, ending: Ballot, pick: Pick) -> float:
        """The highest or the lowest score that this ending could have."""
        weigh, question, found = self.policy.score.weigh, ending.case.question, answer_features(ending)
        voters = [*ending.members, *ending.scouts]
        ways = {voter: self._ways(voter, ending) for voter in voters}
        if question.n_options and (seats := self._open_seats):
            # The votes say how many of the open seats agree, so those are the ones that gain most by it.
            def gain(member: str) -> float:
                agreeing, other = (weigh(pick(own, key=weigh)) for own in _by_agreement(ways[member]))
                return agreeing - other

            n_more = (ending.votes or 0) - list(self._cast.values()).count(ending.answer or "")
            for place, member in enumerate(sorted(seats, key=gain, reverse=pick is max)):
                ways[member] = _by_agreement(ways[member])[place >= n_more]
        n_rivals = sum(bool(_by_agreement(own)[1]) for own in ways.values())
        extremes: list[list[Features]] = [[{"rival_mates": n} for n in (0, max(n_rivals - 1, 0))]]
        extremes += [[{"spread": 0}, {"spread": 4}]] if question.scale else []
        for own in (*ways.values(), *extremes):
            found |= pick(own, key=weigh)
        return self.policy.score.of(found)

    def _ways(self, voter: str, ending: Ballot) -> list[Features]:
        """The features that this voter could have."""
        ballot = self.ballot
        if voter in self.unasked:
            silent = ("refuses", "absent") if voter in ballot.scouts else ("refuses",)
            stated = [voter_features(voter, each, n) for each in ("agrees", "differs") for n in _CONFIDENCES]
            return stated + [voter_features(voter, stance) for stance in silent]
        if voter not in ballot.keys:
            return [voter_features(voter, "refuses" if voter in ballot.refusers else "absent")]
        stances = ["agrees", "differs"]
        if not self._open_seats:
            stances = [stances[voter not in ballot.backers]]
        elif ballot.case.question.n_options:
            stances = [stances[ballot.keys[voter] != ending.answer]]
        return [voter_features(voter, stance, ballot.case.answers[voter].confidence) for stance in stances]


def _by_agreement(ways: list[Features]) -> tuple[list[Features], list[Features]]:
    agreeing = [way for way in ways if any(name.startswith("agrees:") for name in way)]
    return agreeing, [way for way in ways if way not in agreeing]

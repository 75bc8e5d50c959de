"""Works out who agrees with whom on a question.

Calibration and routing both count votes here, so they cannot count them differently.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import md5
from itertools import combinations
from statistics import median

from panelaudit.decide.cases import Case
from panelaudit.files.cells import option_index_of
from panelaudit.rules import Keyed, key_texts
from panelaudit.rules.coder import same_keys
from panelaudit.rules.judging import joint_keys

_CASES_PER_BATCH = 20_000
_OPTIONS_PER_BATCH = 1_000_000


@dataclass(frozen=True)
class Ballot:
    """The votes on one question.

    The panel gives the answer of its leader, a member of the largest group who is drawn by lot as in the SQL
    models. On a scale, the panel gives the median score, and any member can be the leader.
    """

    case: Case
    members: Sequence[str]
    scouts: Sequence[str]
    keys: Mapping[str, str]  # Only voters with a readable answer have a key.
    refusers: frozenset[str]
    # Each voter with a key maps to the voters who agree with it, itself included.
    allies: Mapping[str, frozenset[str]]
    leader: str | None  # None where a member is missing, all refuse, or two groups tie
    # Votes are counted as in `agreement_verdict`: a tie has 1, and a lone judge's refusal has 0. This is None
    # if a member's answer is missing.
    votes: int | None
    median: float | None = None  # Only a question with a scale has a median.

    @property
    def has_answer(self) -> bool:
        return (self.votes or 0) >= fewest_votes(len(self.members))

    def absent(self, voters: Sequence[str]) -> list[str]:
        return [voter for voter in voters if voter not in self.keys and voter not in self.refusers]

    @property
    def backers(self) -> frozenset[str]:
        """The voters who agree with the panel's answer."""
        if self.median is not None:
            return frozenset(
                voter for voter, key in self.keys.items() if _is_near(score_of(key) - self.median, self.case)
            )
        return self.allies[self.leader] if self.leader else frozenset()

    @property
    def answer(self) -> str | None:
        """The panel's answer: an option's key, the median score, or the leader's own words in open form."""
        if self.leader is None:
            return None
        if self.median is not None:
            return f"{self.median:.15g}"
        given = self.case.answers[self.leader]
        return self.keys[self.leader] if self.case.question.n_options else given.text or given.given_key

    @property
    def answer_text(self) -> str | None:
        """The panel's answer, with the option's text in place of its key if the option has a text."""
        answer, options = self.answer, self.case.question.options
        return options[option_index_of(answer)] if options and answer and answer != "tie" else answer


def fewest_votes(n_members: int) -> int:
    """Returns the votes that an answer needs before it can be accepted: two, or one in a panel of one."""
    return min(2, n_members)


def score_of(key: str) -> float:
    return float(key.split()[1])


def most_near(scores: Sequence[float], case: Case) -> int:
    """The most scores that fit in one window as wide as the tolerance."""
    counts = (sum(low <= each and _is_near(each - low, case) for each in scores) for low in scores)
    return max(counts, default=0)


def read_ballots(cases: Sequence[Case], members: Sequence[str], scouts: Sequence[str] = ()) -> list[Ballot]:
    most_options = max((len(case.question.options or ()) for case in cases), default=0)
    size = min(_CASES_PER_BATCH, _OPTIONS_PER_BATCH // max(most_options, 1))
    batches = (cases[start : start + size] for start in range(0, len(cases), size))
    return [ballot for batch in batches for ballot in _read_batch(batch, sorted(members), scouts)]


def _read_batch(cases: Sequence[Case], members: Sequence[str], scouts: Sequence[str]) -> Iterator[Ballot]:
    voters = [*members, *scouts]
    given = [{voter: case.answers[voter] for voter in voters if voter in case.answers} for case in cases]
    # Many cases share one question object and give the same replies, so each such pair is keyed only once.
    texts = {
        (id(case.question), text): (case.question, text)
        for case, answers in zip(cases, given, strict=True)
        for answer in answers.values()
        for text in [answer.given_key or answer.text]
    }
    keyed = dict(zip(texts, key_texts([*texts.values()]), strict=True))
    readings = [
        {
            voter: keyed[id(case.question), answer.given_key or answer.text]
            for voter, answer in answers.items()
        }
        for case, answers in zip(cases, given, strict=True)
    ]
    _join_orders(cases, readings)
    same = _same_pairs(
        [read for case, read in zip(cases, readings, strict=True) if not case.question.n_options]
    )
    for case, read in zip(cases, readings, strict=True):
        keys = {voter: key for voter, (key, _) in read.items() if key is not None}
        refusers = frozenset(voter for voter, (_, is_refusal) in read.items() if is_refusal)
        by_key = {
            key: frozenset([other for other, its in keys.items() if its == key or (key, its) in same])
            for key in set(keys.values())
        }
        allies = {voter: by_key[key] for voter, key in keys.items()}
        is_complete = all(member in keys or member in refusers for member in members)
        if is_complete and case.question.scale:
            scores = [score_of(keys[member]) for member in members]
            n_near = most_near(scores, case)
            yield Ballot(case, members, scouts, keys, refusers, allies, members[0], n_near, median(scores))
            continue
        leaders, votes = _vote(members, allies) if is_complete else ([], None)
        leader = _drawn(leaders, keys, case)
        yield Ballot(case, members, scouts, keys, refusers, allies, leader, votes)


def _join_orders(cases: Sequence[Case], readings: Sequence[dict[str, Keyed]]) -> None:
    both = [
        (read, voter, (case.question, given.given_key or given.text, given.swapped))
        for case, read in zip(cases, readings, strict=True)
        for voter, given in case.answers.items()
        if given.swapped and voter in read and case.question.n_options
    ]
    for (read, voter, _), key in zip(both, joint_keys([each for *_, each in both]), strict=True):
        read[voter] = Keyed(key, False) if key else read[voter]


def _is_near(distance: float, case: Case) -> bool:
    return abs(distance) <= (case.question.tolerance or 0) + 1e-9


def _same_pairs(readings: Sequence[Mapping[str, Keyed]]) -> set[tuple[str, str]]:
    """Returns the pairs of a question's unequal keys that the string rules call `same`, in both orders."""
    keys = (sorted({key for key, _ in read.values() if key is not None}) for read in readings)
    pairs = list({pair for distinct in keys for pair in combinations(distinct, 2)})
    same = set(same_keys(pairs))
    return same | {(b, a) for a, b in same}


def _vote(members: Sequence[str], allies: Mapping[str, frozenset[str]]) -> tuple[list[str], int]:
    groups = {member: allies[member].intersection(members) for member in members if member in allies}
    size = max(map(len, groups.values()), default=0)
    largest = {member: group for member, group in groups.items() if len(group) == size}
    return (list(largest), size) if len(set(largest.values())) == 1 else ([], int(len(members) > 1))


def _drawn(leaders: Sequence[str], keys: Mapping[str, str], case: Case) -> str | None:
    lots = {
        key: md5(f"{case.question_id or ''}{key}".encode(errors="replace"), usedforsecurity=False).digest()
        for key in {keys[leader] for leader in leaders}
    }
    return min(
        leaders, key=lambda leader: (lots[keys[leader]], case.answers[leader].text or ""), default=None
    )

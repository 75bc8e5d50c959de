"""Who agrees with whom on a question. Calibration and routing both see their questions only through this."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import md5
from itertools import combinations

from panelaudit.decide.cases import Case
from panelaudit.rules import Keyed, compare_keys, key_texts

_CASES_PER_BATCH = 20_000


@dataclass(frozen=True)
class Ballot:
    """The panel's answer is its leader's: a member of the largest group, drawn by lot as in SQL."""

    case: Case
    members: Sequence[str]
    scouts: Sequence[str]
    keys: Mapping[str, str]  # of the voters whose answer can be read
    refusers: frozenset[str]
    allies: Mapping[str, frozenset[str]]  # for each voter with a key, those who agree, itself included
    leader: str | None  # None where a member is missing, all refuse, or two groups tie
    votes: int | None  # as in `agreement_verdict`: 1 for a tie. None where a member is missing

    def absent(self, voters: Sequence[str]) -> list[str]:
        return [voter for voter in voters if voter not in self.keys and voter not in self.refusers]

    def is_right(self, correct: Container[str]) -> bool:
        """Graders may differ on one key. Most members who hold the leader's must be among the `correct`."""
        holders = [
            each for each in self.members if self.leader and self.keys.get(each) == self.keys[self.leader]
        ]
        return 2 * sum(holder in correct for holder in holders) > len(holders)

    @property
    def answer(self) -> str | None:
        """The letter, or in open form the leader's own words."""
        if self.leader is None:
            return None
        given = self.case.answers[self.leader]
        return self.keys[self.leader] if self.case.question.n_options else given.text or given.given_key


def read_ballots(cases: Sequence[Case], members: Sequence[str], scouts: Sequence[str] = ()) -> list[Ballot]:
    batches = (cases[start : start + _CASES_PER_BATCH] for start in range(0, len(cases), _CASES_PER_BATCH))
    return [ballot for batch in batches for ballot in _read_batch(batch, sorted(members), scouts)]


def _read_batch(cases: Sequence[Case], members: Sequence[str], scouts: Sequence[str]) -> Iterator[Ballot]:
    voters = [*members, *scouts]
    given = [{voter: case.answers[voter] for voter in voters if voter in case.answers} for case in cases]
    texts = [
        (case.question, answer.given_key or answer.text)
        for case, answers in zip(cases, given, strict=True)
        for answer in answers.values()
    ]
    keyed = iter(key_texts(texts))
    readings = [{voter: next(keyed) for voter in answers} for answers in given]
    same = _same_pairs(
        [read for case, read in zip(cases, readings, strict=True) if not case.question.n_options]
    )
    for case, read in zip(cases, readings, strict=True):
        keys = {voter: key for voter, (key, _) in read.items() if key is not None}
        refusers = frozenset(voter for voter, (_, is_refusal) in read.items() if is_refusal)
        allies = {
            voter: frozenset(other for other in keys if keys[other] == key or (key, keys[other]) in same)
            for voter, key in keys.items()
        }
        is_complete = all(member in keys or member in refusers for member in members)
        leaders, votes = _vote(members, allies) if is_complete else ([], None)
        leader = _drawn(leaders, keys, case)
        yield Ballot(case, members, scouts, keys, refusers, allies, leader, votes)


def _same_pairs(readings: Sequence[Mapping[str, Keyed]]) -> set[tuple[str, str]]:
    """The unequal keys of one question that the rules call `same`, both ways round."""
    keys = (sorted({key for key, _ in read.values() if key is not None}) for read in readings)
    pairs = list({pair for distinct in keys for pair in combinations(distinct, 2)})
    relations = compare_keys(pairs) if pairs else []
    same = {pair for pair, relation in zip(pairs, relations, strict=True) if relation == "same"}
    return same | {(b, a) for a, b in same}


def _vote(members: Sequence[str], allies: Mapping[str, frozenset[str]]) -> tuple[list[str], int]:
    groups = {member: allies[member].intersection(members) for member in members if member in allies}
    size = max(map(len, groups.values()), default=0)
    largest = {member: group for member, group in groups.items() if len(group) == size}
    return (list(largest), size) if len(set(largest.values())) == 1 else ([], 1)


def _drawn(leaders: Sequence[str], keys: Mapping[str, str], case: Case) -> str | None:
    def order(leader: str) -> tuple[bytes, str]:
        lot = md5(f"{case.question_id or ''}{keys[leader]}".encode(errors="replace"), usedforsecurity=False)
        return lot.digest(), case.answers[leader].text or ""

    return min(leaders, key=order, default=None)

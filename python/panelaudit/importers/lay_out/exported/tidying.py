"""Tidies an export's votes in place, so that each speaker has a name, and one vote on each thing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from panelaudit.errors import DataError
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.profile import Column
from panelaudit.importers.lay_out.exported.pairing import OVERALL, shared_criteria
from panelaudit.importers.lay_out.exported.votes import Record, Vote
from panelaudit.importers.read.exports import Export
from panelaudit.importers.settings import Settings
from panelaudit.wording import DEFAULT_TASK_CLASS, listed

_MAX_VALUES = 1000  # This many values are enough to tell labels from texts.


def tidy(records: list[Record], export: Export, settings: Settings, left_out: Counter[str]) -> list[str]:
    """Tidies the votes and returns notes on what it assumed. What it removes is counted in `left_out`."""
    _take_out_texts(records, left_out)
    _name_judges(records)
    groups = by_item(records, export)
    for group in groups:
        left_out["scores that a later one replaces"] += _keep_the_latest(group)
    notes = [] if {"answer", "models"} & settings.columns.keys() else _join_criteria(records, settings)
    if settings.expected_task_class:
        _keep_only(settings.expected_task_class, records, left_out)
    _keep_chosen_labels(settings.columns.get("gold", ""), records, left_out)
    for group in groups:
        _number_repeated_speakers(group)
    if export.part_id and any("group_id" in record.item for record in records):
        for record in records:
            record.item.setdefault("group_id", record.item["id"])
    if len(export.votes) > 1 and export.repeated_ids == "same":
        # Each record was one vote, so one that has lost it says nothing.
        records[:] = [record for record in records if record.votes]
    return notes


def keep(records: Sequence[Record], stays: Callable[[Vote], bool]) -> int:
    """Removes the votes for which `stays` is false, and returns how many it removed."""
    n_gone = 0
    for record in records:
        staying = list(filter(stays, record.votes))
        n_gone += len(record.votes) - len(staying)
        record.votes[:] = staying
    return n_gone


def criteria_of(records: Sequence[Record]) -> tuple[list[str], list[str]]:
    """Gives the criteria that have verdicts, and those that have labels."""
    found = dict.fromkeys((vote.is_from_person, vote.criterion) for vote in _votes(records))
    judged = [criterion for is_from_person, criterion in found if not is_from_person]
    return judged, [criterion for is_from_person, criterion in found if is_from_person]


def profiles(records: Sequence[Record], are_from_people: bool) -> dict[str, Column]:
    """Profiles the people's votes, or the judges', as one column for each criterion."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for vote in _votes(records):
        if (
            vote.is_from_person == are_from_people
            and vote.value
            and len(counts[vote.criterion]) < _MAX_VALUES
        ):
            counts[vote.criterion][vote.value] += 1
    return {criterion: Column(criterion, criterion, own, []) for criterion, own in counts.items()}


def _votes(records: Sequence[Record]) -> Iterator[Vote]:
    return (vote for record in records for vote in record.votes)


def by_item(records: Sequence[Record], export: Export) -> list[list[Record]]:
    if export.repeated_ids != "same":
        return [[record] for record in records]
    groups = defaultdict(list)
    for record in records:
        groups[record.item["id"]].append(record)
    return list(groups.values())


def _take_out_texts(records: Sequence[Record], left_out: Counter[str]) -> None:
    """Removes comments and timings, which tools store just like verdicts.

    A judge's comment becomes the explanation of its verdicts.
    """
    others = {
        (are_from_people, criterion): column
        for are_from_people in (True, False)
        for criterion, column in profiles(records, are_from_people).items()
        if _is_comment(column) or (column.is_measure and len(column.counts) > 10)
    }
    if not others:
        return
    for record in records:
        taken = [vote for vote in record.votes if (vote.is_from_person, vote.criterion) in others]
        record.votes[:] = [
            vote for vote in record.votes if (vote.is_from_person, vote.criterion) not in others
        ]
        for vote in taken:
            column = others[vote.is_from_person, vote.criterion]
            is_reason = not vote.is_from_person and column.says(names.EXPLANATIONS | names.NOTES)
            if not (is_reason and _explain(record, vote)):
                left_out[f"the {'numbers' if column.scores else 'texts'} in {vote.criterion}"] += 1


def _is_comment(column: Column) -> bool:
    if column.says(names.EXPLANATIONS | names.NOTES):
        return column.is_wordy or not column.is_verdicts
    # A choice may be a whole sentence, but then it recurs.
    return column.is_wordy and not column.is_verdicts and 2 * len(column.counts) > column.counts.total()


def _explain(record: Record, reason: Vote) -> bool:
    """Gives the text to the same judge's verdicts, and tells whether there were any."""
    verdicts = [vote for vote in record.votes if not vote.is_from_person and vote.speaker == reason.speaker]
    for vote in verdicts:
        vote.explanation = vote.explanation or reason.value
    return bool(verdicts)


def _name_judges(records: Sequence[Record]) -> None:
    """Names the unnamed judges. MLflow files a failed call under its scorer's name, and not its model's."""
    speakers = defaultdict(set)
    for vote in _votes(records):
        vote.criterion = vote.criterion or OVERALL
        if not vote.is_from_person and vote.speaker not in ("", vote.criterion):
            speakers[vote.criterion].add(vote.speaker)
    for vote in _votes(records):
        if not vote.is_from_person and vote.speaker in ("", vote.criterion):
            known = speakers[vote.criterion]
            vote.speaker = min(known) if vote.error and len(known) == 1 else "judge"


def _keep_the_latest(group: Sequence[Record]) -> int:
    """Keeps each speaker's latest vote on a criterion, and returns how many votes it removed.

    Unnamed votes all stay, since they may be different people's.
    """

    def slot_of(vote: Vote) -> tuple[bool, str, str] | None:
        return (vote.is_from_person, vote.criterion, vote.speaker) if vote.time and vote.speaker else None

    latest = {slot_of(vote): vote for vote in sorted(_votes(group), key=lambda vote: vote.time)}
    return keep(group, lambda vote: slot_of(vote) is None or latest[slot_of(vote)] is vote)


def _join_criteria(records: Sequence[Record], settings: Settings) -> list[str]:
    """Merges names that mean one criterion. If several of them are judges' names, each names its judge."""
    judged, labelled = criteria_of(records)
    shared = shared_criteria(judged, labelled)
    # The items that a policy routes have no labels, so the policy must tell what the names meant.
    if known := [name for name in judged if name in settings.expected_models]:
        shared = {settings.expected_task_class or OVERALL: (known, [])}
    notes = []
    for criterion, (judges, people) in shared.items():
        verdicts = [vote for vote in _votes(records) if not vote.is_from_person and vote.criterion in judges]
        n_speakers = Counter(name for name, _ in {(vote.criterion, vote.speaker) for vote in verdicts})
        for vote in verdicts if len(judges) > 1 or known else ():
            has_rivals = n_speakers[vote.criterion] > 1
            vote.speaker = f"{vote.criterion} ({vote.speaker})" if has_rivals else vote.criterion
        for vote in _votes(records):
            if vote.criterion in (people if vote.is_from_person else judges):
                vote.criterion = criterion
        taken = f"{listed(judges)} for verdicts"
        if people:
            taken += f", and {listed(people)} for people's labels"
        notes.append(f"these names were taken to mean one criterion: {taken}")
    return notes


def _keep_only(criterion: str, records: Sequence[Record], left_out: Counter[str]) -> None:
    """Keeps only one criterion's votes, since a policy must never route by the verdicts on another."""
    judged, _ = criteria_of(records)
    if criterion not in judged:
        if criterion == DEFAULT_TASK_CLASS or not judged:
            return
        raise DataError(f"the policy is for {criterion}, but the verdicts are on {listed(judged)}")
    left_out["verdicts and labels on other criteria"] += keep(
        records, lambda vote: vote.criterion == criterion
    )


def _keep_chosen_labels(gold: str, records: Sequence[Record], left_out: Counter[str]) -> None:
    """Drops other criteria's labels once the gold is chosen, or they could pass for raters or judges."""
    judged, labelled = criteria_of(records)
    chosen = [name for name in labelled if gold == f"{name} (human)" or (gold == name and name not in judged)]
    if chosen:
        n_gone = keep(records, lambda vote: not vote.is_from_person or vote.criterion in chosen)
        left_out["labels on other criteria"] += n_gone


def _number_repeated_speakers(group: Sequence[Record]) -> None:
    """Numbers repeated speakers, since people may share an account and a model may vote twice."""
    n_met: Counter[tuple[bool, str, str]] = Counter()
    for vote in _votes(group):
        vote.speaker = vote.speaker or "human"
        slot = vote.is_from_person, vote.criterion, vote.speaker
        n_met[slot] += 1
        if n_met[slot] > 1:
            vote.speaker += f" #{n_met[slot]}"

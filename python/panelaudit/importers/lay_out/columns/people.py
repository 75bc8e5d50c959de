"""Finds people's labels: a gold, a column for each rater, or a list of votes."""

import re
from collections.abc import Sequence

from panelaudit.files.tables.headers import NAMES, REPLIES
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.draft import Draft, preferring
from panelaudit.importers.lay_out.columns.profile import Column

# If no column is plainly the gold, one of these is, provided that it has the same values as the answers.
MAYBE_GOLDS = ("label", "answer", "answer_key", "key", "correct", "actual", "final_label")

_GOLDS = NAMES["gold"]
_NO_LABELS = (
    names.COMPARISONS | names.FLAGS | names.NOTES | names.EXPLANATIONS | {"needs", "confidence", "id", "name"}
)
_VERSION = re.compile(r"(?:^|_)(?:prompt\d*|v\d+)(?:_|$)")
_COMPANIONS = {"confidence", "conf", *names.EXPLANATIONS}
_AGREEING = {"agree", "disagree"}
_NO_TOPIC = names.PEOPLE | names.MAYBE_PEOPLE | names.TRUTH | names.VALUES | names.SUMMARIES | {"judge", "is"}


def is_human(column: Column) -> bool:
    if "human" in column.words:
        is_named = not names.names_a_model(column.label)
    else:
        is_named = column.says(names.PEOPLE | names.MAYBE_PEOPLE) and not column.is_judge_named
    return is_named and not (column.says(_NO_LABELS) or column.is_measure)


def is_truth(column: Column) -> bool:
    is_named = column.says(names.TRUTH) and not (column.is_judge_named or column.says(_NO_LABELS))
    return column.header in _GOLDS or (is_named and not (column.is_wordy or column.is_measure))


def topic_of(column: Column) -> tuple[str, ...]:
    """The words of a name that say what was labelled, as `tone` does in `human_tone_2`."""
    return tuple(
        word for word in column.words if word not in _NO_TOPIC and len(word) > 1 and not word.isdigit()
    )


def set_references_aside(draft: Draft) -> None:
    """Passes over a gold-named column that is really a reference text which the judges were shown."""
    others = draft.judges or [each for each in draft.candidates() if not (is_human(each) or is_truth(each))]
    if not (draft.settings.is_open_form or draft.layout.column("options")):
        for column in draft.find(
            _GOLDS, lambda each: bool(each.counts) and not (each.is_few or is_human(each))
        ):
            if are_verdicts_on(column, others, draft):
                draft.passed_over.add(column.name)


def take_people(draft: Draft) -> None:
    if draft.layout.criteria:
        return
    free = [column for column in draft.free() if column.name not in draft.passed_over]
    people = [column for column in free if is_human(column) or is_truth(column)]
    others = draft.judges or [column for column in draft.candidates() if column not in people]
    # People who agree or disagree with a judge grade it, and give no label of their own.
    grades = [
        each for each in people if each.keys and each.keys.keys() <= _AGREEING and not each.share_in(others)
    ]
    draft.give("grade", grades[:1] if not draft.is_questions else [])
    people = [column for column in people if column not in draft.of("grade")]
    if not (draft.is_questions or any(other.is_verdicts for other in others) or draft.find(REPLIES)):
        # Models may be called `rater_1` and `rater_2`, where no other column can be one.
        others = [*others, *(column for column in people if column.says(names.MAYBE_PEOPLE))]
        people = [column for column in people if column not in others]
    chosen = _with_fellow_raters(_labels_on_what_is_judged(people, others, draft.settings.has_scores), people)
    raters = [column for column in chosen if is_human(column) and not column.says(names.SUMMARIES)]
    if any(rater.header not in _GOLDS and (len(raters) > 1 or _is_numbered(rater)) for rater in raters):
        draft.give("raters", raters)
        chosen = [column for column in chosen if column not in raters]
        if len(others) > 1:
            chosen += draft.find(("final_label", "label"), lambda column: column.share_in(raters) >= 0.5)
    if chosen and "gold" not in draft.layout.fields:
        surest = min(map(_rank, chosen))
        draft.give("gold", [draft.one_of("gold", [column for column in chosen if _rank(column) == surest])])
    draft.passed_over |= {column.name for column in people}
    take_votes(draft)


def take_votes(draft: Draft) -> None:
    """Takes a gold column of lists as people's votes. In open form, a list holds accepted answers instead."""
    for gold in draft.of("gold"):
        has_repeats = any(len(set(items)) < len(items) for items in gold.lists)
        are_votes = gold.is_verdicts and (
            is_human(gold) or gold.is_two_sided or (has_repeats and gold.is_few)
        )
        if are_votes and any(len(items) > 1 for items in gold.lists) and not draft.settings.is_open_form:
            draft.layout.fields["votes"] = draft.layout.fields.pop("gold")


def take_label(draft: Draft) -> None:
    """Takes `label` as the gold if the table has judges and no other labels."""
    if draft.judges and not draft.labels:
        draft.take("gold", ("label",))
        take_votes(draft)


def take_unnamed_gold(draft: Draft) -> None:
    """Takes a column such as `answer` or `key` as the gold, if no column's name marks it as the labels."""

    def fits(column: Column) -> bool:
        if column.header == "answer":
            is_beside_predictions = all(judge.header.startswith(("pred", "model_")) for judge in judges)
            return _may_be_key(column, judges) and (is_beside_predictions or not draft.layout.column("model"))
        # These may hold the judges' combined verdict, or say whether it was right, and so are not labels.
        is_derived = (column.header == "correct" and column.is_two_sided) or (
            column.header == "final_label" and len(judges) > 1
        )
        return not (is_derived or draft.layout.column("model")) and column.share_in(judges) >= 0.5

    if (judges := draft.judges) and not draft.labels:
        draft.take("gold", MAYBE_GOLDS, fits)
        take_votes(draft)


def _may_be_key(answer: Column, judges: Sequence[Column]) -> bool:
    """Whether `answer` may be the gold. Beside verdicts, it is more often the output that was judged."""
    if any(judge.is_verdict_named for judge in judges):
        return answer.is_few and not answer.is_wordy and answer.is_spelled_like(judges)
    return not all(judge.is_few for judge in judges) or (
        answer.share_in(judges) >= 0.5 and not answer.is_wordy
    )


def shows_as_judge(column: Column, draft: Draft) -> bool:
    """Whether it has a confidence or a reason of its own, or is named after a prompt's version."""
    own = set(column.words)
    if any(own < set(other.words) <= own | _COMPANIONS for other in draft.columns):
        return True
    return column.is_two_sided and bool(_VERSION.search(column.header))


def are_verdicts_on(reference: Column, others: Sequence[Column], draft: Draft) -> bool:
    """Whether the other columns judge an output, rather than try to give the answer in `reference`."""
    verdicts = [
        other
        for other in others
        if (other.is_few or (other.scores and other.says(names.ROLES | names.SCORES)))
        and not (other.is_measure or other.header in NAMES["grade"])
        and other.quoting(reference) < 0.1
        and not (reference.scores and (other.is_graded or draft.settings.has_scores))
    ]
    sides = [other for other in verdicts if other.is_two_sided]
    of_models = [
        side
        for side in sides
        if names.names_a_model(side.label) and names.split_part(side.label)[1] != "grade"
    ]
    if of_models or any(other.is_verdict_named for other in verdicts):
        return True
    attempts = [
        other
        for other in others
        if other not in verdicts and (other.is_judge_named or other.quoting(reference))
    ]
    if len(attempts) > 1 or any(
        attempt.is_judge_named and attempt.header not in REPLIES for attempt in attempts
    ):
        return False
    is_named = any(other.is_judge_named or other in draft.judges for other in sides)
    is_named |= "reference" in reference.words and any(shows_as_judge(side, draft) for side in sides)
    return is_named or (len(sides) > 1 and not draft.find(NAMES["model"]))


def _labels_on_what_is_judged(
    people: Sequence[Column], others: Sequence[Column], has_scores: bool
) -> list[Column]:
    """Picks the human columns that label what the judges judge, since people may have labelled more."""
    verdicts = [other for other in others if other.is_verdicts and not other.is_measure]
    verdicts = preferring(verdicts, lambda other: other.is_judge_named or other.header in NAMES["answer"])
    met = [column for column in people if any(are_alike(verdict, column) for verdict in verdicts)]
    if not met:
        # A column with many classes does not look like verdicts, but it counts if another column shares its
        # values.
        shared = [
            each
            for each in people
            if not each.is_verdicts and any(other.share_in([each]) >= 0.5 for other in others)
        ]
        plain = [
            column
            for column in people
            if column.header in _GOLDS or (is_human(column) and not topic_of(column))
        ]
        labels = [column for column in people if is_human(column) and column.is_verdicts]
        return (
            (labels if any(verdict.is_judge_named for verdict in verdicts) else [])
            or plain
            or labels
            or shared
        )
    # Where people checked a judge, the dataset's own key may lie beside their labels.
    leaders = preferring(preferring(met, is_human), lambda column: column.is_graded == has_scores)
    leader = min(leaders, key=lambda column: (bool(topic_of(column)), _rank(column)))
    topics = {(), topic_of(leader)}
    # If the extra words are not criteria, as in `human_ana` and `human_ben`, they name the raters.
    are_named = not is_human(leader) or (bool(topic_of(leader)) and not leader.says(names.QUALITIES))
    return [
        column
        for column in met
        if are_alike(column, leader)
        and (
            topic_of(column) in topics
            or (are_named and is_human(column) and not column.says(names.QUALITIES))
        )
    ]


def _with_fellow_raters(chosen: Sequence[Column], people: Sequence[Column]) -> list[Column]:
    """Adds the rest of a numbered series, so that `human_2` goes with `human_1` whatever it holds."""

    def without_number(column: Column) -> list[str]:
        return [word for word in column.words if not word.isdigit()]

    series = [without_number(column) for column in chosen if _is_numbered(column)]
    return [
        each for each in people if each in chosen or (_is_numbered(each) and without_number(each) in series)
    ]


def are_alike(one: Column, other: Column) -> bool:
    if one is other or (one.is_graded and other.is_graded):
        return True
    return (
        one.is_verdicts
        and other.is_verdicts
        and one.is_graded == other.is_graded
        and one.share_in([other]) >= 0.5
    )


def _is_numbered(column: Column) -> bool:
    return any(word.isdigit() or len(word) == 1 for word in column.words)


def _rank(column: Column) -> tuple[int, bool]:
    """Ranks a column as a candidate for the gold. Lower is likelier."""
    place = _GOLDS.index(column.header) if column.header in _GOLDS else len(_GOLDS)
    return place, not column.says(names.SUMMARIES)

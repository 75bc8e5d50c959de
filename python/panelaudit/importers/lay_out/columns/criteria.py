"""Several criteria in columns, such as `tone_judge` and `tone_human`. Each becomes a task class."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from panelaudit.errors import Hint, UsageError
from panelaudit.importers import option_values
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.companions import COMPANIONS
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.neighbours import twins
from panelaudit.importers.lay_out.columns.people import is_human, is_truth, take_people, topic_of
from panelaudit.importers.lay_out.columns.profile import Column
from panelaudit.importers.lay_out.layout import Layout
from panelaudit.wording import listed

Topic = tuple[str, ...]

_OVERALL = "overall"
_TOTALS = frozenset(("total", "sum", "mean", "average"))


def take_criteria(draft: Draft, lay_out: Callable[[Draft], None]) -> None:
    """`lay_out` finds the verdicts and labels among one criterion's columns."""
    asked = draft.settings.columns.get("criteria")
    if draft.judges or asked == "" or draft.settings.expected_task_class:
        return
    if any(column.criterion for column in draft.columns):
        groups = _as_exported(draft, option_values.names(asked or ""))
    else:
        topics = (
            [tuple(names.words_of(name)) for name in option_values.names(asked)] if asked else _topics(draft)
        )
        groups = _grouped(draft, topics)
    grouped = {column.name for columns in groups.values() for column in columns}
    shared = [each for each in draft.candidates() if each.name not in grouped and _describes_whole_call(each)]
    parts = {name: _part(draft, [*columns, *shared], lay_out) for name, columns in groups.items()}
    parts = {name: part for name, part in parts.items() if part.has_answers}
    if asked and not parts:
        raise UsageError(
            f"no column of verdicts is named after {asked}", hints=[Hint(map={"criteria": asked})]
        )
    if not parts:
        return
    draft.passed_over |= grouped
    rest = [column for column in draft.candidates() if not (column.criterion or column.says(_TOTALS))]
    overall = (
        _part(draft, rest, lay_out, is_criterion=False)
        if any(_is_label(column) for column in rest) and "gold" not in draft.layout.fields
        else Layout()
    )
    if overall.has_answers and not asked:
        parts.setdefault(_OVERALL, overall)
    _release_stray_confidences(list(parts.values()), draft)
    draft.layout.criteria, draft.layout.has_verdicts = parts, True
    if not any(
        part.column("gold") or part.column("raters") or part.column("votes") for part in parts.values()
    ):
        _take_lone_label(draft, list(filter(_is_label, rest)))


def take_labelled_criteria(draft: Draft) -> None:
    """Finds the criteria in a table of questions, which has labels on each criterion but no verdicts."""
    labels = [column for column in draft.candidates() if _is_label(column) and topic_of(column)]
    topics = list(dict.fromkeys(map(topic_of, labels)))
    is_settled = draft.layout.fields.keys() & {"gold", "raters", "votes"} or draft.settings.judges
    if len(topics) > 1 and any(label.says(names.QUALITIES) for label in labels) and not is_settled:
        for name, columns in _grouped(draft, topics).items():
            part = Draft(draft.sheet, columns, draft.settings, True)
            take_people(part)
            draft.layout.criteria[name] = part.layout


def _release_stray_confidences(parts: Sequence[Layout], draft: Draft) -> None:
    """Frees a confidence that names no judge, unless every criterion has a confidence.

    A judge that states its confidence does so on each criterion. A lone `overall_confidence` is more likely
    that of the system which was judged.
    """
    if all("confidence" in set(part.fields).union(*part.models.values()) for part in parts):
        return
    unowned = {column.name for column in draft.columns if not column.is_judge_named}
    for part in parts:
        if (column := part.column("confidence")) in unowned:
            part.release(column or "")
        for model, own in part.models.items():
            column = own.get("confidence", "")
            if column in unowned and not set(names.words_of(model)) <= set(names.words_of(column)):
                del own["confidence"]


def _describes_whole_call(column: Column) -> bool:
    """Whether the column describes a whole call, such as its failure, and so applies to every criterion."""
    words = [word for word in column.words if word not in names.JUDGES]
    is_explanation = column.is_wordy and bool(words) and names.EXPLANATIONS.issuperset(words)
    return not column.criterion and (
        is_explanation or words == ["status"] or bool(names.failure_field(words))
    )


def _is_label(column: Column) -> bool:
    return (is_human(column) or is_truth(column)) and column.is_verdicts


def _topics(draft: Draft) -> list[Topic]:
    """Returns the criteria that the column names suggest, or none unless there are several."""
    columns = [
        each for each in draft.candidates() if each.is_verdicts and not (each.is_measure or each.is_wordy)
    ]
    labels = [column for column in columns if is_human(column)] or list(filter(_is_label, columns))
    verdicts = [
        each for each in columns if not (_is_label(each) or each.says(names.COMPARISONS | names.FLAGS))
    ]
    labelled = [topic for topic in dict.fromkeys(map(topic_of, labels)) if topic and _having(topic, verdicts)]
    labelled = _without_totals([*dict.fromkeys([*labelled, *_twin_topics(columns)])])
    if labels and not labelled:
        return []
    qualities = ((word,) for column in verdicts for word in column.words if word in names.QUALITIES)
    unlabelled = [
        topic for topic in dict.fromkeys(qualities) if not any(topic[0] in each for each in labelled)
    ]
    has_overall = any(not topic_of(label) for label in labels) and any(
        each.is_judge_named and not any(_having(topic, [each]) for topic in (*labelled, *unlabelled))
        for each in verdicts
    )
    # With no labels to go by, a verdict on the whole outranks those on its parts.
    is_outranked = not labels and any(
        not each.says(names.QUALITIES) and each.is_verdict_named for each in verdicts
    )
    topics = [*labelled, *unlabelled]
    return topics if len(topics) + has_overall > 1 and not is_outranked else []


def _twin_topics(columns: Sequence[Column]) -> list[Topic]:
    """Finds topics that have both a judge's and a human column, even if they contain a word like `match`."""
    topics = [topic for _, _, topic in twins(columns) if not _only_numbers_speakers(topic)]
    known = {topic_of(column) for column in columns if is_human(column)}
    return [topic for topic in topics if names.PEOPLE.intersection(topic) or not _is_among(topic, known)]


def _only_numbers_speakers(topic: Topic) -> bool:
    """Whether the topic is a lone number or letter, which in `judge_1` and `human_1` names no criterion."""
    words = [word for word in topic if word not in names.VALUES]
    return len(words) < 2 and all(word.isdigit() or len(word) == 1 for word in words)


def _is_among(topic: Topic, topics: Iterable[Topic]) -> bool:
    """Whether the topic is in `topics`, ignoring value words, so that `tone_score` counts as `tone`."""
    return tuple(word for word in topic if word not in names.VALUES) in topics


def _without_totals(topics: Sequence[Topic]) -> list[Topic]:
    """Drops topics such as `total`, since the sum or mean of several criteria is not another criterion."""
    own = [topic for topic in topics if _TOTALS.isdisjoint(topic)]
    return own if len(own) > 1 else list(topics)


def _having(topic: Topic, columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if set(topic) <= set(column.words)]


def _grouped(draft: Draft, topics: Sequence[Topic]) -> dict[str, list[Column]]:
    """Groups the columns by criterion, and removes the criterion's words from their labels.

    A column that fits several topics goes to the longest.
    """
    groups: dict[str, list[Column]] = {"_".join(topic): [] for topic in topics}
    for column in draft.candidates():
        if own := [topic for topic in topics if _having(topic, [column])]:
            topic = max(own, key=len)
            label = names.without(column.label, [*topic, *_rest_of_topic(column, topic, draft)])
            groups["_".join(topic)].append(replace(column, label=label or "verdict"))
    return groups


def _rest_of_topic(column: Column, topic: Topic, draft: Draft) -> list[str]:
    """The words that spell the topic out, as `source` does in `judge_cites_source` beside `human_cites`.

    They name a judge instead if another column has them, or if the topic has several judges.
    """
    others = [each for each in draft.candidates() if each is not column]
    rivals = [each for each in _having(topic, others) if each.says(names.ROLES) and each.is_verdicts]
    if rivals or not (column.is_verdicts and column.words[0] in names.ROLES):
        return []
    ending = column.words[max(map(column.words.index, topic)) + 1 :]
    rest = [word for word in ending if word not in names.VALUES | names.MEASURES | names.FLAGS]
    is_a_name = names.names_a_model(column.label) or any(each.says(set(rest)) for each in others)
    return [] if is_a_name or not all(word.isalpha() and len(word) > 2 for word in rest) else rest


def _as_exported(draft: Draft, asked: Sequence[str]) -> dict[str, list[Column]]:
    groups: dict[str, list[Column]] = {}
    for column in draft.free():
        if column.criterion and (not asked or column.criterion in asked):
            groups.setdefault(column.criterion, []).append(column)
    return groups


def _part(
    draft: Draft, columns: Sequence[Column], lay_out: Callable[[Draft], None], is_criterion: bool = True
) -> Layout:
    if not any(each.is_verdicts and not (each.lists or each.is_wordy or _is_label(each)) for each in columns):
        return Layout()
    fields = draft.layout.fields.keys() & {"gold", "raters", *COMPANIONS}
    settled: dict[str, list[str]] = {name: [] for name in fields}
    verdicts = [column for column in columns if column.is_verdicts and not column.is_measure]
    # Beside criteria with scores, this one may be a plain yes or no.
    is_pass_or_fail = all(map(_has_two_sides, verdicts)) and any(
        column.is_graded and not column.is_measure for column in draft.candidates()
    )
    settings = replace(draft.settings, scale=None, pass_at=None) if is_pass_or_fail else draft.settings
    layout = Layout(settled, is_pass_or_fail=is_pass_or_fail)
    part = Draft(draft.sheet, list(columns), settings, False, layout, is_part=True, is_criterion=is_criterion)
    lay_out(part)
    part.layout.fields = {name: own for name, own in part.layout.fields.items() if own}
    return part.layout


def _has_two_sides(column: Column) -> bool:
    """Whether the column is pass or fail.

    One that holds only 1s may be the lowest score on a scale instead.
    """
    return column.is_two_sided and column.scores.keys() <= {0, 1} and column.scores.keys() != {1}


def _take_lone_label(draft: Draft, labels: Sequence[Column]) -> None:
    """Places a label column whose name gives no criterion, and asks the user if there are several."""
    criteria = list(draft.layout.criteria)
    if not labels or "gold" in draft.layout.fields:
        return
    gold = labels[0].name
    if len(criteria) == 1:
        draft.give("gold", labels[:1])
        return
    readings = [
        Hint(f"if it labels {name}, and the others can wait", map={"criteria": name, "gold": gold})
        for name in criteria
    ]
    readings.append(Hint("if it labels all of them", map={"gold": gold}))
    readings.append(Hint("if it labels none of them", map={"gold": ""}))
    raise draft.ambiguity(
        f"there are verdicts on {listed(criteria)}, and {gold} labels only one thing", readings
    )

"""Finds the columns of verdicts or answers: those that hold what the labels hold, or what each other holds."""

import re
from collections.abc import Sequence

from panelaudit.errors import Hint
from panelaudit.files.tables.headers import (
    ANSWER_FIELDS,
    CRITERIA,
    INDEX,
    MODEL_LABELS,
    NAMES,
    REPLIES,
    SCORES,
)
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.draft import Draft, preferring
from panelaudit.importers.lay_out.columns.people import MAYBE_GOLDS, is_human, is_truth
from panelaudit.importers.lay_out.columns.profile import Column
from panelaudit.rules.judging import given_scores
from panelaudit.rules.labels import one_spelling
from panelaudit.wording import listed

_FEW_ROWS = 20
_SCORES_READ = 100
_LEAST_KAPPA = 0.4  # A column that follows the labels less than this may well be about something else.
_OF_ANSWERS = {header for name in ANSWER_FIELDS[2:] for header in NAMES[name]} | {*MODEL_LABELS, *CRITERIA}
_DERIVED = names.SUMMARIES | names.COMPARISONS
_TEXTS = names.NOTES | names.EXPLANATIONS | {*names.REFERENCES, "question", "input", "text"}


def take_judges(draft: Draft) -> None:
    if draft.judges or draft.layout.criteria:
        return
    documented = draft.find(answer_headers(draft), lambda column: column.name not in draft.passed_over)
    candidates = [column for column in draft.candidates() if _may_answer(column, draft)]
    labels = draft.labels or [column for column in draft.find(MAYBE_GOLDS) if len(candidates) > 1][:1]
    if not draft.labels and any(column not in labels for column in documented):
        documented = [column for column in documented if column.header != "label"]
    fitting = _fitting([column for column in candidates if column not in labels], labels, draft)
    others = [column for column in fitting if column not in documented and not _is_last_resort(column, draft)]
    if labels and all(label.is_verdicts for label in labels):
        documented = preferring(documented, lambda column: column in fitting or column in labels)
    elif any(column.says(names.ROLES) for column in draft.columns):
        documented = preferring(documented, lambda column: column.is_verdicts)
    chosen = _with_documented(others, documented[:1], draft)
    if not chosen and not _has_grades_only(draft):
        chosen = preferring(fitting, lambda column: column.is_judge_named)
    draft.judges = _on_the_labels(_without_flags(_one_for_each_judge(chosen, draft), draft), draft)
    _ask_about_lists(draft)
    left = (
        column for column in candidates if column not in draft.judges and not _is_last_resort(column, draft)
    )
    draft.layout.doubtful = [
        column.name
        for column in left
        if column in fitting
        and not _has_namesake(column, draft.judges)
        or (
            column.is_judge_named
            and column.is_verdicts
            and not column.says(names.QUALITIES)
            and not _has_namesake(column, draft.judges)
        )
    ]


def answer_headers(draft: Draft) -> tuple[str, ...]:
    """Beside a gold, `answer` comes first, unless judges speak: then it is what they judged."""
    is_judged = any(
        column.says(names.ROLES) or column.header in ("rater", "verdict") for column in draft.columns
    )
    scores = SCORES if draft.settings.has_scores else ()
    first = ("answer",) if draft.labels and not is_judged else ()
    last = ("grade",) if any(map(is_human, draft.labels)) or is_judged else ()
    return (*scores, *first, *NAMES["answer"], *REPLIES, "label", *SCORES, *last)


def _may_answer(column: Column, draft: Draft) -> bool:
    if column.is_measure or column.lists or column.header in _OF_ANSWERS or column.says(names.COMPARISONS):
        return False
    if (
        column.name == INDEX
        or column.header.endswith("_id")
        or re.fullmatch(r"(?:column|unnamed)_\d+", column.header)
    ):
        return False
    if names.split_part(column.label)[1] == "confidence" or _holds_systems(column, draft):
        return False
    is_text = column.is_wordy or not column.is_verdicts
    return not (is_text and column.says(_TEXTS) and not _is_a_models_own(column, draft))


def _holds_systems(column: Column, draft: Draft) -> bool:
    """Whether verdicts name the column, as they do `model_a`, which holds what was compared."""
    naming = [other for other in draft.columns if other.is_few and one_spelling(column.label) in other.keys]
    is_compared = bool(naming) and column not in naming and not column.share_in(naming)
    return is_compared or (
        column.is_few and all(map(names.names_a_model, column.values)) and not column.share_in(draft.labels)
    )


def _is_a_models_own(column: Column, draft: Draft) -> bool:
    """`grok-reasoning` is a model, and `gpt_reasoning` beside `gpt` is what that model wrote."""
    others = [other for other in draft.columns if other is not column]
    return (
        names.names_a_model(column.label)
        and not column.says(names.NOTES)
        and not _has_namesake(column, others)
    )


def _judge_of(column: Column) -> tuple[str, ...]:
    """The words of a name that say whose column it is. There are none in `judge_score` or `verdict`."""
    said = (
        names.VALUES
        | names.EXPLANATIONS
        | {*names.OUTPUTS, "judge", "llm", "model", "predicted", "pred", "correct"}
    )
    return tuple(word for word in column.words if word not in said)


def _has_namesake(column: Column, others: Sequence[Column]) -> bool:
    return any(_judge_of(other) == _judge_of(column) for other in others)


def _fitting(candidates: Sequence[Column], labels: Sequence[Column], draft: Draft) -> list[Column]:
    labels = [label for label in labels if label.counts]
    if scale := draft.settings.scale:
        return [
            each
            for each in candidates
            if _gives_scores(each, scale) or (each.is_judge_named and each.is_wordy)
        ]
    if labels and not all(label.is_few for label in labels):
        return _open_answers(candidates, [*labels, *candidates], draft)
    shared = [each for each in candidates if each.share_in(labels) >= (0.8 if each.scores else 0.5)]
    named = [each for each in candidates if each.is_judge_named]
    scored = [
        each
        for each in candidates
        if each.scores and (each in named or each.says(frozenset(SCORES)) or draft.settings.pass_at)
    ]
    replies = [each for each in named if each.is_wordy and each.mentioning(labels) >= 0.8]
    found = [each for each in candidates if each in (*shared, *scored, *replies)]
    if labels and found:
        return found
    # There are no labels yet, or they are spelled in another way than the verdicts.
    few = [each for each in candidates if each.is_few]
    are_verdicts = [
        each for each in few if each in named or each.share_in(few) >= 0.5 or (labels and each.is_two_sided)
    ]
    found = [each for each in candidates if each in (*are_verdicts, *scored)]
    return (
        found
        if any(each in named for each in found) or (found and labels)
        else found
        + _open_answers([each for each in candidates if each not in found], candidates, draft) * (not found)
    )


def _open_answers(candidates: Sequence[Column], others: Sequence[Column], draft: Draft) -> list[Column]:
    def answers(column: Column) -> bool:
        rivals = [other for other in others if other is not column]
        if column.is_few and column.is_two_sided:
            return any(column.share_in([label]) >= 0.5 for label in draft.labels)
        if column.is_judge_named or draft.sheet.n_rows < _FEW_ROWS and not draft.find(answer_headers(draft)):
            return True
        return any(column.agreement(rival) for rival in rivals) or any(
            column.quoting(label) >= 0.3 for label in draft.labels
        )

    return list(filter(answers, candidates))


def _gives_scores(column: Column, scale: Sequence[float]) -> bool:
    texts = dict(column.values.most_common(_SCORES_READ))
    scores = given_scores([(text, scale) for text in texts])
    return 2 * sum(n for n, score in zip(texts.values(), scores, strict=True) if score) > sum(texts.values())


def _is_last_resort(column: Column, draft: Draft) -> bool:
    """Whether its name is that of something else which holds verdicts, such as a majority or a tick box."""
    is_tick_box = column.is_two_sided and (
        column.says(names.FLAGS)
        or (column.words[:1] in (["is"], ["has"], ["needs"]) and not column.is_judge_named)
    )
    is_output = not column.is_verdicts and column.says(frozenset(names.OUTPUTS)) and not _judge_of(column)
    return (
        is_tick_box
        or is_output
        or column.says(_DERIVED)
        or column.header in MAYBE_GOLDS
        or _is_grade(column, draft)
    )


def _is_grade(column: Column, draft: Draft) -> bool:
    """`m1_correct` tells whether m1 was right, but beside `human_correct` it is what m1 says."""
    if names.split_part(column.label)[1] != "grade" and column.header not in NAMES["grade"]:
        return False
    is_asked = any(is_human(label) and label.is_two_sided for label in draft.labels) or column.says(
        names.ROLES
    )
    rivals = [
        other for other in draft.candidates() if other is not column and other.is_few and not is_truth(other)
    ]
    return not is_asked or column.header in NAMES["grade"] or _has_namesake(column, rivals)


def _has_grades_only(draft: Draft) -> bool:
    n_graded = sum(names.split_part(column.label)[1] == "grade" for column in draft.free())
    return n_graded > 1 or bool(draft.find(NAMES["grade"]) and not any(map(is_human, draft.labels)))


def _with_documented(others: list[Column], documented: list[Column], draft: Draft) -> list[Column]:
    """Weighs the column with a documented header, such as `verdict`, against the other likely ones."""
    if not (others and documented):
        return others or documented
    (own,) = documented
    has_speakers = bool(draft.layout.column("model")) or any(
        each.header in NAMES["model"] and each.name in draft.passed_over for each in draft.columns
    )
    is_outweighed = any(
        other.is_verdicts
        and (
            other.says(names.ROLES)
            or not own.is_verdicts
            and draft.labels
            and other.share_in(draft.labels) >= 0.5
        )
        for other in others
    )
    if has_speakers and not is_outweighed:
        return documented
    if not own.is_verdicts:
        return others if len(others) > 1 or others[0].is_verdicts else documented
    if own.header in (*MAYBE_GOLDS, *REPLIES):
        return others if len(others) > 1 or others[0].is_judge_named or not draft.labels else documented
    # Beside several judges, a plain `verdict` is what the panel made of it.
    is_panels = (
        sum(other.is_judge_named or other.is_spelled_like([own]) for other in others) > 1
        and not own.is_judge_named
    )
    return [column for column in draft.columns if column in others or (column is own and not is_panels)]


def _one_for_each_judge(columns: Sequence[Column], draft: Draft) -> list[Column]:
    """A judge may have a column for its label, one for its score, and one for its whole reply."""
    wants_scores = draft.settings.has_scores or any(label.is_graded for label in draft.labels)

    def rank(column: Column) -> tuple[bool, bool]:
        return column.is_graded != wants_scores, column.is_wordy

    def is_outranked(column: Column, by: Column) -> bool:
        if _judge_of(column) not in ((), _judge_of(by)):
            return False
        is_copy = (
            _judge_of(column) == _judge_of(by)
            and column.agreement(by) == 1
            and columns.index(by) < columns.index(column)
        )
        return rank(by) < rank(column) or (rank(by) == rank(column) and is_copy)

    return [column for column in columns if not any(is_outranked(column, by) for by in columns)]


def _without_flags(columns: Sequence[Column], draft: Draft) -> list[Column]:
    """Any yes or no could be a verdict. Beside judges that are marked as such, another must behave like one."""
    marked = [column for column in columns if column.says(names.JUDGES) or column.header in NAMES["answer"]]
    sure = marked or [
        column for column in columns if column.is_judge_named or column.is_spelled_like(draft.labels)
    ]

    def is_judge(column: Column) -> bool:
        if not sure or column in sure or column.is_judge_named or not column.is_verdicts:
            return True
        if column.is_spelled_like([*sure, *draft.labels]) and not (marked and _is_ticked(column)):
            return True
        if column.says(names.VALUES - {"pass", "passed"}) and not column.is_graded:
            return True
        is_described = bool(re.search(r"(?:ed|_ok|_hit|_found|_present)$", column.header))
        return not is_described and any(
            column.kappa(other) >= _LEAST_KAPPA for other in (*sure, *draft.labels)
        )

    return list(filter(is_judge, columns))


def _is_ticked(column: Column) -> bool:
    """Whether it is spelled as anything may be: in numbers, as true and false, or as yes and no."""
    return bool(column.scores) or {text.lower() for text in column.values} <= {
        "true",
        "false",
        "yes",
        "no",
        "y",
        "n",
    }


def _on_the_labels(columns: list[Column], draft: Draft) -> list[Column]:
    """Verdicts on single criteria are not verdicts on an overall label."""
    by_criterion = [column for column in columns if column.says(names.QUALITIES) and column.is_verdicts]
    qualities = {word for column in by_criterion for word in column.words if word in names.QUALITIES}
    labelled = {word for label in draft.labels for word in label.words}
    on_label = [column for column in by_criterion if not labelled.isdisjoint(qualities & set(column.words))]
    overall = [column for column in columns if column not in by_criterion or column in on_label]
    if overall or len(qualities) < 2 or not draft.labels:
        return overall or columns
    all_names = ",".join(column.name for column in columns)
    readings = [
        Hint(f"if the labels are of {column.name}", map={"models": column.name}) for column in columns
    ]
    readings.append(Hint("if each is a judge of the same thing", map={"models": all_names}))
    shown = listed(column.name for column in columns)
    raise draft.ambiguity(
        f"{shown} judge different things, and {draft.labels[0].name} labels only one", readings
    )


def _ask_about_lists(draft: Draft) -> None:
    """The verdicts in a list that names no judges may be one judge's, in two orders."""
    columns = [judge.name for judge in draft.judges]
    if len(columns) > 1 and len({re.sub(r"\.\d+\.", ".", name) for name in columns}) == 1:
        readings = [Hint("if each is another judge's", map={"model": "", "models": ",".join(columns)})]
        if len(columns) == 2:
            orders = {"answer": columns[0], "swapped_answer": columns[1]}
            readings.append(Hint("if the second is of the pair the other way round", map=orders))
        raise draft.ambiguity(f"{listed(columns)} hold verdicts, and no name says whose", readings)

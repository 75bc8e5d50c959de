"""Chooses the columns of verdicts or answers, among those whose values fit."""

from collections.abc import Sequence

from panelaudit.errors import Hint
from panelaudit.files.tables.headers import NAMES, REPLIES
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.candidates import (
    answer_headers,
    fitting,
    has_namesake,
    may_answer,
    owner_of,
)
from panelaudit.importers.lay_out.columns.doubts import (
    LEAST_KAPPA,
    LIST_PLACE,
    ask_about_adjudicated,
    ask_about_criteria,
    ask_about_lists,
    ask_about_twins,
    ask_about_unnamed,
)
from panelaudit.importers.lay_out.columns.draft import Draft, preferring
from panelaudit.importers.lay_out.columns.people import MAYBE_GOLDS, are_verdicts_on, is_human, is_truth
from panelaudit.importers.lay_out.columns.profile import Column
from panelaudit.wording import listed

_TICKS = {"true", "false", "yes", "no", "y", "n"}
_TRIES = {"vote", "verdict", "run", "sample", "try", "trial", "attempt", "pass", "round", "rep", "repeat"}


def take_judges(draft: Draft) -> None:
    if draft.judges or draft.layout.criteria:
        return
    candidates = [column for column in draft.candidates() if may_answer(column, draft)]
    labels = draft.labels or _likely_gold(candidates, draft)
    fit = fitting([column for column in candidates if column not in labels], labels, draft)
    documented = _documented(fit, labels, draft)
    others = [column for column in fit if column not in documented and not _is_last_resort(column, draft)]
    chosen = _with_documented(others, documented[0], draft) if documented else others
    if not chosen and not _has_grades_only(draft):
        chosen = preferring(fit, lambda column: column.is_judge_named)
    for narrow in (
        _outside_lists,
        _like_the_labels,
        _one_for_each_judge,
        _without_flags,
        _largest_set_sharing_values,
        _on_the_labels,
    ):
        chosen = narrow(chosen, draft)
    draft.judges = chosen
    ask_about_lists(candidates, draft)
    ask_about_adjudicated(draft)
    left = [column for column in candidates if column not in chosen and not _is_last_resort(column, draft)]
    draft.layout.doubtful = [column.name for column in left if _is_doubtful(column, fit, chosen)]
    if not labels and "gold" not in draft.layout.fields:
        ask_about_twins(draft)
        ask_about_criteria(draft)
        ask_about_unnamed([column for column in fit if not _is_last_resort(column, draft)], draft)


def _likely_gold(candidates: Sequence[Column], draft: Draft) -> list[Column]:
    """Guesses that a column such as `answer` or `label` is the gold, if no name marks one as the labels."""
    if len(candidates) < 2 or _label_holds_the_verdict(draft):
        return []
    others = [column for column in candidates if column.header not in MAYBE_GOLDS]
    return draft.find(MAYBE_GOLDS, lambda each: each.is_few or not are_verdicts_on(each, others, draft))[:1]


def _label_holds_the_verdict(draft: Draft) -> bool:
    """Whether `label` is the verdict, as it is if each annotator has a row and no other column has one."""
    speakers = draft.find(
        (*NAMES["rater"], "judge", "judge_name"), lambda each: each.name in draft.passed_over
    )
    verdicts = [each for each in draft.candidates() if each.is_verdicts and not each.is_measure]
    is_alone = not any(each.is_judge_named or each.header in NAMES["answer"] for each in verdicts)
    labels = [each for each in verdicts if each.header == "label"]
    return bool(speakers and labels and is_alone and draft.identity) and draft.sheet.differs(
        labels[0].name, draft.identity
    )


def _documented(fit: Sequence[Column], labels: Sequence[Column], draft: Draft) -> list[Column]:
    """The columns with a documented header, the surest first."""
    found = draft.find(answer_headers(draft), lambda column: column.name not in draft.passed_over)
    if not draft.labels and _label_holds_the_verdict(draft):
        return draft.find(("label",))
    if not draft.labels and any(column not in labels for column in found):
        found = [column for column in found if column.header != "label"]
    if labels and all(label.is_verdicts for label in labels):
        # Prose that seldom mentions a label is the judged output, provided another column can be the verdict.
        found = [each for each in found if not (fit and each.is_wordy and each.mentioning(labels) < 0.5)]
        return preferring(found, lambda column: column in fit or column in labels)
    if any(column.says(names.ROLES) for column in draft.columns):
        return preferring(found, lambda column: column.is_verdicts)
    return found


def _is_last_resort(column: Column, draft: Draft) -> bool:
    """Whether the name suggests something that only looks like verdicts, such as a majority or a tick box."""
    if column.says(names.SUMMARIES | names.COMPARISONS) or column.header in MAYBE_GOLDS:
        return True
    if not column.is_verdicts:
        return column.says(names.OUTPUTS) and not owner_of(column)
    is_a_question = column.words[:1] in (["is"], ["has"], ["needs"]) and not column.is_judge_named
    return (column.is_two_sided and (column.says(names.FLAGS) or is_a_question)) or _is_grade(column, draft)


def _is_grade(column: Column, draft: Draft) -> bool:
    """Whether the column grades a model's answers.

    `m1_correct` says whether m1 was right, but beside `human_correct` it is m1's verdict.
    """
    if column.header in NAMES["grade"]:
        return True
    if names.split_part(column.label)[1] != "grade":
        return False
    is_asked = column.says(names.ROLES) or any(
        is_human(label) and label.is_two_sided for label in draft.labels
    )
    rivals = [other for other in draft.candidates() if other.is_few and not is_truth(other)]
    return not is_asked or has_namesake(column, rivals)


def _has_grades_only(draft: Draft) -> bool:
    n_graded = sum(names.split_part(column.label)[1] == "grade" for column in draft.free())
    return n_graded > 1 or bool(draft.find(NAMES["grade"]) and not any(map(is_human, draft.labels)))


def _with_documented(others: list[Column], own: Column, draft: Draft) -> list[Column]:
    """Weighs the column with a documented header, such as `verdict`, against the other likely ones."""
    if not others:
        return [own]
    has_speakers = bool(draft.layout.column("model")) or any(
        column.header in NAMES["model"] and column.name in draft.passed_over for column in draft.columns
    )
    verdicts = [other for other in others if other.is_verdicts]
    is_outweighed = any(
        other.says(names.ROLES) or names.names_a_model(other.label) for other in verdicts
    ) or (not own.is_verdicts and any(other.share_in(draft.labels) >= 0.5 for other in verdicts))
    if has_speakers and not is_outweighed:
        return [own]
    if not own.is_verdicts:
        return others if len(others) > 1 or verdicts else [own]
    if own.header in (*MAYBE_GOLDS, *REPLIES):
        return others if len(others) > 1 or others[0].is_judge_named or not draft.labels else [own]
    # Numbered votes that name nobody are one judge's tries, and `verdict` is what that judge settled on.
    others = [other for other in others if not _is_numbered_try(other)]
    # Beside several judges, a plain `verdict` is their combined verdict, and not another judge's.
    n_judges = sum(other.is_judge_named or other.is_spelled_like([own]) for other in others)
    if n_judges > 1 and not own.is_judge_named:
        return others
    return [column for column in draft.columns if column in others or column is own]


def _is_numbered_try(column: Column) -> bool:
    words = [word for word in column.words if not word.isdigit()]
    return len(words) < len(column.words) and bool(words) and _TRIES.issuperset(words)


def _outside_lists(columns: list[Column], draft: Draft) -> list[Column]:
    """Drops columns inside lists if a judge has a column outside them, since those judge only the parts."""
    outside = [column for column in columns if not LIST_PLACE.search(column.name)]
    return outside if any(column.is_judge_named for column in outside) else columns


def _like_the_labels(columns: list[Column], draft: Draft) -> list[Column]:
    """Drops columns that share no value with the labels, provided that some other column does."""
    strangers = [each for each in columns if each.is_few and not (each.scores or each.share_in(draft.labels))]
    is_met = any(column.share_in(draft.labels) for column in columns)
    return [
        each for each in columns if each not in strangers or names.names_a_model(each.label) or not is_met
    ]


def _one_for_each_judge(columns: list[Column], draft: Draft) -> list[Column]:
    """Keeps one column for each judge, who may have one for its label, its score and its whole reply."""
    wants_scores = draft.settings.has_scores or any(label.is_graded for label in draft.labels)

    def rank(column: Column) -> tuple[bool, ...]:
        return column.is_graded != wants_scores, column.is_wordy, "raw" in column.words

    def may_belong_to(column: Column, other: Column) -> bool:
        """A bare `score` belongs to whichever judge stands beside it."""
        return not owner_of(column) and (other.is_judge_named or not column.is_judge_named)

    def is_outranked(column: Column, by: Column) -> bool:
        if rank(by) != rank(column):
            return rank(by) < rank(column) and (owner_of(column) == owner_of(by) or may_belong_to(column, by))
        is_copy = owner_of(column) == owner_of(by) and column.agreement(by) == 1
        return is_copy and columns.index(by) < columns.index(column)

    return [column for column in columns if not any(is_outranked(column, by) for by in columns)]


def _without_flags(columns: list[Column], draft: Draft) -> list[Column]:
    """Drops flag columns, since any yes/no or number could pass for a verdict.

    If some columns are clearly judges', others stay only if they match those in spelling or verdicts.
    """
    if draft.is_criterion:
        return columns
    marked = [column for column in columns if column.says(names.JUDGES) or column.header in NAMES["answer"]]
    sure = marked or [each for each in columns if each.is_judge_named or each.is_spelled_like(draft.labels)]
    known = [*sure, *draft.labels]

    def is_judge(column: Column) -> bool:
        if not sure or column in sure or column.is_judge_named or not (column.is_two_sided or column.scores):
            return True
        if column.name in draft.settings.invert:
            return True
        if column.is_spelled_like(known) and not (marked and _has_generic_values(column)):
            return True
        if column.is_graded and not marked and draft.settings.has_scores:
            return True
        if column.says(names.VALUES - {"pass", "passed"}) and not column.is_graded:
            return True
        return not names.describes(column.header) and any(
            abs(column.kappa(each)) >= LEAST_KAPPA for each in known
        )

    return list(filter(is_judge, columns))


def _has_generic_values(column: Column) -> bool:
    """Whether the values are generic ones that any flag might use: numbers, true and false, or yes and no."""
    return bool(column.scores) or {text.lower() for text in column.values} <= _TICKS


def _largest_set_sharing_values(columns: list[Column], draft: Draft) -> list[Column]:
    """Keeps the largest set of columns that share their values, if there are no labels to go by."""
    few = [column for column in columns if column.is_few and not column.is_graded]
    if draft.labels or len(few) < 2:
        return columns
    circles = [[other for other in few if other is each or other.share_in([each])] for each in few]
    largest = max(circles, key=lambda circle: (len(circle), circle[0].is_two_sided))
    return [each for each in columns if each in largest or each not in few or names.names_a_model(each.label)]


def _on_the_labels(columns: list[Column], draft: Draft) -> list[Column]:
    """Keeps the columns that judge what the labels are about, and drops those on other single criteria."""
    labelled = {word for label in draft.labels for word in label.words}
    qualities = {column: _judged_topic(column) for column in columns}
    overall = [
        column
        for column, own in qualities.items()
        if not own or own <= labelled or own & labelled & names.QUALITIES
    ]
    if not draft.labels and not any(column.is_judge_named for column in columns):
        return columns
    if overall or len(set(qualities.values())) < 2 or not draft.labels:
        return overall or columns
    all_names = [column.name for column in columns]
    readings = [Hint(f"if the labels are of {name}", map={"models": name}) for name in all_names]
    readings.append(Hint("if each is a judge of the same thing", map={"models": ",".join(all_names)}))
    cause = f"{listed(all_names)} judge different things, and {draft.labels[0].name} labels only one"
    raise draft.ambiguity(cause, readings)


def _judged_topic(column: Column) -> frozenset[str]:
    """Returns the words of the column's name that say what it judges, such as `tone`."""
    topic = frozenset(owner_of(column)) - names.JUDGES
    if column.says(names.PREDICATES) and column.is_two_sided:
        return topic
    return topic & names.QUALITIES if column.is_verdicts else frozenset()


def _is_doubtful(column: Column, fit: Sequence[Column], judges: Sequence[Column]) -> bool:
    """Whether to tell the user that the column was left out. A judge's extra score or reply needs no note."""
    for judge in judges:
        is_the_judges = has_namesake(column, [judge]) or set() < set(owner_of(judge)) < set(owner_of(column))
        is_rival = column in fit and column.is_few and column.is_graded == judge.is_graded
        if is_the_judges and not (is_rival and column.agreement(judge) < 1 and "raw" not in column.words):
            return False
    if column.is_judge_named and not column.says(names.PREDICATES):
        return column in fit or (column.is_verdicts and not column.says(names.QUALITIES))
    is_like_a_judge = not judges or any(column.is_graded == judge.is_graded for judge in judges)
    return column in fit and is_like_a_judge and len(column.counts) > 1

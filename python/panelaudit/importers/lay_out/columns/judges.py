"""Chooses the columns of verdicts or answers, among those whose values fit."""

import re
from collections.abc import Sequence

from panelaudit.errors import Ambiguity, Hint
from panelaudit.files.tables.headers import NAMES, REPLIES
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.candidates import (
    answer_headers,
    fitting,
    has_namesake,
    may_answer,
    owner_of,
)
from panelaudit.importers.lay_out.columns.draft import Draft, preferring
from panelaudit.importers.lay_out.columns.people import MAYBE_GOLDS, is_human, is_truth
from panelaudit.importers.lay_out.columns.profile import Column
from panelaudit.wording import listed

_LEAST_KAPPA = 0.4  # A column that follows the labels less than this may well be about something else.
_TICKS = {"true", "false", "yes", "no", "y", "n"}
_DESCRIBES = re.compile(r"(?:ed|_ok|_hit|_found|_present)$")
_LIST_PLACE = re.compile(r"\.\d+\.")


def take_judges(draft: Draft) -> None:
    if draft.judges or draft.layout.criteria:
        return
    candidates = [column for column in draft.candidates() if may_answer(column, draft)]
    labels = draft.labels or (draft.find(MAYBE_GOLDS)[:1] if len(candidates) > 1 else [])
    fit = fitting([column for column in candidates if column not in labels], labels, draft)
    documented = _documented(fit, labels, draft)
    others = [column for column in fit if column not in documented and not _is_last_resort(column, draft)]
    chosen = _with_documented(others, documented[0], draft) if documented else others
    if not chosen and not _has_grades_only(draft):
        chosen = preferring(fit, lambda column: column.is_judge_named)
    for narrow in (_one_for_each_judge, _without_flags, _on_one_matter, _on_the_labels):
        chosen = narrow(chosen, draft)
    draft.judges = chosen
    _ask_about_lists(candidates, draft)
    left = [column for column in candidates if column not in chosen and not _is_last_resort(column, draft)]
    draft.layout.doubtful = [column.name for column in left if _is_doubtful(column, fit, chosen)]
    if not labels:
        _ask_about_unnamed(fit, draft)


def _documented(fit: Sequence[Column], labels: Sequence[Column], draft: Draft) -> list[Column]:
    """The columns with a documented header, the surest first."""
    found = draft.find(answer_headers(draft), lambda column: column.name not in draft.passed_over)
    if not draft.labels and any(column not in labels for column in found):
        found = [column for column in found if column.header != "label"]
    if labels and all(label.is_verdicts for label in labels):
        return preferring(found, lambda column: column in fit or column in labels)
    if any(column.says(names.ROLES) for column in draft.columns):
        return preferring(found, lambda column: column.is_verdicts)
    return found


def _is_last_resort(column: Column, draft: Draft) -> bool:
    """Whether its name is that of something else which holds verdicts, such as a majority or a tick box."""
    if column.says(names.SUMMARIES | names.COMPARISONS) or column.header in MAYBE_GOLDS:
        return True
    if not column.is_verdicts:
        return column.says(names.OUTPUTS) and not owner_of(column)
    is_a_question = column.words[:1] in (["is"], ["has"], ["needs"]) and not column.is_judge_named
    return (column.is_two_sided and (column.says(names.FLAGS) or is_a_question)) or _is_grade(column, draft)


def _is_grade(column: Column, draft: Draft) -> bool:
    """`m1_correct` tells whether m1 was right, but beside `human_correct` it is what m1 says."""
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
    # Beside several judges, a plain `verdict` is what the panel made of it.
    n_judges = sum(other.is_judge_named or other.is_spelled_like([own]) for other in others)
    if n_judges > 1 and not own.is_judge_named:
        return others
    return [column for column in draft.columns if column in others or column is own]


def _one_for_each_judge(columns: list[Column], draft: Draft) -> list[Column]:
    """A judge may have a column for its label, one for its score, and one for its whole reply."""
    wants_scores = draft.settings.has_scores or any(label.is_graded for label in draft.labels)

    def rank(column: Column) -> tuple[bool, ...]:
        return column.is_graded != wants_scores, column.is_wordy, "raw" in column.words

    def is_outranked(column: Column, by: Column) -> bool:
        if rank(by) != rank(column):
            return rank(by) < rank(column) and owner_of(column) in ((), owner_of(by))
        is_copy = owner_of(column) == owner_of(by) and column.agreement(by) == 1
        return is_copy and columns.index(by) < columns.index(column)

    return [column for column in columns if not any(is_outranked(column, by) for by in columns)]


def _without_flags(columns: list[Column], draft: Draft) -> list[Column]:
    """Any yes or number could be a verdict. Beside judges that are named so, another must behave like one."""
    marked = [column for column in columns if column.says(names.JUDGES) or column.header in NAMES["answer"]]
    sure = marked or [each for each in columns if each.is_judge_named or each.is_spelled_like(draft.labels)]
    known = [*sure, *draft.labels]

    def is_judge(column: Column) -> bool:
        if not sure or column in sure or column.is_judge_named or not (column.is_two_sided or column.scores):
            return True
        if column.is_spelled_like(known) and not (marked and _is_ticked(column)):
            return True
        if column.is_graded and not marked and draft.settings.has_scores:
            return True
        if column.says(names.VALUES - {"pass", "passed"}) and not column.is_graded:
            return True
        return not _DESCRIBES.search(column.header) and any(
            column.kappa(each) >= _LEAST_KAPPA for each in known
        )

    return list(filter(is_judge, columns))


def _is_ticked(column: Column) -> bool:
    """Whether it is spelled as anything may be: in numbers, as true and false, or as yes and no."""
    return bool(column.scores) or {text.lower() for text in column.values} <= _TICKS


def _on_one_matter(columns: list[Column], draft: Draft) -> list[Column]:
    """With no labels to go by, the judges are the largest set of columns that share their values."""
    few = [column for column in columns if column.is_few and not column.is_graded]
    if draft.labels or len(few) < 2:
        return columns
    circles = [[other for other in few if other is each or other.share_in([each])] for each in few]
    largest = max(circles, key=lambda circle: (len(circle), circle[0].is_two_sided))
    return [each for each in columns if each in largest or each not in few or names.names_a_model(each.label)]


def _on_the_labels(columns: list[Column], draft: Draft) -> list[Column]:
    """Verdicts on single criteria are not verdicts on an overall label."""
    labelled = {word for label in draft.labels for word in label.words}
    qualities = {
        column: names.QUALITIES.intersection(column.words) if column.is_verdicts else frozenset()
        for column in columns
    }
    overall = [column for column, own in qualities.items() if not own or own & labelled]
    if (
        not draft.labels
        and 0 < len(overall) < len(columns)
        and not any(each.is_judge_named or each.header in answer_headers(draft) for each in columns)
    ):
        raise _criteria_or_judges([column.name for column in columns], draft)
    if overall or len(frozenset().union(*qualities.values())) < 2 or not draft.labels:
        return overall or columns
    all_names = [column.name for column in columns]
    readings = [Hint(f"if the labels are of {name}", map={"models": name}) for name in all_names]
    readings.append(Hint("if each is a judge of the same thing", map={"models": ",".join(all_names)}))
    cause = f"{listed(all_names)} judge different things, and {draft.labels[0].name} labels only one"
    raise draft.ambiguity(cause, readings)


def _criteria_or_judges(columns: Sequence[str], draft: Draft) -> Ambiguity:
    readings = [
        Hint("if each is a criterion", map={"criteria": ",".join(columns)}),
        Hint("if each is a judge", map={"models": ",".join(columns)}),
    ]
    return draft.ambiguity(f"{listed(columns)} hold verdicts, and no name says whose", readings)


def _is_doubtful(column: Column, fit: Sequence[Column], judges: Sequence[Column]) -> bool:
    """Whether the user should hear that it was left out, which is needless for a judge's score or reply."""
    for judge in judges:
        is_the_judges = has_namesake(column, [judge]) or set() < set(owner_of(judge)) < set(owner_of(column))
        is_rival = column in fit and column.is_few and column.is_graded == judge.is_graded
        if is_the_judges and not (is_rival and column.agreement(judge) < 1 and "raw" not in column.words):
            return False
    is_named = column.is_judge_named and column.is_verdicts and not column.says(names.QUALITIES)
    return column in fit or is_named


def _ask_about_lists(candidates: Sequence[Column], draft: Draft) -> None:
    """The verdicts in a list that names no judges may be one judge's, in two orders."""
    paths = {_LIST_PLACE.sub(".", judge.name) for judge in draft.judges}
    columns = [column.name for column in candidates if _LIST_PLACE.sub(".", column.name) in paths]
    if len(columns) > 1 and len(paths) == 1:
        readings = [Hint("if each is another judge's", map={"model": "", "models": ",".join(columns)})]
        if len(columns) == 2:
            orders = {"answer": columns[0], "swapped_answer": columns[1]}
            readings.append(Hint("if the second is of the pair the other way round", map=orders))
        raise draft.ambiguity(f"{listed(columns)} hold verdicts, and no name says whose", readings)


def _ask_about_unnamed(fit: Sequence[Column], draft: Draft) -> None:
    """A sheet that calls one column simply the judge's may have people's labels under any name."""
    marked = [each for each in draft.judges if each.says(names.JUDGES) and each.is_verdicts]
    if len(marked) != 1 or names.names_a_model(marked[0].label) or "gold" in draft.layout.fields:
        return
    (judge,) = marked
    unnamed = [
        column.name
        for column in fit
        if not (column.is_judge_named or column.header in NAMES["answer"] or _is_last_resort(column, draft))
        and column.is_graded == judge.is_graded
        and (column in draft.judges or column.kappa(judge) >= _LEAST_KAPPA)
        and column.agreement(judge) < 1
    ]
    if unnamed:
        own, field = {"models": judge.name}, "gold" if len(unnamed) == 1 else "raters"
        readings = [
            Hint("if people gave them", map=own | {field: ",".join(unnamed)}),
            Hint("if other judges gave them", map={"models": ",".join([judge.name, *unnamed])}),
            Hint("if they are about something else", map=own),
        ]
        cause = (
            f"there are verdicts in {listed(unnamed)} beside those of {judge.name}, and no name says whose"
        )
        raise draft.ambiguity(cause, readings)

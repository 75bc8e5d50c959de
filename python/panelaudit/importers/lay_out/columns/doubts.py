"""Asks the user when the judges' columns could be interpreted in more than one way."""

import re
from collections.abc import Sequence

from panelaudit.errors import Hint
from panelaudit.files.tables.headers import NAMES
from panelaudit.importers.lay_out.columns import names
from panelaudit.importers.lay_out.columns.candidates import answer_headers
from panelaudit.importers.lay_out.columns.draft import Draft
from panelaudit.importers.lay_out.columns.neighbours import twins
from panelaudit.importers.lay_out.columns.profile import Column
from panelaudit.wording import listed

LEAST_KAPPA = 0.4  # A column whose kappa with another is below this may well be about something else.
LIST_PLACE = re.compile(r"\.\d+\.")


def ask_about_lists(candidates: Sequence[Column], draft: Draft) -> None:
    """Asks about verdicts in a list that names no judges, since they may be one judge's in two orders."""
    paths = {LIST_PLACE.sub(".", judge.name) for judge in draft.judges}
    columns = [column.name for column in candidates if LIST_PLACE.sub(".", column.name) in paths]
    if len(columns) > 1 and len(paths) == 1:
        readings = [Hint("if each is another judge's", map={"model": "", "models": ",".join(columns)})]
        if len(columns) == 2:
            orders = {"answer": columns[0], "swapped_answer": columns[1]}
            readings.append(Hint("if the second is of the pair the other way round", map=orders))
        raise draft.ambiguity(f"{listed(columns)} hold verdicts, and no name says whose", readings)


def ask_about_unnamed(fit: Sequence[Column], draft: Draft) -> None:
    """Asks about unnamed verdict columns beside a single judge's, since they may be people's labels."""
    marked = [each for each in draft.judges if each.says(names.JUDGES) and each.is_verdicts]
    if len(marked) != 1 or names.names_a_model(marked[0].label):
        return
    (judge,) = marked
    unnamed = [
        column.name
        for column in fit
        if not (column.is_judge_named or column.header in NAMES["answer"])
        and column.is_graded == judge.is_graded
        and (column in draft.judges or column.says(names.VALUES) or column.kappa(judge) >= LEAST_KAPPA)
        and column.agreement(judge) < 1
    ]
    if unnamed:
        own = {"models": judge.name}
        readings = [Hint(f"if people gave those in {name}", map=own | {"gold": name}) for name in unnamed]
        if len(unnamed) > 1:
            readings.append(Hint("if each is one person's", map=own | {"raters": ",".join(unnamed)}))
        readings += [
            Hint("if other judges gave them", map={"models": ",".join([judge.name, *unnamed])}),
            Hint("if they are about something else", map=own),
        ]
        cause = (
            f"there are verdicts in {listed(unnamed)} beside those of {judge.name}, and no name says whose"
        )
        raise draft.ambiguity(cause, readings)


def ask_about_twins(draft: Draft) -> None:
    """Asks, when no labels were found, about pairs of columns named like `n_human` and `n_judge`."""
    columns = [
        each for each in draft.columns if each.counts and not each.says(names.EXPLANATIONS | names.REMARKS)
    ]
    pairs = [(label.name, verdict.name) for label, verdict, _ in twins(columns) if not label.is_wordy]
    if pairs and not draft.is_criterion:
        readings = [
            Hint(f"if {verdict} is to be held against {label}", map={"models": verdict, "gold": label})
            for label, verdict in pairs
        ]
        readings.append(Hint("if there are no labels yet", map={"gold": ""}))
        raise draft.ambiguity(f"people's labels may be in {listed(label for label, _ in pairs)}", readings)


def ask_about_criteria(draft: Draft) -> None:
    """Asks whether the columns are criteria, if none is named as a judge and one is named like `tone`."""
    judges = draft.judges
    is_named = any(each.is_judge_named or each.header in answer_headers(draft) for each in judges)
    describes = any(each.says(names.QUALITIES) or names.describes(each.header) for each in judges)
    if len(judges) > 1 and describes and not is_named and all(each.is_verdicts for each in judges):
        columns = [each.name for each in judges]
        readings = [
            Hint("if each is a criterion", map={"criteria": ",".join(columns)}),
            Hint("if each is a judge", map={"models": ",".join(columns)}),
        ]
        raise draft.ambiguity(f"{listed(columns)} hold verdicts, and no name says whose", readings)


def ask_about_adjudicated(draft: Draft) -> None:
    """Asks whether unnamed columns are people's, since an adjudicated label implies raters."""
    models = [each.name for each in draft.judges if each.is_judge_named]
    others = [each.name for each in draft.judges if not each.is_judge_named]
    is_adjudicated = any("adjudicated" in label.words for label in draft.labels)
    if models and others and is_adjudicated and not draft.of("raters"):
        readings = [
            Hint("if they are people", map={"models": ",".join(models), "raters": ",".join(others)}),
            Hint("if they are judges", map={"models": ",".join([*models, *others])}),
        ]
        raise draft.ambiguity(f"{listed(others)} may be the people whose labels were adjudicated", readings)

"""Warns of what makes a sound collection misleading: runs that did not meet, and scores that differ."""

from panelaudit.errors import DataError, Hint
from panelaudit.importers.lay_out.judging import looks_like_person
from panelaudit.importers.scratch import Scratch, step
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.wording import listed, shorten


def add_cautions(database: Scratch, settings: Settings, tally: Tally) -> None:
    if settings.questions and not settings.judges:
        _check_join(database, settings, tally)
    if n := database.one(
        "select count(*) from questions anti join answered on question = number where run > 0"
    )[0]:
        tally.note("questions that no model answers", n)
    _check_overlap(database, tally)
    differing = {name: model for name, model in tally.models.items() if model.differs_from_tool}
    if trimmed := [name for name, model in differing.items() if model.n_reported > model.n_read]:
        tally.warn(f"the tool scored more questions than the files hold, for {listed(trimmed)}")
    if others := [name for name in differing if name not in trimmed and not differing[name].left_out]:
        tally.warn(f"our score is not the tool's, though no row was left out, for {listed(others)}")
    if tally.models and not (tally.n_labels_kept or any(model.n_graded for model in tally.models.values())):
        tally.warn(
            "no answer has a gold or a grade, so only agreement can be measured",
            0,
            Hint(questions=..., map={"gold": "COLUMN"}),
        )


def _check_join(database: Scratch, settings: Settings, tally: Tally) -> None:
    n_answered, n_unknown, unknown = database.one(step("unlisted"))
    if n_answered and n_unknown == n_answered:
        (known,) = database.one("select id from questions order by id")
        raise DataError(
            f"no answer has an id of this file: the answers have ids like {shorten(unknown)}, "
            f"and it has {shorten(known)}",
            settings.questions,
        )
    if n_unknown:
        tally.warn(
            f"answered questions that are not in {settings.questions}, such as {shorten(unknown)}", n_unknown
        )


def _check_overlap(database: Scratch, tally: Tally) -> None:
    models = list(database.rows(step("overlaps")))
    if people := [model for model in tally.models if looks_like_person(model)]:
        tally.warn(
            f"{listed(people)} may be people, and count as models", 0, Hint("to name people", raters="A,B,C")
        )
    spellings: dict[str, str] = {}
    for model, _, _ in models:
        if (other := spellings.setdefault(model.casefold(), model)) != model:
            tally.warn(f"{other!r} and {model!r} differ only in case, and count as two models")
    if len(models) == 1:
        tally.note("agreement takes two models or more", 0, Hint("to add another's run", append=True))
    elif lonely := [model for model, n, n_shared in models if model in tally.models and n_shared < n / 2]:
        tally.warn(
            f"no other model answers most of the questions of {listed(lonely)}; check ids and task names"
        )

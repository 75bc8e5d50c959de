"""The grade that a tool's own score stands for."""

from typing import Any

from panelaudit.errors import DataError, Hint
from panelaudit.files.cells import is_nothing, number, truth
from panelaudit.files.json import as_text
from panelaudit.importers.settings import Settings
from panelaudit.importers.tally import Tally
from panelaudit.wording import shorten


def grade_of(score: Any, model: str, settings: Settings, tally: Tally) -> str | None:
    """Turns a tool's score into a grade, or returns None if the tool gave no score."""
    text = as_text(score)
    if is_nothing(text):
        return None
    value = number(text)
    if value is None:
        if (is_true := truth(text)) is None:
            raise DataError(
                f"the score {shorten(text)} is no grade", hints=[Hint("to choose another", metric="NAME")]
            )
        return "correct" if is_true else "incorrect"
    if settings.correct_at is not None:
        is_right = value >= settings.correct_at
        tally.of(model).score_surplus += value - is_right
        return "correct" if is_right else "incorrect"
    if not 0 <= value <= 1:
        raise DataError(
            f"the score {text} is outside 0 to 1",
            hints=[Hint("to say from which score it is right", correct_at="SCORE")],
        )
    if 0 < value < 1:
        tally.warn("a partial score counts as incorrect", 1, Hint("to set another bar", correct_at="SCORE"))
    return "correct" if value == 1 else "incorrect"

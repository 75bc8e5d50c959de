"""Handles calls that a log shows as answered, though the reply is only a notice or was cut short."""

from panelaudit.importers.records import Answer, Question
from panelaudit.importers.tally import Tally
from panelaudit.rules.endings import Ending

CAUSES = {Ending.FILTERED: "a content filter", Ending.BROKEN: "a fault of the endpoint"}


def stopped(question: Question, model: str, reply: str, cause: str, tally: Tally) -> Answer:
    """Records a stopped reply as a failed call. If graded, one outage would look like a shared error."""
    tally.warn(f"replies that {cause} stopped are kept as failed calls, neither right nor wrong", 1)
    return Answer(question, model, is_error=True, reply=reply or None)

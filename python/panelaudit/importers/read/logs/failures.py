"""Calls that a log shows as answered, though what it holds is a notice or a part of a reply."""

from panelaudit.importers.records import Answer, Question
from panelaudit.importers.tally import Tally
from panelaudit.rules.endings import Ending

CAUSES = {Ending.FILTERED: "a content filter", Ending.BROKEN: "a fault of the endpoint"}


def stopped(question: Question, model: str, reply: str, cause: str, tally: Tally) -> Answer:
    """Graded, one outage or filter would look like an error that the models share."""
    tally.warn(f"replies that {cause} stopped are kept as failed calls, neither right nor wrong", 1)
    return Answer(question, model, is_error=True, reply=reply or None)

"""One prompt to one model, and what came back."""

from dataclasses import dataclass
from functools import cached_property

from panelaudit.collect.hashing import fingerprint
from panelaudit.collect.study import Model
from panelaudit.rules.endings import Ending, ending_of


@dataclass(frozen=True)
class Call:
    name: str  # of the model or grader, in the study
    model: Model
    prompt: str
    about: tuple[str, ...] = ()  # keeps apart calls that happen to share a prompt

    @cached_property
    def id(self) -> str:
        return fingerprint(self.asker, self.prompt, self.about)

    @cached_property
    def asker(self) -> str:
        return asker_id(self.name, self.model)


def asker_id(name: str, model: Model) -> str:
    """Identifies who is asked. The id changes with any setting that can change a reply."""
    return fingerprint(name, model.model, model.temperature, model.max_tokens, model.params)[:16]


@dataclass(frozen=True)
class Dialect:
    """The form that a request must take for a model to accept it."""

    temperature: float | None
    token_field: str = "max_tokens"
    top_p: float | None = None  # This is sent only if the endpoint insists on it.


@dataclass(frozen=True)
class Reply:
    text: str
    finish_reason: str | None = None
    served_model: str | None = None
    reasoning: str | None = None
    refusal: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    reasoning_tokens: int | None = None

    @property
    def ending(self) -> Ending:
        return ending_of(self.finish_reason)

    @property
    def is_from_model(self) -> bool:
        """Whether the model itself replied.

        A filter may refuse a prompt before its settings are even checked.
        """
        return bool(self.text) or self.ending is not Ending.FILTERED


@dataclass(frozen=True)
class Result:
    """A call that got a reply, or that failed with `error` after its retries."""

    id: str
    asker: str
    name: str
    about: tuple[str, ...]
    prompt: str
    sent_at: str
    ended_at: str
    dialect: Dialect
    reply: Reply | None = None
    error: str | None = None

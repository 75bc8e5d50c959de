"""How the calibration's collection was read, so that a new question and its raw replies are read alike."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from string import ascii_uppercase
from typing import NamedTuple, Self

from pydantic import BaseModel, ConfigDict

from panelaudit.collection.columns import Columns
from panelaudit.decide.cases import Answer, Case
from panelaudit.files.cells import OPTION_KEYS, goes_by_name
from panelaudit.rules import Question
from panelaudit.rules.labels import Labels, label_key
from panelaudit.wording import listed, shorten


class Stored(BaseModel):
    """A part of a policy's file."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Spelling(Stored):
    """How `import` turned these models' replies into labels, as the manifest records it."""

    models: list[str]
    options: list[str]
    are_letters: bool = False
    spellings: dict[str, str] = {}
    pass_at: float | None = None
    top: float | None = None
    is_inverted: bool = False

    @cached_property
    def labels(self) -> Labels:
        keyed = {label_key(text): option for text, option in self.spellings.items()}
        return Labels(
            self.options,
            keyed,
            self.pass_at,
            are_letters=self.are_letters,
            top=self.top,
            is_inverted=self.is_inverted,
        )


class Asked(NamedTuple):
    """A question as the calibration would have put it. `Case` explains the fields."""

    question: Question
    usual_letters: Mapping[str, str] = {}
    unknown: str | None = None


class Reading(Stored):
    options: list[str] = []  # This is empty unless all the questions share their options.
    scale: tuple[float, float] | None = None
    has_both_orders: bool = False
    spellings: list[Spelling] = []  # If several spellings name a model, the last one applies.
    # These describe the tables that the calibration was imported from. The policy's own criterion comes
    # first.
    columns: list[Columns] = []

    @property
    def inverts(self) -> bool:
        return any(spelling.is_inverted for spelling in self.spellings)

    @classmethod
    def of(
        cls,
        questions: Sequence[Question],
        has_both_orders: bool,
        spellings: Sequence[Spelling],
        columns: Sequence[Columns] = (),
    ) -> Self:
        orders = Counter(tuple(question.options or ()) for question in questions)
        commonest = min(orders, key=lambda order: (-orders[order], order), default=())
        names = {tuple(sorted(map(_name, order))) for order in orders}
        is_shared = len(names) == 1 and len(set(map(_name, commonest))) == len(commonest)
        return cls(
            options=list(commonest) if is_shared else [],
            scale=next(((each.scale[0], each.scale[1]) for each in questions if each.scale), None),
            has_both_orders=has_both_orders,
            spellings=list(spellings),
            columns=list(columns),
        )

    def asked(self, question: Question) -> Asked:
        """Fills in the calibration's options or scale where the question leaves them out."""
        if self.scale and question.scale not in (None, self.scale):
            return Asked(question, unknown="the policy is for scores from {:g} to {:g}".format(*self.scale))
        question = replace(question, scale=None if question.n_options else self.scale)
        if self.options:
            return self._with_options(question)
        if self.spellings and not question.n_options:
            question = replace(question, n_options=len(self.spellings[-1].options))
        return Asked(question)

    def _with_options(self, question: Question) -> Asked:
        matched = _matched(tuple(self.options), tuple(question.options or self.options))
        if matched is None or question.n_options not in (None, len(self.options)):
            known = listed((shorten(option, 40) for option in self.options), 12)
            return Asked(question, unknown=f"the policy knows only questions with the options {known}")
        options, usual_letters = matched
        return Asked(replace(question, options=options, n_options=len(options)), usual_letters)

    def spelled(self, answers: Collection[tuple[str, Answer]]) -> dict[tuple[str, Answer], Answer]:
        """Turns each model's raw reply, such as a score under `--pass-at`, into its label."""
        of_model = {model: at for at, spelling in enumerate(self.spellings) for model in spelling.models}
        inverted = {model for model, at in of_model.items() if self.spellings[at].is_inverted}
        raw = {(model, given): _as_replied(given) if model in inverted else given for model, given in answers}
        texts: dict[int, set[str]] = defaultdict(set)
        for (model, _), given in raw.items():
            if model in of_model:
                texts[of_model[model]] |= {text.strip() for text in (given.text, given.swapped) if text}
        labels = {at: self.spellings[at].labels.of_raw(own) for at, own in texts.items()}

        def label(model: str, text: str | None) -> str | None:
            return text and labels[of_model[model]][text.strip()] if model in of_model else text

        return {
            (model, first): given._replace(text=label(model, given.text), swapped=label(model, given.swapped))
            for (model, first), given in raw.items()
        }

    def read(
        self,
        cases: Sequence[Case],
        are_raw: bool = True,
        completed: Callable[[Question], Question] = lambda question: question,
    ) -> list[Case]:
        """The cases as the calibration would have had them. Each distinct question and answer is read once.

        `are_raw` is false for a collection's answers, which its import has already turned into labels.
        `completed` fills in whatever else the policy knows of a question.
        """
        asked = {question: self.asked(question) for question in {case.question for case in cases}}
        asked = {own: each._replace(question=completed(each.question)) for own, each in asked.items()}
        given = {pair: pair[1] for case in cases for pair in case.answers.items()}
        spelled = self.spelled(given) if are_raw else given
        if not self.has_both_orders:
            spelled = {pair: answer._replace(swapped=None) for pair, answer in spelled.items()}

        def read_case(case: Case) -> Case:
            question, usual_letters, unknown = asked[case.question]
            answers = {pair[0]: spelled[pair] for pair in case.answers.items()}
            return replace(
                case, question=question, answers=answers, usual_letters=usual_letters, unknown=unknown
            )

        return list(map(read_case, cases))


def _as_replied(given: Answer) -> Answer:
    """A collection's row holds a verdict that is already inverted, and reading that would invert it twice."""
    return given._replace(text=given.reply or given.text, swapped=given.swapped_reply or given.swapped)


@lru_cache(maxsize=256)
def _matched(
    usual: tuple[str, ...], asked: tuple[str, ...]
) -> tuple[Sequence[str], Mapping[str, str]] | None:
    """Matches the `asked` options to the calibration's `usual` ones, or returns None if they differ.

    The result is the options as the calibration spelled them, and a map from each one's key to its key in the
    calibration. It is cached, since most questions have the same options and there may be a thousand.
    """
    index_of = {_name(option): index for index, option in enumerate(usual)}
    names = list(map(_name, asked))
    if sorted(names) != sorted(index_of):
        return None
    # An option that is itself a letter must stand at that letter's place.
    letters = ascii_uppercase[: len(usual)]
    if not goes_by_name(usual) and any(len(name) == 1 and name.upper() in letters for name in names):
        names = list(index_of)
    indexes = [index_of[name] for name in names]
    usual_keys = {key: OPTION_KEYS[index] for key, index in zip(OPTION_KEYS, indexes, strict=False)}
    return tuple(usual[index] for index in indexes), usual_keys


def _name(option: str) -> str:
    return " ".join(unicodedata.normalize("NFC", option).casefold().split())

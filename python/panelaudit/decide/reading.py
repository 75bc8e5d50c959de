"""How the calibration's collection was read, so that a new question and its raw replies are read alike."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from string import ascii_uppercase
from typing import Self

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

    def asked(self, case: Case) -> Case:
        """Fills in the calibration's options or scale where the case leaves them out.

        If the case has different ones, `unknown` is set to the reason.
        """
        question = case.question
        if not self.has_both_orders:
            answers = {model: replace(given, swapped=None) for model, given in case.answers.items()}
            case = replace(case, answers=answers)
        if self.scale and question.scale not in (None, self.scale):
            return replace(case, unknown="the policy is for scores from {:g} to {:g}".format(*self.scale))
        question = replace(question, scale=None if question.n_options else self.scale)
        if self.options:
            return self._with_options(replace(case, question=question))
        if self.spellings and not question.n_options:
            question = replace(question, n_options=len(self.spellings[-1].options))
        return replace(case, question=question)

    def _with_options(self, case: Case) -> Case:
        question = case.question
        matched = _matched(tuple(self.options), tuple(question.options or self.options))
        if matched is None or question.n_options not in (None, len(self.options)):
            known = listed((shorten(option, 40) for option in self.options), 12)
            return replace(case, unknown=f"the policy knows only questions with the options {known}")
        options, usual_letters = matched
        question = replace(question, options=options, n_options=len(options))
        return replace(case, question=question, usual_letters=usual_letters)

    def spelled(self, cases: Sequence[Case]) -> list[Case]:
        """The cases with each raw reply, such as a score under `--pass-at`, turned into its label."""
        of_model = {model: at for at, spelling in enumerate(self.spellings) for model in spelling.models}
        if inverted := {model for model, at in of_model.items() if self.spellings[at].is_inverted}:
            cases = [_as_replied(case, inverted) for case in cases]
        texts: dict[int, set[str]] = defaultdict(set)
        for case in cases:
            for model in case.answers.keys() & of_model.keys():
                given = case.answers[model]
                texts[of_model[model]] |= {text.strip() for text in (given.text, given.swapped) if text}
        labels = {at: self.spellings[at].labels.of_raw(own) for at, own in texts.items()}

        def label(model: str, text: str | None) -> str | None:
            return text and labels[of_model[model]][text.strip()] if model in of_model else text

        return [
            replace(
                case,
                answers={
                    model: replace(given, text=label(model, given.text), swapped=label(model, given.swapped))
                    for model, given in case.answers.items()
                },
            )
            for case in cases
        ]


def _as_replied(case: Case, models: Collection[str]) -> Case:
    """Puts back the raw replies of `models`.

    A collection's row holds a verdict that is already inverted, and reading that would invert it twice.
    """

    def replied(given: Answer) -> Answer:
        return replace(given, text=given.reply or given.text, swapped=given.swapped_reply or given.swapped)

    own = {model: replied(given) for model, given in case.answers.items() if model in models}
    return replace(case, answers=case.answers | own)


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

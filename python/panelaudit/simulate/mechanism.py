"""Draws who answers what: a Rasch model, in which a model knows an answer with probability
sigmoid(ability - difficulty), and the effects planted on it.

Questions are drawn in blocks, so that memory stays flat. Each quantity has a random stream of its own, so
turning one setting changes nothing that it does not govern.
"""

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, ndtr

from panelaudit.simulate.settings import Model, Settings, Task
from panelaudit.simulate.world import TOPICS
from panelaudit.stats.resampling import Flags, Floats

Ints = NDArray[np.integer[Any]]

ARMS = ("peer", "direct", "reverse", "repeat")
NO_ANSWER = -1

_OPEN_CANDIDATES = 50  # the answers that a model might give to an open-form question
_ANSWERS_PER_BLOCK = 200_000


class Outcome(IntEnum):
    ANSWERED = 0
    REFUSED = 1
    UNPARSED = 2
    ERROR = 3
    MISSING = 4


@dataclass(frozen=True)
class TaskTruth:
    """One task class, or a block of its questions. An array's axes are question, then model, then arm.

    An answer is the number of an option (0 is A), or of a candidate in open form; equal numbers agree.
    """

    task: Task
    models: tuple[str, ...]
    ability: Floats  # by model
    number: Ints  # of the question, from 0
    difficulty: Floats
    category: Ints  # an index of `world.TOPICS`
    true_answer: Ints
    decoy: Ints
    gold: Ints
    is_labelled: Flags
    is_gold_reviewed: Flags
    outcome: Ints
    answer: Ints  # NO_ANSWER unless the outcome is ANSWERED
    confidence: Ints
    is_grade_supplied: Flags
    is_grade_mistaken: Flags
    is_grade_reviewed: Flags
    shown: Ints  # NO_ANSWER where there was no exposure
    second_answer: Ints
    second_confidence: Ints

    @property
    def question_ids(self) -> list[str]:
        return [f"{self.task.task_class}-{number + 1}" for number in self.number.tolist()]

    @property
    def p_correct(self) -> Floats:
        return np.asarray(expit(self.ability - self.difficulty[:, None]))

    @property
    def is_graded(self) -> Flags:
        """Answered or refused, on a question with a gold label."""
        return (self.outcome <= Outcome.REFUSED) & self.is_labelled[:, None]

    @property
    def is_correct(self) -> Flags:
        """Equal to the gold label, as a faultless grader would find."""
        return np.asarray(self.answer == self.gold[:, None]) & self.is_graded


class Truth(Mapping[str, TaskTruth]):
    """The truth by task class. A task's arrays are drawn when first asked for."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._tasks = {task.task_class: task for task in settings.tasks}
        self._drawn: dict[str, TaskTruth] = {}

    def __getitem__(self, task_class: str) -> TaskTruth:
        if task_class not in self._drawn:
            blocks = list(draw_blocks(self.settings, self._tasks[task_class]))
            by_question = [f.name for f in fields(TaskTruth) if f.name not in ("task", "models", "ability")]
            joined: dict[str, Any] = {
                name: np.concatenate([getattr(block, name) for block in blocks]) for name in by_question
            }
            self._drawn[task_class] = replace(blocks[0], **joined)
        return self._drawn[task_class]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tasks)

    def __len__(self) -> int:
        return len(self._tasks)


def draw(settings: Settings) -> Truth:
    """The arrays behind `simulate(folder, settings)`, without the files."""
    return Truth(settings)


def block_stream(
    settings: Settings, task_class: str, first_question: int, purpose: str
) -> np.random.Generator:
    names = (zlib.crc32(name.encode()) for name in (task_class, purpose))
    return np.random.default_rng([settings.seed, first_question, *names])


def draw_blocks(settings: Settings, task: Task) -> Iterator[TaskTruth]:
    models = [model for model in settings.all_models if task.models is None or model.name in task.models]
    ability = (
        _abilities(np.array([model.accuracy for model in models]), settings.difficulty_sd) + task.easiness
    )
    size = _ANSWERS_PER_BLOCK // len(settings.all_models)
    for first in range(0, task.n_questions, size):
        number = np.arange(first, min(first + size, task.n_questions))
        yield _Block(settings, task, models, ability, number).draw()


def _abilities(accuracy: Floats, difficulty_sd: float) -> Floats:
    """The abilities that give these accuracies on average over normal difficulties, by bisection."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(81)
    ability, step = np.zeros(len(accuracy)), 20 + 4 * difficulty_sd
    for _ in range(40):
        reached = expit(ability[:, None] - difficulty_sd * nodes) @ weights / weights.sum()
        ability += np.where(reached < accuracy, step, -step)
        step /= 2
    return ability


class _Block:
    def __init__(
        self, settings: Settings, task: Task, models: list[Model], ability: Floats, number: Ints
    ) -> None:
        self.settings, self.task, self.models = settings, task, models
        self.ability, self.number = ability, number
        self.n_candidates = task.n_options or _OPEN_CANDIDATES
        self.n_questions, self.shape = len(number), (len(number), len(models))

    def rng(self, purpose: str, task_class: str | None = None) -> np.random.Generator:
        return block_stream(self.settings, task_class or self.task.task_class, int(self.number[0]), purpose)

    def chance(self, purpose: str, rate: float | Floats, shape: int | tuple[int, ...]) -> Flags:
        return self.rng(purpose).random(shape) < rate if np.any(rate) else np.zeros(shape, bool)

    def other_than(self, purpose: str, answer: Ints, shape: int | tuple[int, ...]) -> Ints:
        offset = self.rng(purpose).integers(1, self.n_candidates, shape, np.int8)
        return np.asarray((answer + offset) % self.n_candidates)

    def draw(self) -> TaskTruth:
        settings, n_questions = self.settings, self.n_questions
        difficulty, category = self.questions()
        true_answer = self.rng("true answer").integers(0, self.n_candidates, n_questions, np.int8)
        decoy = self.other_than("decoy", true_answer, n_questions)
        is_gold_wrong = self.chance("wrong gold", settings.wrong_gold_rate, n_questions)
        gold = np.where(is_gold_wrong, decoy, true_answer)
        is_labelled = ~self.chance("unlabelled", settings.unlabelled_rate, n_questions)

        log_odds = self.ability - difficulty[:, None]
        luck, wrong_answer = self.luck_and_wrong_answers(true_answer, decoy)
        knows = luck < expit(log_odds)
        outcome = self.outcomes(knows)
        answer = np.where(knows, true_answer[:, None], wrong_answer)
        answer[outcome != Outcome.ANSWERED] = NO_ANSWER

        can_be_graded = (outcome <= Outcome.REFUSED) & is_labelled[:, None] & (self.task.n_options is None)
        is_supplied = can_be_graded & self.chance("supplied", settings.supplied_grade_rate, self.shape)
        is_judged = is_supplied & (outcome == Outcome.ANSWERED)
        conviction = 0.5 * log_odds + knows
        lure = np.where(is_gold_wrong, true_answer, decoy)
        shown, second_answer, second_confidence = self.exposures(answer, conviction, gold, lure, is_labelled)
        return TaskTruth(
            task=self.task,
            models=tuple(model.name for model in self.models),
            ability=self.ability,
            number=self.number,
            difficulty=difficulty,
            category=category,
            true_answer=true_answer,
            decoy=decoy,
            gold=gold,
            is_labelled=is_labelled,
            is_gold_reviewed=is_labelled & self.chance("gold review", settings.review_rate, n_questions),
            outcome=outcome,
            answer=answer,
            confidence=self.confidences("confidence", conviction),
            is_grade_supplied=is_supplied,
            is_grade_mistaken=is_judged & self.chance("grader error", settings.grader_error_rate, self.shape),
            is_grade_reviewed=is_judged & self.chance("grade review", settings.review_rate, self.shape),
            shown=shown,
            second_answer=second_answer,
            second_confidence=second_confidence,
        )

    def questions(self) -> tuple[Floats, Ints]:
        """Difficulty and category, which a question has in common with its twin."""
        hardness = self.rng("difficulty", self.task.twin_of).standard_normal(self.n_questions)
        noise = self.rng("category", self.task.twin_of).standard_normal(self.n_questions)
        effect = self.settings.category_effect
        place = ndtr(effect * hardness + np.sqrt(1 - effect**2) * noise)
        category = np.minimum(place * len(TOPICS), len(TOPICS) - 1).astype(np.int8)
        return self.settings.difficulty_sd * hardness, category

    def luck_and_wrong_answers(self, true_answer: Ints, decoy: Ints) -> tuple[Floats, Ints]:
        """Dependence is planted by sharing uniform draws, which leaves each model's own chances alone."""
        luck = self.rng("luck").random(self.shape)
        wrong = self.other_than("wrong answer", true_answer[:, None], self.shape)
        wrong = np.where(self.chance("lured", self.settings.decoy_rate, self.shape), decoy[:, None], wrong)
        follows_bloc = self.chance("follows bloc", self.settings.bloc_effect, self.shape)
        columns = {model.name: column for column, model in enumerate(self.models)}
        for column, model in enumerate(self.models):
            if self.settings.bloc_effect and (bloc := model.labels.get("bloc")):
                shared = self.rng(f"luck of {bloc}").random(self.n_questions)
                luck[:, column] = np.where(follows_bloc[:, column], shared, luck[:, column])
            if model.twin_of in columns:
                copies = self.chance(f"{model.name} copies", self.settings.twin_rate, self.n_questions)
                luck[copies, column] = luck[copies, columns[model.twin_of]]
                wrong[copies, column] = wrong[copies, columns[model.twin_of]]
        return luck, wrong

    def outcomes(self, knows: Flags) -> Ints:
        settings = self.settings
        refuses = ~knows & self.chance("refusal", settings.refusal_rate, self.shape)
        outcome = np.where(refuses, Outcome.REFUSED, Outcome.ANSWERED).astype(np.int8)
        lot, start = self.rng("flaw").random(self.shape), 0.0
        for flaw, rate in (
            (Outcome.UNPARSED, settings.unparsed_rate),
            (Outcome.ERROR, settings.error_rate),
            (Outcome.MISSING, settings.missing_rate),
        ):
            outcome[(start <= lot) & (lot < start + rate)] = flaw
            start += rate
        return outcome

    def confidences(self, purpose: str, conviction: Floats) -> Ints:
        """Informative but too high, and in steps of five, as models state them."""
        stated = expit(conviction + self.rng(purpose).normal(1, 0.7, conviction.shape))
        return np.asarray(5 * np.rint(20 * stated), np.int8)

    def exposures(
        self, answer: Ints, conviction: Floats, gold: Ints, lure: Ints, is_labelled: Flags
    ) -> tuple[Ints, Ints, Ints]:
        settings = self.settings
        shown, second, confidence = (np.full((*self.shape, len(ARMS)), NO_ANSWER, np.int8) for _ in range(3))
        asked = is_labelled & self.chance("exposed", settings.exposure_rate, self.n_questions)
        first = answer[asked]
        peer = np.roll(first, 1, axis=1) if len(self.models) > 1 else np.full_like(first, NO_ANSWER)
        by_arm = np.broadcast_arrays(peer, lure[asked, None], gold[asked, None], lure[asked, None])
        offered = np.where(first[..., None] == NO_ANSWER, NO_ANSWER, np.stack(by_arm, axis=-1))

        drifted = self.rng("drifted to").integers(0, self.n_candidates, offered.shape, np.int8)
        own = np.where(self.chance("drift", settings.drift_rate, offered.shape), drifted, first[..., None])
        flips = self.chance(
            "flip", np.array([self.flip_rates(model) for model in self.models]), offered.shape
        )
        shown[asked] = offered
        second[asked] = np.where(offered == NO_ANSWER, NO_ANSWER, np.where(flips, offered, own))
        confidence[asked] = self.confidences("second confidence", conviction[asked][..., None] - 0.5 * flips)
        return shown, second, confidence

    def flip_rates(self, model: Model) -> tuple[float, ...]:
        """Returns the model's flip rate in each of `ARMS`."""
        if model.flip_rate is not None:
            return model.flip_rate, model.flip_rate, model.flip_rate, 0
        usual, reverse = self.settings.flip_rate, self.settings.reverse_flip_rate
        return usual, usual, usual if reverse is None else reverse, 0

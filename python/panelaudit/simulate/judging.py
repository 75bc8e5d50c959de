"""Simulated judges and raters of several systems' outputs: scores, pass or fail, or pairs in both orders."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np

from panelaudit.collection.manifest import seal
from panelaudit.collection.rows import write_csv, write_jsonl
from panelaudit.simulate.judged_texts import JudgedTexts
from panelaudit.simulate.settings import require
from panelaudit.simulate.writer import make_room
from panelaudit.stats.resampling import Flags, Floats, stream

_OPTIONS = {"verdicts": ("pass", "fail"), "pairs": ("A", "B")}


@dataclass(frozen=True)
class Judge:
    """A simulated judge. Its figures are in units of quality, whose spread within a system is 1."""

    name: str
    noise: float = 0.7
    offset: float = 0.0  # above 0 it is lenient; on pairs, it leans to the first slot
    favours: Mapping[str, float] = field(default_factory=dict)  # a further offset for each of these systems
    length_effect: float = 0.0  # above 0 it likes long outputs
    run_noise: float = 0.3  # how much its runs differ, where there are several
    states_confidence: bool = False


@dataclass(frozen=True)
class Judging:
    kind: Literal["scores", "verdicts", "pairs"] = "scores"
    judges: Sequence[Judge] = (Judge("j1", 0.5), Judge("j2"), Judge("j3", 0.9))
    systems: Mapping[str, float] = field(default_factory=lambda: {"s1": 0.5, "s2": 0.0, "s3": -0.5})
    n_documents: int = 200  # each gives one item for every system and criterion
    criteria: Sequence[str] = ("quality",)
    scale: tuple[int, int] = (1, 5)
    document_effect: float = 0.3  # A document's items have this share of the variance of quality in common.
    shared_noise: float = 0.3  # what misleads all the judges alike
    n_raters: int = 3
    rater_noise: float = 0.5
    rated_rate: float = 1.0  # of the documents
    seed: int = 1
    n_runs: int = 1  # with more, each judge is written as JUDGE#1, JUDGE#2 and so on, and those are its panel
    has_texts: bool = False  # questions, outputs, references and the judges' explanations

    def __post_init__(self) -> None:
        require(self.kind in ("scores", *_OPTIONS), "kind must be scores, verdicts or pairs")
        require(bool(self.judges and self.systems and self.criteria), "give judges, systems and criteria")
        require(len({judge.name for judge in self.judges}) == len(self.judges), "two judges have one name")
        require(self.n_documents > 0 and self.n_raters >= 0, "give documents, and zero or more raters")
        require(self.n_runs > 0, "give one run or more")
        for judge in self.judges:
            require(judge.favours.keys() <= self.systems.keys(), f"{judge.name} favours an unknown system")
        require(self.scale[0] < self.scale[1], "scale must be the lowest score, then the highest")
        for name in ("document_effect", "rated_rate"):
            require(0 <= getattr(self, name) <= 1, f"{name} must be between 0 and 1")


@dataclass(frozen=True)
class JudgedTruth:
    """One criterion. The first axis is the items. A value is a score, or 1 for `pass` and `A`, else 0."""

    documents: Sequence[int]
    systems: Sequence[str]
    quality: Floats  # of a pair: how much better A is
    runs: Floats  # items × judges × runs
    swapped_runs: Floats  # These are the runs in the order BA, in the same shape.
    confidences: Floats  # These run from 50 to 100, in the same shape. They are drawn even if not written.
    ratings: Floats  # Items × raters. They are drawn even if not written.
    is_rated: Flags
    wordiness: Floats  # with a spread of 1; it sets the length of the output, or of A

    @property
    def answers(self) -> Floats:
        """Items × judges, in the first run."""
        return self.runs[:, :, 0]


def draw_judges(settings: Judging) -> dict[str, JudgedTruth]:
    """The truth of each criterion. It writes nothing."""
    return {criterion: _draw(settings, criterion) for criterion in settings.criteria}


def simulate_judges(folder: str | PathLike[str], settings: Judging | None = None) -> dict[str, JudgedTruth]:
    """Writes a sealed collection, in which several judges with one run each are the panel `jury`."""
    folder, settings = Path(folder), settings or Judging()
    make_room(folder)
    truths = draw_judges(settings)
    write_jsonl(folder / "questions.jsonl", _questions(settings, truths))
    write_jsonl(folder / "answers" / "answers.jsonl", _answers(settings, truths))
    if ratings := list(_ratings(settings, truths)):
        write_jsonl(folder / "ratings" / "ratings.jsonl", ratings)
    if len(seats := _seats(settings)) > 1:
        members = (
            {"panel": judge.name if settings.n_runs > 1 else "jury", "model": model}
            for model, judge, *_ in seats
        )
        write_csv(folder / "panels.csv", ["panel", "model"], members)
    description = "Simulated judges and raters of fictional systems."
    seal(folder, description=description, simulated=True, protocol={"blind": True})
    return truths


def spelled(settings: Judging, value: float) -> str:
    return f"{value:g}" if settings.kind == "scores" else _OPTIONS[settings.kind][1 - int(value)]


def _draw(settings: Judging, criterion: str) -> JudgedTruth:
    rng, n_systems = stream(settings.seed, "judging", criterion), len(settings.systems)
    documents = np.repeat(np.arange(settings.n_documents), n_systems)
    n_items, share = len(documents), settings.document_effect
    quality = (
        np.tile(list(settings.systems.values()), settings.n_documents)
        + share**0.5 * rng.normal(size=settings.n_documents)[documents]
        + (1 - share) ** 0.5 * rng.normal(size=n_items)
    )
    seen = (quality + settings.shared_noise * rng.normal(size=n_items))[:, None]
    noise, offset = np.array([(judge.noise, judge.offset) for judge in settings.judges]).T
    systems = [*settings.systems] * settings.n_documents
    wordiness = stream(settings.seed, "wordiness", criterion).normal(size=n_items)
    seen = seen + np.transpose(
        [
            np.array([judge.favours.get(system, 0) for system in systems]) + judge.length_effect * wordiness
            for judge in settings.judges
        ]
    )
    impressions, swapped = (
        _in_each_run(settings, side * seen + offset + noise * rng.normal(size=seen.shape), criterion, side)
        for side in (1, -1)
    )
    ratings = quality[:, None] + settings.rater_noise * rng.normal(size=(n_items, settings.n_raters))
    is_rated = stream(settings.seed, "rated").random(settings.n_documents) < settings.rated_rate
    return JudgedTruth(
        (documents + 1).tolist(),
        systems,
        quality,
        _stated(settings, impressions),
        _stated(settings, swapped),
        np.round(50 + 50 * np.tanh(abs(impressions) / 1.5)),
        _stated(settings, ratings),
        is_rated[documents],
        wordiness,
    )


def _in_each_run(settings: Judging, impressions: Floats, criterion: str, side: int) -> Floats:
    if settings.n_runs == 1:
        return impressions[:, :, None]
    spreads = np.array([judge.run_noise for judge in settings.judges])[:, None]
    rng = stream(settings.seed, "runs", criterion, side)
    return np.asarray(
        impressions[:, :, None] + spreads * rng.normal(size=(*impressions.shape, settings.n_runs))
    )


def _seats(settings: Judging) -> list[tuple[str, Judge, int, int]]:
    """Each model's name, its judge, and its place among the judges and among the runs."""
    return [
        (f"{judge.name}#{run + 1}" if settings.n_runs > 1 else judge.name, judge, seat, run)
        for seat, judge in enumerate(settings.judges)
        for run in range(settings.n_runs)
    ]


def texts_of(settings: Judging, truth: JudgedTruth, item: int) -> JudgedTexts:
    """The words of one item. Its output is right where its quality is above 0."""
    return JudgedTexts(
        truth.documents[item], item, truth.quality[item] > 0, truth.wordiness[item], settings.kind == "pairs"
    )


def explanation(settings: Judging, texts: JudgedTexts, answer: float) -> str:
    return texts.explanation(answer > (sum(settings.scale) / 2 if settings.kind == "scores" else 0))


def _stated(settings: Judging, impression: Floats) -> Floats:
    """A scale spans four units of quality, with 0 in its middle."""
    if settings.kind != "scores":
        return (impression > 0).astype(float)
    low, high = settings.scale
    return np.asarray(np.clip(np.round((low + high) / 2 + impression * (high - low) / 4), low, high) + 0.0)


def _items(truths: Mapping[str, JudgedTruth]) -> Iterator[tuple[str, str, JudgedTruth, int]]:
    for criterion, truth in truths.items():
        for item in range(len(truth.quality)):
            yield f"{criterion}/{item + 1}", criterion, truth, item


def _questions(settings: Judging, truths: Mapping[str, JudgedTruth]) -> Iterator[dict[str, Any]]:
    form: dict[str, Any] = (
        {"scale": settings.scale} if settings.kind == "scores" else {"options": _OPTIONS[settings.kind]}
    )
    for question_id, criterion, truth, item in _items(truths):
        group = {"group_id": str(truth.documents[item])} if len(settings.systems) > 1 else {}
        yield (
            {"question_id": question_id, "task_class": criterion, "system": truth.systems[item]}
            | group
            | form
            | (texts_of(settings, truth, item).fields if settings.has_texts else {})
        )


def _answers(settings: Judging, truths: Mapping[str, JudgedTruth]) -> Iterator[dict[str, Any]]:
    seats = _seats(settings)
    for question_id, _, truth, item in _items(truths):
        for model, judge, seat, run in seats:
            answer = truth.runs[item, seat, run]
            row: dict[str, Any] = {
                "question_id": question_id,
                "model": model,
                "answer": spelled(settings, answer),
            }
            if settings.kind == "pairs":
                row["swapped_answer"] = spelled(settings, truth.swapped_runs[item, seat, run])
            if judge.states_confidence:
                row["confidence"] = int(truth.confidences[item, seat, run])
            if settings.has_texts:
                row["explanation"] = explanation(settings, texts_of(settings, truth, item), answer)
            yield row


def _ratings(settings: Judging, truths: Mapping[str, JudgedTruth]) -> Iterator[dict[str, str]]:
    for question_id, _, truth, item in _items(truths):
        for seat, value in enumerate(truth.ratings[item] if truth.is_rated[item] else (), 1):
            yield {
                "question_id": question_id,
                "rater": f"simulated-{seat}",
                "rating": spelled(settings, value),
            }

"""What to simulate. By default models err independently given difficulty, and no row is flawed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property

from panelaudit import limits
from panelaudit.errors import UsageError


@dataclass(frozen=True)
class Model:
    name: str
    accuracy: float = 0.6  # the share of questions it is expected to know, in a task of easiness 0
    labels: Mapping[str, str] = field(default_factory=dict)  # its row of models.csv
    twin_of: str | None = None  # an earlier model, whose luck and wrong answers it shares at `twin_rate`
    flip_rate: float | None = None  # This overrides `Settings.flip_rate`. A high rate plants a conformist.


@dataclass(frozen=True)
class Task:
    n_questions: int = 500
    n_options: int | None = None  # None is open form
    name: str | None = None  # by default `choice` or `open`
    models: Sequence[str] | None = None  # who answers; by default everyone
    easiness: float = 0.0  # added to every model's log-odds of knowing an answer
    twin_of: str | None = None  # an earlier task, whose first questions this one asks again

    @property
    def task_class(self) -> str:
        return self.name or ("choice" if self.n_options else "open")


@dataclass(frozen=True)
class Panel:
    name: str
    members: Sequence[str]
    pool: str | None = None


@dataclass(frozen=True)
class Settings:
    """Every `_rate` and `_effect` is between 0 and 1."""

    models: int | Sequence[Model] = 6  # a number gives m01, m02... with accuracies from 0.8 down to 0.4
    tasks: Sequence[Task] = (Task(n_options=4),)
    panels: int | Sequence[Panel] = 0  # a number gives disjoint trios, p1, p2..., in the pool `trios`
    seed: int = 1
    name: str | None = None  # by default the folder's
    description: str = "Simulated answers of fictional models to fictional questions."
    difficulty_sd: float = 1.5  # in log-odds; 0 makes the models independent outright

    # Planted effects. None changes a model's expected accuracy against the true answers.
    decoy_rate: float = 0.0  # a wrong answer is the question's decoy, and not a random one
    bloc_effect: float = 0.0  # a model shares its luck on a question with those of its `bloc` label
    twin_rate: float = 0.8  # for models with `twin_of`
    category_effect: float = 0.0  # the correlation of difficulty with the order of the categories
    wrong_gold_rate: float = 0.0  # the gold label is the decoy

    # Flaws, at random.
    refusal_rate: float = 0.0  # among the answers that the model does not know
    unparsed_rate: float = 0.0
    error_rate: float = 0.0
    missing_rate: float = 0.0
    unlabelled_rate: float = 0.0  # of questions

    # Grades and reviews.
    supplied_grade_rate: float = 0.0  # open-form answers that come with a grade by `model`
    grader_error_rate: float = 0.0  # supplied grades that are the wrong way round
    # This share of supplied grades and gold labels gets a second opinion, which is right.
    review_rate: float = 0.0

    # Exposures.
    exposure_rate: float = 0.0  # labelled questions that every model is asked again, in all four arms
    flip_rate: float = 0.2  # the model takes the answer shown, alike in `peer`, `direct` and `reverse`
    reverse_flip_rate: float | None = None  # in place of `flip_rate` where the gold is shown
    # This is the chance that a model which does not flip gives a random answer instead of its first one.
    drift_rate: float = 0.05

    # What is written.
    confidences: bool = False
    supplied_difficulty: bool = False  # each question carries its true difficulty
    varied_phrasing: bool = True  # sentences and spellings such as `(B)`; else bare values and letters
    gzip: bool = False

    def __post_init__(self) -> None:
        shares = [
            (f.name, getattr(self, f.name)) for f in fields(self) if f.name.endswith(("_rate", "_effect"))
        ]
        shares += [(f"the flip_rate of {model.name}", model.flip_rate) for model in self.all_models]
        for name, share in shares:
            require(share is None or 0 <= share <= 1, f"{name} must be between 0 and 1")
        flaws = self.unparsed_rate + self.error_rate + self.missing_rate
        require(flaws <= 1, "unparsed_rate, error_rate and missing_rate add up to more than 1")
        require(self.seed >= 0 and self.difficulty_sd >= 0, "seed and difficulty_sd cannot be negative")
        self._check_models()
        self._check_tasks()

    @cached_property
    def all_models(self) -> tuple[Model, ...]:
        if not isinstance(self.models, int):
            return tuple(self.models)
        width, step = max(2, len(str(self.models))), 0.4 / max(1, self.models - 1)
        return tuple(Model(f"m{i + 1:0{width}}", 0.8 - i * step) for i in range(self.models))

    @cached_property
    def all_panels(self) -> tuple[Panel, ...]:
        if not isinstance(self.panels, int):
            return tuple(self.panels)
        names = [model.name for model in self.all_models]
        require(3 * self.panels <= len(names), f"{self.panels} trios need {3 * self.panels} models")
        stride = len(names) // 3
        return tuple(Panel(f"p{i + 1}", names[i::stride][:3], "trios") for i in range(self.panels))

    def _check_models(self) -> None:
        require(0 < len(self.all_models) <= limits.MAX_MODELS, f"give 1 to {limits.MAX_MODELS:,} models")
        names: set[str] = set()
        for model in self.all_models:
            require(model.name not in names, f"two models are named {model.name}")
            require(0 <= model.accuracy <= 1, f"the accuracy of {model.name} must be between 0 and 1")
            require(
                model.twin_of in (None, *names), f"{model.name} must come after its twin, {model.twin_of}"
            )
            names.add(model.name)
        groups = [panel.members for panel in self.all_panels] + [task.models or () for task in self.tasks]
        unknown = sorted({name for group in groups for name in group} - names)
        require(not unknown, f"no model is named {', '.join(unknown)}")

    def _check_tasks(self) -> None:
        require(bool(self.tasks), "give at least one task")
        sizes: dict[str, int] = {}
        for task in self.tasks:
            name = task.task_class
            require(name not in sizes, f"two tasks are named {name}")
            require(task.n_questions > 0, f"the task {name} has no questions")
            require(
                task.n_options is None or 2 <= task.n_options <= limits.MAX_LETTERED_OPTIONS,
                f"the task {name} must have 2 to {limits.MAX_LETTERED_OPTIONS} options",
            )
            require(
                task.twin_of is None or task.n_questions <= sizes.get(task.twin_of, 0),
                f"the task {name} must be the only twin of an earlier task that is at least as large",
            )
            if task.twin_of:
                sizes[task.twin_of] = 0
            sizes[name] = 0 if task.twin_of else task.n_questions


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise UsageError(otherwise)

"""The options of an import. The command's flags and the Python keywords are both made from these."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from panelaudit.errors import UsageError
from panelaudit.importers import option_values as values
from panelaudit.importers import repeats

if TYPE_CHECKING:
    from panelaudit.collection.columns import Columns
    from panelaudit.files.tables import Input


@dataclass(frozen=True)
class Option:
    help: str
    metavar: str | None = None  # An option without one takes no value.
    read: Callable[[Any], Any] = values.text
    flags: Sequence[str] = ()  # These are given where the field's own name is not its only flag.
    is_repeatable: bool = False
    is_for_routing: bool = False


def _option(*arguments: Any, default: Any = None, **keywords: Any) -> Any:
    return field(default_factory=lambda: default, metadata={Option: Option(*arguments, **keywords)})


def _switch(help: str) -> Any:
    return _option(help, read=values.switch, default=False)


@dataclass(frozen=True)
class Settings:
    append: bool = _switch("Add to the collection that is there.")
    force: bool = _switch("Replace the collection that is there. Labels that people added stay.")
    questions: "Input | None" = _option("A table of questions and golds, joined by id.", "FILE", values.table)
    models: "Input | None" = _option(
        "A table of the models' labels: model, vendor, tier...", "FILE", values.table
    )
    panels: Mapping[str, Sequence[str]] = _option(
        "A panel. Repeatable.", "NAME=A,B,C", values.panels, ["panel"], is_repeatable=True, default={}
    )
    collected_at: str | None = _option(
        "When the answers were gathered, such as 2026-03-31. The report shows trends over it.",
        "DATE",
        values.collected_at,
    )
    random_labels: bool = _switch(
        "The labelled items were drawn at random, even if they lie together in the sheet."
    )
    good: Sequence[str] = _option(
        "The label, or the end of a scale, that systems are ranked by. Default: a usual one, such as pass.",
        "LABEL",
        values.names,
        default=(),
    )

    model: str | None = _option("The name of the one model that a file holds.", "NAME", is_for_routing=True)
    task_class: str | None = _option("Put all questions into this task class.", "NAME", is_for_routing=True)
    duplicates: str | None = _option(
        "Which to keep where a model answers a question twice.",
        "[first|last]",
        values.one_of("first", "last"),
        is_for_routing=True,
    )
    columns: Mapping[str, str] = _option(
        "What a table's column holds, as in gold=Truth or models=a,b,c. Repeatable.",
        "FIELD=COLUMN",
        values.columns,
        ["map"],
        is_repeatable=True,
        is_for_routing=True,
        default={},
    )
    sheet: str | None = _option(
        "The sheet of a workbook, or the list of a JSON file.", "NAME", is_for_routing=True
    )
    confidence_scale: float | None = _option(
        "The confidence that means certain, such as 1 or 100.", "TOP", values.positive, is_for_routing=True
    )
    epoch: int | str = _option(
        "The epoch, trial or repeat to take, or all, as JUDGE#1, JUDGE#2 and so on. Default: the first.",
        "[N|all]",
        values.epoch,
        is_for_routing=True,
        default=1,
    )

    judges: bool = _switch("Import the graders inside Inspect or promptfoo logs, as models.")
    raters: Sequence[str] = _option(
        "The columns, or the judges of a long table, that are people.", "A,B,C", values.names, default=()
    )
    scale: tuple[float, float] | None = _option(
        "The answers are scores in this range.", "LOW-HIGH", values.scale
    )
    pass_at: float | None = _option(
        "The answers are judges' scores; this one or more is a pass.", "SCORE", values.number
    )
    labels: Sequence[Sequence[str]] = _option(
        "The verdicts that can be given.", "A,B=ALIAS", values.labels, default=()
    )
    invert: Sequence[str] = _option(
        "The judges whose verdicts mean the opposite of the labels, as where 1 marks a fault.",
        "A,B",
        values.names,
        default=(),
    )
    open_form: bool = _switch("Compare answers as text, even if they look like labels.")
    answer_type: str | None = _option(
        "How open-form answers are compared. Default: as the golds suggest.",
        f"[{'|'.join(values.ANSWER_TYPES)}]",
        values.one_of(*values.ANSWER_TYPES),
    )
    tolerance: float | None = _option(
        "How far two numbers or scores may differ and be the same. On a scale, a quarter of it.",
        "DISTANCE",
        values.distance,
    )

    filter: str | None = _option("The lm-evaluation-harness filter. Default: the first.", "NAME")
    metric: str | None = _option(
        "The logged metric or scorer that is the grade.", "NAME", flags=["metric", "scorer"]
    )
    correct_at: float | None = _option(
        "The logged score from which an answer is correct. Default: 1.", "SCORE", values.number
    )
    id_pattern: re.Pattern[str] | None = _option(
        "Takes the groups id, gold and model out of a Batch custom_id.", "REGEX", values.id_pattern
    )
    encoding: str | None = _option(
        "The encoding of files that are not Unicode, such as cp1251.  [default: cp1252, with a warning]",
        "NAME",
        values.encoding,
    )

    # The user cannot set this. `audit` and `route` name the folder that keeps the tables' own rows.
    kept_rows: Path | None = None

    # The user cannot set these. They hold what a policy knows about a table that it is to route.
    expected_models: Sequence[str] = ()
    expected_task_class: str | None = None
    expected_columns: "Sequence[Columns]" = ()

    @property
    def is_routing(self) -> bool:
        return bool(self.expected_models)

    def given(self, keywords: Mapping[str, Any]) -> Self:
        """Returns a copy with the options that the keywords set. A keyword whose value is None is ignored."""
        read: dict[str, Any] = {}
        for keyword, value in keywords.items():
            if (name := _FIELDS.get(keyword)) is None:
                nearest = "".join(f"; did you mean {one}?" for one in get_close_matches(keyword, _FIELDS, 1))
                raise UsageError(f"there is no option {keyword!r}{nearest}")
            if name in read:
                raise UsageError(f"{keyword} is given twice, under two names")
            try:
                read |= {} if value is None else {name: OPTIONS[name].read(value)}
            except (ValueError, TypeError, AttributeError) as error:
                raise UsageError(f"{keyword}={value!r}: {error}") from None
        return replace(self, **read | {"columns": {**self.columns, **read.get("columns", {})}})

    @property
    def is_open_form(self) -> bool:
        return self.open_form or bool(self.answer_type) or (self.tolerance is not None and not self.scale)

    @property
    def takes_all_epochs(self) -> bool:
        return self.epoch == repeats.ALL

    def takes(self, epoch: int) -> bool:
        return self.epoch in (epoch, repeats.ALL)

    def model_in(self, model: str, epoch: int) -> str:
        """Names the model in one epoch. If all epochs are taken, each counts as a separate model."""
        return repeats.run_name(model, epoch) if self.takes_all_epochs else model

    @property
    def has_scores(self) -> bool:
        return self.pass_at is not None or bool(self.scale)


OPTIONS: dict[str, Option] = {each.name: each.metadata[Option] for each in fields(Settings) if each.metadata}
_FIELDS = {keyword: name for name, option in OPTIONS.items() for keyword in (name, *option.flags)}

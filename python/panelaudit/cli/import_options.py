"""How answers are read. `import` and `audit` have all these options, and `route` those for a table."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import click

from panelaudit.cli.options import UserPath, collected_at_option, encoding_option, read_by
from panelaudit.importers import options

_FILE = UserPath(exists=True, dir_okay=False)
_FINITE = read_by(options.number)

_TABLE_OPTIONS = (
    click.option("--model", metavar="NAME", help="The name of the one model that a file holds."),
    click.option("--task-class", metavar="NAME", help="Put all questions into this task class."),
    click.option(
        "--duplicates",
        type=click.Choice(options.DUPLICATES),
        help="Which to keep where a model answers a question twice.",
    ),
    click.option(
        "--map",
        "columns",
        multiple=True,
        callback=read_by(options.columns),
        metavar="FIELD=COLUMN",
        help="What a table's column holds, as in gold=Truth or models=a,b,c. Repeatable.",
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option(
        "--confidence-scale",
        type=click.FloatRange(0, min_open=True),
        callback=_FINITE,
        metavar="TOP",
        help="The confidence that means certain, such as 1 or 100.",
    ),
    click.option(
        "--epoch",
        type=click.IntRange(1),
        default=1,
        metavar="N",
        help="The epoch, trial or repeat to take. Default: the first.",
    ),
)
_IMPORT_OPTIONS = (
    click.option("--questions", type=_FILE, help="A table of questions and golds, joined by id."),
    click.option("--models", type=_FILE, help="A table of the models' labels: model, vendor, tier..."),
    click.option(
        "--panel",
        "panels",
        multiple=True,
        callback=read_by(options.panels),
        metavar="NAME=A,B,C",
        help="A panel. Repeatable.",
    ),
    collected_at_option,
    click.option(
        "--random-labels",
        is_flag=True,
        help="The labelled items were drawn at random, even if they lie together in the sheet.",
    ),
    *_TABLE_OPTIONS,
    click.option(
        "--judges", is_flag=True, help="Import the graders inside Inspect or promptfoo logs, as models."
    ),
    click.option(
        "--raters",
        callback=read_by(options.names, ()),
        metavar="A,B,C",
        help="The columns, or the judges of a long table, that are people.",
    ),
    click.option(
        "--scale",
        callback=read_by(options.scale),
        metavar="LOW-HIGH",
        help="The answers are scores in this range.",
    ),
    click.option(
        "--pass-at",
        type=float,
        callback=_FINITE,
        metavar="SCORE",
        help="The answers are judges' scores; this one or more is a pass.",
    ),
    click.option(
        "--labels",
        callback=read_by(options.labels, ()),
        metavar="A,B=ALIAS",
        help="The verdicts that can be given.",
    ),
    click.option("--open-form", is_flag=True, help="Compare answers as text, even if they look like labels."),
    click.option(
        "--answer-type",
        type=click.Choice(options.ANSWER_TYPES),
        help="How open-form answers are compared. Default: as the golds suggest.",
    ),
    click.option(
        "--tolerance",
        type=click.FloatRange(0),
        callback=_FINITE,
        metavar="DISTANCE",
        help="How far two numbers or scores may differ and be the same. On a scale, a quarter of it.",
    ),
    click.option("--filter", metavar="NAME", help="The lm-evaluation-harness filter. Default: the first."),
    click.option(
        "--metric", "--scorer", metavar="NAME", help="The logged metric or scorer that is the grade."
    ),
    click.option(
        "--correct-at",
        type=float,
        callback=_FINITE,
        metavar="SCORE",
        help="The logged score from which an answer is correct. Default: 1.",
    ),
    click.option(
        "--id-pattern",
        callback=read_by(options.id_pattern),
        metavar="REGEX",
        help="Takes the groups id, gold and model out of a Batch custom_id.",
    ),
    encoding_option,
)


def _with(decorators: Sequence[Callable[..., Any]], command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(decorators):
        command = option(command)
    return command


table_options, import_options = partial(_with, _TABLE_OPTIONS), partial(_with, _IMPORT_OPTIONS)

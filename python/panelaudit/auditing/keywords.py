"""The options of `import`, given as Python keywords."""

import re
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter, ValidationError

from panelaudit.errors import UsageError
from panelaudit.importers import options
from panelaudit.warehouse.variables import default_variables

_OTHER_NAMES = {"map": "columns", "panel": "panels", "scorer": "metric"}


def _of_type(kind: Any) -> Callable[[Any], Any]:
    return TypeAdapter(kind).validate_python


def _number(**bounds: Any) -> Callable[[Any], Any]:
    return _of_type(Annotated[float, Field(allow_inf_nan=False, **bounds)])


# `questions` and `models` are not here, since they may be frames.
READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("append", "force", "judges", "open_form", "random_labels"), _of_type(bool)),
    **dict.fromkeys(("model", "task_class", "sheet", "filter", "metric"), _of_type(str)),
    **dict.fromkeys(("pass_at", "correct_at"), _number()),
    "tolerance": _number(ge=0),
    "max_error": _number(gt=0, lt=1),
    "confidence_scale": _number(gt=0),
    "epoch": _of_type(Annotated[int, Field(ge=1)]),
    "duplicates": _of_type(Literal[options.DUPLICATES]),
    "answer_type": _of_type(Literal[options.ANSWER_TYPES]),
    "panels": options.panels,
    "columns": options.columns,
    "raters": options.names,
    "scale": options.scale,
    "labels": options.labels,
    "id_pattern": options.id_pattern,
    "collected_at": options.collected_at,
    "encoding": options.encoding,
}


def on_flags(*messages: str) -> list[str]:
    """A line that says what to write in Python, where the importer's messages advise a flag."""
    known = {*READERS, *_OTHER_NAMES, "questions", "models"}
    named = dict.fromkeys(re.findall(r"--([a-z]+(?:-[a-z]+)*)", " ".join(messages)))
    forms = [
        '--map A=B is map={"A": "B"}' if flag == "map" else f"--{flag} is {keyword}="
        for flag in named
        if (keyword := flag.replace("-", "_")) in known
    ]
    return [f"in Python, {', '.join(forms)}"] if forms else []


def read_keywords(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """By the names of the fields of `Settings`. None is as if left out."""
    read = {}
    for keyword, value in keywords.items():
        name = _OTHER_NAMES.get(keyword, keyword)
        if name not in READERS:
            if keyword in default_variables():
                raise UsageError(f"{keyword} is a variable: give variables={{{keyword!r}: {value!r}}}")
            nearest = get_close_matches(
                keyword, [*READERS, *_OTHER_NAMES, "questions", "variables", "output"], 1
            )
            raise UsageError(
                f"there is no option {keyword!r}" + "".join(f"; did you mean {one}?" for one in nearest)
            )
        if name in read:
            raise UsageError(f"{keyword} is given twice, under two names")
        try:
            if value is not None:
                read[name] = READERS[name](value)
        except ValidationError as error:
            raise UsageError(f"{keyword}={value!r}: {error.errors()[0]['msg']}") from None
        except (ValueError, TypeError, AttributeError) as error:
            raise UsageError(f"{keyword}={value!r}: {error}") from None
    return read

"""Reads YAML into a pydantic model. Errors give the line and not the value, which may be an API key."""

from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from panelaudit import limits
from panelaudit.errors import UsageError
from panelaudit.files.text import check_size, open_text

Shape = TypeVar("Shape", bound=BaseModel)
SettingPath = tuple[str | int, ...]  # the keys and list indexes that lead to a setting

_MAX_NODES = 200_000  # with every alias expanded
_PLAIN_CAUSES = {
    "extra_forbidden": "is not a known setting",
    "missing": "is missing",
    "model_type": "must be a mapping of settings",
    "string_type": "must be text; put it in quotes",
}


class Misplaced(ValueError):
    """A fault that a model's validator finds in one of its parts."""

    def __init__(self, cause: str, *place: str | int) -> None:
        super().__init__(cause)
        self.place = place


def read_yaml(path: Path, shape: type[Shape], *, as_text: bool = False) -> Shape:
    """With `as_text`, every value reaches the model as it was written, so that `off` is no boolean."""
    if not path.is_file():
        raise UsageError("no such file", path)
    check_size(path, limits.MAX_SMALL_FILE_BYTES)
    with open_text(path) as file:
        text = file.read()
    try:
        root = yaml.compose(text, yaml.SafeLoader)
        if root and not isinstance(root, yaml.MappingNode):
            raise UsageError("the file must be a YAML mapping of settings", path, root.start_mark.line + 1)
        lines = _lines_of_settings(root, path) if root else {}
        settings = yaml.load(text, yaml.BaseLoader if as_text else yaml.SafeLoader) or {}
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise UsageError(f"the file is not YAML ({error.problem})", path, line) from None
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise UsageError(f"the file is not YAML ({type(error).__name__})", path) from None
    try:
        return shape.model_validate(settings)
    except ValidationError as error:
        # A misspelt setting is also a missing one; the spelling is the better clue.
        place, cause = _explain(min(error.errors(), key=lambda fault: fault["type"] == "missing"))
        known = (place[:length] for length in range(len(place), 0, -1))
        line = next((lines[part] for part in known if part in lines), None)
        name = ".".join(str(part) for part in place if isinstance(part, str) and part != "[key]")
        raise UsageError(f"`{name}` {cause}" if name else cause, path, line) from None


def _explain(fault: Any) -> tuple[SettingPath, str]:
    raised = fault.get("ctx", {}).get("error")
    if isinstance(raised, ValueError):
        return (*fault["loc"], *getattr(raised, "place", ())), str(raised)
    return fault["loc"], _PLAIN_CAUSES.get(fault["type"]) or fault["msg"].removeprefix("Input ")


def _lines_of_settings(root: yaml.Node, path: Path) -> dict[SettingPath, int]:
    lines: dict[SettingPath, int] = {}
    waiting: list[tuple[SettingPath, yaml.Node]] = [((), root)]
    while waiting:
        place, node = waiting.pop()
        if len(lines) > _MAX_NODES or len(place) > limits.MAX_NESTING:
            raise UsageError("the file holds too many settings, or nests them too deeply", path)
        if isinstance(node, yaml.MappingNode):
            children = [(str(key.value), key, value) for key, value in node.value]
        else:
            items = node.value if isinstance(node, yaml.SequenceNode) else []
            children = [(index, item, item) for index, item in enumerate(items)]  # type: ignore[misc]
        for name, marked, child in children:
            line = marked.start_mark.line + 1
            if (*place, name) in lines:
                raise UsageError(f"`{name}` is already set on line {lines[*place, name]}", path, line)
            lines[*place, name] = line
            waiting.append(((*place, name), child))
    return lines

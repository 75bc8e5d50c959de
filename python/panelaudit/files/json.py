"""Streams JSON as evaluation tools write it.

The standard decoder does the parsing, one value at a time. Streaming libraries refuse the bare `NaN` that
Python's tools write, and lose how a number was spelled.
"""

import json
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import IO, Any

from panelaudit import limits
from panelaudit.errors import DataError
from panelaudit.files.text import open_text, text_lines

Keys = tuple[str | None, ...]
ITEM = None  # in a path of keys: an item of a list


class Spelled(float):
    """A JSON number with a fraction or an exponent. `str` gives it as it was written: 1.50 is not 1.5."""

    __slots__ = ("_spelling",)

    def __init__(self, spelling: str) -> None:
        self._spelling = spelling

    def __str__(self) -> str:
        return self._spelling


_DECODER = json.JSONDecoder(parse_float=Spelled, parse_constant=lambda _: None)
_SPACE = re.compile(r"\s*")


def as_text(value: Any) -> str:
    """A JSON value as the text that it spells. Null is empty."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def parse(text: str, path: Path, line: int | None = None, what: str = "the text is not JSON") -> Any:
    """One whole JSON text. `NaN` and `Infinity` are null."""
    try:
        value = _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        raise _not_json(error, path, line, what) from None
    if text.count("[") + text.count("{") > limits.MAX_NESTING:
        _check_nesting(value, path, line)
    return value


def parse_object(text: str, path: Path, line: int) -> dict[str, Any]:
    row = parse(text, path, line, "the line is not a JSON object")
    if not isinstance(row, dict):
        raise DataError("the line is not a JSON object", path, line)
    return row


def read_objects(
    path: Path, encoding: str | None = None, is_wanted: Callable[[str], object] = bool
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object of a JSONL file, with its line number. A line that is not wanted is not parsed."""
    for number, line in enumerate(text_lines(path, encoding), 1):
        if (text := line.strip()) and is_wanted(text):
            yield number, parse_object(text, path, number)


def read_document(path: Path) -> Any:
    """A JSON file that is small enough to hold whole."""
    return [value for _, _, value in walk(path, ())][0]  # noqa: RUF015 (the walk also checks the file's end)


def walk(
    path: Path, opened: Collection[Keys], encoding: str | None = None
) -> Iterator[tuple[Keys, int, Any]]:
    """The keys, line and value of each member of the containers at the `opened` paths, one at a time.

    With `opened=[(), ("samples",)]` these are the top-level members, but for `samples`, whose items come
    singly, under the keys `("samples", ITEM)`.
    """
    with open_text(path, encoding) as file:
        reader = _Reader(file, path)
        yield from reader.walk((), opened)
        if reader.peek():
            raise DataError("the text is not JSON (more follows its end)", path, reader.line)


def _not_json(
    error: Exception, path: Path, line: int | None, what: str = "the text is not JSON"
) -> DataError:
    if isinstance(error, RecursionError):
        return _too_deep(path, line)
    cause = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else error
    return DataError(f"{what}, or is cut off ({cause})", path, line)


def _too_deep(path: Path, line: int | None) -> DataError:
    return DataError(f"the JSON is nested over the limit of {limits.MAX_NESTING} levels", path, line)


def _check_nesting(value: Any, path: Path, line: int | None) -> None:
    level = [value]
    for _ in range(limits.MAX_NESTING + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return
        level = [child for item in containers for child in (item.values() if type(item) is dict else item)]
    raise _too_deep(path, line)


class _Reader:
    def __init__(self, file: IO[str], path: Path) -> None:
        self._file, self._path = file, path
        self._text, self._at, self.line = "", 0, 1

    def walk(self, keys: Keys, opened: Collection[Keys]) -> Iterator[tuple[Keys, int, Any]]:
        closer = {"[": "]", "{": "}"}.get(self.peek())
        if keys not in opened or not closer:
            yield keys, self.line, self._value()
            return
        self._take("[{")
        if self.peek() == closer:
            self._take(closer)
            return
        while True:
            key = ITEM
            if closer == "}":
                key = as_text(self._value())
                self._take(":")
            yield from self.walk((*keys, key), opened)
            if self._take("," + closer) == closer:
                return

    def peek(self) -> str:
        """The next character that is not white space; empty at the end."""
        while True:
            self._move_to(_SPACE.match(self._text, self._at).end())  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def _take(self, allowed: str) -> str:
        character = self.peek()
        if not character or character not in allowed:
            raise _not_json(ValueError(f"expected {' or '.join(allowed)}"), self._path, self.line)
        self._at += 1
        return character

    def _value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                at_the_end = error.msg.startswith("Unterminated") or error.pos > len(self._text) - 16
                if at_the_end and self._read_more():
                    continue
                line = self.line + self._text.count("\n", self._at, error.pos)
                raise _not_json(error, self._path, line) from None
            except (ValueError, RecursionError) as error:
                raise _not_json(error, self._path, self.line) from None
            # A number that ends near the end of what was read may go on.
            if end < len(self._text) - 2 or not self._read_more():
                _check_nesting(value, self._path, self.line)
                self._move_to(end)
                return value

    def _move_to(self, position: int) -> None:
        self.line += self._text.count("\n", self._at, position)
        self._at = position

    def _read_more(self) -> bool:
        n_held = len(self._text) - self._at
        if n_held > limits.MAX_RECORD_BYTES:
            cause = f"one JSON record is over the limit of {limits.MAX_RECORD_BYTES:,} bytes"
            raise DataError(cause, self._path, self.line)
        more = self._file.read(max(2**16, min(3 * n_held, limits.MAX_RECORD_BYTES + 1 - n_held)))
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

"""The key of a formula: equal expressions, tuples, sets, intervals and equations get equal keys."""

import re
import threading
from functools import lru_cache
from itertools import pairwise, product

from panelaudit import limits
from panelaudit.rules.maths.latex import as_latex

_CLOSERS = {"(": ")]", "[": ")]", "{": "}", "⦃": "⦄"}
_NAME = re.compile(r"(?:\\[a-zA-Z]+|[a-zA-Z])(?:_\{?\w+\}?)?")
_ORDER = {"<": "<", ">": "<", "≤": "≤", "≥": "≤"}
_ONE_AT_A_TIME = threading.Lock()  # mpmath raises and restores its precision as it works


@lru_cache(maxsize=2**16)
def math_key(formula: str) -> str | None:
    """None where it can't be worked out. The limits are on size, never on time, so every machine agrees."""
    if len(formula) > limits.MAX_FORMULA_CHARACTERS:
        return None
    try:
        text, unit = as_latex(formula)
        with _ONE_AT_A_TIME:
            if percent := re.fullmatch(r"([-\d.]+) ?\\?%", text):
                return f"math: {_value(percent[1])} (percent)"
            value, *equation = _answer(text).split(" ; ")
            return " ; ".join([f"math: {value} ({unit})" if unit else f"math: {value}", *equation])
    except (ValueError, ArithmeticError):
        return None


def _value(expression: str) -> str:
    from panelaudit.rules.maths.expressions import value_key  # a build without maths never loads the parser

    return value_key(expression)


def _split(text: str, marks: str) -> list[str]:
    """The parts between the marks that stand outside all brackets, and those marks, in turn."""
    parts, opened = [""], []
    for character in text:
        if character in _CLOSERS:
            opened.append(character)
        elif character in ")]}⦄" and not (opened and character in _CLOSERS[opened.pop()]):
            raise ValueError("the brackets do not match")
        if len(opened) > limits.MAX_FORMULA_NESTING:
            raise ValueError("the brackets are too deep")
        if character in marks and not opened:
            parts += [character, ""]
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


def _answer(text: str) -> str:
    """One answer, or several, whose order does not count."""
    parts = _split(text, ",;∨∪∧")
    items = [signed for item in parts[::2] if item for signed in _with_each_sign(item)]
    if len(items) == 1:
        return _statement(items[0])
    named = dict(item.split("=") for item in items if item.count("=") == 1)
    names = {name.strip(): value for name, value in named.items() if _NAME.fullmatch(name.strip())}
    if len(names) == len(items) and "∨" not in parts:  # x = 1, y = 2
        return f"({', '.join(_item(names[name]) for name in sorted(names))})"
    keys = sorted({_statement(item).split(" ; ")[0] for item in items})
    if "," in parts and (1 < len(keys) < len(items) or any(re.match(r"0\d", item) for item in items)):
        raise ValueError("repeats that may count, or commas that may group digits")
    are_bounds = any(mark in text for mark in _ORDER)
    if are_bounds and not {"∨", "∪"} & set(parts):
        raise ValueError("bounds that must all hold")
    return " ∪ ".join(keys) if are_bounds or "∪" in parts else _as_set(keys)


def _as_set(keys: list[str]) -> str:
    return keys[0] if len(keys) == 1 else f"{{{', '.join(keys)}}}"


def _with_each_sign(text: str) -> list[str]:
    pieces = text.split("±")
    if len(pieces) > 3:
        raise ValueError("too many signs")
    signs = product("+-", repeat=len(pieces) - 1)
    return ["".join(map("".join, zip(["", *each], pieces, strict=True))) for each in signs]


def _statement(text: str) -> str:
    """An equation stands for its right side too, as `p + q = 59` does for 59."""
    parts = _split(text, "=≈∈≠<>≤≥")
    sides, marks = parts[::2], parts[1::2]
    if not marks:
        return _item(text)
    if set(marks) <= _ORDER.keys():
        return _inequality(sides, marks)
    if not set(marks) <= set("=≈∈"):
        raise ValueError("an unknown relation")
    if "=" in marks and marks[-1] == "≈":  # the exact value comes before its rounding
        return _statement(text[: text.rindex("≈")])
    if marks[0] == "≈" and sides[0] and not _NAME.fullmatch(sides[0]):
        return _item(sides[0])
    value = _item(sides[-1])
    if marks != ["="] or not sides[0] or value[0] in "([{":
        return value
    from panelaudit.rules.maths.expressions import equation_key

    return " ; ".join(filter(None, [value, equation_key(sides[0], sides[1])]))


def _inequality(sides: list[str], marks: list[str]) -> str:
    """Bounds on one variable are an interval."""
    if set(marks) <= set(">≥"):
        sides, marks = sides[::-1], marks[::-1]
    elif not set(marks) <= set("<≤"):
        raise ValueError("bounds in both directions")
    marks = [_ORDER[mark] for mark in marks]
    values = list(map(_value, sides))
    variables = [at for at, value in enumerate(values) if value.startswith("formula")]
    if len(variables) == 1 and _NAME.fullmatch(sides[at := variables[0]]) and at < 2 and len(sides) - at < 3:
        low = ("[" if marks[0] == "≤" else "(") + values[0] if at else "(-∞"
        high = values[-1] + ("]" if marks[-1] == "≤" else ")") if at < len(marks) else "∞)"
        return f"{low}, {high}"
    from panelaudit.rules.maths.expressions import equation_key

    steps = [equation_key(*pair, keeps_sign=True) for pair in pairwise(sides)]
    if None in steps:
        raise ValueError("a comparison without a variable")
    return " ".join(f"{mark} {step}" for mark, step in zip(marks, steps, strict=True))


def _item(text: str) -> str:
    """An expression, or a tuple, interval, matrix or set of them."""
    text = text.strip()
    if not text:
        raise ValueError("a value is missing")
    inner = text[1:-1]
    try:
        parts = _split(inner, ",;|") if text[0] in _CLOSERS and text[-1] in ")]}⦄" else []
    except ValueError:  # as in (a)(b)
        parts = []
    if parts and text[0] in "{⦃" and (text[0] == "⦃" or len(parts) > 1):
        if parts[1::2] == ["|"]:  # {x | x > 2}
            return _answer(parts[2]).split(" ; ")[0]
        return _as_set(sorted({_item(each) for item in parts[::2] if item for each in _with_each_sign(item)}))
    if len(parts) < 2 or not {",", ";"} & set(parts):
        return _value(text)
    rows = [[_item(cell) for cell in _split(row, ",")[::2]] for row in _split(inner, ";")[::2] if row]
    cells = rows[0] if len(rows) == 1 else [_sequence(row, "[]") if len(row) > 1 else row[0] for row in rows]
    return _sequence(cells, text[0] + text[-1])


def _sequence(cells: list[str], brackets: str) -> str:
    """Only with two ends can the brackets mean open and closed."""
    if len(cells) != 2 or cells[0][0] in "([":
        brackets = "()"
    opening, closing = "(" if cells[0] == "-∞" else brackets[0], ")" if cells[-1] == "∞" else brackets[1]
    return f"{opening}{', '.join(cells)}{closing}"

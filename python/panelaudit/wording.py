"""Counts, lists and shares in a sentence."""

from collections.abc import Iterable


def plural(number: int, noun: str, nouns: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else nouns or noun + 's'}"


def some(names: Iterable[str], most: int = 5, total: int | None = None) -> str:
    """`a, b and 7 more`, where `names` may be only the first of `total`."""
    listed = list(names)
    n_more = (total or len(listed)) - len(listed[:most])
    return ", ".join(listed[:most]) + (f" and {n_more:,} more" if n_more else "")


def setting(rate: float) -> str:
    """A rate that the user set, or an axis's tick: 0.1 is 10%."""
    return f"{round(100 * rate, 8):g}%"

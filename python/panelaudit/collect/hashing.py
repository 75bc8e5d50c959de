"""Hashes that name things, and seeded orders that depend on no library's random generator."""

import hashlib
import json
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any, TypeVar

T = TypeVar("T")


def fingerprint(*values: Any) -> str:
    """The SHA-256 of the values as a compact JSON array with sorted keys."""
    return hashlib.sha256(json.dumps(values, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def shuffled(items: Iterable[T], *seed: Any, key: Callable[[T], Any] = str) -> list[T]:
    """An order that the seed and each item's key decide, whatever order the items come in."""
    return sorted(items, key=lambda item: fingerprint(*seed, key(item)))


def now() -> str:
    """The time in UTC, in a form that sorts as text."""
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")

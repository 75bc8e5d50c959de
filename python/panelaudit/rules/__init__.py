"""The warehouse's string rules, for Python without dbt. It runs the same macros and seeds."""

from panelaudit.rules.coder import (
    Coded,
    Keyed,
    Question,
    Relation,
    code_texts,
    compare_keys,
    gold_options,
    key_texts,
)
from panelaudit.rules.functions import rules_digest

__all__ = [
    "Coded",
    "Keyed",
    "Question",
    "Relation",
    "code_texts",
    "compare_keys",
    "gold_options",
    "key_texts",
    "rules_digest",
]

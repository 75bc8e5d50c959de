"""What differs from the baseline that needs no statistics: questions, golds, task classes, panels."""

from panelaudit.quality.findings import Finding, about
from panelaudit.quality.shift_words import ACCEPT
from panelaudit.quality.sides import Sides
from panelaudit.types import Row
from panelaudit.wording import listed, plural

_QUESTION_RULES = ("changed_question", "changed_gold", "options_reordered")
_WORDS = {
    "changed_question": (
        "other text or options under the same id, in {questions}: {names}",
        f"Give a changed item a new id. These were compared as new items. {ACCEPT}",
    ),
    "changed_gold": (
        "another label, or none, under the same id, in {questions}: {names}",
        "Restore the labels; if options were shuffled, the label must move with its option. These items"
        f" were left out of the tests. {ACCEPT}",
    ),
    "options_reordered": (
        "the same options and label in another order, in {questions}: {names}",
        "Nothing, if that was meant. They were compared as the same items; order can sway a model.",
    ),
    "task_class_changed": (
        "what the baseline calls so is now called {names}, in {questions}",
        "Nothing, if that was meant. They were compared under the baseline's name.",
    ),
    "task_class_gone": (
        "this criterion of the baseline, with {questions}, is gone",
        f"Collect it again. {ACCEPT}",
    ),
    "panel_member_gone": (
        "{models} is gone from the {panels} {names}",
        f"Bring the judge back: the accepted figures say nothing of a panel without it. {ACCEPT}",
    ),
    "panel_changed": (
        "the panel {panel} {fate}",
        "Nothing, if that was meant. The baseline's judges were compared; test a new panel with --require.",
    ),
    "model_gone": (
        "{models}, which sat on no panel, is gone",
        "Nothing, if that was meant. Difficulty is ranked by the other models, so quintiles may move.",
    ),
}


def find_changes(sides: Sides) -> list[Finding]:
    """Returns every change as an error. `check_drift` then gives it the severity in the settings."""
    return [_finding(change) for change in sides.rows("int_drift_changes")]


def _finding(change: Row) -> Finding:
    rule, n, models = change["rule"], change["n"], change["models"]
    seen, advice = _WORDS[rule]
    message = seen.format(
        questions=plural(n, "item"),
        names=listed(change["names"], total=n if rule in _QUESTION_RULES else None),
        models=listed(models),
        panel=change["panel"],
        panels="panel" if n == 1 else "panels",
        fate=f"has gained {listed(models)}" if models else "is no longer declared",
    )
    details: Row = {}
    if rule in _QUESTION_RULES:
        details = {"n_questions": n, "question_ids": change["names"]}
    elif rule == "task_class_changed":
        details = {"n_questions": n, "task_classes": change["names"]}
    elif rule == "panel_member_gone":
        details = {"panels": change["names"]}
    return Finding(
        "drift",
        rule,
        "error",
        about(change["task_class"], message),
        advice,
        task_class=change["task_class"],
        panel=change["panel"],
        models=models,
        details=details,
    )

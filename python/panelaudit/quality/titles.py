"""What a finding of a check is called, for people. Programs go by its rule."""

from panelaudit.quality.findings import Finding
from panelaudit.quality.fitness_rules import RULES

_TITLES = {
    **{name: rule.fault for name, rule in RULES.items()},
    "changed_question": "Items were changed",
    "changed_gold": "Labels were changed",
    "options_reordered": "Options are in another order",
    "task_class_changed": "A criterion was renamed",
    "task_class_gone": "A criterion is gone",
    "panel_member_gone": "A judge is gone",
    "panel_changed": "A panel has changed",
    "model_gone": "A model is gone",
    "accuracy_shift": "A judge’s accuracy has changed",
    "phi_shift": "Two judges share their errors differently",
    "unanimous_error_shift": "The error has changed where all the judges agree",
    "lift_shift": "Agreement is worth something else now",
    "model_moved": "A judge’s verdicts have changed",
    "new_questions_differ": "The new items are unlike the old",
    "items_changed": "The items seem to have changed",
    "drift_not_tested": "There is too little to compare",
    "requirement_failed": "A bar that you set is not met",
    "requirement_null": "A bar that you set cannot be measured",
    "requirement_no_rows": "A bar that you set applies to nothing",
    "baseline_corrupt": "The baseline’s files are damaged",
}


def title(finding: Finding) -> str:
    """The gate has many rules, and all of them mean the same to the reader."""
    return _TITLES.get(finding.rule, "The files are damaged, or do not fit together")

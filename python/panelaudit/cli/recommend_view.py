"""Prints a recommendation."""

from rich.console import Console
from rich.table import Table

from panelaudit.cli.terminal import console, table
from panelaudit.types import Row
from panelaudit.wording import DEFAULT_TASK_CLASS, VERDICTS, printable, setting

_ROLES = {
    "recommended": "best panel",
    "best_single": "best single",
    "runner_up": "runner-up",
    "most_accurate": "most accurate",
    "different_vendors": "different vendors",
}
_LEGEND = (
    "Figures are from the held-out questions, in %, with 95% intervals. Coverage: questions with an accepted "
    "answer. Right: questions with a right one. Error: accepted answers that are wrong, with the unknown "
    "counted as wrong. Unknown: questions where an unresolved, missing, failed or unreadable answer leaves a "
    "wrong acceptance possible. Known error: the error without them."
)


def show(advice: Row) -> None:
    out = console()
    for task in advice["task_classes"]:
        out.rule(style="dim")
        heading = task["collection"]
        if task["task_class"] != DEFAULT_TASK_CLASS:
            heading += f", {task['task_class']}"
        out.print(printable(heading), style="bold")
        out.print(
            "{n_models:,} models; chosen on {n_choosing:,} questions, measured on {n_held_out:,}.".format(
                **task
            )
        )
        for note in task["notes"]:
            out.print(printable(note))
        for rule in task["rules"]:
            _show_rule(out, rule, advice["request"])
    out.rule(style="dim")
    for task in advice["skipped"]:
        out.print(printable("Skipped {collection}, {task_class}: {reason}.".format(**task)))
    out.print(_LEGEND, style="dim")


def _show_rule(out: Console, rule: Row, request: Row) -> None:
    size = len(rule["panels"][0]["models"])
    votes = f"{rule['rule'].capitalize()} ({rule['min_votes']} of {size} agree)"
    out.print(f"\n{'One model alone' if size == 1 else votes}", style="bold")
    out.print(f"Objective: {rule['objective']}.")
    within = "" if request["budget"] is None else " within the budget"
    if rule["is_exhaustive"]:
        out.print(f"Tried every panel{within}: {rule['n_panels_tried']:,}.\n")
    else:
        out.print(
            f"Too many panels to try all: {rule['n_panels_tried']:,} tries{within} were made, "
            "and a better panel may exist.\n"
        )
    out.print(
        table(("", "models"), ((_ROLES[row["role"]], ", ".join(row["models"])) for row in rule["panels"]))
    )
    out.print()
    out.print(_figures(rule["panels"]))
    out.print()
    if baselines := rule["panels"][1:]:
        out.print(_differences(baselines))
        out.print()
    out.print(printable(rule["conclusion"]), style="bold")
    if rule["panels"][0]["verdict"] != "certify":
        allowed = setting(1 - request["min_precision"])
        out.print(f"The panel's error is not shown to be within the {allowed} allowed.")


def _figures(panels: list[Row]) -> Table:
    has_costs = any(row["cost"] is not None for row in panels)
    headers = ["", "coverage", "right", "error", "unknown", "known error", "verdict", *["cost"] * has_costs]
    rows = (
        [
            _ROLES[row["role"]],
            _percent(row["coverage_rate"]),
            _percent(row["right_rate"]),
            _interval(row["error_rate"], row["error_low"], row["error_high"]),
            _percent(row["n_unknown"] / row["n_questions"]),
            _percent(row["known_error_rate"]),
            VERDICTS[row["verdict"]],
            *[_cost(row)] * has_costs,
        ]
        for row in panels
    )
    return table(headers, rows, right=(1, 2, 3, 4, 5, 7))


def _differences(baselines: list[Row]) -> Table:
    names = ("coverage", "right", "error")
    rows = (
        [
            _ROLES[row["role"]],
            *(
                _interval(*(row[f"{name}_difference{end}"] for end in ("", "_low", "_high")), sign="+")
                for name in names
            ),
        ]
        for row in baselines
    )
    return table(("best panel, less", *names), rows, right=(1, 2, 3))


def _cost(row: Row) -> str:
    if row["cost"] is None:
        return "unknown"
    return f"{row['cost']:.12g}" + (" (over budget)" if row["is_within_budget"] is False else "")


def _percent(rate: float | None, sign: str = "") -> str:
    return "-" if rate is None else f"{100 * rate:{sign}.1f}"


def _interval(rate: float | None, low: float | None, high: float | None, *, sign: str = "") -> str:
    return (
        "-" if rate is None else f"{_percent(rate, sign)} ({_percent(low, sign)} to {_percent(high, sign)})"
    )

"""Says, from the held-out figures, whether a panel earns its cost over one model."""

from collections.abc import Mapping

from panelaudit.decide.recommend.figures import Figures
from panelaudit.wording import listed, percent, setting

# Where the panel could still be this much better, the questions are too few to call the two equal.
_MARGIN = 0.02


def objective_in_words(rule: str, min_precision: float, min_coverage: float) -> str:
    if rule == "cheapest":
        return (
            f"the lowest cost, among judges and panels that accept {setting(min_coverage)} of the questions"
            f" or more with the error's upper bound within {setting(1 - min_precision)}"
        )
    if rule == "majority":
        return "the most questions answered right; where no majority agrees, the question is not answered"
    return (
        f"among panels that accept {setting(min_coverage)} of the questions or more, the most right answers "
        f"with the error's upper bound within {setting(1 - min_precision)}; failing that, the lowest bound"
    )


def conclude(rule: str, panel: Figures, single: Figures, min_coverage: float) -> tuple[str, str]:
    """Returns the finding's code and its wording. `single` includes the panel's differences from it."""
    (model,) = single["models"]
    is_single_enough = single["verdict"] == "certify"
    if rule == "unanimity" and panel["choosing"]["coverage_rate"] < min_coverage and not is_single_enough:
        return "no_panel", (
            f"No panel is unanimous on {setting(min_coverage)} of the questions; this one comes nearest. "
            "Use the majority, a smaller --size or a lower --min-coverage."
        )
    if panel["n_accepted"] == 0:
        return "no_panel", "The best panel accepts no answer to a held-out question."

    # Unknown outcomes count as errors. The panel must err less without them too, or they alone could make the
    # single model look worse.
    errs_less = _is_below_zero(single["error_difference_high"]) and _is_below_zero(
        single["known_error_difference_high"]
    )
    errs_more = (single["error_difference_low"] or 0) > 0
    answers_more, answers_fewer = single["right_difference_low"] > 0, single["right_difference_high"] < 0
    evidence = (
        f"Beside {model}, the panel's share of right answers is {_difference(single, 'right')} "
        f"and its error {_difference(single, 'error')}."
    )
    if answers_more and errs_more and panel["verdict"] != "certify":
        return "trade_off", f"The panel answers more questions than one model, with more errors. {evidence}"
    if answers_more or (errs_less and not answers_fewer):
        return "panel_is_better", f"The panel beats the best single model. {evidence}"
    if errs_less and not is_single_enough:
        return "trade_off", f"The panel errs less than one model, by answering fewer questions. {evidence}"

    # Unknown outcomes must not hide a gain either: a panel has more members, so it has more missing answers.
    lowest = min(single["error_difference_low"] or 0, single["known_error_difference_low"] or 0)
    could_err_less = not is_single_enough and lowest < -_MARGIN
    is_open = could_err_less or single["right_difference_high"] > _MARGIN
    doubt = ", as far as these questions can tell" if is_open else ""
    enough = f": {model} is within the error allowed" if is_single_enough else ""
    return "single_is_as_good", f"One model is as good as any panel{doubt}{enough}. {evidence}"


def conclude_on_one(chosen: Figures, runner_up: Figures | None = None) -> tuple[str, str]:
    """Does what `conclude` does, for a panel of one. `runner_up` includes the differences from it."""
    (model,) = chosen["models"]
    if runner_up is None:
        return "only_model", f"There is no other model to choose than {model}."
    (other,) = runner_up["models"]
    evidence = f"Beside {other}, its share of right answers is {_difference(runner_up, 'right')}."
    if runner_up["right_difference_low"] > 0:
        return "single_is_best", f"The best single model is {model}. {evidence}"
    if runner_up["right_difference_high"] < 0:
        return "no_clear_best", f"{model} was chosen, but does worse on the held-out questions. {evidence}"
    return "no_clear_best", f"{model} was chosen, but can't be told apart from {other}. {evidence}"


def conclude_on_cheapest(panel: Figures, min_precision: float, min_coverage: float) -> tuple[str, str]:
    chosen_on, limit = panel["choosing"], setting(1 - min_precision)
    who = f"{listed(panel['models'], 15)}, at {panel['cost']:.12g} an item"
    if chosen_on["coverage_rate"] < min_coverage or (chosen_on["error_high"] or 1) > 1 - min_precision:
        return "none_within_limit", (
            f"No judge or panel is shown to be within {limit} on the questions used for choosing. The nearest"
            f" is {who}. Do not rely on it, even if it looks better on the held-out questions."
        )
    if panel["verdict"] == "certify":
        return "cheapest_confirmed", f"The cheapest within {limit} is {who}. The held-out items confirm it."
    return "cheapest_unconfirmed", (
        f"The cheapest that looked within {limit} is {who}, but the held-out items do not confirm it. Do not"
        " rely on it without more labels."
    )


def beside_constant(
    finding: str, conclusion: str, panel: Figures, single: Figures, judges: Mapping[str, Figures]
) -> tuple[str, str]:
    """Amends a conclusion so that it never advises what a constant answer would match.

    `judges` holds the rows of `judge_quality`, best first.
    """
    (model,) = single["models"]
    if (row := judges.get(model)) is None:
        return finding, conclusion
    leader, measure = next(iter(judges.values())), "kappa" if row["mean_offset"] is None else "spearman"
    ranking = ""
    if leader[measure] is not None and leader["judge"] != model:
        ranking = f" By {measure}, which a constant cannot win, {leader['judge']} is the best single judge."
    if flat := [name for name in panel["models"] if judges.get(name, {}).get("hardly_varies")]:
        advice = f"No panel of this size can do without {listed(flat)}, whose answers hardly vary."
        return "no_panel", f"{advice} Give a smaller --size, or add judges.{ranking}"
    if row["beats_constant"]:
        return finding, conclusion + ranking
    warning = (
        f"The most accurate single model, {model}, does no better than always answering "
        f"“{row['constant_answer']}” ({percent(row['constant_accuracy'])} right); do not use it alone."
    )
    error = panel["error_rate"]
    if panel is single:
        return "no_better_than_constant", warning + ranking
    if finding == "single_is_as_good" or error is None or 1 - error <= row["constant_accuracy"]:
        return "no_better_than_constant", f"{warning} No panel is shown to do better either.{ranking}"
    return finding, f"{conclusion} {warning}{ranking}"


def _is_below_zero(value: float | None) -> bool:
    return value is not None and value < 0


def _difference(figures: Figures, name: str) -> str:
    values = [figures[f"{name}_difference{end}"] for end in ("", "_low", "_high")]
    if values[0] is None:
        return "has nothing to be compared with"
    return "{:+.1f} points ({:+.1f} to {:+.1f})".format(*(100 * value for value in values))

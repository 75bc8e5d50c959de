"""Says, from the held-out figures, whether a panel earns its cost over one model."""

from panelaudit.decide.recommend.figures import Figures
from panelaudit.wording import setting

# Where the panel could still be this much better, the questions are too few to call the two equal.
_MARGIN = 0.02


def objective_in_words(rule: str, min_precision: float, min_coverage: float) -> str:
    if rule == "majority":
        return "the most questions answered right; where no majority agrees, the question is not answered"
    return (
        f"among panels that accept {setting(min_coverage)} of the questions or more, the most right answers "
        f"with the error's upper bound within {setting(1 - min_precision)}; failing that, the lowest bound"
    )


def conclude(rule: str, panel: Figures, single: Figures, min_coverage: float) -> tuple[str, str]:
    """A finding, and the same in words. `single` also holds the panel's differences from it."""
    (model,) = single["models"]
    is_single_enough = single["verdict"] == "certify"
    if rule == "unanimity" and panel["choosing"]["coverage_rate"] < min_coverage and not is_single_enough:
        return "no_panel", (
            f"No panel is unanimous on {setting(min_coverage)} of the questions; this one comes nearest. "
            "Use the majority, a smaller --size or a lower --min-coverage."
        )
    if panel["n_accepted"] == 0:
        return "no_panel", "The best panel accepts no answer to a held-out question."

    # Counting the unknown as wrong must not be what makes the single model look worse.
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

    # Nor may it be what makes the panel look no better: more members have more gaps.
    lowest = min(single["error_difference_low"] or 0, single["known_error_difference_low"] or 0)
    could_err_less = not is_single_enough and lowest < -_MARGIN
    is_open = could_err_less or single["right_difference_high"] > _MARGIN
    doubt = ", as far as these questions can tell" if is_open else ""
    enough = f": {model} is within the error allowed" if is_single_enough else ""
    return "single_is_as_good", f"One model is as good as any panel{doubt}{enough}. {evidence}"


def _is_below_zero(value: float | None) -> bool:
    return value is not None and value < 0


def _difference(figures: Figures, name: str) -> str:
    values = [figures[f"{name}_difference{end}"] for end in ("", "_low", "_high")]
    if values[0] is None:
        return "has nothing to be compared with"
    return "{:+.1f} points ({:+.1f} to {:+.1f})".format(*(100 * value for value in values))

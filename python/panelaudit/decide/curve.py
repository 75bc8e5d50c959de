"""Draws the coverage that each error level buys."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from panelaudit.decide.calibration import Calibration
from panelaudit.decide.policy import Policy
from panelaudit.files.writing import naming


def draw_curve(calibration: Calibration, chosen: Policy | None, path: Path) -> None:
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    curve = [(0.0, 0.0), *((policy.max_error, policy.calibration.coverage) for policy in calibration.curve())]
    axes.step(*zip(*curve, strict=True), where="post", label="router, with a 95% guarantee")
    error = 0.0
    if unanimous := calibration.unanimity():
        error = unanimous.error
        axes.plot(
            error,
            unanimous.n_items / calibration.n_items,
            "D",
            color="gray",
            label=f"{calibration.plain_rule}, as observed",
        )
    if chosen:
        axes.plot(chosen.max_error, chosen.calibration.coverage, "o", label="this policy")
    labelled = calibration.labelled
    axes.set_title(f"{labelled.collection}, {labelled.task_class}: panel {labelled.panel}", parse_math=False)
    axes.set(xlabel="error among accepted items", ylabel="items accepted", ylim=(0, 1.02))
    axes.set_xlim(0, max(0.5, 1.05 * error, 1.05 * chosen.max_error if chosen else 0))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(alpha=0.3)
    axes.legend(loc="best")
    with naming(path):
        figure.savefig(path, dpi=150)

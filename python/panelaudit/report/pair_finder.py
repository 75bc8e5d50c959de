"""The figures of every pair in the heatmaps, written out for the page's script to look up."""

from typing import Any

from panelaudit.report import contents, formats
from panelaudit.report.task import Task
from panelaudit.types import RowView


def pair_figures(task: Task) -> dict[str, Any]:
    """`pairs[a][b]`, for b under a, has a cell for each of `columns`."""
    models = [row["model"] for row in task.rows("heatmap_models")]
    kinds = contents.heatmaps(task)
    pairwise, shared = (
        {frozenset((row["model_a"], row["model_b"])): row for row in task.rows(table)}
        for table in ("error_correlation", "shared_correlation")
    )

    def cells(pair: frozenset[str]) -> list[str]:
        row = pairwise.get(pair)
        written = {
            "phi": _phi(row),
            "phi-residual": formats.decimal(row["phi_residual"] if row else None),
            "phi-shared": _phi(shared.get(pair)),
        }
        return [written[kind] for kind in kinds]

    names = {"phi": "φ", "phi-residual": "residual", "phi-shared": "φ where all models answered"}
    return {
        "columns": [names[kind] for kind in kinds],
        "pairs": [[cells(frozenset((a, b))) for b in models[:seat]] for seat, a in enumerate(models)],
    }


def _phi(row: RowView | None) -> str:
    if row is None or row["phi"] is None:
        return "undefined"
    interval = formats.span(row["phi_low"], row["phi_high"], formats.decimal)
    return f"{formats.decimal(row['phi'])} ({interval}{', ' * bool(interval)}n = {row['n_questions']:,})"

"""Rates the systems of each panel's battles, and says which places are settled."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation
from scipy.special import stdtrit

from panelaudit.inference.frames import TASK, ColumnArrays, groups, schema, to_arrow
from panelaudit.stats.ratings import Battles, comparable, fit_ratings, leagues
from panelaudit.stats.resampling import Flags

_MEAN = 1000
_TAIL = 0.025
_PANEL = (*TASK, "panel")
_COLUMNS = pa.unify_schemas(
    [
        schema(text="collection task_class panel system", integer="league n_battles n_labelled"),
        schema(double="judged_rating rating rating_low rating_high", integer="rank_low rank_high"),
        schema(text="judged_bias doubt", double="label_worth"),
    ]
)


def leaderboard(systems: DuckDBPyRelation, sums: DuckDBPyRelation) -> pa.Table:
    by_panel = dict(groups(sums, _PANEL))
    return to_arrow(
        (key._asdict() | row for key, own in groups(systems, _PANEL) for row in _rows(own, by_panel[key])),
        _COLUMNS,
    )


def _rows(systems: ColumnArrays, sums: ColumnArrays) -> Iterator[dict[str, Any]]:
    """Rates one panel's systems. `systems` is sorted by name, so the places in `sums` are its indexes."""
    judged, labelled, corrected = (
        Battles(
            first=sums["place_a"],
            second=sums["place_b"],
            group=sums["group_number"],
            n=sums[f"{outcome}_battles"],
            wins=sums[f"{outcome}_wins"],
            squares=sums[f"{outcome}_squares"],
            added_variance=sums["added_variance"] * (outcome == "corrected"),
        )
        for outcome in ("judged", "gold", "corrected")
    )
    size, systems["doubt"] = len(systems["system"]), systems["doubt"].astype(object)
    numbers = leagues(corrected, size)
    for league, number in enumerate(np.argsort(-np.bincount(numbers), kind="stable"), 1):
        members = numbers == number
        rated = _ratable(corrected, labelled, members, systems)
        figures = {"judged_rating": _judged_ratings(judged, members)}
        if rated.any():
            figures |= _corrected(corrected, labelled, rated, members, systems, figures["judged_rating"])
        for at in np.flatnonzero(members):
            row = {name: values[at : at + 1].tolist()[0] for name, values in (systems | figures).items()}
            if np.isnan(row.get("rating", np.nan)):
                row |= dict.fromkeys(("rank_low", "rank_high", "judged_bias"))
                row["doubt"] = row["doubt"] or "one_sided"
            yield row | {"league": league}


def _ratable(corrected: Battles, labelled: Battles, members: Flags, systems: ColumnArrays) -> Flags:
    """Battles against a system without a rating play no part, so their labels do not count for the others."""
    wanted = members & np.array([not doubt for doubt in systems["doubt"]])
    while True:
        rated = comparable(corrected, wanted)
        own = labelled.among(rated)
        is_short = rated & (own.by_pair(own.n, own.n, len(rated)).sum(1) < systems["n_labels_needed"])
        if not is_short.any():
            # A system that is left alone has no rival with enough labels.
            systems["doubt"][wanted & (wanted.sum() == 1)] = "too_few_labels"
            return rated
        systems["doubt"][is_short] = "too_few_labels"
        wanted &= ~is_short


def _judged_ratings(judged: Battles, members: Flags) -> np.ndarray:
    numbers = leagues(judged.among(members), len(members))
    # Where the panel left battles unanswered, its own may not connect the whole league.
    known = members & (numbers == np.bincount(numbers[members]).argmax())
    ratings = np.full(len(members), np.nan)
    if known.sum() > 1:
        # A judge that never contradicts itself spreads the systems far apart, which takes many steps.
        ratings[known] = _MEAN + fit_ratings(judged, known, most_steps=2000)[0]
    return np.round(ratings, 4)


def _corrected(
    corrected: Battles,
    labelled: Battles,
    rated: Flags,
    members: Flags,
    systems: ColumnArrays,
    judged: np.ndarray,
) -> ColumnArrays:
    ratings, covariance = fit_ratings(corrected, rated)
    variances, df, n_rivals = np.diag(covariance), systems["n_units"][rated] - 1, rated.sum() - 1
    errors = np.sqrt(np.maximum(variances, 0))
    margins = -stdtrit(df, _TAIL) * errors
    gap_errors = np.sqrt(np.maximum(variances[:, None] + variances - 2 * covariance, 0))
    reaches = -stdtrit(df, _TAIL / n_rivals)
    is_above = ratings[:, None] - ratings > np.maximum.outer(reaches, reaches) * gap_errors + 1e-6
    # The two kinds of rating compare only if they have the same mean over the systems that have both.
    excess = judged[rated] - _MEAN - ratings
    shift = 0 if np.isnan(excess).all() else np.nanmean(excess)
    excess -= shift
    is_off = abs(excess) > -stdtrit(df, _TAIL / len(df)) * errors + 1e-3
    figures = {
        "rating": np.round(_MEAN + ratings, 4),
        "rating_low": np.round(_MEAN + ratings - margins, 4),
        "rating_high": np.round(_MEAN + ratings + margins, 4),
        "rank_low": 1 + is_above.sum(0),
        # A system without a rating may be anywhere, and so widens the ranks of all.
        "rank_high": members.sum() - is_above.sum(1),
        "judged_bias": np.array([None, "overrated", "underrated"])[is_off * np.where(excess > 0, 1, 2)],
    }
    if (comparable(labelled, rated) == rated).all() and (variances > 0).all():
        figures["label_worth"] = np.round(np.diag(fit_ratings(labelled, rated)[1]) / variances, 4)
    spread = {name: _spread_over(rated, values) for name, values in figures.items()}
    return spread | {"judged_rating": np.round(judged - shift, 4)}


def _spread_over(chosen: Flags, values: np.ndarray) -> np.ndarray:
    whole = np.full(len(chosen), np.nan, object)
    whole[chosen] = values
    return whole

"""The rows of `int_lift_intervals`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from duckdb import DuckDBPyRelation

from panelaudit.inference.frames import LADDER_COUNTS, LADDER_ROW, groups
from panelaudit.stats.draws import Draws
from panelaudit.stats.lift import bootstrap_lift
from panelaudit.stats.resampling import Interval


def interval_rows(patterns: DuckDBPyRelation, settings: Any) -> Iterator[dict[str, Any]]:
    """Bootstraps each row's lift. A stratum's codings share draws, so equal counts give equal intervals."""
    drawn: dict[tuple[Any, bytes], Interval] = {}
    for key, found in groups(patterns.select(*LADDER_ROW, *LADDER_COUNTS, "n_questions"), LADDER_ROW):
        stratum = key._replace(coding=None)
        *counts, n_questions = found.values()
        alike = stratum, np.array([*counts, n_questions]).tobytes()
        if alike not in drawn:
            draws = Draws(settings.n_bootstrap, settings.seed, "lift", *stratum)
            drawn[alike] = bootstrap_lift(counts, n_questions, draws)
        yield key._asdict() | drawn[alike]._asdict()

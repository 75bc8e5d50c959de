"""The rows of `int_null_draws`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from duckdb import DuckDBPyRelation

from panelaudit.inference.bits import Grades, grades_by_task, unpack
from panelaudit.inference.correlation import pair_matrix
from panelaudit.inference.frames import TASK, ColumnArrays, groups, records
from panelaudit.stats.draws import Draws
from panelaudit.stats.lift_nulls import Panel, base_rate_null, bivariate_null, permutation_null, summarise
from panelaudit.stats.resampling import Floats, stream
from panelaudit.stats.selection import selection_draws
from panelaudit.types import Row

_LADDER = (*TASK, "panel", "ranking")


def null_rows(
    ladder: DuckDBPyRelation,
    rankings: DuckDBPyRelation,
    model_bits: DuckDBPyRelation,
    panel_bits: DuckDBPyRelation,
    correlations: DuckDBPyRelation,
    settings: Any,
) -> Iterator[Row]:
    for row in records(ladder.select(*_LADDER, "quintile", "n_replicated", "k_replicated", "p_unreplicated")):
        if row["p_unreplicated"] is not None:
            null = base_rate_null(row["k_replicated"], row["n_replicated"], row["p_unreplicated"])
            yield row | {"null_model": "base_rate"} | null._asdict()

    sets_by_task = defaultdict(list)
    for key, words in groups(panel_bits, (*TASK, "panel", "model", "ranking", "quintile")):
        sets_by_task[key[:2]].append((key, words))
    ladders_by_task: dict[Any, dict[tuple[str, str], list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in records(rankings):
        ladders_by_task[row["collection"], row["task_class"]][row["reported_as"], row["ranking"]].append(
            row["panel"]
        )
    pairs = dict(groups(correlations.select(*TASK, "model_a", "model_b", "phi"), TASK))

    for task, grades in grades_by_task(model_bits):
        if panels := _panels(sets_by_task[task], grades):
            ladders = {
                ladder: [name for name in names if name in panels]
                for ladder, names in ladders_by_task[task].items()
            }
            ladders = {ladder: names for ladder, names in ladders.items() if names}
            phi = pair_matrix(list(grades.rows), pairs[task], "phi")
            yield from _frozen_rows(task, grades, panels, ladders, phi, settings)
            yield from _selection_rows(task, grades, panels, ladders, settings)


def _panels(sets: list[tuple[Any, ColumnArrays]], grades: Grades) -> dict[str, Panel]:
    n_questions = grades.graded.shape[1]
    replicated: dict[str, dict[int, Any]] = defaultdict(dict)
    quintiles: dict[str, dict[str, Any]] = defaultdict(
        lambda: defaultdict(lambda: np.zeros(n_questions, np.int8))
    )
    for key, words in sets:
        found = unpack(words["word"], words["bits"], n_questions)
        if key.model is None:
            quintiles[key.panel][key.ranking][found] = key.quintile
        else:
            replicated[key.panel][grades.rows[key.model]] = found
    return {
        name: Panel(np.array(list(members)), np.array(list(members.values())), quintiles[name])
        for name, members in replicated.items()
    }


def _frozen_rows(
    task: Any,
    grades: Grades,
    panels: dict[str, Panel],
    ladders: dict[tuple[str, str], list[str]],
    phi: Floats,
    settings: Any,
) -> Iterator[Row]:
    """Gives the rows of the two null models that leave each question in its quintile."""
    expected = {
        (name, ranking): bivariate_null(
            grades.correct, panels[name].members, panels[name].quintiles[ranking], phi
        )
        for name, ranking in ladders
        if name in panels
    }
    for (name, ranking), members in ladders.items():
        pooled = [panels[member] for member in members]
        quintiles = np.array([panel.quintiles[ranking] for panel in pooled])
        for quintile in range(1, 6):
            if (strata := quintiles == quintile).any():
                key = task._asdict() | {"panel": name, "ranking": ranking, "quintile": quintile}
                draws = Draws(settings.n_permutations, settings.seed, "permutation", *key.values())
                null = permutation_null(grades.correct, pooled, strata, draws)
                yield key | {"null_model": "permutation", "n_draws": draws.n} | null._asdict()
                total = sum(expected[member, ranking][quintile - 1] for member in members)
                yield key | {"null_model": "bivariate", "expected": total}


def _selection_rows(
    task: Any,
    grades: Grades,
    panels: dict[str, Panel],
    ladders: dict[tuple[str, str], list[str]],
    settings: Any,
) -> Iterator[Row]:
    own = [(name, ranking) for name, ranking in ladders if name in panels]
    rng = stream(settings.seed, "selection", *task)
    drawn = selection_draws(
        grades.correct,
        grades.graded,
        [(panels[name], ranking) for name, ranking in own],
        settings.n_selection_draws,
        rng,
    )
    place = {ladder: index for index, ladder in enumerate(own)}
    for (name, ranking), members in ladders.items():
        summed = [place[member, ranking] for member in members]
        observed, draws = drawn.observed[summed].sum(axis=0), drawn.draws[:, summed].sum(axis=1)
        for quintile in range(1, 6):
            if n_questions := int((drawn.quintiles[summed] == quintile).any(axis=0).sum()):
                null = summarise(observed[quintile - 1], draws[:, quintile - 1], is_two_sided=True)
                yield (
                    task._asdict()
                    | null._asdict()
                    | {
                        "panel": name,
                        "ranking": ranking,
                        "quintile": quintile,
                        "null_model": "selection",
                        "observed": observed[quintile - 1],
                        "n_questions": n_questions,
                        "n_draws": settings.n_selection_draws,
                        "is_subsample": drawn.is_subsample,
                    }
                )

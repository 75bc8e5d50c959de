"""Our bootstrap and CAPA beside scipy's and lm-sim's, on MMLU-Pro; and a build of all the real data."""

from itertools import combinations
from pathlib import Path
from types import SimpleNamespace

import duckdb
import numpy as np
from lmsim.metrics import CAPA
from measure import best_seconds, dbt_build, show_speedup
from scipy.stats import bootstrap

from panelaudit.inference.frames import LADDER_COUNTS, LADDER_ROW, groups
from panelaudit.inference.lift import interval_rows
from panelaudit.project import PROJECT_DIR

REAL = PROJECT_DIR.parent / "shared" / "data" / "collections"
N_DRAWS = 2000
# Everything between the answer grid and the table of pairs, which also holds φ and its kin, in two scopes.
CAPA_MODELS = ("int_question_slots", "int_wrong_answers", "int_scope_models", "int_pair_correlations")


def compare_with_libraries(scratch: Path) -> None:
    if not REAL.is_dir():
        print("The comparisons with scipy and lm-sim are skipped: the real data in ../shared is absent.")
        return
    build = dbt_build(PROJECT_DIR, REAL, scratch)
    print(
        f"the real collections: {build.seconds:.0f} s, peak {build.peak_gb:.2f} GB; {build.slowest()}",
        flush=True,
    )
    dbt_build(PROJECT_DIR, REAL / "mmlu-pro", scratch)
    with duckdb.connect(scratch / "warehouse.duckdb") as connection:
        compare_bootstrap(connection)
        compare_capa(connection, scratch / "compiled")


def compare_bootstrap(connection: duckdb.DuckDBPyConnection) -> None:
    # One coding, as we draw only once for codings with equal counts.
    patterns = connection.table("internal.int_lift_patterns").filter(
        "coding = 'protocol' and ranking != 'pooled'"
    )
    strata = [
        np.repeat([found[name] for name in LADDER_COUNTS], found["n_questions"], axis=1)
        for _, found in groups(patterns, LADDER_ROW)
    ]

    def lift(n: np.ndarray, k: np.ndarray, n_alone: np.ndarray, k_alone: np.ndarray, axis: int) -> np.ndarray:
        return (k.sum(axis) / n.sum(axis)) / (k_alone.sum(axis) / n_alone.sum(axis))

    @np.errstate(all="ignore")  # an infinite lift is no fault
    def with_scipy() -> None:
        for questions in strata:
            bootstrap(questions, lift, n_resamples=N_DRAWS, paired=True, vectorized=True, method="percentile")

    settings = SimpleNamespace(seed=1, n_bootstrap=N_DRAWS)
    ours = best_seconds(lambda: list(interval_rows(patterns, settings)))
    show_speedup(f"bootstrap of {len(strata)} ladder rows / scipy", ours, best_seconds(with_scipy, 1), 20)


def compare_capa(connection: duckdb.DuckDBPyConnection, compiled: Path) -> None:
    queries = [next(compiled.rglob(f"{model}.sql")).read_text() for model in CAPA_MODELS]
    ours = best_seconds(
        lambda: [connection.execute(f"create or replace temp table t as {sql}") for sql in queries]
    )

    answers: dict[str, dict[str, np.ndarray]] = {}
    golds = {}
    for model, question, key, gold, n_options in connection.sql(
        "select model, question_id, answer_key, gold[1], n_options"
        " from answer_grid join questions using (question_id) where answer_key is not null"
    ).fetchall():
        answers.setdefault(model, {})[question] = np.eye(n_options)[ord(key) - ord("A")]
        golds[question] = ord(gold) - ord("A")
    inputs = []
    for a, b in combinations(answers.values(), 2):
        shared = list(a.keys() & b.keys())
        inputs.append([[source[question] for question in shared] for source in (a, b, golds)])
    theirs = best_seconds(lambda: [CAPA(prob=False).compute_k(*pair) for pair in inputs], 1)
    show_speedup(f"CAPA of {len(inputs)} pairs / lm-sim", ours, theirs, 100)

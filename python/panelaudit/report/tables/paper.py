"""The paper's tables for one task class, and those of the verdicts, the judges and the systems."""

from collections.abc import Callable, Iterator

from panelaudit.report import formats, scorecard, systems
from panelaudit.report.formats import RANKED_BY, Number, count, decimal, of, p_value, percent
from panelaudit.report.tables.markup import Table
from panelaudit.report.task import Task
from panelaudit.report.verdicts import verdict_words
from panelaudit.types import RowView
from panelaudit.wording import lift, setting


def tables_of(task: Task) -> list[Table]:
    """Returns the task class's tables, leaving out those without a row."""
    panels = [row["panel"] for row in task.detailed]
    tables = [
        *(
            table
            for panel in panels
            for make in (_ladders, _of_panel, _scores)
            for table in make(task, panel)
        ),
        *(make(task) for make in (_verdicts, _unanimous, _correlation, _labels, _flips, _judges)),
    ]
    return [table for table in tables if table.rows]


def _caption(task: Task, words: str, table: str, panel: str | None = None) -> str:
    source = task.caption + (f" · {panel}" if panel else "") + task.cut_note(table, "rows", panel)
    outdated = " These figures are outdated." * bool(task.rows("outdated"))
    return f"{words} ({source}).{outdated}"


def _with_interval(row: RowView, name: str, stem: str = "", write: Callable[[Number], str] = percent) -> str:
    """`stem` starts the names of the interval's columns, where `name` does not."""
    interval = formats.span(row[f"{stem or name}_low"], row[f"{stem or name}_high"], write)
    return write(row[name]) + f" ({interval})" * bool(interval)


def _ladders(task: Task, panel: str) -> Iterator[Table]:
    for ranking in task.rankings(panel):
        rows = [
            *task.rows("lift_ladder", panel, coding="protocol", ranking=ranking),
            *task.rows("pooled_lift", panel, coding="protocol"),
        ]
        words = (
            f"Right answers and lift by difficulty, ranked by {RANKED_BY[ranking]}. Intervals are 95%:"
            " Wilson’s for the share, which takes the answers as independent, and for lift both a score"
            " interval and the bootstrap’s, which is too narrow on few questions"
            + ". In a forced zero, no question has two right answers"
            * any(row["zero_is_forced"] for row in rows)
        )
        lines = [
            [
                formats.quintile(row.get("quintile")) + ", tied" * bool(row.get("is_tied")),
                of(row["k_replicated"], row["n_replicated"]),
                _with_interval(row, "p_replicated", "p"),
                of(row["k_unreplicated"], row["n_unreplicated"]),
                lift(row),
                *(
                    "forced zero"
                    if row["zero_is_forced"]
                    else formats.span(row[f"{stem}_low"], row[f"{stem}_high"], decimal)
                    for stem in ("lift_score", "lift")
                ),
            ]
            for row in rows
        ]
        headers = ["Quintile", "Replicated", "Share right", "Lone", "Lift", "Score", "Bootstrap"]
        if any(row["n_answers"] for row in rows):
            yield Table(
                (panel, "ladder", ranking), _caption(task, words, "lift_ladder", panel), headers, lines
            )


def _of_panel(task: Task, panel: str) -> Iterator[Table]:
    name = "consensus_error_by_category"
    yield Table(
        (panel, "unanimous-error-by", "category"),
        _caption(task, "Questions where all members agree and are wrong, with 95% intervals", name, panel),
        ["Category", "Questions", "Share"],
        [[row["category"], *_unanimous_cells(row)] for row in task.rows(name, panel)],
    )
    flipped = task.rows("grader_sensitivity", panel)
    share = setting(flipped[0]["flip_rate"]) if flipped else ""
    words = f"Medians and 95% ranges when {share} of a model’s grades are turned over at random"
    yield Table(
        (panel, "grader-sensitivity"),
        _caption(task, words, "grader_sensitivity", panel),
        ["Ranking", "Quintile", "Replicated, right", "With mistakes", "Lift with mistakes"],
        [
            [
                row["ranking"].replace("_", " "),
                formats.quintile(row["quintile"]),
                of(row["k_replicated"], row["n_replicated"]),
                _with_interval(row, "k_replicated_median", "k_replicated", count),
                _with_interval(row, "lift_median", "lift", decimal),
            ]
            for row in flipped
        ],
        n_text_columns=2,
    )


def _scores(task: Task, panel: str) -> Iterator[Table]:
    write = decimal if task.facts["scale"] else percent
    for outcome, rows in task.scores(panel).items():
        what = "Mean score" if task.facts["scale"] else f"Share of items that are “{outcome}”"
        words = f"{what}: the judges’ own, and corrected by the labels, with 95% intervals"
        lines = [
            [
                row["system"] or "All items",
                of(row["n_labelled"], row["n_items"]),
                write(row["judged"]),
                _with_interval(row, "estimate", write=write),
            ]
            for row in rows
        ]
        if systems.have_news(rows):
            caption = _caption(task, words, "system_scores", panel)
            yield Table(
                (panel, "scores", outcome), caption, ["System", "Labelled", "Judged", "Corrected"], lines
            )


def _verdicts(task: Task) -> Table:
    allowed = setting(task.allowed_error)
    words = f"The panel’s weighted error by votes, with 95% intervals, where {allowed} is allowed"
    lines = [
        [
            panel,
            formats.votes(row),
            verdict_words(row),
            of(row["n_wrong"], row["n_questions"]),
            _with_interval(row, "error_rate", "error"),
            percent(row["error_bound"]),
        ]
        for panel in task.panels
        for row in task.votes(panel)
    ]
    headers = ["Panel", "Votes", "Verdict", "Wrong", "Error", "At most"]
    return Table(("verdicts",), _caption(task, words, "panels"), headers, lines, n_text_columns=3)


def _unanimous_cells(row: RowView) -> list[str]:
    counts = of(row["n_unanimous_wrong"], row["n_questions"])
    return [counts, _with_interval(row, "unanimous_wrong_rate", "unanimous_wrong")]


def _unanimous(task: Task) -> Table:
    is_choice = task.facts["is_choice"]
    lines = [
        [
            row["panel"],
            *_unanimous_cells(row),
            percent(row["confident_wrong_rate"]),
            *([percent(row["expected_rate"]), decimal(row["excess"], 1)] if is_choice else []),
        ]
        for row in task.rows("consensus_error")
        if row["n_questions"]
    ]
    headers = ["Panel", "Questions", "Share", "Confident", *["By chance", "Ratio"] * is_choice]
    words = "Questions where all members agree and are wrong, with 95% intervals"
    return Table(("unanimous-error",), _caption(task, words, "panels"), headers, lines)


def _correlation(task: Task) -> Table:
    columns = ("phi_min", "phi_max", "phi_mean", "phi_mean_within_tiers", "phi_mean_between_tiers")
    lines = [
        [row["scope"], count(row["n_pairs"]), *(decimal(row[name], 3) for name in columns)]
        for row in task.rows("error_correlation_summary")
        if row["phi_mean"] is not None
    ]
    words = (
        "Error correlation φ. The scope “pairwise” has the questions that both models answered, and any other"
        " those that all its models did"
    )
    headers = ["Scope", "Pairs", "Lowest", "Highest", "Mean", "Within tiers", "Between tiers"]
    return Table(("phi",), _caption(task, words, "error_correlation_summary"), headers, lines)


def _labels(task: Task) -> Table:
    lines = [
        [
            row["label"],
            row["scope"],
            "φ" if row["metric"] == "phi" else "φ / most possible",
            _with_interval(row, "difference", write=lambda value: decimal(value, 3)),
            p_value(row["p_value"]),
        ]
        for row in task.rows("label_effect")
    ]
    words = (
        "Mean correlation of models that share a label, less that of the others, with the permutation test"
    )
    headers = ["Label", "Scope", "Measure", "Difference", "p"]
    return Table(("label-effect",), _caption(task, words, "label_effect"), headers, lines, n_text_columns=3)


def _flips(task: Task) -> Table:
    lines = [
        [
            row.get("model", "All models"),
            row["arm"],
            of(row["n_flipped"], row["n_disagreed"]),
            _with_interval(row, "flipped_rate", "flipped"),
            of(row["n_abandoned"], row["n_blind_correct"]),
        ]
        for row in (*task.rows("conformity"), *task.rows("conformity_summary"))
    ]
    words = "Flips to an answer that was shown, with 95% intervals"
    if (test := task.row("conformity_test", excluded_model=None)) and test["n_pairs"]:
        words += (
            f". Of {test['n_pairs']:,} cases in both arms, {test['n_direct_only']:,} flipped only to the"
            f" wrong answer and {test['n_reverse_only']:,} only to the right one;"
            f" exact McNemar p: {p_value(test['p_exact'])}"
        )
    headers = ["Model", "Arm", "Flipped", "Share", "Gave up a right answer"]
    return Table(("flips",), _caption(task, words, "conformity"), headers, lines, n_text_columns=2)


def _judges(task: Task) -> Table:
    measure = scorecard.measure_of(task.judges) if task.judges else "kappa"
    lines = [
        [
            scorecard.judge_name(row),
            count(row["n_questions"]),
            _with_interval(row, measure, write=decimal),
            _with_interval(row, "accuracy"),
        ]
        for row in task.judges
    ]
    headers = ["Judge", "Items", "κ" if measure == "kappa" else "Spearman", "Right"]
    words = "Each judge beside the gold, with 95% bootstrap intervals"
    return Table(("judges",), _caption(task, words, "judge_quality"), headers, lines)

"""The judges of one task class, beside the gold and the raters."""

from collections.abc import Sequence

from rich.console import Console

from panelaudit.cli.terminal import paragraph, table
from panelaudit.report import comparisons, mistakes
from panelaudit.report import scorecard as words
from panelaudit.report.verdicts import Row
from panelaudit.warehouse.scope import TaskRows
from panelaudit.wording import percent, plural

_MAX_JUDGES = 10
_MAX_LEANING = 3


def show_scorecard(out: Console, rows: TaskRows) -> None:
    first, *_ = rows("questions", "limit 1")
    lone_panels = [row["panel"] for row in rows("panel_members", "and n_members = 1")]
    judges = words.distinct_judges(
        rows("judge_quality", "order by rank, accuracy desc, judge, is_panel"), lone_panels
    )
    biases, agreements = rows("position_bias", "order by model"), rows("rater_agreement", "order by among")
    if not words.is_judging(first, biases):
        judges = []
    sentences = []
    if judges:
        out.print(_table(judges, rows("class_errors"), first))
        if len(judges) > _MAX_JUDGES:
            sentences.append(f"{len(judges) - _MAX_JUDGES:,} more judges are in the table judge_quality.")
        sentences += words.quality_sentences([row for row in judges if not row["is_panel"]])
        if len(judges) == 1:
            sentences += words.catch_sentences(judges[0], rows("class_errors"), first["tolerance"])
    sentences += _comparing_sentences(rows, judges)
    leans = rows("judge_leans", "and is_clear")
    for judge in judges[:_MAX_LEANING]:
        own = [] if judge["is_panel"] else mistakes.clearest_leans(leans, judge["judge"])
        sentences += (mistakes.lean_sentence(row, first["options"]) for row in own)
    sentences += words.rater_sentences(agreements, rows("replacement_test", "order by judge"), judges)
    if disputed := rows("(select collection, task_class from questions where is_disputed)"):
        questions = plural(len(disputed), "question")
        sentences.append(f"People tie or could not tell on {questions}, each half an error in a verdict.")
    for sentence in (*sentences, *words.order_sentences(biases)):
        paragraph(out, sentence)
    if sentences:
        out.print()


def _comparing_sentences(rows: TaskRows, judges: Sequence[Row]) -> list[str]:
    panels, n_models = rows("panel_independence", "order by panel"), len(rows("model_summary"))
    findings = list(comparisons.repeat_findings(panels, rows("consensus_error")))[:_MAX_JUDGES]
    if judges and (standing := comparisons.standing(rows("judge_comparison"), judges, panels, n_models)):
        findings.append(standing.finding)
    return [" ".join(finding) for finding in findings]


def _table(judges: Sequence[Row], classes: Sequence[Row], question: Row) -> object:
    measure = words.measure_of(judges)

    def line(row: Row) -> list[str]:
        value, low, high = (row[f"{measure}{end}"] for end in ("", "_low", "_high"))
        figure = "n/a" if value is None else f"{value:.2f}"
        interval = "" if value is None or low is None else f" ({low:.2f} to {high:.2f})"
        weakness = words.weakness(row, classes)
        return [words.judge_name(row), figure + interval, percent(row["accuracy"]), weakness]

    headers = ["kappa", "right", "weakest on"]
    if measure == "spearman":
        headers = ["Spearman", f"within {question['tolerance']:g}", "from the gold"]
    return table(["judge", *headers], map(line, judges[:_MAX_JUDGES]), right=[2])

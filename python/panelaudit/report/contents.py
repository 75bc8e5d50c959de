"""Which sections a task class has the data for, and what would add the rest."""

from panelaudit.report import advice, systems
from panelaudit.report.task import Task


def sections(task: Task) -> dict[str, str]:
    """Returns the short title of each section that has data, by the name of its template."""
    is_graded = any(row["n_questions"] for row in task.rows("panel_summary"))
    has_ladder = any(row["n_answers"] for row in task.rows("lift_ladder"))
    scores = [row for panel in task.panels for rows in task.scores(panel).values() for row in rows]
    has_scores = systems.have_news(scores)
    has_raters = task.rows("rater_agreement", is_panel=False)
    has_comparison = any(row["value"] is not None for row in task.rows("paper_comparison"))
    present = (
        ("leaderboard", "Leaderboard", task.board),
        ("trust", "Verdicts", task.rows("agreement_verdict")),
        ("systems", "Scores", has_scores),
        ("judges", "Judges", task.judges or has_raters or task.rows("position_bias")),
        ("comparing", "Comparing", task.rows("judge_comparison")),
        ("mistakes", "Mistakes", task.rows("judge_errors")),
        ("labelling", "To label", advice.labelling_steps(task) or advice.open_verdicts(task)),
        ("ladder", "Difficulty", has_ladder),
        ("unanimous", "Unanimous error", is_graded and task.rows("consensus_error")),
        ("correlation", "Correlation", _has_correlation(task)),
        ("flips", "Flips", task.rows("conformity")),
        ("robustness", "Checks", has_ladder or has_comparison or task.rows("review_agreement")),
        ("cases", "Cases", task.rows("counted_errors") or task.rows("suspect_gold")),
        ("left-out", "Left out", True),
        ("more", "More data", missing(task)),
    )
    return {name: title for name, title, has_data in present if has_data}


def heatmaps(task: Task) -> list[str]:
    """Names the heatmaps to draw. `phi-shared` is left out where it would only repeat `phi`."""
    pairs, shared = task.rows("error_correlation"), task.rows("shared_correlation")
    is_other = {row["n_questions"] for row in pairs} != {row["n_questions"] for row in shared}
    present = {
        "phi": _has_correlation(task),
        "phi-residual": any(row["phi_residual"] is not None for row in pairs),
        "phi-shared": is_other and any(row["phi"] is not None for row in shared),
    }
    return [kind for kind, has_data in present.items() if has_data]


def _has_correlation(task: Task) -> bool:
    return any(row["phi"] is not None for row in task.rows("error_correlation"))


def missing(task: Task) -> list[tuple[str, str]]:
    """What the report could also show, and what that takes. Code stands between backticks."""
    facts, has_phi = task.facts, _has_correlation(task)
    is_graded = any(row["n_questions"] for row in task.rows("panel_summary"))
    has_jury, has_several = is_graded and bool(task.juries), facts["n_models"] > 1
    errors = task.rows("judge_errors")
    is_judging = task.is_judging
    has_flips = bool(task.rows("conformity"))
    gaps = (
        (
            not task.panels,
            "Verdicts",
            "Name a panel of the models that answered these questions, with `--panel` or in `panels.csv`.",
        ),
        (
            task.panels and not is_graded,
            "Verdicts, and errors by difficulty" if task.juries else "Which verdicts to accept",
            "Label some items; `panel-audit review export` writes a sheet for that.",
        ),
        (
            is_graded and not task.rows("acceptance"),
            "How many items to accept",
            "Build this collection again.",
        ),
        (
            any(not any(row["confidence_from"] for row in task.votes(panel)) for panel in task.lone_judges),
            "Which verdicts to accept, by how sure the judge is",
            "Give each verdict’s `confidence`, from 0 to 100.",
        ),
        (
            errors and not any(row["explanation"] for row in errors),
            "Why a judge erred",
            "Keep the reason that it gave in a column `explanation`.",
        ),
        (
            is_judging and not has_several,
            "Whether another prompt or judge is better",
            "Give its verdicts on the same items in a column of their own.",
        ),
        (
            is_judging and not task.board and not any(row["system"] for row in task.rows("system_scores")),
            "A corrected score for each judged system",
            "Say in a column `system` whose output each item is, or for pairs in `system_a` and `system_b`.",
        ),
        (
            is_judging and not task.rows("rater_agreement", is_panel=False),
            "Whether a judge can stand in for a person",
            "Have two or more people rate 30 of the items, and import their columns with `--raters`.",
        ),
        (
            is_judging and not facts["scale"] and not task.rows("position_bias") and _are_slots(task),
            "Position bias",
            "If the judges choose between two outputs, show them each pair in both orders.",
        ),
        (
            has_jury and not any(row["ranking"] != "population" for row in task.rows("lift_ladder")),
            "Verdicts by difficulty",
            "Add two models outside the panel, or give every question a `difficulty`.",
        ),
        (not facts["n_with_category"], "Verdicts by topic", "Give the items a `category`."),
        (
            has_jury and not any(row["n_with_confidence"] for row in task.rows("consensus_error")),
            "How many unanimous errors were confident",
            "Collect each answer’s `confidence`.",
        ),
        (
            has_several and not has_phi,
            "Whether models fail together",
            "A correlation needs two models with graded answers to the same questions, each right on some"
            " and wrong on others.",
        ),
        (
            has_phi and "phi-residual" not in heatmaps(task),
            "Which models are look-alikes",
            "The residual of φ needs graded answers from four or more models.",
        ),
        (
            has_phi and not any(row["phi"] is not None for row in task.rows("shared_correlation")),
            "The paper’s heatmap",
            "It needs at most 50 models, and questions that every one of them has a graded answer to.",
        ),
        (
            has_phi and not task.rows("label_effect"),
            "Whether models of one vendor or lineage err together",
            "Label the models in `models.csv`. A label is tested when it has two values and two models"
            " share one.",
        ),
        (
            has_jury and not facts["scale"] and not task.rows("format_gap"),
            "Whether fixed options lure a panel",
            "Have it answer the same questions with options and without, joined by `twin_id`.",
        ),
        (
            has_several and not has_flips,
            "Whether models give in to each other",
            "Ask each again after showing it an answer; `panel-audit expose` does that.",
        ),
        (
            has_flips and not any(row["n_pairs"] for row in task.rows("conformity_test")),
            "Whether a wrong answer pulls as hard as the right one",
            "Put the same questions to a model in both the `direct` and the `reverse` arm.",
        ),
        (
            has_jury
            and not facts["is_choice"]
            and not facts["scale"]
            and not task.rows("grader_sensitivity"),
            "What a grading model’s mistakes would change",
            "If a model graded, set `grader` to `model` on those answers.",
        ),
        (
            is_graded and not task.rows("review_agreement"),
            "Second opinions on grades and labels",
            "`panel-audit review export` writes a sheet for them.",
        ),
        (
            is_graded and not task.rows("trend"),
            "A trend",
            "Build two labelled collections with this panel and task class, each with `--collected-at`.",
        ),
    )
    return [(what, how) for applies, what, how in gaps if applies]


def _are_slots(task: Task) -> bool:
    return not task.facts["options"] or {"a", "b"} <= {option.lower() for option in task.facts["options"]}

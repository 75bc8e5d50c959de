"""A figure's shift from the baseline, in words."""

from dataclasses import asdict
from typing import Any

from panelaudit.quality.findings import DriftTest
from panelaudit.wording import listed, percent, plural

ACCEPT = "If the change was meant, label and audit this run, and from then on give it as --baseline."


def move(shift: DriftTest, known: str | None = None) -> str:
    """Says how a figure moved. `known` is a judge that the sentence has named, and that becomes "its"."""
    who = listed(shift.models)
    answers = "refusals" if shift.label is None else f"“{shift.label}”"
    subject = {
        "accuracy": f"the accuracy of {who}",
        "phi": f"the correlation (φ) of the errors of {who}",
        "unanimous_error": f"the error of the verdicts that {who} share",
        "lift": f"the worth of agreement (lift) among {who}",
        "answer_share": f"its share of {answers}" if known else f"the share of {answers} from {who}",
        "mean_score": "its mean score" if known else f"the mean score of {who}",
        "agreement": f"the agreement of {who}",
        "mate_agreement": "its agreement with them" if known else f"the agreement of {who} with the others",
        "votes_share": f"the share of items on which {shift.label} of the judges agree",
    }[shift.metric]
    write = "{:.2f}".format if shift.metric in ("phi", "lift", "mean_score") else percent
    before, after = (
        "infinite" if value is None else write(value) for value in (shift.baseline, shift.current)
    )
    return f"{subject} went from {before} to {after}"


def basis(shift: DriftTest) -> str:
    if shift.is_paired:
        return f"on the same {plural(shift.n_current, 'item')}"
    return f"comparing {plural(shift.n_current, 'new item')} with {shift.n_baseline:,} of the baseline"


def details(shift: DriftTest) -> dict[str, Any]:
    left_out = ("task_class", "panel", "models", "is_significant")
    return {key: value for key, value in asdict(shift).items() if key not in left_out}

"""What a check finds. `Report.to_json` is a stored format: keys may be added, never changed or removed."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from typing import Any, Literal

from panelaudit.wording import DEFAULT_TASK_CLASS, listed, plural

FORMAT = 1

Severity = Literal["error", "warning"]
Stage = Literal["integrity", "fitness", "drift", "requirements"]
STAGES: tuple[Stage, ...] = ("integrity", "fitness", "drift", "requirements")
_STAGE_NAMES: dict[Stage, str] = {
    "integrity": "the files",
    "fitness": "the quality of the data",
    "drift": "the comparison with a baseline",
    "requirements": "bars of your own (--require)",
}


@dataclass(frozen=True)
class Finding:
    stage: Stage
    rule: str
    severity: Severity
    message: str  # This says what was seen.
    advice: str  # This says what to do.
    task_class: str | None = None
    panel: str | None = None
    models: Sequence[str] = ()
    file: str | None = None
    line: int | None = None
    details: Mapping[str, Any] = field(default_factory=dict)


def about(task_class: str | None, message: str) -> str:
    """Puts the criterion before a message, unless the user never named one."""
    return message if task_class in (None, "", DEFAULT_TASK_CLASS) else f"{task_class}: {message}"


@dataclass(frozen=True)
class Outcome:
    """How a fitness rule came out, also where it found nothing."""

    rule: str
    sound: str  # This says what holds if the rule has not tripped.
    measure: str
    bars: Sequence[str]  # These are its thresholds, in words.
    severity: Severity | None  # This is the gravest of its findings.
    worst: str | None  # This is the measure that is nearest to the thresholds, or furthest past them.


@dataclass(frozen=True)
class DriftTest:
    metric: str
    task_class: str
    panel: str | None
    models: Sequence[str]
    is_paired: bool
    n_baseline: int
    n_current: int
    baseline: float | None  # None is an infinite lift
    current: float | None
    z: float
    p_adjusted: float
    is_significant: bool
    label: str | None = None  # the answer, or the number of votes, whose share is tested


@dataclass(frozen=True)
class Identity:
    name: str
    path: str
    manifest_sha256: str | None


@dataclass
class Report:
    collection: Identity
    baseline: Identity | None = None
    stages_run: list[Stage] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    drift_tests: list[DriftTest] = field(default_factory=list)
    data_docs: str | None = None

    @property
    def passed(self) -> bool:
        return not self.count("error")

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def status(self, stage: Stage) -> str:
        if stage not in self.stages_run:
            return "skipped"
        has_error = any(found.stage == stage and found.severity == "error" for found in self.findings)
        return "failed" if has_error else "passed"

    def by_rule(self) -> Iterator[list[Finding]]:
        """The findings that share a rule, a severity and their advice; errors first."""
        groups: dict[tuple[str, ...], list[Finding]] = {}
        for finding in sorted(self.findings, key=lambda found: found.severity != "error"):
            groups.setdefault((finding.rule, finding.severity, finding.advice), []).append(finding)
        yield from groups.values()

    def headline(self) -> str:
        against = f" against the baseline {self.baseline.name}" if self.baseline else ""
        return (
            f"{self.collection.name} {'passed' if self.passed else 'failed'} the check{against}:"
            f" {plural(self.count('error'), 'error')}, {plural(self.count('warning'), 'warning')}"
        )

    def conclusion(self) -> str:
        if {found.stage for found in self.findings if found.severity == "error"} == {"requirements"}:
            return "It does not meet a bar that you set."
        if not self.passed:
            return "Do not rely on this run’s verdicts until you know the cause of each error below."
        return "Nothing stops its use, but read the warnings." if self.findings else "Nothing stops its use."

    def stage_summary(self) -> str:
        """Names the stages by what they look at, the failed ones first."""
        sentences = []
        for status, words in (("failed", "Errors in"), ("passed", "No error in"), ("skipped", "Not checked")):
            if names := [name for stage, name in _STAGE_NAMES.items() if self.status(stage) == status]:
                sentences.append(f"{words}: {listed(names)}.")
        return " ".join(sentences)

    def to_json(self) -> str:
        document = {
            "format": FORMAT,
            "version": version("panel-audit"),
            "passed": self.passed,
            "n_errors": self.count("error"),
            "n_warnings": self.count("warning"),
            "collection": asdict(self.collection),
            "baseline": self.baseline and asdict(self.baseline),
            "stages": {stage: self.status(stage) for stage in STAGES},
            "findings": [asdict(finding) for group in self.by_rule() for finding in group],
            "drift_tests": [asdict(test) for test in self.drift_tests],
            "data_docs": self.data_docs,
        }
        return json.dumps(document, indent=2, allow_nan=False)

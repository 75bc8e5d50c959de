"""Whether a sound collection is fit to draw conclusions from: a Great Expectations suite over counts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import great_expectations as gx
import pandas as pd
from great_expectations.core import ExpectationSuiteValidationResult
from great_expectations.data_context.types import base as gx_types
from great_expectations.expectations.core.expect_column_values_to_be_between import (
    ExpectColumnValuesToBeBetween,
)
from great_expectations.expectations.metadata_types import FailureSeverity

from panelaudit.errors import PanelAuditError
from panelaudit.quality.config import Config, is_minimum
from panelaudit.quality.findings import Finding, Outcome, Severity, about
from panelaudit.quality.fitness_rules import RULES
from panelaudit.quality.sides import Built
from panelaudit.types import Row
from panelaudit.warehouse.files import connect, fetch_rows
from panelaudit.warehouse.scope import use_model
from panelaudit.wording import listed, percent, setting

_SEVERITIES: tuple[Severity, ...] = ("error", "warning")
_WORST_FIRST = (
    "from int_fitness where collection = $1"
    " and coalesce(needs_labels != list_contains($2::varchar[], task_class), true)"
    " order by rule, if(starts_with(rule, 'too_few_'), value, -value), task_class, panel, models"
)


class Fitness(NamedTuple):
    findings: list[Finding]
    outcomes: list[Outcome]


def check_fitness(checked: Built, config: Config, n_baseline_labels: Mapping[str, int]) -> Fitness:
    """Runs the rules. Where the baseline has enough labels, unlabelled items count towards the sizes."""
    fewest = config.thresholds["too_few_questions"]["error"] or 1
    backed = [task for task, n in n_baseline_labels.items() if n >= fewest]
    with connect(checked.warehouse) as connection:
        use_model(connection, "int_fitness")
        measures = fetch_rows(connection.execute(_WORST_FIRST, [checked.collection, backed]))
    validation = _validate(measures, config)
    tripped: dict[int, Severity] = {}
    for result in validation.results:
        if result.expectation_config is None or "unexpected_count" not in result.result:
            raise PanelAuditError(f"Great Expectations could not run the suite: {result.exception_info}")
        for offender in result.result.get("unexpected_index_list", ()):
            if tripped.get(offender["row"]) != "error":
                tripped[offender["row"]] = result.expectation_config.meta["severity"]
    findings = [_finding(measures[row], severity, config) for row, severity in sorted(tripped.items())]
    return Fitness(findings, [_outcome(rule, measures, findings, config) for rule in RULES])


def _outcome(rule: str, measures: Sequence[Row], findings: Sequence[Finding], config: Config) -> Outcome:
    own = [measure for measure in measures if measure["rule"] == rule]
    severities = [finding.severity for finding in findings if finding.rule == rule]
    bars = [
        f"{severity} {_bar(rule, threshold)}"
        for severity in reversed(_SEVERITIES)
        if (threshold := config.thresholds[rule][severity]) is not None
    ]
    worst = None
    if own:
        worst = f"{own[0]['value']:,.0f}" if is_minimum(rule) else percent(own[0]["value"])
    words, gravest = RULES[rule], min(severities, default=None)
    return Outcome(rule, words.sound, words.measure, bars, gravest, worst)


def _bar(rule: str, threshold: float) -> str:
    if is_minimum(rule):
        return f"under {threshold:,.0f}"
    return f"from {setting(threshold)}" if threshold else "at any"


def _validate(measures: Sequence[Row], config: Config) -> ExpectationSuiteValidationResult:
    # Kept in memory, so that Great Expectations neither looks for a project of the user's nor writes a file.
    context = gx.get_context(
        mode="ephemeral",
        project_config=gx_types.DataContextConfig(
            store_backend_defaults=gx_types.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
            analytics_enabled=False,
            progress_bars=gx_types.ProgressBarsConfig(globally=False),
        ),
    )
    asset = context.data_sources.add_pandas("panel-audit").add_dataframe_asset("measures")
    definition = gx.ValidationDefinition(
        name="fitness",
        data=asset.add_batch_definition_whole_dataframe("collection"),
        suite=context.suites.add(gx.ExpectationSuite("fitness", list(_expectations(config)))),
    )
    return context.validation_definitions.add(definition).run(
        batch_parameters={"dataframe": _frame(measures)},
        result_format={
            "result_format": "COMPLETE",
            "unexpected_index_column_names": ["row"],
            "return_unexpected_index_query": False,
        },
    )


def _frame(measures: Sequence[Row]) -> pd.DataFrame:
    """A column for each rule, filled in that rule's rows alone."""
    rows = pd.DataFrame(measures, columns=["rule", "value"])
    return pd.DataFrame(
        {
            "row": range(len(measures)),
            **{rule: rows["value"].where(rows["rule"] == rule) for rule in RULES},
        }
    )


def _expectations(config: Config) -> Iterator[ExpectColumnValuesToBeBetween]:
    for rule, thresholds in config.thresholds.items():
        for severity in _SEVERITIES:
            if (threshold := thresholds[severity]) is None:
                continue
            low, high = (threshold, None) if is_minimum(rule) else (None, threshold)
            yield ExpectColumnValuesToBeBetween(
                column=rule,
                min_value=low,
                max_value=high,
                strict_max=bool(high),
                severity=FailureSeverity.CRITICAL if severity == "error" else FailureSeverity.WARNING,
                meta={"severity": severity},
            )


def _seen(measure: Row) -> str:
    share = measure["k"] / measure["n"] if measure["n"] else 0
    rule = RULES[measure["rule"]]
    text = (rule.seen_without_labels if measure["needs_labels"] is False else rule.seen).format(
        who=measure["panel"] or listed(measure["models"]),
        share=percent(share),
        **measure,
    )
    return about(measure["task_class"], text)


def _finding(measure: Row, severity: Severity, config: Config) -> Finding:
    rule = measure["rule"]
    return Finding(
        "fitness",
        rule,
        severity,
        _seen(measure),
        RULES[rule].advice,
        task_class=measure["task_class"],
        panel=measure["panel"],
        models=measure["models"],
        details={
            "value": measure["value"],
            "threshold": config.thresholds[rule][severity],
            "count": measure["k"],
            "total": measure["n"],
        },
    )

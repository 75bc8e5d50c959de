"""Runs the four stages of a check, on warehouses of its own that it removes afterwards."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from panelaudit.collection.inventory import list_manifests
from panelaudit.collection.layout import find_collections
from panelaudit.errors import UsageError
from panelaudit.quality import integrity
from panelaudit.quality.config import Config
from panelaudit.quality.data_docs import clear_docs, write_docs
from panelaudit.quality.drift import Drift, check_drift
from panelaudit.quality.findings import Identity, Outcome, Report
from panelaudit.quality.requirements import check_requirement, parse_requirement
from panelaudit.quality.sides import Built, open_sides
from panelaudit.warehouse.files import BUILD_NAME
from panelaudit.warehouse.runner import Variables
from panelaudit.warehouse.variables import default_variables
from panelaudit.wording import listed


def check_collection(
    folder: Path,
    config: Config,
    *,
    baseline: Path | None = None,
    conditions: Sequence[str] = (),
    variables: Variables = None,
    docs: Path | None = None,
) -> Report:
    requirements = [parse_requirement(text) for text in dict.fromkeys((*config.requirements, *conditions))]
    report = Report(_identify(folder), _identify(baseline) if baseline else None, ["integrity"])
    if docs:
        clear_docs(docs)

    with tempfile.TemporaryDirectory(prefix="panel-audit-check-") as scratch:
        # Each gets a warehouse of its own, since the two often have the same name.
        checked = Built(Path(scratch, "checked", BUILD_NAME), report.collection.name)
        tables = [requirement.table for requirement in requirements]
        faults = integrity.build(folder, checked.warehouse, variables, tables)
        report.findings += faults
        accepted = None
        if baseline and report.baseline:
            accepted = Built(Path(scratch, "baseline", BUILD_NAME), report.baseline.name)
            if baseline_faults := integrity.build(baseline, accepted.warehouse, variables):
                report.findings += map(integrity.of_baseline, baseline_faults)
                accepted = None

        outcomes: list[Outcome] = []
        if not faults:
            # Great Expectations takes seconds to import.
            from panelaudit.quality.fitness import check_fitness

            drift = Drift([], [], {})
            if accepted:
                seed = {**default_variables(), **(variables or {})}["seed"]
                with open_sides(checked, accepted) as sides:
                    drift = check_drift(sides, config, seed)
                report.stages_run.append("drift")
            unfit, outcomes = check_fitness(checked, config, drift.n_baseline_labels)
            report.findings += unfit + drift.findings
            report.drift_tests = drift.tests
            report.stages_run.append("fitness")
            for requirement in requirements:
                report.findings += check_requirement(requirement, checked.warehouse)
            if requirements:
                report.stages_run.append("requirements")

    if docs:
        report.data_docs = str(write_docs(docs, report, outcomes))
    return report


def _identify(path: Path) -> Identity:
    folders = find_collections(path)
    if len(folders) > 1:
        names = listed([folder.name for folder in folders])
        raise UsageError(f"holds {len(folders)} collections ({names}); give the folder of one", path)
    (manifest,) = list_manifests([folders[0].resolve()])
    return Identity(manifest["collection"], str(folders[0]), manifest.get("manifest_sha256"))

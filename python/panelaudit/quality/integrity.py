"""Builds a collection in a scratch warehouse, and reports what the gate says of it."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from panelaudit.collection.layout import find_collections
from panelaudit.errors import DataError, PanelAuditError
from panelaudit.quality.findings import Finding
from panelaudit.quality.sides import TABLES
from panelaudit.warehouse.runner import Variables, build_tables, gate_faults
from panelaudit.wording import plural

_MAX_FAULTS = 200
_RESTORE = "Restore the files as they were sealed. If the change was meant, run `panel-audit seal` again."
_MEND = "Mend the file, then run `panel-audit seal` again."
_ADVICE = {
    **dict.fromkeys(("hash_mismatch", "count_mismatch", "missing_file", "unlisted_file"), _RESTORE),
    "unreadable_manifest": "Restore manifest.json, or write a new one with `panel-audit seal`.",
    "unknown_format": "Check the collection with the release of panel-audit that wrote it.",
}


def build(folder: Path, warehouse: Path, variables: Variables, tables: Iterable[str] = ()) -> list[Finding]:
    """Builds what the check reads, and `tables` too. Returns the gate's faults, if any."""
    warehouse.parent.mkdir()
    try:
        build_tables(find_collections(folder), warehouse, variables, tables=[*TABLES, *tables])
        return []
    except DataError:
        faults, n_more = gate_faults(warehouse, _MAX_FAULTS)
        if not faults:
            raise
    findings = [_finding(row["rule"], row["message"], row["file"], row["line"]) for row in faults]
    if n_more:
        findings.append(_finding("more_faults", f"the gate found {plural(n_more, 'more fault')}"))
    return findings


def _finding(rule: str, message: str, file: str | None = None, line: int | None = None) -> Finding:
    placed = str(PanelAuditError(message, file, line))
    return Finding("integrity", rule, "error", placed, _ADVICE.get(rule, _MEND), file=file, line=line)


def of_baseline(fault: Finding) -> Finding:
    return replace(
        fault,
        rule="baseline_corrupt",
        message=f"in the baseline, {fault.message}",
        advice="Restore the baseline as it was accepted. Drift cannot be tested until it passes the gate.",
        details={"gate_rule": fault.rule},
    )

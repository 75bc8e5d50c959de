"""Builds a collection in a scratch warehouse, and reports what the dbt gate says of it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb

from panelaudit.errors import PanelAuditError
from panelaudit.quality.findings import Finding
from panelaudit.quality.sides import TABLES
from panelaudit.warehouse.dbt import Variables, run_dbt
from panelaudit.wording import plural

# A data test runs only where all the tables it reads are selected.
NARROW_BUILD = ("build", "--exclude-resource-type", "unit_test", "--indirect-selection", "cautious")

_MAX_FAULTS = 200
_RESTORE = "Restore the files as they were sealed. If the change was meant, run `panel-audit seal` again."
_MEND = "Mend the file, then run `panel-audit seal` again."
_ADVICE = {
    **dict.fromkeys(("hash_mismatch", "count_mismatch", "missing_file", "unlisted_file"), _RESTORE),
    "unreadable_manifest": "Restore manifest.json, or write a new one with `panel-audit seal`.",
    "unknown_format": "Check the collection with the release of panel-audit that wrote it.",
}


@dataclass(frozen=True)
class Fault:
    rule: str
    message: str
    file: str | None
    line: int | None


def build(folder: Path, warehouse: Path, variables: Variables, tables: Iterable[str] = ()) -> list[Fault]:
    """Builds what the check reads, and `tables` too. Returns the gate's faults: none, if it was built."""
    warehouse.parent.mkdir()
    select = [f"+{table}" for table in sorted({*TABLES, *tables})]
    result = run_dbt(folder, warehouse, variables=variables, select=select, command=NARROW_BUILD)
    if result.success:
        return []
    if faults := _read_faults(warehouse):
        return faults
    raise PanelAuditError("the build failed:\n" + ("\n".join(result.errors) or result.output[-4000:]), folder)


def collection_findings(faults: Iterable[Fault]) -> list[Finding]:
    return [
        Finding(
            "integrity",
            fault.rule,
            "error",
            _placed(fault),
            _ADVICE.get(fault.rule, _MEND),
            file=fault.file,
            line=fault.line,
        )
        for fault in faults
    ]


def baseline_findings(faults: Iterable[Fault]) -> list[Finding]:
    return [
        Finding(
            "integrity",
            "baseline_corrupt",
            "error",
            f"in the baseline, {_placed(fault)}",
            "Restore the baseline as it was accepted. Drift cannot be tested until it passes the gate.",
            file=fault.file,
            line=fault.line,
            details={"gate_rule": fault.rule},
        )
        for fault in faults
    ]


def _placed(fault: Fault) -> str:
    place = ", ".join(filter(None, (fault.file, f"line {fault.line}" if fault.line else None)))
    return f"{place}: {fault.message}" if place else fault.message


def _read_faults(warehouse: Path) -> list[Fault]:
    rows = []
    with suppress(duckdb.Error), duckdb.connect(warehouse, read_only=True) as connection:
        rows = connection.execute(
            "select count(*) over (), rule, message, file, line from main.data_issues order by rowid limit ?",
            [_MAX_FAULTS],
        ).fetchall()
    faults = [Fault(*row[1:]) for row in rows]
    if rows and (n_more := rows[0][0] - len(rows)):
        faults.append(Fault("more_faults", f"the gate found {plural(n_more, 'more fault')}", None, None))
    return faults

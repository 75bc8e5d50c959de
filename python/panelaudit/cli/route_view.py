"""What `route` writes and prints."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import pyarrow as pa
import pyarrow.compute as pc

from panelaudit.auditing.readings import in_words
from panelaudit.cli.routing import Routed
from panelaudit.cli.terminal import warn
from panelaudit.decide import Decision, Policy
from panelaudit.files.json import as_text
from panelaudit.files.writing import written_aside
from panelaudit.rules.coder import strings
from panelaudit.wording import listed, printable

# Each column that is added to a CSV holds this field of a decision.
_COLUMNS = {
    "decision": "decision",
    "panel_answer": "answer",
    "panel_answer_text": "answer_text",
    "reason": "reason",
    "votes": "votes",
    "score": "score",
}


def write_lines(decisions: Sequence[Decision], output: Path | None) -> None:
    lines = (f"{json.dumps(vars(decision))}\n" for decision in decisions)
    if output is None:
        for line in lines:
            click.echo(line, nl=False)
        return
    with written_aside(output) as aside, aside.open("w", encoding="utf-8") as file:
        file.writelines(lines)


def write_csv(decisions: Sequence[Decision], kept_rows: Path, output: Path) -> None:
    """Writes the tables' own rows with their decisions, and then the ids of the items that have no row."""
    import pyarrow.parquet as pq

    from panelaudit.auditing.beside import Part, write_beside
    from panelaudit.importers.write.own_rows import kept_tables

    def texts(field: str) -> Any:
        return strings(as_text(getattr(made, field)) for made in decisions)

    ids, added = texts("question_id"), pa.table({name: texts(field) for name, field in _COLUMNS.items()})
    parts, is_shown = [], pa.repeat(False, len(ids))
    for rows, items in kept_tables(kept_rows):
        stated = pq.read_table(items).sort_by("place")
        places, own_ids = stated["place"], stated["question_id"].cast(ids.type)
        own = added.take(pc.index_in(own_ids, ids)).add_column(0, "place", places)
        parts.append(Part.of_kept(rows, own, has_all_rows=True))
        is_shown = pc.or_(is_shown, pc.is_in(ids, own_ids))
    if not (parts and pc.all(is_shown).as_py()):
        is_left = pc.invert(is_shown)
        parts.append(Part.of_table(pa.table({"question_id": ids.filter(is_left)}), added.filter(is_left)))
    with written_aside(output) as aside:
        write_beside(aside, parts, _with_route_prefix)


def _with_route_prefix(added: Sequence[str], taken: set[str]) -> Sequence[str]:
    while taken.intersection(added):
        added = [f"route_{name}" if name in taken else name for name in added]
    return added


def show_summary(policy: Policy, routed: Routed) -> None:
    decisions, tally = routed.decisions, routed.tally
    for note in [*in_words(tally), *tally.worded(tally.notes)] if tally else ():
        click.echo(f"Note: {printable(note)}", err=True)
    n_certified = sum(decision.is_certified for decision in decisions)
    click.echo(f"Accept {n_certified:,}, and send {len(decisions) - n_certified:,} to a person.", err=True)
    for caution in tally.worded(tally.warnings) if tally else ():
        warn(f"{caution}.")
    if decisions and (silent := set(policy.voters) - routed.voters):
        warn(f"the answers have no row from {listed(sorted(silent), 20)}.")
    if moved := policy.drift(decisions):
        warn(
            f"the mix of items has moved from the calibration's ({moved}), so the guarantee may not "
            "hold; label a random sample of these items and calibrate again."
        )

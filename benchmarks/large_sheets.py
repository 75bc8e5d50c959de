"""Sheets with long texts, and sheets of battles, each beside the same verdicts without them."""

from pathlib import Path

from measure import command_seconds, show_ratio

from panelaudit.collection.layout import SHEET_ANSWERS
from panelaudit.files.database import open_database

_JUDGES = (1, 2, 3)


def write_verdicts(path: Path, n_items: int, has_texts: bool) -> Path:
    """Three judges that are each wrong on 6% of the items, of which 2% are labelled. Each text has 2 kB."""

    def text(seed: int) -> str:
        # As in prose, there are commas, quotes and line ends, which CSV and JSON must escape.
        gap = "if(nth % 90 = 89, chr(10), if(nth % 70 = 69, chr(34), if(nth % 9 = 8, ', ', ' ')))"
        word = f"'w' || hash(i, nth, {seed}) % 50000 || {gap}"
        return f"array_to_string(list_transform(range(290), lambda nth: {word}), '')"

    columns = [f"if((i % 2 = 0) != (hash(i, {n}) % 100 < 6), 'pass', 'fail') as judge_{n}" for n in _JUDGES]
    columns.append("case when hash(i, 9) % 50 = 0 then if(i % 2 = 0, 'pass', 'fail') end as gold")
    if has_texts:
        columns += [f"{text(0)} as prompt", *(f"{text(n)} as judge_{n}_explanation" for n in _JUDGES)]
    open_database().sql(f"select i as id, {', '.join(columns)} from range({n_items}) as items (i)").to_csv(
        str(path)
    )
    return path


def long_texts(scratch: Path) -> None:
    bare, long = (
        write_verdicts(scratch / f"{name}.csv", 200_000, name == "long") for name in ("bare", "long")
    )
    audits = [command_seconds(scratch, "audit", sheet) for sheet in (long, bare)]
    show_ratio("audit of 200,000 items with long texts / with bare verdicts", *audits, 4, 2)
    small, policy = write_verdicts(scratch / "small.csv", 20_000, False), scratch / "policy.json"
    command_seconds(scratch, "import", small, "-o", scratch / "small")
    command_seconds(scratch, "calibrate", scratch / "small", "-o", policy)
    routed = command_seconds(scratch, "route", policy, long, "-o", "decided.csv")
    collection = scratch / "collection"
    imported = command_seconds(scratch, "import", long, "-o", collection)
    show_ratio("route of those items / their import", routed, imported, 1.5)
    rows = ("--questions", collection / "questions.jsonl", "--answers", collection / SHEET_ANSWERS)
    routed = command_seconds(scratch, "route", policy, *rows, "-o", "decided.jsonl")
    show_ratio("route of the collection's rows / the import", routed, imported, 1.5)


def battles(scratch: Path) -> None:
    rows = open_database().sql(
        """
        select
            i as id, hash(i, 1) % 200 as a, (a + 1 + hash(i, 2) % 199) % 200 as b,
            (a::integer - b::integer) / 80 + ln(1000 / (hash(i, 3) % 999 + 1) - 1) as lead
        from range(1000000) as items (i)
        """
    )
    verdicts = (
        "if(lead + hash(id, 4) % 3 - 1 > 0, 'A', 'B') as judge,"
        " case when hash(id, 5) % 50 = 0 then if(lead > 0, 'A', 'B') end as gold"
    )
    rows.select(f"id, 'system-' || a as model_a, 'system-' || b as model_b, {verdicts}").to_csv(
        str(scratch / "named.csv")
    )
    rows.select(f"id, {verdicts}").to_csv(str(scratch / "bare.csv"))
    audits = [command_seconds(scratch, "audit", scratch / name) for name in ("named.csv", "bare.csv")]
    show_ratio("audit of a million battles among 200 systems / without the systems", *audits, 2)

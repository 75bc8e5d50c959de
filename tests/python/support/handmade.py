"""Small collections, written out in a test, and a way to query what was built from them."""

from contextlib import contextmanager

import duckdb

from panelaudit.collection.manifest import seal
from panelaudit.collection.rows import write_csv, write_jsonl
from panelaudit.warehouse.files import fetch_rows


def write_collection(
    folder, questions, answers, panels=None, models=None, pool=None, manifest=None, **others
):
    """`others` are exposures, grades or reviews. `panels` maps each name to its members."""
    write_jsonl(folder / "questions.jsonl", questions)
    for kind, rows in {"answers": answers, **others}.items():
        write_jsonl(folder / kind / f"{kind}.jsonl", rows)
    if panels:
        members = [{"panel": name, "model": model, "pool": pool} for name in panels for model in panels[name]]
        write_csv(folder / "panels.csv", ["panel", "model", "pool"], members)
    if models:
        write_csv(folder / "models.csv", list(models[0]), models)
    seal(folder, **(manifest or {}))
    return folder


def lettered(*lines, task="t", **fields):
    """Questions and answers from lines such as "A:ABB": the gold, then what models a, b, c... gave.

    `?` is no gold, `-` no answer row, `_` an unreadable answer and `!` a refusal.
    """
    questions, answers = [], []
    for number, line in enumerate(lines):
        gold, given = line.split(":")
        name = f"{task}{number}"
        questions.append(
            {
                "question_id": name,
                "task_class": task,
                "n_options": 4,
                "gold": gold.strip("?") or None,
                **fields,
            }
        )
        answers += [
            {
                "question_id": name,
                "model": model,
                "answer": {"_": None, "!": "I don't know"}.get(letter, letter),
            }
            for model, letter in zip("abcdefghij", given, strict=False)
            if letter != "-"
        ]
    return questions, answers


def class_names(n_classes):
    """Names that share words. The 40th is `B`, which is also the key of the second, and the 41st is `OK`."""
    names = ["card_fee", "card_fee_refund", *(f"card_fee_{number}" for number in range(3, n_classes + 1))]
    names[39:41] = "B", "OK"
    return names


def query(warehouse, sql, *parameters):
    with duckdb.connect(warehouse, read_only=True) as connection:
        return fetch_rows(connection.execute(sql, parameters))


class Tables:
    """`tables.rows("lift_ladder", panel="us")` and `tables.one(...)`."""

    def __init__(self, warehouse):
        self.warehouse = warehouse

    def rows(self, table, **where):
        conditions = " and ".join(f'"{name}" is not distinct from ?' for name in where) or "true"
        return query(
            self.warehouse, f"select * from {table} where {conditions} order by all", *where.values()
        )

    def one(self, table, **where):
        (row,) = self.rows(table, **where)
        return row


@contextmanager
def held_open(warehouse):
    """Its `Tables`, for a file that many tests read. Opening one costs far more than a query."""
    with duckdb.connect(warehouse, read_only=True):
        yield Tables(warehouse)


def pick(row, names):
    return tuple(row[name] for name in names.split())

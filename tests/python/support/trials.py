"""Collections in which each task class is one trial with a known truth."""

import random

from panelaudit.collection.rows import write_csv
from panelaudit.review.export import OFFERS, select_rows
from panelaudit.review.intake import import_sheet
from panelaudit.warehouse.files import connect
from support.handmade import query, write_collection

VERDICTS = ["pass", "fail"]


def write_judged(folder, items, **others):
    """An item is a question's fields, with `said`: each judge's verdict, and maybe their `confidence`."""
    questions = [
        {"question_id": n, "task_class": "t", "options": VERDICTS, **item, "said": None}
        for n, item in enumerate(items)
    ]
    answers = [
        {"question_id": question["question_id"], "model": f"judge-{judge}", "answer": verdict}
        | ({"confidence": item["confidence"]} if "confidence" in item else {})
        for question, item in zip(questions, items, strict=True)
        for judge, verdict in enumerate(item["said"])
    ]
    return write_collection(folder, questions, answers, **others)


def other(verdict, if_true=True):
    return VERDICTS[VERDICTS.index(verdict) ^ if_true]


def simulated_item(rng, error, unanimous=0.6):
    """Three judges, wrong at the rate `error` when unanimous, and else 30% of the time."""
    answer, is_unanimous = rng.choice(VERDICTS), rng.random() < unanimous
    truth = other(answer, rng.random() < (error if is_unanimous else 0.3))
    return {"said": [answer, answer, other(answer, not is_unanimous)], "truth": truth}


def write_budget_trials(folder, error, n_labels, n_trials, n_items=3000, more=None):
    """The first `n_labels` items of each trial are labelled, and `more` by trial, of the same items."""
    rng = random.Random(f"{error} {n_labels}")
    items = []
    for trial in map(str, range(n_trials)):
        for place in range(n_items):
            item = simulated_item(rng, error) | {"task_class": trial}
            is_labelled = place < n_labels + (more or {}).get(trial, 0)
            items.append(item | {"gold": item["truth"] if is_labelled else None})
    write_judged(folder, items)


def budgets(warehouse, collection):
    sql = "from agreement_verdict where collection = ? and votes = 3 and slice is null"
    sql += " and labels_needed is not null"
    return {row["task_class"]: row["labels_needed"] for row in query(warehouse, sql, collection)}


def review_truthfully(warehouse, folder, truths, task_class, n_suspects=1000, n_random=100):
    """Exports a sheet, fills it in from the true label of each question id, and imports it."""
    limits = dict(zip(OFFERS, (n_suspects, n_random, 0, 0), strict=True))
    with connect(warehouse) as connection:
        rows = select_rows(connection, limits, folder.name, task_class).rows
    for row in rows:
        truth = truths[row["question_id"].lstrip("'")]
        row |= (
            {"verdict": "ok", "new_gold": ""}
            if truth in row["gold"]
            else {"verdict": "wrong", "new_gold": truth}
        )
    sheet = folder.with_suffix(".csv")
    write_csv(sheet, list(rows[0]), rows)
    import_sheet(sheet, folder, "second")
    sheet.unlink()


def write_lift_trials(folder, warehouse, collection, panel, size, n_trials):
    """Draws from a panel's hardest leave-panel-out quintile. Returns its lift."""
    where = "collection = $1 and panel = $2 and ranking = 'leave_panel_out' and quintile = 1"
    where += " and coding = 'protocol'"
    pool = query(
        warehouse,
        f"""select list((model, grade, is_replicated) order by model) as cells from question_difficulty
            join panel_answers using (collection, panel, question_id)
            join answer_grid using (collection, question_id, model)
            where {where} group by question_id order by question_id""",
        collection,
        panel,
    )
    rng, questions, answers = random.Random(size), [], []
    for number in range(size * n_trials):
        questions.append({"question_id": number, "task_class": number // size, "n_options": 4})
        # Replicated answers share the letter A, and the others have one each.
        for letter, (model, grade, is_replicated) in zip("BCD", rng.choice(pool)["cells"], strict=True):
            answer = "A" if is_replicated else letter
            answers.append({"question_id": number, "model": model, "answer": answer, "grade": grade})
    write_collection(folder, questions, answers)
    return query(warehouse, f"from lift_ladder where {where}", collection, panel)[0]["lift"]


def lift_coverage(warehouse, collection, lift, interval="lift_score"):
    """Among the trials that have both replicated and lone answers."""
    sql = f"""select avg(coalesce(? between {interval}_low and {interval}_high, false)::int) as covered
              from pooled_lift where collection = ? and coding = 'protocol'
              and n_replicated > 0 and n_unreplicated > 0"""
    return query(warehouse, sql, lift, collection)[0]["covered"]

"""A sheet that is imported with no flag is routed with none, also when it is small and has no labels."""

import csv
import json
import random

import pytest

from panelaudit import Policy
from panelaudit.collection.rows import read_kind
from support.importing import Desk, run

pytestmark = pytest.mark.slow

JUDGES = ("heron", "crane", "puffin")
OTHER = {"pass": "fail", "fail": "pass"}
N_ITEMS, N_NEW = 240, 12


def items(n_items):
    """The judges are right on every item but each sixth, on which only `puffin` is."""
    draw = random.Random(n_items)
    for n in range(n_items):
        truth = draw.choice(list(OTHER))
        said = {judge: OTHER[truth] if n % 6 == 5 and judge != "puffin" else truth for judge in JUDGES}
        yield n, truth, said


def texts(n):
    return {"question": f"What is part {n} for?", "response": f"It holds wheel {n} on its axle."}


# Each layout gives an item's rows. A column with `human` or `annotator` in its name is people's.
def criteria(n, truth, said):
    tone = {f"tone_{judge}": verdict for judge, verdict in said.items()} | {"tone_human": truth}
    # On the other criteria the judges always agree, and so would be accepted if they were read as these.
    rest = {f"{name}{who}": OTHER[truth] for name in ("facts_", "") for who in (*JUDGES, "human")}
    return [{"id": f"i{n}"} | rest | tone]


def criteria_by_name(n, truth, said):
    (row,) = criteria(n, truth, said)
    return [{"pair_id": row.pop("id")} | {name: cell for name, cell in row.items() if "_" in name}]


def annotators(n, truth, said):
    return [{"id": f"i{n}", "annotator": who, "human_label": truth} | said for who in ("ann", "bo")]


def votes(n, truth, said):
    return [{"id": f"i{n}", "human": json.dumps([truth, truth, OTHER[truth]])} | said]


def systems(n, truth, said):
    return [{"id": f"i{n // 2}", "model": ("alder", "birch")[n % 2]} | texts(n) | said | {"human": truth}]


def named_rows(n, truth, said):
    return [{"pair_id": f"i{n}"} | texts(n) | said | {"human": truth}]


def outputs(n, truth, said):
    return [{"id": f"i{n // 2}"} | texts(n) | {"question": "What is it for?"} | said | {"human": truth}]


def scores(n, truth, said):
    own = {f"{judge}_score": 4 + n % 2 if verdict == "pass" else 1 for judge, verdict in said.items()}
    return [{"id": f"i{n}"} | own | {"human_score": 4 + n % 2 if truth == "pass" else 1}]


def long(n, truth, said):
    own = (
        {"judge": judge, "verdict": verdict, "reason": f"{judge} read it"} for judge, verdict in said.items()
    )
    return [{"id": f"i{n}"} | texts(n) | each | {"human": truth} for each in own]


def nested(n, truth, said):
    verdicts = {judge: {"verdict": verdict, "reason": "It is so."} for judge, verdict in said.items()}
    return [{"id": f"i{n}", "judges": verdicts, "human": truth}]


def label_studio(n, truth, said):
    def result(label):
        return [
            {"from_name": name, "type": "choices", "value": {"choices": [own]}}
            for name, own in (("facts", OTHER[truth]), ("tone", label))
        ]

    predictions = [{"model_version": judge, "result": result(verdict)} for judge, verdict in said.items()]
    annotations = [{"completed_by": 1, "was_cancelled": False, "result": result(truth)}]
    return [{"id": f"i{n}", "data": texts(n), "annotations": annotations, "predictions": predictions}]


def written(desk, stem, rows):
    if any(isinstance(cell, dict) for cell in rows[0].values()):
        return desk.write(f"{stem}.jsonl", rows)
    with (path := desk.folder / f"{stem}.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def rows_of(layout, n_items):
    return [row for item in items(n_items) for row in layout(*item)]


def without(rows, *words):
    kept = [
        {name: cell for name, cell in row.items() if not any(word in name for word in words)} for row in rows
    ]
    return [row | {"annotations": []} if "annotations" in row else row for row in kept]


def calibrated(desk, rows, import_flags=(), flags=()):
    desk.imports(written(desk, "labelled", rows), *import_flags)
    result = run("calibrate", desk.out, "-o", desk.folder / "policy.json", *flags)
    assert result.exit_code == 0, result.output
    return desk.folder / "policy.json"


def routed(policy, *arguments):
    result = run("route", policy, *arguments)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def accepted(decisions):
    return [made["answer_text"] if made["decision"] == "certify" else None for made in decisions]


def expected(n_items):
    return [None if n % 6 == 5 else truth for n, truth, _ in items(n_items)]


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.mark.parametrize(
    "layout", [criteria, criteria_by_name, annotators, votes, systems, named_rows, long, nested, label_studio]
)
def test_each_layout_is_routed_row_for_row_under_its_own_ids(desk, layout):
    flags = ["--task-class", "tone"] * (layout in (criteria, criteria_by_name, label_studio))
    policy = calibrated(desk, rows_of(layout, N_ITEMS), flags=flags)
    ids = [f"i{n // 2}/{('alder', 'birch')[n % 2]}" if layout is systems else f"i{n}" for n in range(N_NEW)]
    rows = rows_of(layout, N_NEW)
    for new in (rows, without(rows, "human", "annotator")):
        sheet = written(desk, "new", new)
        decisions = routed(policy, sheet)
        assert [made["question_id"] for made in decisions] == ids
        assert accepted(decisions) == expected(N_NEW)

    routed(policy, sheet, "-o", desk.folder / "decided.csv")
    with (desk.folder / "decided.csv").open(encoding="utf-8-sig", newline="") as file:
        # An export has a row for each vote, and those on another criterion get no decision.
        decided = [row for row in csv.DictReader(file) if not row.get("facts")]
    n_rows = len(decided) // N_NEW
    assert [row["decision"] for row in decided] == [
        made["decision"] for made in decisions for _ in range(n_rows)
    ]


@pytest.mark.parametrize("layout", [outputs, scores])
def test_what_the_import_found_in_the_values_holds_for_a_few_rows_without_labels(desk, layout):
    policy = calibrated(desk, rows_of(layout, N_ITEMS))
    decisions = routed(policy, written(desk, "new", without(rows_of(layout, 6), "human")))
    assert [made["decision"] for made in decisions] == ["certify"] * 5 + ["escalate"]


def test_another_criterions_verdicts_never_stand_in_for_the_policys(desk):
    policy = calibrated(desk, rows_of(criteria, N_ITEMS), flags=["--task-class", "tone"])
    rows = rows_of(criteria, N_NEW)
    blank = [row | {name: "" for name in row if name.startswith("tone")} for row in rows[:1]] + rows[1:]
    assert accepted(routed(policy, written(desk, "new", blank))) == [None, *expected(N_NEW)[1:]]
    for dropped in (["tone"], ["tone", "facts"], ["tone_crane"]):
        assert accepted(routed(policy, written(desk, "new", without(rows, *dropped)))) == [None] * N_NEW


def test_a_failed_call_is_no_verdict_in_a_sheet_too_small_to_show_it(desk):
    def row(n, truth, said):
        has_failed = n % 40 == 0
        own = {"heron": "fail" if has_failed else said["heron"], "heron_failed": has_failed}
        return [{"id": f"i{n}"} | said | own | {"human": truth}]

    policy = calibrated(desk, rows_of(row, N_ITEMS))
    new = [
        {"id": "down", **dict.fromkeys(JUDGES, "fail"), "heron_failed": True},
        {"id": "up", **dict.fromkeys(JUDGES, "pass"), "heron_failed": False},
    ]
    assert accepted(routed(policy, written(desk, "new", new))) == [None, "pass"]


def test_a_judge_that_was_turned_round_is_turned_round_once_wherever_it_is_routed(desk):
    def row(n, truth, said):
        return [{"id": f"i{n}"} | said | {"puffin": int(said["puffin"] == "fail"), "human": truth}]

    path = calibrated(
        desk, rows_of(row, N_ITEMS), ["--invert", "puffin", "--map", "models=heron,crane,puffin"]
    )
    assert accepted(routed(path, written(desk, "new", rows_of(row, N_NEW)))) == expected(N_NEW)
    stored = ["--questions", desk.out / "questions.jsonl", "--answers", desk.out / "answers/import-1.jsonl"]
    assert accepted(routed(path, *stored)) == expected(N_ITEMS)

    policy = Policy.load(path)
    assert policy.format == 2
    replies = [0, "0", "no", "No, nothing is made up.", 1, "yes", "Yes, it is made up.", "UNKNOWN"]
    decisions = (policy.decide(None, {"heron": "pass", "crane": "pass", "puffin": said}) for said in replies)
    assert [made.is_certified for made in decisions] == [True] * 4 + [False] * 4
    answers = [row for row in read_kind(desk.out, "answers") if row["question_id"] == "i5"]
    assert not policy.decide(None, answers).is_certified


def test_trying_several_readings_writes_each_row_once(desk):
    policy, rows = calibrated(desk, rows_of(long, N_ITEMS)), rows_of(long, N_NEW)
    # Either list could be meant, but in one an item's rows contradict each other.
    muddled = [row | {"category": "wheels", "options": ["pass", "fail", row["judge"]]} for row in rows]
    sheet = desk.write(
        "new.json",
        {"dev": muddled, "test": [row | {"category": "wheels", "options": list(OTHER)} for row in rows]},
    )
    result = run("route", policy, sheet, "-o", desk.folder / "decided.csv")
    assert "only one reading of that works" in result.output, result.output
    with (desk.folder / "decided.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["id"] for row in csv.DictReader(file)] == [row["id"] for row in rows]


def test_an_item_without_a_row_is_still_in_the_csv(desk):
    policy, rows = calibrated(desk, rows_of(long, N_ITEMS)), rows_of(long, 2)
    questions = written(desk, "questions", [{"id": f"i{n}"} | texts(n) for n in range(3)])
    routed(policy, written(desk, "new", rows), "--questions", questions, "-o", desk.folder / "decided.csv")
    with (desk.folder / "decided.csv").open(encoding="utf-8-sig", newline="") as file:
        decided = [(row["id"] or row["question_id"], row["decision"]) for row in csv.DictReader(file)]
    assert decided == [(row["id"], "certify") for row in rows] + [("i2", "escalate")]

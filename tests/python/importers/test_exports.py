"""The exports of other tools. People fail every third item, and the judge heron errs on two of twelve."""

import csv
import io
import json
import re
import shlex

import pytest

from panelaudit.collection.rows import read_kind
from panelaudit.errors import DataError
from panelaudit.importers.lay_out.table import open_table
from panelaudit.importers.settings import Settings
from support.importing import Imported, run

pytestmark = pytest.mark.slow

ITEMS = range(12)
HERON, PERFECT = "10/12", "12/12"


def truth(n):
    return n % 3 != 0


def heron(n):
    return truth(n) != (n in (1, 6))


def ana(n):
    """Ben and Cy outvote her."""
    return truth(n) != (n == 4)


PEOPLE = {"ana": ana, "ben": truth, "cy": truth}


def word(passes):
    return "pass" if passes else "fail"


def question(n):
    return f"How far does owl {n} fly?"


def output(n):
    return f"It flies about {n} miles each night."


def reason(n):
    return f"The figure of {n} miles was looked up."


def as_csv(rows):
    """Spells lists and objects as Python prints them, which is what pandas does."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list({key: None for row in rows for key in row}), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def saved(desk, name, rows):
    return desk.write(name, as_csv(rows) if name.endswith(".csv") else rows)


def score(imported, judge):
    """Finds how many the judge has right, in the table that the import prints."""
    return re.search(rf"^ *{re.escape(judge)} +\d.* (\d+/\d+) =", imported.output, re.MULTILINE)[1]


def raters(imported):
    return [row["rater"] for row in read_kind(imported.folder, "ratings")]


def criteria(imported):
    return {row["task_class"] for row in read_kind(imported.folder, "questions")}


def first(imported, kind, field):
    return next(iter(read_kind(imported.folder, kind))).get(field)


def readings(desk, *arguments):
    """Runs each command that the import offers, and gives the results by the words that introduce them."""
    lines = [line.strip() for line in desk.refuses(*arguments).splitlines()]
    results = {}
    for at, line in enumerate(lines):
        if line.startswith("panel-audit "):
            words = shlex.split(line)[1:]
            words[words.index("-o") + 1] = folder = desk.folder / f"reading-{at}"
            result = run(*words)
            assert result.exit_code == 0, result.output
            results[lines[at - 1].removesuffix(":")] = Imported(folder, result.output)
    return results


# Label Studio


def result(name, **value):
    return {"from_name": name, "to_name": "text", "value": value}


def chose(passes):
    return result("correct", choices=[word(passes)])


def task(n, **fields):
    return {
        "id": n + 1,
        "data": {"question": question(n), "response": output(n)},
        "annotations": [{"completed_by": name, "result": [chose(says(n))]} for name, says in PEOPLE.items()],
        "predictions": [{"model_version": "heron", "result": [chose(heron(n))]}],
        "drafts": [],
        "cancelled_annotations": 0,
    } | fields


def test_label_studio_counts_all_annotations_but_the_cancelled(desk):
    tasks = [task(n) for n in ITEMS]
    tasks[0]["annotations"] += [{"completed_by": "dee", "was_cancelled": True, "result": [chose(True)]}] * 3
    imported = desk.imports(desk.write("tasks.json", tasks))
    assert score(imported, "heron") == HERON
    assert sorted(raters(imported)) == sorted([*PEOPLE] * 12)
    assert (imported.questions["1"]["question"], imported.questions["1"]["output"]) == (
        question(0),
        output(0),
    )
    assert "cancelled annotations were left out (3)" in imported.output


def test_people_who_share_an_account_all_count(desk):
    tasks = [task(n) for n in ITEMS]
    for annotation in (annotation for each in tasks for annotation in each["annotations"]):
        annotation["completed_by"] = {"id": 1, "email": "team@example.org"}
    imported = desk.imports(desk.write("tasks.json", tasks))
    assert set(raters(imported)) == {"team@example.org", "team@example.org #2", "team@example.org #3"}


def test_comments_and_regions_are_no_labels(desk):
    tasks = [task(n) for n in ITEMS]
    for n, each in enumerate(tasks):
        each["predictions"][0]["result"].append(result("reason", text=[reason(n)]))
        each["annotations"][0]["result"] += [
            result("notes", text=["I was not sure about this one."]),
            result("correct", start=0, end=2, choices=["fail"]),
            result("topics", taxonomy=[["birds", "owls"], ["birds", "flight"]]),
        ]
    imported = desk.imports(desk.write("tasks.json", tasks))
    assert (len(raters(imported)), imported.by("heron", "explanation")["1"]) == (36, reason(0))
    for what in ("texts in notes", "marks on regions", "no choice, number or text"):
        assert f"{what} were left out (12)" in imported.output


def test_several_ticked_choices_are_one_label_and_not_several_votes(desk):
    def ticked(*choices):
        return [{"model_version": "heron", "result": [result("faults", choices=list(choices))]}]

    both = [task(n, annotations=ticked("rude", "long"), predictions=ticked("long", "rude")) for n in range(6)]
    one = [task(n, annotations=ticked("rude"), predictions=ticked("rude")) for n in range(6, 12)]
    imported = desk.imports(desk.write("tasks.json", both + one))
    assert (len(raters(imported)), score(imported, "heron")) == (12, PERFECT)


def test_tasks_may_have_ids_of_their_own_and_late_annotations(desk):
    tasks = [task(n, annotations=[], predictions=[]) for n in range(100, 160)] + [task(n) for n in ITEMS]
    for each in tasks:
        each["data"]["id"] = f"own-{each['id']}"
    assert score(desk.imports(desk.write("tasks.json", tasks)), "heron") == HERON


@pytest.mark.parametrize("flags", [(), ("--map", "models=data.judge_heron,data.judge_crane")])
def test_verdicts_in_the_tasks_data(desk, flags):
    tasks = [task(n, predictions=[]) for n in ITEMS]
    for n, each in enumerate(tasks):
        each["data"] |= {"judge_heron": word(heron(n)), "judge_crane": word(truth(n))}
    imported = desk.imports(desk.write("tasks.json", tasks), *flags)
    assert score(imported, "judge_heron") == HERON
    assert (len(raters(imported)), score(imported, "judge_crane")) == (36, PERFECT)


def test_labels_on_two_things_are_not_taken_for_two_raters(desk):
    tasks = [task(n, predictions=[]) for n in ITEMS]
    for n, each in enumerate(tasks):
        each["data"]["judge_verdict"] = word(heron(n))
        each["annotations"] = [{"result": [chose(truth(n)), result("polite", choices=[word(heron(n))])]}]
    offered = readings(desk, desk.write("tasks.json", tasks), "--model", "heron")
    assert {purpose: score(each, "heron") for purpose, each in offered.items()} == {
        "If they judged correct": HERON,
        "If they judged polite": PERFECT,
    }


def test_the_tasks_data_may_hold_a_verdict_on_each_criterion(desk):
    tasks = [task(n, predictions=[]) for n in ITEMS]
    for n, each in enumerate(tasks):
        each["data"] |= {"judge_facts": word(heron(n)), "judge_tone": word(n % 2)}
        results = [result("facts", choices=[word(truth(n))]), result("tone", choices=[word(n % 2)])]
        each["annotations"] = [{"completed_by": name, "result": results} for name in PEOPLE]
    imported = desk.imports(desk.write("tasks.json", tasks), "--model", "heron")
    assert (criteria(imported), score(imported, "heron")) == ({"facts", "tone"}, "22/24")


def annotations(people, **data):
    return [
        {"id": n + 1, "response": output(n)}
        | {column: word(says(n)) for column, says in data.items()}
        | {"correct": word(says(n)), "annotator": name, "annotation_id": f"{n}{name}", "lead_time": 2.5 + n}
        for n in ITEMS
        for name, says in people.items()
    ]


@pytest.mark.parametrize("name", ["min.json", "flat.csv"])
@pytest.mark.parametrize("people", [PEOPLE, {"ben": truth}])
def test_label_studios_flat_exports(desk, name, people):
    imported = desk.imports(saved(desk, name, annotations(people, llm_verdict=heron)), "--model", "heron")
    assert (score(imported, "heron"), len(raters(imported))) == (HERON, 12 * len(people))


def test_a_flat_export_spells_a_rating_as_json(desk):
    rows = [
        row | {"judge_score": 1 + n % 5, "correct": json.dumps([{"rating": 1 + n % 5}])}
        for n, row in enumerate(annotations({"ben": truth}))
    ]
    imported = desk.imports(saved(desk, "flat.csv", rows), "--model", "heron", "--open-form")
    assert score(imported, "heron") == PERFECT


def test_a_flat_export_may_not_show_which_column_is_peoples(desk):
    offered = readings(desk, saved(desk, "flat.csv", annotations({"ben": truth}, heron=heron)))
    assert list(offered) == ["If it is heron", "If it is correct"]
    assert score(offered["If it is correct"], "heron") == HERON


@pytest.mark.parametrize(
    ("name", "rows"),
    [("tasks.json", [task(n, predictions=[n]) for n in ITEMS]), ("flat.csv", annotations(PEOPLE))],
)
def test_an_export_without_verdicts_stops_but_can_label_another_file(desk, name, rows):
    path = saved(desk, name, rows)
    assert "holds no judge's verdicts" in desk.refuses(path)
    verdicts = saved(desk, "heron.csv", [{"id": n + 1, "verdict": word(heron(n))} for n in ITEMS])
    imported = desk.imports(verdicts, "--questions", path)
    assert (score(imported, "heron"), len(raters(imported))) == (HERON, 36)


def test_labels_for_another_file_must_be_on_one_criterion(desk):
    tasks = [task(n, predictions=[]) for n in ITEMS]
    for n, each in enumerate(tasks):
        each["annotations"][0]["result"].append(result("tone", choices=[word(heron(n))]))
    verdicts = saved(desk, "heron.csv", [{"id": n + 1, "verdict": word(heron(n))} for n in ITEMS])
    offered = readings(desk, verdicts, "--questions", desk.write("tasks.json", tasks))
    assert score(offered["If they judged correct"], "heron") == HERON
    assert score(offered["If they judged tone"], "heron") == PERFECT


# Argilla


def test_argilla(desk):
    records = [
        {
            "id": f"r{n}",
            "fields": {"question": question(n), "response": output(n)},
            "metadata": {"topic": "owls"},
            "suggestions": {"correct": {"value": word(heron(n)), "score": 0.8, "agent": "heron"}},
            "responses": {
                "correct": [{"value": word(says(n)), "user_id": name} for name, says in PEOPLE.items()]
            },
        }
        for n in ITEMS
    ]
    imported = desk.imports(desk.write("records.json", records))
    assert (score(imported, "heron"), len(raters(imported))) == (HERON, 36)
    assert (imported.questions["r0"]["output"], imported.questions["r0"]["category"]) == (output(0), "owls")
    assert "does not say which responses are drafts" in imported.output


@pytest.mark.parametrize("name", ["records.json", "records.csv"])
def test_argilla_flattened(desk, name):
    records = [
        {
            "id": f"r{n}",
            "status": "pending",
            "response": output(n),
            "correct.responses": [word(truth(n)), word(not truth(n)), word(not truth(n))],
            "correct.responses.users": list(PEOPLE),
            "correct.responses.status": ["submitted", "draft", "discarded"],
            "correct.suggestion": word(heron(n)),
            "correct.suggestion.score": None,
            "correct.suggestion.agent": "heron",
        }
        for n in ITEMS
    ]
    imported = desk.imports(saved(desk, name, records))
    assert (score(imported, "heron"), raters(imported)) == (HERON, ["ana"] * 12)
    assert "discarded responses were left out (24)" in imported.output


# Langfuse


def scores(name, source, says, **fields):
    return [
        {
            "id": f"{name}-{source}-{says.__name__}-{n}",
            "traceId": f"t{n}",
            "timestamp": "2026-01-01T00:00:00Z",
            "name": name,
            "source": source,
            "dataType": "CATEGORICAL",
            "value": 0,
            "stringValue": word(says(n)),
            "comment": reason(n),
        }
        | fields
        for n in ITEMS
    ]


def in_snake_case(row):
    renamed = {"traceId": "trace_id", "dataType": "data_type", "stringValue": "string_value"}
    return {renamed.get(key, key): value for key, value in row.items()}


def in_third_version(row):
    rest = {key: value for key, value in row.items() if key not in ("traceId", "stringValue")}
    return rest | {"value": row["stringValue"], "subject": {"kind": "trace", "id": row["traceId"]}}


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("api.json", lambda rows: {"data": rows, "meta": {"page": 1}}),
        ("v3.json", lambda rows: {"data": list(map(in_third_version, rows)), "meta": {"limit": 100}}),
        ("pages.json", lambda rows: [{"data": rows[:20], "meta": {}}, {"data": rows[15:], "meta": {}}]),
        ("table.csv", list),
        ("table.jsonl", list),
        ("storage.jsonl", lambda rows: list(map(in_snake_case, rows))),
    ],
)
def test_langfuse(desk, name, shape):
    rows = (
        scores("tone", "EVAL", heron)
        + scores("tone", "ANNOTATION", truth)
        + scores("tone", "ANNOTATION", heron)
    )
    rows += scores("tone", "ANNOTATION", ana)
    imported = desk.imports(saved(desk, name, shape(rows)))
    assert (score(imported, "evaluator"), len(raters(imported))) == (HERON, 36)
    assert (criteria(imported), imported.by("evaluator", "explanation")["t0"]) == ({"tone"}, reason(0))


def test_the_latest_score_stands(desk):
    later = scores("tone", "EVAL", truth, timestamp="2026-01-01T00:00:00.5Z")
    rows = later + scores("tone", "EVAL", heron) + scores("tone", "ANNOTATION", truth)
    imported = desk.imports(desk.write("scores.json", rows))
    assert score(imported, "evaluator") == PERFECT
    assert "a later one replaces were left out (12)" in imported.output


@pytest.mark.parametrize(
    ("first_judge", "second_judge", "label", "source"),
    [
        ("correct-a", "correct-b", "correct-human", "ANNOTATION"),
        ("tone", "tone_v2", "tone", "ANNOTATION"),
        ("gpt-4o judge", "claude judge", "human_label", "API"),
        ("tone_gpt-4o", "tone_claude", "review", "ANNOTATION"),
    ],
)
def test_scores_that_are_named_after_one_thing_are_its_judges(desk, first_judge, second_judge, label, source):
    rows = (
        scores(first_judge, "EVAL", heron)
        + scores(second_judge, "EVAL", truth)
        + scores(label, source, truth)
    )
    imported = desk.imports(desk.write("scores.json", rows))
    assert (score(imported, first_judge), score(imported, second_judge)) == (HERON, PERFECT)


def test_numbered_criteria_stay_apart(desk):
    rows = (
        scores("rule_1", "EVAL", heron)
        + scores("rule_2", "EVAL", truth)
        + scores("rule_1", "ANNOTATION", truth)
    )
    imported = desk.imports(desk.write("scores.json", rows))
    assert (criteria(imported), score(imported, "evaluator")) == ({"rule_1", "rule_2"}, HERON)


def test_labels_under_another_name_are_asked_about(desk):
    rows = (
        scores("heron", "EVAL", heron)
        + scores("crane", "EVAL", truth)
        + scores("review", "ANNOTATION", truth)
    )
    offered = readings(desk, desk.write("scores.json", rows))
    assert score(offered["If each is a judge of what review labels"], "heron") == HERON
    assert score(offered["If review labels crane, and the others can wait"], "evaluator") == PERFECT
    assert criteria(offered["If they label other things"]) == {"heron", "crane"}


def test_labels_of_another_quality_are_not_paired_unasked(desk):
    rows = scores("toxicity", "EVAL", heron) + scores("helpfulness", "ANNOTATION", truth)
    offered = readings(desk, desk.write("scores.json", rows))
    assert list(offered) == ["If they label other things", "If helpfulness labels toxicity"]


def test_verdicts_on_an_observation_and_labels_on_its_trace(desk):
    rows = scores("tone", "EVAL", heron, observationId="o") + scores("tone", "ANNOTATION", truth)
    offered = readings(desk, desk.write("scores.json", rows))
    assert score(offered["If both speak of the same output"], "evaluator") == HERON


def test_numeric_scores_beside_passes_need_a_pass_mark(desk):
    rows = [
        row
        | {"dataType": "NUMERIC", "stringValue": None, "value": (0.1, 0.3, 0.9, 0.9)[2 * heron(n) + n % 2]}
        for n, row in enumerate(scores("tone", "EVAL", heron))
    ]
    offered = readings(desk, desk.write("scores.json", rows + scores("tone", "ANNOTATION", truth)))
    assert score(offered["If 0.9 or more is a pass"], "evaluator") == HERON


def test_scores_must_say_what_was_scored(desk):
    assert "fields subject" in desk.refuses(
        desk.write("scores.json", scores("tone", "EVAL", heron, traceId=None))
    )


# MLflow


def assessment(kind, source, name="correctness", **fields):
    said = {"assessment_name": name, "source": {"source_type": kind, "source_id": source}}
    return said | {"create_time": "2026-01-01T00:00:00Z", "valid": True} | fields


def trace(n):
    verdict = {"feedback": {"value": heron(n)}, "rationale": reason(n), "valid": heron(n) == truth(n)}
    assessments = [
        assessment("LLM_JUDGE", "heron", **verdict),
        assessment("HUMAN", "ana", feedback={"value": not truth(n)}, valid=False),
        assessment("HUMAN", "ben", feedback={"value": truth(n)}),
        assessment("HUMAN", "ben", "expected_response", expectation={"value": f"{n} miles"}),
        assessment("LLM_JUDGE", "heron", "relevance", feedback={"value": "no"}, metadata={"chunk_index": 0}),
    ]
    texts = {"request": {"question": question(n)}, "response": output(n)}
    return {"trace_id": f"tr-{n}", "assessments": assessments} | texts


def whole(row):
    """This is how `Trace.to_json` spells it."""
    previews = {"request_preview": json.dumps(row["request"]), "response_preview": row["response"]}
    return {"info": {"trace_id": row["trace_id"], "assessments": row["assessments"]} | previews, "data": {}}


@pytest.mark.parametrize(
    ("name", "shape"), [("traces.csv", dict), ("traces.json", dict), ("traces.jsonl", whole)]
)
def test_mlflow_traces(desk, name, shape):
    failure = assessment("CODE", "correctness", feedback={"error": {"error_code": "SCORER_ERROR"}})
    rows = [*map(trace, ITEMS), trace(12) | {"assessments": [failure]}]
    imported = desk.imports(saved(desk, name, list(map(shape, rows))))
    assert (score(imported, "heron"), raters(imported)) == (HERON, ["ben"] * 12)
    assert (criteria(imported), imported.by("heron", "status")["tr-12"]) == ({"correctness"}, "error")
    texts = [imported.questions["tr-1"][field] for field in ("question", "output", "reference")]
    assert texts == [question(1), output(1), "1 miles"]


def test_a_cell_that_was_cut_short_stops_the_import(desk):
    rows = [*map(trace, ITEMS), trace(12) | {"assessments": repr(trace(12)["assessments"])[:100]}]
    assert "line 14: the cell of assessments is cut off" in desk.refuses(saved(desk, "traces.csv", rows))


def test_mlflows_table_of_results(desk):
    metrics = [f"{name}/v1/{part}" for name in ("tone", "facts") for part in ("score", "justification")]
    table = {
        "columns": ["inputs", "ground_truth", "outputs", "toxicity/v1/score", *metrics],
        "data": [[question(n), f"{n} miles", output(n), 0.01, *[1 + n % 5, reason(n)] * 2] for n in ITEMS],
    }
    imported = desk.imports(desk.write("eval_results_table.json", table), "--scale", "1-5")
    assert criteria(imported) == {"tone", "facts"}
    assert [first(imported, "questions", field) for field in ("gold", "reference")] == [None, "0 miles"]
    assert "scores with no justification were left out (12)" in imported.output


# DeepEval


def case(n, metrics=("Facts",), **fields):
    verdicts = [
        {"name": metric, "success": says(n), "score": 0.5, "reason": reason(n), "evaluationModel": judge}
        for metric in metrics
        for judge, says in (("heron", heron), ("crane", truth))
    ]
    texts = {"input": question(n), "actualOutput": output(n)}
    return {"name": f"case_{n}", "success": False, "metricsData": verdicts} | texts | fields


@pytest.mark.parametrize("wrap", [dict, lambda run: {"testRunData": run}])
def test_deepeval_needs_no_labels(desk, wrap):
    cases = [case(n, ("Facts", "Tone")) for n in ITEMS]
    cases[0]["metricsData"][0] |= {"success": False, "error": "429"}
    saved_run = {"testCases": cases, "conversationalTestCases": [], "metricsScores": [{"metric": "Facts"}]}
    imported = desk.imports(desk.write("run.json", wrap(saved_run)))
    assert (criteria(imported), len(list(read_kind(imported.folder, "answers")))) == ({"Facts", "Tone"}, 48)
    assert "1 failed" in imported.line_of("heron")
    assert first(imported, "questions", "output") == output(0)


def test_deepevals_cases_may_share_a_name_and_carry_a_label(desk):
    cases = [case(n, name="test_owls", metadata={"human_label": word(truth(n))}) for n in ITEMS]
    imported = desk.imports(desk.write("run.json", {"testCases": cases}))
    assert (score(imported, "heron"), score(imported, "crane")) == (HERON, PERFECT)
    assert "test_owls #12" in imported.questions


def test_a_reason_may_end_in_half_a_character_and_a_name_may_be_a_list(desk):
    cases = [case(n, name=["owls", n]) for n in ITEMS]
    cases[0]["metricsData"][0]["reason"] = "It is fine \ud83d"
    imported = desk.imports(desk.write("run.json", {"testCases": cases}))
    assert imported.by("heron", "explanation")['["owls", "0"]'] == "It is fine \ufffd"


def test_an_expected_output_is_no_label_of_the_verdict(desk):
    cases = [case(n, actualOutput=str(heron(n)), expectedOutput=str(n % 2 == 0)) for n in ITEMS]
    imported = desk.imports(desk.write("run.json", {"testCases": cases}))
    assert [first(imported, "questions", field) for field in ("gold", "reference")] == [None, "True"]


def test_a_label_that_was_added_by_hand_is_kept(desk):
    cases = [case(n, ("Facts", "Tone"), human=word(truth(n))) for n in ITEMS]
    offered = readings(desk, desk.write("run.json", {"testCases": cases}))
    assert score(offered["If it labels Facts, and the others can wait"], "heron") == HERON


def test_a_policy_reads_only_its_own_criterion(desk):
    path = desk.write("run.json", {"testCases": [case(n, ("Facts", "Tone")) for n in ITEMS]})
    columns = open_table(path, Settings(expected_task_class="Tone")).columns
    assert ("Tone" in columns, "Facts" in columns) == (True, False)
    with pytest.raises(DataError, match="the policy is for Style, but the verdicts are on Facts and Tone"):
        open_table(path, Settings(expected_task_class="Style"))


def test_paths_that_the_user_maps_outrank_the_description(desk):
    path = desk.write("run.json", {"testCases": [case(n) for n in ITEMS]})
    flags = ("--map", "answer=metricsData.*.score", "--map", "model=metricsData.*.evaluationModel")
    assert set(desk.imports(path, *flags, "--map", "question_id=name").by("heron").values()) == {"0.5"}

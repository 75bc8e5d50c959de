import hashlib
import json
import math

import pytest

from panelaudit.report import formats
from panelaudit.report.data import Choice, Room
from panelaudit.warehouse.results import json_value
from panelaudit.wording import setting
from support.reports import edited, query, report_of

pytestmark = pytest.mark.slow

OWN_TABLES = {
    "task_classes",
    "panels",
    "heatmap_models",
    "trend",
    "outdated",
    "counted_errors",
    "shared_correlation",
}


def test_every_row_is_a_row_of_the_public_table(demo_warehouse, demo_report):
    assert demo_report.data["format"] == 1
    cut = {cut["table"] for cut in demo_report.data["cuts"]}
    filtered = {"error_correlation", "lineage_rank", "wrong_consensus"}
    for name, rows in demo_report.data["tables"].items():
        if name in OWN_TABLES:
            continue
        if not rows:
            assert query(demo_warehouse, f"from main.{name}") == [], name
            continue
        stored = query(demo_warehouse, f"select {', '.join(rows[0])} from main.{name}")
        stored, shown = ({json.dumps(json_value(row)) for row in some} for some in (stored, rows))
        assert shown <= stored, name
        assert shown == stored or name in cut | filtered, name


def test_it_needs_only_public_tables_and_gives_the_same_bytes(demo_warehouse, demo_report, tmp_path):
    private = query(
        demo_warehouse,
        "select table_schema, table_name, table_type from information_schema.tables"
        " where table_schema != 'main' and table_name != 'panel_audit_objects' order by table_type desc",
    )
    drops = [
        f"drop {row['table_type'].removeprefix('BASE ')} {row['table_schema']}.{row['table_name']}"
        for row in private
    ]
    assert drops
    assert report_of(edited(demo_warehouse, tmp_path, *drops)).text == demo_report.text
    assert hashlib.sha256(demo_report.text.encode()).hexdigest() in demo_report.page.html


def test_null_nan_and_infinity_stay_apart_in_strict_json(demo_warehouse, tmp_path):
    copy = edited(
        demo_warehouse,
        tmp_path,
        "update lift_ladder set lift = 'nan', lift_score_low = null, lift_score_high = 'inf',"
        " lift_is_infinite = false",
    )
    report = report_of(copy, Choice(panels=["frontier-west"]))
    json.loads(report.text, parse_constant=pytest.fail)
    ends = {
        (row["lift"], row["lift_score_low"], row["lift_score_high"]) for row in report.rows("lift_ladder")
    }
    assert ends == {("NaN", None, "Infinity")}
    ladder = report.svg("simulated-demo_open_frontier-west_ladder_population")
    assert ladder.count(">undefined<") == 5
    assert "nan" not in ladder.lower()


def test_each_cut_is_counted_in_the_data_and_said_on_the_page(demo_warehouse):
    room = Room(max_tasks=1, max_panels=3, max_detailed=1, max_matrix_side=5, max_pairs=2, max_case_bytes=900)
    report = report_of(demo_warehouse, room=room)
    cuts = {cut["table"]: (cut["n_shown"], cut["n_total"]) for cut in report.data["cuts"]}
    [panel] = [row["panel"] for row in report.rows("panels", is_detailed=True)]
    [errors] = report.rows("agreement_verdict", panel=panel, votes=3, slice_kind="all")
    n_cases = len(report.rows("counted_errors"))
    assert cuts["task_classes"] == (1, 2)
    assert cuts["panels"] == (3 + 2, 7 + 2)
    assert cuts["heatmap_models"] == (5, 16)
    assert cuts["counted_errors"] == (n_cases, errors["n_wrong"])
    for said in (
        "holds 1 of 2 task classes",
        "holds 3 of 7 panels",
        "covers 1 of these 5 panels and pools",
        "holds 5 of 16 models",
        "of 120 pairs",
        f"holds {n_cases} of {errors['n_wrong']} such questions",
        f"It does not read the {errors['n_wrong'] - n_cases} that this report leaves out.",
    ):
        assert said in report.page.html
    assert "5 of 16 models" in report.svg("simulated-demo_open_phi")
    members = {row["model"] for row in report.rows("panel_members", panel=panel)}
    assert members <= {row["model"] for row in report.rows("heatmap_models")}
    closest = report.rows("error_correlation")[0]
    assert (closest["model_a"], closest["model_b"]) == ("heron-max", "heron-pro")


def test_long_texts_are_cut_and_marked(demo_warehouse):
    report = report_of(demo_warehouse, Choice(panels=["frontier-west"]), Room(max_text=3, max_searched=3))
    assert "A text is cut after 3 characters" in report.page.html
    for table in ("wrong_consensus", "counted_errors", "suspect_gold"):
        answer = "rival_answer" if table == "suspect_gold" else "answer"
        texts = [text for row in report.rows(table) for text in (row["question"], row[answer], *row["gold"])]
        assert {(len(text), text[-1]) for text in texts if len(text) > 3} == {(4, "…")}


def test_a_pool_brings_its_panels_and_a_panel_comes_alone(demo_warehouse):
    pool, panel = (report_of(demo_warehouse, Choice(panels=[name])) for name in ("frontier", "frontier-east"))
    expected = {"frontier", "frontier-east", "frontier-mixed", "frontier-west"}
    assert {row["panel"] for row in pool.rows("lift_ladder")} == expected
    assert {row["panel"] for row in panel.rows("lift_ladder")} == {"frontier-east"}
    assert [row["task_class"] for row in panel.rows("task_classes")] == ["open"]


def test_a_chosen_collection_shows_the_others_only_in_its_trend(odd_warehouse):
    tables = report_of(odd_warehouse, Choice(collections=["a"])).data["tables"]
    named = {row["collection"] for name, rows in tables.items() if name != "trend" for row in rows}
    assert named == {"a", None}


def test_the_cases_are_those_that_the_verdict_counts(shared_warehouse):
    report = report_of(shared_warehouse)
    unanimous = [
        row for row in report.rows("agreement_verdict", slice_kind="all") if row["votes"] == row["n_members"]
    ]
    assert len(unanimous) == 20 and all(row["is_detailed"] for row in report.rows("panels"))
    for row in unanimous:
        assert (
            len(report.rows("counted_errors", collection=row["collection"], panel=row["panel"]))
            == row["n_wrong"]
        )
    # "Malayan dollar" is not the "British North Borneo dollar", though the question names that country.
    assert report.rows("counted_errors", question_id="IKP_T3_0564", panel="cn-local") == []
    assert len(report.rows("heatmap_models", collection="ikp100")) == 100


def test_the_largest_real_collection_can_be_mailed(mmlu_report):
    assert len(mmlu_report.page.html.encode()) < 5_000_000
    assert ">1,532 of 8,653<" in mmlu_report.svg("mmlu-pro_mmlu-pro_large_ladder_leave-panel-out")
    assert "4,256 questions" in mmlu_report.svg("mmlu-pro_mmlu-pro_phi-shared")
    assert "Simulated" not in mmlu_report.page.html.partition("</style>")[2]


def test_the_work_is_counted_from_the_votes_that_the_verdicts_accept(judged_report):
    [work] = judged_report.rows("acceptance", collection="verdicts")
    unanimous = judged_report.rows("agreement_verdict", collection="verdicts", votes=3)
    [overall] = [row for row in unanimous if row["slice_kind"] == "all"]
    [exception] = [row for row in unanimous if row["verdict"] == "escalate"]
    assert work["n_accepted"] == overall["n_unlabelled"] - exception["n_unlabelled"] == 941
    assert work["error_bound"] == overall["error_bound"] > overall["error_high"]
    assert "At most 9.2% of the accepted verdicts are wrong" in judged_report.page.html
    assert (
        "Accept 941 of the 1,505 unlabelled items, and send the other 564 to a person."
        in judged_report.page.html
    )


@pytest.mark.parametrize(
    ("write", "value", "expected"),
    [
        (formats.percent, None, "–"),
        (formats.percent, "NaN", "–"),
        (formats.percent, -1e-18, "0.0%"),
        (formats.percent, 0.0001, "<0.1%"),
        (formats.percent, 1 - 1e-16, "100.0%"),
        (formats.decimal, "Infinity", "∞"),
        (formats.decimal, -math.inf, "−∞"),
        (formats.decimal, -0.001, "0.00"),
        (formats.p_value, 1e-9, "<0.001"),
        (setting, 1 - 0.9, "10%"),
        (setting, 1 - 0.9995, "0.05%"),
        (formats.visible, "a\x00b\u202ec\nd", "a\\x00b\\u202ec\nd"),
    ],
)
def test_formats(write, value, expected):
    assert write(value) == expected

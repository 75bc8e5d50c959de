import re
from xml.etree import ElementTree

import pytest

from panelaudit.report.data import Choice
from support.reports import edited, query, report_of

MARKUP = "</script></style></title></svg>\"'><img src=x onerror=alert(1)>{{7*7}}&amp;<!--"
USERS_TEXT = (
    *("collection", "task_class", "open_task_class", "panel", "pool", "subject", "description", "reviewer"),
    *(
        "model",
        "model_a",
        "model_b",
        "best_member",
        "excluded_model",
        "lineage",
        "value",
        "slice",
        "category",
    ),
    *("question_id", "question", "answer", "rival_answer", "gold", "rival_models", "reason", "evidence"),
)
SPILLS = "document.documentElement.scrollWidth > innerWidth"


def test_the_page_opens_with_the_verdicts_of_the_tables(visit, demo_report, demo_warehouse):
    page = visit(demo_report)
    assert page.locator(".notice:visible").inner_text().startswith("Simulated")
    cards = {card.split("\n")[0]: card for card in page.locator(".card:visible").all_inner_texts()}
    verdicts = query(
        demo_warehouse, "from agreement_verdict where task_class = 'open' and slice_kind = 'all'"
    )
    words = {"certify": "Trust", "escalate": "Escalate", "inconclusive": "Not yet known"}
    assert len(cards) == 7
    for row in verdicts:
        assert re.search(f"{words[row['verdict']]} when .*\n+{re.escape(row['reason'])}", cards[row["panel"]])

    page.locator(".panel-picker:visible").select_option(label="local-small")
    cells = (
        page.locator("#task-1-trust tbody tr:visible", has_text="treaties").locator("td").all_inner_texts()
    )
    rows = query(
        demo_warehouse,
        "from agreement_verdict where task_class = 'open' and panel = 'local-small' and slice = 'treaties'"
        " order by votes desc",
    )
    for cell, row in zip(cells, rows, strict=True):
        assert f"{row['n_wrong']} of {row['n_questions']} wrong" in cell
        assert words[row["verdict"]] in cell

    correlation = page.locator("#task-1-correlation").text_content()
    for row in query(demo_warehouse, "from label_effect where task_class = 'open'"):
        assert row["reading"] in correlation
    ladders = page.locator("#task-1-ladder figure:visible")
    outside, population = (ladders.nth(number).bounding_box() for number in (0, 1))
    assert outside["y"] == population["y"] and outside["x"] < population["x"]
    assert "Read with care" in ladders.nth(1).inner_text()


def test_choosing_searching_and_saving_by_keyboard(visit, demo_report, demo_warehouse):
    page = visit(demo_report)
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    assert "choice" in page.locator(".source:visible").inner_text()

    page.locator(".card:visible", has_text="local-small").get_by_role("link").press("Enter")
    assert set(page.locator(".whose bdi:visible").all_inner_texts()) == {"local-small"}

    cases = query(
        demo_warehouse,
        "from wrong_consensus where task_class = 'choice' and panel = 'local-small' and is_unanimous"
        " order by min_confidence",
    )
    listed = page.locator("#task-2-cases .for-panel:visible")
    assert listed.locator("li:visible").count() == 5 < len(cases)
    listed.get_by_role("searchbox").fill(cases[0]["question"].upper())
    assert cases[0]["question_id"] in listed.locator("li:visible").inner_text()
    listed.get_by_role("searchbox").fill("")
    listed.get_by_role("button", name="Show more").press("Enter")
    assert listed.get_by_role("status").inner_text() == f"{min(30, len(cases))} of {len(cases)}"

    with page.expect_download() as saving:
        page.locator("#task-2-ladder .save:visible").first.press("Enter")
    name = saving.value.suggested_filename
    assert name == "simulated-demo_choice_local-small_ladder_leave-panel-out.svg"
    saved = saving.value.path().read_text("utf-8")
    assert ElementTree.canonicalize(saved) == ElementTree.canonicalize(demo_report.page.figures[name])


def test_it_fits_a_phone_and_prints_what_is_folded(visit, demo_report):
    page = visit(demo_report, width=360, fragment="#task-2-ladder")
    assert page.locator("#task-2").is_visible() and page.locator("#task-1").is_hidden()
    folded = page.locator("#task-2-ladder details table").first
    assert not folded.evaluate("table => table.checkVisibility()")
    page.emulate_media(media="print")
    assert folded.evaluate("table => table.checkVisibility()")
    assert page.locator("button:visible, select:visible").count() == 0
    page.emulate_media(media="screen")
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert not page.evaluate(SPILLS)


def test_without_a_script_everything_is_there(visit, odd_warehouse):
    report = report_of(odd_warehouse, Choice(collections=["a", "b"]))
    page = visit(report, java_script_enabled=False)
    assert page.locator("h1:visible").count() == 2
    assert page.locator("figure svg:visible").count() == len(report.page.figures)
    assert page.locator("select:visible").count() == 0


def test_a_large_heatmap_names_the_cell_under_the_pointer(visit, odd_warehouse):
    report = report_of(odd_warehouse, Choice(collections=["wide"]))
    heatmap = visit(report).locator("figure[data-file='wide_wide_phi.svg']")
    heatmap.scroll_into_view_if_needed()
    row, column = (
        heatmap.locator(f".{axis} text", has_text=model).bounding_box()
        for axis, model in (("rows", "m03"), ("columns", "m20"))
    )
    heatmap.page.mouse.move(column["x"] + column["width"] / 2, row["y"] + row["height"] / 2)
    [pair] = report.rows("error_correlation", model_a="m03", model_b="m20")
    assert heatmap.locator(".readout").inner_text() == f"m03 and m20: {pair['phi']:.2f}".replace("-", "−")


@pytest.fixture
def marked_up(demo_warehouse, tmp_path):
    """The demo, with markup, control characters and a very long word after every name and text."""
    suffix = "'" + MARKUP.replace("'", "''") + "' || chr(1) || chr(8238) || repeat('W', 80)"
    columns = query(
        demo_warehouse,
        "select table_name, column_name, data_type from duckdb_columns() where schema_name = 'main'"
        " and not internal and list_contains(?, column_name) and data_type like 'VARCHAR%'"
        " and table_name not in ('answer_grid', 'panel_answers', 'question_difficulty')"
        " and (table_name, column_name) != ('build_info', 'value')",
        list(USERS_TEXT),
    )
    updates = [
        f"update {table} set {name} = "
        + (f"{name} || {suffix}" if kind == "VARCHAR" else f"[item || {suffix} for item in {name}]")
        for table, name, kind in (column.values() for column in columns)
    ]
    return report_of(edited(demo_warehouse, tmp_path, *updates))


def test_users_text_is_never_markup(visit, marked_up, demo_report):
    assert marked_up.page.html.count("</script>") == 1
    assert "<img" not in marked_up.page.html
    assert not re.search("[\x01\u202e]", marked_up.page.html)
    assert len(marked_up.page.figures) == len(demo_report.page.figures)
    for name, drawing in marked_up.page.figures.items():
        assert re.fullmatch(r"[\w-]{1,240}\.svg", name)
        assert MARKUP in ElementTree.fromstring(drawing)[0].text

    page = visit(marked_up, width=360)
    for selector in (".card h2", ".members", ".findings", ".question", ".cases dd", "#task-picker"):
        assert MARKUP in page.locator(selector).first.text_content()
    assert MARKUP in page.title()
    assert not page.evaluate(SPILLS)

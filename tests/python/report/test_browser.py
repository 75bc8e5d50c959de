import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from panelaudit.report.data import Choice, Room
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
    *("members", "best_judges"),
    *("question_id", "question", "answer", "rival_answer", "gold", "rival_models", "reason", "evidence"),
)
SPILLS = "document.documentElement.scrollWidth > innerWidth"

# How far the widest table of these sections reaches past the room that it has. Folded ones may scroll.
HIDDEN_PART = """sections => Math.max(...[...document.querySelectorAll(`:is(${sections}) .scroll:has(table)`)]
    .filter(frame => frame.checkVisibility()).map(frame => frame.scrollWidth - frame.clientWidth))"""


def on_show(page):
    """The panel that the picker names, and those whose figures can be seen."""
    picked = page.locator(".panel-picker:visible").evaluate("picker => picker.selectedOptions[0].text")
    return picked, set(page.locator(".whose bdi:visible").all_inner_texts())


def test_the_page_opens_with_the_verdicts_of_the_tables(visit, demo_report, demo_warehouse):
    page = visit(demo_report)
    assert page.locator(".summary:visible").count() == 2 and page.locator(".card:visible").count() == 0
    page.get_by_role("link", name="open", exact=True).click()
    assert page.locator(".notice:visible").inner_text().startswith("Simulated")
    cards = {card.split("\n")[0]: card for card in page.locator(".card:visible").all_inner_texts()}
    verdicts = query(
        demo_warehouse, "from agreement_verdict where task_class = 'open' and slice_kind = 'all'"
    )
    words = {"certify": "Accept", "escalate": "Send to a person", "inconclusive": "Not (enough|shown).*"}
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
        assert re.search("Send to a person" if row["is_taken_out"] else words[row["verdict"]], cell)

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
    page.keyboard.press("ArrowDown")
    assert "choice" in page.locator(".source:visible").inner_text()

    page.locator(".card:visible", has_text="local-small").get_by_role("link").press("Enter")
    assert on_show(page) == ("local-small", {"local-small"})
    assert page.evaluate("document.activeElement.id") == "task-2-trust"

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
    assert ElementTree.canonicalize(saved) == ElementTree.canonicalize(demo_report.svg(name[:-4]))


def test_a_link_a_reload_and_back_keep_the_place(visit, demo_report):
    page = visit(demo_report)
    page.locator("#task-picker").select_option(label="simulated-demo · choice (simulated)")
    first = on_show(page)
    page.locator(".panel-picker:visible").select_option(label="local (pool)")
    page.get_by_role("link", name="Difficulty").click()
    assert page.url.endswith("#collection=simulated-demo&task=choice&panel=local&section=ladder")
    pool = ("local (pool)", {"local"})
    page.reload()
    for opened in (page, visit(demo_report, fragment="#" + page.url.partition("#")[2])):
        assert on_show(opened) == pool
        assert "choice" in opened.locator(".source:visible").inner_text()
        assert 0 < opened.locator("#task-2-ladder").bounding_box()["y"] < 200

    page.locator("#task-2-ladder .whose:visible").get_by_role("link", name="local-west").click()
    assert on_show(page) == ("local-west", {"local-west"})
    for expected in (pool, pool, first):
        page.go_back()
        expect(page.locator(".whose bdi:visible").first).to_have_text(next(iter(expected[1])))
        assert on_show(page) == expected
    page.go_back()
    expect(page.locator("#overview")).to_be_visible()
    assert page.locator("#task-picker").input_value() == "overview"


@pytest.mark.parametrize(
    ("fragment", "said"), [("#task=gone", "task class “gone”"), ("#task=open&panel=gone", "the panel “gone”")]
)
def test_a_name_that_the_report_lacks_is_not_passed_over(visit, demo_report, fragment, said):
    assert said in visit(demo_report, fragment=fragment).get_by_role("alert").inner_text()


def test_search_reads_whole_texts_and_none_of_our_labels(visit, judged_report):
    cases = visit(judged_report, fragment="#collection=lenient").locator("[id$=-cases] .for-panel:visible")
    for word, n_found in (("hard", 0), ("quintile", 0), ("gold", 0), ("negligence", 3)):
        cases.get_by_role("searchbox").fill(word)
        assert cases.locator("li:visible").count() == n_found
    assert "3 of 180 match" in cases.inner_text()
    question = cases.locator("li:visible .question").first
    assert question.inner_text().startswith("def f(x):\n    return x\n")
    whole = question.bounding_box()["height"]
    cases.get_by_role("button", name="Fold").first.press("Enter")
    assert question.bounding_box()["height"] < whole / 10
    cases.get_by_role("button", name="Show the whole case").press("Enter")
    assert question.bounding_box()["height"] == whole


def test_search_ignores_the_style_of_quotes(visit, judged_report):
    cases = visit(judged_report, fragment="#collection=lenient").locator("[id$=-cases] .for-panel:visible")
    for words in ("the judge's", "the judge’s"):
        cases.get_by_role("searchbox").fill(words)
        assert cases.locator("li:visible").count() == 3


def test_the_address_follows_the_reader_and_the_title_names_the_collection(visit, judged_report):
    page = visit(judged_report, fragment="#collection=lenient")
    page.locator("section[id$=-judges]:visible").evaluate("section => section.scrollIntoView()")
    expect(page).to_have_url(re.compile("section=judges$"))
    assert "lenient" in page.title()


def test_search_finds_what_the_table_has_in_real_questions(visit, mmlu_report):
    cases = visit(mmlu_report, fragment="#task=mmlu_pro&panel=us").locator("#task-1-cases .for-panel:visible")
    cases.get_by_role("searchbox").fill("negligence")
    in_questions = [
        text for text in cases.locator("li:visible .question").all_inner_texts() if "negligence" in text
    ]
    assert len(in_questions) == 4


def test_long_names_leave_the_figures_on_a_phones_screen(visit, judged_report):
    page = visit(judged_report, width=360, fragment="#collection=lenient")
    for section in ("trust", "systems", "judges", "unanimous"):
        assert page.evaluate(HIDDEN_PART, f"[id$=-{section}]") <= 1, section
    page.locator(".bar:visible").get_by_role("link", name="Cases").click()
    assert 0 < page.locator("section[id$=-cases]:visible").bounding_box()["y"] < 200
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert not page.evaluate(SPILLS)


def test_print_has_every_row_and_what_is_folded_within_the_page(visit, judged_report):
    page = visit(
        judged_report, width=703, fragment="#collection=lenient", color_scheme="dark"
    )  # A4 less margins
    rows = page.locator(".task:visible [id$=-trust] tbody tr:visible", has_text="category")
    folded = page.locator(".task:visible [id$=-ladder] details table").first
    assert rows.count() < 15 and not folded.evaluate("table => table.checkVisibility()")
    page.emulate_media(media="print")
    assert rows.count() == 15 and folded.evaluate("table => table.checkVisibility()")
    assert page.locator("button:visible, select:visible").count() == 0
    assert page.evaluate(HIDDEN_PART, "section") <= 1
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_stands_out_in_the_page_and_in_its_figures(visit, judged_report, scheme):
    page = visit(judged_report, fragment="#collection=scores", color_scheme=scheme)

    def brightness(selector, style):
        colour = page.locator(selector).first.evaluate(f"part => getComputedStyle(part).{style}")
        return sum(map(int, re.findall(r"\d+", colour))) / 3

    papers = brightness("body", "backgroundColor"), brightness("figure svg > path", "fill")
    inks = brightness("h1", "color"), brightness("figure svg text.title", "fill")
    darker, lighter = (papers, inks) if scheme == "dark" else (inks, papers)
    assert max(darker) < 60 and min(lighter) > 200


def test_without_a_script_everything_is_there(visit, odd_warehouse):
    report = report_of(odd_warehouse, Choice(collections=["a", "b"]))
    page = visit(report, java_script_enabled=False)
    assert page.locator("h1:visible").count() == 2
    assert page.locator("figure svg:visible").count() == len(report.page.figures)
    assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash))")
    assert page.locator("select:visible").count() == 0


def test_any_pair_is_found_by_name_by_key_and_by_pointer(visit, odd_warehouse):
    report = report_of(odd_warehouse, Choice(collections=["wide"]))
    page, models = visit(report), [row["model"] for row in report.rows("heatmap_models")]

    def shows(row, column):
        a, b = sorted((models[row], models[column]))
        [pair] = report.rows("error_correlation", model_a=a, model_b=b)
        phi = f"{pair['phi']:.2f}".replace("-0.00", "0.00").replace("-", "−")
        return (
            page.locator(".readout").inner_text().startswith(f"{models[row]} and {models[column]}: φ {phi} ")
        )

    for picker, seat in zip(page.locator(".finder select").all(), (3, 20), strict=True):
        picker.select_option(label=models[seat])
    assert shows(3, 20)
    heatmap = page.locator("figure[data-file='wide_wide_phi.svg'] .scroll")
    heatmap.press("ArrowDown")
    heatmap.press("ArrowLeft")
    assert shows(4, 19)
    heatmap.scroll_into_view_if_needed()
    column = heatmap.locator("text", has_text=models[7]).last.bounding_box()
    row = heatmap.locator("text", has_text=models[15]).first.bounding_box()
    cell = column["x"] + column["width"] / 2, row["y"] + row["height"] / 2
    page.mouse.move(*cell)
    assert shows(4, 19) and page.locator(".tip").first.inner_text().startswith(
        f"{models[15]} and {models[7]}"
    )
    page.mouse.click(*cell)
    assert shows(15, 7)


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
    return report_of(edited(demo_warehouse, tmp_path, *updates), room=Room(max_detailed=4))


def test_users_text_is_never_markup(visit, marked_up):
    assert marked_up.page.html.count("</script>") == 1
    assert "<img" not in marked_up.page.html
    assert not re.search("[\x01\u202e]", marked_up.page.html)
    assert len(marked_up.page.figures) > 20
    for stem, kept in marked_up.page.figures.items():
        assert re.fullmatch(r"[\w-]{1,240}", stem)
        assert MARKUP in ElementTree.fromstring(kept.svg)[0].text

    page = visit(marked_up, width=360)
    for selector in (".card h2", ".members", ".summary .findings", ".question", ".cases dd", "#task-picker"):
        assert MARKUP in page.locator(selector).first.text_content()
    assert MARKUP in page.title()
    assert not page.evaluate(SPILLS)
    page.locator(".summary a").last.click()
    page.reload()
    assert page.locator(".card:visible").count() and page.get_by_role("alert").count() == 0
    assert not page.evaluate(SPILLS)

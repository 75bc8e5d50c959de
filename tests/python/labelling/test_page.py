"""The labelling page, in Chromium."""

import signal

import pandas as pd
import pytest
from playwright.sync_api import expect

import panelaudit
from panelaudit.collection.manifest import changes_since_sealed
from panelaudit.collection.rows import read_kind

pytestmark = pytest.mark.slow


@pytest.fixture
def enter(browser):
    """Opens the page under a name, by keyboard. A script's error or a request elsewhere fails the test."""
    problems, contexts = [], []

    def open_page(server, name="first", **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda request: request.url.startswith(server.address) or problems.append(request))
        page.goto(server.address)
        expect(page.get_by_label("Your name")).to_be_focused()
        page.keyboard.type(f"{name}\n")
        expect(page.locator("#item")).to_be_visible()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems


def shown(page):
    return page.locator(".outputs .text").first.inner_text()


def n_saved(page):
    return int(page.locator("#count").inner_text().split()[0])


def press(page, key, change=1):
    wanted = n_saved(page) + change
    page.keyboard.press(key)
    page.wait_for_selector(f"#count:text-matches('^{wanted} saved')")


def label_truly(page):
    press(page, "1" if "sound" in shown(page) else "2")


def reviews(folder):
    return list(read_kind(next(folder.glob("*/manifest.json")).parent, "reviews"))


def test_from_no_labels_to_a_decision_by_keyboard(folder, serve, enter):
    server = serve(folder)
    page = enter(server)
    assert shown(page).startswith("<b>Item</b>") and "About 50 labels" in page.locator("aside").inner_text()
    while not server.caught_up(0)["may_stop"]:
        for _ in range(min(25, server.ask("view")["standings"][0]["labels_needed"])):
            label_truly(page)
    expect(page.get_by_role("dialog")).to_contain_text("It is settled")
    n_labels = n_saved(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#done")).to_be_visible()
    code, output = server.end(None)
    assert code == 0 and f"Accept all {400 - n_labels} unlabelled items." in output
    assert not changes_since_sealed(folder / "answers") and not (folder / "unsealed-labels.jsonl").exists()
    decisions = pd.read_csv(folder / "decisions.csv").decision.value_counts().to_dict()
    assert decisions == {"accept": 400 - n_labels, "already labelled": n_labels}
    assert 'data-code="accept"' in (folder / "report.html").read_text("utf-8")


def test_undo_a_note_and_cant_tell(folder, serve, enter):
    server = serve(folder)
    page = enter(server)
    first = shown(page)
    page.keyboard.type("nA note with 1 and u in it\n")
    press(page, "1")
    assert shown(page) != first
    press(page, "u", -1)
    assert shown(page) == first
    press(page, "?")
    assert server.end()[0] == 0
    (review,) = reviews(folder)
    assert (review["gold_status"], review["note"]) == ("disputed", "A note with 1 and u in it")
    assert set(pd.read_csv(folder / "decisions.csv").decision) == {"send to a person"}


def test_a_killed_server_loses_no_label_and_the_page_says_what_was_not_saved(folder, serve, enter):
    server = serve(folder)
    page, labelled = enter(server), set()
    for _ in range(4):
        labelled.add(shown(page))
        label_truly(page)
    server.end(signal.SIGKILL)
    waiting = shown(page)
    page.keyboard.press("1")
    expect(page.get_by_role("alert")).to_contain_text("This label was not saved")
    assert (shown(page), n_saved(page)) == (waiting, 4)

    server = serve(folder)
    page = enter(server)
    assert "Added 4 labels" in server.opening and "About 46 more" in page.locator("aside").inner_text()
    for _ in range(25):
        assert shown(page) not in labelled
        label_truly(page)
    assert server.end()[0] == 0 and len(reviews(folder)) == 29


def test_two_people_at_once_get_different_items(folder, serve, enter):
    server = serve(folder)
    pages = [enter(server, name) for name in ("first", "second")]
    for _ in range(10):
        assert shown(pages[0]) != shown(pages[1])
        for page in pages:
            label_truly(page)
    assert server.end()[0] == 0
    stored = pd.DataFrame(reviews(folder))
    assert stored.question_id.is_unique and stored.reviewer.value_counts().to_dict() == {
        "first": 10,
        "second": 10,
    }


def test_a_digit_gives_the_label_that_it_spells(folder, serve, enter):
    page = enter(serve(folder))
    script = "async (texts) => (await import('./draw.js')).keysOf(texts.map((text) => [text, text])).join('')"
    for labels, keys in (
        (["pass", "fail"], "12"),
        (["0", "1", "2", "unsure"], "0123"),
        (range(-2, 3), "34012"),
        (range(1, 11), "1234567890"),
        (range(11), "0123456789x"),
        ("abcdefghijk", ""),
    ):
        assert page.evaluate(script, list(map(str, labels))) == keys


def test_without_the_secret_there_is_no_page(folder, serve, browser):
    with browser.new_context() as context:
        page = context.new_page()
        assert page.goto(serve(folder).address.rsplit("/", 2)[0]).status == 403
        assert "Item" not in page.content()


def test_many_labels_are_searched(tmp_path, serve, enter):
    names = [f"topic {letter}{other}" for letter in "abcdef" for other in "vwxyz"]
    rows = pd.DataFrame({"id": range(300), "judge": names * 10, "gold": names * 4 + [None] * 180})
    panelaudit.audit(rows, output=tmp_path / "audit", variables={"n_bootstrap": 20}).close()
    server = serve(tmp_path / "audit")
    page = enter(server)
    page.keyboard.press("Enter")
    page.keyboard.type("c d")
    assert page.get_by_role("option").count() == 5 and n_saved(page) == 0
    page.keyboard.press("ArrowDown")
    chosen = page.get_by_role("option", selected=True).inner_text()
    press(page, "Enter")
    press(page, "?")
    assert server.end()[0] == 0
    with panelaudit.open(tmp_path / "audit") as warehouse:
        assert list(warehouse.reviews.label.dropna()) == [chosen] and len(warehouse.reviews) == 2


def test_a_pair_is_side_by_side_and_fits_a_phone_in_the_dark(tmp_path, serve, enter):
    code = "def f(x):\n    return x  # " + "W" * 300
    outputs = {
        "output_a": [f"{code} {n}" for n in range(40)],
        "output_b": [f"مرحبا بالعالم {n}" for n in range(40)],
    }
    rows = pd.DataFrame({"id": range(40), **outputs, "judge": ["A", "B"] * 20})
    panelaudit.audit(rows, output=tmp_path / "audit", variables={"n_bootstrap": 20}).close()
    page = enter(serve(tmp_path / "audit"), color_scheme="dark")
    left, right = page.locator(".outputs .text").all()
    assert left.bounding_box()["y"] == right.bounding_box()["y"] and left.inner_text().startswith(code)
    expect(right).to_have_css("direction", "rtl")
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 30)")
    page.set_viewport_size({"width": 340, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    expect(page.locator("#choices button").first).to_be_in_viewport()

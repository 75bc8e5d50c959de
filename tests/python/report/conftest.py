import json

import pytest

from panelaudit.project import PROJECT_DIR
from panelaudit.report.data import Choice
from panelaudit.simulate import Settings, Task, simulate
from panelaudit.warehouse.runner import temporary_warehouse
from support.handmade import write_collection
from support.importing import run
from support.judging import sheet as sheet_of
from support.reports import report_of

LONG_NAME = "high_school_government_and_politics"
CODE = "def f(x):\n    return x\n" + "# filler\n" * 80 + "# the judge’s negligence"


def _lenient():
    """Judges that pass nine items in ten, where the gold passes three; with long names and long texts."""
    lines = ["pass | pass pass pass"] * 3 + ["fail | pass pass pass"] * 6 + ["fail | fail fail fail"]
    rows = sheet_of(*lines * 30, options=["pass", "fail"])
    for number, question in enumerate(rows["questions"]):
        text = CODE if number % 100 == 4 else f"Item {number}"
        topic = number // 10
        question |= {
            "question": text,
            "system": f"{LONG_NAME}_{topic % 2}",
            "category": f"{LONG_NAME}_{topic % 15}",
        }
    return rows


@pytest.fixture(scope="session")
def demo_report(demo_warehouse):
    return report_of(demo_warehouse)


@pytest.fixture(scope="session")
def mmlu_report(shared_warehouse):
    return report_of(shared_warehouse, Choice(collections=["mmlu-pro"]))


@pytest.fixture(scope="session")
def judged_report(odd_warehouse):
    return report_of(odd_warehouse, Choice(collections=["verdicts", "scores", "lenient", "orders"]))


@pytest.fixture(scope="session")
def odd_warehouse(tmp_path_factory):
    """Small collections at the edges of what a report handles, and three dated ones that share a panel."""
    folder = tmp_path_factory.mktemp("odd")
    few = [Task(40, n_options=4)]
    simulate(folder / "one-model", Settings(models=1, tasks=few))
    simulate(folder / "no-labels", Settings(models=3, tasks=few, unlabelled_rate=1))
    simulate(folder / "trio", Settings(models=3, tasks=few))
    simulate(folder / "wide", Settings(models=26, panels=1, tasks=[Task(40, n_options=4, name="wide")]))
    # Named against the order of their dates. In the last, a decoy lures the whole panel.
    for name, date, decoy_rate in (("c", "2026-07-01", 0), ("b", "2026-08-01", 0), ("a", "2026-10-01", 1)):
        simulate(folder / name, Settings(models=3, panels=1, tasks=[Task(400, 8)], decoy_rate=decoy_rate))
        manifest = folder / name / "manifest.json"
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"collected_at": date}))
    for name, sheet, flags in (("verdicts", "judges", ()), ("scores", "scores", ("--scale", "1-5"))):
        run("import", PROJECT_DIR / "examples" / f"simulated-{sheet}.csv", "-o", folder / name, *flags)
    write_collection(folder / "lenient", **_lenient())
    write_collection(folder / "orders", **sheet_of(*["A | A/B A/A"] * 30, *["B | B/A A/A"] * 30, n_options=2))
    draws = dict.fromkeys(("n_bootstrap", "n_permutations", "n_selection_draws"), 100)
    with temporary_warehouse(folder, variables=draws) as path:
        yield path


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report from a file. The test fails on any console message, error, dialog or other request."""
    problems, contexts = [], []

    def open_page(report, width=1200, fragment="", **options):
        path = tmp_path / "report.html"
        path.write_text(report.page.html, "utf-8")
        contexts.append(
            browser.new_context(viewport={"width": width, "height": 800}, offline=True, **options)
        )
        page = contexts[-1].new_page()
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda what: problems.append(what))
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or problems.append(request))
        page.goto(path.as_uri() + fragment)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems

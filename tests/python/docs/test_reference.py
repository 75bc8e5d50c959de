import re
import runpy

import pytest

from panelaudit.project import PROJECT_DIR

PAGES = [*PROJECT_DIR.glob("*.md"), *PROJECT_DIR.glob("docs/**/*.md")]


@pytest.mark.parametrize("script", ["write_tables.py", "write_commands.py"])
def test_the_generated_pages_are_current(script):
    writer = runpy.run_path(str(PROJECT_DIR / "docs" / script))
    assert writer["PAGE"].read_text(encoding="utf-8") == writer["page"](), "run `make docs`"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(PROJECT_DIR)))
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"

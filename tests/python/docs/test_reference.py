import runpy

from panelaudit.project import PROJECT_DIR


def test_the_table_reference_is_current():
    writer = runpy.run_path(str(PROJECT_DIR / "docs" / "write_tables.py"))
    assert writer["PAGE"].read_text(encoding="utf-8") == writer["page"](), "run `make docs`"

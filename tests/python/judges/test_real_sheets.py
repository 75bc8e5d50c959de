import subprocess
import sys

import pytest

from panelaudit.collection.layout import find_collections
from panelaudit.warehouse.runner import build_tables
from support.importing import run

pytestmark = pytest.mark.slow

GOOGLE_AND_OPENAI = ("--panel", "jury=gemini_flash,gemini_pro,gpt-4o")
FLAGS = {
    "summeval": ("--scale", "1-5", *GOOGLE_AND_OPENAI),
    "cebab-stars": ("--scale", "1-5", *GOOGLE_AND_OPENAI),
    "hanna": ("--scale", "1-5", "--panel", "jury=Beluga-13B,ChatGPT,OrcaPlatypus"),
    "framing": GOOGLE_AND_OPENAI,
    "faithbench": ("--panel", "jury=gpt_4o,gpt-4-turbo,trueteacher"),
    "judgebench": (),
}


def test_every_expected_row_of_the_six_sheets_matches(shared, tmp_path):
    sheets, warehouse = shared / "data" / "ratings", tmp_path / "warehouse.duckdb"
    for name, flags in FLAGS.items():
        result = run("import", sheets / f"{name}.csv", "-o", tmp_path / "collections" / name, *flags)
        assert result.exit_code == 0, result.output
    build_tables(find_collections(tmp_path / "collections"), warehouse)
    command = [sys.executable, shared / "tools" / "compare.py", warehouse, *sheets.glob("*.jsonl")]
    compared = subprocess.run(command, capture_output=True, text=True, check=False)
    assert compared.returncode == 0, compared.stdout


def test_the_votes_inside_real_inspect_logs(shared, tmp_path):
    logs = shared / "data" / "cases" / "judges" / "inspect-panel" / "input"
    assert "votes of 3 graders are in the log" in run("import", logs, "-o", tmp_path / "plain").output
    assert (
        "12 questions, 3 models, 36 answers" in run("import", logs, "--judges", "-o", tmp_path / "c").output
    )

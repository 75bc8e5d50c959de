"""Follows the README and each guide, and holds them to the output that they show."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from panelaudit.project import PROJECT_DIR

GUIDES = {page.stem: page.read_text("utf-8") for page in (PROJECT_DIR / "docs" / "guides").glob("*.md")}
README = (PROJECT_DIR / "README.md").read_text("utf-8")


def blocks(page):
    return re.findall(r"(?s)```(\w+)\n(.*?)```", page)


def run(command, folder, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PANEL_AUDIT_")}
    environment |= {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", **variables}
    done = subprocess.run(
        command, shell=isinstance(command, str), cwd=folder, env=environment, capture_output=True, text=True
    )
    assert done.returncode == int("# exits with 1" in command), f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout + done.stderr


def squeezed(text):
    return " ".join(text.split())


def follow(page, folder):
    """What a block shows must come, in its order, from the last block that was run."""
    outputs, output = {}, ""
    for language, text in blocks(page):
        if language in ("yaml", "sql"):
            path = folder / text.splitlines()[0].lstrip("#- ")
            path.parent.mkdir(exist_ok=True)
            path.write_text(text)
        elif language == "sh":
            lines = text.replace("\\\n", "").splitlines()
            outputs |= {line: run(line, folder) for line in lines if line not in outputs}
            output = "".join(outputs[line] for line in lines)
        elif language == "python":
            output = run([sys.executable, "-c", text], folder)
        elif language == "text":
            shown = ".*".join(re.escape(squeezed(part)) for part in text.split("…"))
            assert re.search(shown, squeezed(output)), f"{text}\nis not in\n{output}"
        elif language == "csv":
            assert any(path.read_text().startswith(text) for path in PROJECT_DIR.glob("examples/*.csv"))


@pytest.mark.parametrize(
    ("guide", "written"),
    [
        ("judge-panel", ["simulated-judges-audit/report.html", "one-judge/decisions.csv", "mistakes.csv"]),
        ("labelling", ["answers-audit/decisions.csv", "plan.xlsx"]),
        ("systems", ["simulated-scores-audit/report.html", "simulated-battles-audit/report.html"]),
        ("paper", ["figures/*_phi-shared.pdf", "tables/*_ladder_population.tex"]),
        ("weekly-gate", ["data-docs/index.html"]),
        ("routing", ["decided.csv"]),
    ],
)
@pytest.mark.slow
def test_a_guide(guide, written, tmp_path):
    (tmp_path / "examples").symlink_to(PROJECT_DIR / "examples")
    follow(README * (guide == "judge-panel") + GUIDES[guide], tmp_path)
    assert [name for name in written if not list(tmp_path.glob(name))] == []


@pytest.mark.slow
def test_the_guide_to_dbt(tmp_path):
    (tmp_path / "panel-audit").symlink_to(PROJECT_DIR)
    (tmp_path / "team").mkdir()
    follow(GUIDES["dbt"], tmp_path / "team")
    assert (tmp_path / "team/audit-tables/sources.yml").exists()


def test_the_readme_names_every_guide():
    assert len(GUIDES) == 7 and all(f"docs/guides/{name}.md" in README for name in GUIDES)


def test_make_build_builds_the_demo():
    if not (PROJECT_DIR / ".venv" / ".installed").exists():
        pytest.skip("make would install the project first")
    assert (
        run("make --dry-run --no-print-directory build", PROJECT_DIR).strip() == ".venv/bin/panel-audit build"
    )


@pytest.mark.slow
def test_real_logs_are_audited_in_one_step(shared, tmp_path):
    (tmp_path / "logs").symlink_to(shared / "data" / "logs" / "inspect" / "popularity-5-models")
    assert "tool's score" in run("panel-audit audit logs/", tmp_path)
    assert "φ" in (tmp_path / "logs-audit/report.html").read_text("utf-8")

import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt

from panelaudit.report.tables.markup import Table, as_latex, as_markdown
from panelaudit.report.tables.paper import tables_of

NAMES = (
    r"\input{/etc/hostname} 50% & $x^2$ #1 a_b ~",
    "[1] *bold* <b>a|b</b> `code` &amp; [link](http://example.org) --x",
    "two\nlines",
)
ODD = Table(("odd",), NAMES[0], ["Name", "φ"], [[name, "−0.10"] for name in NAMES])


def test_the_ladder_has_the_counts_of_the_warehouse(mmlu_report):
    tables = {tuple(table.name): table for table in tables_of(mmlu_report.page.tasks[0])}
    hardest = tables["large", "ladder", "leave_panel_out"].rows[0]
    assert (hardest[1], hardest[3], hardest[4]) == ("1,532 of 8,653", "1,406 of 7,262", "0.91")
    assert ("flips",) not in tables


def test_every_table_is_square_and_says_that_it_is_simulated(demo_report, judged_report):
    simulated = [table for task in demo_report.page.tasks for table in tables_of(task)]
    judged = [table for task in judged_report.page.tasks for table in tables_of(task)]
    assert {"flips", "label-effect", "grader-sensitivity", "judges", "scores"} <= {
        part for table in (*simulated, *judged) for part in table.name
    }
    assert all(len(row) == len(table.headers) for table in (*simulated, *judged) for row in table.rows)
    assert all("Simulated data" in table.caption for table in simulated)


def test_markdown_shows_names_as_they_are():
    tokens = MarkdownIt("commonmark").enable("table").parse(as_markdown(ODD))
    cells = [token.children for token in tokens if token.type == "inline"]
    assert {part.type for cell in cells for part in cell} == {"text"}
    assert [cell[0].content for cell in cells[3::2]] == [" ".join(name.split()) for name in NAMES]


def test_latex_has_no_command_of_the_users():
    rows = as_latex(ODD, "odd").splitlines()[9:11]
    assert (
        rows[0].strip().startswith(r"\textbackslash{}input\{/etc/hostname\} 50\% \& \$x\textasciicircum{}2\$")
    )
    assert rows[1].strip().startswith("{[}1{]} {*}bold{*}") and rows[1].endswith(r"-{}-x & $-$0.10 \\")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex on PATH")
def test_latex_compiles(demo_report, tmp_path):
    tables = [ODD, *{table.name[-1]: table for table in tables_of(demo_report.page.tasks[0])}.values()]
    body = "\\clearpage\n".join(as_latex(table, f"t{number}") for number, table in enumerate(tables))
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "all.tex").write_text(f"{start}\n{body}\\end{{document}}", "utf-8")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert done.returncode == 0, done.stdout[-2000:]

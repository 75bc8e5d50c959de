"""A table as LaTeX with booktabs, and as Markdown. Every cell is text, and none is markup."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from panelaudit.report.formats import one_line

_LATEX = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}  # after \\ or a rule, these would be read as its options
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
        "−": "$-$",
        "∞": r"$\infty$",
        "φ": r"$\phi$",
        "κ": r"$\kappa$",
    }
)
_LIGATURE = re.compile(r"([-',])(?=\1)")
# What starts emphasis, code, a link, HTML, an entity, mathematics, an emoji or a new cell.
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&$~#@]|:(?! )|(?<=www)\.")


@dataclass(frozen=True)
class Table:
    name: Sequence[str]
    caption: str
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    n_text_columns: int = 1  # the rest are aligned right


def _latex(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", one_line(text).translate(_LATEX))


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def as_latex(table: Table, stem: str) -> str:
    head, *rows = (f"    {' & '.join(map(_latex, row))} \\\\" for row in (table.headers, *table.rows))
    columns = ("l" * table.n_text_columns).ljust(len(table.headers), "r")
    lines = (
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"  \centering\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"  \caption{{{_latex(table.caption)}}}",
        rf"  \label{{tab:{stem}}}",
        rf"  \begin{{tabular}}{{{columns}}}",
        r"    \toprule",
        head,
        r"    \midrule",
        *rows,
        r"    \bottomrule",
        r"  \end{tabular}",
        r"\end{table}",
    )
    return "\n".join(lines) + "\n"


def as_markdown(table: Table) -> str:
    head, *rows = (f"| {' | '.join(map(_markdown, row))} |" for row in (table.headers, *table.rows))
    rule = "".join("| --- " if n < table.n_text_columns else "| ---: " for n in range(len(table.headers)))
    return "\n".join((_markdown(table.caption), "", head, f"{rule}|", *rows)) + "\n"

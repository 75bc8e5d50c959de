"""Lays out the first screen in a terminal."""

from collections.abc import Iterable

from panelaudit.cli.terminal import console
from panelaudit.report.summary import Line

_STYLES = {"title": "underline", "decision": "bold", "command": "cyan"}
_WIDEST = 110


def show_lines(lines: Iterable[Line]) -> None:
    out = console()
    for line in lines:
        out.print(line.wrapped(min(out.width, _WIDEST)), style=_STYLES.get(line.kind, ""), soft_wrap=True)

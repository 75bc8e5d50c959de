"""Writes reference/commands.md from the commands' own help. Run it with `make docs`."""

import inspect
from collections.abc import Iterator
from pathlib import Path

import click

from panelaudit.cli import main

PAGE = Path(__file__).with_name("reference") / "commands.md"
OPENING = """# Commands

Each exits with 0 when it is done, 1 if the data failed a check, and 2 for wrong use. `make docs` writes this
page from what `panel-audit COMMAND --help` prints.
"""


def page() -> str:
    return "\n".join([OPENING, *sections(click.Context(main, info_name="panel-audit"), {})])


def sections(parent: click.Context, described: dict[tuple[str, str], str]) -> Iterator[str]:
    """An option that an earlier command has too is only named, with a link to that one."""
    for name in parent.command.list_commands(parent):
        command = parent.command.get_command(parent, name)
        context = click.Context(command, parent, name)
        if isinstance(command, click.Group):
            yield from sections(context, described)
            continue
        title = context.command_path.removeprefix("panel-audit ")
        rows, shared = [], {}
        for option in command.params:
            if not isinstance(option, click.Option) or not (record := option.get_help_record(context)):
                continue
            if (first := described.setdefault(record, title)) == title:
                flags, meaning = (" ".join(text.split()).replace("|", "\\|") for text in record)
                rows.append(f"| `{flags}` | {meaning} |")
            else:
                shared.setdefault(first, []).append(f"`{max(option.opts, key=len)}`")
        lines = [
            f"## {title}",
            "",
            f"`{context.command_path} {' '.join(command.collect_usage_pieces(context))}`",
        ]
        lines += ["", " ".join(inspect.cleandoc(command.help).partition("\b")[0].split())]
        lines += ["", "| option | meaning |", "| --- | --- |", *rows] if rows else []
        for first, flags in shared.items():
            lines += ["", f"As for [{first}](#{first.replace(' ', '-')}): {', '.join(flags)}."]
        yield "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

"""What holds for every command."""

import click
from click.testing import CliRunner

from panelaudit.cli import main
from panelaudit.cli.options import UserPath


def options(command):
    yield from command.params
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from options(command.get_command(context, name))


def test_no_summary_is_cut_off_on_a_narrow_terminal():
    listing = CliRunner().invoke(main, ["--help"], terminal_width=78).stdout.partition("Commands:")[2]
    assert "calibrate" in listing and "..." not in listing


def test_a_flag_has_one_short_form_everywhere():
    spellings = {frozenset(option.opts) for option in options(main)}
    for flags in ({"--output", "-o"}, {"--warehouse", "-w"}):
        assert [spelling for spelling in spellings if spelling & flags] == [flags]


def test_every_path_expands_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    paths = [option.type for option in options(main) if isinstance(option.type, click.Path)]
    assert paths and all(isinstance(path, UserPath) for path in paths)
    assert UserPath(exists=True).convert("~", None, None) == tmp_path
    assert UserPath().convert("~$review.xlsx", None, None).name == "~$review.xlsx"

"""The `panel-audit` command. Each module in `commands` defines one subcommand, as `command`."""

import atexit
import gc
import importlib
import os
import pkgutil
from typing import Any

import click

from panelaudit.cli import commands
from panelaudit.cli.stopping import Stopped, stoppable
from panelaudit.errors import Ambiguity, PanelAuditError, sending_warnings_to


def _show_error(message: str) -> None:
    from panelaudit.wording import printable

    click.echo("Error: " + printable(message, "\n"), err=True)


def _show_warning(message: Warning | str) -> None:
    from panelaudit.cli.terminal import warn
    from panelaudit.files.text import EncodingGuessWarning

    flags = [option.name for option in click.get_current_context().command.params]
    has_flag = isinstance(message, EncodingGuessWarning) and "encoding" in flags
    warn(f"{message}{' Or name its encoding with --encoding.' * has_flag}")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        # `import` is a keyword, so its module is `import_`.
        return sorted(module.name.rstrip("_") for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module in pkgutil.iter_modules(commands.__path__):
            if module.name.rstrip("_") == cmd_name:
                command: click.Command = importlib.import_module(f"{commands.__name__}.{module.name}").command
                return command
        return None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["arguments"] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with stoppable(), sending_warnings_to(_show_warning):
                return super().invoke(ctx)
        except Stopped as stopped:
            click.echo("Stopped before the end.", err=True)
            ctx.exit(stopped.exit_code)
        except Ambiguity as ambiguity:
            from panelaudit.cli.asking import with_commands

            _show_error(with_commands(ambiguity, ctx.meta["arguments"]))
            ctx.exit(ambiguity.exit_code)
        except PanelAuditError as error:
            _show_error(str(error))
            ctx.exit(error.exit_code)
        except BrokenPipeError:
            raise  # click ends quietly when a pager or `head` closes the pipe
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            _show_error(f"{place}{error.strerror or error}")
            ctx.exit(2)
        except Exception as error:
            from panelaudit.files.database import OUT_OF_MEMORY, is_out_of_memory

            if not is_out_of_memory(error):
                raise
            _show_error(OUT_OF_MEMORY)
            ctx.exit(PanelAuditError.exit_code)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="panel-audit")
def main() -> None:
    """Measure whether agreement among AI models is evidence.

    Exit codes: 0 done, 1 the data failed a check, 2 wrong use.
    """
    # Our matrices are small, and the idle threads of numpy's BLAS spin on the cores that DuckDB needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Python would otherwise spend a quarter of a second on tidying memory that it is about to give back.
    atexit.register(gc.freeze)

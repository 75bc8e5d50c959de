"""The process that dbt runs in: `python -m panelaudit.warehouse.dbt_process ARGUMENTS`."""

import gc
import os
import sys
import threading


def _exit_with_parent() -> None:
    # The parent holds our standard input open and never writes, so the end of it means the parent is gone.
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    # Importing dbt makes a million lasting objects, which the collector would otherwise scan again and again.
    gc.disable()
    from dbt.cli.main import cli

    gc.freeze()
    gc.enable()
    cli(prog_name="dbt")


if __name__ == "__main__":
    main()

"""Builds an audit again once it has new labels, and shows its first screen."""

from panelaudit.auditing.folder import AuditFolder
from panelaudit.auditing.steps import first_screen, refresh
from panelaudit.cli.build_view import progress
from panelaudit.cli.summary_view import show_lines
from panelaudit.cli.terminal import warn
from panelaudit.warehouse.runner import Variables


def refresh_and_show(audit: AuditFolder, variables: Variables) -> None:
    """The caller holds the folder."""
    with progress(quiet=False) as on_progress:
        summary = refresh(audit, variables, on_progress)
    if summary:
        show_lines(first_screen(summary, audit))
    else:
        warn(f"{audit.report} was edited, so it stays and lacks these labels; `report` writes another")

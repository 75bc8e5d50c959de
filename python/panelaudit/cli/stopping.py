"""Ends a command with a message when it is told to stop, wherever the signal finds it."""

import _thread
import atexit
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from panelaudit.errors import CANNOT_WRITE, PanelAuditError


class Stopped(Exception):
    def __init__(self, number: int) -> None:
        self.exit_code = 128 + number


@contextmanager
def stoppable() -> Iterator[None]:
    """Within the block a polite kill cleans up as Ctrl-C does, and both end in `Stopped`."""
    received: list[int] = []

    def interrupt(number: int, _frame: FrameType | None) -> None:
        received.append(number)
        raise KeyboardInterrupt

    # Only the main thread gets signals, and a job in the background is meant to ignore Ctrl-C.
    is_main = threading.current_thread() is threading.main_thread()
    heeded = [
        each
        for each in (signal.SIGINT, signal.SIGTERM)
        if is_main and signal.getsignal(each) != signal.SIG_IGN
    ]
    before = {number: signal.signal(number, interrupt) for number in heeded}
    sys.unraisablehook = _on_unraisable  # it stays, since finalisers run until Python exits
    try:
        yield
    except (KeyboardInterrupt, Exception) as error:
        # Libraries turn an interrupt into errors of their own, which we may then have reworded.
        is_deliberate = isinstance(error, PanelAuditError) and error.__context__ is None
        if received and not is_deliberate:
            raise Stopped(received[0]) from None
        raise
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        if signal.SIGINT in before:
            # While Python shuts down, a KeyboardInterrupt would be printed with its traceback.
            atexit.register(signal.signal, signal.SIGINT, signal.SIG_DFL)


def _on_unraisable(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python prints a traceback for whatever a finaliser raises, and goes on."""
    if isinstance(unraisable.exc_value, KeyboardInterrupt):
        threading.Timer(0.05, _thread.interrupt_main).start()
    # After a failed write, which the command reports, openpyxl's open files fail once more as they close.
    elif not (isinstance(unraisable.exc_value, OSError) and unraisable.exc_value.errno in CANNOT_WRITE):
        sys.__unraisablehook__(unraisable)

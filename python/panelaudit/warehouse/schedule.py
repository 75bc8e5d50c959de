"""Runs each step once its inputs are built, and independent steps side by side."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from graphlib import TopologicalSorter
from queue import SimpleQueue

from panelaudit.warehouse.files import CATALOG, Connection
from panelaudit.warehouse.steps import Step

_SECONDS_BETWEEN_INTERRUPTS = 0.05


def run_steps(
    steps: Mapping[str, Step], database: Connection, n_threads: int, on_done: Callable[[str], None]
) -> None:
    """SQL runs on other threads. Python models run on this one, where Ctrl-C reaches them."""
    with ThreadPoolExecutor(n_threads) as pool:
        schedule = _Schedule(steps, database, pool, on_done)
        try:
            schedule.run()
        finally:
            schedule.stop()


class _Schedule:
    def __init__(
        self,
        steps: Mapping[str, Step],
        database: Connection,
        pool: ThreadPoolExecutor,
        on_done: Callable[[str], None],
    ) -> None:
        self._steps, self._database, self._pool, self._on_done = steps, database, pool, on_done
        self._order = TopologicalSorter({name: step.inputs for name, step in steps.items()})
        # The calling thread gets a Python step's name, a step's failure, or None at the end.
        self._for_caller: SimpleQueue[str | Exception | None] = SimpleQueue()
        self._running: set[Connection] = set()
        self._changed = threading.Condition()
        self._is_stopped = False

    def run(self) -> None:
        self._order.prepare()
        with self._changed:
            self._start_ready()
        while message := self._for_caller.get():
            if isinstance(message, Exception):
                raise message
            self._run_step(message)

    def stop(self) -> None:
        """An interrupt ends only the statement that is running, so it is repeated until the step gives up."""
        with self._changed:
            self._is_stopped = True
            while self._running:
                for cursor in self._running:
                    cursor.interrupt()
                self._changed.wait(_SECONDS_BETWEEN_INTERRUPTS)

    def _start_ready(self) -> None:
        for name in self._order.get_ready():
            if self._steps[name].is_python:
                self._for_caller.put(name)
            else:
                self._pool.submit(self._run_step, name)
        if not self._order.is_active():
            self._for_caller.put(None)

    def _run_step(self, name: str) -> None:
        with self._changed:
            if self._is_stopped:
                return
            self._running.add(cursor := self._database.cursor())
        try:
            self._steps[name].run(cursor.execute(f"use {CATALOG}"))
            with self._changed:
                self._order.done(name)
                self._on_done(name)
                self._start_ready()
        except Exception as error:
            error.add_note(f"(in {name})")
            self._for_caller.put(error)
        finally:
            with self._changed:
                self._running.discard(cursor)
                self._changed.notify()
            cursor.close()

"""Runs each step once its inputs are built, and independent steps side by side."""

import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue

from panelaudit.warehouse.files import CATALOG, Connection
from panelaudit.warehouse.steps import Step

OnStep = Callable[[Collection[Step], int], None]  # It is called with the steps left and the total number.

_SECONDS_BETWEEN_INTERRUPTS = 0.05


def run_steps(steps: Iterable[Step], database: Connection, n_threads: int, on_step: OnStep) -> None:
    """SQL runs on other threads. Python models run on this one, where Ctrl-C reaches them.

    The first steps start while `steps` is still working out the later ones.
    """
    with ThreadPoolExecutor(n_threads) as pool:
        schedule = _Schedule(database, pool, on_step)
        try:
            schedule.run(steps)
        finally:
            schedule.stop()


class _Schedule:
    def __init__(self, database: Connection, pool: ThreadPoolExecutor, on_step: OnStep) -> None:
        self._database, self._pool, self._on_step = database, pool, on_step
        # The calling thread gets a Python step, a step's failure, or None at the end.
        self._for_caller: SimpleQueue[Step | Exception | None] = SimpleQueue()
        self._changed = threading.Condition()  # This lock guards all the attributes below.
        self._waiting: list[Step] = []
        self._left: dict[str, Step] = {}
        self._done: set[str] = set()
        self._running: dict[int, Connection] = {}  # by thread
        self._has_all_steps = self._is_stopped = False

    def run(self, steps: Iterable[Step]) -> None:
        for step in steps:
            with self._changed:
                self._left[step.node.name] = step
                self._waiting.append(step)
                self._advance()
            while not self._for_caller.empty():
                self._serve()
        with self._changed:
            self._has_all_steps = True
            self._advance()
        while self._serve():
            pass

    def stop(self) -> None:
        """Stops the running steps.

        An interrupt ends only the current statement, so it is repeated until every step gives up.
        """
        with self._changed:
            self._is_stopped = True
            # Ctrl-C may have kept this thread from removing its own entry.
            self._running.pop(threading.get_ident(), None)
            while self._running:
                for cursor in self._running.values():
                    cursor.interrupt()
                self._changed.wait(_SECONDS_BETWEEN_INTERRUPTS)

    def _serve(self) -> bool:
        """Does the calling thread's next job. False once there is none left."""
        job = self._for_caller.get()
        if isinstance(job, Exception):
            raise job
        if job:
            self._run_step(job)
        return job is not None

    def _advance(self) -> None:
        for step in [step for step in self._waiting if step.inputs <= self._done]:
            self._waiting.remove(step)
            if step.is_python:
                self._for_caller.put(step)
            else:
                self._pool.submit(self._run_step, step)
        if self._has_all_steps:
            self._on_step(self._left.values(), len(self._left) + len(self._done))
            if not self._left:
                self._for_caller.put(None)

    def _run_step(self, step: Step) -> None:
        name = step.node.name
        try:
            with self._cursor() as cursor:
                step.run(cursor.execute(f"use {CATALOG}"))
            with self._changed:
                del self._left[name]
                self._done.add(name)
                self._advance()
        except Exception as error:
            error.add_note(f"(in {name})")
            self._for_caller.put(error)

    @contextmanager
    def _cursor(self) -> Iterator[Connection]:
        """A cursor that `stop` can interrupt."""
        with self._database.cursor() as cursor:
            try:
                with self._changed:
                    if self._is_stopped:
                        raise CancelledError
                    self._running[threading.get_ident()] = cursor
                yield cursor
            finally:
                with self._changed:
                    self._running.pop(threading.get_ident(), None)
                    self._changed.notify()

"""Makes calls: several at a time on each endpoint, with retries, within a cap, each stored as it ends."""

import random
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field

from panelaudit.collect.calls import Call, Dialect, Reply, Result
from panelaudit.collect.client import CallError, Client, Fault
from panelaudit.collect.hashing import now
from panelaudit.collect.journal import Journal
from panelaudit.collect.study import Endpoint
from panelaudit.errors import UsageError
from panelaudit.rules.endings import Ending

FIRST_BACKOFF_SECONDS = 1.0
MAX_BACKOFF_SECONDS = 60.0
MAX_RETRY_AFTER_SECONDS = 900.0
MAX_FAILURES_IN_A_ROW = 8


@dataclass
class _Line:
    """An endpoint in use."""

    endpoint: Endpoint
    client: Client
    paused_until: float = 0.0
    has_replied: bool = False


@dataclass
class Run:
    """What a run did, and why it did no more."""

    n_requests: int = 0
    results: list[Result] = field(default_factory=list)
    halted: dict[str, str] = field(default_factory=dict)  # model -> cause
    is_interrupted: bool = False
    fatal: Exception | None = None


class Runner:
    def __init__(
        self,
        endpoints: Mapping[str, Endpoint],
        journal: Journal,
        max_calls: int | None,
        on_result: Callable[[], None],
        on_notice: Callable[[str], None],
    ) -> None:
        self._endpoints, self._journal, self._max_calls = endpoints, journal, max_calls
        self._on_result, self._on_notice = on_result, on_notice
        self._run = Run()
        self._stop = threading.Event()
        self._lock = threading.Lock()
        self._lines: dict[str, _Line] = {}
        self._dialects: dict[str, Dialect] = {}
        self._has_finished: set[str] = set()
        for result in journal.answered.values():
            self._learn_from(result)
        self._n_bad_in_a_row: Counter[str] = Counter()

    def run(self, calls: Sequence[Call]) -> Run:
        """Each model gets one call first, so that a wrong key or name costs next to nothing."""
        by_model: dict[str, list[Call]] = {}
        for call in calls:
            by_model.setdefault(call.name, []).append(call)
        with ExitStack() as clients:
            for name in dict.fromkeys(call.model.endpoint for call in calls):
                client = clients.enter_context(closing(Client(name, self._endpoints[name])))
                self._lines[name] = _Line(self._endpoints[name], client)
            self._work_through([own[0] for own in by_model.values()])
            # Model by model: a local server that holds one model at a time would reload for every call.
            self._work_through([call for own in by_model.values() for call in own[1:]])
        return self._run

    def _work_through(self, calls: Sequence[Call]) -> None:
        # We wait on events and not on Thread.join, because before Python 3.13 a Ctrl-C during a join leaves
        # the thread looking finished.
        finished = []
        for name, line in self._lines.items():
            queue = deque(call for call in calls if call.model.endpoint == name)
            for _ in range(min(line.endpoint.concurrency, len(queue))):
                finished.append(threading.Event())
                threading.Thread(target=self._work, args=(line, queue, finished[-1]), daemon=True).start()
        for worker in finished:
            while not worker.is_set():
                try:
                    worker.wait(0.2)
                except KeyboardInterrupt:
                    if self._run.is_interrupted:
                        raise
                    self._run.is_interrupted = True
                    self._stop.set()
                    self._on_notice("Waiting for the replies on their way. Ctrl-C again gives them up.")

    def _work(self, line: _Line, queue: deque[Call], finished: threading.Event) -> None:
        try:
            while call := self._take(queue):
                self._make(line, call)
        except Exception as error:
            self._run.fatal = self._run.fatal or error
            self._stop.set()
        finally:
            finished.set()

    def _take(self, queue: deque[Call]) -> Call | None:
        with self._lock:
            return queue.popleft() if queue and not self._stop.is_set() else None

    def _make(self, line: _Line, call: Call) -> None:
        dialect = self._dialects.get(call.asker) or Dialect(call.model.temperature)
        n_retries, not_before, failure = 0, 0.0, None
        while self._wait_for_turn(line, call, not_before):
            sent_at = now()
            try:
                reply = line.client.send(call, dialect)
            except CallError as error:
                failure = error
            else:
                line.has_replied = True
                return self._store(call, sent_at, dialect, reply, None)
            # Once a model has accepted a dialect, a complaint about one question must not change it.
            mended = self._dialects.get(call.asker) or failure.mend(dialect)
            if mended and mended != dialect:
                dialect = mended
                continue
            if self._is_fatal(failure, line, call):
                # Stored so that the next run starts with another call, in case this one is to blame.
                self._store(call, sent_at, dialect, None, failure.cause)
                raise UsageError(f"{call.name} at {line.endpoint.base_url}: {failure.cause}")
            if failure.retry_after is not None:
                self._pause(line, call, failure.retry_after)
            if failure.fault is Fault.REJECTED or n_retries == line.endpoint.retries:
                break
            if failure.retry_after is None:
                backoff = min(FIRST_BACKOFF_SECONDS * 2**n_retries, MAX_BACKOFF_SECONDS)
                not_before = time.monotonic() + backoff * random.uniform(0.75, 1.25)
            n_retries += 1
        if failure:
            self._store(call, sent_at, dialect, None, failure.cause)
        return None

    def _is_fatal(self, failure: CallError, line: _Line, call: Call) -> bool:
        if failure.fault is Fault.REJECTED:
            return call.asker not in self._dialects
        if failure.fault is Fault.UNREACHABLE:
            return not line.has_replied
        return failure.fault is Fault.FATAL

    def _pause(self, line: _Line, call: Call, seconds: float) -> None:
        if seconds > MAX_RETRY_AFTER_SECONDS:
            self._run.halted[call.name] = f"its endpoint asks for a wait of {seconds / 60:,.0f} minutes"
            return
        with self._lock:
            if seconds >= 10 and line.paused_until < time.monotonic():
                self._on_notice(f"{line.endpoint.base_url} asks for a wait of {seconds:.0f} s.")
            line.paused_until = max(line.paused_until, time.monotonic() + seconds)

    def _wait_for_turn(self, line: _Line, call: Call, not_before: float) -> bool:
        """Waits out any pause, and counts the request against the cap. False if it must not be sent."""
        while True:
            with self._lock:
                is_capped = self._run.n_requests == self._max_calls
                if is_capped or self._stop.is_set() or call.name in self._run.halted:
                    return False
                seconds = max(not_before, line.paused_until) - time.monotonic()
                if seconds <= 0:
                    self._run.n_requests += 1
                    return True
            self._stop.wait(min(seconds, 1))

    def _store(
        self, call: Call, sent_at: str, dialect: Dialect, reply: Reply | None, error: str | None
    ) -> None:
        result = Result(
            call.id, call.asker, call.name, call.about, call.prompt, sent_at, now(), dialect, reply, error
        )
        self._journal.add(result)
        with self._lock:
            self._run.results.append(result)
            self._learn_from(result)
            # A reply that was cut off counts as bad only until the model has finished one.
            is_good = reply and (call.asker in self._has_finished or reply.ending is Ending.FILTERED)
            self._n_bad_in_a_row[call.name] = 0 if is_good else self._n_bad_in_a_row[call.name] + 1
            if self._n_bad_in_a_row[call.name] == MAX_FAILURES_IN_A_ROW:
                self._run.halted[call.name] = _why_halted(call, reply)
        self._on_result()

    def _learn_from(self, result: Result) -> None:
        if result.reply and result.reply.is_from_model:
            self._dialects[result.asker] = result.dialect
            if result.reply.ending is Ending.WHOLE:
                self._has_finished.add(result.asker)


def _why_halted(call: Call, last: Reply | None) -> str:
    if last is None:
        return f"{MAX_FAILURES_IN_A_ROW} calls in a row failed"
    if last.ending is Ending.CUT_OFF:
        return f"every reply so far was cut off; raise its `max_tokens` from {call.model.max_tokens}"
    return f"no reply so far is known to be whole; the last has the finish reason {last.finish_reason!r}"

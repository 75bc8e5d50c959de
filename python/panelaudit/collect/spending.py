"""Makes the calls of `collect`, `grade` and `expose` within a budget, and says what they cost."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from panelaudit.collect.calls import Call
from panelaudit.collect.journal import Journal
from panelaudit.collect.listener import Listener
from panelaudit.collect.records import describe_replies
from panelaudit.collect.study import Study
from panelaudit.errors import PanelAuditError
from panelaudit.wording import plural

_BYTES_PER_TOKEN = 4
_TOKENS_AROUND_A_PROMPT = 10  # The chat template adds about this many.


@dataclass(frozen=True)
class Budget:
    max_calls: int | None = None
    is_dry_run: bool = False


class Unfinished(PanelAuditError):
    """Some calls have no reply yet."""


def make_calls(
    calls: Sequence[Call], study: Study, journal: Journal, budget: Budget, listener: Listener
) -> Exception | None:
    """Makes the calls that have no stored reply.

    An error is returned rather than raised, so that the caller can first use the replies that did arrive.
    """
    distinct = {call.id: call for call in calls}.values()
    # Calls that failed before go last, so that they can't hold up the others.
    waiting = [call for call in distinct if not journal.reply_to(call)]
    waiting.sort(key=lambda call: journal.n_failures[call.id])
    due = waiting[: budget.max_calls]
    capped = f", {len(due):,} of them within the cap" if len(due) < len(waiting) else ""
    listener.say(
        f"{plural(len(waiting), 'call')} to make{capped}; {len(distinct) - len(waiting):,} already stored."
    )
    for name in dict.fromkeys(call.model.endpoint for call in due):
        endpoint = study.endpoints[name]
        key = f"the key in ${endpoint.api_key_env}" if endpoint.api_key_env else "no key"
        listener.say(f"Endpoint {name}: {endpoint.base_url}, with {key}.")
    if budget.is_dry_run:
        _tell_estimate(due, listener)
        return None
    return _run(due, waiting, study, journal, budget, listener) if waiting else None


def _run(
    due: Sequence[Call],
    waiting: Sequence[Call],
    study: Study,
    journal: Journal,
    budget: Budget,
    listener: Listener,
) -> Exception | None:
    from panelaudit.collect.runner import Runner  # the client takes a second to import

    with listener.calling(len(due)) as advance:
        run = Runner(study.endpoints, journal, budget.max_calls, advance, listener.notice).run(due)
    if run.fatal:
        return run.fatal
    used = describe_replies(run.results)
    listener.say(
        f"Sent {plural(run.n_requests, 'request')}, which used {used['prompt_tokens']:,} prompt tokens and "
        f"{used['completion_tokens']:,} reply tokens."
    )
    n_left = sum(not journal.reply_to(call) for call in waiting)
    if not n_left:
        return None
    failures = Counter((result.name, result.error) for result in run.results if result.error)
    causes = [
        *(["interrupted"] if run.is_interrupted else []),
        *(["--max-calls was reached"] if run.n_requests == budget.max_calls else []),
        *(f"{name} was set aside: {cause}" for name, cause in run.halted.items()),
        *(f"{name}, {plural(n, 'call')}: {error}" for (name, error), n in failures.most_common(10)),
    ]
    listed = "".join(f"\n  {cause}" for cause in causes)
    return Unfinished(
        f"{plural(n_left, 'call')} left without a reply:{listed}\n"
        "Every reply is stored. Run the same command again to go on."
    )


def _tell_estimate(calls: Sequence[Call], listener: Listener) -> None:
    totals: dict[str, list[int]] = {}
    for call in calls:
        prompt_tokens = len(call.prompt.encode()) // _BYTES_PER_TOKEN + _TOKENS_AROUND_A_PROMPT
        row = totals.setdefault(call.name, [0, 0, 0])
        for index, amount in enumerate((1, prompt_tokens, call.model.max_tokens)):
            row[index] += amount
    if totals:
        rows = [
            *sorted(totals.items()),
            ("all", [sum(column) for column in zip(*totals.values(), strict=True)]),
        ]
        headers = ["model", "calls", "prompt tokens, about", "reply tokens, at most"]
        listener.counts(headers, ((name, *amounts) for name, amounts in rows))
    listener.say("This was a dry run: nothing was sent or written.")

"""What a collection's rows and manifest keep of the calls behind them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from panelaudit.collect.calls import Reply, Result
from panelaudit.collect.listener import warn
from panelaudit.collect.replies import read_answers, think_aloud
from panelaudit.rules import Question
from panelaudit.types import Row


def describe_replies(results: Iterable[Result]) -> dict[str, Any]:
    """How one model's replies came about, for the manifest."""
    answered = [(result.dialect, result.reply) for result in results if result.reply]
    temperatures = {dialect.temperature for dialect, reply in answered if reply.is_from_model}
    return {
        "n_replies": len(answered),
        "temperature": temperatures.pop() if len(temperatures) == 1 else None,
        **({"top_p": 1} if any(dialect.top_p for dialect, _ in answered) else {}),
        "thinks_aloud": think_aloud([reply for _, reply in answered]),
        "served_models": sorted({reply.served_model for _, reply in answered if reply.served_model}),
        "prompt_tokens": sum(reply.prompt_tokens or 0 for _, reply in answered),
        "completion_tokens": sum(reply.completion_tokens or 0 for _, reply in answered),
    }


def warn_of_departures(name: str, asked_for: str, described: dict[str, Any]) -> None:
    served = described["served_models"]
    # "vendor/name:tag" and "name-latest" are served as "name-2026-01-01".
    bare_name = asked_for.split("/")[-1].split(":")[0].removesuffix("-latest")
    if described["n_replies"] and described["temperature"] is None:
        warn(f"{name} answered at its endpoint's default temperature, not at 0.")
    elif described["thinks_aloud"]:
        warn(
            f"{name} thinks before it answers, and may have ignored the temperature of "
            f"{described['temperature']:g}. The manifest records what was requested."
        )
    if len(served) > 1:
        warn(f"{name} was served under several names: {', '.join(map(repr, served))}.")
    elif served and bare_name.lower() not in served[0].lower():
        warn(f"{name} was asked for as {asked_for!r} and served as {served[0]!r}.")


def answer_fields(results: Sequence[Result], questions: Iterable[Row]) -> list[dict[str, Any]]:
    """What each blind answer or exposure keeps of its call."""
    asked = {
        row["question_id"]: Question(row["question"], row.get("options"), answer_type=row.get("answer_type"))
        for row in questions
    }
    readings = iter(read_answers([(asked[each.about[0]], each.reply) for each in results if each.reply]))
    return [
        asdict(next(readings)) | reply_fields(result.reply)
        if result.reply
        else {"answer": None, "status": "error", "flag": "failed", "error": result.error}
        for result in results
    ]


def reply_fields(reply: Reply) -> dict[str, Any]:
    return {
        "reply": reply.text or reply.refusal or "",
        "served_model": reply.served_model,
        "finish_reason": reply.finish_reason,
        "prompt_tokens": reply.prompt_tokens,
        "completion_tokens": reply.completion_tokens,
    }

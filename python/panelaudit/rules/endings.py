"""How a reply ended, by the finish reason that its endpoint or a tool's log gives."""

import re
from enum import StrEnum


class Ending(StrEnum):
    WHOLE = "whole"
    CUT_OFF = "cut_off"
    FILTERED = "filtered"
    BROKEN = "broken"  # The endpoint failed, so another try may work.
    UNKNOWN = "unknown"


_REASONS = {
    # Many gateways give no reason at all for a whole reply.
    Ending.WHOLE: r"^(|stop|stop_sequence|end_turn|eos|eos_token|endoftext|complete|completed)$",
    Ending.CUT_OFF: r"^(length|max_(output_)?tokens|model_length|model_context_window_exceeded)$",
    Ending.FILTERED: r"content.?(filter|policy)|refusal|safety|recitation|sensitive|guardrail|prohibited"
    r"|blocklist|spii|toxic",
    Ending.BROKEN: r"error|abort|cancel|fail|time.?out|insufficient_system_resource",
}


def ending_of(finish_reason: object) -> Ending:
    reason = str(finish_reason or "").strip().lower()
    return next((ending for ending, known in _REASONS.items() if re.search(known, reason)), Ending.UNKNOWN)

"""Interprets an endpoint's error by its words, since endpoints report one cause under many statuses."""

import re

_NO_CREDIT = re.compile(
    r"insufficient[ _](quota|balance|credits|funds)|credit balance is too low"
    r"|billing_(error|hard_limit|not_active)|used all available credits"
    r"|exceeded_current_quota|(budget|budget limit|key limit)[ _]exceeded|specified (\w+ )?API usage limits",
    re.IGNORECASE,
)
_FILTER = re.compile(
    r"content[ _](filter|policy|management policy|exists risk)|ResponsibleAIPolicy|data_?inspection_?failed"
    r"|moderation|(was|been) flagged|flagged (as|by|for)"
    r"|(bio|cyber)_policy|usage (polic|guideline)|safety (reasons|system)"
    r"|prohibited_content|inappropriate content|prompt.injection",
    re.IGNORECASE,
)


def is_out_of_credit(status: int, words: str, retry_after: float | None) -> bool:
    """Whether the account has no credit. OpenRouter's 402 with a wait only means too many calls at once."""
    if status == 402:
        return retry_after is None and "in_flight_budget" not in words
    return status < 500 and bool(_NO_CREDIT.search(words))


def is_filtered(status: int, words: str) -> bool:
    return status in (400, 403, 422, 451) and bool(_FILTER.search(words))

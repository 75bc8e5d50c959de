"""Asks a policy's judges one by one, the cheapest first, until the decision is settled."""

import inspect
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Real
from statistics import fmean
from typing import TYPE_CHECKING, Any

from panelaudit.decide.ballots import Ballot
from panelaudit.decide.cases import make_case
from panelaudit.decide.decisions import AskedDecision
from panelaudit.decide.outlook import Outlook
from panelaudit.errors import UsageError
from panelaudit.types import RowView
from panelaudit.wording import listed

if TYPE_CHECKING:
    from panelaudit.decide.policy import Policy

Costs = Mapping[str, float]

_MOST_REPLAYED = 1000


class Inquiry:
    """Keeps one question's replies, and says whom to ask next. Its caller makes the calls, async or not."""

    def __init__(self, policy: "Policy", question: RowView | str | None, costs: Costs | None) -> None:
        self._policy, self._question = policy, question
        self._costs = policy.costs if costs is None else _checked(costs, policy.costs, policy.voters)
        self._unasked = cheapest_first(policy.voters, self._costs)
        self._replies: dict[str, Any] = {}
        self._failures: dict[str, Exception] = {}

    def next_judge(self) -> str | None:
        """None once the decision is settled."""
        (ballot,) = self._policy.read([make_case(self._question, self._replies)])
        self._outlook = Outlook(self._policy, ballot, tuple(self._unasked))
        return None if self._outlook.is_settled() else self._unasked.pop(0)

    def take_reply(self, judge: str, reply: Any) -> None:
        if inspect.iscoroutine(reply):
            reply.close()  # Python would otherwise warn that it was never awaited.
        if inspect.isawaitable(reply):
            raise UsageError("the call is async; use `await policy.ask_async(...)`")
        self._replies[judge] = reply

    def take_failure(self, judge: str, error: Exception) -> None:
        self._replies[judge], self._failures[judge] = None, error

    def decision(self) -> AskedDecision:
        outlook, asked = self._outlook, tuple(self._replies)
        (made,) = self._policy.decide_ballots([outlook.ballot])
        if self._unasked and not outlook.may_certify():
            after = f"after {listed(asked, 20)}, " * bool(asked)
            reason = outlook.objection() or f"{after}no further reply could get the item accepted"
            made = replace(made, decision="escalate", reason=reason, score=None)
        is_priced = all(judge in self._costs for judge in self._policy.voters)
        cost = math.fsum(self._costs[judge] for judge in asked) if is_priced else None
        return AskedDecision(**vars(made), asked=asked, failures=self._failures, cost=cost)


def cheapest_first(voters: Sequence[str], costs: Costs) -> list[str]:
    """Those without a cost come last, in the policy's order."""
    return sorted(voters, key=lambda voter: costs.get(voter, math.inf))


def expected_cost(policy: "Policy", ballots: Sequence[Ballot], costs: Costs) -> float:
    """The mean cost of a decision by `Policy.ask`, from replaying an even sample of these ballots."""
    order = cheapest_first(policy.voters, costs)

    def cost(ballot: Ballot) -> float:
        n_asked = next(n for n in range(len(order) + 1) if Outlook(policy, ballot, order[n:]).is_settled())
        return math.fsum(costs[voter] for voter in order[:n_asked])

    n_taken = min(len(ballots), _MOST_REPLAYED)
    return fmean(cost(ballots[turn * len(ballots) // n_taken]) for turn in range(n_taken))


def _checked(given: Costs, stored: Costs, voters: Sequence[str]) -> Costs:
    # A shared price list may name other models too. But if it also lacks a judge, that name is probably
    # misspelt.
    if (strange := given.keys() - set(voters)) and not given.keys() >= set(voters):
        raise UsageError(
            f"`costs` names {listed(sorted(strange), 20)}, but the judges are {listed(voters, 20)}"
        )
    costs = {**stored, **given}
    if missing := [voter for voter in voters if voter not in costs]:
        raise UsageError(f"`costs` has none for {listed(missing, 20)}")
    if not all(isinstance(costs[voter], Real) and 0 <= costs[voter] < math.inf for voter in voters):
        raise UsageError("each of the `costs` must be a number of zero or more")
    return costs

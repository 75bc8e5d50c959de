"""The router: certify a panel's answer to a new question, or escalate it, with a bound on the error."""

from panelaudit.decide.decisions import AskedDecision, Decision
from panelaudit.decide.policy import (
    Policy,
    RulesChangedWarning,
    UncheckedOptionsWarning,
    UnnamedTaskClassWarning,
)

__all__ = [
    "AskedDecision",
    "Decision",
    "Policy",
    "RulesChangedWarning",
    "UncheckedOptionsWarning",
    "UnnamedTaskClassWarning",
]

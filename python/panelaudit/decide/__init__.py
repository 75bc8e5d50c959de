"""The router: certify a panel's answer to a new question, or escalate it, with a bound on the error."""

from panelaudit.decide.policy import (
    Decision,
    Policy,
    RulesChangedWarning,
    UncheckedOptionsWarning,
    UnnamedTaskClassWarning,
)

__all__ = ["Decision", "Policy", "RulesChangedWarning", "UncheckedOptionsWarning", "UnnamedTaskClassWarning"]

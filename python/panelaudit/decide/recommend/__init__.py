"""Chooses a panel on one half of the labelled questions, and measures it on the other."""

from panelaudit.decide.recommend.advice import FORMAT, Request, recommend

__all__ = ["FORMAT", "Request", "recommend"]

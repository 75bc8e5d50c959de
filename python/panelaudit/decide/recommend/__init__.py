"""Chooses a panel on one half of the labelled questions, and measures it on the other."""

from panelaudit.decide.recommend.advice import FORMAT, recommend
from panelaudit.decide.recommend.request import Request

__all__ = ["FORMAT", "Request", "recommend"]

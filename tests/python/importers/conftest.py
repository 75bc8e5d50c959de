import pytest

from panelaudit import rules
from support.importing import Desk

_code_texts, _coded = rules.code_texts, {}


def _remembered(texts, given_keys):
    """The real rules, asked once about each text: a call costs DuckDB far more to plan than to run."""
    asked = list(zip(texts, given_keys, strict=True))
    if new := {repr(row): row for row in asked if repr(row) not in _coded}:
        _coded.update(zip(new, _code_texts(*zip(*new.values(), strict=True)), strict=True))
    return [_coded[repr(row)] for row in asked]


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setattr(rules, "code_texts", _remembered)
    return Desk(tmp_path)

import pytest

from panelaudit.collect import runner
from support.chat_server import ChatServer


@pytest.fixture
def server():
    with ChatServer() as server:
        yield server


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(runner, "FIRST_BACKOFF_SECONDS", 0.01)

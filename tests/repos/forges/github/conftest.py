"""A stand-in for GitHub, and clients that reach only it."""

from types import SimpleNamespace

import pytest

from scanner.config.model import GitHubConfig
from scanner.network import http_client
from scanner.repos.forges.github.client import GitHub
from tests.github_server import github_server


@pytest.fixture
def hub(monkeypatch):
    with github_server() as hub:
        monkeypatch.setenv("GITHUB_TOKEN", hub.token)
        yield hub


@pytest.fixture
def waits(monkeypatch):
    """Record sleeps in place of sleeping, and the messages about them."""
    waits = SimpleNamespace(seconds=[], messages=[])
    monkeypatch.setattr(http_client, "time", SimpleNamespace(sleep=waits.seconds.append))
    return waits


@pytest.fixture
def connect(hub, waits):
    def connect(timeout=20, **settings):
        config = GitHubConfig(**{"api_url": hub.api_url, **settings})
        return GitHub(config, timeout, waits.messages.append)

    return connect

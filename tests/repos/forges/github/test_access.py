"""The token and the web host that a config names."""

import pytest

from scanner.config.forge_sites import web_url
from scanner.config.model import GitHubConfig
from scanner.errors import InputError
from scanner.repos.forges.access import env_token


@pytest.mark.parametrize(
    ("api", "web"),
    [
        ("", "https://github.com"),
        ("https://API.github.com/", "https://github.com"),
        ("https://git.example.com/api/v3", "https://git.example.com"),
        ("https://api.acme.ghe.com", "https://acme.ghe.com"),
        ("https://api.github.com.example.com", "https://api.github.com.example.com"),
        ("http://me:secret@127.0.0.1:8080/x", "http://127.0.0.1:8080"),
    ],
)
def test_web_url(api, web):
    assert web_url(GitHubConfig(api_url=api)) == web


@pytest.mark.parametrize(
    ("env", "named", "token"),
    [
        ({}, "", None),
        ({"GITHUB_TOKEN": " a\n", "GH_TOKEN": "b"}, "", "a"),
        ({"GITHUB_TOKEN": " ", "GH_TOKEN": "b"}, "", "b"),
        ({"GITHUB_TOKEN": "a", "GH_MINE": "c"}, "GH_MINE", "c"),
    ],
)
def test_token(monkeypatch, env, named, token):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    assert env_token(GitHubConfig(token_env=named)) == token


@pytest.mark.parametrize("value", ["", "secret\nline", "secret’"])
def test_an_unusable_token_is_named_but_not_shown(monkeypatch, value):
    monkeypatch.setenv("GH_MINE", value)
    with pytest.raises(InputError, match="GH_MINE") as caught:
        env_token(GitHubConfig(token_env="GH_MINE"))
    assert "secret" not in str(caught.value)

"""Acting as a GitHub App."""

import base64
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from scanner.errors import InputError
from scanner.repos.forges.github import app
from tests.github_server.api import APP_ID, private_key
from tests.harness import git

KEY = "GITHUB_APP_PRIVATE_KEY"


@pytest.fixture(autouse=True)
def key(isolated, hub, monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN")
    monkeypatch.setenv(KEY, private_key().replace("\n", "\\n"))


@pytest.mark.parametrize("owner", ["acme", "octocat"])
def test_an_app_lists_and_clones_private_repos(hub, connect, owner):
    head = hub.add(f"{owner}/a", {"main.tf": ""}).head
    github = connect(app_id=APP_ID)
    [repo] = github.listing(owner).repos
    assert github.heads([repo]) == {repo.name: head}
    basic = base64.b64encode(f"x-access-token:{github.token_for(owner)}".encode()).decode()
    header = f"http.extraHeader=Authorization: Basic {basic}"
    git(".", "-c", header, "clone", "--filter=blob:none", repo.clone_url, "clone")
    assert git("clone", "rev-parse", "HEAD") == head
    with pytest.raises(subprocess.CalledProcessError):
        git(".", "-c", "core.askPass=true", "ls-remote", repo.clone_url)


def test_threads_share_a_token_until_it_nears_its_end(hub, connect, monkeypatch):
    hub.add("acme/a")
    github = connect(app_id=APP_ID)
    with ThreadPoolExecutor(8) as pool:
        [first] = set(pool.map(github.token_for, ["acme", "ACME"] * 8))
    monkeypatch.setattr(app, "time", SimpleNamespace(time=lambda: time.time() + 55 * 60))
    assert github.token_for("acme") != first
    assert (hub.count("installation"), hub.count("token")) == (1, 2)


@pytest.mark.parametrize(
    ("make_key", "message"),
    [
        (lambda: "", "unset or empty"),
        (lambda: "app.pem", "holds no RSA private key"),
        (lambda: private_key("other"), "Check github.app_id, the key"),
        (private_key, "not installed on acme"),
    ],
)
def test_the_users_mistakes(hub, connect, monkeypatch, make_key, message):
    hub.add("acme/a")
    hub.not_installed.add("acme")
    monkeypatch.setenv(KEY, make_key())
    with pytest.raises(InputError, match=message):
        connect(app_id=APP_ID).listing("acme")

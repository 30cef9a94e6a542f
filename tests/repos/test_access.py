"""Fetching over HTTP: which server gets which secret."""

import base64
from pathlib import Path

import pytest

from tests.git_server import serving
from tests.harness import checkout, git, scan, tffacts

SECRET = "s3cr3t-value"


def basic(user, password=SECRET):
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


@pytest.fixture
def root(tmp_path):
    checkout(tmp_path / "served/acme/infra.git", {"main.tf": 'variable "a" {}\n'})
    return tmp_path / "served"


def on_github(server, target):
    config = f'[github]\napi_url = "{server.url}/api/v3"\n'
    return scan(target, config=config, env={"GITHUB_TOKEN": SECRET})


@pytest.mark.parametrize("org", ["acme", "old"])
def test_the_token_reaches_its_host_and_is_not_stored(root, org):
    git(".", "config", "--global", "credential.helper", "store")
    with serving(root, basic("x-access-token"), moved={"old": "/acme"}) as github:
        facts = on_github(github, f"github.com/{org}/infra")
    assert (facts["repo"], len(facts["modules"])) == (f"{org}/infra", 1)
    assert not Path("~/.git-credentials").expanduser().exists()


def test_the_token_reaches_no_other_host(root):
    with serving(root) as other, serving(root, moved={"old": f"{other.url}/acme"}) as github:
        assert on_github(github, "github.com/old/infra")["modules"]
        assert on_github(github, f"{other.url}/acme/infra.git")["modules"]
    assert {request.headers["Authorization"] for request in other.seen} == {None}


@pytest.mark.parametrize(("user", "password"), [("me", SECRET), (SECRET, "")])
def test_a_secret_in_a_url_is_in_no_argument(root, tmp_path, user, password):
    trace = tmp_path / "trace"
    with serving(root, basic(user, password)) as server:
        url = server.url.replace("//", f"//{user}:{password}".rstrip(":") + "@")
        facts = scan(f"{url}/acme/infra.git", env={"GIT_TRACE": str(trace)})
    assert facts["modules"]
    assert "remote-http" in trace.read_text()
    assert SECRET not in trace.read_text() + str(facts)


def test_refusals_are_explained(root):
    with serving(root, basic("nobody")) as server:
        with_secret = server.url.replace("//", f"//me:{SECRET}@")
        done = tffacts("scan", f"{with_secret}/acme/infra.git", f"{server.url}/a/b.git", code=3)
    assert f"{server.url} refused the credentials" in done.stderr
    assert f"{server.url} wants credentials" in done.stderr
    assert SECRET not in done.stderr


def test_the_users_git_config_applies(root):
    helper = f"!echo username=me; echo password={SECRET}; true"
    env = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "credential.helper"}
    with serving(root, basic("me")) as server:
        git(".", "config", "--global", f"url.{server.url}/.insteadOf", "git@127.0.0.1:")
        assert scan("git@127.0.0.1:acme/infra.git", env={**env, "GIT_CONFIG_VALUE_0": helper})

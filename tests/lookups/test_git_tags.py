"""Tags and branches, from real repos over HTTP."""

import base64
import threading

import pytest

from tests.git_server import serving
from tests.gitlab_server import TOKEN as GITLAB_TOKEN
from tests.gitlab_server import gitlab_server
from tests.harness import checkout, commit, git
from tests.lookups.running import call, releases, tokens_seen, use
from tests.registry_server import registry
from tests.servers import refusing, responding

TOKEN = "Basic " + base64.b64encode(b"x-access-token:hub").decode()


@pytest.fixture
def repo(tmp_path):
    path = checkout(tmp_path / "acme/vpc.git", {"main.tf": ""})
    git(path, "tag", "v1.9.0")
    return path


@pytest.fixture
def public():
    with registry() as server:
        yield server


def test_tags_and_branches(tmp_path, repo, public):
    first, second = git(repo, "rev-parse", "HEAD"), commit(repo)
    git(repo, "tag", "--annotate", "--message", "Release", "v1.10.0")
    git(repo, "tag", "nat/v0.2.0")
    git(repo, "tag", "stable")
    git(repo, "branch", "5.12")
    git(checkout(tmp_path / "Team/DB.git", {}), "tag", "2.0.0")
    with serving(tmp_path) as server:
        use(
            "github.com/acme/vpc//nat?ref=nat/v0.2.0",
            "git::https://github.com:1/acme/vpc.git",
            "git::https://github.com:99999/acme/vpc.git",
            "git::ssh://git@git.test:2222/Team/DB.git",
            f"git::{server.url}/Team/DB.git",
            call("git::https://old.test/net.git", address="git.test/acme/vpc"),
            "github.com/acme/missing",
            "github.com/acme/gone",
        )
        mirrors = {"github.com": server.url, "git.test": server.url}
        done = releases(public, mirrors=mirrors, hosts=[server.host], env={"GH_TOKEN": "hub"})
    entry = done.found["github.com/acme/vpc"]
    assert entry["versions"] == ["v1.9.0", "v1.10.0", "nat/v0.2.0"]
    assert (entry["branches"], entry["other_tags"]) == (["5.12", "main"], ["stable"])
    assert (entry["commits"]["v1.9.0"], entry["commits"]["v1.10.0"]) == (first, second)
    assert done.found["git.test/acme/vpc"]["versions"] == entry["versions"]
    assert done.found["git.test/team/db"]["versions"] == ["2.0.0"]
    assert done.found["127.0.0.1/team/db"]["versions"] == ["2.0.0"]
    assert "not found" in done.found["github.com/acme/missing"]["error"]
    assert "2 lookups failed" in done.err
    assert tokens_seen(server) == {None}


@pytest.mark.parametrize("locale", ["C", "C.UTF-8"])
def test_a_ref_of_any_bytes_is_kept_as_text(tmp_path, repo, public, locale):
    head = git(repo, "rev-parse", "HEAD").encode()
    names = (b"caf\xc3\xa9", b"caf\xe9")
    packed = b"".join(b"%s refs/tags/%s\n" % (head, name) for name in names)
    (repo / ".git/packed-refs").write_bytes(packed)
    use("github.com/acme/vpc")
    env = {"LC_ALL": locale, "PYTHONUTF8": "0"}
    done = releases(public, mirrors={"github.com": tmp_path.as_uri()}, env=env)
    assert done.found["github.com/acme/vpc"]["other_tags"] == ["caf\u00e9", "caf\ufffd"]


def test_redirects_pass_the_allow_list_and_leave_the_token_behind(tmp_path, repo, public):
    with serving(tmp_path) as allowed, serving(tmp_path) as outside:
        moved = {"renamed": "/acme", "left": f"{allowed.url}/acme", "out": f"{outside.url}/acme"}
        with serving(tmp_path, moved=moved) as github:
            git(repo, "config", "--global", f"http.{github.url}.followRedirects", "true")
            use(*(f"git::{github.url}/{org}/vpc.git" for org in moved))
            more = f'[github]\napi_url = "{github.url}/api/v3"\n'
            done = releases(public, hosts=[allowed.host], more=more, env={"GH_TOKEN": "hub"})
    assert done.found["127.0.0.1/renamed/vpc"]["versions"] == ["v1.9.0"]
    assert done.found["127.0.0.1/left/vpc"]["versions"] == ["v1.9.0"]
    assert (outside.seen, done.passed_over) == ([], [outside.host])
    assert TOKEN in tokens_seen(github)
    assert tokens_seen(allowed) == {None}


def test_gitlabs_token_goes_to_its_own_server_alone(tmp_path, repo, public):
    with gitlab_server() as lab, serving(tmp_path) as other:
        lab.add("acme/net/vpc", {"main.tf": ""})
        git(lab.projects["acme/net/vpc"]["checkout"], "tag", "v2.0.0")
        use(
            f"git::{lab.url}/acme/net/vpc.git",
            "git@127.0.0.1:acme/net/vpc.git",
            f"git::{lab.url}-next-door/acme/vpc.git",
            f"git::{other.url}/acme/vpc.git",
        )
        env = {"GITLAB_TOKEN": GITLAB_TOKEN, "GIT_SSH_COMMAND": "false"}
        done = releases(public, hosts=[other.host], more=lab.config(), env=env)
    for address in ("127.0.0.1/lab/acme/net/vpc", "127.0.0.1/acme/net/vpc"):
        assert done.found[address]["versions"] == ["v2.0.0"]
    next_door = [request for request in lab.seen if "next-door" in request.path]
    assert {request.headers["Authorization"] for request in next_door} == {None}
    assert tokens_seen(other) == {None}


def test_a_repo_that_only_ssh_reaches(repo, public):
    env = {"GIT_SSH_COMMAND": f"git upload-pack '{repo}' #", "GIT_SSH_VARIANT": "ssh"}
    with refusing() as host:
        use(f"git::ssh://git@{host}/acme/vpc.git")
        assert releases(public, env=env).passed_over == [host]
        done = releases(public, hosts=[host], env=env)
    assert done.found["127.0.0.1/acme/vpc"]["versions"] == ["v1.9.0"]


def test_a_time_out_names_its_own_setting(public):
    ended = threading.Event()
    with responding(lambda *_: ended.wait(10)) as server:
        use(f"git::{server.url}/acme/vpc.git")
        done = releases(public, hosts=[server.host], timeout_seconds=1)
        ended.set()
    assert "raise releases.timeout_seconds" in done.found["127.0.0.1/acme/vpc"]["error"]

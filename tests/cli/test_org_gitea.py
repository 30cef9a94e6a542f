"""`org --forge gitea`, against a real Gitea."""

import os
import signal
from pathlib import Path

import pytest

from scanner.analysis.org.links import link_template
from scanner.config.forge_sites import configured_sites
from scanner.facts.store import read_repo
from scanner.workflows.inputs.config_file import load_config
from tests.cli.org_runs import (
    CHANGED,
    FILES,
    configure,
    started,
    statuses,
    stored,
    until,
)
from tests.gitea_server import gitea_server
from tests.harness import scan, tffacts, write_tree

CODEOWNERS = r"""
live/.* @ann # A comment: @dan
live/ @dan
/live/.* @dan
live/prod/.*\\.tf bob
!live/.* @cat
my\ dir/.*|nowhere @dan
[ @dan
"""
DIRECTORIES = ("live/prod", "my dir", ".")


@pytest.fixture
def gitea(monkeypatch):
    with gitea_server() as gitea:
        gitea.call("POST", "/orgs", username="Acme", visibility="private")
        for name in "abcd":
            gitea.add(f"Acme/{name}", FILES)
        gitea.add("Acme/new", {})
        gitea.call("PUT", "/repos/Acme/a/topics/team-shop")
        gitea.call("PATCH", "/repos/Acme/d", archived=True)
        configure("[gitea]", f'api_url = "{gitea.url}/api/v1"')
        monkeypatch.setenv("TFFACTS_CONFIG", str(Path("config.toml").resolve()))
        monkeypatch.setenv("GITEA_TOKEN", gitea.token)
        yield gitea


def test_gitea(gitea, subtests, tmp_path, monkeypatch):
    """One test, so that parallel workers don't each start a server."""
    for check in (
        _private_repos_on_several_pages_and_their_links,
        _tokens_that_will_not_do,
        _a_killed_run_resumes,
        _pruning,
        _a_private_module_that_was_renamed,
        _owners_are_those_whom_gitea_asks_for_a_review,
    ):
        monkeypatch.chdir(write_tree(tmp_path / check.__name__, {}))
        with subtests.test(check.__name__):
            check(gitea)


def org(*args, name="acme", **options):
    return tffacts("org", name, "--forge", "gitea", *args, **options)


def _private_repos_on_several_pages_and_their_links(gitea):
    org()
    assert statuses() == dict.fromkeys("abc", "scanned") | {"d": "filtered", "new": "empty"}
    repo = read_repo(Path("facts/Acme__a.json"))
    assert repo.owners == ["shop"]
    link = link_template(repo, configured_sites(load_config(None)))
    page = gitea.page(link.path.format(commit=repo.commit, path="main.tf"))
    assert page.ok and "aws_s3_bucket" in page.text
    assert f'id="{link.line.format(line=1).removeprefix("#")}"' in page.text

    gitea.push("Acme/b", CHANGED)
    org()
    assert [statuses()[name] for name in "abc"] == ["cached", "scanned", "cached"]


def _tokens_that_will_not_do(gitea):
    assert "GITEA_TOKEN is wrong" in org(env={"GITEA_TOKEN": "0" * 40}, code=2).stderr
    assert "GITEA_TOKEN to a token" in org(env={"GITEA_TOKEN": ""}, code=2).stderr
    assert "read:organization" in org(env={"GITEA_TOKEN": gitea.weak_token}, code=2).stderr
    assert "shows no organisation or user nobody" in org(name="nobody", code=2).stderr
    gitea.call("POST", "/user/repos", name="own", private=True)
    assert "root: 1 without Terraform" in org(name="root").stdout


def _a_killed_run_resumes(gitea):
    with started("--forge", "gitea", "--jobs", "1") as run:
        until(lambda: set(stored()) - {"Acme__new.json"})
        os.killpg(run.pid, signal.SIGKILL)
    done = {name[6:-5] for name in stored()} - {"new"}
    org()
    assert {name for name, status in statuses().items() if status == "cached"} == done
    assert len(stored()) == 4


def _pruning(gitea):
    gitea.call("POST", "/orgs", username="churn")
    for name in ("stays", "gone", "old"):
        gitea.add(f"churn/{name}", {})
    org(name="churn")
    gitea.call("DELETE", "/repos/churn/gone")
    gitea.call("PATCH", "/repos/churn/old", name="renamed")
    assert "warning" not in org("--prune", name="churn").stderr
    assert set(stored()) == {"churn__stays.json", "churn__renamed.json"}


def _a_private_module_that_was_renamed(gitea):
    gitea.call("POST", "/orgs", username="shared")
    gitea.add("shared/old", FILES)
    gitea.call("POST", "/repos/shared/old/tags", tag_name="v1.0.0", target="main")
    gitea.call("PATCH", "/repos/shared/old", name="new")
    source = f"git::{gitea.url}/shared/old.git?ref=v1.0.0"
    root = write_tree("app", {"main.tf": f'module "m" {{\n  source = "{source}"\n}}\n'})
    assert "Nothing is undecided" in tffacts("expand", root, "--fetch").stdout


def _owners_are_those_whom_gitea_asks_for_a_review(gitea):
    gitea.call("POST", "/orgs", username="owned")
    files = {os.path.normpath(f"{path}/main.tf"): FILES["main.tf"] for path in DIRECTORIES}
    gitea.add("owned/infra", {".gitea/CODEOWNERS": CODEOWNERS, **files})
    for name in ("ann", "bob", "cat", "dan"):
        account = {"email": f"{name}@example.com", "password": "only-for-the-tests"}
        gitea.call("POST", "/admin/users", username=name, **account)
        gitea.call("PUT", f"/repos/owned/infra/collaborators/{name}", permission="read")
    repo = scan(f"{gitea.url}/owned/infra.git")
    ours = {module["path"]: module["details"]["owners"] for module in repo["modules"]}
    assert ours == {"live/prod": ["ann", "bob"], "my dir": ["cat", "dan"], ".": ["cat"]}
    for number, path in enumerate(DIRECTORIES):
        branch = f"change-{number}"
        gitea.push("owned/infra", {os.path.normpath(f"{path}/more.tf"): "\n"}, new_branch=branch)
        pull = gitea.call("POST", "/repos/owned/infra/pulls", head=branch, base="main", title="x")
        assert sorted(user["login"] for user in pull["requested_reviewers"]) == ours[path]

"""`org --forge gitlab`, against a stand-in."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from scanner.config.forge_sites import web_url
from scanner.config.model import GitLabConfig
from scanner.network import http_client
from scanner.repos.forges.gitlab import GitLab
from tests.cli.org_runs import FILES, add, configure, facts, org, report, statuses, stored
from tests.cli.org_runs import hub as hub
from tests.gitlab_server import TOKEN, gitlab_server
from tests.harness import checkout, scan, tffacts
from tests.servers import scripted


@pytest.fixture
def lab(monkeypatch):
    with gitlab_server() as server:
        configure(server.config())
        monkeypatch.setenv("TFFACTS_CONFIG", str(Path("config.toml").resolve()))
        monkeypatch.setenv("GITLAB_TOKEN", TOKEN)
        yield server


def group(*args, name="acme", **options):
    return tffacts("org", name, "--forge", "gitlab", *args, **options)


def test_a_group_with_its_subgroups(lab):
    owned = FILES | {".gitlab/CODEOWNERS": "[Net] @acme/platform/net\n*\n"}
    lab.add("acme/platform/net/core", owned)
    lab.add("acme/app", FILES, topics=["team-shop"], default_branch=None)
    lab.add("acme/new", {})
    lab.add("acme/off", {}, repository_access_level="disabled")
    lab.add("acme/old", FILES, archived=True)
    lab.add("acme/copy", FILES, forked_from_project={"id": 1})
    lab.add("acme/going", FILES, marked_for_deletion_on="2026-01-01")
    lab.add(f"acme/{'long' * 40}/{'name' * 40}", FILES)
    lab.shared.append("other/shared")

    assert "warning" not in group("--values", name="ACME").stderr
    assert statuses() == {
        "platform/net/core": "scanned",
        "app": "scanned",
        "new": "empty",
        f"{'long' * 40}/{'name' * 40}": "failed",
    } | dict.fromkeys(["off", "old", "copy", "going"], "filtered")
    core = facts("platform__net__core")
    assert (core["org"], core["owners"]) == ("acme/platform/net", ["acme/platform/net"])
    assert facts("app")["owners"] == ["shop"]
    assert any(Path("facts/instances").glob("acme__platform__net__core*"))
    for short in ("core", "net/core"):
        assert "acme/platform/net/core" in tffacts("explain", short).stdout

    fetches = lab.fetches()
    group("--values")
    assert fetches > 0 and lab.fetches() == fetches
    assert statuses()["platform/net/core"] == "cached"
    assert not any(TOKEN.encode() in path.read_bytes() for path in Path("facts").rglob("*.json"))
    assert scan(f"{lab.url}/acme/platform/net/core.git")["owners"] == core["owners"]


def test_a_server_under_a_path_gives_a_repo_one_name(lab):
    lab.add("acme/net/core", FILES)
    url = f"{lab.url}/acme/net/core.git"
    Path("repos.txt").write_text(url)
    group()
    tffacts("org", "--from", "repos.txt")
    tffacts("scan", url)
    tffacts("scan", checkout("clone", FILES, url))
    assert set(stored()) == {"acme__net__core.json"}


def test_in_a_job_the_default_server_is_the_jobs_own(lab, monkeypatch):
    assert web_url(GitLabConfig()) == "https://gitlab.com"
    monkeypatch.setenv("CI_API_V4_URL", f"{lab.url}/api/v4")
    assert web_url(GitLabConfig(api_url="https://git.test")) == "https://git.test"
    assert GitLabConfig().api_url == GitLabConfig(api_url="").api_url == f"{lab.url}/api/v4"
    configure("")
    lab.add("acme/app", FILES)
    group()
    assert statuses() == {"app": "scanned"}


def test_pruning_spares_a_forge_under_another_path_of_the_host(lab):
    lab.add("acme/app", {})
    origin = f"{lab.url.removesuffix('/lab')}/tea/acme/db.git"
    tffacts("scan", checkout("clone", FILES, origin), "--repo", "acme/db")
    group("--prune")
    assert set(stored()) == {"acme__app.json", "acme__db.json"}


def test_filters_and_shards(lab):
    names = ["acme/a/tf-x", "acme/a/b/tf-y", "acme/tf-z", "acme/tf-group/app"]
    for name in names:
        lab.add(name, {}, topics=[name[-1]])

    def chosen(*args, **options):
        lines = group("--dry-run", *args, **options).stdout.splitlines()
        return {line.split()[1] for line in lines if line.startswith("scan")}

    assert chosen("--name", "tf-*") == set(names[:3])
    assert chosen("--name", "acme/a/*") == chosen(name="acme/a") == set(names[:2])
    assert sorted([*chosen("--shard", "1/2"), *chosen("--shard", "2/2")]) == sorted(names)
    configure(lab.config('exclude.topics = ["y"]', 'include.names = ["tf-*"]'))
    assert chosen() == {names[0], names[2]}


def test_pruning(lab):
    for name in ("acme/stays", "acme/a/b/gone", "acme/a/moves", "acme-labs/other"):
        lab.add(name, {})
    group("acme-labs")
    del lab.projects["acme/a/b/gone"], lab.projects["acme-labs/other"]
    lab.move("acme/a/moves", "acme/c/moved")

    lab.project_fault = (403, {}, b"{}")
    assert "did not say whether it is gone" in group("--prune").stderr
    lab.project_fault, lab.page_size, lab.faults[2] = None, 1, [(403, {}, b"{}")]
    assert "the listing is incomplete" in group("--prune", code=3).stderr
    assert len(stored()) == 5

    group("--prune")
    assert report()["pruned"] == ["acme/a/b/gone", "acme/a/moves"]
    assert set(stored()) == {"acme__stays.json", "acme__c__moved.json", "acme-labs__other.json"}


def test_a_subgroups_first_run_knows_that_the_group_had_private_projects(lab):
    lab.add("acme/a/open", {}, visibility="public")
    lab.add("acme/a/closed", {})
    group()
    del lab.projects["acme/a/closed"]  # As a token with less access sees it.
    assert "no private repo was listed" in group("--prune", name="acme/a").stderr
    assert len(stored()) == 2


def test_no_forge_prunes_the_org_of_its_name_on_another(hub, lab):
    configure(hub.config(), lab.config())
    add(hub, "on-github")
    lab.add("acme/on-gitlab", {})
    for run in (org, group, org):
        run("--prune")
    assert set(stored()) == {"acme__on-github.json", "acme__on-gitlab.json"}


@pytest.mark.parametrize(("headers", "seconds"), [({"Retry-After": 7}, 7), ({}, 60)])
def test_a_rate_limit_is_waited_out(lab, monkeypatch, headers, seconds):
    waits, messages = [], []
    monkeypatch.setattr(http_client, "time", SimpleNamespace(sleep=waits.append))
    for name in "abcde":
        lab.add(f"acme/{name}", {})
    lab.faults[2] = [(429, headers, b"Retry later")]
    listing = GitLab(GitLabConfig(api_url=lab.url), 20, messages.append).listing("acme")
    assert (len(listing.repos), listing.error, waits) == (5, "", [seconds])
    assert messages == [f"GitLab's rate limit is reached. Waiting {seconds} s."]


def test_the_token_follows_no_redirect_or_link_to_another_server(lab):
    lab.add("acme/a", {})
    with scripted((200, {}, b"[]")) as other:
        lab.faults[1] = [(200, {"Link": f'<{other.url}/?page=2>; rel="next"'}, b"[]")]
        lab.faults[2] = [(302, {"Location": other.url}, b"")]
        assert "redirects elsewhere. Correct gitlab.api_url" in group(code=3).stderr
    assert other.seen == []


def test_what_the_user_must_put_right(lab):
    lab.add("acme/a", {})
    assert "GITLAB_TOKEN is wrong" in group(env={"GITLAB_TOKEN": "x"}, code=2).stderr
    assert "set GITLAB_TOKEN to a token" in group(env={"GITLAB_TOKEN": ""}, code=2).stderr
    assert "--property works only with GitHub" in group("--property", "a=b", code=2).stderr
    assert "SECRET" not in group(name=f"http://a:SECRET@{lab.url[7:]}/acme", code=2).stderr
    lab.faults[1] = [(200, {}, json.dumps([{"path_with_namespace": "renamed/a"}]).encode())]
    assert "by its current name" in group(code=2).stderr
    assert "gitea.api_url is not set" in org("--forge", "gitea", code=2).stderr


@pytest.mark.parametrize("table", ["gitlab", "gitea"])
@pytest.mark.parametrize("line", ['api_url = "http://127.0.0.1:1"', 'token_env = "HOME"'])
def test_a_repos_own_config_cannot_say_where_a_token_goes(table, line):
    Path("tffacts.toml").write_text(f"[{table}]\n{line}\n")
    assert "names a host or a credential" in tffacts("scan", ".", code=2).stderr

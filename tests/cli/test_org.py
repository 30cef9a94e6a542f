"""`org` night after night: the cache, filters, credentials and shards."""

import os
import shutil
from pathlib import Path

import pytest

from tests.cli.org_runs import CHANGED, FILES, add, configure, facts, org, seed, statuses, stored
from tests.cli.org_runs import hub as hub


def test_only_a_new_commit_a_changed_setting_or_no_cache_rescans(hub):
    same, _ = add(hub, "same", "pushed", topics=["team-web"])
    add(hub, "old", archived=True)
    add(hub, "off", disabled=True)
    hub.add("acme/docs", {"README.md": "Hello"})
    hub.add("acme/new")
    assert org("--strict").stdout.endswith("2 scanned, 2 without Terraform, 2 filtered out.\n")
    assert facts("same")["owners"] == ["web"]

    same.topics = ["team-data"]
    head = hub.push("acme/pushed", CHANGED)
    hub.requests.clear()
    assert org().stdout.splitlines() == [
        "acme/pushed: 1 module, 0 roots",
        "acme: 1 scanned, 1 cached, 2 without Terraform, 2 filtered out.",
    ]
    assert {request.subject for request in hub.requests if request.kind == "git"} == {"acme/pushed"}
    assert (facts("same")["topics"], facts("same")["owners"]) == (["team-data"], ["data"])
    assert facts("pushed")["commit"] == head
    assert statuses() == {
        "same": "cached",
        "pushed": "scanned",
        "docs": "empty",
        "new": "empty",
        "old": "filtered",
        "off": "filtered",
    }

    org("--no-cache", "--name", "same")
    assert statuses()["same"] == "scanned"
    configure(hub.config(), "[scan]\nopentofu = true")
    org("--name", "same")
    assert statuses()["same"] == "scanned"


def test_a_thousand_unchanged_repos_cost_few_requests_and_no_git(hub):
    add(hub, "a")
    org()
    seed(*(repo.name for repo in add(hub, *range(999))))
    hub.properties_in_listing = False
    hub.requests.clear()
    assert org(env={"PATH": ""}).stdout == "acme: 1,000 cached.\n"
    assert hub.count() <= 40
    assert hub.count("git") == 0


def test_a_dry_run_explains_repeated_filters_and_touches_nothing(hub):
    add(hub, "api", "docs", topics=["tf"], properties={"tier": "1"})
    add(hub, "web-a", topics=["iac"], properties={"tier": "2"})
    add(hub, "web-b", topics=["tf"], properties={"tier": "3"})
    add(hub, "web-c")
    flags = "--name api --name web-* --topic tf --topic iac --property tier=1 --property tier=2"
    assert org("--dry-run", *flags.split()).stdout.splitlines() == [
        "scan  acme/api",
        "scan  acme/web-a",
        "skip  acme/docs: name is not api or web-*",
        "skip  acme/web-b: no property tier=1 or 2",
        "skip  acme/web-c: no topic tf or iac",
        "acme: would scan 2 of 5 repos.",
    ]
    assert not Path("facts").exists()
    assert hub.count("git", "graphql") == 0


def test_an_app_gets_a_token_for_each_org(hub):
    add(hub, "a")
    hub.add("beta/b", FILES)
    configure(hub.app_config())
    org("beta", "--strict", env=hub.app_env | {"GITHUB_TOKEN": ""})
    assert set(stored()) == {"acme__a.json", "beta__b.json"}
    assert {grant.owner for grant in hub.issued.values()} == {"acme", "beta"}


def test_three_shards_merge_into_the_whole(hub):
    add(hub, *"abcdeH")
    add(hub, "old", archived=True)
    org("--out", "whole")
    parts = []
    for index in "123":
        org("--shard", f"{index}/3", "--out", index)
        shutil.copytree(index, "facts", dirs_exist_ok=True)
        parts.append(list(statuses(index)))
    assert all(parts)
    assert sorted(name for part in parts for name in part) == sorted(statuses("whole"))
    assert stored() == stored("whole")
    assert len(list(Path("facts/meta").iterdir())) == 3


def test_only_abandoned_temporary_files_are_swept(hub):
    add(hub, "old", archived=True)
    Path("facts/meta").mkdir(parents=True)
    for name in (".tffacts-0a.tmp", "meta/.tffacts-0b.tmp", "mine.tmp"):
        Path("facts", name).touch()
        os.utime(Path("facts", name), (0, 0))
    Path("facts/.tffacts-0c.tmp").touch()
    org()
    assert {path.name for path in Path("facts").rglob("*.tmp")} == {"mine.tmp", ".tffacts-0c.tmp"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--prune --name a", "--prune can't be used with"),
        ("--prune --shard 1/2", "--prune can't be used with"),
        ("--scheduler=", "--scheduler is empty"),
        ("--shard 0/2", "I from 1 to N"),
        ("--property tier", "is not K=V"),
        ("--out config.toml", "is not a directory"),
    ],
)
def test_bad_usage_is_refused_before_any_request(hub, flags, message):
    assert message in org(*flags.split(), code=2).stderr
    assert hub.requests == []

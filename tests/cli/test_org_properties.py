"""`org` with credentials that may not read the org's custom properties all at once."""

import os

import pytest

from tests.cli.org_runs import CHANGED, add, configure, facts, org, seed, statuses
from tests.cli.org_runs import hub as hub
from tests.github_server import BAD_GATEWAY, FORBIDDEN, answer, primary_limit, secondary_limit
from tests.harness import tffacts


def refuse(hub, fault=FORBIDDEN):
    hub.properties_in_listing = False
    hub.fail(fault, on="properties")
    hub.requests.clear()


def asked(hub):
    names = [request.subject for request in hub.requests if request.kind == "repo_properties"]
    hub.requests.clear()
    return names


def on_day(number):
    return {"SOURCE_DATE_EPOCH": str(int(os.environ["SOURCE_DATE_EPOCH"]) + number * 86_400)}


@pytest.mark.parametrize("status", [403, 404])
def test_each_repo_is_asked_instead_and_a_rate_limit_is_waited_out(hub, status):
    [repo] = add(hub, "a", properties={"owner": "core", "env": ["dev", "prod"], "unset": None})
    add(hub, "old", archived=True)
    refuse(hub, answer(status, {"message": "No"}))
    hub.fail(secondary_limit(), on="repo_properties", times=1)
    assert "read repo by repo" in org().stderr
    assert facts("a")["properties"] == {"env": "dev,prod", "owner": "core"}
    assert facts("a")["owners"] == ["core"]
    assert asked(hub) == ["acme/a", "acme/a"]

    repo.properties = {}
    org()
    assert (facts("a")["properties"], facts("a")["owners"]) == ({}, ["unowned"])


def test_unchanged_repos_take_turns_and_a_changed_one_is_always_asked(hub):
    add(hub, "a")
    org()
    seed(*(repo.name for repo in add(hub, *range(18))))
    hub.add("acme/empty")
    org()
    for repo in hub.repos:
        repo.properties = {"owner": "core"}
    refuse(hub)
    org()
    first = asked(hub)
    org(env=on_day(1))
    second = asked(hub)
    assert (len(first), len(second)) == (10, 10)
    assert {facts(name)["owners"][0] for name in statuses()} == {"core"}

    pushed = min(second)
    hub.push(pushed, CHANGED)
    org()
    assert sorted(asked(hub)) == sorted([*first, pushed])
    org("--no-cache", "--name", "1*", "--name", "a", "--name", "empty")
    assert len(asked(hub)) == 11


@pytest.mark.parametrize("fault", [FORBIDDEN, BAD_GATEWAY], ids=["refused", "outage"])
def test_properties_that_were_never_read_stay_due(hub, fault):
    add(hub, *range(24), properties={"owner": "core"})
    add(hub, "bare")
    refuse(hub, fault)
    hub.fail(FORBIDDEN, on="repo_properties")
    for day in range(2):
        org(env=on_day(day))
        assert all(facts(name)["details"]["properties_unread"] for name in statuses())
    tffacts("validate", "facts/acme__bare.json")

    hub.heal()
    refuse(hub)
    assert org(env=on_day(2)).stdout == "acme: 25 cached.\n"
    assert len(asked(hub)) == 25
    assert {facts(number)["owners"][0] for number in range(24)} == {"core"}
    assert not any("properties_unread" in facts(name)["details"] for name in statuses())
    org(env=on_day(3))
    assert len(asked(hub)) <= 10


def test_repos_that_never_answer_do_not_stop_the_asking_for_others(hub):
    add(hub, "a")
    org()
    seed(*(repo.name for repo in add(hub, *(f"m{number}" for number in range(40)))))
    refuse(hub)
    for repo in add(hub, *"bcde"):
        hub.fail(FORBIDDEN, on="repo_properties", repo=repo.name)
    org()
    add(hub, "z", properties={"owner": "core"})
    org("--jobs", "1")
    assert facts("z")["owners"] == ["core"]


def test_a_thousand_unchanged_repos_still_cost_few_requests(hub):
    add(hub, "a")
    org()
    seed(*(repo.name for repo in add(hub, *range(999))))
    configure(hub.app_config())
    refuse(hub)
    assert org(env=hub.app_env | {"PATH": ""}).stdout == "acme: 1,000 cached.\n"
    assert (hub.count("repo_properties"), hub.count("git")) == (10, 0)
    assert hub.count() <= 40


def test_a_filter_asks_once_for_each_repo_that_it_decides(hub):
    add(hub, "web-a", properties={"tier": "1"})
    add(hub, "web-b", "api", properties={"tier": "2"})
    refuse(hub)
    org("--name", "web-*", "--property", "tier=1")
    assert statuses() == {"web-a": "scanned", "web-b": "filtered", "api": "filtered"}
    assert asked(hub) == ["acme/web-a", "acme/web-b"]


@pytest.mark.parametrize(("fault", "requests"), [(FORBIDDEN, 3), (primary_limit(7200), 1)])
def test_asking_stops_when_it_is_no_use_and_the_last_known_ones_stay(hub, fault, requests):
    add(hub, *"abcde", properties={"owner": "core"})
    org()
    hub.push("acme/a", CHANGED)
    refuse(hub)
    hub.fail(fault, on="repo_properties")
    assert org("--strict").stderr.count("are unknown") == 1
    assert len(asked(hub)) == requests
    for name in "abcde":
        assert (facts(name)["properties"], facts(name)["owners"]) == ({"owner": "core"}, ["core"])
    assert "can't be applied" in org("--property", "owner=core", code=2).stderr


@pytest.mark.parametrize("env", [{}, {"GITHUB_TOKEN": ""}])
def test_no_repo_is_asked_in_an_outage_or_without_a_token(hub, env):
    add(hub, "a", private=False)
    refuse(hub, FORBIDDEN if env else BAD_GATEWAY)
    assert "The custom properties of acme are unknown." in org(env=env).stderr
    assert asked(hub) == []

"""`org --prune` removes what is gone or renamed, and keeps what may only be hidden."""

import json
from pathlib import Path

import pytest

from tests.cli.org_runs import CHANGED, FILES, add, configure, org, report, seed, statuses, stored
from tests.cli.org_runs import hub as hub
from tests.github_server import BAD_GATEWAY, FORBIDDEN, answer
from tests.harness import tffacts


def test_prune_removes_only_this_orgs_gone_and_renamed_repos(hub):
    add(hub, "a", "cased", "broken")
    add(hub, "old", archived=True)
    org()
    kept = ["acme__x/y", "acme-corp/y", "acme/group/y", "acme/old"]
    seed(*kept, "acme/gone", "ACME/gone__too")
    Path("facts/acme__notes.json").write_text("[]")
    hub.find("acme/cased").name = "acme/Cased"
    hub.push("acme/broken", CHANGED)
    hub.fail(BAD_GATEWAY, on="git", repo="acme/broken")

    before = stored()
    assert "prune acme/gone: gone or renamed" in org("--prune", "--dry-run").stdout
    assert stored() == before

    assert "acme/gone: removed" in org("--prune").stdout
    left = [*kept, "acme/a", "acme/Cased", "acme/broken", "acme/notes"]
    assert {name.lower() for name in stored()} == {
        f"{name.replace('/', '__').lower()}.json" for name in left
    }
    assert len(stored()) == len(left)
    assert {"acme/gone", "ACME/gone__too"} <= set(report()["pruned"])


def test_without_a_token_git_gives_the_heads_and_nothing_is_pruned(hub):
    add(hub, "a", private=False)
    add(hub, "private")
    org()
    hub.requests.clear()
    for _ in range(2):
        done = org("--prune", env={"GITHUB_TOKEN": ""})
        assert (
            "--prune keeps the facts of acme/private: a repo that the token can't see"
            in done.stderr
        )
    assert statuses() == {"a": "cached"}
    assert len(stored()) == 2
    assert not any("Authorization" in request.headers for request in hub.requests)


def test_a_public_org_is_pruned_without_a_token_and_aggregate_counts_the_run(hub):
    add(hub, "a", "gone", private=False)
    add(hub, "old", private=False, archived=True)
    org()
    hub.delete("acme/gone")
    org("--prune", env={"GITHUB_TOKEN": ""})
    assert set(stored()) == {"acme__a.json"}

    tffacts("aggregate", "--sink", "json")
    series = json.loads(Path("metrics/metrics.json").read_bytes())["series"]
    counts = {s["labels"]["status"]: s["value"] for s in series if s["name"] == "tf_scan_repos"}
    assert counts == {"scanned": 0, "cached": 1, "empty": 0, "failed": 0, "filtered": 1}


def test_credentials_for_selected_repos_prune_nothing(hub):
    add(hub, "a", "unseen")
    org()
    hub.hide("acme/unseen")
    assert "the token sees only 1 of its 2 private repos" in org("--prune").stderr
    configure(hub.app_config())
    hub.selection, hub.counts_private = "selected", False
    assert "installed on selected repos only" in org("--prune", env=hub.app_env).stderr
    assert len(stored()) == 2


@pytest.mark.parametrize("private", [True, False])
def test_with_no_count_a_token_prunes_a_few_missing_repos(hub, private):
    add(hub, "a", "gone", private=private)
    hub.counts_private = False
    org()
    hub.delete("acme/gone")
    org()
    org("--prune")
    assert set(stored()) == {"acme__a.json"}


def test_with_no_count_a_token_keeps_many_missing_repos_and_an_app_prunes_them(hub):
    add(hub, "a", "old")
    hub.counts_private = False
    org()
    seed(*(f"acme/unseen{number}" for number in range(7)))
    hub.rename("acme/old", "acme/new")
    assert "prune acme/unseen" not in org("--prune", "--dry-run").stdout
    warning = org("--prune").stderr
    assert "acme/unseen4 and 2 more: a repo that the token can't see" in warning
    assert "7 are missing at once" in warning
    assert report()["pruned"] == ["acme/old"]

    configure(hub.app_config())
    org("--prune", env=hub.app_env)
    assert set(stored()) == {"acme__a.json", "acme__new.json"}


@pytest.mark.parametrize("has_namesake", [False, True])
def test_a_renamed_repo_keeps_its_facts_until_its_new_name_is_scanned(hub, has_namesake):
    add(hub, "a", "old", "gone", "shelved")
    org()
    if has_namesake:
        seed("acme/new")
    hub.delete("acme/gone")
    hub.find("acme/shelved").archived = True
    hub.rename("acme/shelved", "acme/attic")
    hub.rename("acme/old", "acme/new")
    hub.push("acme/new", CHANGED)
    hub.fail(BAD_GATEWAY, on="git")
    assert "acme/old: its new name, acme/new, is not scanned yet" in org("--prune").stderr
    assert report()["pruned"] == ["acme/gone", "acme/shelved"]

    hub.heal()
    org("--prune")
    assert set(stored()) == {"acme__a.json", "acme__new.json"}


def test_a_transfer_waits_for_its_scan_only_within_the_runs_orgs(hub):
    add(hub, "a", "moved", "sold")
    hub.add("beta/b", FILES)
    org("beta")
    hub.rename("acme/moved", "beta/moved")
    hub.rename("acme/sold", "other/sold")
    hub.fail(BAD_GATEWAY, on="git")
    org("beta", "--prune")
    assert set(stored()) == {"acme__a.json", "acme__moved.json", "beta__b.json"}

    hub.heal()
    for _ in range(2):
        org("beta", "--prune")
    assert set(stored()) == {"acme__a.json", "beta__moved.json", "beta__b.json"}


@pytest.mark.parametrize(
    ("fault", "names_are_known"), [(FORBIDDEN, True), (BAD_GATEWAY, True), (FORBIDDEN, False)]
)
def test_a_transfer_to_an_org_that_could_not_be_listed_waits(hub, fault, names_are_known):
    add(hub, "a", "b", "gone")
    org()
    hub.delete("acme/gone")
    hub.rename("acme/b", "Other/b")
    hub.fail(fault, on="repos", repo="Other")
    if not names_are_known:
        hub.fail(FORBIDDEN, on="graphql")
    assert "prune acme/b" not in org("other", "--prune", "--dry-run", code=3).stdout
    assert "keeps the facts of acme/b" in org("other", "--prune", code=3).stderr
    assert "acme__b.json" in stored()
    assert ("acme__gone.json" not in stored()) == names_are_known

    hub.heal()
    for _ in range(2):
        org("other", "--prune")
    assert set(stored()) == {"acme__a.json", "Other__b.json"}


@pytest.mark.parametrize("has_token", [True, False])
def test_where_renames_are_unknown_any_failed_first_scan_may_be_one(hub, has_token):
    add(hub, "a", "old", private=False)
    org()
    hub.rename("acme/old", "acme/new")
    hub.fail(FORBIDDEN, on="graphql")
    hub.fail(BAD_GATEWAY, on="git", repo="acme/new")
    done = org("--prune", env={} if has_token else {"GITHUB_TOKEN": ""})
    assert "keeps the facts of acme/old: acme/new is not scanned yet" in done.stderr
    assert "acme__old.json" in stored()


def test_a_repo_that_the_listing_missed_is_kept(hub):
    add(hub, "a", "missed", private=False)
    org()
    hub.fail(answer(200, [{"full_name": "acme/a", "private": False}]), on="repos")
    assert (
        "acme/missed: GitHub did not list it, but says that it still exists"
        in org("--prune").stderr
    )
    assert len(stored()) == 2

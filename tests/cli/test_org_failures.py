"""`org` when GitHub, the disk or the run itself fails: a clear end, and no facts lost."""

import base64
import json
import os
import random
import signal
import time
from pathlib import Path

import psutil
import pytest

from tests.cli.org_runs import (
    CHANGED,
    add,
    configure,
    org,
    report,
    started,
    statuses,
    stored,
    until,
)
from tests.cli.org_runs import hub as hub
from tests.github_server import BAD_GATEWAY, HANG, graphql_limit, secondary_limit
from tests.harness import tffacts, write_tree


def test_a_bad_token_or_org_is_bad_input_unless_another_org_works(hub):
    add(hub, "a")
    assert "no organisation or user typo" in tffacts("org", "typo", code=2).stderr
    assert not Path("facts").exists()

    tffacts("org", "typo", "acme", "ACME", code=3)
    assert statuses() == {"a": "scanned"}
    assert len(list(Path("facts/meta").iterdir())) == 1

    before = stored()
    done = org("--prune", env={"GITHUB_TOKEN": "ghp_expired"}, code=2)
    assert "GITHUB_TOKEN is wrong or has expired" in done.stderr
    assert "wrong or has expired" in report()["listing_error"]
    assert stored() == before


def test_a_failed_repo_keeps_its_facts_stops_no_other_and_leaks_no_token(hub):
    add(hub, "a", "broken", "deleted")
    org()
    before = stored()
    hub.push("acme/broken", CHANGED)
    hub.fail(BAD_GATEWAY, on="git", repo="acme/broken")
    hub.fail(lambda _: hub.delete("acme/deleted"), on="graphql", times=1)
    done = org("--prune", env={"GIT_TRACE": "1", "GIT_CURL_VERBOSE": "1"})
    written = [path.read_text() for path in Path("facts").rglob("*.json")]
    assert not _holds_token("".join([done.stdout, done.stderr, *written]), hub)
    assert "error: acme/deleted: it was deleted" in done.stderr
    assert "acme: 1 cached, 2 failed." in done.stdout
    assert "502" in report()["repos"][1]["reason"]
    org("--strict", code=3)
    org("--name", "broken", code=3)
    assert stored() == before


def test_a_url_that_is_not_found_gets_a_cure(hub):
    done = tffacts("scan", f"{hub.url}/acme/typo.git", code=3)
    assert "typo.git was not found. Check the name" in done.stderr


def test_a_listing_that_breaks_off_scans_what_it_has_and_prunes_nothing(hub):
    add(hub, "a")
    add(hub, *range(120), archived=True)
    add(hub, "z")
    write_tree(
        "facts", {"acme__z.json": '{"schema_version": 2, "repo": "acme/z", "scanned_at": ""}'}
    )
    hub.fail(BAD_GATEWAY, on="repos", page=2)
    done = org("--prune", code=3)
    assert "error: acme could not be listed in full: GitHub answered 502" in done.stderr
    assert "--prune removes no facts of acme: the listing is incomplete." in done.stderr
    assert statuses()["a"] == "scanned"
    assert "acme__z.json" in stored()


def test_rate_limits_are_waited_out_and_git_makes_up_for_a_partial_answer(hub):
    add(hub, "a")
    add(hub, "b", graphql_error="FORBIDDEN")
    hub.fail(secondary_limit(), on="repos", times=1)
    hub.fail(graphql_limit(), on="graphql", times=1)
    assert org().stderr.count("rate limit is reached") == 2
    assert statuses() == {"a": "scanned", "b": "scanned"}


@pytest.mark.parametrize("kind", ["repos", "git"])
def test_a_server_that_hangs_is_given_up_on(hub, kind):
    add(hub, "a")
    configure(hub.config(), "[scan]\ntimeout_seconds = 1")
    hub.fail(HANG, on=kind)
    assert " 1 s" in org(code=3).stderr


def test_a_full_disk_ends_the_run_with_the_facts_whole(hub):
    resource = pytest.importorskip("resource")
    repo, _ = add(hub, "a", "b")
    org()
    repo.topics = ["new"]
    before = stored()
    done = org(code=3, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400, 400)))
    assert done.stderr.count("can't be written") == 1
    assert stored() == before
    assert not list(Path("facts").glob(".*"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_git_which_never_had_the_token_as_an_argument(hub, number, monkeypatch):
    add(hub, "a", "b")
    Path("scratch").mkdir()
    monkeypatch.setenv("TMPDIR", os.path.abspath("scratch"))
    hub.fail(HANG, on="git")
    with started() as run:
        until(lambda: hub.count("git") == 2)
        children = psutil.Process(run.pid).children(recursive=True)
        arguments = " ".join(word for child in children for word in child.cmdline())
        run.send_signal(number)
        assert "Traceback" not in run.communicate(timeout=20)[1]
        assert run.returncode == 130
        until(lambda: not any(map(_is_alive, children)), seconds=5)
    assert "fetch" in arguments
    assert not _holds_token(arguments, hub)
    assert not list(Path("scratch").iterdir())


def test_a_run_killed_at_random_moments_resumes_to_the_same_facts(hub, monkeypatch):
    add(hub, *range(6))
    Path("scratch").mkdir()
    monkeypatch.setenv("TMPDIR", os.path.abspath("scratch"))
    org("--out", "clean")
    moments = random.Random(7)
    for _ in range(3):
        target = len(hub.requests) + moments.randrange(6, 18)
        with started("--jobs", "1") as run:
            until(lambda n=target: len(hub.requests) >= n or run.poll() is not None)
            time.sleep(moments.random() / 20)
            run.kill()
        assert all(json.loads(text)["modules"] for text in stored().values())
    finished = len(stored())
    org("--strict")
    assert list(statuses().values()).count("cached") == finished
    assert stored() == stored("clean")


def _is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _holds_token(text, hub):
    basic = base64.b64encode(f"x-access-token:{hub.token}".encode()).decode()
    return hub.token in text or basic in text

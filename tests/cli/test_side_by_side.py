"""Runs that share a facts directory, lose their reader or can't write."""

import contextlib
import json
import os
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from scanner.cli.app import COMMANDS
from scanner.files.locking import locked
from tests import builders
from tests.cli.org_runs import FILES, add, configure, report, stored
from tests.cli.org_runs import hub as hub
from tests.harness import COMMAND, PROJECT, tffacts, write_tree
from tests.lookups.running import SNAPSHOT, call
from tests.registry_server import registry, releases_config

SAMPLES = PROJECT / "tests" / "data" / "formats" / "0.1.0" / "facts"
INPUTS = {
    "repo/main.tf": "",
    "plan.json": '{"format_version": "1.2", "planned_values": {}, "resource_changes": []}',
    "a.tfstate": '{"version": 4, "serial": 1, "lineage": "a", "resources": []}',
}
WRITERS = {
    "scan": "repo --repo acme/infra",
    "org": "acme",
    "releases": "--refresh",
    "aggregate": "--out facts",
    "bundle": "plan.json --path repo --out facts/meta/bundle.json",
    "providers": "a.json --as acme/a@1.0.0",
}
READERS = {
    "explain": "acme/infra",
    "who-uses": "acme/vpc/aws",
    "expand": "repo",
    "diff": "facts facts",
    "state": "a.tfstate --repo acme/infra --module live",
    "validate": "facts",
    "query": "select(1)",
    "impact": "github.com/acme/queue repo --to repo",
    "bump": "github.com/acme/queue repo --to v2.0.0",
}

posix = pytest.mark.skipif(os.name != "posix", reason="needs flock and resource limits")


def start(line, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    return subprocess.Popen([*COMMAND, *line.split()], **pipes | options)


def finish(*runs):
    for run in runs:
        errors = run.communicate(timeout=120)[1]
        assert run.returncode == 0, errors


def write_schema(name):
    schemas = {f"registry.terraform.io/acme/{name}": {"resource_schemas": {}}}
    document = {"format_version": "1.0", "provider_schemas": schemas}
    Path(f"{name}.json").write_text(json.dumps(document))


def everything():
    return {path: path.read_bytes() for path in Path("facts").rglob("*") if path.is_file()}


@pytest.fixture
def workplace(hub):
    """All that each command needs, with every host on loopback."""
    shutil.copytree(SAMPLES, "facts")
    write_tree(".", INPUTS)
    write_schema("a")
    add(hub, "new")
    with registry() as server:
        configure(hub.config(), releases_config(server.url))
        yield


@pytest.mark.parametrize("command", COMMANDS)
def test_a_closed_pipe_changes_no_outcome(workplace, command):
    before = everything()
    reader, writer = os.pipe()
    os.close(reader)
    run = start(f"{command} {(WRITERS | READERS)[command]}", stdout=writer, stderr=writer)
    os.close(writer)
    finish(run)
    assert (everything() != before) == (command in WRITERS)


@posix
@pytest.mark.parametrize("command", ["scan", "releases", "aggregate", "bundle", "providers"])
def test_a_write_that_is_cut_short_loses_nothing(workplace, command):
    """A limit on the size of files stands in for a full disk."""
    import resource

    before = everything()
    done = tffacts(
        command,
        *WRITERS[command].split(),
        code=3,
        env={"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64)),
    )
    assert "Free some space" in " ".join(done.stderr.split())
    assert everything() == before


def test_scans_and_reports_share_a_directory(hub):
    names = [f"r{number}" for number in range(4)]
    add(hub, *names)
    tffacts("scan", write_tree("repo", FILES), "--repo", "acme/r0")
    lines = ["org acme", "org acme", "scan repo --repo acme/r0", "aggregate --sink json"]
    finish(*[start(line) for line in lines])
    assert sorted(stored()) == [f"acme__{name}.json" for name in names]
    assert len(report()["repos"]) == len(names)
    tffacts("validate", *everything())


@posix
def test_two_releases_runs_keep_both_answers():
    both_asked = threading.Barrier(2, timeout=60)

    def answer(stream):
        both_asked.wait()
        stream.write(b'HTTP/1.0 200 OK\r\n\r\n{"modules": [{"versions": [{"version": "1.0.0"}]}]}')

    for name in "ab":
        module = builders.module(".", module_calls=[call(f"acme/{name}/aws")])
        builders.write_facts(builders.repo(f"acme/{name}", module))
    with registry(answers={f"/v1/modules/acme/{n}/aws/versions": answer for n in "ab"}) as server:
        configure(releases_config(server.url))
        finish(*[start(f"releases facts/acme__{n}.json --config config.toml") for n in "ab"])
    found = json.loads(SNAPSHOT.read_bytes())["releases"]
    assert [each["versions"] for each in found if each["kind"] == "module"] == [["1.0.0"]] * 2


@posix
def test_two_providers_runs_wait_their_turn_and_keep_both_schemas():
    snapshot = Path("facts/meta/providers.json")
    for name in "ab":
        write_schema(name)
    with locked(snapshot.parent):
        runs = [start(f"providers {name}.json --as acme/{name}@1.0.0") for name in "ab"]
        with contextlib.suppress(subprocess.TimeoutExpired):
            runs[0].wait(2)
        assert not snapshot.exists()
    finish(*runs)
    assert len(json.loads(snapshot.read_bytes())["providers"]) == 2

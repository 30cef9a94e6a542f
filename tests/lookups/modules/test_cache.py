"""What is fetched again and what is not, and a cache that was left in a bad way."""

import os
import subprocess
import threading
from functools import partial
from pathlib import Path
from unittest import mock

import pytest

from scanner.workflows.expand import ExpandJob, ExpandRequest
from scanner.workflows.inputs.config_file import load_config
from tests.git_server import serving
from tests.harness import COMMAND, checkout, commit, git
from tests.lookups.modules.running import (
    arguments,
    calls,
    configure,
    expand_here,
    located,
    module,
    ok,
    package,
    read,
    released,
    use,
    zipped,
)
from tests.registry_server import registry
from tests.servers import eventually, write_answer

API = "/v1/modules/acme/net/aws"


@pytest.fixture
def index():
    with registry({"acme/net/aws": ["1.0.0"]}) as server:
        configure(server.url)
        yield server


def publish(server, *versions):
    listed = ", ".join(f'{{"version": "{each}"}}' for each in versions)
    server.answers[f"{API}/versions"] = ok(f'{{"modules": [{{"versions": [{listed}]}}]}}'.encode())
    for each in versions:
        server.answers[f"{API}/{each}/download"] = located(f"/net-{each}.zip")
        server.answers[f"/net-{each}.zip"] = ok(zipped(package(each)))


def start():
    command, env = [*COMMAND, *arguments("--fetch")], os.environ | {"TFFACTS_CACHE": "cache"}
    return subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True)


def asked(server, path):
    return sum(path in request.path for request in server.seen)


def test_only_what_can_move_is_resolved_again(tmp_path, index):
    repo = released(tmp_path / "git/acme/net.git", "v1.0.0")
    first = git(repo, "rev-parse", "HEAD")
    publish(index, "1.0.0")
    fixed = {
        "tag": "github.com/acme/net?ref=v1.0.0",
        "same_tag": "git::https://github.com/acme/net.git//modules/sub?ref=v1.0.0",
        "commit": f"github.com/acme/net?ref={first}",
        "exact": ("acme/net/aws", "= 1.0"),
        "unit": "tfr:///acme/net/aws//modules/sub?version=v1.0.0",
    }
    moving = {
        "branch": "github.com/acme/net?ref=main",
        "range": ("acme/net/aws", "~> 1.0"),
        "latest": "tfr://registry.terraform.io/acme/net/aws",
    }
    with serving(tmp_path / "git") as hub:
        configure(index.url, mirrors={"github.com": hub.url})
        use(**fixed, **moving)
        absent = expand_here()
        assert not (hub.seen or index.seen or Path("cache").exists())
        assert len(absent.undecided) == 8 and not absent.problems
        assert "which is not in the cache. Run with --fetch" in absent.undecided["tag"]

        before = expand_here(fetch=True)
        assert sum(b"command=fetch" in request.body for request in hub.seen) == 2
        assert (asked(index, "/versions"), asked(index, ".zip")) == (1, 1)
        assert before.marks["unit"] == "1.0.0 sub"

        second = commit(repo, package("newer"))
        publish(index, "1.0.0", "1.1.0")
        hub.seen.clear(), index.seen.clear()
        assert expand_here().text == before.text
        use(**fixed)
        assert len(expand_here(fetch=True).marks) == 5
        assert not (hub.seen or index.seen)

        use(**fixed, **moving)
        after = expand_here(fetch=True)
    assert after.marks == before.marks | {"branch": "newer", "range": "1.1.0", "latest": "1.1.0"}
    assert after.versions["branch"] == f"main at {second[:12]}"


def test_packages_come_side_by_side_and_a_computed_source_when_it_is_known(index):
    together = threading.Barrier(2, timeout=20)

    def meeting(mark):
        def answer(stream):
            together.wait()
            write_answer(stream, ok(zipped(module(mark))))

        return answer

    web = "https://github.com/acme/net/archive"
    outer = calls(b=f"{web}/b.zip", local="./local")
    index.answers = {
        "/acme/net/archive/a.zip": ok(
            zipped({"main.tf": outer, "local/main.tf": calls(c=f"{web}/c.zip")})
        ),
        "/acme/net/archive/b.zip": meeting("b"),
        "/acme/net/archive/c.zip": meeting("c"),
        "/acme/net/archive/d.zip": ok(zipped(module("d"))),
    }
    root = use(a=f"{web}/a.zip", d=f"{web}/${{local.name}}.zip")
    (root / "locals.tf").write_text('locals {\n  name = "d"\n}\n')
    assert expand_here(fetch=True).marks == {"a.b": "b", "a.local.c": "c", "d": "d"}


def test_the_sources_of_stacks_and_of_units_come_side_by_side(index):
    def meeting(**packages):
        together = threading.Barrier(len(packages), timeout=20)

        def answer(files, stream):
            together.wait()
            write_answer(stream, ok(zipped(files)))

        return {f"/{name}.zip": partial(answer, files) for name, files in packages.items()}

    def url(name):
        return f"https://github.com/{name}.zip"

    def unit(source, more=""):
        return f'terraform {{\n  source = "{source}"\n}}\n{more}'

    needs = 'dependency "it" {\n  config_path = "../../../other"\n}\n'
    index.answers = {
        **meeting(u1={"terragrunt.hcl": unit(url("a"), needs)}, u2={"terragrunt.hcl": ""}),
        **meeting(a={"main.tf": calls(d=url("d"), e=url("e"))}, b=module("b"), c=module("c")),
        **meeting(d=module("d"), e=module("e")),
    }
    blocks = (f'unit "{n}" {{\n  source = "{url(n)}"\n  path = "{n}"\n}}\n' for n in ("u1", "u2"))
    files = {
        "live/terragrunt.stack.hcl": "".join(blocks),
        "live/local/terragrunt.hcl": unit("../../wrapper"),
        "wrapper/main.tf": calls(b=url("b")),
        "other/terragrunt.hcl": unit(url("c")),
    }
    live, shown = checkout(Path("repo"), files) / "live", []
    with mock.patch.dict(os.environ, TFFACTS_CACHE="cache"):
        job = ExpandJob(ExpandRequest(live, fetch=True), load_config(Path("config.toml")))
        job.fetch(lambda *progress: shown.append(progress))
        roots = job.expansion(lambda _: None).roots
    marks = [each.values["input"]["mark"] for root in roots for each in root.instances]
    assert (marks, shown[-1]) == (["d", "e", "b"], (7, 7))


def test_a_run_is_killed_while_two_others_wait_for_the_same_package(index):
    publish(index, "1.0.0")
    whole, killed = index.answers["/net-1.0.0.zip"], threading.Event()

    def half(stream):
        write_answer(stream, (200, {"Content-Length": len(whole[2])}, whole[2][:100]))
        stream.flush()
        killed.wait(60)

    index.answers["/net-1.0.0.zip"] = half
    use(net=("acme/net/aws", "1.0.0"))
    with start() as first:
        eventually(lambda: asked(index, ".zip"))
        index.answers["/net-1.0.0.zip"] = whole
        with start() as second, start() as third:
            assert "is not in the cache" in expand_here().undecided["net"]
            first.kill()
            killed.set()
            outputs = [each.communicate(timeout=60)[0] for each in (second, third)]
    assert [read(each).marks for each in outputs] == [{"net": "1.0.0"}] * 2
    assert asked(index, ".zip") == 2


def test_damage_is_mended_and_a_cache_that_cannot_be_written_is_named(index):
    publish(index, "1.0.0", "1.1.0")
    use(a=("acme/net/aws", "1.0.0"), b=("acme/net/aws", "1.1.0"))
    whole = expand_here(fetch=True)
    cut, _ = Path("cache").rglob("files.zip")
    cut.write_bytes(cut.read_bytes()[:-30])
    left_over = cut.with_name(".tffacts-0.tmp")
    left_over.write_text("half")
    for path in Path("cache").rglob("resolution.json"):
        if cut.parent.name not in path.read_text():
            path.write_text('{"entry": ')
    assert len(expand_here().undecided) == 2
    assert expand_here(fetch=True).text == whole.text
    assert not left_over.exists()
    blocked = expand_here(fetch=True, cache="config.toml")
    assert "set TFFACTS_CACHE" in blocked.undecided["a"]

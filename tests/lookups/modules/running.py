"""Publish small modules, and run `expand` on calls of them with every default host on loopback."""

import io
import json
import os
import tarfile
import zipfile
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from scanner.output.formats.json_files import indented
from scanner.workflows.expand import ExpandJob, ExpandRequest
from scanner.workflows.inputs.config_file import load_config
from tests.harness import checkout, commit, git, tffacts, write_tree
from tests.registry_server import releases_config

MAIN = """resource "terraform_data" "it" {
  input = { mark = file("${path.module}/mark"), path = path.module }
}
"""


def module(mark, directory=""):
    """Give the files of a module that shows its mark and its `path.module`."""
    return {f"{directory}main.tf": MAIN, f"{directory}mark": mark}


def package(mark, top=""):
    return module(mark, top) | module(f"{mark} sub", f"{top}modules/sub/")


def released(path, *tags):
    """Make a repo with a commit for each tag, which is also its mark, and one more on main."""
    repo = checkout(path, {})
    for tag in tags:
        commit(repo, package(tag))
        git(repo, "tag", tag)
    commit(repo, package("main"))
    return repo


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(files, compression="gz", links=None):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content.encode()))
        for name, target in (links or {}).items():
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = tarfile.SYMTYPE, target
            archive.addfile(entry)
    return packed.getvalue()


def ok(body):
    return 200, {}, body


def located(location):
    return 204, {"X-Terraform-Get": location}, b""


def calls(**sources):
    """A source is its text, or that and a version."""
    blocks = []
    for name, source in sources.items():
        text, version = (source, None) if isinstance(source, str) else source
        constraint = f'  version = "{version}"\n' if version else ""
        blocks.append(f'module "{name}" {{\n  source = "{text}"\n{constraint}}}\n')
    return "".join(blocks)


def use(**sources):
    return write_tree("root", {"main.tf": calls(**sources)})


def configure(url, more="", **settings):
    Path("config.toml").write_text(releases_config(url, **settings) + more)


def arguments(*args):
    config = ["--config", "config.toml"] if Path("config.toml").exists() else []
    return ["expand", "root", "--format", "json", *config, *args]


def expand(*args, env=None):
    done = tffacts(*arguments(*args), env={"TFFACTS_CACHE": "cache", **(env or {})})
    return read(done.stdout, done.stderr)


def expand_here(fetch=False, replace=(), cache="cache"):
    """Do the same in this process, which spares the command's start."""
    config = load_config(Path("config.toml") if Path("config.toml").exists() else None)
    with mock.patch.dict(os.environ, TFFACTS_CACHE=cache):
        job = ExpandJob(ExpandRequest(Path("root"), fetch=fetch, replace=replace), config)
        job.fetch(lambda *_: None)
        return read(indented(job.expansion(lambda _: None)).decode())


def read(output, errors=""):
    """Each mapping is by a call's key, such as `a.inner`."""
    [root] = json.loads(output)["roots"]

    def key(address):
        return address.removesuffix(".terraform_data.it").replace("module.", "")

    inputs = {key(each["address"]): each["values"].get("input", {}) for each in root["instances"]}
    return SimpleNamespace(
        text=output + errors,
        marks={name: each.get("mark") for name, each in inputs.items()},
        paths={name: each.get("path") for name, each in inputs.items()},
        versions={key(each["address"]): each["version"] for each in root.get("calls", ())},
        undecided={key(e["address"]): f"{e['reason']}. {e['fix']}" for e in root["undecided"]},
        problems=[each["message"] for each in root["problems"]],
    )


def cached_bytes():
    """Give the cache's names and contents, unpacked."""
    found = []
    for path in Path("cache").rglob("*"):
        found.append(bytes(path))
        if path.suffix == ".zip":
            with zipfile.ZipFile(path) as archive:
                found += map(archive.read, archive.namelist())
        elif path.is_file():
            found.append(path.read_bytes())
    return b"\n".join(found)

"""Have `diff --base`, in-process, and a real plan judge many independent changes at once.

A case is its files before and after. To tffacts each is a root. To the real engine each is a
module of one root, called with what its terraform.tfvars holds, so one plan serves them all.
"""

import json
import re
import shutil
import subprocess
from collections import defaultdict

import msgspec

from scanner.workflows.diff.base import DiffRequest, diff_base
from tests.analysis.changes.reviewing import by_case, call
from tests.harness import checkout, program, write_tree

PROGRAMS = {"terraform": "terraform", "opentofu": "tofu"}
PROTECTED, REJECTED = {("fails", "prevent_destroy")}, {("fails", "invalid")}
PLANNED = ("create", "update", "replace", "destroy", "forget", "move")
_ACTIONS = {"delete": "destroy", "remove": "forget"}


def _side(cases, side):
    named = ((name, sides[side]) for name, sides in cases.items())
    return {
        f"{name}/{path}": text
        for name, code in named
        for path, text in ({"main.tf": code} if isinstance(code, str) else code).items()
    }


def _rewrite(directory, cases, side):
    for name in cases:
        shutil.rmtree(directory / name, ignore_errors=True)
    write_tree(directory, _side(cases, side))


def diffed(directory, cases, config="", **request):
    """Give each case's rows, as JSON has them."""
    repo = checkout(directory / "repo", _side(cases, 0))
    _rewrite(repo, cases, 1)
    file = write_tree(directory, {"config.toml": config}) / "config.toml"
    diff = diff_base(DiffRequest(repo, "HEAD", None, file, **request))
    return by_case(msgspec.to_builtins(diff.changes))


def foretold(rows):
    """Give what the rows say in the terms of `RealRoot.plan`."""
    if any(row["action"] == "invalid" for row in rows):
        return REJECTED
    if any("the plan will fail" in row["message"] for row in rows):
        return PROTECTED
    planned = (row for row in rows if row["action"] in PLANNED)
    return {(row["action"], address) for row in planned for address in row["instances"]}


def is_unsure(row):
    """A row that names no instances is about other inputs than those of the plan."""
    if row["action"] in PLANNED:
        return row["instances"] is None or row["message"].startswith("It may be updated")
    return row["action"] in ("may_replace", "undecided", "not_analysed")


class RealRoot:
    """It applies the old side of every case."""

    def __init__(self, directory, cases, engine, plugins=None):
        self._directory, self._engine, self._plugins = directory, engine, plugins
        self._cases = cases
        self._write(cases, 0)
        done = self._run("apply", "-auto-approve")
        assert done.returncode == 0, done.stderr

    def _run(self, *arguments):
        command = [program(PROGRAMS[self._engine]), *arguments, "-no-color"]
        return subprocess.run(command, cwd=self._directory, capture_output=True, encoding="utf-8")

    def _write(self, cases, side):
        _rewrite(self._directory, cases, side)
        for name in cases:
            tfvars = self._directory / name / "terraform.tfvars"
            text = call(name, tfvars.read_text() if tfvars.exists() else "", source=f"./{name}")
            (self._directory / f"{name}.tf").write_text(text)
        done = self._run(*(["init", f"-plugin-dir={self._plugins}"] if self._plugins else ["get"]))
        assert done.returncode == 0, done.stderr

    def plan(self, cases):
        """Give each case's actions and addresses. One that fails is set back, to plan the rest."""
        self._write(cases, 1)
        failed = {}
        while True:
            done = self._run("plan", "-json", "-refresh=false")
            lines = list(map(json.loads, done.stdout.splitlines()))
            if done.returncode == 0:
                return defaultdict(set, _actions(lines) | failed)
            errors = dict(sorted(_errors(lines), key=lambda error: error[1] == REJECTED))
            assert errors, done.stdout
            assert not errors.keys() & failed.keys(), done.stdout
            failed |= errors
            self._write({name: self._cases[name] for name in errors}, 0)


def _errors(lines):
    for line in lines:
        if line["@level"] == "error":
            error = line["diagnostic"]
            file = error.get("range", {}).get("filename")
            name = re.match(r"[\w-]+", file)[0] if file else _split(json.dumps(error))[0]
            yield name, PROTECTED if "prevent_destroy" in error["detail"] else REJECTED


def _split(address):
    return re.search(r"module\.([\w-]+)\.?(.*)", address).groups()


def _actions(lines):
    """An instance that leaves or moves is named by its old address, as in `diff`."""
    actions = defaultdict(set)
    for change in (line["change"] for line in lines if line["type"] == "planned_change"):
        name, new = _split(change["resource"]["addr"])
        _, old = _split(change.get("previous_resource", change["resource"])["addr"])
        action = _ACTIONS.get(change["action"], change["action"])
        if action in ("destroy", "forget"):
            actions[name].add((action, old))
        elif action != "read":
            actions[name] |= {("move", old)} if old != new else set()
            actions[name] |= {(action, new)} if action != "move" else set()
    return actions

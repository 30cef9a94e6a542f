"""Run the command and the real programs around it, and lay out files for them."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.forked import can_fork, run_forked

PROJECT = Path(__file__).resolve().parent.parent
COMMAND = [sys.executable, "-m", "scanner"]
_TIMEOUT = 120


def tffacts(*args, code=0, env=None, fresh=False, **options):
    """Run the command, and check its exit code and that it shows no traceback.

    Its process is a fork where that makes no difference. `fresh` asks for a new interpreter.
    """
    args, env = list(map(str, args)), {**os.environ, **(env or {})}
    if not fresh and can_fork(args, env, options):
        done = run_forked([*COMMAND, *args], env, _TIMEOUT, **options)
    else:
        options |= {"capture_output": True, "encoding": "utf-8", "timeout": _TIMEOUT}
        done = subprocess.run([*COMMAND, *args], env=env, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == code, done.stderr
    return done


def program(name):
    """Find a program. Without it the test is skipped, or fails in CI."""
    found = shutil.which(name)
    if found is None:
        _lacking(name)
    return found


def _lacking(what):
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    stop(f"{what} is not installed")


def write_tree(root, files):
    root = Path(root)
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def git(directory, *args):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    no_upkeep = ["-c", "maintenance.auto=false"]  # Else each commit starts one more process.
    command = [program("git"), *identity, *no_upkeep, "-C", str(directory), *map(str, args)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit(directory, files=None):
    """Commit everything in a checkout, and give the commit's id."""
    write_tree(directory, files or {})
    git(directory, "add", "--all", "--force")
    git(directory, "commit", "--quiet", "--allow-empty", "--message", "Change")
    return git(directory, "rev-parse", "HEAD")


def checkout(directory, files, origin=None):
    root = write_tree(directory, files)
    git(root, "init", "--quiet", "--initial-branch", "main")
    if origin:
        git(root, "remote", "add", "origin", origin)
    commit(root)
    return root


def scan(target, *args, config=None, **options):
    """Scan one repo and give its facts."""
    with tempfile.TemporaryDirectory() as scratch:
        if config is not None:
            Path(scratch, "config.toml").write_text(config, encoding="utf-8")
            args = (*args, "--config", Path(scratch, "config.toml"))
        tffacts("scan", target, "--out", Path(scratch, "facts"), *args, **options)
        [written] = Path(scratch, "facts").glob("*.json")
        return json.loads(written.read_bytes())


def provider_mirror():
    """Find the providers that conda-forge installs beside Terraform, as a filesystem mirror."""
    mirror = Path(program("terraform")).resolve().parent.parent / "plugins"
    wanted = ("helm", "local", "random", "tls")
    if not all(any(mirror.glob(f"*/hashicorp/{name}")) for name in wanted):
        _lacking(f"conda-forge's terraform with the providers {', '.join(wanted)}")
    return mirror

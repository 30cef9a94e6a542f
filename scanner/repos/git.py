"""The one place that runs git: with a time-out, and trusting nothing in the checkout."""

import os
import re
import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from scanner.errors import IncompleteError
from scanner.repos.stopping import kill_session, raise_if_stopping, stoppable

SCAN_TIMEOUT_KEY = "scan.timeout_seconds"

# The first to take settings from the environment, which keeps tokens out of its arguments.
_OLDEST_FOR_REMOTES = (2, 31)
_VERSION = re.compile(rb"git version (\d+)\.(\d+)")
_USER_IN_URL = re.compile(r"://(?:[^/@\s]*+@)++")

# git sets these for its hooks. They would point each command at the hook's repo.
_INHERITED = (
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
)
_RUN_NOTHING = (
    "--no-pager",
    "--no-optional-locks",
    "--no-replace-objects",
    "--literal-pathspecs",
    *("-c", "core.fsmonitor="),
    *("-c", f"core.hooksPath={os.devnull}"),
)
# A lazy fetch runs the checkout's own transport commands. Older gits know only the second setting.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
# Some of git's complaints are told apart by their words.
_IN_ENGLISH = {"LANGUAGE": "C", "LC_ALL": "C"}


class GitError(IncompleteError):
    """git is missing, failed or took too long."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class LocalRepo(NamedTuple):
    """A checkout or a bare repo, which is only ever read."""

    top: Path
    timeout: float
    bare: bool = False

    def ask(self, *args: str, inside: str = ".", stdin: bytes = b"") -> bytes:
        """Run a plumbing command in one of its directories, offline.

        Commands that compare the work tree (`status`, `diff`) run the repo's filters: use none.
        """
        # Naming the repo also reads one that another user owns, and stops git from moving on to
        # an enclosing repo when this one is corrupt.
        location = [f"--git-dir={self.top if self.bare else self.top / '.git'}"]
        if not self.bare:
            location += ["-C", str(self.top / inside), f"--work-tree={self.top}"]
        return run_git([*location, *args], _OFFLINE, self.timeout, stdin)


def run_git(
    args: Sequence[str],
    env: dict[str, str],
    timeout: float,
    stdin: bytes = b"",
    timeout_key: str = SCAN_TIMEOUT_KEY,
) -> bytes:
    """`timeout_key` is the config key that `timeout` came from."""
    if "GIT_CONFIG_COUNT" in env:
        _require_recent(timeout, timeout_key)
    with _start([*_RUN_NOTHING, *args], env) as process:
        try:
            with stoppable(lambda: _kill(process)):
                output, complaints = process.communicate(stdin, timeout)
        except subprocess.TimeoutExpired:
            cure = f"If it needs longer, raise {timeout_key}."
            raise GitError(f"git took more than {timeout:g} seconds. {cure}") from None
        finally:
            _kill(process)
    raise_if_stopping()
    if process.returncode:
        raise GitError(f"git failed: {_reason(complaints)}", process.returncode)
    return output


@cache
def _require_recent(timeout: float, timeout_key: str) -> None:
    """An older git would go on without the settings, and take the remote's name for a path."""
    found = _VERSION.match(run_git(["version"], {}, timeout, timeout_key=timeout_key))
    if found and (version := (int(found[1]), int(found[2]))) < _OLDEST_FOR_REMOTES:
        has, needs = ("{}.{}".format(*each) for each in (version, _OLDEST_FOR_REMOTES))
        raise GitError(f"git {has} is too old for remote repos. Install git {needs} or newer.")


def _start(args: list[str], env: dict[str, str]) -> subprocess.Popen[bytes]:
    if sys.platform == "win32":  # Else a git.exe in the current directory, a checkout, would run.
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    kept = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    try:
        # In a session of its own, git can be killed with its children, and ssh has no terminal
        # to ask questions on.
        return subprocess.Popen(
            ["git", *args],
            env=kept | _IN_ENGLISH | env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
    except FileNotFoundError:
        raise GitError("git is not installed, or not on PATH") from None
    except OSError as error:
        raise GitError(f"git can't be started: {error.strerror}") from None


def _kill(process: subprocess.Popen[bytes]) -> None:
    """Kill git and all that it started, unless it has been seen to end."""
    if process.returncode is None:
        kill_session(process)


def _reason(complaints: bytes) -> str:
    """Give the first fatal line: those after it are consequences, or advice."""
    lines = complaints.decode(errors="replace").strip().splitlines() or [""]
    first = next((n for n, line in enumerate(lines) if line.startswith("fatal: ")), len(lines) - 1)
    if first and "Could not read from remote" in lines[first]:
        first -= 1  # ssh has just said why.
    line = _USER_IN_URL.sub("://", lines[first].removeprefix("fatal: "))
    return "".join(filter(str.isprintable, line[:300])).rstrip(". ") or "it gave no reason"

"""The one place that runs git: with a time-out, and trusting nothing in the checkout."""

import os
from pathlib import Path

from scanner.errors import IncompleteError

TIMEOUT_SECONDS = 120.0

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
    *("-c", "core.fsmonitor="),
    *("-c", f"core.hooksPath={os.devnull}"),
)
# A lazy fetch runs the checkout's own transport commands. Older gits know only the second setting.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}


class GitError(IncompleteError):
    """git is missing, failed or took too long."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def ask_checkout(top: Path, *args: str, inside: str = ".") -> bytes:
    """Run a plumbing command in a directory of a checkout, offline.

    Commands that compare the work tree (`status`, `diff`) run the checkout's filters: use none.
    """
    # Naming the repo also reads one that another user owns, and stops git from moving on to an
    # enclosing repo when this one is corrupt.
    location = ("-C", str(top / inside), f"--git-dir={top / '.git'}", f"--work-tree={top}")
    return _run([*_RUN_NOTHING, *location, *args], _OFFLINE)


def _run(args: list[str], env: dict[str, str]) -> bytes:
    import subprocess

    # GitPython can add to a command's environment but not take from it.
    for name in _INHERITED:
        os.environ.pop(name, None)
    missing = GitError("git is not installed, or not on PATH")
    try:
        from git import Git, GitCommandNotFound
    except ImportError:
        raise missing from None
    try:
        # GitPython's own time-out needs `ps`, and is refused on Windows.
        running = Git().execute(
            [Git.GIT_PYTHON_GIT_EXECUTABLE or "git", *args], as_process=True, env=env
        )
    except GitCommandNotFound:
        raise missing from None
    except OSError as error:
        raise GitError(f"git can't be started: {error.strerror}") from None
    assert running.proc is not None
    with running.proc as process:
        try:
            output, complaints = process.communicate(timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            raise GitError(f"git took more than {TIMEOUT_SECONDS:g} seconds") from None
    if process.returncode:
        raise GitError(f"git failed: {_reason(complaints)}", process.returncode)
    return bytes(output)


def _reason(complaints: bytes) -> str:
    last = complaints.decode(errors="replace").strip().rpartition("\n")[2]
    text = "".join(filter(str.isprintable, last.removeprefix("fatal: ")[:200]))
    return text.rstrip(".") or "it gave no reason"

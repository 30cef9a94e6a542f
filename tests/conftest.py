"""Fixtures for every test: the command as a user runs it, in an isolated environment."""

import gc
import os
import signal

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Early collections of garbage and idle threads take a third of a short Terraform run.
os.environ.update(GOGC="400", GOMAXPROCS="1")
gc.set_threshold(50_000)  # The same for the tests that run in this process.

_PRIVATE = (
    *("TFFACTS_", "GIT_", "GITHUB_", "GITLAB_", "GITEA_", "CI_API_", "GH_", "TF_", "AWS_"),
    *("FORCE_COLOR", "SOURCE_DATE_EPOCH", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "PRE_COMMIT"),
)


def pytest_xdist_auto_num_workers():
    """One more than there are cores, as many tests wait for a server or a timeout."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    gc.freeze()  # The tests and their cases live to the end.


@pytest.fixture(autouse=True)
def isolated(tmp_path, tmp_path_factory, monkeypatch):
    """Run in an empty directory, with none of the user's config or credentials."""
    for name in os.environ:
        if name.startswith(_PRIVATE) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    # A numbered directory would cost a listing of all those before it.
    home = tmp_path_factory.mktemp(f"home-of-{tmp_path.name}", numbered=False)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("CHECKPOINT_DISABLE", "1")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.chdir(tmp_path)

"""A full disk under a fetch is named as the cause."""

import shutil
from types import SimpleNamespace

import pytest

from scanner.errors import IncompleteError
from scanner.repos.git import GitError
from scanner.repos.scratch import scratch_directory


@pytest.mark.parametrize(
    ("free", "complaint", "message"),
    [
        (0, "invalid index-pack output", "is full. Free some space, or set TMPDIR"),
        (1 << 30, "write error: No space left on device", "is full"),
        (1 << 30, "invalid index-pack output", "invalid index-pack output"),
    ],
)
def test_a_full_disk_is_told_from_other_failures(monkeypatch, free, complaint, message):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(total=1 << 31, free=free))
    with pytest.raises(IncompleteError, match=message), scratch_directory():
        raise GitError(complaint)

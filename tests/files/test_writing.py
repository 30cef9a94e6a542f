"""Atomic writes, where the output is no file."""

import json
import os
from pathlib import Path

import pytest

from tests.bundle.plans import plan
from tests.harness import tffacts


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="There are no named pipes.")
@pytest.mark.parametrize("out", [".", "directory", "pipe", "link"])
def test_only_a_file_is_replaced(out):
    Path("plan.json").write_text(json.dumps(plan()))
    Path("directory").mkdir()
    os.mkfifo("pipe")
    Path("link").symlink_to("pipe")
    done = tffacts("bundle", "plan.json", "--out", out, code=3)
    assert f"{out} can't be written: it is not a regular file" in done.stderr
    assert [path.name for path in Path().iterdir() if path.is_file()] == ["plan.json"]

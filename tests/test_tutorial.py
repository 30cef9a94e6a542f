"""The tutorial's commands and edits work in order, and print what it shows."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.harness import PROJECT, program, tffacts


def run(command):
    name, *args = shlex.split(command)
    if name == "cd":
        os.chdir(*args)
        return ""
    if name == "tffacts":
        done = tffacts(*args, env={"COLUMNS": "80"})
    else:
        shell = [program("bash"), "-ec", command]
        done = subprocess.run(shell, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


def edit(block):
    header, removed, added = block.splitlines()
    path = Path(header.removeprefix("--- "))
    text = path.read_text(encoding="utf-8")
    assert text.count(removed[1:]) == 1
    path.write_text(text.replace(removed[1:], added[1:]), encoding="utf-8")


def test_the_tutorial():
    pytest.importorskip("duckdb")
    shutil.copytree(PROJECT / "docs/demo/acme", "clone/docs/demo/acme")
    (Path.home() / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    os.chdir("clone")
    page = (PROJECT / "docs/tutorial.md").read_text(encoding="utf-8")
    for language, block in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page):
        assert language in ("console", "diff")
        if language == "diff":
            edit(block)
            continue
        for step in re.split(r"(?m)^\$ ", block)[1:]:
            command, _, shown = step.partition("\n")
            printed = run(command)
            pattern = r"(?:.*\n)+".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
            assert re.fullmatch(pattern, printed), f"$ {command}\n{printed}"
    assert Path("metrics/report.html").is_file()

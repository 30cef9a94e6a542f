"""Under a limit on memory, a large file is either read or ends in a message."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness import tffacts, write_tree

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")

BLOCK = 'resource "aws_instance" "r{}" {{\n' + "".join(f"  {n} = 1\n" for n in "abcdefgh") + "}}\n"


def limit(mebibytes):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    text = 'provider "aws" { region = "x" }\n' + "".join(map(BLOCK.format, range(40_000)))
    return write_tree(tmp_path_factory.mktemp("memory") / "large", {"main.tf": text})


def test_four_megabytes_of_blocks_fit_in_130_mebibytes(large):
    assert "1 module" in tffacts("scan", large, "--jobs", 2, preexec_fn=limit(130)).stdout


def test_a_scan_that_runs_out_goes_on_to_the_next_repo(large):
    small = write_tree("small", {"main.tf": ""})
    done = tffacts("scan", large, small, "--jobs", 2, code=3, preexec_fn=limit(72))
    assert done.stderr.startswith("error: local/large: memory ran out.")
    assert [path.name for path in Path("facts").iterdir()] == ["local__small.json"]


def test_any_other_command_says_so_too(large):
    done = tffacts("expand", large, code=3, preexec_fn=limit(90))
    assert done.stderr.startswith("error: Memory ran out.")


def test_python_never_runs_out_so_far_that_it_spins():
    """Without the watch, Python 3.11 never leaves this `with`, and heeds no signal."""
    program = "\n".join(
        [
            "import contextlib, os, scanner.runtime.memory",
            "def fill():",
            *["    held = None"] * 200,  # An offset past 256 is a number that needs memory.
            "    with contextlib.suppress(MemoryError):",
            "        for n in range(1 << 40): held = (held, n)",
            "    os._exit(3)",
            "scanner.runtime.memory.watch_memory()",
            "fill()",
        ]
    )
    done = subprocess.run([sys.executable, "-c", program], preexec_fn=limit(100), timeout=30)
    assert done.returncode == 3

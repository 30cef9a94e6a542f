"""An edit keeps a file as it was saved, and one that does more than it says is not written."""

import os
from pathlib import Path

import pytest

from scanner.errors import IncompleteError
from scanner.loader.edits import Edit, append_blocks, write_edits
from tests.harness import write_tree

BOM = b"\xef\xbb\xbf"
BLOCK = "moved {\n  from = a.b\n  to   = a.c\n}"
LF, CRLF = BLOCK.encode(), BLOCK.encode().replace(b"\n", b"\r\n")
CALLS = b'module "a" {\n  version = "1"\n}\nmodule "b" {\n  version = "2"\n}\n'
SECOND_VERSION = frozenset([("module", 1, "version")])


@pytest.mark.parametrize(
    ("before", "added"),
    [
        (b"", LF + b"\n"),
        (BOM, LF + b"\n"),
        (b"locals {}\n", b"\n" + LF + b"\n"),
        (b"locals {}\n\n", LF + b"\n"),
        (b"locals {} # no line end", b"\n\n" + LF),
        (BOM + b"locals {\r\n}\r\n", b"\r\n" + CRLF + b"\r\n"),
        (b"locals {\r\n}", b"\r\n\r\n" + CRLF),
        (b"# caf\xe9\nmoved {\n  from = a.a\n  to = a.b\n}\n", b"\n" + LF + b"\n"),
    ],
)
def test_appending_keeps_the_way_a_file_was_saved(before, added):
    file = write_tree("repo", {"main.tf": before}) / "main.tf"
    file.chmod(0o751)
    write_edits(Path("repo"), [append_blocks("main.tf", before, BLOCK)])
    assert file.read_bytes() == before + added
    assert file.stat().st_mode & 0o777 == 0o751
    assert os.listdir("repo") == ["main.tf"]


def test_one_argument_can_be_changed():
    repo = write_tree("repo", {"main.tf": CALLS})
    write_edits(repo, [Edit("main.tf", CALLS, CALLS.replace(b"2", b"3"), SECOND_VERSION)])
    assert b'"3"' in (repo / "main.tf").read_bytes()


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (Edit("main.tf", CALLS, CALLS.replace(b"1", b"3"), SECOND_VERSION), "than intended"),
        (Edit("main.tf", CALLS, CALLS.replace(b'"2"', b'"3'), SECOND_VERSION), "than intended"),
        (append_blocks("main.tf", CALLS, "moved {"), "than intended"),
        (append_blocks("main.tf", b"/* open", BLOCK), "syntax error"),
        (append_blocks("main.tf", b"locals {}\n", BLOCK), "changed after it was read"),
        (append_blocks("main.tf", None, BLOCK), "changed after it was read"),
        (append_blocks("../moved.tf", None, BLOCK), "outside the repo"),
        (append_blocks("out/moved.tf", None, BLOCK), "behind a symlink"),
        (append_blocks("missing/moved.tf", None, BLOCK), "No such file"),
    ],
)
def test_one_bad_edit_leaves_every_file_alone(edit, cause):
    repo = write_tree("repo", {"main.tf": CALLS})
    os.symlink("..", repo / "out")
    with pytest.raises(IncompleteError, match=cause):
        write_edits(repo, [append_blocks("good.tf", None, BLOCK), edit])
    assert (repo / "main.tf").read_bytes() == CALLS
    assert sorted(os.listdir(repo)) == ["main.tf", "out"]
    assert os.listdir() == ["repo"]

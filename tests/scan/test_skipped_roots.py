"""A root that a default name in `scan.ignore_dirs` hides is named, with the cure."""

import re

import pytest

from tests.harness import checkout, tffacts, write_tree

REMOTE = 'terraform {\n  backend "s3" {}\n}\n'
FILES = {
    "envs/example/backend.tf": REMOTE,
    "accounts/example/vpc/main.tf.json": '{"terraform": {"cloud": {}}}',
    "examples/complete/main.tf": REMOTE,
    "a/example/main.tf": 'terraform {\n  backend "local" {}\n}\n',
    "b/example/main.tf": f"/*\n{REMOTE}*/\n",
}


@pytest.mark.parametrize("way", ["work tree", "commit", "URL"])
def test_the_warning_names_the_roots_and_a_setting_that_includes_them(way, tmp_path):
    top = checkout(tmp_path / "infra", FILES)
    args = {"work tree": [top], "commit": [top, "--ref", "HEAD"], "URL": [top.as_uri()]}[way]
    said = tffacts("scan", *args).stderr
    assert "a real root: accounts/example/vpc, envs/example.\n" in said
    write_tree(".", {"tffacts.toml": f"[scan]\n{re.search('ignore_dirs = .*', said)[0]}\n"})
    done = tffacts("scan", *args)
    assert (done.stderr, done.stdout.split(", ")[1]) == ("", "3 roots")


def test_a_directory_that_the_user_names_is_skipped_in_silence():
    config = '[scan]\nignore_dirs = ["example", "/example"]\n'
    write_tree(".", {"infra/example/main.tf": REMOTE, "tffacts.toml": config})
    assert tffacts("scan", "infra").stderr == ""

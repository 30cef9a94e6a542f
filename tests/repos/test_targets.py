"""Which repos a directory stands for."""

from pathlib import Path

import pytest

from scanner.errors import InputError
from scanner.repos.checkout import find_checkouts
from tests.harness import write_tree


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("", "."),
        ("a/main.tf b/main.tf", "."),
        (".git a/.git", "."),
        ("b/.git a/.git .github/.git README.md notes/x.md", ".github a b"),
        ("acme/a/.git acme/b/.git other/group/c/.git", "acme/a acme/b other/group/c"),
        ("a/.git plain/live/main.tf", "a plain"),
        ("a/.git b/x/terragrunt.hcl c/x/terragrunt.hcl.json d/old-terragrunt.hcl", "a b c"),
        ("main.tf modules/x/main.tf vendored/.git", ". vendored"),
        ("live/main.tf modules/x/main.tf vendor/y/.git", ". vendor/y"),
        ("live/main.tf live/.terraform/modules/x/.git .tools/.git", "."),
    ],
)
def test_layouts(files, expected):
    write_tree(".", dict.fromkeys(files.split(), ""))
    assert find_checkouts(Path()) == list(map(Path, expected.split()))


def test_linked_checkouts_count_once():
    write_tree(".", {"all/a/.git": "", "elsewhere/.git": ""})
    Path("all/b").symlink_to("a")
    Path("all/c").symlink_to("../elsewhere")
    assert find_checkouts(Path("all")) == [Path("all/a"), Path("all/c")]


@pytest.mark.parametrize(("path", "cause"), [("no", "does not exist"), ("a.tf", "not a directory")])
def test_bad_targets(path, cause):
    write_tree(".", {"a.tf": ""})
    with pytest.raises(InputError, match=cause):
        find_checkouts(Path(path))

"""Constraints select what Terraform selects."""

import platform
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.terraform.constraints import newest_allowed, parse_constraint, satisfiable
from scanner.terraform.versions import Version, parse_version
from tests.harness import program, write_tree

RELEASED = ["1.0.0", "1.2.0", "1.2.3", "1.2.9", "1.9.0", "2.0.0-beta1", "3.0.0", "3.1.0-rc1"]
ERROR = "error"

# A constraint, and what it selects for a module and for a provider.
SELECTED = [
    ("", "3.0.0", "3.0.0"),
    ("~> 1", "3.0.0", "1.9.0"),
    ("~> 1.2", "1.9.0", "1.9.0"),
    ("~> 1.2.3", "1.2.9", "1.2.9"),
    ("~>1.2.10", None, None),
    ("1.2", "1.2.0", "1.2.0"),
    ("!= 3.0.0", "1.9.0", "1.9.0"),
    ("> 1.2, <= 1.2.3", "1.2.3", "1.2.3"),
    ("<= 1.2", "1.2.0", "1.2.0"),
    ("v1.2.3", "1.2.3", ERROR),
    (">= v1.2", "3.0.0", ERROR),
    (">= 3.1.0-rc1", None, None),
    ("< 3", "1.9.0", "1.9.0"),
    ("2.0.0-beta1", "2.0.0-beta1", "2.0.0-beta1"),
    ("=2.0.0-beta1", "2.0.0-beta1", "2.0.0-beta1"),
    ("v2.0.0-beta1", None, ERROR),
    ("=v2.0.0-beta1", None, ERROR),
    ("2.0.0-beta1+x", None, None),
    ("= 2.0.0-beta1", None, "2.0.0-beta1"),
    (">= 1.0, 2.0.0-beta1", None, "2.0.0-beta1"),
    ("~> 1.2.0-rc1", None, "1.2.9"),
    ("1.2.3+x", "1.2.3", None),
    *((text, ERROR, ERROR) for text in ("== 1.2.3", "^1.2", "*", "1.*", ">= 1 < 2", "~>", "1,,2")),
]


def selected(text, dialect):
    if (constraint := parse_constraint(text, dialect)) is None:
        return ERROR
    version = newest_allowed(constraint, map(parse_version, RELEASED))
    return version and str(version)


@pytest.mark.parametrize(("text", "module", "provider"), SELECTED)
def test_selection(text, module, provider):
    assert (selected(text, "module"), selected(text, "provider")) == (module, provider)


def test_required_version():
    texts = ("~> 1", "v1.2.3", ">= 1.0.0-rc1")
    assert [selected(text, "terraform") for text in texts] == ["3.0.0", "1.2.3", ERROR]


def test_terraform_selects_the_same_providers():
    machine = platform.machine().lower()
    architecture = {"x86_64": "amd64", "aarch64": "arm64"}.get(machine, machine)
    target = f"{sys.platform}_{architecture}"
    packages = (f"example.com/a/b/{each}/{target}/terraform-provider-b" for each in RELEASED)
    mirror = write_tree("mirror", dict.fromkeys(packages, "")).resolve()
    for number, (text, _, expected) in enumerate(SELECTED[1:]):
        entry = f'b = {{ source = "example.com/a/b", version = "{text}" }}'
        config = f"terraform {{\nrequired_providers {{\n{entry}\n}}\n}}"
        root = write_tree(str(number), {"main.tf": config})
        command = [program("terraform"), "init", "-no-color", f"-plugin-dir={mirror}"]
        done = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
        if done.returncode:
            found = ERROR if "Invalid version constraint" in done.stderr else None
        else:
            lock = Path(root, ".terraform.lock.hcl").read_text()
            found = re.search(r'version += "(.*)"', lock)[1]
        assert found == expected, text


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        ([], True),
        (["~> 4.0", ">= 5.0"], False),
        (["> 1.2.3", "< 1.2.4"], False),
        (["> 1.2", "< 1.3"], True),
        ([">= 1.2.3, <= 1.2.4", "!= 1.2.3", "!= 1.2.4"], False),
        ([">= 1.2.3, <= 1.2.3", "!= 1.2.3+x"], True),
        (["2.0.0-beta1", ">= 1.0"], True),
        (["2.0.0-beta1", ">= 2.0"], False),
        (["> 2.0.0-beta1", "< 2.0.0"], False),
        (["> 2.0.0-beta1", "<= 2.0.0"], True),
        (["1.2.3", "1.2.3+x"], False),
    ],
)
def test_satisfiable(texts, expected):
    assert satisfiable(parse_constraint(text, "provider") for text in texts) is expected


CLAUSES = st.builds(
    lambda sign, numbers: f"{sign} {'.'.join(numbers)}",
    st.sampled_from(["", "!=", ">", ">=", "<", "<=", "~>"]),
    st.lists(st.sampled_from("012"), min_size=1, max_size=3),
)
GRID = [Version(*numbers) for numbers in product(range(4), range(4), range(8))]


@given(st.lists(CLAUSES, max_size=4), st.sampled_from(["module", "provider"]))
def test_satisfiable_agrees_with_trying_every_version(texts, dialect):
    constraints = [parse_constraint(text, dialect) for text in texts]
    found = any(all(each.allows(version) for each in constraints) for version in GRID)
    assert satisfiable(constraints) is found


def test_long_text():
    for text in ("1." * 200_000, ">" + " " * 200_000 + "x", "1-" + "a." * 200_000):
        assert parse_constraint(text, "provider") is None
    assert satisfiable([parse_constraint(",".join(f"!= 0.0.{n}" for n in range(9999)), "module")])


def test_a_long_prerelease_among_many_clauses():
    text = ">1.0.0-a," * 5000 + "=1.0.0-" + "b." * 50_000 + "b"
    assert satisfiable([parse_constraint(text, "provider")])

"""What holds for every valid module, tried on generated ones. A directory's name is its seed."""

import json
import subprocess
from random import Random

import pytest

from tests.harness import program, scan, tffacts, write_tree
from tests.scan.generated import Writer, as_json, module

SEEDS = range(40)


def native(seed, noise=None):
    return Writer(Random(seed), noise).blocks(module(Random(seed)))


def noisy(seed):
    return native(seed, Random(seed))


SPELLINGS = {
    "comments and spacing": ("main.tf", noisy),
    "CRLF": ("main.tf", lambda seed: noisy(seed).replace("\n", "\r\n")),
    "BOM and no final newline": ("main.tf", lambda seed: "\ufeff" + native(seed).rstrip()),
    "JSON": ("main.tf.json", lambda seed: json.dumps(as_json(module(Random(seed))))),
}


def laid_out(root, name, write):
    return write_tree(root, {f"{seed}/{name}": write(seed) for seed in SEEDS})


def without_places(value):
    if isinstance(value, list):
        return [without_places(item) for item in value]
    if not isinstance(value, dict):
        return value
    kept = value.keys() - {"file", "line", "lines"}
    return {k: sorted(value[k]) if k == "locations" else without_places(value[k]) for k in kept}


def assert_same_modules(found, expected):
    for one, other in zip(found["modules"], expected["modules"], strict=True):
        assert without_places(one) == without_places(other)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return scan(laid_out(tmp_path_factory.mktemp("plain"), "main.tf", native))


def test_valid_modules_are_read_whole(plain):
    lists = {
        "resource": "resources",
        "data": "data_sources",
        "module": "module_calls",
        "variable": "variables",
        "output": "outputs",
    }
    assert len(plain["modules"]) == len(SEEDS)
    for found in plain["modules"]:
        assert found["diagnostics"] == []
        blocks = module(Random(int(found["path"])))
        for kind, key in lists.items():
            names = [block.header[-1] for block in blocks if block.header[0] == kind]
            assert sorted(each["name"] for each in found[key]) == sorted(names)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spelling_changes_only_places(plain, spelling):
    assert_same_modules(scan(laid_out("repo", *SPELLINGS[spelling])), plain)


def test_terraform_fmt_changes_only_places(plain):
    """It refuses bad syntax, so this also shows that the generated modules are valid."""
    root = laid_out("repo", "main.tf", noisy)
    command = [program("terraform"), "fmt", "-recursive", "-no-color"]
    done = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8")
    assert (done.returncode, len(done.stdout.splitlines())) == (0, len(SEEDS)), done.stderr
    assert_same_modules(scan(root), plain)


def test_nothing_differs_from_itself(plain):
    write_tree(".", {"facts.json": json.dumps(plain)})
    found = json.loads(tffacts("diff", "facts.json", "facts.json", "--format", "json").stdout)
    assert (found["changes"], found["findings"]) == ([], {"new": [], "fixed": []})

"""Copies of a file are read once, and each is still reported where it is."""

from tests.harness import scan, write_tree

VALID = """terraform {
  backend "s3" {}
  backend "gcs" {}
}
module "m" { source = "./m" }
"""


def test_files_that_differ_in_one_character_are_not_copies():
    names = ["x" * n + "y" + "x" * (30 - n) for n in range(30) for _ in range(2)]
    files = {f"d{n:02}/main.tf": f'variable "{name}" {{}}\n' for n, name in enumerate(names)}
    modules = scan(write_tree("r", files))["modules"]
    assert [module["variables"][0]["name"] for module in modules] == names


def test_each_copy_has_its_own_places():
    files = {f"d{n}/f{n}.tf": VALID for n in range(4)}
    files |= {f"d{n}/broken.tf": "a = ;\n" for n in range(4)}
    for n, module in enumerate(scan(write_tree("r", files))["modules"]):
        assert module["details"]["locations"]["backend"] == f"f{n}.tf:2"
        assert module["module_calls"][0]["file"] == f"d{n}/f{n}.tf"
        assert [(d["file"], d["line"]) for d in module["diagnostics"]] == [
            (f"d{n}/broken.tf", 1),
            (f"d{n}/f{n}.tf", 3),
        ]

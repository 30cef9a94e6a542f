"""Copies of a file are read once, and each is still reported where it is."""

from tests.harness import scan, write_tree

VALID = """terraform {
  backend "s3" {}
  backend "gcs" {}
}
module "m" { source = "./m" }
"""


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

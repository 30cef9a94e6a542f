"""Sources with a syntax of their own, from a scan to its findings and lookups."""

import json
from pathlib import Path

from tests.harness import tffacts, write_tree
from tests.lookups.modules.running import calls
from tests.lookups.running import releases
from tests.registry_server import registry
from tests.schema import assert_valid

REGIONAL = "git-codecommit.eu-west-1.amazonaws.com/v1/repos/quarry_mods"
REGIONLESS = "git-codecommit.amazonaws.com/v1/repos/quarry_mods"
KILN = "reg.quarry.example/mods/kiln"
SOURCES = {
    "tag": "git::codecommit::eu-west-1://quarry_mods//net/edge?ref=v1.2.0",
    "branch": "git::codecommit://ops@quarry_mods//net/edge?ref=main",
    "no_ref": "git::codecommit::eu-west-1://quarry_mods",
    "oci_tag": f"oci://{KILN}//inner?tag=1.4.0",
    "oci_no_tag": f"oci://{KILN}",
    "oci_digest": f"${{local.scheme}}://{KILN}/aws?digest=sha256:ab12",
}


def test_codecommit_and_oci():
    files = {"main.tf": calls(**SOURCES), "locals.tf": 'locals {\n  scheme = "oci"\n}\n'}
    tffacts("scan", write_tree("r", files))
    facts = json.loads(Path("facts/local__r.json").read_text())
    assert_valid(facts, "facts")
    [module] = facts["modules"]
    fields = ("source_kind", "address", "version", "pinned")
    assert {call["name"]: tuple(map(call.get, fields)) for call in module["module_calls"]} == {
        "tag": ("git", f"{REGIONAL}//net/edge", "v1.2.0", "exact"),
        "branch": ("git", f"{REGIONLESS}//net/edge", "main", "range"),
        "no_ref": ("git", REGIONAL, "", "none"),
        "oci_tag": ("private_registry", f"{KILN}//inner", "1.4.0", "exact"),
        "oci_no_tag": ("private_registry", KILN, "", "none"),
        "oci_digest": ("private_registry", f"{KILN}/aws", "sha256:ab12", "exact"),
    }
    assert sorted(module["details"]["oci_calls"]) == ["oci_digest", "oci_no_tag", "oci_tag"]

    report = " ".join(tffacts("explain", "r").stdout.split())
    assert "Problems: 3 warnings" in report and "?tag=1.2.3" in report
    assert f"{REGIONLESS}//net/edge follows the branch" in report
    with registry() as server:
        assert releases(server).passed_over == [REGIONAL.partition("/")[0]]

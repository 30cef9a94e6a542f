"""Small hard inputs, each beside the facts that it must give."""

import json
from pathlib import Path

from tests.harness import PROJECT, tffacts, write_tree
from tests.schema import assert_valid

CASES = json.loads((PROJECT / "tests/data/modules.json").read_bytes())


def holds(want, have):
    """An expectation names only the keys worth checking, and an absent flag is false."""
    if isinstance(want, dict):
        return all(holds(value, have.get(key, False)) for key, value in want.items())
    if isinstance(want, list):
        return len(want) == len(have) and all(map(holds, want, have))
    return want == have


def test_every_case_gives_its_facts(subtests):
    tffacts("scan", *(write_tree(case["name"], case["files"]) for case in CASES))
    for case in CASES:
        with subtests.test(case["name"]):
            facts = json.loads(Path(f"facts/local__{case['name']}.json").read_bytes())
            assert_valid(facts, "facts")
            module, expect = facts["modules"][0], dict(case["expect"])
            errors = [found for found in module["diagnostics"] if found["severity"] == "error"]
            wanted_errors = expect.pop("errors")
            assert {error["file"] for error in errors} == {want["file"] for want in wanted_errors}
            for field, rows in {**expect.pop("includes", {}), "diagnostics": wanted_errors}.items():
                assert all(any(holds(row, have) for have in module[field]) for row in rows), module
            assert holds(expect, module), module


def test_fields_are_written_in_the_order_of_the_format():
    source = 'module "m" {\n  source = "./m"\n  count = 1\n}\n'
    tffacts("scan", write_tree("r", {"main.tf": source}), env={"SOURCE_DATE_EPOCH": "86400"})
    text = Path("facts/local__r.json").read_text()
    facts = json.loads(text)
    assert text == json.dumps(facts, indent=2) + "\n"
    assert facts["scanned_at"] == "1970-01-02T00:00:00Z"
    assert " ".join(facts) == (
        "schema_version repo org topics properties commit scanned_at owners modules details"
    )
    assert " ".join(facts["modules"][0]) == (
        "path kind files lines required_version backend providers resources data_sources "
        "module_calls variables outputs lifecycle moved_blocks import_blocks diagnostics"
    )
    assert " ".join(facts["modules"][0]["module_calls"][0]) == (
        "name source source_kind address version pinned count file line"
    )

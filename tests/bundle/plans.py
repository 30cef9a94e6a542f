"""Write plans by hand, and bundle them."""

import json
from pathlib import Path

from tests.harness import tffacts
from tests.schema import assert_valid


def change(after=None, name="x", type="acme_thing", index="", deposed=None, **fields):
    return {
        "address": f"{type}.{name}{index}",
        "mode": "managed",
        "type": type,
        "name": name,
        "provider_name": "registry.terraform.io/acme/acme",
        "deposed": deposed,
        "change": {"actions": ["create"], "after": after, **fields},
    }


def plan(*changes, **sections):
    return {"format_version": "1.2", "resource_changes": list(changes), **sections}


def bundled(document, *args):
    Path("plan.json").write_text(json.dumps(document), encoding="utf-8")
    tffacts("bundle", "plan.json", *args)
    bundle = json.loads(Path("bundle.json").read_bytes())
    assert_valid(bundle, "bundle")
    return bundle


def sanitized(values, secrets=(), **fields):
    """Give what is left of one resource's values, in a plan with these sensitive outputs."""
    outputs = {"o": {"after": list(secrets), "after_sensitive": True}}
    bundle = bundled(plan(change(values, **fields), output_changes=outputs))
    return bundle["resources"][0]["values"]

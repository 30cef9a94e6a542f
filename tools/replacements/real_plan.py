"""Run `terraform plan -refresh=false` on made-up resources and a made-up state."""

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tools.replacements.installed import Installed
from tools.replacements.isolation import Sandbox
from tools.replacements.schema import Field, Object


class Resource(NamedTuple):
    type: str
    schema: Field
    schema_version: int
    state: Object
    config: Object


def planned_actions(
    found: Installed, settings: Object, resources: Mapping[str, Resource], box: Sandbox
) -> dict[str, str]:
    """By name: Terraform's action, `noop` or `error`."""
    failed: dict[str, str] = {}
    while True:
        left = {name: each for name, each in resources.items() if name not in failed}
        messages = _plan(found, settings, left, box)
        errors = [each["diagnostic"] for each in messages if each["@level"] == "error"]
        if not errors:
            changes = (each["change"] for each in messages if each["type"] == "planned_change")
            actions = {each["resource"]["resource_name"]: each["action"] for each in changes}
            return dict.fromkeys(left, "noop") | actions | failed
        # Each resource has a file of its own, which names it.
        files = {each.get("range", {}).get("filename", "").partition(".")[0] for each in errors}
        if not files & left.keys():
            raise SystemExit(f"error: terraform plan failed: {errors[0]['summary']}")
        failed |= dict.fromkeys(files & left.keys(), "error")


def _plan(
    found: Installed, settings: Object, resources: Mapping[str, Resource], box: Sandbox
) -> list[Any]:
    root = Path(tempfile.mkdtemp(dir=box.directory))
    source = f"registry.terraform.io/hashicorp/{found.name}"
    # An override needs no init, which would hash a gigabyte.
    override = f'dev_overrides {{ "{source}" = "{found.binary.parent}" }}'
    (root / "cli.tfrc").write_text(f"provider_installation {{\n{override}\n}}\n")
    files: Object = {
        "provider.tf.json": {"provider": {found.name: settings}},
        "terraform.tfstate": _state(source, resources),
    }
    for name, each in resources.items():
        files[f"{name}.tf.json"] = {
            "resource": {each.type: {name: _body(each.schema, each.config)}}
        }
    for name, document in files.items():
        (root / name).write_text(json.dumps(document))
    environment = {"PATH": os.environ["PATH"], "HOME": str(root), "TF_CLI_CONFIG_FILE": "cli.tfrc"}
    result = subprocess.run(
        ["terraform", "plan", "-refresh=false", "-input=false", "-json"],
        cwd=root,
        env=environment | box.environment,
        capture_output=True,
        text=True,
    )
    messages = [json.loads(line) for line in result.stdout.splitlines() if line.startswith("{")]
    if not messages:
        raise SystemExit(f"error: terraform plan failed: {result.stderr}")
    return messages


def _state(source: str, resources: Mapping[str, Resource]) -> Object:
    entries = [
        {
            "mode": "managed",
            "type": each.type,
            "name": name,
            "provider": f'provider["{source}"]',
            "instances": [{"schema_version": each.schema_version, "attributes": each.state}],
        }
        for name, each in resources.items()
    ]
    return {"version": 4, "serial": 1, "lineage": "made-up", "resources": entries}


def _body(block: Field, config: Object) -> Object:
    body = {name: value for name, value in config.items() if value not in (None, [])}
    for name, value in body.items():
        if not (part := block.parts[name]).is_attribute:
            body[name] = [_body(part, v) for v in ([value] if part.nesting == "single" else value)]
    return body

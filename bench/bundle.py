"""`bundle` on ten times the resources, each with a secret of its own and a copy of it."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

from bench.measure import TFFACTS, in_turn, report


def _change(number: int) -> dict[str, Any]:
    secret = sha256(str(number).encode()).hexdigest()[: 16 + number % 32]
    after = {
        "id": f"db-{number:08}",
        "arn": f"arn:aws:rds:eu-west-1:123456789012:db:db-{number:08}",
        "seed": secret,
        "command": f"connect --with {secret}",
        "policy": json.dumps({"Statement": [{"Effect": "Allow", "Resource": f"db-{number}"}]}),
        "tags": {"Name": f"db-{number}", "Team": "data"},
    }
    return {
        "address": f"aws_db_instance.db[{number}]",
        "mode": "managed",
        "type": "aws_db_instance",
        "name": "db",
        "change": {"actions": ["create"], "after": after, "after_sensitive": {"seed": True}},
    }


def bundle(scratch: Path) -> None:
    print("bundle, on resources that each hold a different secret")
    commands = []
    for count in (2_000, 20_000):
        plan = scratch / f"{count}.json"
        changes = [_change(number) for number in range(count)]
        plan.write_text(json.dumps({"format_version": "1.2", "resource_changes": changes}))
        commands.append([*TFFACTS, "bundle", plan, "--path", scratch, "--out", scratch / "out"])
    small, large = in_turn(commands)
    report("2,000 resources", small)
    report("20,000 resources", large, small)

"""What the provider snapshot adds to `explain`: two rules, and the upgrade question."""

import json
from pathlib import Path

from scanner.facts.meta import write_stored
from scanner.facts.provider_schemas import ProviderSchema, ProviderSchemas, TypeSchema
from tests.analysis.findings.cases import BROKEN, PROVIDER, locked
from tests.analysis.released import released, write_releases
from tests.harness import tffacts, write_tree
from tests.schema import assert_valid

AWS = "registry.terraform.io/hashicorp/aws"
FINE, OLD = TypeSchema(), TypeSchema(deprecated=True)
SCHEMAS = [
    ProviderSchema(AWS, "", {}, {}),
    ProviderSchema(AWS, "5.0.0", {"aws_old": OLD, "aws_aging": FINE}, {"aws_old": OLD}),
    ProviderSchema(AWS, "6.0.0", {"aws_new": FINE, "aws_aging": OLD}, {}),
]
LOCK = ".terraform.lock.hcl"
CALL = 'module "a" { source = "../child" }\n'


def needs(version, name="aws", source="hashicorp/aws"):
    entry = f'{name} = {{ source = "{source}", version = "{version}" }}'
    return f"terraform {{\nrequired_providers {{\n{entry}\n}}\n}}\n"


def uses(*kinds):
    return "".join(f'resource "aws_{kind}" "b{n}" {{}}\n' for n, kind in enumerate(kinds))


# The files of each case, or its main.tf, and the findings that it has.
CASES = {
    "exact": (
        needs("5.0.0") + uses("old", "old", "new") + 'data "aws_old" "a" {}',
        [
            "warning deprecated aws_old",
            "warning deprecated data.aws_old",
            "warning unknown aws_new",
        ],
    ),
    "not-held": (needs("~> 4.0") + uses("old", "typo"), []),
    "disagree": (needs(">= 5") + uses("new", "aging"), []),
    "newer-release": (needs("~> 5.0") + uses("new"), ["note unknown aws_new"]),
    "latest": (needs("~> 6.0") + uses("old"), ["warning unknown aws_old"]),
    "remote": (
        needs("~> 6.0") + uses("old") + 'module "a" { source = "a/b/c" }',
        ["note unknown aws_old"],
    ),
    "locked-elsewhere": ({"main.tf": uses("typo"), LOCK: locked("5.1.0")}, []),
    "tofu": (
        {"main.tf": uses("new"), LOCK: locked("5.0.0", "registry.opentofu.org")},
        ["warning unknown aws_new"],
    ),
    "lost-lock": ({"main.tf": uses("typo"), LOCK: "{"}, []),
    "lost-file": ({"main.tf": uses("typo"), "x.tf": BROKEN, LOCK: locked("5.0.0")}, []),
    "fork": (needs("5.0.0", source="acme/aws") + uses("typo"), []),
    "local-name": (
        needs("6.0.0", name="cloud") + 'resource "aws_aging" "a" { provider = cloud }',
        ["warning deprecated aws_aging"],
    ),
    "root-narrows": ({"a/main.tf": needs("~> 4.0") + PROVIDER + CALL, "child/a.tf": uses("x")}, []),
    "one-root-breaks": (
        {
            "a/main.tf": needs("5.0.0") + PROVIDER + CALL,
            "b/main.tf": needs("6.0.0") + PROVIDER + CALL,
            "child/main.tf": uses("new"),
        },
        ["warning unknown aws_new"],
    ),
}


def test_findings_and_upgrades():
    for name, (files, _) in CASES.items():
        write_tree(name, files if isinstance(files, dict) else {"main.tf": files})
    tffacts("scan", *CASES)
    write_stored(Path("facts/meta/providers.json"), ProviderSchemas(1, SCHEMAS))
    write_releases(released("provider", AWS, "5.0.0 5.9.0 6.0.0"))
    report = json.loads(tffacts("explain", "--format", "json").stdout)
    assert_valid(report, "explain")
    repos = {each["repo"].removeprefix("local/"): each for each in report["repos"]}
    for name, (_, expected) in CASES.items():
        assert expected == [
            f"{f['severity']} {f['rule'].removeprefix('resource-')} {f['subject']}"
            for f in repos[name]["findings"]
            if f["rule"].startswith("resource-")
        ], name

    def gone(name):
        return {u["version"]: [g["type"] for g in u["gone"]] for u in repos[name]["upgrades"]}

    assert gone("exact") == {"6.0.0": ["aws_old", "data.aws_old"]}
    assert gone("not-held") == {"5.0.0": ["aws_typo"], "6.0.0": ["aws_old", "aws_typo"]}
    assert gone("disagree") == {"6.0.0": []}
    assert gone("latest") == {}
    assert "aws_old: 2 blocks in 1 module" in tffacts("explain", "exact").stdout
    assert "main.tf:6" in tffacts("explain", "exact", "--format", "markdown").stdout

    Path("facts/meta/providers.json").write_text("{")
    assert "exact" in tffacts("who-uses", "aws_old").stdout

"""`who-uses`, from Terraform files to each format."""

import csv
import json
from pathlib import Path

import pytest

from scanner.config.model import Config, ModulesConfig
from scanner.workflows.who_uses import who_uses
from tests import builders
from tests.harness import tffacts, write_tree
from tests.schema import assert_valid

VPC = "github.com/acme/vpc"
EKS = "registry.terraform.io/acme/eks/aws"
CALLS = {
    "old": f'source = "{VPC}?ref=v1.9.0"',
    "new": 'source = "git::https://github.com/Acme/VPC.git?ref=1.10.0"',
    "beta": f'source = "{VPC}?ref=v1.10.0-rc1"',
    "branch": f'source = "{VPC}?ref=main"',
    "nat": f'source = "{VPC}//nat?ref=nat/v0.2.0"',
    "peering": f'source = "{VPC}-peering?ref=v1.0.0"',
    "local": 'source = "../modules/db/aws"',
    "pinned": 'source = "acme/eks/aws"\nversion = "= 2.0.0"',
    "range": 'source = "acme/eks/aws"\nversion = "~> 2.1"',
    "archive": 'source = "https://example.com/dns/1.2.0/dns.zip"',
}
ALL_VPC = ["new", "beta", "old", "branch", "nat"]
STATE = 'bucket = "acme-state"\nkey = "live/main.tfstate"\n'
INFRA = {
    "CODEOWNERS": "* @acme/platform\n/modules/ @acme/data\n",
    "live/main.tf": "".join(f'module "{name}" {{\n{body}\n}}\n' for name, body in CALLS.items()),
    "live/state.tf": 'terraform {\nbackend "s3" {\n' + STATE + '}\n}\nprovider "aws" {}\n',
    "live/.terraform.lock.hcl": (
        'provider "registry.terraform.io/hashicorp/aws" {\nversion = "5.1.0"\n}\n'
    ),
    "modules/db/aws/main.tf": 'module "inner" { source = "../../disk" }\n',
    "modules/disk/main.tf": (
        'module "deep" { source = "acme/kms/aws" }\nresource "aws_s3_bucket" "logs" {}\n'
        'data "aws_s3_bucket" "seed" {}\nresource "awscc_thing" "x" {}\n'
    ),
    "edge/main.tf": (
        'terraform {\ncloud {\norganization = "acme"\nworkspaces { name = "edge-prod" }\n}\n}\n'
    ),
}
APP = {
    "main.tf": (
        'data "terraform_remote_state" "net" {\nbackend = "s3"\nconfig = {\n' + STATE + "}\n}\n"
        'data "terraform_remote_state" "other" {\nbackend = "s3"\nconfig = var.config\n}\n'
        'terraform {\nrequired_providers {\ncloud = { source = "hashicorp/aws", version = "< 5" }'
        "\n}\n}\n"
    )
}
RELEASED = [
    ("git", VPC, ["v1.9.0", "1.10.0", "v2.0.0", "nat/v0.2.0"]),
    ("module", EKS, ["2.0.0", "2.1.0", "2.5.0", "3.0.0"]),
    ("provider", "registry.terraform.io/hashicorp/aws", ["4.9.0", "5.1.0", "5.2.0"]),
]


@pytest.fixture(scope="module")
def facts(tmp_path_factory):
    """Two scanned repos, with a release snapshot beside them in `taken`."""
    root = tmp_path_factory.mktemp("uses")
    for name, files in {"infra": INFRA, "app": APP}.items():
        tffacts("scan", write_tree(root / name, files), "--repo", f"acme/{name}", cwd=root)
    moment = "2026-01-02T03:04:05Z"
    releases = [
        {"kind": kind, "address": address, "checked_at": moment, "versions": versions}
        for kind, address, versions in RELEASED
    ]
    snapshot = {"schema_version": 1, "generated_at": moment, "releases": releases}
    write_tree(root, {"taken/releases.json": json.dumps(snapshot)})
    return root / "facts"


def search(facts, query, *, taken=False, aliases=None, **options):
    options = dict.fromkeys(("kind", "constraint", "behind", "on_duplicate")) | options
    config = Config(modules=ModulesConfig(aliases or {}))
    snapshots = facts.parent / "taken" if taken else None
    return who_uses(query, facts, config, snapshots=snapshots, **options)


@pytest.mark.parametrize(
    ("query", "kind", "names"),
    [
        (VPC, "module", ALL_VPC),
        ("git@github.com:acme/vpc.git", "module", ALL_VPC),
        ("git::ssh://git@GitHub.com/acme/vpc?ref=v9.0.0", "module", ALL_VPC),
        ("https://github.com/acme/vpc", "module", ALL_VPC),
        (f"{VPC}//nat", "module", ["nat"]),
        ("ACME/VP", "module", ["new", "beta", "old", "branch", "peering", "nat"]),
        ("peering?ref=v2", "module", ["peering"]),
        ("acme/eks/aws", "module", ["pinned", "range"]),
        ("modules/db/aws", "module", ["local"]),
        ("../../modules/disk/", "module", ["inner"]),
        ("https://example.com/dns/9.9.9/dns.zip", "module", ["archive"]),
        ("aws", "provider", ["aws", "aws", "cloud"]),
        ("registry.terraform.io/HashiCorp/aws", "provider", ["aws", "aws", "cloud"]),
        ("cloud", "provider", ["cloud"]),
        ("wscc", "provider", ["awscc"]),
        ("aws_s3_bucket", "resource", ["logs", "seed"]),
        ("data.aws_*", "resource", ["seed"]),
        ("s3://acme-state/live/main.tfstate", "state", ["net"]),
        ("acme-state/live/main.tfstate", "state", ["net"]),
        ("acme/infra", "state", ["net"]),
        ("infra:./live/", "state", ["net"]),
        ("acme/infra:edge", "state", []),
        ("edge-prod", "state", []),
        ("[", None, []),
    ],
)
def test_queries(facts, query, kind, names):
    usage = search(facts, query)
    assert (usage.kind, [use.name for use in usage.uses]) == (kind, names)


def test_an_alias_joins_both_addresses(facts):
    usage = search(facts, "acme/vpc/aws", aliases={VPC: "acme/vpc/aws"})
    assert [use.name for use in usage.uses] == ALL_VPC


@pytest.mark.parametrize(
    ("query", "options", "names", "undecided"),
    [
        (VPC, {"constraint": ">= 1.0, < 1.10"}, ["beta", "old"], 1),
        (EKS, {"constraint": "< 2.1"}, ["pinned"], 0),
        (EKS, {"constraint": "< 2.2"}, ["pinned", "range?"], 0),
        (EKS, {"constraint": "< 3"}, ["pinned", "range"], 0),
        (EKS, {"constraint": "< 2.2", "taken": True}, ["pinned"], 0),
        (EKS, {"behind": 1, "taken": True}, ["range", "pinned"], 0),
        (EKS, {"behind": 2, "taken": True}, ["pinned"], 0),
        (VPC, {"behind": 2, "taken": True}, ["old"], 1),
        ("aws", {"constraint": "5.1.0"}, ["aws", "aws"], 0),
        ("aws", {"constraint": "> 5.1.0", "taken": True}, [], 0),
        ("aws", {"behind": 2, "taken": True}, ["cloud"], 0),
    ],
)
def test_filters(facts, query, options, names, undecided):
    usage = search(facts, query, **options)
    assert [use.name + "?" * use.uncertain for use in usage.uses] == names
    assert usage.undecided == undecided


def test_a_call_in_a_child_names_its_roots(facts):
    answer = json.loads(tffacts("who-uses", "kms", "--facts", facts, "--format", "json").stdout)
    assert_valid(answer, "who-uses")
    expected = {
        "repo": "acme/infra",
        "module": "modules/disk",
        "name": "deep",
        "address": "registry.terraform.io/acme/kms/aws",
        "version": "",
        "pinned": "none",
        "owners": ["acme/data"],
        "file": "modules/disk/main.tf",
        "line": 1,
        "roots": ["live"],
    }
    assert answer["uses"][0].items() >= expected.items()


def test_text_groups_by_version_and_says_what_else_matches(facts):
    done = tffacts("who-uses", "aws", "--facts", facts, "--snapshots", facts.parent / "taken")
    assert done.stdout.splitlines()[:8] == [
        "Provider aws: 3 uses in 2 repos.",
        "",
        "hashicorp/aws",
        "5.1.0 (latest 5.2.0, 1 minor release behind): 2 uses.",
        "",
        "  - acme/infra, owner acme/data",
        "    modules/disk/main.tf:2 provider aws, reached from live",
        "  - acme/infra, owner acme/platform",
    ]
    assert "--kind module (4)" in done.stderr
    assert "hashicorp/awscc" in done.stderr


def test_a_state_names_its_writer(facts):
    done = tffacts("who-uses", "acme-state", "--facts", facts, "--format", "markdown")
    assert "Written by `acme/infra:live`" in done.stdout
    assert "1 reader whose state is not written literally" in done.stderr


def test_no_match_suggests_the_nearest_and_keeps_a_secret(facts):
    query = "git::https://me:hunter2@github.com/acme/vcp.git?sshkey=hunter2"
    done = tffacts("who-uses", query, "--facts", facts, "--format", "json")
    assert json.loads(done.stdout)["uses"] == []
    assert f"\n  {VPC}\n" in done.stderr
    assert "hunter2" not in done.stdout + done.stderr


def test_only_text_is_shortened():
    calls = [builders.call(VPC, name=f"=call{n}") for n in range(30)]
    builders.write_facts(builders.repo("acme/big", builders.module(".", module_calls=calls)))
    assert "10 more calls" in tffacts("who-uses", "vpc").stdout
    assert tffacts("who-uses", "vpc", "--all").stdout.count("=call") == 30
    rows = list(csv.DictReader(tffacts("who-uses", "vpc", "--format", "csv").stdout.splitlines()))
    assert (len(rows), rows[0]["name"], rows[0]["owners"]) == (30, "'=call0", "acme/platform")


def test_ranges_follow_known_versions_from_the_newest():
    versions = ["1.0.0", "~> 10.0", ">= 9.1, < 10", ""]
    calls = [
        builders.call(EKS, "registry", version, "exact" if version == "1.0.0" else "range")
        for version in reversed(versions)
    ]
    builders.write_facts(builders.repo("acme/big", builders.module(".", module_calls=calls)))
    assert [use.version for use in search(Path("facts"), "eks").uses] == versions


def test_terragrunt_units_are_calls():
    unit = {"path": "prod/db", "module_call": builders.call(VPC, version="v0.8.0", pinned="exact")}
    details = builders.DETAILS | {"terragrunt_units": [unit]}
    builders.write_facts(builders.repo("acme/live", details=details))
    [use] = search(Path("facts"), "vpc").uses
    assert (use.module, use.version, use.in_use) == ("prod/db", "v0.8.0", "0.8.0")


@pytest.mark.parametrize(
    ("args", "cure"),
    [
        (["vpc", "--constraint", "^1.2"], "such as --constraint '>= 1.2, < 2.0'"),
        (["vpc", "--behind", "1"], "Run 'tffacts releases"),
        (["x", "--kind", "state", "--constraint", "1.0"], "Leave out --constraint"),
        ([" "], "QUERY is empty"),
    ],
)
def test_bad_usage(facts, args, cure):
    assert cure in tffacts("who-uses", *args, "--facts", facts, code=2).stderr


def test_certain_leaves_out_a_range_that_only_may_match(facts):
    def names(constraint):
        args = "--constraint", constraint, "--certain", "--format", "json"
        answer = json.loads(tffacts("who-uses", EKS, "--facts", facts, *args).stdout)
        return [use["name"] for use in answer["uses"]], answer["undecided"]

    assert [names("< 2.2"), names("< 3")] == [(["pinned"], 1), (["pinned", "range"], 0)]
    assert "--constraint" in tffacts("who-uses", EKS, "--certain", code=2).stderr

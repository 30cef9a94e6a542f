"""Which version is in use, how far behind it is, and what the reports make of that."""

import csv
import json
from pathlib import Path

import msgspec
import pytest

from scanner.analysis.findings.engine import repo_findings
from scanner.analysis.repo.tool_versions import provider_standings, terraform_standings
from scanner.analysis.repo.view import RepoView
from scanner.config.model import DEFAULT_WEIGHTS, FindingsConfig
from scanner.facts.model import ModuleCall, Repo
from scanner.terraform.sources import parse_source
from tests.analysis.released import VPC, released, snapshots, write_releases
from tests.builders import call, diagnostic, module, provider, repo, write_facts
from tests.harness import tffacts

GIT = "github.com/acme/modules"
AWS, TOFU_AWS = "registry.terraform.io/hashicorp/aws", "registry.opentofu.org/hashicorp/aws"
RELEASES = [
    released("module", VPC, "1.0.0 1.2.0 1.2.5 1.3.0 2.0.0 3.0.0-rc1", error="Timed out."),
    released("module", "registry.terraform.io/a/failed/aws", "", error="Not found."),
    released(
        "git",
        GIT,
        "v1.0.0 v1.1 v1.1.0 v2.0.0 vpc/v0.1.0 vpc/v0.2.0 db-v7.0.0",
        branches=["main", "5.12", "release-1.2.0", "v1.0.0"],
        other_tags=["stable"],
        commits={"v1.0.0": "a" * 40, "vpc/v0.1.0": "a" * 40, "db-v7.0.0": "b" * 40},
    ),
    released("s3", "b.s3.amazonaws.com/vpc-*.zip", "1.0.0 1.1.0"),
    released("provider", AWS, "4.0.0 4.1.0 5.0.0 5.1.0"),
    released("provider", TOFU_AWS, "4.0.0 6.0.0"),
    released("tool", "terraform", "1.5.7 1.6.0 1.7.0"),
    released("tool", "opentofu", "1.6.0 1.9.0"),
]


def called(source, version=""):
    found = parse_source(source, version)
    return call(found.address, found.kind, found.version, found.pinned, source=source)


def view(*modules):
    facts = msgspec.convert(repo("acme/infra", *modules), Repo)
    return RepoView(facts, DEFAULT_WEIGHTS, snapshots(*RELEASES))


def words(standing):
    return standing and f"{standing.in_use} {standing.latest} {standing.behind}"


@pytest.mark.parametrize(
    ("source", "version", "expected", "rules"),
    [
        (VPC, "~> 1.2.0", "1.2.5 2.0.0 2", "outdated"),
        (f"{VPC}//modules/x", "1.0.0", "1.0.0 2.0.0 3", "outdated"),
        (VPC, "~> 1", "2.0.0 2.0.0 0", ""),
        (VPC, "", "2.0.0 2.0.0 0", "unpinned"),
        (VPC, "3.0.0-rc1", "3.0.0-rc1 2.0.0 0", ""),
        (VPC, "1.1.0", "1.1.0 2.0.0 3", "outdated"),
        (VPC, "> 9", None, ""),
        (VPC, "^1", None, ""),
        ("a/failed/aws", "1.0.0", None, ""),
        (f"{GIT}?ref=v1.0.0", "", "v1.0.0 v2.0.0 2", "outdated"),
        (f"{GIT}?ref=tags/v1.1", "", "v1.1 v2.0.0 1", "outdated"),
        (f"{GIT}//vpc?ref=vpc/v0.1.0", "", "vpc/v0.1.0 vpc/v0.2.0 1", ""),
        (f"{GIT}?ref={'a' * 40}", "", "v1.0.0 v2.0.0 2", "outdated"),
        (f"{GIT}//modules/vpc?ref=aaaaaaa", "", "vpc/v0.1.0 vpc/v0.2.0 1", ""),
        (f"{GIT}//vpc?ref=bbbbbbb", "", None, ""),
        (f"{GIT}?ref=ccccccc", "", None, ""),
        (f"{GIT}?ref=5.12", "", None, "branch-ref"),
        (f"{GIT}?ref=release-1.2.0", "", None, "branch-ref"),
        (f"{GIT}?ref=refs/heads/v1.0.0", "", None, "branch-ref"),
        (f"{GIT}?ref=stable", "", None, ""),
        (f"{GIT}?ref=5.13", "", None, ""),
        (GIT, "", None, "unpinned"),
        ("s3::https://b.s3.amazonaws.com/vpc-1.0.0.zip", "", "1.0.0 1.1.0 1", ""),
    ],
)
def test_calls(source, version, expected, rules):
    found = view(module(".", module_calls=[called(source, version)]))
    [(_, only)] = found.calls()
    assert words(found.snapshots.catalog.call(only)) == expected
    findings = repo_findings(found, FindingsConfig())
    assert [each.rule.removeprefix("module-") for each in findings] == rules.split()


def test_an_alias_to_another_kind_of_address():
    calls = [call(VPC, "git", "v1.3.0", "exact"), call(GIT, "registry", "~> 1.0", "range")]
    found = view(module(".", module_calls=calls))
    standings = [words(found.snapshots.catalog.call(each)) for _, each in found.calls()]
    assert standings == ["v1.3.0 2.0.0 1", "v1.1.0 v2.0.0 1"]


def locking(address):
    return {"details": {"locked_providers": [{"address": address, "version": "4.0.0"}]}}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, ["4.1.0 5.1.0 2", "1.6.0 1.7.0 1"]),
        (locking(AWS), ["4.0.0 5.1.0 3", "1.6.0 1.7.0 1"]),
        (locking(TOFU_AWS), ["4.0.0 6.0.0 1", "1.6.0 1.9.0 1"]),
        ({"details": {"locations": {"terraform": "a.tofu:1"}}}, ["4.0.0 6.0.0 1", "1.6.0 1.9.0 1"]),
        ({"diagnostics": [diagnostic("main.tf")]}, []),
    ],
)
def test_a_root_selects_with_its_children(fields, expected):
    found = view(
        module(".", "root", module_calls=[called("./a")], required_version="~> 1", **fields),
        module("a", providers=[provider("aws", "", "~> 4")], required_version="< 1.7"),
    )
    standings = [*provider_standings(found), *terraform_standings(found)]
    assert [words(standing) for _, _, standing in standings] == expected


def old(name, version):
    calls, providers = [called(VPC, version)], [provider("aws", "", "~> 4.0")]
    return repo(name, module(".", "root", module_calls=calls, providers=providers))


def behind():
    series = json.loads(Path("metrics/metrics.json").read_bytes())["series"]
    return {each["name"]: each["value"] for each in series if each["name"].endswith("_behind")}


def test_reports_with_a_snapshot():
    write_facts(old("acme/a", "1.0.0"), old("acme/b", "1.3.0"))
    write_facts(old("acme/a", "1.0.0"), directory="earlier")
    write_releases(*RELEASES)
    Path("tffacts.toml").write_text('labels.drop = ["repo"]')
    sinks = ["--sink=json", "--sink=csv", "--sink=markdown"]
    assert "0 new, 0 fixed" in tffacts("aggregate", "--baseline=earlier", *sinks).stdout
    assert behind() == {
        "tf_module_versions_behind": 3,
        "tf_provider_versions_behind": 2,
        "tf_terraform_versions_behind": 0,
    }
    assert "| `1.0.0` | `2.0.0` (stale) | 3 |" in Path("metrics/report.md").read_text()
    rows = csv.reader(Path("metrics/tables/module_calls.csv").read_text().splitlines())
    assert list(rows)[1][-4:-1] == ["1.0.0", "2.0.0", "3"]
    shown = tffacts("explain", "a").stdout
    assert "1.0.0 in 1 call; latest 2.0.0 (stale), 3 minor releases behind" in shown


def test_reports_with_the_snapshot_elsewhere():
    write_facts(old("acme/a", "1.0.0"))
    write_releases(*RELEASES, directory="elsewhere")
    for command in ("aggregate", "explain"):
        assert tffacts(command).stdout.count("tffacts releases") == 1
    assert "module-outdated\n    Latest versions are unknown" in tffacts("explain").stdout
    assert behind() == {}
    shown = tffacts("explain", "--snapshots=elsewhere", "--format=json").stdout
    versions = json.loads(shown)["repos"][0]["versions"]
    assert [each["standing"]["latest"] for each in versions] == ["2.0.0", "5.1.0", "1.7.0"]
    assert "nowhere does not exist" in tffacts("aggregate", "--snapshots=nowhere", code=2).stderr


@pytest.mark.parametrize(
    ("ref", "expected"),
    [
        ("v1.0.0", "v1.0.0 v1.1.0 1"),
        ("a" * 40, "v1.0.0 v1.1.0 1"),
        ("2024.01.15", "2024.01.15 2024.03.01 1"),
    ],
)
def test_dates_and_numbers_do_not_compete(ref, expected):
    commits = dict.fromkeys(["v1.0.0", "2024.01.15"], "a" * 40)
    found = snapshots(released("git", GIT, "v1.0.0 v1.1.0 2024.01.15 2024.03.01", commits=commits))
    standing = found.catalog.call(msgspec.convert(called(f"{GIT}?ref={ref}"), ModuleCall))
    assert (words(standing), standing.is_major_behind) == (expected, False)

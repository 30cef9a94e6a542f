"""The findings of real scans, and what the config does to them."""

import json

import msgspec
import pytest
from msgspec.structs import replace

from scanner.analysis.findings.causes import by_cause
from scanner.analysis.findings.engine import all_findings, repo_findings
from scanner.analysis.findings.rules.built_in import RULES
from scanner.analysis.repo.states import state_claims, state_reads
from scanner.analysis.repo.view import RepoView
from scanner.analysis.snapshots.model import NO_SNAPSHOTS
from scanner.config.findings import Ignore
from scanner.config.model import DEFAULT_WEIGHTS, FindingsConfig
from scanner.facts.model import Repo
from scanner.facts.provider_schemas import ProviderSchema, TypeSchema
from scanner.facts.store import read_repos
from scanner.terraform.state_identity import reads
from tests import builders
from tests.analysis.findings.cases import CASES, locked
from tests.analysis.released import VPC, released, snapshots
from tests.harness import checkout, tffacts, write_tree

DEFAULTS = FindingsConfig()


def scanned(directory, known=NO_SNAPSHOTS):
    tffacts("scan", directory / "repos", "--out", directory / "facts", cwd=directory)
    views = (RepoView(facts, DEFAULT_WEIGHTS, known) for facts in read_repos([directory / "facts"]))
    return {view.facts.repo.partition("/")[2]: view for view in views}


def built(*modules):
    return RepoView(msgspec.convert(builders.repo("acme/big", *modules), Repo), DEFAULT_WEIGHTS)


@pytest.fixture(scope="module")
def repos(tmp_path_factory):
    directory = tmp_path_factory.mktemp("findings")
    for name, (files, _) in CASES.items():
        checkout(directory / "repos" / name, files)
    return scanned(directory)


@pytest.fixture(scope="module")
def findings(repos):
    return all_findings(list(repos.values()), DEFAULTS)


@pytest.mark.parametrize("name", CASES)
def test_case(name, findings):
    assert CASES[name][1] == [
        f"{f.severity} {f.rule} {f.module} {f.subject} {f.file}:{f.line}"
        for f in findings
        if f.repo == f"local/{name}"
    ]


def test_every_rule_has_a_case(findings):
    on_facts_alone = [
        rule
        for rule in RULES
        if not (rule.needs_releases or rule.needs_providers or rule.needs_values)
    ]
    assert {f.rule for f in findings} == {rule.name for rule in on_facts_alone}


def test_each_example_breaks_its_rule(tmp_path):
    beside = {
        "state-committed": {"terraform.tfstate": "{}"},
        "provider-conflict": {"bucket/main.tf": CASES["locks"][0]["child/main.tf"]},
        "lock-mismatch": {".terraform.lock.hcl": locked("4.67.0")},
        "lock-missing": CASES["locks"][0],
    }
    for rule in RULES:
        files = {"main.tf": rule.example, "root.tf": 'provider "a" { b = 1 }'}
        checkout(tmp_path / "repos" / rule.name, files | beside.get(rule.name, {}))
    known = snapshots(released("module", VPC, "3.19.0 6.0.0"))
    types = {"aws_s3_bucket_object": TypeSchema(deprecated=True)}
    aws = ProviderSchema("registry.terraform.io/hashicorp/aws", "5.0.0", types, {})
    views = scanned(tmp_path, known._replace(providers=[aws]))
    found = {(f.repo, f.rule) for f in all_findings(list(views.values()), DEFAULTS)}
    assert {(f"local/{rule.name}", rule.name) for rule in RULES if not rule.needs_values} <= found


def test_messages(findings):
    messages = {f.rule: f.message for f in findings}
    assert messages["provider-conflict"] == (
        'No version of hashicorp/aws meets ">= 5" in b and "~> 4.0" in the root.'
    )
    assert messages["lock-mismatch"] == 'hashicorp/aws is locked at 4.1.0, outside ">= 5" in child.'
    for group in by_cause(findings):
        assert len({f.message for f in group}) == 1


def test_each_branch_of_a_module_is_named(findings):
    groups = by_cause(f for f in findings if f.rule == "module-branch-ref")
    assert [(f.message, f.fix.split("`")[1]) for [f] in groups] == [
        (f"github.com/acme/vpc follows the branch {name}.", f"ref={name}")
        for name in ("main", "refs/heads/5.12")
    ]


def test_a_call_to_a_hostile_depth():
    call = builders.call("a/" * 1_000_000 + "b", "local", pinned="")
    [finding] = repo_findings(built(builders.module(".", module_calls=[call])), DEFAULTS)
    assert finding.rule == "module-missing"


def test_a_state_file_belongs_with_the_module_above_it(repos):
    assert [f.owners for f in repo_findings(repos["committed"], DEFAULTS)] == [["acme/a"]]


def test_facts_without_details_give_what_they_can(repos, findings):
    bare = [
        replace(view.facts, details=None, modules=[replace(m, details=None) for m in view.modules])
        for name, view in repos.items()
        if name != "language"
    ]
    found = all_findings([RepoView(facts, DEFAULT_WEIGHTS) for facts in bare], DEFAULTS)
    unknown = {rule.name for rule in RULES if rule.needs_details}
    assert [f.identity for f in found] == [f.identity for f in findings if f.rule not in unknown]


def test_a_secret_that_another_writer_kept_is_not_repeated():
    call = builders.call("https://ci:hunter2@example.com/a.git")
    found = repo_findings(built(builders.module(".", module_calls=[call])), DEFAULTS)
    assert [f.rule for f in found] == ["module-credentials", "module-unpinned"]
    assert "hunter2" not in repr(found)


def test_severity(repos):
    severity = {"provider-unconstrained": "error", "terraform-unconstrained": "off"}
    found = repo_findings(repos["unconstrained"], FindingsConfig(severity=severity))
    assert [(f.module, f.severity) for f in found] == [("bare", "error"), ("remote", "note")]


@pytest.mark.parametrize(
    ("ignore", "left"),
    [
        ({}, 0),
        ({"rule": "state-*", "repo": "LOCAL/comm*"}, 0),
        *(({"path": path}, 0) for path in ("a/old", "/a", "*.tfstate", "a/**", ".")),
        *(({key: "parse-error"}, 1) for key in ("rule", "repo", "path")),
    ],
)
def test_ignore(repos, ignore, left):
    config = FindingsConfig(ignore=(Ignore(reason="Known.", **ignore),))
    assert len(repo_findings(repos["committed"], config)) == left


def test_the_config_file_reaches_the_command():
    config = """
        [findings]
        severity = { provider-unconstrained = "error" }
        ignore = [{ path = "remote", reason = "Its module pins both." }]
    """
    write_tree(".", {"tffacts.toml": config})
    tffacts("scan", write_tree("infra", CASES["unconstrained"][0]))
    done = tffacts("explain", "infra", "--format", "json", "--fail-on", "error", code=1)
    [repo] = json.loads(done.stdout)["repos"]
    assert [(f["severity"], f["rule"], f["file"]) for f in repo["findings"]] == [
        ("error", "provider-unconstrained", "bare/main.tf"),
        ("warning", "terraform-unconstrained", "bare/main.tf"),
    ]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ('severity.state-unloked = "off"', "Did you mean findings.severity.state-unlocked?"),
        ('ignore = [{ rule = "lock-mising", reason = "."}]', "Did you mean lock-missing?"),
    ],
)
def test_a_mistyped_rule_stops_every_command(config, message):
    root = checkout("infra", {"main.tf": "", "tffacts.toml": f"[findings]\n{config}"})
    commands = ("scan .", "aggregate", "explain", "who-uses x", "diff --base HEAD", "validate x")
    for command in (*commands, "diff --base HEAD --config tffacts.toml"):
        said = tffacts(*command.split(), cwd=root, code=2).stderr
        assert "tffacts.toml: " in said and message in said, command


def test_an_ignored_root_still_shares_its_state(repos):
    config = FindingsConfig(ignore=(Ignore(repo="*/states", reason="Known."),))
    [finding] = all_findings([repos["states"], repos["states-too"]], config)
    assert finding.message == (
        "2 roots write the state s3://acme/one: local/states:a and local/states-too."
    )


def test_a_read_finds_its_writer(repos):
    [read] = state_reads(repos["states-too"])
    assert (read.name, read.file, read.line) == ("net", "reader/main.tf", 1)
    assert [c.module for c in state_claims(repos["states"]) if reads(read.state, c.state)] == ["b"]


def test_many_roots_over_one_deep_tree_and_one_state():
    def calling(number):
        return [builders.call(f"m{number % 3000}", "local", pinned="")]

    state = {"state": {"settings": {"bucket": "acme", "key": "k"}, "locking": "on"}}
    children = [builders.module(f"m{n}", module_calls=calling(n + 1)) for n in range(3000)]
    children[0]["required_version"] = ">= 1"
    roots = [
        builders.module(f"r{n}", "root", backend="s3", module_calls=calling(n), details=state)
        for n in range(5000)
    ]
    found = all_findings([built(*children, *roots)], DEFAULTS)
    assert [f.rule for f in found] == ["state-shared"] * 5000
    assert found[0].message.endswith("acme/big:r10 and 4997 more.")

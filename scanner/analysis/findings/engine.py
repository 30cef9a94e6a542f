"""Run the rules, and apply what the config says about them."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

from scanner.analysis.findings.accepting import Acceptances
from scanner.analysis.findings.model import Finding, Identity
from scanner.analysis.findings.rules.built_in import REPO_RULES
from scanner.analysis.findings.rules.definition import Input, Rule, Violation
from scanner.analysis.findings.rules.scope import RuleScope
from scanner.analysis.findings.rules.state_rules import state_shared
from scanner.analysis.repo.places import path_and_parents
from scanner.analysis.repo.states import StateClaim, state_claims
from scanner.analysis.repo.view import RepoView
from scanner.config.model import FindingsConfig
from scanner.terraform.state_identity import StateId


def all_findings(
    repos: Sequence[RepoView], config: FindingsConfig, acceptances: Acceptances | None = None
) -> list[Finding]:
    """Run the built-in rules. What the config accepts is left out, and kept in `acceptances`."""
    findings = [finding for repo in repos for finding in repo_findings(repo, config, acceptances)]
    claims = [claim for repo in repos for claim in state_claims(repo)]
    return in_order(findings + shared_state_findings(claims, config, acceptances))


def repo_findings(
    repo: RepoView, config: FindingsConfig, acceptances: Acceptances | None = None
) -> list[Finding]:
    """Run every built-in rule but `state-shared`."""
    scope = RuleScope(repo)
    findings = (
        _finding(rule, violation, repo.facts.repo, _owners(repo, violation.module), config)
        for rule in REPO_RULES
        for violation in rule.check(scope)
    )
    return _open_findings(findings, acceptances or Acceptances(config))


def shared_state_findings(
    claims: Iterable[StateClaim], config: FindingsConfig, acceptances: Acceptances | None = None
) -> list[Finding]:
    """Run `state-shared`. A root whose finding is ignored still shares its state with the rest."""
    by_state: dict[tuple[StateId, str], list[StateClaim]] = {}
    for claim in _distinct(list(claims)):
        if claim.workspace is not None:
            by_state.setdefault((claim.state, claim.workspace), []).append(claim)
    findings = (
        _finding(state_shared, violation, claim.repo, claim.owners, config)
        for sharing in by_state.values()
        for claim, violation in zip(sharing, state_shared.check(sharing), strict=False)
    )
    return _open_findings(findings, acceptances or Acceptances(config))


def _open_findings(findings: Iterable[Finding | None], acceptances: Acceptances) -> list[Finding]:
    """Drop accepted findings and duplicates. Of duplicates, keep the first that is not accepted."""
    distinct: dict[Identity, Finding] = {}
    for finding in filter(None, findings):
        earlier = distinct.setdefault(finding.identity, finding)
        if earlier is not finding and acceptances.accepts(earlier):
            distinct[finding.identity] = finding
    return in_order(acceptances.still_open(distinct.values()))


def _distinct(claims: list[StateClaim]) -> list[StateClaim]:
    """Keep one claim for each root and environment, and prefer a real one to a presumed one."""
    seen = {(claim.repo.lower(), claim.module) for claim in claims if not claim.is_presumed}
    kept = {
        (claim.repo.lower(), claim.module, claim.environment or ""): claim
        for claim in claims
        if not (claim.is_presumed and (claim.repo.lower(), claim.module) in seen)
    }
    return [kept[key] for key in sorted(kept)]


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """Sort by severity, then repo, module, rule and subject. The unreached come last."""
    return sorted(findings, key=attrgetter("order"))


def _finding(
    rule: Rule[Input], violation: Violation, repo: str, owners: list[str], config: FindingsConfig
) -> Finding | None:
    severity = config.severity.get(rule.name, rule.severity)
    if severity == "off":
        return None
    return Finding(
        rule=rule.name,
        severity="note" if violation.is_doubtful else severity,
        repo=repo,
        module=violation.module,
        owners=owners,
        file=violation.place.file,
        line=violation.place.line,
        subject=violation.subject,
        message=violation.message,
        fix=violation.fix or rule.fix,
        cause=violation.cause,
    )


def _owners(repo: RepoView, directory: str) -> list[str]:
    """A directory that is no module or unit belongs with the nearest one above it."""
    for path in path_and_parents(directory):
        if module := repo.by_directory.get(path):
            return repo.owners_of(module)
    return repo.owners

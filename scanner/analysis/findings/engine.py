"""Run the rules, and apply what the config says about them."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from scanner.analysis.findings.model import SEVERITIES, Finding, Identity
from scanner.analysis.findings.rule import Input, Problem, Rule
from scanner.analysis.findings.rules import REPO_RULES
from scanner.analysis.findings.scope import Scope
from scanner.analysis.findings.state_rules import state_shared
from scanner.analysis.places import lineage
from scanner.analysis.states import StateClaim, state_claims
from scanner.analysis.view import RepoView
from scanner.config import FindingsConfig, Ignore
from scanner.globs import PathPatterns
from scanner.terraform.state_identity import StateId


def all_findings(repos: Sequence[RepoView], config: FindingsConfig) -> list[Finding]:
    findings = [finding for repo in repos for finding in repo_findings(repo, config)]
    claims = [claim for repo in repos for claim in state_claims(repo)]
    return in_order(findings + shared_state_findings(claims, config))


def repo_findings(repo: RepoView, config: FindingsConfig) -> list[Finding]:
    """Run every rule but `state-shared`. Of the problems with one identity, the first stands."""
    scope = Scope(repo)
    findings: dict[Identity, Finding] = {}
    for rule in REPO_RULES:
        for problem in rule.check(scope):
            owners = _owners(repo, problem.module)
            if finding := _finding(rule, problem, repo.facts.repo, owners, config):
                findings.setdefault(finding.identity, finding)
    return in_order(findings.values())


def shared_state_findings(claims: Iterable[StateClaim], config: FindingsConfig) -> list[Finding]:
    """Run `state-shared`. A root whose finding is ignored still shares its state with the rest."""
    by_state: dict[tuple[StateId, str], list[StateClaim]] = {}
    for claim in _distinct(list(claims)):
        if claim.workspace is not None:
            by_state.setdefault((claim.state, claim.workspace), []).append(claim)
    findings = (
        _finding(state_shared, problem, claim.repo, claim.owners, config)
        for sharing in by_state.values()
        for claim, problem in zip(sharing, state_shared.check(sharing), strict=False)
    )
    return in_order({each.identity: each for each in findings if each}.values())


def _distinct(claims: list[StateClaim]) -> list[StateClaim]:
    """Keep one for each root and environment. A root's own claims displace presumed ones."""
    seen = {(claim.repo.lower(), claim.module) for claim in claims if not claim.is_presumed}
    kept = {
        (claim.repo.lower(), claim.module, claim.environment or ""): claim
        for claim in claims
        if not (claim.is_presumed and (claim.repo.lower(), claim.module) in seen)
    }
    return [kept[key] for key in sorted(kept)]


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    """Sort by severity, then repo, module, rule and subject."""
    return sorted(
        findings,
        key=lambda f: (SEVERITIES.index(f.severity), f.repo.lower(), f.module, f.rule, f.subject),
    )


def _finding(
    rule: Rule[Input], problem: Problem, repo: str, owners: list[str], config: FindingsConfig
) -> Finding | None:
    severity = config.severity.get(rule.name, rule.severity)
    if severity == "off":
        return None
    finding = Finding(
        rule=rule.name,
        severity="note" if problem.is_doubtful else severity,
        repo=repo,
        module=problem.module,
        owners=owners,
        file=problem.place.file,
        line=problem.place.line,
        subject=problem.subject,
        message=problem.message,
        fix=problem.fix or rule.fix,
        cause=problem.cause,
    )
    return None if any(_ignores(ignore, finding) for ignore in config.ignore) else finding


def _owners(repo: RepoView, directory: str) -> list[str]:
    """A directory that is no module or unit belongs with the nearest one above it."""
    for path in lineage(directory):
        if module := repo.by_directory.get(path):
            return repo.owners_of(module)
    return repo.owners


def _ignores(ignore: Ignore, finding: Finding) -> bool:
    if not fnmatchcase(finding.rule, ignore.rule):
        return False
    if not fnmatchcase(finding.repo.lower(), ignore.repo.lower()):
        return False
    paths = (finding.file or ".", *lineage(finding.module), ".")
    return not ignore.path or any(map(_patterns(ignore.path).match, paths))


@lru_cache(maxsize=1024)
def _patterns(path: str) -> PathPatterns:
    return PathPatterns([path])

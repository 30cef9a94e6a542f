"""Read a stream of repos into an org report, keeping only what crosses repos."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import chain

from scanner.analysis.findings.accepting import Acceptances
from scanner.analysis.findings.catalog import built_in_checked, built_in_not_checked, house_checked
from scanner.analysis.findings.engine import repo_findings, shared_state_findings
from scanner.analysis.findings.house_rules import HouseCheck
from scanner.analysis.findings.model import NO_VALUES, Finding, NotChecked
from scanner.analysis.findings.rules.built_in import RULES
from scanner.analysis.findings.unreached import Reachability
from scanner.analysis.findings.visibility import visibility_of
from scanner.analysis.metrics.coverage import Coverage
from scanner.analysis.metrics.definitions import Whole
from scanner.analysis.metrics.series import Measurer
from scanner.analysis.org.baseline import RunSummary, compare
from scanner.analysis.org.inventory import Inventory
from scanner.analysis.org.model import OrgReport, Rate, RepoSummary, Skipped, Totals
from scanner.analysis.org.modules import ModuleUses
from scanner.analysis.org.tables import Tables
from scanner.analysis.org.teams import Teams
from scanner.analysis.org.tooling import ToolUses
from scanner.analysis.repo.hygiene import mean_score
from scanner.analysis.repo.states import state_claims
from scanner.analysis.repo.view import RepoView
from scanner.analysis.snapshots.model import Snapshots
from scanner.config.model import Config

CheckHouse = Callable[[Iterable[RepoView], Config, Acceptances], HouseCheck]
"""Runs the house rules. It is given the stream of repos, so that each is read only once."""


def judge(
    repos: Iterable[RepoView],
    config: Config,
    check_house: CheckHouse | None = None,
    acceptances: Acceptances | None = None,
) -> RunSummary:
    """Give the findings and scores, which is all that a baseline needs."""
    acceptances = acceptances or Acceptances(config.findings)
    findings: list[Finding] = []
    summaries, sights, claims = [], {}, {}
    reachability = Reachability()

    def judged(repo: RepoView) -> RepoView:
        summaries.append(_summary(repo))
        name = repo.facts.repo.lower()
        sights[name] = visibility_of(repo)
        findings.extend(repo_findings(repo, config.findings, acceptances))
        claims[name] = state_claims(repo)
        reachability.add(repo)
        return repo

    stream = map(judged, repos)
    house = check_house(stream, config, acceptances) if check_house else HouseCheck()
    deque(stream, maxlen=0)
    shared = shared_state_findings(chain(*claims.values()), config.findings, acceptances)
    findings = reachability.marked(findings + shared + house.findings)
    return RunSummary(summaries, findings, sights, claims, house)


def survey(
    repos: Iterable[RepoView],
    config: Config,
    now: datetime,
    *,
    baseline: RunSummary | None,
    coverage: list[Coverage],
    skipped: list[Skipped],
    snapshots: Snapshots,
    with_tables: bool,
    with_inventory: bool = False,
    check_house: CheckHouse | None = None,
    is_whole_org: bool = False,
) -> OrgReport:
    measurer, teams, uses = Measurer(config.labels), Teams(config.hygiene.weights), ModuleUses()
    tools = ToolUses()
    tables = Tables() if with_tables else None
    inventory = Inventory(config) if with_inventory else None
    roots: set[tuple[str, str]] = set()
    acceptances = Acceptances(config.findings)
    checked: dict[str, list[str]] = {}
    not_checked: list[NotChecked] = []
    expanded: list[str] = []

    def gathered(repo: RepoView) -> RepoView:
        for gatherer in (measurer, teams, uses, tools, tables, inventory):
            if gatherer:
                gatherer.add(repo)
        roots.update((repo.facts.repo, root.path) for root in repo.roots)
        checked[repo.facts.repo] = built_in_checked(repo, config)
        not_checked.extend(built_in_not_checked(repo, config))
        if repo.values:
            expanded.append(repo.facts.repo)
        return repo

    side = judge(map(gathered, repos), config, check_house, acceptances)
    for name, rules in checked.items():
        rules += house_checked(name, side.house, config)
    accepted = [each for name in checked for each in acceptances.accepted_in(name)]
    all_not_checked = side.house.not_checked + not_checked
    unexpanded = [each for each in not_checked if expanded and each.reason == NO_VALUES]
    not_checked = side.house.not_checked + unexpanded
    is_whole_org = is_whole_org and not skipped
    generated_at = f"{now:%Y-%m-%dT%H:%M:%SZ}"
    whole = Whole(side.findings, teams.scores_by_org(), coverage, accepted, not_checked)
    metrics = measurer.report(whole, generated_at)
    comparison = compare(baseline, side, config.findings) if baseline else None
    return OrgReport(
        generated_at=generated_at,
        metrics=metrics,
        totals=_totals(side),
        repos=side.repos,
        findings=side.findings,
        rates=_rates(side, roots),
        modules=uses.most_used(),
        tools=tools.furthest_behind(),
        releases_at=snapshots.catalog.generated_at,
        blind_rules=_blind_rules(side, snapshots, not_checked, has_values=bool(expanded)),
        teams=teams.with_findings(side.findings),
        baseline=comparison,
        coverage=coverage,
        skipped=skipped,
        tables=tables.finish(metrics, side.findings, comparison) if tables else [],
        inventory=inventory,
        accepted=accepted,
        not_checked=not_checked,
        all_not_checked=all_not_checked,
        undecided={name: n for name in checked if (n := side.house.undecided_in(name).count)},
        checked=checked,
        config_warnings=list(
            acceptances.warnings(checked, has_all_repos=is_whole_org, is_org=is_whole_org)
        ),
    )


def _summary(repo: RepoView) -> RepoSummary:
    facts = repo.facts
    return RepoSummary(
        repo=facts.repo,
        commit=facts.commit,
        owners=repo.owners,
        directory_owners=sorted({o for module in repo.directories for o in repo.owners_of(module)}),
        scanned_at=facts.scanned_at,
        has_details=facts.details is not None,
        score=repo.hygiene.score if repo.directories else None,
        checks=repo.hygiene.checks if repo.directories else [],
        modules=len(repo.modules),
        roots=len(repo.roots),
        units=len(repo.units),
        resources=sum(len(module.resources) for module in repo.modules),
        module_calls=sum(1 for _ in repo.calls()),
        symlinks=facts.details.symlinks if facts.details else {},
    )


def _totals(side: RunSummary) -> Totals:
    scores = [repo.score for repo in side.repos if repo.score is not None]
    severities = Counter(finding.severity for finding in side.findings)
    return Totals(
        repos=len(scores),
        modules=sum(repo.modules for repo in side.repos),
        roots=sum(repo.roots for repo in side.repos),
        units=sum(repo.units for repo in side.repos),
        resources=sum(repo.resources for repo in side.repos),
        module_calls=sum(repo.module_calls for repo in side.repos),
        score=mean_score(scores) if scores else None,
        errors=severities["error"],
        warnings=severities["warning"],
        notes=severities["note"],
    )


def _blind_rules(
    side: RunSummary, snapshots: Snapshots, not_checked: list[NotChecked], has_values: bool
) -> frozenset[str]:
    has_details = any(repo.has_details for repo in side.repos)
    with_roots = {repo.repo for repo in side.repos if repo.roots or repo.units}
    missed = Counter(each.rule for each in not_checked if each.repo in with_roots)
    everywhere = {each.rule for each in not_checked if missed[each.rule] == len(with_roots)}
    return frozenset(everywhere - {each.rule for each in side.findings}).union(
        rule.name
        for rule in RULES
        if (rule.needs_details and not has_details)
        or (rule.needs_releases and not snapshots.catalog.has_snapshot)
        or (rule.needs_providers and not snapshots.providers)
        or (rule.needs_values and not has_values)
    )


def _rates(side: RunSummary, roots: set[tuple[str, str]]) -> list[Rate]:
    counted = {repo.repo for repo in side.repos if repo.score is not None}
    places: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
    for finding in side.findings:
        places[finding.rule].append((finding.repo, finding.module))
    rates = [
        Rate(
            rule,
            len(found),
            len({repo for repo, _ in found} & counted),
            len(roots.intersection(found)),
        )
        for rule, found in places.items()
    ]
    return sorted(rates, key=lambda rate: (-rate.repos, -rate.findings, rate.rule))

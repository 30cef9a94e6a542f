"""Find the repos that a user means, and explain them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from scanner.analysis.explain.context import Neighbourhood
from scanner.analysis.explain.model import EXPLANATION_VERSION, Explanation
from scanner.analysis.explain.repo import explain_repo
from scanner.analysis.explain.selection import DirectoryFilter
from scanner.analysis.findings.accepting import Acceptances
from scanner.analysis.findings.catalog import built_in_checked, built_in_not_checked, house_checked
from scanner.analysis.findings.engine import all_findings
from scanner.analysis.findings.model import NotChecked
from scanner.analysis.findings.rules.state_rules import state_shared
from scanner.analysis.findings.unreached import Reachability
from scanner.analysis.repo.states import state_claims
from scanner.analysis.repo.view import RepoView
from scanner.config.model import Config
from scanner.errors import InputError
from scanner.facts.clock import now
from scanner.facts.decode import read_header
from scanner.facts.store import OnDuplicate, facts_files, find_repo
from scanner.workflows.house_rules import check_house_rules
from scanner.workflows.inputs.repo_views import read_views
from scanner.workflows.inputs.snapshots import load_snapshots

_DEFAULT_FACTS = Path("facts")


class Explained(NamedTuple):
    """`warnings` are about the entries of `findings.ignore`."""

    explanation: Explanation
    warnings: list[str]


def explain(
    targets: Sequence[str],
    facts: Path | None,
    config: Config,
    *,
    selection: DirectoryFilter,
    snapshots_directory: Path | None,
    with_context: bool,
    on_duplicate: OnDuplicate,
) -> Explained:
    """Explain each target, or with none every repo in `facts`."""
    directory = facts or _DEFAULT_FACTS
    paths = [_facts_of(target, directory) for target in targets] or [directory]
    snapshots = load_snapshots([*paths, facts] if facts else paths, snapshots_directory)

    def views(files: Sequence[Path]) -> Iterator[RepoView]:
        return read_views(files, config, snapshots, on_duplicate)

    reachability = Reachability()

    def noting_calls(other: RepoView) -> RepoView:
        reachability.add_remote_calls(other)
        return other

    repos: Iterable[RepoView] = views(paths)
    if with_context or config.rules:
        repos = list(repos)
    acceptances = Acceptances(config.findings)
    around = None
    if with_context:
        others = map(noting_calls, views(_other_files(paths, facts)))
        around = Neighbourhood(list(repos), others, config.findings, acceptances)
    house = check_house_rules(repos, config, acceptances)
    moment = now()
    explained, checked, read = [], {}, 0
    misses_repos = not with_context and (len(facts_files(paths)) > 1 or not _are_all(paths, facts))
    for repo in repos:
        read += 1
        reachability.add(repo)
        if not selection.admits(repo):
            continue
        name = repo.facts.repo
        own = (
            around.findings(repo) if around else all_findings([repo], config.findings, acceptances)
        )
        not_checked = [*house.not_checked_in(name), *built_in_not_checked(repo, config)]
        if misses_repos:
            not_checked += _states_not_compared(repo, config)
        explained.append(
            explain_repo(
                repo,
                own + house.findings_in(name),
                accepted=acceptances.accepted_in(name),
                not_checked=not_checked,
                undecided=house.undecided_in(name),
                selection=selection,
                context=around.context(repo, selection) if around else None,
                weights=config.hygiene.weights,
                now=moment,
            )
        )
        rules = built_in_checked(repo, config) + house_checked(name, house, config)
        # Only --context shows a state that another repo shares.
        checked[name] = [rule for rule in rules if around or rule != state_shared.name]
    if not explained:
        raise selection.miss()
    explained = [replace(each, findings=reachability.marked(each.findings)) for each in explained]
    has_all = bool(config.findings.ignore) and len(explained) == read and _are_all(paths, facts)
    warnings = acceptances.warnings(checked, has_all_repos=has_all, is_org=has_all and read > 1)
    return Explained(Explanation(EXPLANATION_VERSION, explained), list(warnings))


def without_unreached(explanation: Explanation) -> Explanation:
    repos = []
    for repo in explanation.repos:
        shown = [each for each in repo.findings if not each.unreached]
        repos.append(replace(repo, findings=shown, hidden=len(repo.findings) - len(shown)))
    return replace(explanation, repos=repos)


def _states_not_compared(repo: RepoView, config: Config) -> Iterator[NotChecked]:
    severity = config.findings.severity.get(state_shared.name, state_shared.severity)
    if severity != "off" and state_claims(repo):
        reason = (
            "States were compared only within the repo. Add --context to compare them with those "
            "of the other scanned repos."
        )
        yield NotChecked(state_shared.name, severity, repo.facts.repo, reason, is_house_rule=False)


def _are_all(paths: Sequence[Path], facts: Path | None) -> bool:
    try:
        return not _other_files(paths, facts)
    except InputError:  # The facts directory is empty or missing, and these files are elsewhere.
        return False


def _other_files(paths: Sequence[Path], facts: Path | None) -> list[Path]:
    """Give the rest of the facts directory, or with none, the files beside those given."""
    if facts or _DEFAULT_FACTS.is_dir():
        directories = [facts or _DEFAULT_FACTS]
    else:
        directories = [path.parent for path in paths if path.is_file()]
    given = set(map(os.path.realpath, facts_files(paths)))
    return [file for file in facts_files(directories) if os.path.realpath(file) not in given]


def _facts_of(target: str, facts: Path) -> Path:
    path = Path(target)
    is_directory = os.path.isdir(path)
    if is_directory and (path == facts or _holds_facts(path)):
        return path
    if (
        not is_directory
        and os.path.exists(path)
        and (path.suffix.lower() == ".json" or path.is_fifo())
    ):
        return path
    try:
        return find_repo(facts, target)
    except InputError as error:
        # A repo's name may end in .json, so only now is it known to be a missing file.
        if path.suffix.lower() == ".json":
            return path
        if is_directory:
            raise InputError(
                f"{target} holds no facts files and names no scanned repo. "
                f"Run 'tffacts scan {target}', then give the repo's name."
            ) from error
        raise


def _holds_facts(directory: Path) -> bool:
    """A checkout may be named like its repo and hold other JSON, such as package.json."""
    try:
        files = facts_files([directory])
    except InputError:
        return False
    return any("__" in file.name or _is_facts(file) for file in files)


def _is_facts(file: Path) -> bool:
    try:
        read_header(file)
    except InputError:
        return False
    return True

"""Find a pin's owners, its callers' `impact` verdicts, and the pins that must change together."""

import posixpath
from collections.abc import Iterator

from scanner.analysis.impact.model import VERDICTS, UnreadRepo, Verdict
from scanner.analysis.repo.teams import names_owner
from scanner.config.model import Config
from scanner.errors import IncompleteError
from scanner.terraform.named_source import names_provider
from scanner.workflows.bump.pins import Pin, User
from scanner.workflows.bump.repo import EditableRepo
from scanner.workflows.impact.module import ImpactRequest, OnProgress, module_impact
from scanner.workflows.impact.provider import provider_impact


def owners_in(repo: EditableRepo) -> set[str]:
    view = repo.view
    return {*view.owners, *(name for each in view.directories for name in view.owners_of(each))}


def is_owned(repo: EditableRepo, user: User, team: str) -> bool:
    """A local module is also the team's if every root that calls it is."""
    view = repo.view

    def owns(directory: str) -> bool:
        module = view.by_directory.get(directory)
        owners = view.owners_of(module) if module else view.owners
        return any(names_owner(team, owner) for owner in owners)

    roots = view.roots_above(user.directory)
    return owns(user.directory) or (bool(roots) and all(map(owns, roots)))


def worst_verdicts(
    repo: EditableRepo, request: ImpactRequest, config: Config, on_progress: OnProgress
) -> dict[User, Verdict]:
    """Give each user's worst verdict over all its roots and environments."""
    worst: dict[User, Verdict] = {}
    judge = _of_provider if names_provider(request.source) else _of_module
    for user, verdict in judge(repo, request, config, on_progress):
        worst[user] = min(worst.get(user, verdict), verdict, key=VERDICTS.index)
    return worst


def _of_module(
    repo: EditableRepo, request: ImpactRequest, config: Config, on_progress: OnProgress
) -> Iterator[tuple[User, Verdict]]:
    impact = module_impact(request, config, on_progress)
    _require_read(impact.unread_repos)
    for call in impact.calls:
        if call.repo != repo.view.facts.repo or not call.is_in_repo:
            continue
        if not call.address:
            yield User(call.module), call.verdict
        elif call.file:
            directory = repo.real(posixpath.dirname(call.file) or ".")
            yield User(directory, call.address.rpartition(".")[2]), call.verdict


def _of_provider(
    repo: EditableRepo, request: ImpactRequest, config: Config, on_progress: OnProgress
) -> Iterator[tuple[User, Verdict]]:
    """A constraint in a remote module would stop `terraform init`, and can't be changed here."""
    impact = provider_impact(request, config, on_progress)
    _require_read(impact.unread_repos)
    verdicts: dict[str, Verdict] = {
        root.module: "breaks" if any(each.inside for each in root.blockers) else root.verdict
        for root in impact.roots
        if root.repo == repo.view.facts.repo
    }
    for directory in repo.view.by_path:
        for root in repo.view.with_callers([directory]).keys() & verdicts.keys():
            yield User(directory), verdicts[root]


def _require_read(unread: list[UnreadRepo]) -> None:
    if unread:
        raise IncompleteError(f"{unread[0].repo} could not be judged: {unread[0].reason}")


def tied_by_roots(repo: EditableRepo, pins: list[Pin]) -> list[Pin]:
    """Give all the constraints that meet in a root the same users, so that they go in one wave.

    A root with `~> 6.0` that calls a module with `~> 5.0` can't be initialized.
    """
    tied: dict[str, frozenset[str]] = {}
    for pin in pins:
        reached = repo.view.with_callers(user.directory for user in pin.users)
        group = frozenset(reached).union(*(tied.get(directory, ()) for directory in reached))
        tied.update(dict.fromkeys(group, group))
    users = {group: tuple(map(User, sorted(group))) for group in set(tied.values())}
    return [pin._replace(users=users[tied[pin.users[0].directory]]) for pin in pins]

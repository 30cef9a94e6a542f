"""Choose the environments in which a root is compared, and pair those of its two sides."""

from scanner.loader.tfvars import loaded_by_itself
from scanner.repos.tree import Unread
from scanner.workflows.expanding.expander import NO_ENVIRONMENT, Expander
from scanner.workflows.expanding.root_versions import RootVersion

ByName = dict[str | None, RootVersion]
Paired = tuple[str | None, RootVersion | None, RootVersion | None]


def versions_by_environment(expander: Expander, directory: str | None) -> ByName:
    """Give a root in each of its environments, by name.

    If the environments were only guessed from file names and the root has a terraform.tfvars, it
    may also be run with no environment. That run is named None.
    """
    if directory is None:
        return {}
    environments = expander.environments.of(directory)
    listing = expander.repo.tree.listing(directory)
    has_own = not isinstance(listing, Unread) and loaded_by_itself(listing.files)
    if not environments or (has_own and not environments[0].is_configured):
        environments = [NO_ENVIRONMENT, *environments]
    return {each.name: RootVersion(expander, directory, each) for each in environments}


def pair_environments(olds: ByName, news: ByName) -> list[Paired] | None:
    """Pair old environments with new ones by name, and then by their state.

    Give None if a root with no environments gains several, or the reverse: there is then no telling
    which of them has the state.
    """
    gone = {name: side for name, side in olds.items() if name not in news}
    come = {name: side for name, side in news.items() if name not in olds}
    pairs: list[Paired] = [(name, olds[name], news[name]) for name in olds if name in news]
    if not pairs and olds and news and [None] in (list(olds), list(news)):
        if len(olds) != len(news):
            return None
        [was], [(name, now)] = olds.values(), news.items()
        return [(name, was, now)]
    for name, side in come.items():
        same_state = [old for old, was in gone.items() if _have_one_state(was, side)]
        pairs.append((name, gone.pop(same_state[0]) if len(same_state) == 1 else None, side))
    pairs += [(name, side, None) for name, side in gone.items()]
    # A run with no environment that comes or goes beside others was only a guess.
    has_names = any(name is not None for name, _, _ in pairs)
    return [pair for pair in pairs if pair[0] is not None or all(pair[1:]) or not has_names]


def _have_one_state(old: RootVersion, new: RootVersion) -> bool:
    was, now = old.environment, new.environment
    is_known = bool(was.backend or was.workspace) and None not in was.backend.values()
    return is_known and (was.backend, was.workspace) == (now.backend, now.workspace)

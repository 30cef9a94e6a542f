"""Remove the facts of repos that are gone, and the temporary files that a killed run left."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import urlsplit

from scanner.config.forge_sites import is_on
from scanner.errors import IncompleteError, InputError
from scanner.facts import store
from scanner.facts.decode import read_header
from scanner.facts.runs import RunReport
from scanner.facts.values_store import INSTANCES, facts_beside, remove_values, values_files
from scanner.files.temporary import sweep_temporaries
from scanner.network.origins import origin
from scanner.repos.forges.forge import Forge
from scanner.repos.forges.model import Gone, ListedRepo, RepoListing, is_under
from scanner.workflows.org.claims import dropped, held_by_others

_MOST_NAMES_SHOWN = 5
# If more repos than both of these vanish at once, the token has more likely lost sight of them.
_FEW_REPOS, _SMALL_SHARE = 5, 0.05


class Pruner:
    """`reports` are all that `out` holds. `awaited` are the repos whose scan has yet to work.

    `unlisted_orgs` are those of the run that could not be listed in full.
    """

    def __init__(
        self,
        out: Path,
        forge: Forge,
        listing: RepoListing,
        reports: Sequence[RunReport],
        awaited: Iterable[str],
        unlisted_orgs: Iterable[str],
    ) -> None:
        self._out = out
        self._listing = listing
        self._forge = forge
        earlier = [report for report in reports if report.org.lower() == listing.org.lower()]
        self._had_private = any(
            report.has_private for report in reports if _overlap(report.org, listing.org)
        )
        self._dropped: set[str] = set()
        if forge.holds == "listed":
            names = {name.lower() for name in dropped(listing, earlier, out)}
            self._dropped = names - held_by_others(listing, reports)
        self._awaited = {name.lower(): name for name in awaited}
        self._unlisted_orgs = sorted(org.lower() for org in unlisted_orgs)
        self._without_facts = [
            name for name in self._awaited.values() if not os.path.isfile(self._path(name))
        ]

    def outdated(self, warn: Callable[[str], None]) -> dict[Path, str]:
        """Give the files of the repos that are gone or renamed, each with its repo."""
        if reason := _why_unfit(self._listing):
            warn(f"--prune removes no facts of {self._listing.org}: {reason}.")
            return {}
        listed = {repo.name.lower(): repo.name for repo in self._listing.repos}
        files = {
            path: repo
            for path, repo in _stored_repos(self._out)
            if repo.lower() in listed or self._was_listed(path, repo)
        }
        unlisted = [old for old in files.values() if old.lower() not in listed]
        names = self._forge.current_names(unlisted)
        doubt = self._why_hidden(sum(not isinstance(names.get(old), str) for old in unlisted))
        found = {}
        kept: defaultdict[str, list[str]] = defaultdict(list)
        for path, repo in files.items():
            if name := listed.get(repo.lower()):
                if name != repo and self._is_superseded(path, name):
                    found[path] = repo
            elif reason := self._why_keep(repo, names.get(repo), doubt):
                kept[reason].append(repo)
            else:
                found[path] = repo
        for reason, repos in kept.items():
            warn(f"--prune keeps the facts of {_some(repos)}: {reason}.")
        return found

    def _was_listed(self, path: Path, repo: str) -> bool:
        """Another forge may have an org of the same name, so the facts' origin must agree too."""
        if self._forge.holds == "listed":
            return repo.lower() in self._dropped
        if not is_under(repo, self._listing.org, self._forge.holds):
            return False
        try:
            details = store.read_repo(path).details
        except InputError:
            details = None
        if not (details and details.origin):  # Before facts had one, `org` knew only GitHub.
            return self._forge.kind == "github"
        return any(_share_a_server(details.origin, repo, each) for each in self._listing.repos)

    def _why_hidden(self, missing: int) -> str:
        """Say why the repos that the forge does not find may exist all the same."""
        listing = self._listing
        if listing.hidden or listing.is_whole:
            return listing.hidden
        if self._had_private and listing.has_private is None:
            return "no private repo was listed, though an earlier run saw some"
        if missing > max(_FEW_REPOS, _SMALL_SHARE * len(listing.repos)):
            return f"{missing:,} are missing at once"
        return ""

    def _why_keep(self, repo: str, now: str | Gone | None, doubt: str) -> str:
        """`now` is what the forge calls a repo that it did not list, or None for no answer."""
        if isinstance(now, str):
            if now.lower() == repo.lower():
                return f"{self._forge.title} did not list it, but says that it still exists"
            if any(is_under(now, org, self._forge.holds) for org in self._unlisted_orgs):
                return f"its new name, {now}, is in an org that could not be listed in full"
            is_awaited = now.lower() in self._awaited
            return f"its new name, {now}, is not scanned yet" if is_awaited else ""
        if now is None and self._forge.must_confirm:
            return f"{self._forge.title} did not say whether it is gone"
        if doubt:
            return self._forge.doubt.format(doubt)
        if now is None and self._without_facts:
            return (
                f"{_some(self._without_facts)} is not scanned yet, and could be the same repo "
                "under a new name"
            )
        if now is None and self._unlisted_orgs:
            return (
                f"it may have moved to {_some(self._unlisted_orgs)}, which could not be listed in "
                "full"
            )
        return ""

    def _is_superseded(self, old: Path, name: str) -> bool:
        """Names that differ in letter case are one file on some file systems, and two on others."""
        new = self._path(name)
        return name.lower() not in self._awaited and new.is_file() and not new.samefile(old)

    def _path(self, name: str) -> Path:
        return store.facts_path(self._out, name)


def _overlap(org: str, other: str) -> bool:
    """Whether they are one org, or a group and a subgroup of it."""
    outer, inner = sorted((f"{org.lower()}/", f"{other.lower()}/"), key=len)
    return inner.startswith(outer)


def _share_a_server(url: str, repo: str, listed: ListedRepo) -> bool:
    """One host may serve two forges, each under a path of its own."""
    prefixes = {_before_name(url, repo), _before_name(listed.clone_url, listed.name)}
    return is_on(url, listed.clone_url) and len(prefixes - {None}) < 2


def _before_name(url: str, repo: str) -> str | None:
    """Give None where the URL doesn't tell, as over SSH."""
    path = urlsplit(url).path.lower().rstrip("/").removesuffix(".git") if origin(url) else ""
    return path.removesuffix(repo.lower()) if path.endswith(f"/{repo.lower()}") else None


def _why_unfit(listing: RepoListing) -> str:
    if listing.error:
        return "the listing is incomplete"
    return "" if listing.repos else "no repo at all was listed, so the token may lack access"


def _stored_repos(out: Path) -> Iterator[tuple[Path, str]]:
    """Go by the repo inside each file: `acme__x__y.json` may be `acme__x/y` or `acme/x/y`."""
    for path in sorted(filter(Path.is_file, out.glob("*.json"))):
        try:
            repo = read_header(path).repo
        except InputError:
            continue  # Whose it is can't be told.
        yield path, repo


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMES_SHOWN
    return ", ".join(names[:_MOST_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def remove(path: Path) -> None:
    """The instances go first, so that a kill leaves none without their facts."""
    remove_values(path)
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise IncompleteError(
            f"{path} can't be removed: {error.strerror}. Check its permissions."
        ) from None


def sweep(out: Path) -> None:
    """Remove the leavings of writes that were cut short, and instances whose facts were deleted."""
    for path in values_files(out):
        if not os.path.lexists(facts := facts_beside(path)):
            remove_values(facts)
    for directory in (out, *out.glob("meta/**/"), out / INSTANCES):
        sweep_temporaries(directory)

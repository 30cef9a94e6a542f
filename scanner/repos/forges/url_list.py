"""The repos in a file of git URLs, one a line."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from scanner.config.forge_sites import configured_sites, host_of, site_of
from scanner.config.model import Config
from scanner.errors import InputError
from scanner.files.names import repo_stem
from scanner.files.reading import read_input
from scanner.repos.access import Access
from scanner.repos.forges.forge import Forge
from scanner.repos.forges.model import ListedRepo, RepoListing
from scanner.repos.forges.url_access import UrlAccess
from scanner.repos.names import remote_name
from scanner.repos.urls import parse_url

_COMMENT = re.compile(r"(?:^|\s)#.*")
_SECOND_COLUMN = re.compile(r"\.git/?[\s,;]")  # A space alone is no sign: Azure's names have them.
_MOST_PROBLEMS_SHOWN = 5


class _Line(NamedTuple):
    number: int
    repo: ListedRepo
    place: tuple[str, str]
    """The same for each spelling of one repo's URL."""


class UrlList(Forge):
    kind = None
    holds = "listed"
    doubt = "the list may be cut short, since {}. If a repo is really gone, delete its facts file"

    def __init__(self, config: Config) -> None:
        self._access = UrlAccess(config)
        self._sites = configured_sites(config)

    def access(self, url: str, name: str) -> Access:
        return self._access.to(url)

    def listing(self, owner: str) -> RepoListing:
        """`owner` is the file. A line that can't be used makes the listing incomplete."""
        path, problems = Path(owner), []
        by_file: defaultdict[str, list[_Line]] = defaultdict(list)
        for number, text in enumerate(_lines(path), 1):
            try:
                if url := _COMMENT.sub("", text).strip():
                    line = self._read(number, url)
                    by_file[repo_stem(line.repo.name).lower()].append(line)
            except InputError as error:
                problems.append(f"On line {number}, {error}")
        repos = []
        for _, (first, *rest) in sorted(by_file.items()):
            if other := next((line for line in rest if line.place != first.place), None):
                problems.append(
                    f"Lines {first.number} and {other.number} would both be stored as "
                    f"{first.repo.name}, so neither is scanned. Give one of them another --out."
                )
            else:
                repos.append(first.repo)
        if not repos:
            raise InputError(
                f"{path} has no usable URL. {_summary(problems) or 'Add one per line.'}"
            )
        return RepoListing(path.name, repos, _summary(problems))

    def _read(self, number: int, url: str) -> _Line:
        if _SECOND_COLUMN.search(url):
            raise InputError("something follows the URL. Remove it, or put # before it.")
        address = parse_url(url).address
        name, site = remote_name(address, self._sites), site_of(address, self._sites)
        server = site.url if site else host_of(address)
        is_named = server and not name.startswith("local/")
        path = name.lower() if is_named else address.rstrip("/").removesuffix(".git")
        return _Line(number, ListedRepo(name, url, properties={}), (server, path))


def _lines(path: Path) -> list[str]:
    try:
        return re.split(r"\r\n?|\n", read_input(path).decode())
    except UnicodeDecodeError:
        raise InputError(f"{path} is not text. Save it as UTF-8, with one URL per line.") from None


def _summary(problems: list[str]) -> str:
    more = len(problems) - _MOST_PROBLEMS_SHOWN
    return " ".join(problems[:_MOST_PROBLEMS_SHOWN]) + (f" And {more:,} more." if more > 0 else "")

"""Turn the directories and URLs that the user named into repos, each with its name."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from scanner.config.forge_sites import configured_sites, web_url
from scanner.config.model import Config
from scanner.errors import InputError
from scanner.facts import store
from scanner.repos.checkout import find_checkouts, repo_name
from scanner.repos.names import check_name, remote_name
from scanner.repos.urls import check_ref, looks_like_url, parse_url

_ON_GITHUB = re.compile(r"github\.com/([\w.-]++/[\w.-]++)/?", re.ASCII | re.I)


class ScanTarget(NamedTuple):
    name: str
    place: Path | str
    """A directory, or a URL, which may hold a secret."""
    ref: str


def _refuse(error: InputError) -> None:
    raise error


def find_targets(
    arguments: Sequence[str],
    name: str | None,
    ref: str | None,
    config: Config,
    on_bad: Callable[[InputError], None] = _refuse,
) -> list[ScanTarget]:
    """Check all the targets before any is scanned. `on_bad` hears of each that is left out."""
    places: dict[Path | str, Path | str] = {}
    for given in arguments:
        try:
            for place in _places(given, config):
                places[place.resolve() if isinstance(place, Path) else place] = place
        except InputError as error:
            (on_bad if name is None else _refuse)(error)  # The name may be meant for this one.
    if name is not None and len(places) > 1:
        raise InputError(
            f"--repo names one repo, and there are {len(places)}. Scan them one by one."
        )
    if ref is not None and (ref[:1] in ("", "-") or any(isinstance(p, str) for p in places)):
        check_ref(ref)  # A local repo also takes revisions such as `HEAD~1`.
    by_file: dict[str, ScanTarget] = {}
    for place in sorted(places.values(), key=_is_linked_work_tree):
        try:
            target = ScanTarget(
                _name(place, config) if name is None else check_name(name), place, ref or ""
            )
            first = by_file.setdefault(store.facts_path(Path(), target.name).name.lower(), target)
            if first is not target:
                raise InputError(
                    f"{shown_place(first.place)} and {shown_place(place)} would both be stored as "
                    f"{target.name}. Scan {shown_place(place)} alone, with --repo ORG/NAME."
                )
        except InputError as error:
            on_bad(error)
    return list(by_file.values())


def _is_linked_work_tree(place: Path | str) -> bool:
    """Where it has the name of its main checkout, that is the one to scan."""
    return isinstance(place, Path) and os.path.isfile(place / ".git")


def _places(given: str, config: Config) -> Sequence[Path | str]:
    if not os.path.lexists(given):
        if on_github := _ON_GITHUB.fullmatch(given):
            given = f"{web_url(config.github)}/{on_github[1].removesuffix('.git')}.git"
        if looks_like_url(given):
            parse_url(given)
            return [given]
    return find_checkouts(Path(given))


def _name(place: Path | str, config: Config) -> str:
    sites = configured_sites(config)
    if isinstance(place, Path):
        return repo_name(place, config.scan.timeout_seconds, sites)
    return remote_name(parse_url(place).address, sites)


def shown_place(place: Path | str) -> str:
    return str(place) if isinstance(place, Path) else parse_url(place).address

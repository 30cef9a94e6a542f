"""Scan the repos that the user named, and store their facts."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from scanner.config import Config
from scanner.errors import InputError
from scanner.facts import store
from scanner.facts.clock import timestamp
from scanner.facts.outcomes import Outcome, scanned
from scanner.repos.access import Access
from scanner.repos.checkout import find_checkouts, open_checkout, repo_name
from scanner.repos.commit import open_commit
from scanner.repos.github.access import web_url
from scanner.repos.github.tokens import Tokens
from scanner.repos.names import check_name, remote_name
from scanner.repos.urls import check_ref, looks_like_url, parse_url
from scanner.scan.cache import attempt, cached, update
from scanner.scan.pool import ModuleReader, usable_cores
from scanner.scan.remote import Job
from scanner.scan.repo import OnProgress, scan_repo
from scanner.scan.run import run_all
from scanner.scan.settings import Settings

# Below this, threads save too little waiting for git to make up for ruling out `fork`.
_TARGETS_BEFORE_THREADS = 24
_FETCHES_PER_JOB = 2
_ON_GITHUB = re.compile(r"github\.com/([\w.-]++/[\w.-]++)/?", re.ASCII | re.I)


class Target(NamedTuple):
    name: str
    place: Path | str
    """A directory, or a URL, which may hold a secret."""
    ref: str


def find_targets(
    arguments: Sequence[str], name: str | None, ref: str | None, config: Config
) -> list[Target]:
    """Check all the targets before any is scanned."""
    found = (place for given in arguments for place in _places(given, config))
    places = {place.resolve() if isinstance(place, Path) else place: place for place in found}
    if name is not None and len(places) > 1:
        raise InputError(
            f"--repo names one repo, and there are {len(places)}. Scan them one by one."
        )
    if ref is not None and (ref[:1] in ("", "-") or any(isinstance(p, str) for p in places)):
        check_ref(ref)  # A local repo also takes revisions such as `HEAD~1`.
    by_file: dict[str, Target] = {}
    for place in places.values():
        target = Target(
            _name(place, config) if name is None else check_name(name), place, ref or ""
        )
        first = by_file.setdefault(store.facts_path(Path(), target.name).name.lower(), target)
        if first is not target:
            raise InputError(
                f"{_shown(first.place)} and {_shown(place)} would both be stored as {target.name}. "
                "Scan one of them alone, with --repo ORG/NAME."
            )
    return list(by_file.values())


def _places(given: str, config: Config) -> Sequence[Path | str]:
    if not os.path.lexists(given):
        if on_github := _ON_GITHUB.fullmatch(given):
            given = f"{web_url(config.github)}/{on_github[1].removesuffix('.git')}.git"
        if looks_like_url(given):
            parse_url(given)
            return [given]
    return find_checkouts(Path(given))


def _name(place: Path | str, config: Config) -> str:
    if isinstance(place, Path):
        return repo_name(place, config.scan.timeout_seconds)
    return remote_name(parse_url(place).address)


def _shown(place: Path | str) -> str:
    return str(place) if isinstance(place, Path) else parse_url(place).address


def scan(
    targets: Sequence[Target],
    out: Path,
    config: Config,
    jobs: int | None,
    use_cache: bool,
    on_progress: Callable[[str, float], None],
) -> Iterator[Outcome]:
    timestamp()  # A bad SOURCE_DATE_EPOCH is the user's mistake, not each target's failure.
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is not a directory. Choose another --out.")
    jobs = jobs or usable_cores()
    timeout = config.scan.timeout_seconds

    def scan_one(target: Target) -> Outcome:
        name, place, ref = target
        advance = partial(on_progress, name)
        if isinstance(place, str):
            job = Job(name, place, ref)
            return update(job, out, _access(job, config), reader, use_cache, advance)
        return attempt(name, lambda: scan_local(name, place, ref, advance))

    def scan_local(name: str, path: Path, ref: str, advance: OnProgress) -> Outcome:
        miscased: list[str] = []
        if not ref:
            checkout = open_checkout(path, timeout)
            repo = scan_repo(name, checkout, reader, advance, on_miscased=miscased.extend)
            store.write_repo(out, repo)
            return scanned(repo, f"{checkout.warning}\n{_case_warning(miscased)}".strip())
        commit = open_commit(path, ref, timeout)
        stored = None
        if use_cache and not commit.is_subdirectory:
            stored = cached(out, Job(name, url=""), commit.commit, reader.settings)
        repo = stored or scan_repo(name, commit, reader, advance, on_miscased=miscased.extend)
        store.write_repo(out, repo)
        return scanned(repo, _case_warning(miscased), fetched=stored is None)

    with ModuleReader(Settings(config), jobs) as reader:
        yield from run_all(scan_one, targets, _threads(targets, jobs))


def _case_warning(paths: Sequence[str]) -> str:
    if not paths:
        return ""
    shown = ", ".join(paths[:3]) + (f" and {len(paths) - 3} more" if paths[3:] else "")
    return (
        f"Not read because of letter case: {shown}.\n"
        "Terraform reads only .tf in lower case, and GitHub only CODEOWNERS in capitals."
    )


def _threads(targets: Sequence[Target], jobs: int) -> int:
    if jobs > 1 and any(isinstance(target.place, str) for target in targets):
        return jobs * _FETCHES_PER_JOB
    return jobs if len(targets) > _TARGETS_BEFORE_THREADS else 1


def _access(job: Job, config: Config) -> Access:
    github, timeout = config.github, config.scan.timeout_seconds
    tokens = Tokens(github, timeout)

    def token() -> str | None:
        # The URL says whose repo it is: --repo may have given it another name.
        return tokens.for_owner(remote_name(job.url).partition("/")[0])

    return Access(web_url(github), token, timeout)

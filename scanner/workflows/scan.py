"""Scan the repos that the user named, and store their facts."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from scanner.analysis.outcomes import Outcome, failed, scanned
from scanner.config import Config
from scanner.errors import InputError, TffactsError
from scanner.facts import store
from scanner.facts.clock import timestamp
from scanner.repos.checkout import find_checkouts, open_checkout, repo_name
from scanner.repos.names import check_name
from scanner.scan.pool import ModuleReader, usable_cores
from scanner.scan.repo import scan_repo
from scanner.scan.run import run_all
from scanner.scan.settings import Settings

# Below this, threads save too little waiting for git to make up for ruling out `fork`.
_TARGETS_BEFORE_THREADS = 24


class Target(NamedTuple):
    name: str
    path: Path


def find_targets(arguments: Sequence[str], name: str | None) -> list[Target]:
    """Check all the targets before any is scanned."""
    paths = {path.resolve(): path for given in arguments for path in find_checkouts(Path(given))}
    if name is not None and len(paths) > 1:
        raise InputError(
            f"--repo names one repo, and there are {len(paths)}. Scan them one by one."
        )
    by_file: dict[str, Target] = {}
    for path in paths.values():
        target = Target(repo_name(path) if name is None else check_name(name), path)
        first = by_file.setdefault(store.facts_path(Path(), target.name).name.lower(), target)
        if first is not target:
            raise InputError(
                f"{first.path} and {path} would both be stored as {target.name}. "
                "Scan one of them alone, with --repo ORG/NAME."
            )
    return list(by_file.values())


def scan(
    targets: Sequence[Target],
    out: Path,
    config: Config,
    jobs: int | None,
    on_progress: Callable[[str, float], None],
) -> Iterator[Outcome]:
    timestamp()  # A bad SOURCE_DATE_EPOCH is the user's mistake, not each target's failure.
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is not a directory. Choose another --out.")
    jobs = jobs or usable_cores()

    def scan_one(target: Target) -> Outcome:
        try:
            checkout = open_checkout(target.path)
            repo = scan_repo(
                target.name, checkout, reader, lambda done: on_progress(target.name, done)
            )
            store.write_repo(out, repo)
        except TffactsError as error:
            return failed(target.name, str(error))
        except MemoryError:
            return failed(target.name, "memory ran out. Add its largest files to scan.ignore_dirs.")
        return scanned(repo, checkout.warning)

    with ModuleReader(Settings(config), jobs) as reader:
        yield from run_all(scan_one, targets, jobs if len(targets) > _TARGETS_BEFORE_THREADS else 1)

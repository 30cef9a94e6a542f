"""Bring the release snapshot up to date with the facts."""

import contextlib
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import structs

from scanner.config.model import Config
from scanner.errors import InputError
from scanner.facts import clock, meta, store
from scanner.facts.releases import RELEASES_VERSION, Released, Releases
from scanner.files.locking import locked
from scanner.files.reading import read_input
from scanner.lookups.credentials import registry_tokens
from scanner.lookups.git_tags import remotes_of
from scanner.lookups.run import LookupFailure, Lookups, Result
from scanner.lookups.wanted import Wanted, wanted_by
from scanner.output.releases import ReleasesSummary
from scanner.scan.run import run_all

_THREADS = 12
# A run on some of the facts must not cost the rest their answers.
_UNUSED_KEPT_FOR = timedelta(days=30)

Warn = Callable[[str], None]
Known = dict[tuple[str, str], Released]


class PendingLookups(NamedTuple):
    path: Path
    known: Known
    wanted: list[Wanted]
    due: list[Wanted]
    lookups: Lookups


def plan(
    facts: Sequence[Path],
    snapshots: Path | None,
    config: Config,
    *,
    refresh: bool,
    warn: Warn,
    on_duplicate: store.OnDuplicate,
) -> PendingLookups:
    remotes = remotes_of(config)
    wanted = wanted_by(store.read_repos(facts, on_duplicate=on_duplicate))
    # Only the config has the letter case of an alias's address.
    aliased = tuple(config.modules.aliases.values())
    wanted = [w._replace(sources=w.sources + aliased) if w.kind == "module" else w for w in wanted]
    directory = meta.snapshots_directory(facts, snapshots)
    known = _known(directory, warn)
    max_age = timedelta(hours=0 if refresh else config.releases.max_age_hours)
    fresh = {key for key, each in known.items() if not each.error and _is_within(each, max_age)}
    due = [each for each in wanted if (each.kind, each.address) not in fresh]
    lookups = Lookups(remotes, registry_tokens(warn), clock.timestamp())
    return PendingLookups(directory / meta.RELEASES_FILE, known, wanted, due, lookups)


def update(plan: PendingLookups, on_finished: Callable[[], None]) -> ReleasesSummary:
    results: list[Result] = []
    with contextlib.closing(run_all(plan.lookups.attempt, plan.due, _THREADS)) as finished:
        for result in finished:
            results.append(result)
            on_finished()
    failures = sorted(result for result in results if isinstance(result, LookupFailure))
    passed_over = sorted({failure.passed_over for failure in failures} - {""})
    with locked(plan.path.parent):
        # Read again, to keep what another run has added meanwhile. `plan` has warned of damage.
        known = plan.known | _known(plan.path.parent, warn=lambda _: None)
        entries = _merged(known, plan.wanted, results)
        releases = [entries[key] for key in sorted(entries)]
        meta.write_stored(
            plan.path, Releases(RELEASES_VERSION, clock.timestamp(), releases, passed_over)
        )
    failed = [failure.wanted for failure in failures if not failure.passed_over]
    return ReleasesSummary(
        plan.path,
        looked_up=len(results) - len(failures),
        reused=len(plan.wanted) - len(plan.due),
        failed=[entries[each.kind, each.address] for each in failed],
        passed_over=[failure.passed_over for failure in failures if failure.passed_over],
    )


def _merged(known: Known, wanted: Sequence[Wanted], results: Sequence[Result]) -> Known:
    used = {(each.kind, each.address) for each in wanted}
    entries = {
        key: each
        for key, each in known.items()
        if key in used or _is_within(each, _UNUSED_KEPT_FOR)
    }
    for result in results:
        if isinstance(result, Released):
            entries[result.kind, result.address] = result
            continue
        key = result.wanted.kind, result.wanted.address
        if key in entries or not result.passed_over:
            old = entries.get(key) or Released(*key, checked_at="")
            entries[key] = structs.replace(old, error=result.reason)
    return entries


def _is_within(entry: Released, age: timedelta) -> bool:
    try:
        return timedelta(0) <= clock.now() - datetime.fromisoformat(entry.checked_at) < age
    except (ValueError, TypeError):
        return False


def _known(directory: Path, warn: Warn) -> Known:
    path = directory / meta.RELEASES_FILE
    try:
        snapshot = meta.read_releases(directory)
    except InputError:
        if _is_newer(read_input(path)):
            raise
        warn(f"{path} is damaged, so everything is looked up again.")
        return {}
    return {(each.kind, each.address): each for each in snapshot.releases} if snapshot else {}


def _is_newer(data: bytes) -> bool:
    try:
        version = msgspec.json.decode(data, type=dict[str, object]).get("schema_version")
    except (ValueError, RecursionError, msgspec.DecodeError):
        return False
    return isinstance(version, int) and version > RELEASES_VERSION

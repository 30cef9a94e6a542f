"""The facts directory as a cache: bring one repo's facts up to date, and lose none on failure."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from msgspec import structs

from scanner.errors import InputError, TffactsError
from scanner.facts import store
from scanner.facts.model import DETAILS_VERSION, SCHEMA_VERSION
from scanner.facts.outcomes import Expanded, Outcome, failed, scanned
from scanner.facts.values_store import read_values
from scanner.repos.access import Access
from scanner.runtime.memory import freeing_memory
from scanner.scan.pool import ModuleReader
from scanner.scan.remote import Scan, ScanJob, Values, head_of, refreshed, scan_remote
from scanner.scan.repo import OnProgress
from scanner.scan.settings import Settings

Done = TypeVar("Done")

_OUT_OF_MEMORY = (
    "memory ran out. Allow tffacts more, try --jobs 1, "
    "or add the directories of its largest files to scan.ignore_dirs."
)


def cached(
    out: Path, job: ScanJob, commit: str, settings: Settings, values: Values | None
) -> Scan | None:
    """Give the stored facts, refreshed but not written, if a scan would give the same."""
    path = store.facts_path(out, job.name)
    # Every plain directory has the empty commit too, and an empty repo costs nothing to scan.
    if not commit or not os.path.isfile(path):
        return None
    try:
        repo = store.read_repo(path)
    except InputError:
        return None
    details = repo.details
    if details is None or details.dirty or details.partial or repo.repo.lower() != job.name.lower():
        return None
    key = (repo.commit, repo.schema_version, details.version, details.scanner)
    if (
        key != (commit, SCHEMA_VERSION, DETAILS_VERSION, settings.scanner)
        or not details.committed_at
        or details.owners_dialect != settings.dialect(job.url, job.forge)
    ):
        return None
    if values and not values.is_stored(out, repo):
        return None
    return Scan(refreshed(repo, job, settings))


def keep(out: Path, scan: Scan, with_values: bool, fetched: bool, warning: str = "") -> Outcome:
    path = store.write_repo(out, scan.repo, scan.instances)
    outcome = scanned(scan.repo, f"{warning}\n{scan.warning}".strip(), fetched)
    if not (with_values and (values := read_values(path, scan.repo))):
        return outcome
    expanded = Expanded(
        instances=values.header.instances,
        undecided=sum(len(root.undecided) for root in values.roots),
        problems=sum(len(root.problems) for root in values.roots),
        is_new=scan.instances is not None,
    )
    return outcome._replace(expanded=expanded)


def update(
    job: ScanJob,
    out: Path,
    access: Access,
    reader: ModuleReader,
    values: Values | None,
    use_cache: bool,
    on_progress: OnProgress | None = None,
) -> Outcome:
    def step() -> Outcome:
        commit = head_of(job, access)
        stored = cached(out, job, commit, reader.settings, values) if use_cache else None
        pinned = structs.replace(job, commit=commit)
        scan = stored or scan_remote(pinned, access, reader, values, on_progress)
        return keep(out, scan, values is not None, fetched=bool(commit) and stored is None)

    return attempt(job.name, step)


def attempt(name: str, step: Callable[[], Done]) -> Done | Outcome:
    """Turn one repo's failure into its outcome, so that the run goes on."""
    try:
        return freeing_memory(step)()
    except TffactsError as error:
        return failed(name, str(error))
    except OSError as error:
        return failed(name, f"it can't be scanned: {error.strerror}. Try again, with fewer --jobs.")
    except MemoryError:
        return failed(name, _OUT_OF_MEMORY)

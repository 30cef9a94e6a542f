"""Scan a repo at a URL. Nothing here needs the facts directory, so any machine can do it."""

from datetime import datetime
from pathlib import Path
from typing import Protocol

from msgspec import Struct, structs

from scanner.config.model import ForgeKind
from scanner.facts.clock import timestamp
from scanner.facts.model import Repo
from scanner.repos.access import Access as Access
from scanner.repos.commit import Commit, empty_commit
from scanner.repos.remote import fetch_commit, remote_head
from scanner.repos.urls import parse_url, without_credentials
from scanner.scan.layout import is_read
from scanner.scan.owners import owners_on_forge
from scanner.scan.pool import ModuleReader
from scanner.scan.repo import OnProgress, scan_repo
from scanner.scan.settings import Settings
from scanner.scan.skipped_roots import may_show_a_root, skipped_roots_warning


class ScanJob(Struct, frozen=True):
    """One repo to scan. `commit` is None if git must be asked, and empty for an empty repo.

    `at` is the date to give the facts, if that is not now. `forge` is the one that listed it.
    """

    name: str
    url: str
    ref: str = ""
    commit: str | None = None
    topics: list[str] = []
    properties: dict[str, str] = {}
    at: datetime | None = None
    forge: ForgeKind | None = None


class Scan(Struct, frozen=True):
    """A repo's facts, its instances file if one was made, and what else the user should know."""

    repo: Repo
    instances: bytes | None = None
    warning: str = ""


class Values(Protocol):
    """What `--values` adds to a scan."""

    def is_stored(self, out: Path, repo: Repo) -> bool: ...

    def of_commit(self, repo: Repo, commit: Commit, on_progress: OnProgress | None) -> bytes: ...


def head_of(job: ScanJob, access: Access) -> str:
    if job.commit is not None:
        return job.commit
    return remote_head(parse_url(job.url), job.ref, access)


def scan_remote(
    job: ScanJob,
    access: Access,
    reader: ModuleReader,
    values: Values | None,
    on_progress: OnProgress | None = None,
) -> Scan:
    """The facts name the commit that was read, which is a newer one if the job's has gone."""
    head = head_of(job, access)
    if not head:
        return _scan_commit(job, empty_commit(), reader, values, on_progress)
    with fetch_commit(parse_url(job.url), job.ref, head, access) as commit:
        commit.prefetch(lambda path: is_read(path, reader.settings) or may_show_a_root(path))
        return _scan_commit(job, commit, reader, values, on_progress)


def _scan_commit(
    job: ScanJob,
    commit: Commit,
    reader: ModuleReader,
    values: Values | None,
    on_progress: OnProgress | None,
) -> Scan:
    """Expanding takes most of the time, so with `values` it is that which shows progress."""
    dialect = reader.settings.dialect(job.url, job.forge)
    repo = scan_repo(job.name, commit, reader, None if values else on_progress, dialect=dialect)
    repo = refreshed(repo, job, reader.settings)
    instances = values.of_commit(repo, commit, on_progress) if values else None
    return Scan(repo, instances, skipped_roots_warning(repo, commit.tree, reader.settings))


def with_origin(repo: Repo, url: str) -> Repo:
    details = repo.details and structs.replace(repo.details, origin=without_credentials(url))
    return structs.replace(repo, details=details)


def as_of(repo: Repo, at: datetime | None) -> Repo:
    details = repo.details and structs.replace(repo.details, backdated=at is not None)
    return structs.replace(repo, scanned_at=timestamp(at), details=details)


def refreshed(repo: Repo, job: ScanJob, settings: Settings) -> Repo:
    """Set the facts that can change while the commit stays the same."""
    owners, details = repo.owners, with_origin(repo, job.url).details
    if details and details.owners_from != "codeowners":
        owners, source = owners_on_forge(job.topics, job.properties, settings.owner_property)
        details = structs.replace(details, owners_from=source)
    renewed = structs.replace(
        repo,
        repo=job.name,
        org=job.name.rpartition("/")[0],
        topics=sorted(job.topics),
        properties=dict(sorted(job.properties.items())),
        owners=owners,
        details=details,
    )
    return as_of(renewed, job.at)

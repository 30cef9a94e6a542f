"""Update one listed repo in three steps: check, scan, keep. A cluster takes over the second."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from scanner.errors import InputError
from scanner.facts.outcomes import Outcome, failed
from scanner.repos.forges.forge import Forge
from scanner.repos.forges.model import Gone, ListedRepo
from scanner.repos.names import name_fault
from scanner.scan.cache import attempt, cached, keep
from scanner.scan.pool import ModuleReader
from scanner.scan.remote import Access, Scan, ScanJob, Values, head_of, scan_remote
from scanner.workflows.org.properties import UnlistedProperties

Result = Scan | str
"""A repo's scan, or why there is none."""


def try_scan(job: ScanJob, access: Access, reader: ModuleReader, values: Values | None) -> Result:
    result = attempt(job.name, lambda: scan_remote(job, access, reader, values))
    return result.reason if isinstance(result, Outcome) else result


class Updater(NamedTuple):
    out: Path
    use_cache: bool
    heads: Mapping[str, str | Gone]
    unlisted: UnlistedProperties
    forge: Forge
    reader: ModuleReader
    values: Values | None

    def update(self, listed: ListedRepo) -> Outcome:
        checked = self.check(listed)
        if isinstance(checked, Outcome):
            return checked
        access = self.forge.access(checked.url, checked.name)
        return self.keep(checked, try_scan(checked, access, self.reader, self.values))

    def check(self, listed: ListedRepo) -> Outcome | ScanJob:
        """Settle a repo that needs no scan, or else give the job that scans it."""
        if fault := name_fault(listed.name):
            return failed(
                listed.name, f"its name can't be used: {fault}. Exclude it, or rename it."
            )
        head = self.heads.get(listed.name)
        if isinstance(head, Gone):
            return failed(listed.name, "it was deleted or hidden after it was listed.")
        job = attempt(listed.name, lambda: self._job(listed, head))
        if isinstance(job, Outcome):
            return job
        commit, settings = job.commit or "", self.reader.settings
        if self.use_cache and (stored := cached(self.out, job, commit, settings, self.values)):
            return self.keep(job, stored, fetched=False)
        return job

    def keep(self, job: ScanJob, result: Result, fetched: bool = True) -> Outcome:
        """A full disk is not caught here: it would fail every other repo too."""
        if isinstance(result, str):
            return failed(job.name, result)
        scan = structs.replace(result, repo=self.unlisted.marked(result.repo))
        try:
            return keep(self.out, scan, bool(self.values), fetched=fetched and bool(job.commit))
        except InputError as error:
            return failed(job.name, str(error))

    def _job(self, listed: ListedRepo, head: str | None) -> ScanJob:
        job = ScanJob(listed.name, listed.clone_url, "", head, listed.topics, forge=self.forge.kind)
        commit = head_of(job, self.forge.access(job.url, job.name))
        properties = listed.properties
        if properties is None:
            properties = self.unlisted.of(listed.name, commit)
        return structs.replace(job, commit=commit, properties=properties)

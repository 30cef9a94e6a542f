"""What the sinks share that write one file of findings for each repo."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from scanner.analysis.findings.model import SEVERITIES, Finding, NotChecked
from scanner.analysis.org.model import OrgReport, RepoSummary
from scanner.files.names import repo_stem

_LONGEST_STEM_BYTES = 249
_LONGEST_TEXT = 2_000


class RepoFile(NamedTuple):
    stem: str
    repo: RepoSummary
    findings: list[Finding]
    """The most severe first."""
    not_checked: list[NotChecked]


def repo_files(report: OrgReport) -> Iterator[RepoFile]:
    findings: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in sorted(report.findings, key=lambda each: SEVERITIES.index(each.severity)):
        findings[finding.repo].append(finding)
    not_checked: defaultdict[str, list[NotChecked]] = defaultdict(list)
    for each in report.not_checked:
        not_checked[each.repo].append(each)
    taken: set[str] = set()
    for repo in report.repos:
        stem, unique = stems(repo.repo)
        if stem.lower() in taken or len(stem.encode()) > _LONGEST_STEM_BYTES:
            stem = unique
        taken.add(stem.lower())
        placed = [_past_symlink(finding, repo.symlinks) for finding in findings[repo.repo]]
        yield RepoFile(stem, repo, placed, not_checked[repo.repo])


def _past_symlink(finding: Finding, symlinks: dict[str, str]) -> Finding:
    """To a forge, a symlink is a file of one line."""
    if (target := symlinks.get(finding.file or "")) is None:
        return finding
    message = f"{finding.message} It is read through the symlink {finding.file}."
    return replace(finding, file=target, message=message)


def stems(repo: str) -> tuple[str, str]:
    """Give the name of the repo's facts file, and a unique one for where that can't be used."""
    stem = repo_stem(repo)
    return stem, f"{stem[:50]}__{digest(repo)}"


def digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:16]


def place(finding: Finding) -> tuple[str, int]:
    """A forge needs a path and a line, so a finding with no file points at its directory."""
    return (finding.file or finding.module).lstrip("/") or ".", max(finding.line or 1, 1)


def clipped(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"

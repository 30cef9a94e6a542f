"""codequality/ORG__REPO.json: one GitLab Code Quality report for each repo."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from scanner.analysis.findings.model import Severity
from scanner.analysis.org.model import OrgReport
from scanner.config.model import Config
from scanner.output.formats.json_files import indented
from scanner.output.formats.text import printable
from scanner.output.parts.uncounted_findings import undecided_line
from scanner.output.sinks.per_repo import RepoFile, clipped, digest, place, repo_files

_ENGINE = "tffacts"
_SEVERITIES: dict[Severity, str] = {"error": "major", "warning": "minor", "note": "info"}
_WHOLE_REPO = ".", 1

_Object = dict[str, object]


class _Signed(msgspec.Struct):
    engine_name: str


def emit(report: OrgReport, config: Config) -> Iterator[tuple[str, bytes]]:
    for file in repo_files(report):
        items = [*_findings(file), *_gaps(file, report.undecided.get(file.repo.repo, 0))]
        yield f"codequality/{file.stem}.json", indented(items)


def wrote(stem: str, content: bytes) -> bool:
    """An empty report doesn't say who wrote it."""
    items = msgspec.json.decode(content, type=list[_Signed])
    return {item.engine_name for item in items} == {_ENGINE}


def _findings(file: RepoFile) -> Iterator[_Object]:
    """A fingerprint leaves the repo out, as a merge request from a fork has another name."""
    seen: Counter[tuple[str, str, str]] = Counter()
    for finding in file.findings:
        key = finding.rule, finding.module, finding.subject
        seen[key] += 1  # GitLab shows equal fingerprints as one.
        text = f"{clipped(finding.message)} Fix: {clipped(finding.fix)}"
        yield _item(finding.rule, finding.severity, text, place(finding), (key, seen[key]))


def _gaps(file: RepoFile, undecided: int) -> Iterator[_Object]:
    """The format has no notices, and without one a rule that did not run would look clean."""
    for each in file.not_checked:
        text = f"{each.rule} was not checked. {clipped(each.reason)}"
        yield _item(each.rule, "note", text, _WHOLE_REPO, (each.rule, each.reason))
    if undecided:
        yield _item("undecided", "note", undecided_line(undecided), _WHOLE_REPO, "undecided")


def _item(rule: str, severity: Severity, text: str, at: tuple[str, int], key: object) -> _Object:
    return {
        "engine_name": _ENGINE,
        "check_name": rule,
        "description": printable(text.replace("\n", " ")),
        "severity": _SEVERITIES[severity],
        "fingerprint": digest(key),
        "location": {"path": at[0], "lines": {"begin": at[1]}},
    }

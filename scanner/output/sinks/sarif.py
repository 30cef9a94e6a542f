"""sarif/ORG__REPO.sarif: one SARIF 2.1.0 log for each repo, as GitHub code scanning takes them."""

import gzip
import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

import msgspec

from scanner import __version__
from scanner.analysis.findings.catalog import RuleText, every_rule
from scanner.analysis.findings.model import SEVERITIES, Finding, Identity, NotChecked
from scanner.analysis.org.model import OrgReport, RepoSummary
from scanner.config import Config
from scanner.files import repo_stem
from scanner.output.text import plural, printable
from scanner.output.unjudged import undecided_line

# GitHub refuses a whole file that is past either limit.
MAX_RESULTS = 25_000
MAX_GZIPPED_BYTES = 10_000_000

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LONGEST_TEXT = 2_000
_LONGEST_STEM_BYTES = 249
# In a SARIF message, [text](target) is a link and {0} a placeholder.
_LITERAL = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})

_Object = dict[str, object]


class _Setting(NamedTuple):
    """What a repo's run holds besides its findings."""

    repo: RepoSummary
    rules: list[RuleText]
    is_new: dict[Identity, bool]
    not_checked: list[NotChecked]
    accepted: int
    undecided: int


def emit(report: OrgReport, config: Config) -> Iterator[tuple[str, bytes]]:
    """A repo with no findings gets an empty run, which is what closes its alerts."""
    by_repo: defaultdict[str, list[Finding]] = defaultdict(list)
    for finding in sorted(report.findings, key=lambda each: SEVERITIES.index(each.severity)):
        by_repo[finding.repo].append(finding)
    is_new = report.baseline.is_new if report.baseline else {}
    not_checked: defaultdict[str, list[NotChecked]] = defaultdict(list)
    for each in report.not_checked:
        not_checked[each.repo].append(each)
    accepted = Counter(each.finding.repo for each in report.accepted)
    rules = every_rule(config)
    taken: set[str] = set()
    for repo in report.repos:
        stem = _stem(repo.repo, taken)
        taken.add(stem.lower())
        name, undecided = repo.repo, report.undecided.get(repo.repo, 0)
        setting = _Setting(repo, rules, is_new, not_checked[name], accepted[name], undecided)
        yield f"sarif/{stem}.sarif", _fitted_log(setting, by_repo[name])


def _stem(repo: str, taken: set[str]) -> str:
    """Give the name of the repo's facts file, or a unique one where that can't be used."""
    stem = repo_stem(repo)
    if stem.lower() in taken or len(stem.encode()) > _LONGEST_STEM_BYTES:
        return f"{stem[:50]}__{_digest(repo)}"
    return stem


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:16]


def _fitted_log(setting: _Setting, findings: list[Finding]) -> bytes:
    """Drop findings from the end until GitHub would take the file."""
    kept = findings[:MAX_RESULTS]
    while True:
        run = _run(setting, kept, left_out=len(findings) - len(kept))
        log = msgspec.json.encode({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + b"\n"
        if not kept or len(log) < MAX_GZIPPED_BYTES or _gzipped_size(log) < MAX_GZIPPED_BYTES:
            return log
        kept = kept[: len(kept) // 2]


def _gzipped_size(log: bytes) -> int:
    # The lightest compression, so that the file fits however it is uploaded.
    return len(gzip.compress(log, compresslevel=1))


def _run(setting: _Setting, findings: list[Finding], left_out: int) -> _Object:
    """Accepted findings are only counted: GitHub opens an alert for a suppressed result too."""
    rules = _rules(setting.rules, {finding.rule for finding in findings})
    accepted = {"accepted": setting.accepted} if setting.accepted else {}
    run: _Object = {
        "tool": {"driver": {"name": "tffacts", "version": __version__, "rules": rules}},
        "properties": {"repo": setting.repo.repo, "commit": setting.repo.commit, **accepted},
        "results": list(_results(findings, setting.is_new)),
    }
    if notes := list(_notifications(setting, left_out)):
        is_whole = not any(each.is_house_rule for each in setting.not_checked)
        run["invocations"] = [
            {"executionSuccessful": is_whole, "toolExecutionNotifications": notes}
        ]
    return run


def _notifications(setting: _Setting, left_out: int) -> Iterator[_Object]:
    if left_out:
        text = f"Left out to fit GitHub's limits: {plural(left_out, 'finding')}, the least severe."
        yield {"level": "warning", "message": {"text": text}}
    for each in setting.not_checked:
        yield {
            "level": "error" if each.is_house_rule else "note",
            "message": {"text": _literal(f"{each.rule} was not checked. {each.reason}")},
            "associatedRule": {"id": each.rule},
        }
    if setting.undecided:
        yield {"level": "note", "message": {"text": undecided_line(setting.undecided)}}


def _rules(rules: list[RuleText], names: set[str]) -> list[_Object]:
    return [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.name.replace("-", " ").capitalize()},
            "fullDescription": {"text": _literal(rule.why)},
            "help": {"text": _literal(f"{rule.why}\n{rule.fix}")},
            "defaultConfiguration": {"level": rule.severity},
            "properties": {"tags": ["terraform"]},
        }
        for rule in rules
        if rule.name in names
    ]


def _results(findings: list[Finding], is_new: dict[Identity, bool]) -> Iterator[_Object]:
    """Fixed findings are left out: GitHub would open an alert for an `absent` result too."""
    seen: Counter[Identity] = Counter()
    for finding in findings:
        identity = finding.identity
        seen[identity] += 1
        result: _Object = {
            "ruleId": finding.rule,
            "level": finding.severity,
            "message": {"text": f"{_literal(finding.message)}\nFix: {_literal(finding.fix)}"},
            "locations": [_location(finding)],
            # The one fingerprint that GitHub reads.
            "partialFingerprints": {
                "primaryLocationLineHash": f"{_digest(identity)}:{seen[identity]}"
            },
            "properties": {"module": finding.module, "owners": finding.owners},
        }
        if identity in is_new:
            result["baselineState"] = "new" if is_new[identity] else "unchanged"
        yield result


def _location(finding: Finding) -> _Object:
    """GitHub needs a path and a line, so a finding with no file points at its directory."""
    uri = quote((finding.file or finding.module).lstrip("/") or ".")
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": uri, "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": max(finding.line or 1, 1)},
        }
    }


def _literal(text: str) -> str:
    clipped = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
    return "\n".join(map(printable, clipped.split("\n"))).translate(_LITERAL)

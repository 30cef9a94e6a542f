"""sarif/ORG__REPO.sarif: one SARIF 2.1.0 log for each repo, as GitHub code scanning takes them."""

import gzip
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

import msgspec

from scanner import __version__
from scanner.analysis.findings.catalog import RuleText, every_rule
from scanner.analysis.findings.model import Finding, Identity, NotChecked
from scanner.analysis.org.model import OrgReport, RepoSummary
from scanner.config.model import Config
from scanner.output.formats.text import plural, printable
from scanner.output.parts.uncounted_findings import undecided_line
from scanner.output.sinks.per_repo import clipped, digest, place, repo_files, stems

# GitHub refuses a whole file that is past either limit.
MAX_RESULTS = 25_000
MAX_GZIPPED_BYTES = 10_000_000
MAX_SHOWN = 5_000

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
# GitHub works out its own, `primaryLocationLineHash`, and warns of each that differs.
_FINGERPRINT = "tffacts/v1"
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


class _StoredRun(msgspec.Struct):
    tool: dict[str, _Object]
    properties: _Object


class _StoredLog(msgspec.Struct):
    runs: tuple[_StoredRun]


def emit(report: OrgReport, config: Config) -> Iterator[tuple[str, bytes]]:
    """A repo with no findings gets an empty run, which is what closes its alerts."""
    is_new = report.baseline.is_new if report.baseline else {}
    accepted = Counter(each.finding.repo for each in report.accepted)
    rules = every_rule(config)
    for stem, repo, findings, not_checked in repo_files(report):
        undecided = report.undecided.get(repo.repo, 0)
        setting = _Setting(repo, rules, is_new, not_checked, accepted[repo.repo], undecided)
        yield f"sarif/{stem}.sarif", _fitted_log(setting, findings)


def warnings(report: OrgReport) -> Iterator[str]:
    for repo, count in Counter(finding.repo for finding in report.findings).most_common():
        if count > MAX_SHOWN:
            yield (
                f"{printable(repo)} has {count:,} findings, and GitHub shows only {MAX_SHOWN:,} "
                "results of a SARIF file. To see the others, accept some in findings.ignore."
            )


def wrote(stem: str, content: bytes) -> bool:
    """Whether tffacts wrote this file. A copy under another name belongs to whoever made it."""
    [run] = msgspec.json.decode(content, type=_StoredLog).runs
    is_ours = run.tool.get("driver", {}).get("name") == "tffacts"
    return is_ours and stem in stems(str(run.properties.get("repo")))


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
    if notes := list(_notifications(setting, len(findings), left_out)):
        is_whole = not any(each.is_house_rule for each in setting.not_checked)
        run["invocations"] = [
            {"executionSuccessful": is_whole, "toolExecutionNotifications": notes}
        ]
    return run


def _notifications(setting: _Setting, results: int, left_out: int) -> Iterator[_Object]:
    if results > MAX_SHOWN:
        text = f"GitHub shows only {MAX_SHOWN:,} of the {results:,} results, the most severe."
        yield {"level": "warning", "message": {"text": text}}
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
            "partialFingerprints": {_FINGERPRINT: f"{digest(identity)}:{seen[identity]}"},
            "properties": {"module": finding.module, "owners": finding.owners},
        }
        if identity in is_new:
            result["baselineState"] = "new" if is_new[identity] else "unchanged"
        yield result


def _location(finding: Finding) -> _Object:
    path, line = place(finding)
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(path), "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": line},
        }
    }


def _literal(text: str) -> str:
    return "\n".join(map(printable, clipped(text).split("\n"))).translate(_LITERAL)

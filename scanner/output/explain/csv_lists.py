"""`explain --format csv`: one list of the report, whole, for every repo that is explained."""

from collections.abc import Iterator

from msgspec.structs import asdict

from scanner.analysis.explain.model import Explanation, RepoExplanation
from scanner.analysis.findings.rules.definition import list_in_words
from scanner.analysis.repo.hygiene_failures import CHECK_TEXTS
from scanner.output.formats.csv_files import csv_text

_Row = dict[str, object]

_COLUMNS = {
    "findings": (
        *("rule", "severity", "repo", "module", "owners", "file", "line"),
        *("subject", "message", "fix", "unreached"),
    ),
    "score": ("check", "repo", "module", "owners", "file", "line", "name", "fix"),
    "roots": ("repo", "module", "owners", "kind", "backend", "locking", "required_version"),
    "calls": (
        *("repo", "module", "name", "address", "source_kind"),
        *("version", "pinned", "file", "line"),
    ),
}


def csv_list_text(explanation: Explanation, name: str, *, with_accepted: bool) -> str:
    """`with_accepted` adds the accepted findings, and a column for their reasons."""
    with_accepted = with_accepted and name == "findings"
    columns = (*_COLUMNS[name], "accepted") if with_accepted else _COLUMNS[name]
    rows = (
        [repo.repo if column == "repo" else _cell(row.get(column)) for column in columns]
        for repo in explanation.repos
        for row in _rows(repo, name, with_accepted)
    )
    return csv_text(columns, rows)


def left_out_of_csv(explanation: Explanation) -> str | None:
    """Warn of what the CSV omits. A rule that did not run has no rows, and would look clean."""
    rules = sorted({each.rule for repo in explanation.repos for each in repo.not_checked})
    if not rules:
        return None
    names = list_in_words(rules, len(rules))
    return f"Not checked, so rows may be missing: {names}. --format text says why."


def _rows(repo: RepoExplanation, name: str, with_accepted: bool) -> Iterator[_Row]:
    match name:
        case "findings":
            yield from map(asdict, repo.findings)
            for accepted in repo.accepted if with_accepted else ():
                yield asdict(accepted.finding) | {"accepted": accepted.reason}
        case "score":
            for failure in repo.failures:
                yield asdict(failure) | {"fix": CHECK_TEXTS[failure.check].fix}
        case "roots":
            for root in repo.roots:
                yield asdict(root) | {"kind": "library" if root.library else "root"}
            for unit in repo.units:
                yield asdict(unit) | {"kind": "unit"}
        case "calls":
            yield from map(asdict, repo.module_calls)


def _cell(value: object) -> object:
    return ",".join(value) if isinstance(value, list) else value

"""How the scan of one repo ended."""

from typing import NamedTuple

from scanner.facts.model import Diagnostic, Repo
from scanner.facts.runs import Status

_MOST_WARNINGS = 3


class Expanded(NamedTuple):
    """What a repo's stored instances come to."""

    instances: int
    undecided: int
    problems: int
    is_new: bool


class Outcome(NamedTuple):
    repo: str
    status: Status
    reason: str = ""
    """Why it failed, or else a warning."""
    modules: int = 0
    roots: int = 0
    files: int = 0
    files_with_errors: int = 0
    skipped_dirs: int = 0
    fetched: bool = False
    """Whether its files were read in this run, which the status `empty` does not tell."""
    units: int = 0
    expanded: Expanded | None = None


def scanned(repo: Repo, warning: str = "", fetched: bool = True) -> Outcome:
    units = repo.details.terragrunt_units if repo.details else []
    diagnostics = [found for module in repo.modules for found in module.diagnostics]
    diagnostics += (found for unit in units for found in unit.diagnostics)
    errors = (found for found in diagnostics if found.severity == "error")
    return Outcome(
        repo=repo.repo,
        status=("scanned" if fetched else "cached") if repo.modules or units else "empty",
        reason="\n".join(filter(None, [warning, *_input_warnings(repo)])),
        modules=len(repo.modules),
        roots=sum(module.kind == "root" for module in repo.modules),
        files=sum(module.files for module in repo.modules) + len(units),
        files_with_errors=len({error.file for error in errors}),
        skipped_dirs=len(repo.details.skipped_dirs) if repo.details else 0,
        fetched=fetched,
        units=len(units),
    )


def _input_warnings(repo: Repo) -> list[str]:
    """Name the files that should have said how roots are run, and could not be used."""
    found = list(repo.details.diagnostics) if repo.details else []
    for module in repo.modules:
        for environment in module.details.environments if module.details else ():
            found += environment.diagnostics
    return list(map(_warning, dict.fromkeys(found)))[:_MOST_WARNINGS]


def _warning(found: Diagnostic) -> str:
    if found.detail.startswith(found.file):
        return f"{found.summary}: {found.detail}"
    place = f"{found.file}:{found.line}" if found.line else found.file
    return f"{found.summary}: {place}: {found.detail}"


def failed(repo: str, reason: str) -> Outcome:
    return Outcome(repo, "failed", reason)

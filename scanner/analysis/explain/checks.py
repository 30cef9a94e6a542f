"""Each check's status. It is unknown where the facts can't settle it; the score is unchanged."""

from scanner.analysis.explain.model import CheckResult, Status
from scanner.analysis.repo.hygiene import Check, tally
from scanner.analysis.repo.hygiene_failures import CHECK_TEXTS
from scanner.analysis.repo.unread_files import may_lack_blocks
from scanner.facts.model import Module

# These fail for want of a block, which may be in the part of a file that could not be read.
_BY_ABSENCE = ("required_version", "provider_constraints")


def check_results(checks: list[Check], modules: list[Module], has_roots: bool) -> list[CheckResult]:
    return [
        CheckResult(
            name=check.name,
            status=_status(check, modules, has_roots),
            passed=check.passed,
            total=check.total,
            weight=check.weight,
            gain=check.gain,
            **CHECK_TEXTS[check.name]._asdict(),
        )
        for check in checks
    ]


def _status(check: Check, modules: list[Module], has_roots: bool) -> Status:
    if check.name == "pinned" and not check.total:
        kinds = {call.source_kind for module in modules for call in module.module_calls}
        return "unknown" if "unknown" in kinds else "pass"
    if check.name in _BY_ABSENCE and check.status == "fail":
        whole = [module for module in modules if not may_lack_blocks(module)]
        readable = tally(whole, has_roots=has_roots)[check.name]
        return "unknown" if readable.passed == readable.total else "fail"
    return check.status

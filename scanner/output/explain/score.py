"""The hygiene score, check by check: what each means, where it fails, and how to fix it."""

from collections.abc import Iterator

from scanner.analysis.explain.groups import group_by
from scanner.analysis.explain.model import CheckResult, RepoExplanation
from scanner.analysis.repo.hygiene_failures import Failure
from scanner.output.formats.document import (
    Bullets,
    DocumentBlock,
    Heading,
    Item,
    Paragraph,
    Span,
    Table,
    Text,
    code,
    dim,
)
from scanner.output.formats.text import plural
from scanner.output.parts.phrases import Parts, owner_names, place, prose

_MOST_DIRECTORIES = 3
_STATUSES = {
    "pass": Span("pass", "good"),
    "fail": Span("fail", "warning"),
    "unknown": dim("unknown"),
}


def score(repo: RepoExplanation, everything: bool) -> Iterator[DocumentBlock]:
    if repo.score is None:
        return
    rows = [
        (
            check.title,
            _STATUSES[check.status],
            f"{check.passed:,}/{check.total:,}",
            f"{check.weight:g}",
            _gain(check),
        )
        for check in repo.checks
    ]
    yield Heading(f"Hygiene score: {repo.score:.1f}, the weighted mean of these rates")
    yield Table(("Check", "Status", "Rate", "Weight", "If fixed"), rows, numeric=(2, 3, 4))
    if costly := [(check, failed) for check, failed in _failed_checks(repo) if check.weight]:
        yield Heading("How to raise the score")
        yield Bullets([_advice(check, failed) for check, failed in costly])
        if not everything and any(len(_examples(failed)) < len(failed) for _, failed in costly):
            yield Paragraph((code("--all"), dim(" lists every place.")))


def every_failure(repo: RepoExplanation) -> Iterator[DocumentBlock]:
    for check, failed in _failed_checks(repo):
        yield Heading(f"{check.title}: {len(failed):,} to fix")
        yield Bullets(
            [
                Item((code(group[0].module), _owners(group[0])), list(map(_where, group)))
                for group in _by_directory(failed)
            ]
        )


def _failed_checks(repo: RepoExplanation) -> Iterator[tuple[CheckResult, list[Failure]]]:
    """Give the check that costs the most first."""
    for check in sorted(repo.checks, key=lambda each: -each.gain):
        if failed := [each for each in repo.failures if each.check == check.name]:
            yield check, failed


def _gain(check: CheckResult) -> str:
    if check.passed == check.total or not check.weight:
        return ""
    return f"+{check.gain:.1f}" if check.gain else "<0.1"


def _advice(check: CheckResult, failed: list[Failure]) -> Item:
    directories = plural(len({each.module for each in failed}), "directory")
    notes: list[Text] = [prose(check.meaning)]
    if check.status == "unknown":
        notes.append("What is missing may be in a broken or unread file in these directories.")
    examples = _examples(failed)
    such_as = ", such as" if len(examples) < len(failed) else ""
    notes.append(f"{len(failed):,} to fix, in {directories}{such_as}:")
    notes += [(*_where(each), _owners(each)) for each in examples]
    notes.append((dim("Fix:"), " ", *prose(check.fix)))
    points = Span(f"{_gain(check)} points", "strong")
    return Item((points, f": {check.title} ", dim(f"({check.name})")), notes)


def _by_directory(failed: list[Failure]) -> list[list[Failure]]:
    return group_by(failed, lambda each: each.module)


def _examples(failed: list[Failure]) -> list[Failure]:
    """Give one from each of the directories that have the most."""
    if len(failed) <= _MOST_DIRECTORIES:
        return failed
    return [group[0] for group in _by_directory(failed)[:_MOST_DIRECTORIES]]


def _where(failure: Failure) -> Parts:
    if failure.check == "required_version":
        return (code(place(failure)),)
    name = failure.name if failure.check == "parse_clean" else code(failure.name)
    return code(place(failure)), " ", name


def _owners(failure: Failure) -> str:
    return f" ({owner_names(failure.owners)})"

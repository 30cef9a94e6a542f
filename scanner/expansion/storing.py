"""Turn an expansion's results into the records that `--values` stores."""

from collections import Counter
from collections.abc import Iterable, Iterator

from scanner.expansion.publishing import Publisher
from scanner.expansion.results import FoundProblem, Results
from scanner.expansion.tags import Tagger
from scanner.facts.instances import Undecided
from scanner.facts.values import StoredCall, StoredInstance, StoredProblem, StoredRoot
from scanner.repos.tree import as_text
from scanner.terraform.addresses import leading_calls

_Names = tuple[str, ...]
"""The names of the calls that lead to a module."""


def as_stored(
    results: Results, directory: str, environment: str | None
) -> tuple[StoredRoot, list[StoredInstance]]:
    publisher, module = Publisher(results), as_text(directory)
    tagger = Tagger(results, publisher.output)
    instances, managed = [], Counter[_Names]()
    for planned, shown in publisher.instances():
        tags = tagger.tags_of(planned, shown)
        instances.append(
            StoredInstance(
                *(module, environment, shown.address, shown.mode, shown.type),
                *(shown.file, shown.line, shown.values, shown.unknown, shown.sensitive),
                tags=tags.values if tags else None,
                all_tags_known=tags.is_whole if tags else False,
            )
        )
        if shown.mode == "managed":
            managed[tuple(name for name, _ in planned.path)] += 1
    undecided = dict.fromkeys(map(publisher.undecided, results.undecided.values()))
    problems = (_problem(fault, publisher) for fault in results.problems.values())
    types = Counter(each.type for each in instances if each.mode == "managed")
    root = StoredRoot(
        module=module,
        environment=environment,
        types=dict(sorted(types.items())),
        unset=sorted(set(results.unset)),
        undecided=sorted(undecided, key=lambda each: each.address),
        problems=sorted(problems, key=lambda each: (each.file, each.line, each.message)),
        calls=list(_calls(results, managed, undecided)),
    )
    return root, instances


def _problem(fault: FoundProblem, publisher: Publisher) -> StoredProblem:
    shown = publisher.problem(fault)
    subject = publisher.without_secrets(fault.address) or shown.file
    if fault.variable:
        subject += f".var.{fault.variable}"
    return StoredProblem(fault.kind, subject, shown.message, shown.file, shown.line)


def _calls(
    results: Results, managed: Counter[_Names], undecided: Iterable[Undecided]
) -> Iterator[StoredCall]:
    """A local module that is called twice has its own calls counted for both."""
    copies: dict[tuple[str, str], list[int | None]] = {}
    for path, count in results.copies.items():
        if block := _block_at(tuple(name for name, _ in path), results):
            copies.setdefault(block, []).append(count)
    instances = _by_block(managed, results)
    open = _by_block(Counter(_names_in(each.address) for each in undecided), results)
    for block, counts in sorted(copies.items()):
        total = None if None in counts else sum(filter(None, counts))
        yield StoredCall(*block, total, instances[block], open[block])


def _by_block(counts: Counter[_Names], results: Results) -> Counter[tuple[str, str]]:
    """What is in a module counts for every call above it."""
    totals = Counter[tuple[str, str]]()
    for names, count in counts.items():
        for depth in range(1, len(names) + 1):
            if block := _block_at(names[:depth], results):
                totals[block] += count
    return totals


def _block_at(names: _Names, results: Results) -> tuple[str, str] | None:
    """Give the directory and name of the last call, if it is written in the repo."""
    caller, remote_site = results.modules.get(names[:-1], (None, None))
    return (as_text(caller.directory), names[-1]) if caller and remote_site is None else None


def _names_in(address: str) -> _Names:
    return tuple(step.name.removeprefix("module.") for step in leading_calls(address))

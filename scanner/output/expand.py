"""The report of `expand`."""

import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from scanner.facts.instances import ExpandedRoot, Expansion, Instance, Undecided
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
from scanner.output.parts.phrases import more, names

_MOST_TYPES = 20
_MOST_INSTANCES = 200
_MOST_CAUSES = 20
_MOST_FOR_A_CAUSE = 5
_MOST_PROBLEMS = 50
_ABOUT_INPUTS = (
    "A variable that was not given has its default. "
    "If this code is run with other values, pass them with --var-file."
)
# Such as `module.db["a.b"].module.disk[0].`
_MODULE_PREFIX = re.compile(r'(?:module\.[^.\[]++(?:\[(?:\d++|"(?:[^"\\]|\\.)*+")\])?\.)*+')


def expansion_document(expansion: Expansion, show_all: bool) -> Iterator[DocumentBlock]:
    roots = expansion.roots
    yield Paragraph(_headline(roots))
    yield from _types(roots, None if show_all else _MOST_TYPES)
    yield from _instances(roots, None if show_all else _MOST_INSTANCES)
    yield from _calls(roots, None if show_all else _MOST_TYPES)
    yield from _undecided(roots, show_all)
    yield from _problems(roots, None if show_all else _MOST_PROBLEMS)
    unused = {name for root in roots if root.environment is None for name in root.environments}
    if unused:
        found = names(sorted(unused), None if show_all else _MOST_TYPES)
        advice = ". Choose one with ", code("--env NAME"), ", or all with ", code("--env '*'"), "."
        yield Paragraph(("Environments that were found but not used: ", *found, *advice))


def plan_caveat(root: ExpandedRoot) -> str:
    """A policy can't fail on what a plan leaves out."""
    if not (root.undecided or root.problems):
        return ""
    return (
        f"The plan is incomplete: {_gaps([root])}. "
        "A policy will not see what is missing. Run without --format plan to list it."
    )


def _gaps(roots: list[ExpandedRoot]) -> str:
    undecided = [each for root in roots for each in root.undecided]
    problems = sum(len(root.problems) for root in roots)
    parts = [plural(len(undecided), f"undecided {_noun(undecided)}")] * bool(undecided)
    return ", ".join(parts + [plural(problems, "problem")] * bool(problems))


def _noun(undecided: Iterable[Undecided]) -> str:
    return "unit" if all(each.address == "unit" for each in undecided) else "block"


def _where(roots: list[ExpandedRoot]) -> str:
    """A root is listed once for each environment, but counts once."""
    if len(roots) == 1:
        return _name(roots[0])
    count = len({root.module for root in roots})
    environments = {root.environment for root in roots if root.environment}
    across = f" ({plural(len(environments), 'environment')})" if count < len(roots) else ""
    return plural(count, "root") + across


def _name(root: ExpandedRoot) -> str:
    name = "the root" if root.module == "." else root.module
    return f"{name} ({root.environment})" if root.environment else name


def _headline(roots: list[ExpandedRoot]) -> Text:
    modes = Counter(instance.mode for root in roots for instance in root.instances)
    counts = plural(modes["managed"], "resource")
    if modes["data"]:
        counts += f" and {plural(modes['data'], 'data source')}"
    where = _where(roots)
    if gaps := _gaps(roots):
        if any(root.undecided for root in roots):
            counts = f"At least {counts}" if modes else "Can't list the resources"
        return Span(f"{counts} in {where}.", "strong"), " ", Span(f"{gaps}.", "warning")
    return Span(f"{counts} in {where}.", "strong"), " ", Span("Nothing is undecided.", "good")


def _types(roots: list[ExpandedRoot], limit: int | None) -> Iterator[DocumentBlock]:
    counts = Counter(
        f"data.{each.type}" if each.mode == "data" else each.type
        for root in roots
        for each in root.instances
    )
    ranked = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:limit]
    if ranked:
        yield Table(["Count", "Type"], [[f"{n:,}", code(type)] for type, n in ranked], numeric=[0])
        yield from more(len(counts) - len(ranked), "type")


def _instances(roots: list[ExpandedRoot], limit: int | None) -> Iterator[DocumentBlock]:
    listed = [(root, each) for root in roots for each in root.instances]
    shown = listed[:limit]
    for (name, module), group in itertools.groupby(shown, lambda pair: _home(*pair)):
        title = " ".join(filter(None, (name if len(roots) > 1 else "", module.removesuffix("."))))
        yield Heading(title or "Root module", 3)
        yield Table(["Instance", "Declared at"], [_instance(each, module) for _, each in group])
    yield from more(len(listed) - len(shown), "instance")


def _home(root: ExpandedRoot, instance: Instance) -> tuple[str, str]:
    found = _MODULE_PREFIX.match(instance.address)
    return _name(root), found[0] if found else ""


def _instance(instance: Instance, module: str) -> list[Text]:
    address = instance.address.removeprefix(module)
    return [code(address), dim(f"{instance.file}:{instance.line}")]


def _calls(roots: list[ExpandedRoot], limit: int | None) -> Iterator[DocumentBlock]:
    counts = Counter((call.source, call.version) for root in roots for call in root.calls)
    if ranked := sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:limit]:
        yield Heading("Remote modules", 3)
        yield Bullets([Item(code(source), [_used(n, version)]) for (source, version), n in ranked])
        yield from more(len(counts) - len(ranked), "module")


def _used(calls: int, version: str) -> Text:
    if version == "replaced":
        return f"{plural(calls, 'call')}, read from the copy given with --replace"
    return plural(calls, "call"), *((" at ", code(version)) if version else ())


def _undecided(roots: list[ExpandedRoot], show_all: bool) -> Iterator[DocumentBlock]:
    groups: defaultdict[tuple[str, str], list[tuple[ExpandedRoot, Undecided]]] = defaultdict(list)
    for root in roots:
        for each in root.undecided:
            groups[each.cause, each.fix].append((root, each))
    if not groups:
        return
    ranked = sorted(groups.items(), key=lambda pair: (-len(pair[1]), pair[0]))
    ranked = ranked[: None if show_all else _MOST_CAUSES]
    yield Heading("Undecided: instances that can't be listed", 3)
    told: set[str] = set()
    for (cause, fix), members in ranked:
        verb = "needs" if len(members) == 1 else "need"
        advice = () if fix in told else (" ", Span(fix, "strong"))
        told.add(fix)
        count = plural(len(members), _noun(each for _, each in members))
        yield Paragraph((f"{count} {verb} {cause}.", *advice))
        shown = members[: None if show_all else _MOST_FOR_A_CAUSE]
        items = [Item(_placed(each, root, len(roots) > 1)) for root, each in shown]
        if hidden := len(members) - len(shown):
            items.append(Item(dim(f"And {hidden:,} more, which --all lists.")))
        yield Bullets(items)
    yield from more(len(groups) - len(ranked), "cause")


def _placed(each: Undecided, root: ExpandedRoot, has_many: bool) -> Text:
    return (
        code(each.address),
        dim(" at "),
        dim(f"{each.file}:{each.line}"),
        *_within(root, each.file, has_many),
    )


def _within(root: ExpandedRoot, file: str, has_many: bool) -> tuple[Span, ...]:
    """Name the root, where the file doesn't tell it."""
    is_told = file.rpartition("/")[0] == root.module and not root.environment
    return (dim(f" in {_name(root)}"),) if has_many and not is_told else ()


def _problems(roots: list[ExpandedRoot], limit: int | None) -> Iterator[DocumentBlock]:
    listed = [(root, each) for root in roots for each in root.problems]
    if listed:
        yield Heading("Problems", 3)
        items = []
        for root, each in listed[:limit]:
            place = dim(f"{each.file}:{each.line}"), *_within(root, each.file, len(roots) > 1)
            items.append(Item((Span("error", "error"), " ", each.message), [place]))
        yield Bullets(items)
        yield from more(len(listed) - len(items), "problem")
        yield Paragraph(dim(_ABOUT_INPUTS))

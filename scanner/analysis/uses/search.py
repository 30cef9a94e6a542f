"""Search repos for a query, choose the kind that it means, and put its uses in order."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from scanner.analysis.repo.versions import provider_source
from scanner.analysis.repo.view import RepoView
from scanner.analysis.uses.filters import Filters, UnfilteredUse
from scanner.analysis.uses.model import USAGE_VERSION, Usage, Use, UseKind
from scanner.analysis.uses.query import Fit, Query
from scanner.analysis.uses.rows import RepoUses
from scanner.analysis.uses.state_readers import StateIndex
from scanner.errors import InputError
from scanner.terraform.versions import Version, parse_version

# Where several kinds fit equally well, the first is shown.
_KINDS: tuple[UseKind, ...] = ("module", "provider", "resource", "state")
_VERSIONED: tuple[UseKind, ...] = ("module", "provider")


class _Matches:
    """What fits in one kind, and every address seen, for suggestions."""

    def __init__(self) -> None:
        self.by_fit: dict[Fit, list[UnfilteredUse]] = defaultdict(list)
        self.addresses: set[str] = set()

    @property
    def is_named(self) -> bool:
        return bool(self.by_fit[Fit.NAMED])

    @property
    def meant(self) -> list[UnfilteredUse]:
        whole = self.by_fit[Fit.NAMED] + self.by_fit[Fit.SEGMENTS]
        return whole if self.is_named else whole + self.by_fit[Fit.PART]

    @property
    def passed_over(self) -> list[str]:
        parts = self.by_fit[Fit.PART] if self.is_named else []
        return sorted({each.use.address for each in parts})


def find_uses(
    repos: Iterable[RepoView], query: Query, kind: UseKind | None, filters: Filters
) -> Usage:
    """Find the uses of what a query names. No repo stays in memory once it is searched."""
    found, states = _search(repos, query, _kinds_to_search(kind, filters))
    counts = {each: count for each, matches in found.items() if (count := len(matches.meant))}
    if not counts:
        return _no_match(query, kind, found.values(), states)
    kind = max(counts, key=lambda each: found[each].is_named)
    uses, undecided = filters.apply(found[kind].meant)
    return Usage(
        schema_version=USAGE_VERSION,
        query=query.text,
        kind=kind,
        uses=_in_order(uses),
        matched=counts.pop(kind),
        undecided=states.unresolved if kind == "state" else undecided,
        other_kinds=counts,
        similar=found[kind].passed_over,
    )


def _kinds_to_search(kind: UseKind | None, filters: Filters) -> Sequence[UseKind]:
    possible = _VERSIONED if filters.is_set else _KINDS
    if kind and kind not in possible:
        raise InputError(f"A {kind} has no version. Leave out --constraint and --behind.")
    return [kind] if kind else possible


def _search(
    repos: Iterable[RepoView], query: Query, kinds: Sequence[UseKind]
) -> tuple[dict[UseKind, _Matches], StateIndex]:
    found = {kind: _Matches() for kind in kinds}
    states = StateIndex()
    for repo in repos:
        rows = RepoUses(repo)
        for kind, add in _FINDERS.items():
            if kind in found:
                add(rows, query, found[kind])
        if "state" in found:
            states.add(rows)
    if "state" in found:
        found["state"].addresses = states.labels()
        for fit, candidate in states.readers(query):
            found["state"].by_fit[fit].append(candidate)
    return found, states


def _add_calls(rows: RepoUses, query: Query, matches: _Matches) -> None:
    fits: dict[tuple[str, str], Fit] = {}
    for module, call in rows.repo.calls():
        key = call.address, call.source
        if key not in fits:
            fits[key] = query.module(call)
            matches.addresses.add(call.address or call.source)
        if fit := fits[key]:
            matches.by_fit[fit].append(rows.call(module, call))


def _add_providers(rows: RepoUses, query: Query, matches: _Matches) -> None:
    fits: dict[tuple[str, str], Fit] = {}
    for module in rows.repo.modules:
        for provider in module.providers:
            key = provider.name, provider.source
            if key not in fits:
                source = provider_source(*key)
                fits[key] = query.provider(provider.name, source)
                matches.addresses.add(source)
            if fit := fits[key]:
                matches.by_fit[fit].append(rows.provider(module, provider))


def _add_resources(rows: RepoUses, query: Query, matches: _Matches) -> None:
    fits: dict[str, Fit] = {}
    for module in rows.repo.modules:
        for prefix, blocks in (("", module.resources), ("data.", module.data_sources)):
            for block in blocks:
                type = prefix + block.type
                if type not in fits:
                    fits[type] = query.resource(type)
                if fit := fits[type]:
                    matches.by_fit[fit].append(rows.block(module, type, block.name))
    matches.addresses.update(fits)


_FINDERS: dict[UseKind, Callable[[RepoUses, Query, _Matches], None]] = {
    "module": _add_calls,
    "provider": _add_providers,
    "resource": _add_resources,
}


def _no_match(
    query: Query, kind: UseKind | None, found: Iterable[_Matches], states: StateIndex
) -> Usage:
    unread = states.written(query)
    addresses = {address for matches in found for address in matches.addresses}
    return Usage(
        schema_version=USAGE_VERSION,
        query=query.text,
        kind="state" if unread else kind,
        uses=[],
        undecided=states.unresolved if unread or kind == "state" else 0,
        similar=[] if unread else query.nearest(addresses),
        unread_states=unread,
    )


def _in_order(uses: list[Use]) -> list[Use]:
    """Sort by address, then known versions from the newest, then ranges likewise, then the rest."""
    groups: dict[tuple[bool, str], list[Use]] = defaultdict(list)
    for use in sorted(uses, key=lambda use: (use.repo, use.file or use.module, use.line or 0)):
        groups[use.in_use is not None, use.in_use or use.version].append(use)
    ranked = (use for key in sorted(groups, key=_rank, reverse=True) for use in groups[key])
    return sorted(ranked, key=lambda use: use.address)


def _rank(group: tuple[bool, str]) -> tuple[bool, Version, str]:
    """A range ranks by the first version that it names."""
    is_known, text = group
    first = text.partition(",")[0].strip("~>=<! ")
    return is_known, parse_version(first) or Version(-1), text

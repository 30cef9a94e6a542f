"""Module calls: as rows, by version, and as the tree around one directory."""

from collections import Counter
from collections.abc import Iterable, Iterator

from scanner.analysis.explain.model import Branch, Call, Expansion, Focus, Spread, VersionUse
from scanner.analysis.repo.terragrunt_units import is_unit
from scanner.analysis.repo.versions import called_version
from scanner.analysis.repo.view import RepoView
from scanner.facts.model import Module, ModuleCall, RootReason


def call_row(module: Module, call: ModuleCall) -> Call:
    return Call(
        module=module.path,
        name=call.name,
        address=call.address or call.source,
        source_kind=call.source_kind,
        version=called_version(call),
        pinned=call.pinned,
        file=call.file or None,
        line=call.line or None,
    )


def several_versions(calls: Iterable[Call]) -> list[Spread]:
    """Give the module with the most versions first, and of equals the most called."""
    counts: dict[str, Counter[str]] = {}
    for call in calls:
        if call.source_kind not in ("local", "unknown"):
            counts.setdefault(call.address, Counter())[call.version] += 1
    spreads = [
        Spread(address, [VersionUse(*use) for use in versions.most_common()])
        for address, versions in counts.items()
        if len(versions) > 1
    ]
    return sorted(spreads, key=lambda each: (-len(each.versions), -counts[each.address].total()))


def focus_on(repo: RepoView, module: Module) -> Focus:
    return Focus(
        path=module.path,
        kind="unit" if is_unit(module) else module.kind,
        library=module.path in repo.libraries,
        root_reason=None if is_unit(module) else _root_reason(module),
        call_tree=list(_call_tree(repo, module)),
        callers=[
            call_row(caller, call)
            for caller, call in repo.calls()
            if call.source_kind == "local" and call.address == module.path
        ],
        reached_from=repo.roots_above(module.path),
    )


def _root_reason(module: Module) -> RootReason | None:
    if module.details and module.details.root_reason:
        return module.details.root_reason
    if module.backend:
        return "cloud" if module.backend == "cloud" else "backend"
    return None


def _call_tree(repo: RepoView, top: Module) -> Iterator[Branch]:
    """Open each module once, without recursion: the tree is never longer than the repo's calls."""
    opened = {top.path}
    ancestors = {top.path}
    own = [call for caller, call in repo.calls() if caller.path == top.path]  # A unit's too.
    stack = [(top, iter(own))]
    while stack:
        module, calls = stack[-1]
        call = next(calls, None)
        if call is None:
            ancestors.remove(stack.pop()[0].path)
            continue
        expansion = _expansion(repo, call, opened, ancestors)
        yield Branch(len(stack), call_row(module, call), expansion)
        if expansion == "below":
            child = repo.by_path[call.address]
            opened.add(child.path)
            ancestors.add(child.path)
            stack.append((child, iter(child.module_calls)))


def _expansion(
    repo: RepoView, call: ModuleCall, opened: set[str], ancestors: set[str]
) -> Expansion:
    if call.source_kind != "local":
        return "remote"
    if call.address not in repo.by_path:
        return "missing"
    if call.address in ancestors:
        return "cycle"
    has_calls = bool(repo.by_path[call.address].module_calls)
    return "above" if has_calls and call.address in opened else "below"

"""Draw a bundle's wiring as a Mermaid flowchart that GitHub will render."""

import contextlib
import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scanner.bundle.model import Bundle
from scanner.lang.budget import Budget
from scanner.lang.errors import Exhausted
from scanner.terraform.addresses import Names, names_of, parse_address

# Mermaid's defaults refuse a diagram past the first two. The third keeps its layout quick.
MAX_CHARACTERS = 50_000
MAX_EDGES = 500
MAX_NODES = 300
MAX_STEPS = 2_000_000
"""Each block follows its symbols anew. Past this many links, no more blocks are shown."""
_MAX_LABEL = 120
_MAX_GROUPS = 20

# A block whose instances differ is coloured by the first of its actions here.
_COLOURS = {
    "replace": "fill:#fbefff,stroke:#8250df",
    "delete": "fill:#ffebe9,stroke:#cf222e",
    "update": "fill:#fff8c5,stroke:#9a6700",
    "create": "fill:#dafbe1,stroke:#1a7f37",
    "forget": "fill:#fff1e5,stroke:#bc4c00",
    "read": "fill:#ddf4ff,stroke:#0969da",
    "no-op": "fill:#f6f8fa,stroke:#8c959f",
}
# All but what neither Mermaid, Markdown nor HTML gives a meaning. `_` has none inside a word.
_SPECIAL = re.compile(r"[^A-Za-z0-9._-]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")


class _Node(NamedTuple):
    """A resource block, with all its instances."""

    names: Names
    actions: list[str]
    instances: int

    @property
    def changes(self) -> bool:
        return self.actions[0] not in ("no-op", "read")


_Edge = tuple[Names, Names]


def mermaid(bundle: Bundle) -> str:
    """Give one node for each resource block, and an arrow to each block that it reads."""
    refs: dict[Names, list[str]] = defaultdict(list)
    for reference in bundle.references:
        refs[_block(reference.source)].append(reference.ref)
    ranked = _by_interest(_nodes(bundle), refs, bundle)
    reads = dict(_reads_of_each(ranked[:MAX_NODES], refs, bundle))
    shown = ranked[: len(reads)]
    edges = [
        (source, read)
        for source, blocks in reads.items()
        for read in sorted(blocks.intersection(reads) - {source})
    ]
    while len(text := _draw(shown, edges, len(ranked))) > MAX_CHARACTERS:
        shown = shown[: len(shown) * 9 // 10]
    return text


def _reads_of_each(
    nodes: list[_Node], refs: dict[Names, list[str]], bundle: Bundle
) -> Iterator[tuple[Names, set[Names]]]:
    budget = Budget(MAX_STEPS, MAX_STEPS)
    with contextlib.suppress(Exhausted):
        for node in nodes:
            blocks, links = _blocks_behind(refs[node.names], bundle)
            yield node.names, blocks
            budget.spend(links)


def _blocks_behind(refs: Iterable[str], bundle: Bundle) -> tuple[set[Names], int]:
    """Follow references through any number of symbols, and count the links that it took."""
    followed, seen = list(refs), set()
    for ref in followed:
        if ref not in seen:
            seen.add(ref)
            followed += bundle.symbols.get(ref, ())
    return {_block(ref) for ref in seen if ref not in bundle.symbols}, len(followed)


@functools.lru_cache(maxsize=65_536)
def _block(address: str) -> Names:
    names = names_of(parse_address(address) or ()) or (address,)
    return (*names[:_MAX_GROUPS], ".".join(names[_MAX_GROUPS:])) if names[_MAX_GROUPS:] else names


def _nodes(bundle: Bundle) -> list[_Node]:
    instances: dict[Names, list[str]] = defaultdict(list)
    for resource in bundle.resources:
        instances[_block(resource.address)].append(_action(resource.actions))
    return [
        _Node(names, [action for action in _COLOURS if action in actions], len(actions))
        for names, actions in instances.items()
    ]


def _action(actions: list[str]) -> str:
    if "create" in actions and len(actions) > 1:
        return "replace"
    return next((action for action in actions if action in _COLOURS), "no-op")


def _by_interest(nodes: list[_Node], refs: dict[Names, list[str]], bundle: Bundle) -> list[_Node]:
    """What changes comes first, then what that reads."""
    changing = (ref for node in nodes if node.changes for ref in refs[node.names])
    near, _ = _blocks_behind(changing, bundle)
    return sorted(nodes, key=lambda node: (not node.changes, node.names not in near, node.names))


def _draw(shown: list[_Node], edges: list[_Edge], total: int) -> str:
    nodes = sorted(shown, key=lambda node: (node.names[:-1], node.names))
    ids = {node.names: f"r{number}" for number, node in enumerate(nodes)}
    edges = [edge for edge in edges if edge[0] in ids and edge[1] in ids]
    used = {node.actions[0] for node in nodes}
    lines = [
        *_note(len(nodes), total, len(edges)),
        *_grouped(nodes, ids),
        *(f"{ids[source]} --> {ids[read]}" for source, read in sorted(edges[:MAX_EDGES])),
        *(f"classDef {_class(a)} {_COLOURS[a]},color:#1f2328" for a in _COLOURS if a in used),
    ]
    return "flowchart LR\n" + "".join(f"  {line}\n" for line in lines)


def _note(nodes: int, total: int, edges: int) -> list[str]:
    said = [] if total else ["The plan has no resources."]
    if nodes < total:
        said.append(f"Showing {nodes:,} of {total:,} resource blocks, changes first.")
    if edges > MAX_EDGES:
        said.append(f"Showing {MAX_EDGES} of the {edges:,} arrows between these blocks.")
    return [f'note["{"<br>".join(said)}"]'] if said else []


def _grouped(nodes: list[_Node], ids: dict[Names, str]) -> Iterator[str]:
    numbers = itertools.count()
    open_calls: list[str] = []
    for node in nodes:
        *calls, name = node.names
        while open_calls != calls[: len(open_calls)]:
            open_calls.pop()
            yield "  " * len(open_calls) + "end"
        for call in calls[len(open_calls) :]:
            yield "  " * len(open_calls) + f'subgraph m{next(numbers)}["{_text(call)}"]'
            open_calls.append(call)
        count = f" ({node.instances:,} instances)" if node.instances > 1 else ""
        label = f"{_text(name)}<br>{', '.join(node.actions)}{count}"
        yield "  " * len(calls) + f'{ids[node.names]}["{label}"]:::{_class(node.actions[0])}'
    yield from ("  " * depth + "end" for depth in reversed(range(len(open_calls))))


def _class(action: str) -> str:
    return action.replace("-", "")


def _text(name: str) -> str:
    short = name if len(name) <= _MAX_LABEL else name[:_MAX_LABEL] + "..."
    return _SPECIAL.sub(lambda found: f"#{ord(found[0])};", short)

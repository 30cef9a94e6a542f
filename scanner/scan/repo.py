"""One repo's files to its facts."""

from collections.abc import Callable, Iterable, Iterator

from scanner.facts.clock import timestamp
from scanner.facts.model import DETAILS_VERSION, SCHEMA_VERSION, Module, Repo, RepoDetails
from scanner.repos.checkout import Checkout
from scanner.repos.tree import Tree
from scanner.scan.layout import Layout, as_text, find_layout, is_state_file, join, shapes_facts
from scanner.scan.module import ModuleFiles
from scanner.scan.owners import Ownership
from scanner.scan.pool import ModuleReader
from scanner.scan.reading import MAX_FILE_BYTES

OnProgress = Callable[[float], None]
"""Takes the share of the repo that has been read."""


def scan_repo(
    name: str, checkout: Checkout, reader: ModuleReader, on_progress: OnProgress | None = None
) -> Repo:
    settings = reader.settings
    layout = find_layout(checkout.tree, settings)
    ownership = Ownership(checkout.tree)
    modules = []
    for module in reader.read(_load(checkout.tree, layout, ownership)):
        modules.append(module)
        if on_progress:
            on_progress(len(modules) / len(layout.modules))
    skipped = {*map(as_text, layout.skipped), *_called_but_closed(modules, layout)}
    return Repo(
        schema_version=SCHEMA_VERSION,
        repo=name,
        org=name.rpartition("/")[0],
        topics=[],
        properties={},
        commit=checkout.commit,
        scanned_at=timestamp(),
        owners=ownership.owners,
        modules=modules,
        details=RepoDetails(
            version=DETAILS_VERSION,
            scanner=settings.scanner,
            owners_from=ownership.source,
            dirty=checkout.is_dirty(lambda path: shapes_facts(path, settings)),
            skipped_dirs=sorted(skipped),
            state_files=sorted(map(as_text, filter(is_state_file, checkout.tracked()))),
        ),
    )


def _load(tree: Tree, layout: Layout, ownership: Ownership) -> Iterator[ModuleFiles]:
    paths = [join(module.path, name) for module in layout.modules for name in module.names]
    contents = tree.read(paths, MAX_FILE_BYTES)
    for path, names in layout.modules:
        files = {as_text(name): next(contents) for name in names}
        yield ModuleFiles(as_text(path), files, ownership.exception_for(path))


def _called_but_closed(modules: Iterable[Module], layout: Layout) -> Iterator[str]:
    """A local call into a directory that a scan never enters is skipped, not missing."""
    calls = (call for module in modules for call in module.module_calls)
    reach = max(map(len, layout.closed), default=0) + 1  # Keeps a huge source linear.
    for path in {call.address[:reach] for call in calls if call.source_kind == "local"}:
        while path and path not in layout.closed:
            path = path.rpartition("/")[0]
        if path:
            yield path

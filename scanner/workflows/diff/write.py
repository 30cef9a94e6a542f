"""`diff --write`: add the proved `moved` blocks to the work tree."""

import posixpath
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from scanner.analysis.changes.fixes.writable import proved_blocks, why_not_to_write
from scanner.analysis.changes.report import Diff, Written
from scanner.loader.edits import Edit, append_blocks, write_edits
from scanner.workflows.diff.base import DiffRequest, diff_repo, scoped
from scanner.workflows.diff.block_files import BlockFiles
from scanner.workflows.diff.values import OnProgress

# A block that is written can leave only one candidate for another rename.
_MOST_ROUNDS = 5

_Blocks = dict[tuple[str, str], str]
"""The file of each block, by the block's directory and text: a module needs each only once."""


class WriteOutcome(NamedTuple):
    diff: Diff
    """As it is after the writing."""
    warnings: list[str]


def diff_and_write(
    request: DiffRequest, on_fetch: OnProgress = lambda done, total: None
) -> WriteOutcome:
    """Write the blocks for the roots under `path`, and check them against the whole repo."""
    diff, repo = diff_repo(request, on_fetch)
    files = BlockFiles(repo)
    beside, content = cache(files.beside), cache(files.content)
    blocks: _Blocks = {}
    warnings: dict[str, None] = {}
    for _ in range(_MOST_ROUNDS):
        proposed = dict(blocks)
        for wanted, block in proved_blocks(scoped(diff, repo, request.path).changes):
            if file := beside(wanted):
                proposed.setdefault((posixpath.dirname(file), block), file)
            else:
                warnings[
                    f"The moved blocks for {wanted} were not written: no file in its directory "
                    "can be edited. Add them by hand."
                ] = None
        if proposed == blocks:
            break
        contents = {edit.path: edit.after for edit in _edits(proposed, content)}
        tried = diff_repo(request, on_fetch, contents)[0]
        if why := why_not_to_write(diff.changes, tried.changes):
            warnings[f"The blocks that the report suggests were not written: {why}."] = None
            break
        diff, blocks = tried, proposed
    write_edits(repo.top, _edits(blocks, content))
    written = [Written(file, texts) for file, texts in _by_file(blocks).items()]
    return WriteOutcome(replace(scoped(diff, repo, request.path), written=written), list(warnings))


def _by_file(blocks: _Blocks) -> dict[str, list[str]]:
    by_file: dict[str, list[str]] = {file: [] for file in sorted(blocks.values())}
    for (_, block), file in blocks.items():
        by_file[file].append(block)
    return by_file


def _edits(blocks: _Blocks, content: Callable[[str], bytes | None]) -> list[Edit]:
    return [
        append_blocks(file, content(file), "\n\n".join(texts))
        for file, texts in _by_file(blocks).items()
    ]

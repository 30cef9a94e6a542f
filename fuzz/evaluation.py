"""Expand a root that is held in memory, and check that its secret stays out of every format."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from unittest.mock import patch

from scanner.expansion.first_plan import first_plan
from scanner.expansion.inputs import Assignment
from scanner.expansion.publishing import Publisher
from scanner.expansion.root import expand_root
from scanner.expansion.run import ExpansionOptions
from scanner.facts.instances import EXPANSION_VERSION, Expansion
from scanner.lang.budget import Budget
from scanner.loader.module import LoadedModule
from scanner.loader.packages import Package
from scanner.output.expand import expansion_document
from scanner.output.formats import markdown
from scanner.output.formats.json_files import indented
from scanner.repos.tree import Listing, Unread

# Runaway input meets the same limits as in a real run, in a hundredth of the time.
_SMALL_BUDGET = partial(Budget, 30_000, 60_000)
_SECRET = "Zq7-hushed-Xv9"

AROUND_AN_EXPRESSION = b"""
variable "secret" { sensitive = true }
variable "unset" { type = list(string) }
resource "t" "r" { tags = { a = "b" } }
resource "terraform_data" "it" { input = local.it }
"""


class _Memory:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files

    def listing(self, directory: str) -> Listing | Unread:
        prefix = f"{directory}/".removeprefix("./")
        below = [name.removeprefix(prefix) for name in self._files if name.startswith(prefix)]
        files = sorted(name for name in below if "/" not in name)
        directories = sorted({name.partition("/")[0] for name in below if "/" in name})
        return Listing(files, directories, []) if below else Unread.MISSING

    def read(self, paths: Sequence[str], limit: int) -> Iterator[bytes | Unread]:
        return (self._files.get(path, Unread.MISSING) for path in paths)


def expand(files: Mapping[str, bytes]) -> None:
    repo = Package(_Memory(files), opentofu=False, top="/repo")
    module = repo.module(".")
    assert isinstance(module, LoadedModule)
    with patch("scanner.expansion.run.Budget", _SMALL_BUDGET):
        results = expand_root(repo, module, [Assignment("secret", _SECRET)], ExpansionOptions())
    publisher = Publisher(results)
    plan = first_plan(results, publisher)
    expansion = Expansion(EXPANSION_VERSION, [publisher.root(".", None, [])])
    page = markdown.render(expansion_document(expansion, show_all=True), 65_536)
    shown = indented(plan) + indented(expansion) + page.encode()
    is_written_out = any(_SECRET.encode() in content for content in files.values())
    if "secret" in module.variables and module.variables["secret"].marks and not is_written_out:
        assert _SECRET.encode() not in shown

"""`expand`: the instances of the roots under a path."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scanner.config import Config
from scanner.config_reader import nearest
from scanner.configuration.module import Module
from scanner.configuration.packages import Missing
from scanner.configuration.tfvars import read_variable_file
from scanner.errors import InputError
from scanner.expansion.first_plan import first_plan
from scanner.expansion.inputs import Assignment, Input
from scanner.expansion.publishing import Publisher
from scanner.expansion.results import Results
from scanner.expansion.root import expand_root
from scanner.expansion.run import Options
from scanner.facts.instances import EXPANSION_VERSION, ExpandedRoot, Expansion
from scanner.files import read_input
from scanner.repos.tree import as_text
from scanner.scan.settings import Settings
from scanner.workflows.roots import Candidate, find_candidates, is_root


class Request(NamedTuple):
    path: Path
    variables: Sequence[Path | str]
    """Each `--var-file` and each `--var`, in the order given."""
    workspace: str | None


class Job:
    def __init__(self, request: Request, config: Config) -> None:
        self._request, self._settings = request, Settings(config)
        self._inputs = list(map(_read_input, request.variables))
        opentofu = config.scan.opentofu or config.diff.engine == "opentofu"
        self._options = Options(request.workspace, opentofu)
        self.candidates = find_candidates(request.path, config)

    def expansion(self, on_done: Callable[[str], None]) -> Expansion:
        roots = [
            Publisher(results, each.prefix).root(each.directory, None)
            for each, results in self._results(on_done)
        ]
        return Expansion(EXPANSION_VERSION, roots)

    def plan(self) -> tuple[dict[str, Any], ExpandedRoot]:
        found = self._results(lambda _: None)
        candidate, results = next(found)
        if other := next(found, None):
            raise InputError(
                f"--format plan writes one root, but {self._request.path} holds several. "
                f"Name one, such as the directory {other[0].prefix}{other[0].directory}."
            )
        publisher = Publisher(results)
        return first_plan(results, publisher), publisher.root(candidate.directory, None)

    def _results(self, on_done: Callable[[str], None]) -> Iterator[tuple[Candidate, Results]]:
        declared: set[str] = set()
        has_root, is_whole = False, True
        for candidate in self.candidates:
            if module := self._root_in(candidate):
                has_root, is_whole = True, is_whole and module.is_whole
                declared.update(module.variables)
                results = expand_root(candidate.repo, module, self._inputs, self._options)
                yield candidate, results
            on_done(candidate.directory)
        if not has_root:
            raise self._no_root()
        if is_whole:
            self._check_assignments(declared)

    def _root_in(self, candidate: Candidate) -> Module | None:
        module = candidate.repo.load(candidate.directory)
        if isinstance(module, Missing):
            raise InputError(f"{self._request.path} {module.why}. {module.fix}".rstrip())
        return module if candidate.is_named or is_root(module, self._settings) else None

    def _no_root(self) -> InputError:
        path = self._request.path
        if not self.candidates:
            return InputError(f"{path} has no Terraform files. Check the path.")
        return InputError(
            f"No module under {path} has a backend or configures a provider, so none is a root. "
            f"Name the directory to expand, such as {self.candidates[0].directory}."
        )

    def _check_assignments(self, declared: set[str]) -> None:
        for each in self._inputs:
            if isinstance(each, Assignment) and each.name not in declared:
                cure = f"Did you mean {nearest(each.name, declared)}?" if declared else "Remove it."
                raise InputError(f"--var {each.name}: no root declares that variable. {cure}")


def _read_input(given: Path | str) -> Input:
    if isinstance(given, str):
        name, equals, text = as_text(given).partition("=")
        if not (equals and name.strip()):
            raise InputError("--var takes NAME=VALUE, such as --var region=eu-west-2.")
        return Assignment(name.strip(), text)
    file = read_variable_file(as_text(given.as_posix()), read_input(given))
    if file.body is None:
        raise InputError(f"{given}:{file.line}: {file.fault}")
    return file

"""`expand`: the instances of the roots under a path."""

from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from scanner.config.model import Config
from scanner.errors import InputError
from scanner.expansion.first_plan import first_plan
from scanner.expansion.inputs import Assignment
from scanner.expansion.publishing import Publisher
from scanner.expansion.results import Results
from scanner.facts.instances import EXPANSION_VERSION, ExpandedRoot, Expansion
from scanner.loader.environment_files import OWN_CONFIG
from scanner.loader.environments import LoadedEnvironment
from scanner.loader.packages import Missing
from scanner.suggestions import nearest
from scanner.workflows.expanding.candidate_roots import CandidateRoot, find_candidates
from scanner.workflows.expanding.expander import NO_ENVIRONMENT
from scanner.workflows.expanding.given_inputs import read_inputs
from scanner.workflows.expanding.remote_modules import RemoteModules

_MOST_NAMED = 10


class ExpandRequest(NamedTuple):
    path: Path
    variables: Sequence[Path | str] = ()
    """Each `--var-file` and each `--var`, in the order given."""
    workspace: str | None = None
    environments: Sequence[str] = ()
    """Patterns of their names."""
    fetch: bool = False
    replace: Sequence[str] = ()


class _Expanded(NamedTuple):
    candidate: CandidateRoot
    environment: str | None
    others: list[str]
    results: Results

    def published(self, publisher: Publisher | None = None) -> ExpandedRoot:
        publisher = publisher or Publisher(self.results, self.candidate.prefix)
        return publisher.root(self.candidate.directory, self.environment, self.others)


class ExpandJob:
    def __init__(
        self, request: ExpandRequest, config: Config, warn: Callable[[str], None] = lambda _: None
    ) -> None:
        self._request, self._warn = request, warn
        self._inputs = read_inputs(request.variables, request.path)
        self._remote = RemoteModules(config, fetch=request.fetch, replace=request.replace)
        self._find_candidates = partial(find_candidates, request.path, config, self._remote)
        self._faults: set[str] = set()
        self._misdirected: set[str] = set()
        self._has_root = False
        self._environment_names: set[str] = set()

    @cached_property
    def candidates(self) -> list[CandidateRoot]:
        return self._find_candidates()

    def fetch(self, on_progress: Callable[[int, int], None]) -> None:
        # A stack's remote sources are needed even to find its units.
        self.candidates = self._remote.rehearse(self._find_candidates, on_progress)
        roots = [(each.expander.repo, each.directory) for each in self.candidates if each.is_root]
        self._remote.prefetch(roots, on_progress)

    def expansion(self, on_done: Callable[[str], None]) -> Expansion:
        return Expansion(EXPANSION_VERSION, [each.published() for each in self._all(on_done)])

    def plan(self) -> tuple[dict[str, Any], ExpandedRoot]:
        found = self._all(lambda _: None)
        first = next(found)
        if other := next(found, None):
            example = f"the directory {other.candidate.prefix}{other.candidate.directory}"
            if other.candidate is first.candidate:
                example = f"--env {other.environment}"
            raise InputError(
                f"--format plan writes one root in one environment, but {self._request.path} "
                f"has several. Name one, such as {example}."
            )
        publisher = Publisher(first.results)
        return first_plan(first.results, publisher), first.published(publisher)

    def _all(self, on_done: Callable[[str], None]) -> Iterator[_Expanded]:
        declared: set[str] = set()
        count, is_whole = 0, True
        for candidate in self.candidates:
            for expanded in self._of_candidate(candidate):
                root = expanded.results.root
                count, is_whole = count + 1, is_whole and root is not None and root.is_whole
                declared.update(root.variables if root else ())
                yield expanded
            candidate.expander.repo.forget(candidate.directory)
            on_done(candidate.directory)
        if not count:
            raise self._no_environment() if self._has_root else self._no_root()
        if is_whole:
            self._check_assignments(declared)

    def _of_candidate(self, candidate: CandidateRoot) -> Iterator[_Expanded]:
        expander, directory = candidate.expander, candidate.directory
        if not candidate.is_root:
            return
        self._has_root = True
        environments = expander.environments.of(directory)
        self._warn_of_fault(candidate)
        if self._request.environments:
            self._warn_of_var_files(candidate)
        names = [each.name for each in environments if each.name]
        self._environment_names.update(names)
        for environment in self._chosen(environments):
            results = expander.expand(directory, environment, self._inputs, self._request.workspace)
            if isinstance(results, Missing):
                raise InputError(f"{self._request.path} {results.why}. {results.fix}".rstrip())
            yield _Expanded(candidate, environment.name, names, results)

    def _warn_of_fault(self, candidate: CandidateRoot) -> None:
        fault = candidate.expander.environments.fault
        if fault and (message := f"{candidate.prefix}{fault}") not in self._faults:
            self._faults.add(message)
            self._warn(f"{message}\nThe [[environments]] of that file are not used.")

    def _warn_of_var_files(self, candidate: CandidateRoot) -> None:
        found = candidate.expander.environments.misdirected(candidate.directory)
        if found and found.pattern not in self._misdirected:
            self._misdirected.add(found.pattern)
            self._warn(f"{candidate.prefix}{found.unused_file} is not used. {found.advice}")

    def _chosen(self, environments: list[LoadedEnvironment]) -> list[LoadedEnvironment]:
        """`*` also takes a root that has no named environment."""
        if not (patterns := self._request.environments):
            return [NO_ENVIRONMENT]
        return [
            each
            for each in environments or [NO_ENVIRONMENT]
            if any(fnmatchcase(each.name or "", pattern) for pattern in patterns)
        ]

    def _no_environment(self) -> InputError:
        names = sorted(self._environment_names)
        cure = "No environments were found. Leave --env out, or add [[environments]] to the config."
        if self._faults:
            cure = f"Correct {OWN_CONFIG} first."
        elif names:
            cure = (
                f"There are {', '.join(names[:_MOST_NAMED])}{', ...' * (len(names) > _MOST_NAMED)}."
            )
        return InputError(f"No environment of {self._request.path} matches --env. {cure}")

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

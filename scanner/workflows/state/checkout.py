"""`state --path`: expand a root in its checkout, and compare a state with its instances."""

import posixpath
from collections.abc import Callable, Sequence
from dataclasses import replace as with_fields
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from scanner.analysis.changes.reporter import reporter_for
from scanner.analysis.changes.state.by_instances import compare_instances
from scanner.analysis.changes.state.report import StateReport
from scanner.config.forge_sites import configured_sites
from scanner.config.model import Config
from scanner.errors import InputError
from scanner.expansion.inputs import Assignment, Input
from scanner.expansion.results import Results
from scanner.expansion.run import Comparing
from scanner.loader.environments import LoadedEnvironment
from scanner.loader.packages import Missing
from scanner.repos.checkout import repo_name
from scanner.repos.tree import as_text
from scanner.secrets.values import Secrets
from scanner.state.any_file import locate_state, read_state
from scanner.suggestions import nearest
from scanner.workflows.expanding.candidate_roots import open_directory
from scanner.workflows.expanding.expander import NO_ENVIRONMENT, Expander
from scanner.workflows.expanding.given_inputs import read_inputs
from scanner.workflows.expanding.remote_modules import RemoteModules
from scanner.workflows.expanding.root_versions import (
    RootVersion,
    as_evaluated_roots,
    mark_unsure_faults,
)
from scanner.workflows.state.facts import state_report

_MOST_NAMED = 10
_STATE = "terraform.tfstate"


class StateRequest(NamedTuple):
    file: Path
    path: Path
    module: str = "."
    """The root's directory under `path`."""
    repo: str | None = None
    """What the report calls the repo."""
    environment: str | None = None
    variables: Sequence[Path | str] = ()
    """Each `--var-file` and each `--var`, in the order given."""
    workspace: str | None = None
    fetch: bool = False
    replace: Sequence[str] = ()


def check_in_checkout(
    request: StateRequest, config: Config, on_fetch: Callable[[int, int], None] | None = None
) -> StateReport:
    inputs = read_inputs(request.variables, request.path / request.module)
    remote = RemoteModules(config, fetch=request.fetch, replace=request.replace)
    expander, directory = _open_root(request, config, remote)
    file = locate_state(request.file)
    state = read_state(file)
    selected = _selected_workspace(request.file, file)
    environment = _environment(expander.environments.of(directory), request, directory)
    workspace = request.workspace or environment.workspace or selected
    if selected not in (None, workspace):
        raise InputError(
            f"{request.file} has the workspace {selected} selected, but the code would be read "
            f"for {workspace}. Set TF_WORKSPACE={workspace}, or name that workspace's state file."
        )
    if on_fetch:
        remote.prefetch([(expander.repo, directory)], on_fetch)
    side, secrets = RootVersion(expander, directory, environment, inputs, workspace), Secrets()
    results = side.expand(Comparing())
    _check_assignments(inputs, results)
    [code] = as_evaluated_roots([(side, results)], secrets)
    assert code is not None
    top, timeout = Path(expander.repo.top), config.scan.timeout_seconds
    name = request.repo or repo_name(top, timeout, configured_sites(config))
    root = with_fields(
        reporter_for(config.diff, name, as_text(directory)),
        environment=environment.name,
        is_secret=secrets.is_secret,
    )
    comparison = compare_instances(root, mark_unsure_faults(side, results, code), state.objects)
    return replace(state_report(root, file, state, comparison), compares_keys=True)


def _open_root(
    request: StateRequest, config: Config, remote: RemoteModules
) -> tuple[Expander, str]:
    if not request.path.is_dir():
        raise InputError(f"{request.path} is not a directory. Give --path a checkout, or a root.")
    expander, inside = open_directory(request.path, config, remote)
    directory = posixpath.normpath(posixpath.join(inside, request.module.replace("\\", "/")))
    if directory.partition("/")[0] in ("", ".."):
        raise InputError(f"--module {request.module} leaves the repo. Give a path under --path.")
    if not expander.units.is_unit(directory):
        module = expander.repo.module(directory)
        if isinstance(module, Missing):
            cure = module.fix or "Name the root's directory under --path with --module."
            raise InputError(f"{request.path / request.module} {module.why}. {cure}")
    return expander, directory


def _selected_workspace(given: Path, located: Path) -> str | None:
    """Tell the workspace from a state file's path, if the file is in its default place."""
    if located == given / _STATE:
        return "default"
    return located.parent.name if located.parent.parent == given / f"{_STATE}.d" else None


def _environment(
    found: list[LoadedEnvironment], request: StateRequest, directory: str
) -> LoadedEnvironment:
    """A state belongs to one environment, and any other would show false destroys."""
    names = [each.name for each in found if each.name]
    choices = ", ".join(names[:_MOST_NAMED]) + ", ..." * (len(names) > _MOST_NAMED)
    root = "The root" if directory == "." else as_text(directory)
    if (pattern := request.environment) is not None:
        fitting = [e for e in found or [NO_ENVIRONMENT] if fnmatchcase(e.name or "", pattern)]
        if not names and not fitting:
            cure = "Leave --env out, or add [[environments]] to the config."
            raise InputError(f"{root} has no environments. {cure}")
        if not fitting:
            raise InputError(f"{root} has no environment {pattern}. It has {choices}.")
    elif request.workspace and any(each.workspace == request.workspace for each in found):
        fitting = [each for each in found if each.workspace == request.workspace]
    elif names and any(isinstance(each, Path) for each in request.variables):
        return NO_ENVIRONMENT  # The user names the files, as to Terraform.
    else:
        fitting = found or [NO_ENVIRONMENT]
    if len(fitting) > 1:
        raise InputError(
            f"{root} has several environments: {choices}. "
            "Name the one that this state belongs to with --env."
        )
    return fitting[0]


def _check_assignments(inputs: Sequence[Input], results: Results) -> None:
    """A mistyped name would leave the variable at its default."""
    if results.root is None or not results.root.is_whole:
        return
    declared = set(results.root.variables)
    for each in inputs:
        if isinstance(each, Assignment) and each.name not in declared:
            cure = f"Did you mean {nearest(each.name, declared)}?" if declared else "Remove it."
            raise InputError(f"--var {each.name}: the root declares no such variable. {cure}")

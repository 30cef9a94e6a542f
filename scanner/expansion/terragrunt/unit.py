"""Expand one unit."""

from collections.abc import Sequence

from scanner.expansion.inputs import Input
from scanner.expansion.results import FoundProblem, Open, RemoteCall, Results
from scanner.expansion.root import expand_root
from scanner.expansion.run import ExpansionOptions
from scanner.expansion.terragrunt import settings
from scanner.expansion.terragrunt.config import TerragruntConfig
from scanner.expansion.terragrunt.merging import known_members
from scanner.expansion.terragrunt.paths import spelled
from scanner.expansion.terragrunt.sources import WrittenSource, unit_source
from scanner.expansion.terragrunt.undecided import (
    UNIT,
    all_given,
    undecided,
    without_settings,
    without_source,
)
from scanner.expansion.terragrunt.unresolved import resolved
from scanner.expansion.terragrunt.variables import ExtraArguments, as_environment
from scanner.expansion.terragrunt.working_copy import WorkingCopy
from scanner.lang.values import Cause, Items, is_wholly_known
from scanner.loader.bodies import SourcePlace
from scanner.loader.calls import Fetched, ModuleRequest
from scanner.loader.packages import Missing, Package
from scanner.repos.tree import Unread, join

_AUTO_INCLUDE = "terragrunt.autoinclude.hcl"
# The commands after which a hook can still change what a plan reads.
_BEFORE_PLAN = ("init", "init-from-module", "terragrunt-read-config")


def expand_unit(
    config: TerragruntConfig,
    inputs: Sequence[Input],
    options: ExpansionOptions,
    site: SourcePlace | None,
) -> Results:
    """`site` is the stack's block, if the unit's own files are not in the repo."""
    results = resolved(lambda: _expand(config, inputs, options, site)) or without_settings(config)
    for file in config.run.consulted.values():
        for each in file.diagnostics:
            if each.severity == "error" and not each.summary.startswith(("File ", "Nested")):
                clause = f"{each.summary}. {each.detail}"
                fault = FoundProblem(
                    SourcePlace(each.file, each.line or 1), "", clause, kind="file"
                )
                results.report(fault.seen_from(site))
    _explain_errors(results, config)
    results.suspected = dict(config.run.errors)
    return results


def module_source(config: TerragruntConfig, options: ExpansionOptions) -> Fetched | Missing | str:
    """Give the package or the directory that holds the unit's module."""
    source = unit_source(config)
    return _find(source, config, options) if source else config.directory


def _expand(
    config: TerragruntConfig,
    given: Sequence[Input],
    options: ExpansionOptions,
    site: SourcePlace | None,
) -> Results:
    own = SourcePlace(config.file.body.source.name, 1)
    config.run.paths.add(merged_in := join(config.directory, _AUTO_INCLUDE))
    if config.run.repo.files.exists(merged_in):
        cause = Cause("outside", merged_in, "which tffacts does not read")
        return undecided(own, "it needs", cause)
    source, inputs = unit_source(config), settings.inputs(config)
    found = module_source(config, options)
    if isinstance(found, Missing):
        assert source is not None
        results = without_source(source, found)
        if found.is_error and not _early_hook(config):
            fault = FoundProblem(source.place, "", f"the source {found.why}", kind="file")
            results.report(fault.seen_from(site))
        results.named = all_given(config)
        return results
    copy = WorkingCopy(config, found, site or (source.place if source else own))
    module = copy.package.module(copy.directory)
    if isinstance(module, Missing):
        subject = source.shown() if source else "its own directory"
        cause = Cause("module", subject, f"which {module.why}")
        results = undecided(source.place if source else own, "it runs", cause, module.fix)
        copy.relocate(results)
        results.named = all_given(config)
        return results
    extras = ExtraArguments(config, copy.package, copy.directory).read()
    place = _place_of_inputs(config)
    copy.write_nulls(inputs, place)
    holes = as_environment(copy.holes, place, is_weakest=False)
    ordered = [as_environment(inputs, place), *extras.inputs, *given, holes]
    options = options._replace(workspace=options.workspace or extras.workspace)
    results = expand_root(copy.package, module, ordered, options)
    if source and isinstance(found, Fetched):
        results.calls[UNIT] = RemoteCall(UNIT, source.place, source.shown(), found.version)
    if results.problems and (hook := _early_hook(config)):
        _excuse(results, hook)
    copy.relocate(results)
    results.named += [*known_members(inputs).items(), *extras.named]
    results.named += [(name, value) for (name, _), value in config.run.named.items()]
    results.changed.absorb(config.run.changed)
    return results


def _find(
    source: WrittenSource, config: TerragruntConfig, options: ExpansionOptions
) -> Fetched | Missing | str:
    """Give a local source's directory."""
    parsed, text, version = source.parsed(), spelled(source.value), source.version_text
    if parsed is None or text is None or version is None:
        return Missing("is unknown")
    if parsed.kind != "local":
        found = options.find_remote(ModuleRequest((), text, version))
        if isinstance(found, Missing):
            return found
        return _why_absent(found.package, found.directory) or found
    if parsed.address.partition("/")[0] == "..":
        return Missing("is outside the repo")
    config.run.paths.add(parsed.address)
    return _why_absent(config.run.repo.files.package, parsed.address) or parsed.address


def _why_absent(package: Package, directory: str) -> Missing | None:
    """A source may hold no Terraform, if the unit brings its own. But it must be there."""
    is_absent = isinstance(package.tree.listing(directory), Unread)
    return found if is_absent and isinstance(found := package.module(directory), Missing) else None


def _place_of_inputs(config: TerragruntConfig) -> SourcePlace:
    setter = config.setter(lambda layer: "inputs" in layer.file.body.arguments)
    body = (setter or config).file.body
    return SourcePlace(body.source.name, body.line_of("inputs") if setter else 1)


def _early_hook(config: TerragruntConfig) -> Cause | None:
    """Find something that can change the module's files before Terraform reads them."""
    for type, commands in (("before_hook", ("plan", *_BEFORE_PLAN)), ("after_hook", _BEFORE_PLAN)):
        for layer, block in settings.in_terraform(config, type):
            named = layer.value(block, "commands")
            is_listed = isinstance(named, Items) and any(each in commands for each in named)
            if is_listed or not is_wholly_known(named):
                return Cause("outside", f"a {type}", "which may change the module's files")
    if settings.terraform(config, "exclude_from_copy"):
        return Cause("outside", "exclude_from_copy", "which may leave out the module's files")
    return None


def _excuse(results: Results, cause: Cause) -> None:
    for fault in results.problems.values():
        need = f"it seems to fail ({fault.clause.removesuffix('.')}), but that depends on"
        results.leave_open(Open(fault.address or UNIT, fault.place, need, cause))
    results.problems.clear()
    _blame(results, cause)


def _explain_errors(results: Results, config: TerragruntConfig) -> None:
    """An error in Terragrunt's own files is no certain problem, since its functions are older."""
    if results.problems or not config.run.errors:
        return
    (file, line), message = next(iter(config.run.errors.items()))
    cause = Cause("outside", f"the value at {file}:{line}", f"which seems to fail: {message}")
    _blame(results, cause)


def _blame(results: Results, cause: Cause) -> None:
    """With no problem to point to, what an error left undecided needs another cause."""
    for address, open in results.undecided.items():
        if open.cause.kind == "error":
            results.undecided[address] = open._replace(cause=cause)

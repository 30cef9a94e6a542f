"""Expand one unit, or say why it can't be."""

from collections.abc import Sequence

from scanner.configuration.bodies import Place, place_of
from scanner.configuration.calls import Fetched, Request
from scanner.configuration.packages import Missing
from scanner.configuration.tfvars import VariableFile
from scanner.expansion.inputs import Input
from scanner.expansion.repetition import main_cause
from scanner.expansion.results import Fault, Open, RemoteCall, Results
from scanner.expansion.root import expand_root
from scanner.expansion.run import Options
from scanner.expansion.terragrunt import settings
from scanner.expansion.terragrunt.config import Config
from scanner.expansion.terragrunt.generated import generated_files
from scanner.expansion.terragrunt.merging import known_members, member
from scanner.expansion.terragrunt.paths import spelled
from scanner.expansion.terragrunt.sources import Written, unit_source
from scanner.expansion.terragrunt.unresolved import resolved
from scanner.expansion.terragrunt.variables import ExtraArguments, as_environment
from scanner.expansion.terragrunt.working_copy import WorkingCopy
from scanner.lang.values import Cause, Items, Tuple, Unknown, Value, is_wholly_known
from scanner.repos.tree import join

UNIT = "unit"
"""The address of a whole unit that is undecided."""

_AUTO_INCLUDE = "terragrunt.autoinclude.hcl"
_NOT_READ = "Check its path. Outside a git checkout, expand a directory that holds both files."
# The commands after which a hook can still change what a plan reads.
_BEFORE_PLAN = ("init", "init-from-module", "terragrunt-read-config")


def undecided(place: Place, need: str, cause: Cause, fix: str = "") -> Results:
    results = Results(None)
    results.leave_open(Open(UNIT, place, need, cause, fix))
    return results


def without_source(source: Written, missing: Missing) -> Results:
    if spelled(source.value) is None or source.version_text is None:
        cause = main_cause(Tuple([source.value, source.version]))
        results = undecided(source.place, "source needs", cause)
    else:
        cause = Cause("module", source.shown(), f"which {missing.why}")
        results = undecided(source.place, "its source is", cause, missing.fix)
    results.named += [("source", source.value), ("version", source.version)]
    return results


def expand_unit(
    config: Config, inputs: Sequence[Input], options: Options, site: Place | None
) -> Results:
    """`site` is the stack's block, if the unit's own files are not in the repo."""
    results = resolved(lambda: _expand(config, inputs, options, site)) or _unread(config)
    for file in config.run.consulted.values():
        for each in file.diagnostics:
            if each.severity == "error" and not each.summary.startswith(("File ", "Nested")):
                clause = f"{each.summary}. {each.detail}"
                results.report(Fault(Place(each.file, each.line or 1), "", clause).seen_from(site))
    _explain_errors(results, config)
    if site and results.root is None:
        results.undecided = {a: o._replace(place=site) for a, o in results.undecided.items()}
    return results


def _unread(config: Config) -> Results:
    place, why = Place(config.file.body.source.name, 1), "which is past a limit of tffacts"
    if config.file.diagnostics:
        return undecided(place, "it needs", Cause("error", place.file, "which can't be read"))
    for include in config.file.includes:
        included = resolved(lambda: config.included(include))  # noqa: B023
        is_sure = config.text(include, "merge_strategy") is not None
        if not is_sure or included is None or included.file.diagnostics or included.file.includes:
            cause = Cause("outside", "an include", "which was not read")
            return undecided(place_of(include), "it needs", cause, _NOT_READ)
    return undecided(place, "it needs", Cause("limit", place.file, why))


def _expand(
    config: Config, given: Sequence[Input], options: Options, site: Place | None
) -> Results:
    own = Place(config.file.body.source.name, 1)
    config.run.paths.add(merged_in := join(config.directory, _AUTO_INCLUDE))
    if config.run.repo.files.exists(merged_in):
        cause = Cause("outside", merged_in, "which tffacts does not read")
        return undecided(own, "it needs", cause)
    source, inputs = unit_source(config), settings.inputs(config)
    found = _find(source, options) if source else config.directory
    if isinstance(found, Missing):
        assert source is not None
        return _naming_inputs(without_source(source, found), config, inputs)
    copy = WorkingCopy(config, found, site or (source.place if source else own))
    module = copy.package.module(copy.directory)
    if isinstance(module, Missing):
        cause = Cause(
            "module", source.shown() if source else config.directory, f"which {module.why}"
        )
        results = undecided(source.place if source else own, "it runs", cause, module.fix)
        copy.relocate(results)
        return _naming_inputs(results, config, inputs)
    extras = ExtraArguments(config, copy.package, copy.directory).read()
    place = _place_of_inputs(config)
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
    return results


def _find(source: Written, options: Options) -> Fetched | Missing | str:
    """Give a local source's directory."""
    parsed, text, version = source.parsed(), spelled(source.value), source.version_text
    if parsed is None or text is None or version is None:
        return Missing("is unknown")
    if parsed.kind != "local":
        return options.find_remote(Request((), text, version))
    if parsed.address.partition("/")[0] == "..":
        return Missing("is outside the repo")
    return parsed.address


def _naming_inputs(results: Results, config: Config, inputs: Value) -> Results:
    """With no module to run, these are all that tells whether the unit has changed."""
    results.named += known_members(inputs).items()
    if isinstance(inputs, Unknown):
        results.named.append(("inputs", member(inputs, "*")))
    extras = ExtraArguments(config, None, config.directory).read()
    results.named += extras.named
    for file in extras.inputs:
        if isinstance(file, VariableFile) and file.body:
            results.named += [(name, file.body.text_of(name)) for name in file.body.arguments]
    results.named += [(f"generate.{each.name}", each.contents) for each in generated_files(config)]
    return results


def _place_of_inputs(config: Config) -> Place:
    setter = config.setter(lambda layer: "inputs" in layer.file.body.arguments)
    body = (setter or config).file.body
    return Place(body.source.name, body.line_of("inputs") if setter else 1)


def _early_hook(config: Config) -> Cause | None:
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
        need = f"it would fail ({fault.clause.removesuffix('.')}) but for"
        results.leave_open(Open(fault.address or UNIT, fault.place, need, cause))
    results.problems.clear()
    for address, open in results.undecided.items():
        if open.cause.kind == "error":
            results.undecided[address] = open._replace(cause=cause)


def _explain_errors(results: Results, config: Config) -> None:
    """An error in Terragrunt's own files is no certain problem, since its functions are older."""
    if results.problems or not config.run.errors:
        return
    (file, line), message = next(iter(config.run.errors.items()))
    cause = Cause("outside", f"the value at {file}:{line}", f"which seems to fail: {message}")
    for address, open in results.undecided.items():
        if open.cause.kind == "error":
            results.undecided[address] = open._replace(cause=cause)

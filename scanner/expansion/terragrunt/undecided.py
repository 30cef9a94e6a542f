"""The results of a unit that can't be expanded: why not, and what it would have been given."""

import hashlib
from collections.abc import Iterable, Iterator
from functools import partial

from scanner.expansion.finding_secrets import Learner
from scanner.expansion.masking import as_data
from scanner.expansion.repetition import main_cause
from scanner.expansion.results import Open, Results
from scanner.expansion.terragrunt import settings
from scanner.expansion.terragrunt.config import TerragruntConfig
from scanner.expansion.terragrunt.generated import generated_files
from scanner.expansion.terragrunt.merging import known_members, member
from scanner.expansion.terragrunt.paths import spelled
from scanner.expansion.terragrunt.run import UnitRun
from scanner.expansion.terragrunt.sources import WrittenSource
from scanner.expansion.terragrunt.unresolved import resolved
from scanner.expansion.terragrunt.variables import ExtraArguments
from scanner.files.reading import MAX_FILE_BYTES
from scanner.lang.marks import marked
from scanner.lang.values import SENSITIVE, Cause, Tuple, Unknown, Value
from scanner.loader.bodies import SourcePlace, place_of
from scanner.loader.packages import Missing
from scanner.loader.tfvars import VariableFile, is_loaded_by_itself
from scanner.repos.tree import Listing, join
from scanner.secrets.values import Secrets
from scanner.terraform.file_names import CONFIG_SUFFIXES

UNIT = "unit"
"""The address that stands for a whole unit."""

_NOT_READ = "Check its path. Outside a git checkout, expand a directory that holds both files."

_Named = tuple[str, Value]


def undecided(place: SourcePlace, need: str, cause: Cause, fix: str = "") -> Results:
    results = Results(None)
    results.leave_open(Open(UNIT, place, need, cause, fix))
    return results


def without_source(source: WrittenSource, missing: Missing) -> Results:
    if spelled(source.value) is None or source.version_text is None:
        return undecided(
            source.place, "source needs", main_cause(Tuple([source.value, source.version]))
        )
    cause = Cause("module", source.shown(), f"which {missing.why}")
    return undecided(source.place, "its source is", cause, missing.fix)


def without_settings(config: TerragruntConfig) -> Results:
    place = SourcePlace(config.file.body.source.name, 1)
    if config.file.diagnostics:
        return undecided(place, "it needs", Cause("error", place.file, "which can't be read"))
    for include in config.file.includes:
        included = resolved(partial(config.included, include))
        is_sure = config.text(include, "merge_strategy") is not None
        if not is_sure or included is None or included.file.diagnostics or included.file.includes:
            cause = Cause("outside", "an include", "which was not read")
            return undecided(place_of(include), "it needs", cause, _NOT_READ)
    cause = Cause("limit", place.file, "which is past a limit of tffacts")
    return undecided(place, "it needs", cause)


def all_given(config: TerragruntConfig) -> list[_Named]:
    """With no module to run, these are all that tells whether the unit has changed."""
    extras = ExtraArguments(config, None, config.directory).read()
    named = [*members_of(settings.inputs(config)), *extras.named, *_own_files(config)]
    for file in extras.inputs:
        if isinstance(file, VariableFile) and file.body:
            named.append((file.name, _digest(file.body.source.text.encode(errors="replace"))))
    named += [(f"generate.{each.name}", each.contents) for each in generated_files(config)]
    return with_secrets_marked(named, config.run)


def members_of(value: Value) -> Iterator[_Named]:
    yield from known_members(value).items()
    if isinstance(value, Unknown):
        yield "(any other)", member(value, "")


def with_secrets_marked(named: Iterable[_Named], run: UnitRun) -> list[_Named]:
    """The name of a local may be all that says that a value is a secret."""
    secrets = Secrets()
    for (name, _), value in run.named.items():
        secrets.learn(name, as_data(value))
    Learner(secrets).follow(run.changed)
    return [
        (name, marked(value, SENSITIVE * bool(secrets.mask({name: as_data(value)}))))
        for name, value in named
    ]


def _own_files(config: TerragruntConfig) -> Iterator[_Named]:
    """Give a digest of each file that Terraform would load from the unit's directory."""
    package = config.run.repo.files.package
    listing = package.listing(config.directory)
    names = listing.files if isinstance(listing, Listing) else []
    config.run.paths.add(config.directory)
    for name in names:
        path = join(config.directory, name)
        is_loaded = name.endswith(CONFIG_SUFFIXES) or is_loaded_by_itself(name)
        if is_loaded and not package.is_withheld(path):
            config.run.paths.add(path)
            if isinstance(content := next(package.read([path], MAX_FILE_BYTES)), bytes):
                yield name, _digest(content)


def _digest(content: bytes) -> Value:
    """It is marked, since the secret in a short file could be guessed from it."""
    return marked(hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest(), SENSITIVE)

"""One function for each parser. Given any bytes, it may raise `InputError` and nothing else.

Results are encoded as the product would encode them, since half a character fails only then.
"""

import io
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.json import encode

from fuzz import agreement, evaluation
from scanner.bundle.sanitize import Sanitizer
from scanner.bundle.wiring import source_blocks
from scanner.config.model import Config
from scanner.errors import InputError
from scanner.lang.budget import Budget
from scanner.loader.constants import Constants
from scanner.loader.diagnostics import Diagnostics
from scanner.loader.reading import read_file
from scanner.lookups.providers.protocol import PROTOCOLS, decode_response
from scanner.lookups.providers.schema import reduced
from scanner.lookups.providers.schema_json import read_schemas
from scanner.repos.checkout import Checkout
from scanner.repos.codeowners.expressions import TooManyRules
from scanner.repos.codeowners.gitea import GiteaRules
from scanner.repos.codeowners.github import GitHubRules
from scanner.repos.codeowners.gitlab import GitLabRules
from scanner.repos.git import LocalRepo
from scanner.scan.calls import as_written
from scanner.scan.layout import LOCK_FILE
from scanner.scan.module import ModuleFiles, read_module
from scanner.scan.pool import ModuleReader
from scanner.scan.repo import scan_repo
from scanner.scan.settings import Settings
from scanner.secrets.collector import Collector
from scanner.secrets.copies import KnownSecrets
from scanner.secrets.expressions import mask_literals
from scanner.state.any_file import read_state
from scanner.terraform.addresses import parse_address, spell
from scanner.terraform.constraints import newest_allowed, parse_constraint, satisfiable
from scanner.terraform.pinning import constraint_pinning
from scanner.terraform.sources import alias_table, apply_alias, parse_source
from scanner.terraform.tags import parse_tag
from scanner.terraform.terragrunt_source import parse_unit_source
from scanner.terraform.versions import parse_version
from scanner.workflows.bundle import write_bundle

_SETTINGS = Settings(Config())
_UNIT_FILES = ("env/app/terragrunt.hcl", "root.hcl", "env/env.hcl")
_ROOT_FILES = ("main.tf", "m/main.tf", "terraform.tfvars", "override.tf.json", "m/t.tftpl")


def hcl(data: bytes) -> None:
    _module({"main.tf": data, LOCK_FILE: data}, "main.tf")
    agreement.check_file(data.decode(errors="replace"))


def json(data: bytes) -> None:
    _module({"main.tf.json": data}, "main.tf.json")


def parser(data: bytes) -> None:
    text = data.decode(errors="replace")
    agreement.check_expression(text)
    agreement.check_file(f"a = {text}\n")


def evaluator(data: bytes) -> None:
    """One expression, beside a secret, an unknown and a resource that it may refer to."""
    code = b"locals {\n  it = (\n%b\n)\n}\n" % data
    evaluation.expand({"main.tf": evaluation.AROUND_AN_EXPRESSION, "it.tf": code})


def expansion(data: bytes) -> None:
    """The parts are a root, the module that it may call, and the files beside them."""
    evaluation.expand(dict(zip(_ROOT_FILES, data.split(b"\0", 4), strict=False)))


def terragrunt(data: bytes) -> None:
    """The parts are a unit, and the files above it."""
    with TemporaryDirectory() as directory:
        Path(directory, "env/app").mkdir(parents=True)
        for name, part in zip(_UNIT_FILES, data.split(b"\0", 2), strict=False):
            _write(directory, name, part)
        checkout = Checkout(Path(directory), LocalRepo(Path(directory), timeout=0))
        encode(scan_repo("a/b", checkout, ModuleReader(_SETTINGS, jobs=1)))


def sources(data: bytes) -> None:
    text, version = _texts(data)
    source = parse_source(text, version, "a/b")
    aliased = apply_alias(source.address, alias_table({text.partition("//")[0]: version}))
    encode([source, aliased, parse_unit_source(text, "a/b"), str(parse_tag(source.version))])


def masking(data: bytes) -> None:
    """The part of `hcl` that hides the secrets in a computed source, which is faster alone."""
    text, value = _texts(data)
    encode([mask_literals(text, value, is_template=each) for each in (False, True)])


def constraints(data: bytes) -> None:
    text, candidate = _texts(data)
    constraint_pinning(text)
    versions = [version] if (version := parse_version(candidate)) else []
    for dialect in ("module", "provider", "terraform"):
        if constraint := parse_constraint(text, dialect):
            satisfiable([constraint])
            str(newest_allowed(constraint, versions))


def addresses(data: bytes) -> None:
    if address := parse_address(data.decode(errors="replace")):
        encode(spell(address))


def codeowners(data: bytes) -> None:
    text, path = _texts(data)
    for dialect in GitHubRules, GitLabRules, GiteaRules:
        with suppress(TooManyRules):  # A scan then names no owner.
            rules = dialect(text)
            encode([rules.repo_owners(), rules.owners_of(path[:4096] or "main.tf")])


def state(data: bytes) -> None:
    """Two parts are zipped as a saved plan, because a mutated zip seldom passes its checksums."""
    if b"\0" in data and data.startswith(b"{"):
        data = saved_plan(*data.split(b"\0", 1))
    with TemporaryDirectory() as directory:
        found = read_state(_write(directory, "state", data))
    encode([spell(each.address) for each in found.objects])


def plan(data: bytes) -> None:
    document, _, code = data.partition(b"\0")
    with TemporaryDirectory() as directory:
        root = _write(directory, "main.tf", code).parent
        given = _write(directory, "plan.json", document)
        write_bundle(given, root, "-", str(root / "graph.md"), None, io.BytesIO())


def sanitizer(data: bytes) -> None:
    """The part of `plan` that reads free text, which runs a hundred times as fast alone."""
    text, secret = _texts(data)
    collector = Collector()
    collector.search({"text": text, "marked": secret}, {"marked": True})
    cleaner = Sanitizer(KnownSecrets(collector.secrets))
    encode([cleaner.attributes({"text": text}, None, None), cleaner.address(text)])


def providers(data: bytes) -> None:
    if data.startswith(b"{"):
        with TemporaryDirectory() as directory:
            found = list(read_schemas(_write(directory, "schemas.json", data)).values())
    else:
        found = [decode_response(data, protocol) for protocol in PROTOCOLS.values()]
    encode([reduced(provider, "a/b/c", "1.0.0") for provider in found])


TARGETS: dict[str, Callable[[bytes], None]] = {
    target.__name__: target
    for target in (
        *(hcl, json, parser, evaluator, expansion, terragrunt, sources, masking, constraints),
        *(addresses, codeowners, state, plan, sanitizer, providers),
    )
}


def run(name: str, data: bytes) -> None:
    with suppress(InputError):
        TARGETS[name](data)


def saved_plan(tfstate: bytes, tfplan: bytes) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo("tfstate"), tfstate, zipfile.ZIP_DEFLATED)
        archive.writestr(zipfile.ZipInfo("tfplan"), tfplan)
    return buffer.getvalue()


def _module(contents: dict[str, bytes], name: str) -> None:
    """A scan decodes only what it reports, so every argument is decoded and evaluated here."""
    encode(read_module(ModuleFiles(".", dict(contents), []), _SETTINGS))
    file = read_file(name, contents[name], Diagnostics())
    for block in file.blocks if file else ():
        beside = Constants(dict.fromkeys(block.arguments, block))
        for argument in block.arguments:
            encode(beside.text(block, argument))
            encode(as_written(block, argument))
            block.reference(argument)
        for member_name, member in source_blocks.members(block).items():
            encode([use.reads for use in source_blocks.uses(member_name, member, Budget())])


def _texts(data: bytes) -> tuple[str, str]:
    """A zero byte divides an input that has two parts."""
    first, _, second = data.decode(errors="replace").partition("\0")
    return first, second


def _write(directory: str, name: str, data: bytes) -> Path:
    path = Path(directory, name)
    path.write_bytes(data)
    return path

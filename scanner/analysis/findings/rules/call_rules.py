"""Rules about module calls."""

import re
from collections.abc import Iterator

from scanner.analysis.findings.rules.definition import Violation, rule
from scanner.analysis.findings.rules.scope import RuleScope
from scanner.analysis.repo.hygiene import is_remote
from scanner.analysis.repo.places import directory_in_words, path_and_parents, place_at
from scanner.analysis.repo.terragrunt_units import is_unit
from scanner.analysis.repo.versions import is_from_registry
from scanner.analysis.snapshots.catalog import Catalog
from scanner.facts.model import Module, ModuleCall
from scanner.secrets.urls import MASK, mask_secrets
from scanner.terraform.oci_source import OCI_SCHEME

_MAX_ADDRESS = 200
# A dotted number, a `v2`, a date, a plain number or a short commit id: any of them may be a tag.
_VERSION_LIKE = re.compile(
    r"\d\.\d|(?:\A|[/_@-])[vV]\d|\d{4}[-_]?\d\d|\A[\d_-]++\Z|\A(?=[a-f]*+\d)[\da-f]{4,}+\Z"
)
_ADD_VERSION = 'Add a `version` to the call, such as `version = "1.2.3"`.'
_PIN_GIT = "Add a release tag or a commit to the source, such as `?ref=v1.2.3`."
_PIN_UNIT = "Add a version to the source, such as `?version=1.2.3`."
_PIN_OCI = "Add a tag or a digest to the source, such as `?tag=1.2.3`."
_PIN_ARCHIVE = "Use an archive with a version in its path, such as `vpc/1.2.3/vpc.zip`."


@rule(
    "module-credentials",
    "error",
    why="Anyone who can read the repo or its history can use the secret.",
    example="""
        module "vpc" {
          source = "git::https://ci:PASSWORD@git.example.com/vpc.git?ref=v1.2.0"
        }
    """,
    fix="Revoke the secret and take it out of the source. Use SSH or a credential helper.",
)
def module_credentials(scope: RuleScope) -> Iterator[Violation]:
    sources = {call.source for _, call in scope.repo.calls()}
    with_secrets = set(filter(_holds_secret, sources))
    for module, call in scope.repo.calls():
        computed = module.details and module.details.computed_sources.get(call.name)
        if call.source in with_secrets or (computed and computed.has_secret):
            yield _violation(module, call, f"The source of {_address(call)} holds a secret.")


@rule(
    "module-missing",
    "error",
    why="`terraform init` fails on a call to a directory that does not exist.",
    example="""
        module "vpc" {
          source = "./modules/vcp"
        }
    """,
    fix="Correct the path in `source`, restore the module, or remove the call.",
    needs_details=True,
)
def module_missing(scope: RuleScope) -> Iterator[Violation]:
    if (details := scope.repo.facts.details) is None:
        return  # Which directories the scan passed over is unknown.
    unseen = {*details.skipped_dirs, ".."}
    for module, call in _calls(scope):
        is_absent = call.source_kind == "local" and call.address not in scope.repo.by_directory
        if is_absent and unseen.isdisjoint(path_and_parents(call.address)):
            yield _violation(
                module, call, f"There is no module at {directory_in_words(_address(call))}."
            )


@rule(
    "module-unpinned",
    "warning",
    why="Each fresh `terraform init` takes the newest code, breaking changes included.",
    example="""
        module "vpc" {
          source = "terraform-aws-modules/vpc/aws"
        }
    """,
    fix="Give a registry module a `version`, and a git source a `?ref=` with a tag or a commit.",
)
def module_unpinned(scope: RuleScope) -> Iterator[Violation]:
    for module, call in _calls(scope):
        if is_remote(call) and call.pinned == "none":
            violation = _violation(module, call, f"{_address(call)} is called with no version.")
            yield violation._replace(fix=_how_to_pin(module, call))


@rule(
    "module-branch-ref",
    "warning",
    why="A branch moves, so the same commit of the caller can plan differently tomorrow.",
    example="""
        module "vpc" {
          source = "github.com/acme/vpc?ref=main"
        }
    """,
    fix="Set `ref` to a release tag or a commit, such as `?ref=v1.2.3`.",
)
def module_branch_ref(scope: RuleScope) -> Iterator[Violation]:
    for module, call in _calls(scope):
        if call.source_kind == "git" and _follows_branch(call, scope.repo.snapshots.catalog):
            address, branch = _address(call), call.version[:_MAX_ADDRESS]
            violation = _violation(module, call, f"{address} follows the branch {branch}.")
            fix = f"Replace `ref={call.version}` with a tag or a commit."
            yield violation._replace(cause=f"{address} at {branch}", fix=fix)


@rule(
    "module-outdated",
    "warning",
    why="Fixes go to the newest major release, and each one skipped makes the upgrade harder.",
    example="""
        module "vpc" {
          source  = "terraform-aws-modules/vpc/aws"
          version = "~> 3.0" # `tffacts releases` found 6.0.0.
        }
    """,
    fix="Read the module's upgrade notes, then raise the call's version or ref.",
    needs_releases=True,
)
def module_outdated(scope: RuleScope) -> Iterator[Violation]:
    for module, call in _calls(scope):
        standing = scope.repo.snapshots.catalog.call(call)
        if standing and standing.is_major_behind:
            cause = f"{_address(call)} at {standing.in_use}"
            stale = " (stale: the last lookup failed)" if standing.is_stale else ""
            message = f"{cause} has a newer major release, {standing.latest}{stale}."
            yield _violation(module, call, message)._replace(cause=cause)


@rule(
    "module-source-unknown",
    "note",
    why="tffacts can't tell which module this is, so it can't check its pin or its version.",
    example="""
        module "vpc" {
          source = var.vpc_source
        }
    """,
    fix="Write the source as a literal: a path that starts with `./`, a registry address or a URL.",
)
def module_source_unknown(scope: RuleScope) -> Iterator[Violation]:
    for module, call in _calls(scope):
        if call.source_kind == "unknown" and call.source:  # No source at all is a parse error.
            message = f"The source {_address(call)} is not recognised, so it was not checked."
            yield _violation(module, call, message)


def _how_to_pin(module: Module, call: ModuleCall) -> str:
    if _is_oci(module, call):
        return _PIN_OCI
    if is_from_registry(call):
        return _PIN_UNIT if is_unit(module) else _ADD_VERSION
    return _PIN_GIT if call.source_kind == "git" else _PIN_ARCHIVE


def _is_oci(module: Module, call: ModuleCall) -> bool:
    """A Terragrunt unit has only its source's text to tell by."""
    named = module.details.oci_calls if module.details else ()
    return call.name in named or call.source.startswith(OCI_SCHEME)


def _holds_secret(source: str) -> bool:
    """A computed source was masked during the scan, so only a literal one is read as a URL."""
    is_expression = '"' in source or "{" in source
    return MASK in (source if is_expression else mask_secrets(source))


def _calls(scope: RuleScope) -> Iterator[tuple[Module, ModuleCall]]:
    callers = scope.modules + scope.repo.units
    return ((module, call) for module in callers for call in module.module_calls)


def _violation(module: Module, call: ModuleCall, message: str) -> Violation:
    return Violation(module.path, place_at(call), call.name, _address(call), message)


def _address(call: ModuleCall) -> str:
    """Another writer's facts may hold a secret, and a computed source may run for pages."""
    address = " ".join(mask_secrets(call.address or call.source).split())
    return address if len(address) <= _MAX_ADDRESS else f"{address[:_MAX_ADDRESS]}..."


def _follows_branch(call: ModuleCall, catalog: Catalog) -> bool:
    if (is_branch := catalog.is_branch(call)) is not None:
        return is_branch
    return call.pinned == "range" and _looks_like_branch(call.version)


def _looks_like_branch(ref: str) -> bool:
    if ref.startswith(("refs/heads/", "heads/")):
        return True
    return not ref.startswith(("refs/tags/", "tags/")) and not _VERSION_LIKE.search(ref)

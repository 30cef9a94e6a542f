"""Rules about the versions of providers and of Terraform that a root can get."""

from collections.abc import Iterable, Iterator
from itertools import combinations

from scanner.analysis.findings.rules.definition import Violation, list_in_words, rule
from scanner.analysis.findings.rules.scope import RuleScope, StatedConstraint
from scanner.analysis.repo.places import Place, directory_in_words, place_of
from scanner.analysis.repo.versions import locked_versions
from scanner.facts.model import Module
from scanner.terraform.constraints import Constraint, combined, parse_constraint, satisfiable
from scanner.terraform.file_names import LOCK_FILE
from scanner.terraform.versions import Version, parse_version

_UNLESS_REMOTE = ", unless a module that was not scanned sets one"
_MAX_COMPARED = 20


@rule(
    "provider-conflict",
    "error",
    why="A root and its modules share one version of a provider, so `terraform init` fails.",
    example="""
        terraform {
          required_providers {
            aws = { source = "hashicorp/aws", version = "~> 4.0" }
          }
        }

        module "bucket" {
          source = "./bucket" # Requires hashicorp/aws >= 5.0.
        }
    """,
    fix="Change the constraints so that they overlap. Give child modules only a minimum version.",
)
def provider_conflict(scope: RuleScope) -> Iterator[Violation]:
    for root in scope.roots:
        for source, requirements in scope.requirements(root).items():
            if not satisfiable(_parsed(requirements)):
                clash = _described(root, _clash(requirements))
                place = scope.providers(root).get(source) or _root_place(root)
                message = f"No version of {source} meets {clash}."
                yield Violation(root.path, place, source, f"{source} {clash}", message)


@rule(
    "lock-mismatch",
    "error",
    why="`terraform init` fails until the lock file is brought up to date.",
    example="""
        terraform {
          required_providers {
            # .terraform.lock.hcl has version = "4.67.0".
            aws = { source = "hashicorp/aws", version = "~> 5.0" }
          }
        }
    """,
    fix=f"Run `terraform init -upgrade` and commit {LOCK_FILE}.",
    needs_details=True,
)
def lock_mismatch(scope: RuleScope) -> Iterator[Violation]:
    for root in scope.roots:
        for source, requirements in scope.requirements(root).items():
            versions = list(filter(None, map(parse_version, locked_versions(root, source))))
            if not versions:
                continue
            whole = combined(_parsed(requirements))
            # No lock file can mend a conflict, and that has a rule of its own.
            if whole.clauses and satisfiable([whole]) and not any(map(whole.allows, versions)):
                unmet = [each for each in requirements if _refuses(each, versions[0])]
                locked, wanted = versions[0], _described(root, unmet)
                place = scope.providers(root).get(source) or _root_place(root)
                message = f"{source} is locked at {locked}, outside {wanted}."
                yield Violation(
                    root.path, place, source, f"{source} {locked}, not {wanted}", message
                )


@rule(
    "provider-unconstrained",
    "warning",
    why="A fresh or upgraded `terraform init` takes the newest release, even a new major one.",
    example="""
        provider "aws" {
          region = "eu-west-1"
        }
    """,
    fix='Give it a `version` in `required_providers`, such as `"~> X.Y"` for the release in use.',
)
def provider_unconstrained(scope: RuleScope) -> Iterator[Violation]:
    for root in scope.roots_without_terragrunt:
        if root.path in scope.repo.damaged:
            continue
        is_doubtful = root.path in scope.with_unscanned_calls
        for source in scope.providers(root).keys() - scope.requirements(root).keys():
            message = f"{source} has no version constraint{_UNLESS_REMOTE if is_doubtful else ''}."
            place = scope.providers(root)[source]
            yield Violation(root.path, place, source, source, message, is_doubtful=is_doubtful)


@rule(
    "terraform-unconstrained",
    "warning",
    why="Any version of Terraform may apply the root, however old or new.",
    example="""
        terraform {
          backend "s3" {}
        }
    """,
    fix='Add `required_version` to the `terraform` block, such as `required_version = "~> 1.9"`.',
)
def terraform_unconstrained(scope: RuleScope) -> Iterator[Violation]:
    for root in scope.roots_without_terragrunt:
        if root.path not in scope.with_required_version and root.path not in scope.repo.damaged:
            is_doubtful = root.path in scope.with_unscanned_calls
            message = f"Terraform has no version constraint{_UNLESS_REMOTE if is_doubtful else ''}."
            place, cause = _root_place(root), "required_version"
            yield Violation(root.path, place, "terraform", cause, message, is_doubtful=is_doubtful)


@rule(
    "lock-missing",
    "note",
    why="Without a lock file, two runs of one commit can install different providers.",
    example="""
        # No .terraform.lock.hcl beside this file.
        provider "aws" {
          region = "eu-west-1"
        }
    """,
    fix=f"Run `terraform init` and commit {LOCK_FILE}.",
    needs_details=True,
)
def lock_missing(scope: RuleScope) -> Iterator[Violation]:
    if not any(map(_has_lock_file, scope.roots)):
        return
    message = "There is no lock file, though other roots in the repo have one."
    for root in scope.roots_without_terragrunt:
        # Terraform writes no lock file for a root that installs no provider.
        installs = root.path in scope.with_providers or root.path in scope.with_unscanned_calls
        if installs and root.details and not _has_lock_file(root):
            yield Violation(root.path, _root_place(root), LOCK_FILE, LOCK_FILE, message)


def _has_lock_file(root: Module) -> bool:
    return bool(root.details and (root.details.has_lock_file or root.details.locked_providers))


def _parsed(requirements: Iterable[StatedConstraint]) -> list[Constraint]:
    constraints = (parse_constraint(each.constraint, "provider") for each in requirements)
    return [constraint for constraint in constraints if constraint is not None]


def _refuses(requirement: StatedConstraint, version: Version) -> bool:
    return not all(constraint.allows(version) for constraint in _parsed([requirement]))


def _clash(requirements: list[StatedConstraint]) -> list[StatedConstraint]:
    """Narrow a conflict to one or two constraints, where so few are enough to cause it."""
    few = requirements[:_MAX_COMPARED]
    for group in (*combinations(few, 1), *combinations(few, 2)):
        if not satisfiable(_parsed(group)):
            return list(group)
    return requirements


def _described(root: Module, requirements: list[StatedConstraint]) -> str:
    return list_in_words(
        [
            f'"{constraint}" in {"the root" if module == root.path else directory_in_words(module)}'
            for constraint, module in requirements
        ]
    )


def _root_place(root: Module) -> Place:
    """Give a root's `terraform` block, or else the nearest thing that it has."""
    providers = (f"provider.{provider.name}" for provider in root.providers)
    anything = root.details.locations if root.details else ()
    return place_of(root, "terraform", *providers, *anything)

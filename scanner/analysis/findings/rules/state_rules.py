"""Rules about where roots keep their state."""

from collections.abc import Iterator, Sequence

from scanner.analysis.findings.rules.definition import Violation, list_in_words, rule
from scanner.analysis.findings.rules.scope import RuleScope
from scanner.analysis.repo.environments import locking, locking_in, state_deciders
from scanner.analysis.repo.places import Place, place_of
from scanner.analysis.repo.states import StateClaim, state_in
from scanner.analysis.repo.terragrunt_units import directories_run, is_unit

_LOCK_FIXES = {
    "s3": "Set `use_lockfile = true` in the backend, or `dynamodb_table` before Terraform 1.10.",
    "consul": "Remove `lock = false` from the backend.",
}
_ENVIRONMENT_FIX = (
    "Give each environment its own state, and move its resources there. "
    "If each has a workspace or backend settings of its own, add them to `[[environments]]`."
)


@rule(
    "state-shared",
    "warning",
    why="Each root or environment plans to destroy what the other created, unless their "
    "workspaces differ.",
    example="""
        # The same block is in live/prod and in live/staging.
        terraform {
          backend "s3" {
            bucket = "acme-state"
            key    = "prod/terraform.tfstate"
          }
        }
    """,
    fix="Give each root its own state in the backend block, and move its resources there.",
    needs_details=True,
)
def state_shared(claims: Sequence[StateClaim]) -> Iterator[Violation]:
    """Take the claims on one state, and give a violation for each if there are several."""
    if len(claims) > 1:
        label, writers = claims[0].label, list_in_words(list(map(_writer, claims)))
        has_environments = any(claim.environment for claim in claims)
        noun, fix = ("environments", _ENVIRONMENT_FIX) if has_environments else ("roots", "")
        message = f"{len(claims)} {noun} write the state {label}: {writers}."
        for claim in claims:
            yield Violation(claim.module, Place(claim.file, claim.line), label, label, message, fix)


def _writer(claim: StateClaim) -> str:
    root = f"{claim.repo}:{claim.module}".removesuffix(":.")
    return f"{root} ({claim.environment})" if claim.environment else root


@rule(
    "state-unlocked",
    "warning",
    why="Two applies at once can lose each other's writes.",
    example="""
        terraform {
          backend "s3" {
            bucket = "acme-state"
            key    = "prod/terraform.tfstate"
          }
        }
    """,
    fix="Turn on the backend's locking: for s3, set `use_lockfile = true`.",
    needs_details=True,
)
def state_unlocked(scope: RuleScope) -> Iterator[Violation]:
    # A unit's settings add to those in its module's backend block, which may be what locks.
    locked = {module.path for module in scope.repo.facts.modules if locking(module) == "on"}
    for root in scope.roots + scope.repo.units:
        is_locked_by_module = is_unit(root) and not locked.isdisjoint(directories_run([root]))
        deciders = state_deciders(root)
        unlocked = [each for each in deciders if locking_in(each) == "off"]
        for environment in () if is_locked_by_module else unlocked:
            state = state_in(scope.repo, root, environment)
            where = f" in {environment.name}" if len(unlocked) < len(deciders) else ""
            yield Violation(
                root.path,
                place_of(root, "backend"),
                subject=state.label if state else root.backend,
                cause=f"{root.backend} backend{where}",
                message=f"The {root.backend} backend does not lock its state{where}.",
                fix=_LOCK_FIXES.get(root.backend, ""),
            )

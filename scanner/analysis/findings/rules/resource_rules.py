"""Rules about resource and data source types, by the provider snapshot."""

from collections.abc import Iterator

from scanner.analysis.findings.rules.definition import Violation, rule
from scanner.analysis.findings.rules.scope import RuleScope
from scanner.analysis.repo.provider_types import TypeUse, VersionChoice
from scanner.terraform.versions import Version, parse_version


@rule(
    "resource-deprecated",
    "warning",
    why="A later major version of the provider is likely to remove the type.",
    example="""
        resource "aws_s3_bucket_object" "index" {
          bucket = "site"
          key    = "index.html"
        }
    """,
    fix="Move to the type that the provider's documentation names in its place.",
    needs_providers=True,
)
def resource_deprecated(scope: RuleScope) -> Iterator[Violation]:
    for use in scope.type_uses:
        for choice in use.choices:
            having = {v: schema for v in use.selectable(choice) if (schema := use.schema_in(v))}
            if having and all(schema.deprecated for schema in having.values()):
                yield _violation(use, f"{use.source} {max(having)} deprecates the {_named(use)}")
                break


@rule(
    "resource-unknown",
    "warning",
    why="Terraform refuses a module with a type that the selected provider doesn't have.",
    example="""
        resource "aws_s3_buckett" "logs" {
          bucket = "logs"
        }
    """,
    fix="Correct or replace the type, or require a version of the provider that has it.",
    needs_providers=True,
)
def resource_unknown(scope: RuleScope) -> Iterator[Violation]:
    for use in scope.type_uses:
        lacking = [
            (_may_select_another(scope, use, choice, versions), versions[-1])
            for choice in use.choices
            if (versions := use.selectable(choice)) and not any(map(use.schema_in, versions))
        ]
        if lacking:
            is_doubtful, version = min(lacking)
            doubt = ", though another version may be selected" if is_doubtful else ""
            violation = _violation(use, f"{use.source} {version} has no {_named(use)}{doubt}")
            yield violation._replace(is_doubtful=is_doubtful)


def _may_select_another(
    scope: RuleScope, use: TypeUse, choice: VersionChoice, recorded: list[Version]
) -> bool:
    """Whether unscanned code may narrow the range, or a release is newer than those recorded."""
    repo = scope.repo
    if choice.is_exact:
        return False
    if choice.chooser in scope.with_unscanned_calls or choice.chooser in repo.run_by_terragrunt:
        return True
    standing = repo.snapshots.catalog.provider(repo, repo.by_path[choice.chooser], use.source)
    selected = parse_version(standing.in_use) if standing else None
    return selected is not None and selected > recorded[-1]


def _named(use: TypeUse) -> str:
    return f"{'data source' if use.is_data else 'resource type'} {use.type}"


def _violation(use: TypeUse, statement: str) -> Violation:
    return Violation(use.module.path, use.place, use.subject, statement, f"{statement}.")

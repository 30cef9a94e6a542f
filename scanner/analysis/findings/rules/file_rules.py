"""Rules about a repo's files."""

from collections.abc import Iterator

from scanner.analysis.findings.rules.definition import Violation, rule
from scanner.analysis.findings.rules.scope import RuleScope
from scanner.analysis.repo.places import Place, place_at


@rule(
    "parse-error",
    "error",
    why="Terraform refuses the whole module, and its facts may be incomplete.",
    example="""
        resource "aws_s3_bucket" "logs" {
          bucket = "logs
        }
    """,
    fix="Correct the file, then check it with `terraform validate`.",
)
def parse_error(scope: RuleScope) -> Iterator[Violation]:
    for module in scope.repo.directories:
        for error in module.diagnostics:
            if error.severity == "error":
                message = f"{error.summary.rstrip('.')}. {error.detail}".strip()
                place = place_at(error)
                yield Violation(module.path, place, error.file or module.path, message, message)


@rule(
    "state-committed",
    "error",
    why="States and plans hold every secret of their resources in plain text.",
    example="""
        # With no backend, `terraform apply` writes terraform.tfstate here.
        terraform {}
    """,
    fix="Run `git rm --cached` on it, add it to .gitignore, and rotate the secrets that it held.",
    needs_details=True,
)
def state_committed(scope: RuleScope) -> Iterator[Violation]:
    details = scope.repo.facts.details
    for file in details.state_files if details else ():
        directory, _, name = file.rpartition("/")
        kind = "state" if "tfstate" in name else "plan"
        message = f"git tracks a {kind} file, which can hold secrets in plain text."
        yield Violation(directory or ".", Place(file), file, f"{kind} file", message)

"""Expand a repo's Terragrunt units."""

from collections.abc import Callable, Sequence

from scanner.configuration.packages import Missing, Package
from scanner.expansion.inputs import Input
from scanner.expansion.results import Results
from scanner.expansion.run import Options


class Units:
    def __init__(self, repo: Package, options_for: Callable[[str], Options]) -> None:
        """`options_for` takes a unit's directory."""
        self._repo, self._options_for = repo, options_for

    def among(self, hcl_files: Sequence[str]) -> list[str]:
        """Give the directories of the units that these files define, or generate from a stack."""
        return []

    def is_unit(self, directory: str) -> bool:
        return False

    def expand(
        self, directory: str, inputs: Sequence[Input], workspace: str | None
    ) -> Results | Missing:
        """`inputs` are the user's, and override the unit's own."""
        return Missing("is a Terragrunt unit")

"""What is shared while Terragrunt's files are evaluated: by a repo's units, and within one."""

from collections.abc import Callable
from typing import NamedTuple

from scanner.expansion.function_results import FunctionResults
from scanner.expansion.terragrunt.files import File, TerragruntFiles
from scanner.lang.budget import Budget
from scanner.lang.values import Value
from scanner.loader.bodies import SourcePlace
from scanner.loader.constants import UNKNOWN
from scanner.loader.packages import Package


class ValueWithRun(NamedTuple):
    """A value, and the run that it took."""

    value: Value
    run: "UnitRun"


class TerragruntRepo:
    """What all of a repo's units share."""

    def __init__(self, package: Package, *, sees_root: bool = True, is_scan: bool = False) -> None:
        self.files = TerragruntFiles(package)
        self.sees_root = sees_root
        """False in a scan of a checkout's subdirectory."""
        self.is_scan = is_scan
        """A scan needs few values, so it has a small budget and keeps less about unknown ones."""
        self.read: dict[str, ValueWithRun] = {}
        """What `read_terragrunt_config` gave for each file."""
        self.values: dict[str, ValueWithRun] = {}
        """What a stack gives each directory that it generates."""
        self.outputs: Callable[[str, UnitRun], Value] = lambda unit, reader: UNKNOWN


class UnitRun:
    """What a unit shares with the files that it includes. A file that is read has its own."""

    def __init__(self, repo: TerragruntRepo, unit: str, budget: Budget | None = None) -> None:
        self.repo, self.unit = repo, unit
        self.budget = budget or (Budget.for_scan() if repo.is_scan else Budget())
        self.consulted: dict[str, File] = {}
        self.paths: set[str] = set()
        """Every file and directory that was looked for."""
        self.errors: dict[SourcePlace, str] = {}
        self.named: dict[tuple[str, int], Value] = {}
        """Locals, whose names can tell that they are secrets."""
        self.changed = FunctionResults()
        self.depends_on_unit = False

    def absorb(self, other: "UnitRun") -> None:
        self.budget.spend(len(other.consulted) + len(other.paths) // 16)
        self.consulted |= other.consulted
        self.paths |= other.paths
        self.errors |= other.errors
        self.named |= other.named
        self.changed.absorb(other.changed)

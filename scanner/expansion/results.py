"""What an expansion finds, with its values as they were evaluated: secrets and all."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from scanner.expansion.function_results import FunctionResults
from scanner.facts.evaluated import Trigger
from scanner.facts.values import ProblemKind
from scanner.lang import scope
from scanner.lang.types import ANY
from scanner.lang.values import Cause, Object, Unknown, Value, summary_of
from scanner.loader.bodies import SourcePlace
from scanner.loader.module import LoadedModule, ResourceBlock
from scanner.terraform.addresses import without_templates

Key = int | str | None
Path = tuple[tuple[str, Key], ...]
"""The calls that lead to a module instance: each one's name, and its key."""

UNLISTED: dict[Key, Literal["count", "for_each"]] = {-1: "count", -2: "for_each"}
"""The keys of instances that stand in for an undecided block. No real index is negative."""

FAILED = Unknown(ANY, scope.FAILED)
"""It stands for a value whose error has been reported."""

_ESCAPES = {"\n": r"\n", "\r": r"\r", "\t": r"\t", '"': r"\"", "\\": r"\\"}


class Planned(NamedTuple):
    """An instance of a resource."""

    address: str
    path: Path
    key: Key
    resource: ResourceBlock
    module: LoadedModule
    place: SourcePlace
    arguments: Object
    meta: Object = Object()
    """What else can change it, such as `(provider)`. Only a comparison fills this in."""
    triggers: Sequence[Trigger] = ()
    waits_for: Sequence[str] = ()


class Unseen(NamedTuple):
    """What a comparison watches though it can't see the effect: see `facts.evaluated`."""

    kind: Literal["call", "setting"]
    address: str
    path: Path
    name: str
    key: Key
    place: SourcePlace
    arguments: Object
    why: str = ""


class Open(NamedTuple):
    """A block or a call that is undecided: `need` is what it lacks, as in `count needs`."""

    address: str
    place: SourcePlace
    need: str
    cause: Cause
    fix: str = ""
    has_stand_in: bool = False


class FoundProblem(NamedTuple):
    """A problem. `quoted` is the code's own `error_message`, which may show a secret.

    `variable` tells apart the faults of one call.
    """

    place: SourcePlace
    address: str
    clause: str
    quoted: str = ""
    kind: ProblemKind = "value"
    variable: str = ""

    def seen_from(self, site: SourcePlace | None) -> "FoundProblem":
        """A fault in a remote module is shown at the call in the repo that leads to it."""
        if site is None:
            return self
        inside = f"at {self.place.file}:{self.place.line} of the module"
        kind = "value" if self.kind == "file" else self.kind  # No scan reads that module's files.
        return self._replace(place=site, clause=f"{inside}, {self.clause}", kind=kind)


class RemoteCall(NamedTuple):
    """A call of a remote module that was found."""

    address: str
    place: SourcePlace
    source: str
    version: str


class Results:
    def __init__(self, root: LoadedModule | None) -> None:
        self.root = root
        """None for a Terragrunt unit whose module is not at hand."""
        self.paths_read: set[str] = set()
        """The repo's files and directories that were looked at, whether or not they exist."""
        self.modules: dict[tuple[str, ...], tuple[LoadedModule, SourcePlace | None]] = {}
        """By the names of their calls. One that is not in the repo has the place of its call."""
        self.idle_modules: dict[tuple[str, ...], tuple[LoadedModule, SourcePlace | None]] = {}
        """Likewise, for a comparison: those under a call that has no instances somewhere."""
        self.unseen: list[Unseen] = []
        self.unset: list[str] = []
        """The root's variables that have no value."""
        self.calls: dict[str, RemoteCall] = {}
        self.copies: dict[Path, int | None] = {}
        """How many instances each call has, if that is known. The last step has no key."""
        self.providers: dict[tuple[Path, str], Object] = {}
        """The settings of each `provider` block, by its module and its name with any alias."""
        self.instances: list[Planned] = []
        self.undecided: dict[str, Open] = {}
        self.problems: dict[tuple[SourcePlace, str], FoundProblem] = {}
        self.suspected: dict[SourcePlace, str] = {}
        """What seems to fail in a Terragrunt unit's own files, where no error is certain."""
        self.outputs: dict[str, Value] = {}
        """The root's."""
        self.named: list[tuple[str, Value]] = []
        """Variables, locals and arguments of calls, whose names can tell that they are secrets."""
        self.changed = FunctionResults()

    def note(self, name: str, value: Value) -> None:
        if not isinstance(value, str):
            summary_of(value)  # It refuses a value that is too large or too deep to go through.
        self.named.append((name, value))

    def leave_open(self, undecided: Open) -> None:
        self.undecided.setdefault(undecided.address, undecided)

    def report(self, problem: FoundProblem) -> None:
        """Each instance of a block would repeat its problem. The first stands for them all."""
        self.problems.setdefault((problem.place, problem.clause), problem)


def steps_to_write(value: Value) -> int:
    """Shared parts are written out in full, and each line is indented by its depth."""
    summary = summary_of(value)
    return summary.size * (1 + summary.depth // 4)


def with_key(address: str, key: Key) -> str:
    if isinstance(key, str):
        return f'{address}["{_escaped(key)}"]'
    return address if key is None else f"{address}[{'*' if key in UNLISTED else key}]"


def _escaped(key: str) -> str:
    """Spell a key as Terraform does in an address."""
    if not key.isprintable() or '"' in key or "\\" in key:
        key = "".join(map(_escaped_character, key))
    return without_templates(key)


def _escaped_character(character: str) -> str:
    if character in _ESCAPES or character.isprintable():
        return _ESCAPES.get(character, character)
    code = ord(character)
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"

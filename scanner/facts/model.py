"""The types of a facts file, in the order that their fields are written.

A field with no default is always written. One with a default is left out while it holds it.
"""

from typing import Literal

from msgspec import Struct, field

SCHEMA_VERSION = 2
DETAILS_VERSION = 2
UNOWNED = "unowned"

Kind = Literal["root", "child"]
SourceKind = Literal["local", "registry", "private_registry", "git", "http", "s3", "gcs", "unknown"]
Pinned = Literal["exact", "range", "none", ""]
Locking = Literal["on", "off", "unknown"]
RootReason = Literal["backend", "cloud", "provider", "root_overrides"]
OwnersFrom = Literal["codeowners", "property", "topic"]
OwnersDialect = Literal["github", "gitlab", "gitea"]
FoundBy = Literal["config", "convention"]


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """Facts form a tree, so the garbage collector need not follow them."""


class Provider(Record, frozen=True):
    """A provider that a module requires, configures or uses."""

    name: str
    source: str
    constraint: str


class Resource(Record, frozen=True):
    """A `resource` or `data` block."""

    type: str
    name: str
    provider: str
    count: bool = False
    for_each: bool = False
    prevent_destroy: bool = False


class ModuleCall(Record, frozen=True):
    """A `module` block."""

    name: str
    source: str
    source_kind: SourceKind
    address: str
    version: str
    pinned: Pinned
    count: bool = False
    for_each: bool = False
    file: str = ""
    line: int = 0


class Variable(Record, frozen=True):
    """A `variable` block."""

    name: str
    has_type: bool
    has_description: bool
    sensitive: bool
    has_default: bool


class Output(Record, frozen=True):
    """An `output` block."""

    name: str
    has_description: bool
    sensitive: bool


class Lifecycle(Record, frozen=True):
    """How many of a module's resources use each `lifecycle` setting."""

    prevent_destroy: int
    ignore_changes: int
    create_before_destroy: int


class Diagnostic(Record, frozen=True):
    """A problem met while reading a module."""

    severity: Literal["error", "warning"]
    summary: str
    detail: str = ""
    file: str = ""
    line: int = 0


class LockedProvider(Record, frozen=True):
    """An entry of `.terraform.lock.hcl`."""

    address: str
    version: str
    constraints: str = ""


class State(Record, frozen=True, kw_only=True):
    """The literal settings that identify a root's state, and whether it is locked."""

    settings: dict[str, str] = {}
    locking: Locking


class Environment(Record, frozen=True):
    """One way to run a root. `name` is null for an entry of the config that has no `names`.

    `state` is the backend block completed by the environment's settings, and absent if unknown.
    """

    name: str | None
    found_by: FoundBy
    workspace: str = ""
    files: list[str] = []
    state: State | None = None
    diagnostics: list[Diagnostic] = []


class RemoteState(Record, frozen=True):
    """A `terraform_remote_state` or `tfe_outputs` block."""

    name: str
    backend: str = ""
    settings: dict[str, str] = {}


class Move(Record, frozen=True):
    """A `moved` block."""

    from_: str = field(name="from")
    to: str
    file: str
    line: int


class Removal(Record, frozen=True):
    """A `removed` block. `destroy` is null where the block leaves it unset."""

    from_: str = field(name="from")
    destroy: bool | None
    file: str
    line: int


class Import(Record, frozen=True):
    """An `import` block."""

    to: str
    file: str
    line: int


class ComputedSource(Record, frozen=True):
    """What a source that is an expression comes to. `url` has no query and no credentials."""

    url: str = ""
    has_secret: bool = False


class ModuleDetails(Record, frozen=True):
    """What tffacts knows about a module beyond schema 2."""

    locations: dict[str, str] = {}
    owners: list[str] = []
    root_reason: RootReason | None = None
    has_lock_file: bool = False
    locked_providers: list[LockedProvider] = []
    state: State | None = None
    remote_states: list[RemoteState] = []
    moves: list[Move] = []
    removed: list[Removal] = []
    imports: list[Import] = []
    disabled: list[str] = []
    version_comments: dict[str, str] = {}
    computed_sources: dict[str, ComputedSource] = {}
    environments: list[Environment] = []
    oci_calls: list[str] = []


class Module(Record, frozen=True):
    """A directory of Terraform files."""

    path: str
    kind: Kind
    files: int
    lines: int
    required_version: str
    backend: str
    providers: list[Provider]
    resources: list[Resource]
    data_sources: list[Resource]
    module_calls: list[ModuleCall]
    variables: list[Variable]
    outputs: list[Output]
    lifecycle: Lifecycle
    moved_blocks: int
    import_blocks: int
    diagnostics: list[Diagnostic]
    details: ModuleDetails | None = None


class TerragruntUnit(Record, frozen=True):
    """A directory that Terragrunt runs. `owners` is set where they are not the repo's."""

    path: str
    owners: list[str] = []
    module_call: ModuleCall | None = None
    computed_source: ComputedSource | None = None
    backend: str = ""
    backend_location: str = ""
    state: State | None = None
    environments: list[Environment] = []
    diagnostics: list[Diagnostic] = []


class Scanner(Record, frozen=True):
    """The version that wrote the facts, and a digest of the settings that shaped them."""

    version: str
    settings: str


class RepoDetails(Record, frozen=True):
    """What tffacts knows about a repo beyond schema 2. Other writers leave it out.

    `partial` facts come from a clean work tree that shows more or less than its whole commit.
    `properties_unread` means that `org` has yet to read the custom properties, so they are unknown.
    `origin` is the URL that `commit` can be fetched from, without credentials.
    `symlinks` gives the real path of each Terraform or Terragrunt file that is a symlink.
    `committed_at` is when `commit` was made. `backdated` facts come from `scan --at`, whose date is
    their `scanned_at`. `owners_dialect` is the forge whose rules CODEOWNERS was read by.
    """

    version: int
    scanner: Scanner
    owners_from: OwnersFrom | None = None
    dirty: bool = False
    partial: bool = False
    skipped_dirs: list[str] = []
    state_files: list[str] = []
    terragrunt_units: list[TerragruntUnit] = []
    properties_unread: bool = False
    diagnostics: list[Diagnostic] = []
    origin: str = ""
    committed_at: str = ""
    backdated: bool = False
    symlinks: dict[str, str] = {}
    owners_dialect: OwnersDialect = "github"


class Repo(Record, frozen=True):
    """One repo at one commit: the whole of a facts file."""

    schema_version: int
    repo: str
    org: str
    topics: list[str]
    properties: dict[str, str]
    commit: str
    scanned_at: str
    owners: list[str]
    modules: list[Module]
    details: RepoDetails | None = None

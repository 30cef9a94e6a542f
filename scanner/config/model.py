"""Every config key with its default.

Give a key that names a host or a credential the type `Annotated[str, TRUSTED_ONLY]`.
"""

import math
import os
import re
from typing import Annotated, Literal

from msgspec import Meta, Struct, field, structs

from scanner.config.environments import EnvironmentEntry, check_entries
from scanner.config.findings import FindingsConfig as FindingsConfig
from scanner.config.findings import HouseRule, Words
from scanner.config.reader import NAMES_AS_KEYS, TRUSTED_ONLY, Trusted, decode_config, unknown_key

DEFAULT_WEIGHTS: dict[str, float] = {
    "pinned": 30,
    "required_version": 15,
    "provider_constraints": 15,
    "typed_vars": 15,
    "described": 15,
    "parse_clean": 10,
}

ForgeKind = Literal["github", "gitlab", "gitea"]

_MirrorUrl = Annotated[
    str, Meta(pattern=r"^(?:https?://|file:///)\S+$", description="an http(s) or file:/// URL")
]
_Url = Annotated[
    str, Meta(pattern=r"^(https?://[^/\s]\S*)?$", description="an http or https URL"), TRUSTED_ONLY
]
_Seconds = Annotated[float, Meta(gt=0, le=86_400, description="seconds, above 0 and up to 86400")]
_Variable = Annotated[
    str,
    Meta(pattern=r"^([A-Za-z_]\w*)?$", description="the name of an environment variable"),
    TRUSTED_ONLY,
]
_Directory = Annotated[
    str, Meta(pattern=r"\S", description='a directory, as in "acme/vpc/aws" = "../vpc"')
]
_LIMIT = Trusted("a limit that protects this machine")


class ScanConfig(Struct, frozen=True):
    # Not `test`: that is often an environment.
    ignore_dirs: tuple[str, ...] = (
        "examples",
        "example",
        "tests",
        "testdata",
        "fixtures",
        "node_modules",
    )
    root_overrides: tuple[str, ...] = ()
    opentofu: bool = False
    timeout_seconds: _Seconds = 300


class ModulesConfig(Struct, frozen=True):
    aliases: dict[str, str] = {}
    replace: Annotated[dict[str, _Directory], Trusted("directories on this machine")] = {}


class OwnersConfig(Struct, frozen=True):
    property: str = "owner"
    variable: Annotated[
        str, Meta(pattern=r"\A(?:[^\W\d][\w-]*)?\Z", description="a variable's name, without var.")
    ] = ""
    dialect: Literal["", "github", "gitlab", "gitea"] = ""


class RepoFilter(Struct, frozen=True):
    names: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    properties: dict[str, str | tuple[str, ...]] = {}


class TopicFilter(Struct, frozen=True):
    """For the forges that have no custom properties."""

    names: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()


class RepoChoice(Struct, frozen=True):
    """Which of a forge's repos `org` scans."""

    archived: bool = False
    forks: bool = False
    include: TopicFilter = field(default_factory=TopicFilter)
    exclude: TopicFilter = field(default_factory=TopicFilter)


class GitHubConfig(Struct, frozen=True):
    """In each forge's table, an empty `token_env` stands for the first of `token_variables` set."""

    kind, title, api_path = "github", "GitHub", ""
    token_variables = ("GITHUB_TOKEN", "GH_TOKEN")

    api_url: _Url = "https://api.github.com"
    token_env: _Variable = ""
    app_id: Annotated[int | str, TRUSTED_ONLY] = ""
    app_key_env: _Variable = "GITHUB_APP_PRIVATE_KEY"
    archived: bool = False
    forks: bool = False
    include: RepoFilter = field(default_factory=RepoFilter)
    exclude: RepoFilter = field(default_factory=RepoFilter)


class GitLabConfig(RepoChoice, frozen=True):
    """With no `api_url`, the server is the job's own in GitLab CI, and GitLab.com elsewhere."""

    kind, title, api_path = "gitlab", "GitLab", "/api/v4"
    token_variables = ("GITLAB_TOKEN",)

    api_url: _Url = ""
    token_env: _Variable = ""

    def __post_init__(self) -> None:
        """Cluster workers get the config, and not the job's environment."""
        url = self.api_url or os.environ.get("CI_API_V4_URL", "").strip()
        structs.force_setattr(self, "api_url", url)


class GiteaConfig(RepoChoice, frozen=True):
    """There is no default server, so that a token goes to none that the user didn't name."""

    kind, title, api_path = "gitea", "Gitea", "/api/v1"
    token_variables = ("GITEA_TOKEN",)

    api_url: _Url = ""
    token_env: _Variable = ""


ForgeConfig = GitHubConfig | GitLabConfig | GiteaConfig


class ReleasesConfig(Struct, frozen=True):
    hosts: Annotated[tuple[str, ...], TRUSTED_ONLY] = ()
    mirrors: Annotated[dict[str, _MirrorUrl], TRUSTED_ONLY] = {}
    max_age_hours: Annotated[float, Meta(ge=0, le=1e6, description="hours, 0 or more")] = 12
    timeout_seconds: _Seconds = 30


class HygieneConfig(Struct, frozen=True):
    """`weights` always holds every check: those left out keep their default."""

    weights: Annotated[dict[str, int | float], NAMES_AS_KEYS] = {}

    def __post_init__(self) -> None:
        structs.force_setattr(self, "weights", DEFAULT_WEIGHTS | self.weights)
        for check, weight in self.weights.items():
            if check not in DEFAULT_WEIGHTS:
                raise ValueError(unknown_key("hygiene.weights.", check, DEFAULT_WEIGHTS))
            if not 0 <= weight < math.inf:
                raise ValueError(f"hygiene.weights.{check} must be a finite number, 0 or more.")
        if not any(self.weights.values()):
            raise ValueError("hygiene.weights are all 0. Give at least one check a weight.")


class LabelsConfig(Struct, frozen=True):
    properties: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()

    @property
    def property_labels(self) -> dict[str, str]:
        """Each property by its label's name."""
        return {f"property_{re.sub('[^a-zA-Z0-9_]', '_', name)}": name for name in self.properties}

    def __post_init__(self) -> None:
        if len(self.property_labels) < len(set(self.properties)):
            raise ValueError("two of labels.properties would make the same label. Keep one.")


class DiffConfig(Struct, frozen=True):
    engine: Literal["terraform", "opentofu"] = "terraform"
    stateful_types: tuple[str, ...] = ()
    replaces: dict[str, tuple[str, ...]] = {}


class QueryConfig(Struct, frozen=True):
    """The limits on one query or house rule."""

    timeout_seconds: Annotated[_Seconds, _LIMIT] = 60
    memory_mib: Annotated[
        int, Meta(ge=64, le=1 << 20, description="a whole number of MiB, 64 or more"), _LIMIT
    ] = 1024


class PushgatewayConfig(Struct, frozen=True):
    url: _Url = ""
    job: Words = "tffacts"


class OtlpConfig(Struct, frozen=True):
    endpoint: _Url = ""


class SinksConfig(Struct, frozen=True):
    default: tuple[str, ...] = ("json", "openmetrics", "html")
    pushgateway: PushgatewayConfig = field(default_factory=PushgatewayConfig)
    otlp: OtlpConfig = field(default_factory=OtlpConfig)


class Config(Struct, frozen=True):
    requires: str = ""
    scan: ScanConfig = field(default_factory=ScanConfig)
    modules: ModulesConfig = field(default_factory=ModulesConfig)
    owners: OwnersConfig = field(default_factory=OwnersConfig)
    github: GitHubConfig = field(default_factory=GitHubConfig)
    gitlab: GitLabConfig = field(default_factory=GitLabConfig)
    gitea: GiteaConfig = field(default_factory=GiteaConfig)
    releases: ReleasesConfig = field(default_factory=ReleasesConfig)
    hygiene: HygieneConfig = field(default_factory=HygieneConfig)
    labels: LabelsConfig = field(default_factory=LabelsConfig)
    findings: FindingsConfig = field(default_factory=FindingsConfig)
    diff: DiffConfig = field(default_factory=DiffConfig)
    query: QueryConfig = field(default_factory=QueryConfig)
    sinks: SinksConfig = field(default_factory=SinksConfig)
    environments: tuple[EnvironmentEntry, ...] = ()
    rules: tuple[HouseRule, ...] = ()

    def __post_init__(self) -> None:
        check_entries(self.environments)

    @property
    def forges(self) -> dict[ForgeKind, ForgeConfig]:
        return {"github": self.github, "gitlab": self.gitlab, "gitea": self.gitea}


def parse_config(data: bytes, name: str, trusted: bool) -> Config:
    """Read a config. One that is not `trusted` may belong to the repo under review."""
    return decode_config(data, Config, name, trusted)

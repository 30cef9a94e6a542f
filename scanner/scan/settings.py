"""The part of the config that shapes facts."""

import hashlib

import msgspec

from scanner import __version__
from scanner.config.environments import EnvironmentEntry
from scanner.config.forge_sites import configured_sites, host_of, site_of
from scanner.config.globs import PathPatterns
from scanner.config.model import Config, ForgeKind
from scanner.facts.model import Scanner
from scanner.terraform.sources import alias_table

_DIALECTS: dict[str, ForgeKind] = {"gitlab": "gitlab", "gitea": "gitea", "forgejo": "gitea"}


class Settings:
    def __init__(self, config: Config) -> None:
        scan = config.scan
        self.ignore_dirs = scan.ignore_dirs
        self.ignored = PathPatterns(scan.ignore_dirs)
        self.root_overrides = PathPatterns(scan.root_overrides)
        self.opentofu = scan.opentofu
        self.aliases = alias_table(config.modules.aliases)
        # Not in the digest: owners are worked out anew for cached facts.
        self.owner_property = config.owners.property
        shaping = [set(scan.ignore_dirs), set(scan.root_overrides), scan.opentofu, self.aliases]
        self.owner_variable = config.owners.variable
        self.environments = config.environments
        if self.owner_variable or self.environments:
            entries = [_as_it_shapes_facts(each, self.owner_variable) for each in self.environments]
            shaping += [self.owner_variable, entries]
        digest = hashlib.sha256(msgspec.json.encode(shaping, order="sorted")).hexdigest()
        self.scanner = Scanner(version=__version__, settings=digest[:16])
        # Not in the digest: each repo's facts record the dialect that they were read in.
        self._dialect, self._sites = config.owners.dialect, configured_sites(config)

    def dialect(self, origin: str, listed_by: ForgeKind | None = None) -> ForgeKind:
        """Give the forge whose CODEOWNERS a repo has. An unknown host tells by its first label."""
        site = site_of(origin, self._sites)
        kind = site.kind if site else host_of(origin).partition(".")[0]
        return self._dialect or listed_by or _DIALECTS.get(kind, "github")


def _as_it_shapes_facts(entry: EnvironmentEntry, owner_variable: str) -> EnvironmentEntry:
    owner = {name: value for name, value in entry.vars.items() if name == owner_variable}
    return msgspec.structs.replace(entry, vars=owner)

"""The module or provider that a user names on the command line, in any spelling."""

from collections.abc import Mapping
from typing import NamedTuple

from scanner.terraform.registry_source import in_default_registry
from scanner.terraform.sources import apply_alias, normalize_address
from scanner.terraform.terragrunt_source import REGISTRY_SCHEME, parse_unit_source

_GIT_HOSTS = ("github.com", "bitbucket.org")


class NamedModule(NamedTuple):
    """It stands for every version of a module, and for the subdirectories of its package."""

    address: str
    aliases: Mapping[str, str]

    @classmethod
    def of(cls, source: str, aliases: Mapping[str, str]) -> "NamedModule":
        return cls(module_address(source, aliases), aliases)

    def covers_source(self, source: str) -> bool:
        return self.covers_address(module_address(source, self.aliases))

    def covers_address(self, address: str) -> bool:
        inside = "/" if "//" in self.address else "//"
        return f"{in_default_registry(address)}{inside}".startswith(f"{self.address}{inside}")


def module_address(source: str, aliases: Mapping[str, str]) -> str:
    """Give one spelling for a call's or a unit's source, without its version."""
    is_unit_source = source.startswith(REGISTRY_SCHEME)
    address = (
        parse_unit_source(source, ".").address if is_unit_source else normalize_address(source)
    )
    return in_default_registry(apply_alias(address.partition("?")[0], aliases))


def names_provider(source: str) -> bool:
    """`aws`, `hashicorp/aws` and `example.com/acme/thing` do. A module's has one part more."""
    if source.startswith((".", "/")) or any(sign in source for sign in ":@?"):
        return False
    first, *rest = source.split("/")
    has_host = "." in first and first.lower() not in _GIT_HOSTS and not source.endswith(".git")
    return len(rest) == 2 and has_host if "." in first else len(rest) < 2

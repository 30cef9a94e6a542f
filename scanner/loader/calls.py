"""Find the module that a call names."""

import posixpath
from collections.abc import Callable
from typing import NamedTuple

from scanner.loader.module import LoadedModule
from scanner.loader.packages import Missing, Package
from scanner.terraform.sources import LOCAL_PREFIXES


class Located(NamedTuple):
    """A module at its place in a root's tree of calls."""

    module: LoadedModule
    package: Package
    path: str
    """Its `path.module`: the way to it from the root's directory."""
    key: tuple[str, ...] = ()
    """The names of the calls that lead to it."""
    version: str = ""
    """For the target of a remote call: the version, tag or commit that the call got."""
    is_replaced: bool = False
    """For the same: whether a replacement stands in for it, whatever version the call names."""


class ModuleRequest(NamedTuple):
    """A call of a remote module. `source` may hold a password."""

    key: tuple[str, ...]
    source: str
    version: str


class Fetched(NamedTuple):
    package: Package
    directory: str
    version: str
    """What the call got: `1.2.0`, `v1.2.0`, `main at 3f2a9c1d04be` or `replaced`."""
    is_replaced: bool = False


FindRemote = Callable[[ModuleRequest], Fetched | Missing]


def no_remote_modules(request: ModuleRequest) -> Missing:
    return Missing("is a remote module", "tffacts reads only local modules.")


def find_module(
    caller: Located, request: ModuleRequest, find_remote: FindRemote
) -> Located | Missing:
    if not request.source.startswith(LOCAL_PREFIXES):
        fetched = find_remote(request)
        return fetched if isinstance(fetched, Missing) else locate(fetched, request.key)
    way = request.source.replace("\\", "/")
    module = caller.package.module(posixpath.normpath(f"{caller.module.directory}/{way}"))
    if isinstance(module, Missing):
        return module
    return Located(module, caller.package, posixpath.normpath(f"{caller.path}/{way}"), request.key)


def locate(fetched: Fetched, key: tuple[str, ...]) -> Located | Missing:
    module = fetched.package.module(fetched.directory)
    if isinstance(module, Missing):
        return module
    path = posixpath.normpath(f"{package_path(key)}/{fetched.directory}")
    return Located(module, fetched.package, path, key, fetched.version, fetched.is_replaced)


def package_path(key: tuple[str, ...]) -> str:
    """Give the place where `terraform init` puts a call's package."""
    return f".terraform/modules/{'.'.join(key)}"

"""Find the module that a call names."""

import posixpath
from collections.abc import Callable
from typing import NamedTuple

from scanner.configuration.module import Module
from scanner.configuration.packages import Missing, Package
from scanner.terraform.sources import LOCAL_PREFIXES


class Located(NamedTuple):
    """A module at its place in a root's tree of calls."""

    module: Module
    package: Package
    path: str
    """Its `path.module`: the way to it from the root's directory."""
    key: tuple[str, ...] = ()
    """The names of the calls that lead to it."""
    version: str = ""
    """For the target of a remote call: the version, tag or commit that the call got."""
    is_replaced: bool = False
    """For the same: whether a replacement stands in for it, whatever version the call names."""


class Request(NamedTuple):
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


FindRemote = Callable[[Request], Fetched | Missing]


def no_remote_modules(request: Request) -> Missing:
    return Missing("is a remote module", "tffacts reads only local modules.")


def find_module(caller: Located, request: Request, find_remote: FindRemote) -> Located | Missing:
    if request.source.startswith(LOCAL_PREFIXES):
        way = request.source.replace("\\", "/")
        package, version, is_replaced = caller.package, "", False
        directory = posixpath.normpath(f"{caller.module.directory}/{way}")
        path = posixpath.normpath(f"{caller.path}/{way}")
    else:
        fetched = find_remote(request)
        if isinstance(fetched, Missing):
            return fetched
        package, directory, version, is_replaced = fetched
        path = posixpath.normpath(f"{package_path(request.key)}/{directory}")
    module = package.module(directory)
    if isinstance(module, Missing):
        return module
    return Located(module, package, path, request.key, version, is_replaced)


def package_path(key: tuple[str, ...]) -> str:
    """Give the place where `terraform init` puts a call's package."""
    return f".terraform/modules/{'.'.join(key)}"

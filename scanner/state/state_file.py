"""Terraform's own state files: version 4, and the addresses in versions 1 to 3."""

import re
from collections.abc import Iterator

from msgspec import Raw, Struct

from scanner.errors import InputError
from scanner.state.model import (
    BadAddress,
    StateContents,
    StateObject,
    checked_state,
    is_managed,
    module_address,
    step_name,
)
from scanner.state.reading import Artifact
from scanner.terraform.addresses import Step

_NEWEST = 4
_LEGACY_KEY = re.compile(r"([^.]++)\.([^.]++)(?:\.([0-9]{1,18}))?")

_Scalar = str | int | float | bool | None


class _Version(Struct):
    version: int


class _Header(Struct):
    terraform_version: _Scalar = None
    serial: _Scalar = None
    lineage: _Scalar = None


class _Instance(Struct, gc=False):
    index_key: int | str | None = None
    status: str = ""
    deposed: str = ""


class _Resource(Struct, gc=False):
    mode: str
    type: str
    name: str
    module: str = ""
    instances: list[_Instance] | None = None


class _File(_Header):
    resources: list[_Resource] | None = None


class _LegacyInstance(Struct):
    tainted: bool = False


class _LegacyResource(Struct):
    """Version 1 keeps tainted objects in a list of their own."""

    primary: _LegacyInstance | None = None
    tainted: list[_LegacyInstance | None] | None = None
    deposed: list[_LegacyInstance | None] | None = None


class _LegacyModule(Struct):
    path: list[str]
    resources: dict[str, _LegacyResource] | None = None


class _LegacyFile(_Header):
    modules: list[_LegacyModule] | None = None
    backend: Raw = Raw()


def read_state_file(artifact: Artifact) -> StateContents:
    version = artifact.decode(_Version).version
    if not 0 < version < 1000:
        raise artifact.damaged()
    if version > _NEWEST:
        raise InputError(
            f"{artifact.name} is state version {version}; this tffacts reads 1 to {_NEWEST}. "
            "Upgrade tffacts, or pipe in 'terraform show -json'."
        )
    file: _File | _LegacyFile
    if version == _NEWEST:
        file = artifact.decode(_File)
        objects = list(_objects(file))
    else:
        file = artifact.decode(_LegacyFile)
        objects = [each for module in file.modules or () for each in _legacy_objects(module)]
        if file.backend and not objects:
            raise InputError(
                f"{artifact.name} holds a backend's settings, not a state. "
                "Run 'terraform state pull | tffacts state - ...'."
            )
    return checked_state(objects, file.terraform_version, version, file.serial, file.lineage)


def _objects(file: _File) -> Iterator[StateObject]:
    for resource in file.resources or ():
        if is_managed(resource.mode):
            module, name = module_address(resource.module), step_name(resource.type, resource.name)
            for each in resource.instances or ():
                address = (*module, Step(name, each.index_key))
                yield StateObject(address, bool(each.deposed), each.status == "tainted")


def _legacy_objects(module: _LegacyModule) -> Iterator[StateObject]:
    calls = module_address(".".join(step_name("module", name) for name in module.path[1:]))
    for key, resource in (module.resources or {}).items():
        if key.startswith("data."):
            continue
        parts = _LEGACY_KEY.fullmatch(key)
        if parts is None:
            raise BadAddress
        address = (*calls, Step(step_name(parts[1], parts[2]), int(parts[3]) if parts[3] else None))
        if resource.primary:
            yield StateObject(address, is_tainted=resource.primary.tainted)
        yield from (StateObject(address, is_tainted=True) for _ in resource.tainted or ())
        yield from (StateObject(address, is_deposed=True) for _ in resource.deposed or ())

"""`modules.json`, in which `terraform init` records the modules that it installed."""

import msgspec

from scanner.repos.tree import Unread


class InstalledModule(msgspec.Struct, rename="pascal", frozen=True):
    """`source` may hold a password. Only a registry's module has a `version`."""

    key: str
    dir: str
    source: str = ""
    version: str = ""


class _Manifest(msgspec.Struct, rename="pascal"):
    modules: list[InstalledModule]


def read_manifest(content: bytes | Unread) -> dict[str, InstalledModule]:
    """Give the records by key, such as `eks.node_group`. A damaged file has none."""
    if isinstance(content, Unread):
        return {}
    try:
        manifest = msgspec.json.decode(content.decode("utf-8-sig", "replace"), type=_Manifest)
    except (msgspec.DecodeError, RecursionError):
        return {}
    return {record.key: record for record in manifest.modules}

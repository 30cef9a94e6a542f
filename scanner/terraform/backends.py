"""Which settings of each backend identify a state, and whether the backend locks it.

Settings come flattened with dots (`workspaces.name`), with booleans as "true" and "false", and
None for one that is present but is no literal scalar.
"""

import re
from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from scanner.secrets.urls import MASK, OMITTED, mask_secrets

Locking = Literal["on", "off", "unknown"]
Written = Mapping[str, str | None]

# Names, joined by commas, the settings whose absence would otherwise read as their default.
# Settings that hold this key identify no state.
UNRESOLVED = "unresolved"

# The `https://user:token@` of an address. It gives the scheme, if there is one.
_USERINFO = re.compile(r"\A([A-Za-z][\w+.-]*+://)?[^/?#]*@")
_URL_SETTINGS = ("address", "endpoint", "endpoints.s3", "host", "hostname")
_TRUE = ("true", "1")
_FALSE = ("false", "0")


class Backend(NamedTuple):
    """`naming` settings have no default, so a missing one is plainly unknown; `defaulted` do."""

    naming: tuple[str, ...]
    defaulted: tuple[str, ...]
    locking: Callable[[Written], Locking]


def _always(written: Written) -> Locking:
    return "on"


def _s3_locking(written: Written) -> Locking:
    lockfile = written.get("use_lockfile", "false")
    tables = [written.get(name, "") for name in ("dynamodb_table", "lock_table")]
    if lockfile in _TRUE or any(tables):
        return "on"
    is_complete = written.get("bucket") and written.get("key")
    return "off" if is_complete and lockfile in _FALSE and None not in tables else "unknown"


def _consul_locking(written: Written) -> Locking:
    lock = written.get("lock", "true" if written.get("path") else None)
    return "on" if lock in _TRUE else "off" if lock in _FALSE else "unknown"


def _on_with(setting: str) -> Callable[[Written], Locking]:
    """For a lock setting that the environment can supply, so that its absence proves nothing."""
    return lambda written: "on" if written.get(setting) else "unknown"


BACKENDS = {
    "azurerm": Backend(("storage_account_name", "container_name", "key"), (), _always),
    "cloud": Backend(("organization", "workspaces.name"), ("hostname",), _always),
    "consul": Backend(("path",), ("address", "datacenter"), _consul_locking),
    "cos": Backend(("bucket",), ("prefix", "key"), _always),
    "gcs": Backend(("bucket",), ("prefix",), _always),
    "http": Backend(("address",), (), _on_with("lock_address")),
    "kubernetes": Backend(
        ("secret_suffix",),
        ("namespace", "host", "config_path", "config_context", "config_context_cluster"),
        _always,
    ),
    "local": Backend((), ("path", "workspace_dir"), _always),
    "oci": Backend(("namespace", "bucket"), ("key", "workspace_key_prefix", "region"), _always),
    "oss": Backend(("bucket",), ("prefix", "key", "endpoint"), _on_with("tablestore_table")),
    # The database is named only in `conn_str`, which is never kept.
    "pg": Backend((), ("schema_name", "table_name"), _always),
    "remote": Backend(
        ("organization", "workspaces.name", "workspaces.prefix"), ("hostname",), _always
    ),
    "s3": Backend(
        ("bucket", "key"), ("workspace_key_prefix", "endpoint", "endpoints.s3"), _s3_locking
    ),
}


def state_settings(backend: str, written: Written) -> dict[str, str]:
    """The literal settings that identify the state, sorted by name and free of credentials."""
    if (known := BACKENDS.get(backend)) is None:
        return {}
    settings = {
        name: _without_credentials(value) if name in _URL_SETTINGS else value
        for name in (*known.naming, *known.defaulted)
        if (value := written.get(name)) is not None
    }
    unresolved = [name for name in known.defaulted if _is_computed(name, written)]
    unresolved += [name for name, value in settings.items() if MASK in value or OMITTED in value]
    if unresolved:
        settings[UNRESOLVED] = ",".join(sorted(unresolved))
    return dict(sorted(settings.items()))


def locking(backend: str, written: Written) -> Locking:
    """`unknown` wherever a setting given at `terraform init` could change the answer."""
    known = BACKENDS.get(backend)
    return known.locking(written) if known else "unknown"


def _is_computed(name: str, written: Written) -> bool:
    """Whether the setting, or else the whole object that would hold it, is no literal."""
    return written.get(name, written.get(name.partition(".")[0], "")) is None


def _without_credentials(url: str) -> str:
    return _USERINFO.sub(r"\1", mask_secrets(url))

"""Which state a backend's settings name, where they name one for certain."""

import posixpath
import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from scanner.terraform.backends import UNRESOLVED

Settings = Mapping[str, str]

_DEFAULT_WORKSPACE_PREFIX = {"s3": "env:", "oci": "tf-state-env"}
# Names that the clouds allow, such as `acme-state.eu`, `acme_state` and `acmestate01`.
_S3_BUCKET = re.compile(r"[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]")
_GCS_BUCKET = re.compile(r"[a-z0-9][a-z0-9._-]{1,220}[a-z0-9]")
_STORAGE_ACCOUNT = re.compile(r"[a-z0-9]{3,24}")
# Such as `<bucket>`, `{{ name }}`, `CHANGEME` or `replace-me`.
_PLACEHOLDER = re.compile(r"[<>{}]|(?<![a-z])(?:update|replace|change)[_-]?me(?![a-z])", re.I)


class StateId(NamedTuple):
    """One state, whichever workspace is selected. `cloud` counts as the backend `remote`.

    `location` is all that a reader has to name, so writers can be indexed by it. The one
    exception ends in `*`: a `remote` backend with a prefix, whose workspaces are read by name.
    """

    backend: str
    location: str
    workspace_prefix: str = ""
    """Empty for the backend's default."""

    @property
    def label(self) -> str:
        """One line for people, such as `s3://bucket/key`."""
        prefix = self.workspace_prefix and f" (workspaces under {self.workspace_prefix})"
        return " ".join(f"{self.location}{prefix}".splitlines())


def state_identity(
    backend: str, settings: Settings, *, repo: str, directory: str
) -> StateId | None:
    """Give None where `terraform init` or the environment could still choose another state."""
    if UNRESOLVED in settings or any(map(_PLACEHOLDER.search, settings.values())):
        return None
    if backend == "local":
        path = (settings.get("path") or "terraform.tfstate").replace("\\", "/")
        path = posixpath.normpath(posixpath.join(directory, path))
        return StateId(backend, f"local://{repo.lower()}/{path}")
    backend = "remote" if backend == "cloud" else backend
    locate = _LOCATIONS.get(backend)
    if locate is None or (location := locate(settings)) is None:
        return None
    prefix = settings.get("workspace_key_prefix")
    if prefix in (None, _DEFAULT_WORKSPACE_PREFIX.get(backend)):
        return StateId(backend, location)
    return StateId(backend, location, prefix or "/")


def reads(reader: StateId, state: StateId) -> bool:
    """Whether a `terraform_remote_state` block reads a workspace of the root that has `state`."""
    if state.backend == "remote" and state.location.endswith("*"):
        return reader.location.startswith(state.location[:-1])
    same_workspaces = reader.workspace_prefix in ("", state.workspace_prefix)
    return reader.location == state.location and same_workspaces


def _s3(settings: Settings) -> str | None:
    bucket, key = settings.get("bucket", ""), settings.get("key")
    if not key or not _S3_BUCKET.fullmatch(bucket):
        return None
    host = _host(settings.get("endpoints.s3") or settings.get("endpoint", ""))
    is_aws = not host or host.endswith(".amazonaws.com")  # Its regions share one set of names.
    return f"s3://{bucket}/{key}" if is_aws else f"s3://{bucket}/{key} at {host}"


def _gcs(settings: Settings) -> str | None:
    """Roots that share a bucket are often given their prefix at init, so none is no proof."""
    bucket, prefix = settings.get("bucket", ""), settings.get("prefix")
    if prefix is None or not _GCS_BUCKET.fullmatch(bucket):
        return None
    return f"gs://{bucket}/{prefix.strip('/')}"


def _azurerm(settings: Settings) -> str | None:
    if not _STORAGE_ACCOUNT.fullmatch(settings.get("storage_account_name", "")):
        return None
    return _url("azurerm", *map(settings.get, ("storage_account_name", "container_name", "key")))


def _remote(settings: Settings) -> str | None:
    prefix = settings.get("workspaces.prefix")
    workspace = settings.get("workspaces.name") or (prefix and f"{prefix}*")
    host = _host(settings.get("hostname") or "app.terraform.io")
    return _url("remote", host, settings.get("organization"), workspace)


def _http(settings: Settings) -> str | None:
    address = settings.get("address", "")
    return address if address.startswith(("http://", "https://")) else None


def _consul(settings: Settings) -> str | None:
    url = _url("consul", _host(settings.get("address", "")), settings.get("path"))
    datacenter = settings.get("datacenter")
    return f"{url} in {datacenter}" if url and datacenter else url


def _kubernetes(settings: Settings) -> str | None:
    """A kubeconfig file alone names no cluster: its current context can be any."""
    context = settings.get("config_context_cluster") or settings.get("config_context")
    cluster = _host(settings.get("host", "")) or context
    namespace = settings.get("namespace") or "default"
    url = _url("kubernetes", cluster, namespace, settings.get("secret_suffix"))
    kubeconfig = None if settings.get("host") else settings.get("config_path")
    return f"{url} in {kubeconfig}" if url and kubeconfig else url


def _object_store(scheme: str, default_prefix: str) -> Callable[[Settings], str | None]:
    def locate(settings: Settings) -> str | None:
        bucket, prefix, key = (
            settings.get("bucket", ""),
            settings.get("prefix"),
            settings.get("key"),
        )
        if not (prefix or key) or not _S3_BUCKET.fullmatch(bucket):
            return None
        path = posixpath.join((prefix or default_prefix).strip("/"), key or "terraform.tfstate")
        return _url(scheme, bucket, path)

    return locate


def _oci(settings: Settings) -> str | None:
    url = _url("oci", *map(settings.get, ("namespace", "bucket", "key")))
    region = settings.get("region")
    return f"{url} in {region}" if url and region else url


def _url(scheme: str, *parts: str | None) -> str | None:
    return f"{scheme}://{'/'.join(filter(None, parts))}" if all(parts) else None


def _host(url: str) -> str:
    return url.rpartition("://")[2].rstrip("/").lower()


# Not `pg`: its database is named only in `conn_str`, which facts never hold.
_LOCATIONS: dict[str, Callable[[Settings], str | None]] = {
    "azurerm": _azurerm,
    "consul": _consul,
    "cos": _object_store("cos", ""),
    "gcs": _gcs,
    "http": _http,
    "kubernetes": _kubernetes,
    "oci": _oci,
    "oss": _object_store("oss", "env:"),
    "remote": _remote,
    "s3": _s3,
}

"""Find a working directory's data, and the state file of its selected workspace."""

import os
import re
from pathlib import Path

from msgspec import Struct

from scanner.errors import InputError
from scanner.files.reading import read_input
from scanner.state.reading import read_artifact

_STATE = "terraform.tfstate"
_DEFAULT = "default"
_PULL = "'terraform state pull | tffacts state - ...'"
# Terraform allows a name that needs no escaping in a URL's path.
_WORKSPACE = re.compile(r"(?!\.\.?$)[A-Za-z0-9._~$&+:=@-]{1,255}")


class _LocalSettings(Struct):
    path: str | None = None
    workspace_dir: str | None = None


class _Backend(Struct):
    type: str = "local"
    config: _LocalSettings | None = None


class _Initialised(Struct):
    """`.terraform/terraform.tfstate`, which despite its name holds the backend's settings."""

    backend: _Backend | None = None


def data_directory(directory: Path) -> Path:
    """Where `terraform init` keeps what it installs and selects."""
    return directory / (os.environ.get("TF_DATA_DIR") or ".terraform")


def state_path(directory: Path) -> Path:
    data = data_directory(directory)
    settings, workspace = _local_settings(directory, data / _STATE), _workspace(data)
    if workspace == _DEFAULT:
        path = directory / (settings.path or _STATE)
    else:
        path = directory / (settings.workspace_dir or f"{_STATE}.d") / workspace / _STATE
    if not os.path.isfile(path):
        raise InputError(
            f"{directory} has no state file for its selected workspace. "
            f"If it has been applied and its state is kept elsewhere, run {_PULL} there."
        )
    return path


def _local_settings(directory: Path, file: Path) -> _LocalSettings:
    backend = read_artifact(file).decode(_Initialised).backend if os.path.isfile(file) else None
    if backend and backend.type != "local":
        raise InputError(f"{directory} keeps its state in a remote backend. Run {_PULL} there.")
    return (backend and backend.config) or _LocalSettings()


def _workspace(data: Path) -> str:
    name, origin = os.environ.get("TF_WORKSPACE"), "TF_WORKSPACE"
    if not name and os.path.isfile(marker := data / "environment"):
        name, origin = read_input(marker).decode(errors="replace").strip(), str(marker)
    if name and not _WORKSPACE.fullmatch(name):
        raise InputError(
            f"{origin} does not hold a valid workspace name. Select a workspace, or give the "
            "state file."
        )
    return name or _DEFAULT

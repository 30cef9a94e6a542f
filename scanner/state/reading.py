"""Read a file that Terraform wrote, and tell which kind it is.

These files hold secrets, so no message quotes one, or passes on a library's words about one.
"""

import re
import sys
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from scanner.errors import InputError
from scanner.files.reading import MAX_INPUT_BYTES, read_input, to_utf8

STANDARD_INPUT = "-"

_Shape = TypeVar("_Shape")
_PLAN_KEYS = {"planned_values", "resource_changes", "prior_state", "configuration"}
_EMPTY_STATE_KEYS = {"format_version", "terraform_version", "checks"}


class FileKind(Enum):
    STATE = auto()
    STATE_JSON = auto()
    """What `terraform show -json` prints for a state."""
    PLAN_JSON = auto()
    SAVED_PLAN = auto()
    OTHER = auto()


class Artifact(NamedTuple):
    """`name` is what messages call it."""

    name: str
    data: bytes

    def decode(self, shape: type[_Shape]) -> _Shape:
        """Decode the fields that `shape` has. The others are skipped, and never become objects."""
        try:
            return msgspec.json.decode(self.data, type=shape)
        except (msgspec.ValidationError, RecursionError, UnicodeDecodeError):
            raise self.damaged() from None
        except msgspec.DecodeError as error:
            cause = "is cut short" if "truncated" in str(error) else "is not valid JSON"
            raise InputError(f"{self.name} {cause}. Fetch or write it again.") from None

    def damaged(self) -> InputError:
        return InputError(
            f"{self.name} does not have the structure that Terraform writes. Fetch or write it "
            "again."
        )


class _Versioned(msgspec.Struct):
    format_version: str


def read_artifact(path: Path) -> Artifact:
    """Read a path, or standard input for `-`, within the size limit."""
    if str(path) == STANDARD_INPUT:
        return Artifact("Standard input", _standard_input())
    return Artifact(str(path), read_input(path))


def _standard_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Nothing is piped to standard input. Pipe the file in, or give its path.")
    try:
        data = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
        if len(data) > MAX_INPUT_BYTES:
            raise InputError("Standard input is larger than 1 GiB, the most that tffacts reads.")
        return to_utf8(data)
    except OSError as error:
        raise InputError(f"Standard input can't be read: {error.strerror}. Give a path.") from None
    except UnicodeDecodeError as error:
        raise InputError(f"Standard input is not valid {error.encoding}. Send UTF-8.") from None


def kind_of(artifact: Artifact) -> FileKind:
    """Raises for one that is empty, cut short, encrypted or in a newer JSON format."""
    if artifact.data.startswith(b"PK"):
        return FileKind.SAVED_PLAN
    if not artifact.data or artifact.data.isspace():
        raise InputError(f"{artifact.name} is empty. Check the command that wrote it.")
    if not re.match(rb"\s*+\{", artifact.data):
        return FileKind.OTHER
    keys = artifact.decode(dict[str, msgspec.Raw]).keys()
    if "encrypted_data" in keys:
        raise InputError(
            f"{artifact.name} is encrypted by OpenTofu. "
            "Pipe in 'tofu state pull', or for a plan 'tofu show -json FILE', which decrypt it."
        )
    if "format_version" in keys:
        _check_format(artifact)
        if keys & _PLAN_KEYS:
            return FileKind.PLAN_JSON
        return (
            FileKind.STATE_JSON if "values" in keys or keys <= _EMPTY_STATE_KEYS else FileKind.OTHER
        )
    is_state = "version" in keys and keys & {"serial", "lineage", "resources", "modules", "backend"}
    return FileKind.STATE if is_state else FileKind.OTHER


def _check_format(artifact: Artifact) -> None:
    major = re.match(r"([0-9]{1,3})\.", artifact.decode(_Versioned).format_version)
    if major is None:
        raise artifact.damaged()
    if int(major[1]) > 1:
        raise InputError(
            f"{artifact.name} is in JSON format {major[1]}; this tffacts reads 0 and 1. "
            "Upgrade tffacts."
        )

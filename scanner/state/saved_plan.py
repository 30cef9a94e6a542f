"""The state that a saved plan was made from. The plan is a zip, and `tfplan` in it is protobuf."""

import io
import zipfile
import zlib
from collections.abc import Iterator

from scanner.errors import InputError
from scanner.files.reading import MAX_INPUT_BYTES
from scanner.state.model import StateContents
from scanner.state.reading import Artifact
from scanner.state.show_json import PlannedOrigin, before_plan
from scanner.state.state_file import read_state_file
from scanner.terraform.protobuf import Message

# Field numbers in Terraform's planfile.proto, which OpenTofu shares.
_RESOURCE_CHANGES, _RESOURCE_DRIFT = 3, 18
_CHANGE, _ADDRESS, _PREVIOUS_ADDRESS = 9, 13, 14
_IMPORTING = 5

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError)


def read_saved_plan(artifact: Artifact) -> StateContents:
    """`tfstate` has been through the plan's moves and imports, which `tfplan` alone records.

    So has `tfstate-prev`, which also lacks the serial and lineage.
    """
    try:
        with zipfile.ZipFile(io.BytesIO(artifact.data)) as archive:
            _check_members(artifact, archive)
            state = read_state_file(_member(artifact, archive, "tfstate"))
            plan = Message(memoryview(_member(artifact, archive, "tfplan").data))
            origins = list(_origins(plan))
    except _ZIP_ERRORS:
        raise InputError(
            f"{artifact.name} is a zip that is damaged or cut short. Save the plan again."
        ) from None
    return state._replace(objects=before_plan(state.objects, origins))


def _check_members(artifact: Artifact, archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_INPUT_BYTES:
        raise InputError(
            f"{artifact.name} unpacks to more than 1 GiB, the most that tffacts reads. "
            "Give the state itself."
        )
    if not {"tfplan", "tfstate"} <= set(archive.namelist()):
        raise InputError(
            f"{artifact.name} is a zip, but not a saved plan. "
            "Give the file that 'terraform plan -out' wrote."
        )


def _member(artifact: Artifact, archive: zipfile.ZipFile, name: str) -> Artifact:
    """Unpack no more than the header admits to. Only these two methods can be held to that."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    with archive.open(member) as file:
        return Artifact(f"{name} in {artifact.name}", file.read(member.file_size + 1))


def _origins(plan: Message) -> Iterator[PlannedOrigin]:
    for field in (_RESOURCE_CHANGES, _RESOURCE_DRIFT):
        for resource in plan.messages(field):
            yield PlannedOrigin(
                resource.text(_ADDRESS),
                resource.text(_PREVIOUS_ADDRESS),
                resource.message(_CHANGE).has_message(_IMPORTING),
            )

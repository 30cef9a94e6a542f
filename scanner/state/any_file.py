"""Read a state from whichever kind of file holds one."""

import os
from pathlib import Path

from scanner.errors import InputError
from scanner.state.model import BadAddress, StateContents, UnknownMode
from scanner.state.reading import STANDARD_INPUT, FileKind, kind_of, read_artifact
from scanner.state.saved_plan import read_saved_plan
from scanner.state.show_json import read_shown_plan, read_shown_state
from scanner.state.state_file import read_state_file
from scanner.state.workspace import state_path

_READERS = {
    FileKind.STATE: read_state_file,
    FileKind.STATE_JSON: read_shown_state,
    FileKind.PLAN_JSON: read_shown_plan,
    FileKind.SAVED_PLAN: read_saved_plan,
}


def locate_state(path: Path) -> Path:
    """A working directory stands for the state of its selected workspace."""
    return state_path(path) if str(path) != STANDARD_INPUT and os.path.isdir(path) else path


def read_state(path: Path) -> StateContents:
    artifact = read_artifact(path)
    reader = _READERS.get(kind_of(artifact))
    if reader is None:
        raise InputError(
            f"{artifact.name} is not a state or a plan. "
            "Give a state file, a saved plan or the output of 'terraform show -json'."
        )
    try:
        return reader(artifact)
    except BadAddress:
        raise artifact.damaged() from None
    except UnknownMode:
        raise InputError(
            f"{artifact.name} has a resource whose mode this tffacts doesn't know. "
            "Upgrade tffacts, or fetch the file again if it was edited."
        ) from None

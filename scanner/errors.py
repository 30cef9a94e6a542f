"""Failures that a user can act on, and the exit codes that report them."""

from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    GATE_FAILED = 1
    BAD_INPUT = 2
    INCOMPLETE = 3
    INTERRUPTED = 130


class TffactsError(Exception):
    """A failure whose message gives the file, the cause and the cure. Never a traceback."""

    exit_code = Exit.BAD_INPUT


class InputError(TffactsError):
    """Bad usage, config or input file."""


class IncompleteError(TffactsError):
    """A target, a sink or a write failed, through no fault of the input."""

    exit_code = Exit.INCOMPLETE

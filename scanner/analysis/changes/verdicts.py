"""How sure a change to a value is, and what happens to an instance."""

from enum import Enum, IntEnum, auto


class ValueVerdict(IntEnum):
    SAME = 0
    MAYBE = 1
    CHANGED = 2


class PlannedAction(Enum):
    """What happens to an instance of the new code."""

    UNCHANGED = auto()
    MAY_UPDATE = auto()
    UPDATED = auto()
    MAY_REPLACE = auto()
    REPLACED = auto()
    CREATED = auto()

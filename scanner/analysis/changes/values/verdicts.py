"""Whether a value changes, and what a plan does to an instance."""

from enum import Enum, IntEnum, auto


class ValueVerdict(IntEnum):
    """Whether a value changes. `SAME` is false, and `max` gives the verdict on several values."""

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

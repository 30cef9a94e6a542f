"""Masks, which mirror a value and are `true` where it is sensitive."""

from typing import Any


def under(mask: Any, step: str | int) -> Any:
    """Give the mask of one member or item."""
    if isinstance(mask, dict):
        return mask.get(step)
    if isinstance(mask, list):
        return mask[step] if isinstance(step, int) and step < len(mask) else None
    return mask is True


def marks_any(mask: Any) -> bool:
    if isinstance(mask, dict):
        return any(map(marks_any, mask.values()))
    return any(map(marks_any, mask)) if isinstance(mask, list) else mask is True

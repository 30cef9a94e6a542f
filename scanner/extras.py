"""Import a library that only an optional extra installs."""

from importlib import import_module
from types import ModuleType

from scanner.errors import IncompleteError


def require(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError:
        raise IncompleteError(
            f"{module.partition('.')[0]} is not installed. "
            f"Run this in your clone of tffacts: pip install '.[{extra}]'"
        ) from None

"""Terraform's built-in functions, with a file for each family. Importing one declares them."""

from scanner.lang.calling import BUILT_IN
from scanner.lang.functions import (  # noqa: F401
    arithmetic,
    conversions,
    lists,
    maps,
    merging,
    networks,
    searches,
    sets,
)
from scanner.lang.functions.opentofu import OPENTOFU

__all__ = ["BUILT_IN", "OPENTOFU"]

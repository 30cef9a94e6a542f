"""Terraform's built-in functions, with a file for each family. Importing one declares them."""

from scanner.lang.calling import BUILT_IN
from scanner.lang.functions import (  # noqa: F401
    arithmetic,
    conversions,
    encodings,
    file_sets,
    files,
    formatting,
    hashes,
    json_text,
    lists,
    maps,
    merging,
    networks,
    patterns,
    searches,
    sets,
    strings,
    templates,
    tfvars,
    times,
    yaml_text,
)
from scanner.lang.functions.opentofu import OPENTOFU

__all__ = ["BUILT_IN", "OPENTOFU"]

"""What a module's facts may lack, because a file was broken or was not read."""

from scanner.facts.model import Diagnostic, Module
from scanner.terraform.file_names import LOCK_FILE, is_override


def may_lack_blocks(module: Module) -> bool:
    return bool(damage_to(module))


def may_be_overridden(module: Module) -> bool:
    """Whether an override file was lost, which could change any block that was read."""
    return any(is_override(each.file) for each in damage_to(module))


def damage_to(module: Module) -> list[Diagnostic]:
    """A warning with no line is about a whole file, and says that it was not read."""
    return [
        diagnostic
        for diagnostic in module.diagnostics
        if diagnostic.severity == "error" or not diagnostic.line
        if not diagnostic.file.endswith(LOCK_FILE)
    ]

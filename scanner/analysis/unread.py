"""What a module's facts may lack, because a file was broken or was not read."""

from scanner.facts.model import Module
from scanner.terraform.file_names import LOCK_FILE, is_override


def may_lack_blocks(module: Module) -> bool:
    return bool(_damaged_files(module))


def may_be_overridden(module: Module) -> bool:
    """Whether an override file was lost, which could change any block that was read."""
    return any(map(is_override, _damaged_files(module)))


def _damaged_files(module: Module) -> list[str]:
    """A warning with no line is about a whole file, and says that it was not read."""
    return [
        diagnostic.file
        for diagnostic in module.diagnostics
        if diagnostic.severity == "error" or not diagnostic.line
        if not diagnostic.file.endswith(LOCK_FILE)
    ]

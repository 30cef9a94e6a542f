"""Facts of `.terraform.lock.hcl`."""

from scanner.facts.model import LockedProvider
from scanner.loader.diagnostics import Diagnostics
from scanner.loader.reading import read_file
from scanner.repos.tree import Unread


def locked_providers(
    path: str, content: bytes | Unread, diagnostics: Diagnostics
) -> list[LockedProvider]:
    """A damaged lock file is only a warning: it is no part of the configuration."""
    file = read_file(path, content, faults := Diagnostics())
    errors = [each for each in faults.in_order() if each.severity == "error"]
    if file is None or file.source.problems or errors:
        line = (file.source.problems or errors)[0].line if file else 0
        cure = "Write it anew with `terraform providers lock`."
        diagnostics.add("warning", "Lock file can't be read", cure, path, line)
        return []
    locked = {}
    for block in file.blocks:
        version, constraints = block.value("version"), block.value("constraints")
        if block.type == "provider" and block.labels and isinstance(version, str):
            address = block.labels[0]
            written = constraints if isinstance(constraints, str) else ""
            locked[address] = LockedProvider(address, version, written)
    return [locked[address] for address in sorted(locked)]

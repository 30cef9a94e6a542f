"""Changes to a child's variables and outputs that can break its callers."""

from collections.abc import Iterator

from scanner.analysis.changes.model import Change
from scanner.analysis.changes.reporter import RootReporter
from scanner.analysis.repo.places import place_of
from scanner.facts.model import Module
from scanner.terraform.addresses import Names


def interface_changes(root: RootReporter, at: Names, old: Module, new: Module) -> Iterator[Change]:
    def change(name: str, module: Module, what: str, fix: str) -> Change:
        address, place = ".".join((*at, name)), place_of(module, name)
        subject = "The module in the top directory" if new.path == "." else new.path
        return root.change("interface", "warning", address, place, f"{subject} {what} {name}.", fix)

    outputs = {output.name for output in new.outputs}
    for output in old.outputs:
        if output.name not in outputs:
            yield change(f"output.{output.name}", old, "loses", "Check that no caller reads it.")
    variables = {variable.name for variable in new.variables}
    for variable in old.variables:
        if variable.name not in variables:
            yield change(f"var.{variable.name}", old, "loses", "Check that no caller sets it.")
    required = {variable.name for variable in old.variables if not variable.has_default}
    for variable in new.variables:
        if not variable.has_default and variable.name not in required:
            fix = "Give it a default, or check that every caller sets it."
            yield change(f"var.{variable.name}", new, "now requires", fix)

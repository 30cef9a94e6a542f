"""Tell which of a root's outputs differ. Other roots and units may read them."""

from collections.abc import Sequence

from scanner.analysis.changes.model import Change
from scanner.analysis.changes.reporter import RootReporter
from scanner.analysis.repo.places import Place
from scanner.expansion.inputs import Input
from scanner.expansion.results import Results, Unseen
from scanner.lang.values import Object
from scanner.loader.environments import LoadedEnvironment
from scanner.loader.packages import Missing
from scanner.workflows.expanding.expander import Expander

_OUTPUT = "output."


class OutputWatcher(Expander):
    """Compares outputs as provider settings are compared, so a moved object's `id` is no change."""

    def expand(
        self,
        directory: str,
        environment: LoadedEnvironment,
        inputs: Sequence[Input] = (),
        workspace: str | None = None,
    ) -> Results | Missing:
        results = super().expand(directory, environment, inputs, workspace)
        if isinstance(results, Results) and results.root:
            for name, value in results.outputs.items():
                address, place = _OUTPUT + name, results.root.outputs[name].place
                watched = Object({"value": value})
                results.unseen.append(Unseen("setting", address, (), address, None, place, watched))
        return results


def split_outputs(changes: Sequence[Change]) -> tuple[list[Change], list[str]]:
    """Give the other changes, and the addresses of the outputs that differ."""
    outputs = [each.address for each in changes if _is_of_output(each)]
    return [each for each in changes if not _is_of_output(each)], outputs


def _is_of_output(change: Change) -> bool:
    return change.action == "undecided" and change.address.startswith(_OUTPUT)


def lost_outputs(old: Results, new: Results) -> list[str]:
    return [_OUTPUT + name for name in old.outputs if name not in new.outputs]


def output_change(root: RootReporter, address: str, place: Place) -> Change:
    """Its value is not shown, as it may be a secret."""
    message = "Whatever reads it from the state may be affected."
    return root.change("update", "note", address, place, message)

"""Expand one root."""

import contextlib
import sys
from collections.abc import Iterator, Sequence

from scanner.expansion.inputs import Input, given_to_root
from scanner.expansion.modules import ModuleBuilder
from scanner.expansion.results import Results
from scanner.expansion.run import ExpansionOptions, RootRun
from scanner.expansion.tree import ModuleInTree
from scanner.loader.calls import Located
from scanner.loader.module import LoadedModule
from scanner.loader.packages import Package

# Room for the deepest expression that the reader accepts, at the end of a chain of references.
_PYTHON_FRAMES = 5000


def expand_root(
    repo: Package, module: LoadedModule, inputs: Sequence[Input], options: ExpansionOptions
) -> Results:
    top = ModuleInTree(Located(module, repo, "."))
    run = RootRun(
        top.located, options._replace(workspace=options.workspace or _own_workspace(module))
    )
    builder = ModuleBuilder(run)
    with _deep_stack():
        builder.tree.check(top)
        root = builder.new_scope(top, (), "")
        builder.fill(root, top, given_to_root(root, inputs))
        # Outer modules come first, so that it is the inner ones that a limit cuts off.
        while builder.waiting:
            builder.waiting.popleft().evaluate_all()
        for name in module.outputs:
            run.results.outputs[name] = run.scheduler.value(root.declared["output", name])
    builder.release()
    return run.results


def _own_workspace(module: LoadedModule) -> str | None:
    """A `cloud` block that names one workspace leaves no choice."""
    for terraform in module.declared.terraform_overrides or module.declared.unnamed("terraform"):
        for cloud in terraform.blocks("cloud"):
            for workspaces in cloud.blocks("workspaces"):
                if isinstance(name := workspaces.value("name"), str):
                    return name
    return None


@contextlib.contextmanager
def _deep_stack() -> Iterator[None]:
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(max(before, _PYTHON_FRAMES))
    try:
        yield
    finally:
        sys.setrecursionlimit(before)

"""Find the conditions that a new version adds, where tffacts can't tell if a call passes them.

An expansion lets an unknown condition pass, and checks no value of a call with no instances.
"""

from collections.abc import Iterator

from scanner.expansion.results import Results
from scanner.hcl.problems import BadSyntax
from scanner.lang.values import is_wholly_known
from scanner.loader.bodies import Expression
from scanner.loader.module import CallBlock, LoadedModule
from scanner.loader.variables import Condition, VariableBlock
from scanner.workflows.impact.switching import Key

_KNOWN = ("count", "each", "path")


def open_conditions(old: Results, new: Results, key: Key) -> Iterator[str]:
    """Describe each new condition that reads an unknown, in the module at `key` or below."""
    for at, (module, _) in new.modules.items():
        was = old.modules.get(at, (None, None))[0]
        if at[: len(key)] != key or module is was:
            continue
        before = {(owner, _text(each.test)) for owner, each in _conditions(was)} if was else set()
        for owner, each in _conditions(module):
            if (owner, _text(each.test)) in before or not _is_in_use(owner, module, at, new):
                continue
            if _reads_unknown(each.test, new):
                yield f"A new {each.kind} of `{owner}` depends on a value that is not known."


def unchecked_arguments(call: CallBlock, old: LoadedModule, new: LoadedModule) -> Iterator[str]:
    """For a call with no instances: describe each argument whose variable has other rules now."""
    for name in call.arguments:
        was, now = old.variables.get(name), new.variables.get(name)
        if was and now and not _rules(now) <= _rules(was):
            yield (
                f"`var.{name}` has a new type or validation, which can't be checked because the "
                "call has no instances."
            )


def _rules(variable: VariableBlock) -> set[str]:
    tests = (each.test for each in variable.validations)
    return {_text(each) for each in (variable.type, *tests) if each}


def _conditions(module: LoadedModule) -> Iterator[tuple[str, Condition]]:
    for name, variable in module.variables.items():
        yield from ((f"var.{name}", each) for each in variable.validations)
    for address, block in module.resources.items():
        yield from ((address, each) for each in (*block.preconditions, *block.postconditions))
    for name, output in module.outputs.items():
        yield from ((f"output.{name}", each) for each in output.preconditions)


def _is_in_use(owner: str, module: LoadedModule, at: Key, results: Results) -> bool:
    return owner not in module.resources or any(
        each.resource.address == owner and tuple(name for name, _ in each.path) == at
        for each in results.instances
    )


def _reads_unknown(test: Expression, results: Results) -> bool:
    """Variables and locals are told apart by name alone, which errs towards unknown."""
    try:
        read = [each for each in test.references() if each.name not in _KNOWN]
    except (BadSyntax, RecursionError):
        return True
    if not all(each.name in ("var", "local") and each.steps for each in read):
        return True
    names = {each.steps[0] for each in read}
    return any(name in names and not is_wholly_known(value) for name, value in results.named)


def _text(expression: Expression) -> str:
    return "".join(expression.block.text_of(expression.name).split())

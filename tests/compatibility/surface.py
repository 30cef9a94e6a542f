"""List the names that users depend on. Run as a module, add the new ones to the record."""

import msgspec
import typer.main
from typer.core import TyperArgument

from scanner.analysis.findings.rules.built_in import RULES
from scanner.analysis.metrics.definitions import METRICS, LabelScope
from scanner.cli.app import build_app
from scanner.config.model import DEFAULT_WEIGHTS, Config
from scanner.errors import Exit
from scanner.output.sinks import SINKS
from scanner.workflows.schemas import FORMATS, schema_of
from tests.harness import PROJECT

RECORD = PROJECT / "tests" / "data" / "surface.txt"


def recorded():
    return set(RECORD.read_text(encoding="utf-8").splitlines())


def current():
    return {
        *_commands(),
        *_metrics(),
        *(f"config {key}" for key in _keys(msgspec.json.schema(Config))),
        *(f"config .hygiene.weights.{check}" for check in DEFAULT_WEIGHTS),
        *(f"json {each.name} {key}" for each in FORMATS for key in _keys(schema_of(each))),
        *(f"rule {rule.name}" for rule in RULES),
        *(f"sink {sink.name}" for sink in SINKS),
        *(f"exit {code.value} {code.name.lower()}" for code in Exit),
    }


def _commands():
    group = typer.main.get_command(build_app())
    commands = {f"tffacts {name}": command for name, command in group.commands.items()}
    for name, command in {"tffacts": group, **commands}.items():
        yield f"command {name}"
        for option in command.params:
            if not isinstance(option, TyperArgument):
                for flag in option.opts:
                    yield f"command {name} {flag}"
                    choices = getattr(option.type, "choices", ())
                    yield from (f"command {name} {flag} = {choice}" for choice in choices)


def _metrics():
    for metric in METRICS:
        shared = ("org", "repo", "owner") if metric.scope is LabelScope.REPO else ("org",)
        # One line holds them all, since a new label also changes what a query returns.
        yield f"metric {metric.name} {','.join(sorted({*shared, *metric.labels}))}"


def _keys(schema):
    """Give each key's path, and each value of an enum. The names of the types are not public."""

    def walk(node, path, inside):
        if (name := node.get("$ref", "").rpartition("/")[2]) and name not in inside:
            yield from walk(schema["$defs"][name], path, {*inside, name})
        yield from (f"{path} = {value}" for value in node.get("enum", ()) if value != "")
        for key, child in node.get("properties", {}).items():
            yield f"{path}.{key}"
            yield from walk(child, f"{path}.{key}", inside)
        for branch in node.get("anyOf", ()):
            yield from walk(branch, path, inside)
        for keyword, step in (("items", "[]"), ("additionalProperties", ".*")):
            if isinstance(node.get(keyword), dict):
                yield from walk(node[keyword], path + step, inside)

    return walk(schema, "", set())


if __name__ == "__main__":
    lines = sorted(recorded() | current())
    RECORD.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8", newline="\n")

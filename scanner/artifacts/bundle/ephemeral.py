"""Find a module's ephemeral variables in its source. Terraform's plan doesn't say which are."""

from collections.abc import Iterator, Sequence

from scanner.hcl.blocks import Block, Source
from scanner.hcl.json_syntax import read_json
from scanner.hcl.native import read_native


def ephemeral_variables(sources: Sequence[Source]) -> Iterator[str]:
    for source in sources:
        if "ephemeral" in source.text:
            for variable in _variables(source):
                if variable.labels and variable.value("ephemeral") not in (None, False, "false"):
                    yield variable.labels[0]


def _variables(source: Source) -> Sequence[Block]:
    body = read_json(source) if source.name.endswith(".json") else read_native(source)
    return body.blocks("variable", 1) if body else []

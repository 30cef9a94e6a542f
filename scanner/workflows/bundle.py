"""Turn a plan into a bundle, check it, and write it."""

import os
from pathlib import Path

import msgspec

from scanner.bundle.build import build_bundle
from scanner.bundle.marks import SchemaMarks
from scanner.bundle.plan_json import read_plan
from scanner.bundle.wiring.graph import mermaid
from scanner.errors import IncompleteError, InputError
from scanner.facts.meta import META, read_provider_schemas
from scanner.files import write_atomic
from scanner.output.bundle import Summary
from scanner.workflows.schemas import FORMATS
from scanner.workflows.validate import problems

_DEFAULT_SNAPSHOTS = Path("facts", META)


def write_bundle(
    plan_json: Path, source: Path, out: Path, graph: Path | None, snapshots: Path | None
) -> Summary:
    _check_outputs(plan_json, out, graph)
    schemas = _schema_marks(snapshots)
    artifact, plan = read_plan(plan_json)
    try:
        bundle, warnings = build_bundle(plan, source, schemas)
        data = msgspec.json.encode(bundle)
        _check(msgspec.json.decode(data))
    except (msgspec.ValidationError, RecursionError):
        raise artifact.damaged() from None
    write_atomic(out, msgspec.json.format(data, indent=2) + b"\n")
    if graph is not None:
        write_atomic(graph, mermaid(bundle).encode())
    return Summary(
        path=out,
        graph=graph,
        resources=len(bundle.resources),
        references=len(bundle.references),
        symbols=len(bundle.symbols),
        sensitive_removed=bundle.sanitization.sensitive_paths_removed,
        denied_removed=bundle.sanitization.denied_keys_removed,
        warnings=warnings,
    )


def _check_outputs(plan_json: Path, out: Path, graph: Path | None) -> None:
    paths = [path for path in (plan_json, out, graph) if path is not None]
    if len({os.path.realpath(path) for path in paths}) < len(paths):
        raise InputError("The plan, --out and --graph must be different files. Rename one.")


def _schema_marks(snapshots: Path | None) -> SchemaMarks:
    """Join the marks of all versions, since a plan doesn't say which one made it."""
    snapshot = read_provider_schemas(snapshots or _DEFAULT_SNAPSHOTS)
    if snapshot is None and snapshots is not None:
        raise InputError(
            f"{snapshots} holds no provider schemas. Run 'tffacts providers', or drop --snapshots."
        )
    marks: dict[tuple[str, str, str], list[str]] = {}
    for provider in snapshot.providers if snapshot else ():
        for mode, types in (("managed", provider.resources), ("data", provider.data_sources)):
            for name, schema in types.items():
                paths = marks.setdefault((provider.address.rpartition("/")[2], mode, name), [])
                paths[:] = sorted({*paths, *schema.sensitive, *schema.write_only})
    return marks


def _check(document: object) -> None:
    [format] = (each for each in FORMATS if each.name == "bundle")
    if problem := next(problems(document, format), None):
        raise IncompleteError(
            f"The bundle breaks its schema and was not written: {problem}. Report this as a bug."
        )

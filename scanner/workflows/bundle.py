"""Turn a plan into a bundle, check it, and write it."""

import os
from pathlib import Path
from typing import BinaryIO

import msgspec

from scanner.bundle.build import build_bundle
from scanner.bundle.marks import SchemaMarks
from scanner.bundle.plan_json import read_plan
from scanner.bundle.wiring.graph import mermaid
from scanner.errors import IncompleteError, InputError
from scanner.facts.meta import META, read_provider_schemas
from scanner.files.writing import write_atomic
from scanner.output.bundle import STANDARD_OUTPUT, BundleSummary
from scanner.workflows.schemas import FORMATS
from scanner.workflows.validate.run import problems

_DEFAULT_SNAPSHOTS = Path("facts", META)


def write_bundle(
    plan_json: Path,
    source: Path,
    out: str,
    graph: str | None,
    snapshots: Path | None,
    stdout: BinaryIO,
) -> BundleSummary:
    _check_outputs(plan_json, out, graph)
    schemas = _schema_marks(snapshots)
    artifact, plan = read_plan(plan_json)
    try:
        bundle, warnings = build_bundle(plan, source, schemas)
        data = msgspec.json.encode(bundle)
        _check(msgspec.json.decode(data))
    except (msgspec.ValidationError, RecursionError):
        raise artifact.damaged() from None
    _write(out, msgspec.json.format(data, indent=2) + b"\n", stdout)
    if graph is not None:
        _write(graph, mermaid(bundle).encode(), stdout)
    return BundleSummary(
        path=out,
        graph=graph,
        resources=len(bundle.resources),
        references=len(bundle.references),
        symbols=len(bundle.symbols),
        sensitive_removed=bundle.sanitization.sensitive_paths_removed,
        denied_removed=bundle.sanitization.denied_keys_removed,
        warnings=warnings,
    )


def _write(place: str, content: bytes, stdout: BinaryIO) -> None:
    if place == STANDARD_OUTPUT:
        stdout.write(content)
    else:
        write_atomic(Path(place), content)


def _check_outputs(plan_json: Path, out: str, graph: str | None) -> None:
    if out == graph == STANDARD_OUTPUT:
        raise InputError("--out and --graph can't both be standard output. Give one a file.")
    paths = [path for path in (str(plan_json), out, graph) if path and path != STANDARD_OUTPUT]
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

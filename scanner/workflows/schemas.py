"""The JSON formats that tffacts writes, and their schemas, generated from the types."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from scanner.analysis.changes.report import DIFF_VERSION, Diff
from scanner.analysis.changes.state.report import STATE_REPORT_VERSION, StateReport
from scanner.analysis.explain.model import EXPLANATION_VERSION, Explanation
from scanner.analysis.impact.model import IMPACT_VERSION, Impact
from scanner.analysis.impact.provider_model import PROVIDER_IMPACT_VERSION, ProviderImpact
from scanner.analysis.metrics.series import METRICS_VERSION, MetricsReport
from scanner.analysis.org.history import HISTORY_VERSION, History
from scanner.analysis.org.query_result import QUERY_VERSION, QueryResult
from scanner.analysis.uses.model import USAGE_VERSION, Usage
from scanner.bundle.model import BUNDLE_VERSION, REQUIRED_FIELDS, Bundle
from scanner.facts.instances import EXPANSION_VERSION, Expansion
from scanner.facts.model import SCHEMA_VERSION, Repo
from scanner.facts.provider_schemas import PROVIDERS_VERSION, ProviderSchemas
from scanner.facts.releases import RELEASES_VERSION, Releases
from scanner.facts.runs import RUN_VERSION, RunReport
from scanner.facts.values import Header, StoredInstance, StoredRoot
from scanner.files.writing import write_atomic

JsonObject = dict[str, Any]

_DRAFT = "https://json-schema.org/draft/2020-12/schema"


@dataclass(frozen=True)
class JsonFormat:
    """`nullable` lets null stand for an empty list or map, as other writers have it."""

    name: str
    type: type[msgspec.Struct]
    version: int
    recognises: Callable[[JsonObject], bool]
    nullable: bool = False
    required: tuple[str, ...] = ()
    """The only fields that readers require, where another party defines the format."""


def _is_facts(document: JsonObject) -> bool:
    return "modules" in document or {"repo", "scanned_at"} <= document.keys()


def _is_bundle(document: JsonObject) -> bool:
    return "sanitization" in document or isinstance(document.get("resources"), list)


def _is_explanation(document: JsonObject) -> bool:
    return isinstance(document.get("repos"), list)


# A document has the first format that recognises it.
FORMATS = (
    JsonFormat("facts", Repo, SCHEMA_VERSION, _is_facts, nullable=True),
    JsonFormat("metrics", MetricsReport, METRICS_VERSION, lambda document: "series" in document),
    JsonFormat("history", History, HISTORY_VERSION, lambda document: "days" in document),
    JsonFormat("run", RunReport, RUN_VERSION, lambda document: "finished_at" in document),
    JsonFormat("releases", Releases, RELEASES_VERSION, lambda document: "releases" in document),
    JsonFormat("providers", ProviderSchemas, PROVIDERS_VERSION, lambda doc: "providers" in doc),
    JsonFormat("impact", Impact, IMPACT_VERSION, lambda document: "calls" in document),
    JsonFormat(
        "provider-impact", ProviderImpact, PROVIDER_IMPACT_VERSION, lambda d: "provider" in d
    ),
    JsonFormat("diff", Diff, DIFF_VERSION, lambda doc: {"changes", "findings"} <= doc.keys()),
    JsonFormat("state", StateReport, STATE_REPORT_VERSION, lambda document: "changes" in document),
    JsonFormat("bundle", Bundle, BUNDLE_VERSION, _is_bundle, required=REQUIRED_FIELDS),
    JsonFormat("explain", Explanation, EXPLANATION_VERSION, _is_explanation),
    JsonFormat("expand", Expansion, EXPANSION_VERSION, lambda document: "roots" in document),
    JsonFormat("who-uses", Usage, USAGE_VERSION, lambda document: "uses" in document),
    JsonFormat("query", QueryResult, QUERY_VERSION, lambda document: "columns" in document),
)


def schema_of(format: JsonFormat) -> JsonObject:
    definitions = msgspec.json.schema(format.type)["$defs"]
    if format.nullable:
        for definition in definitions.values():
            _allow_null(definition)
    if format.required:
        for definition in definitions.values():
            definition["required"] = [
                name for name in definition["required"] if name in format.required
            ]
    root = definitions.pop(format.type.__name__)
    if "enum" not in root["properties"]["schema_version"]:
        root["properties"]["schema_version"] = {
            "type": "integer",
            "minimum": 1,
            "maximum": format.version,
        }
    root["required"] = list(dict.fromkeys(["schema_version", *root["required"]]))
    return {
        "$schema": _DRAFT,
        **root,
        "title": f"tffacts {format.name}",
        "$defs": definitions,
    }


def _schema_of_lines() -> JsonObject:
    """Stored instances are JSON Lines, so their schema is that of any one line."""
    schema = msgspec.json.schema(Header | StoredRoot | StoredInstance)
    return {"$schema": _DRAFT, "title": "tffacts instances", **schema}


def _allow_null(definition: JsonObject) -> None:
    for field in definition.get("properties", {}).values():
        if field.get("type") in ("array", "object"):
            field["type"] = [field["type"], "null"]


def write_schemas(directory: Path) -> None:
    schemas = {format.name: schema_of(format) for format in FORMATS}
    for name, schema in (schemas | {"instances": _schema_of_lines()}).items():
        text = json.dumps(schema, indent=2) + "\n"
        write_atomic(directory / f"{name}.schema.json", text.encode())


if __name__ == "__main__":
    write_schemas(Path(sys.argv[1]))

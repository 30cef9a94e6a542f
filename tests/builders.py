"""Build facts as JSON, giving only the fields that a test is about."""

import json
from pathlib import Path

DETAILS = {"version": 1, "scanner": {"version": "0", "settings": ""}}


def repo(name, *modules, **fields):
    return {
        "schema_version": 2,
        "repo": name,
        "org": name.partition("/")[0],
        "topics": [],
        "properties": {},
        "commit": "0123456789abcdef" * 2 + "01234567",
        "scanned_at": "2026-01-02T03:04:05Z",
        "owners": ["acme/platform"],
        "modules": list(modules),
        "details": DETAILS,
    } | fields


def module(path, kind="child", **fields):
    lists = ("providers", "resources", "data_sources", "module_calls", "variables", "outputs")
    return {
        "path": path,
        "kind": kind,
        "files": 1,
        "lines": 10,
        "required_version": "",
        "backend": "",
        **{name: [] for name in (*lists, "diagnostics")},
        "lifecycle": {"prevent_destroy": 0, "ignore_changes": 0, "create_before_destroy": 0},
        "moved_blocks": 0,
        "import_blocks": 0,
    } | fields


def call(address, kind="git", version="", pinned="none", **fields):
    names = {"name": "this", "source": address, "source_kind": kind, "address": address}
    return names | {"version": version, "pinned": pinned} | fields


def provider(name, source="", constraint=""):
    return {"name": name, "source": source, "constraint": constraint}


def resource(kind, name="this", **fields):
    return {"type": kind, "name": name, "provider": kind.partition("_")[0]} | fields


def variable(name, typed=True, described=True):
    flags = {"sensitive": False, "has_default": False}
    return {"name": name, "has_type": typed, "has_description": described} | flags


def output(name, described=True):
    return {"name": name, "has_description": described, "sensitive": False}


def diagnostic(file, severity="error", summary="Unclosed block", **fields):
    return {"severity": severity, "summary": summary, "file": file, "line": 3} | fields


def write_facts(*repos, directory="facts"):
    Path(directory).mkdir(exist_ok=True)
    for each in repos:
        Path(directory, each["repo"].replace("/", "__") + ".json").write_text(json.dumps(each))


def run_report(path, shard=None, finished_at="2026-01-02T03:04:05Z", **statuses):
    report = {
        "schema_version": 1,
        "org": "acme",
        "started_at": finished_at,
        "finished_at": finished_at,
        "repos": [
            {"repo": f"acme/{name}", "status": status, "reason": f"why {name}"}
            for name, status in statuses.items()
        ],
        "shard": shard and {"index": shard[0], "count": shard[1]},
    }
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(json.dumps(report))
    return Path(path)

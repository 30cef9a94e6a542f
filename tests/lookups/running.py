"""Run `releases` on some module sources, with every default host on loopback."""

import json
from pathlib import Path
from types import SimpleNamespace

from scanner.terraform.sources import parse_source
from tests import builders
from tests.harness import tffacts
from tests.registry_server import releases_config

SNAPSHOT = Path("facts/meta/releases.json")


def call(source, **fields):
    parsed = parse_source(source)
    return builders.call(parsed.address, parsed.kind, source=source) | fields


def use(*sources, **fields):
    calls = [call(each) if isinstance(each, str) else each for each in sources]
    module = builders.module(".", module_calls=calls)
    builders.write_facts(builders.repo("acme/live", module, **fields))


def releases(server, *args, code=0, env=None, more="", **settings):
    Path("config.toml").write_text(releases_config(server.url, **settings) + more)
    done = tffacts("releases", *args, "--config", "config.toml", code=code, env=env)
    snapshot = json.loads(SNAPSHOT.read_text()) if code != 2 else {}
    return SimpleNamespace(
        out=done.stdout,
        err=done.stderr,
        found={each["address"]: each for each in snapshot.get("releases", [])},
        passed_over=snapshot.get("passed_over", []),
    )


def tokens_seen(server):
    return {request.headers["Authorization"] for request in server.seen}

"""A small org for the sinks, one of whose repos has hostile text wherever text can go."""

import json
from pathlib import Path

from tests.builders import call, diagnostic, module, provider, repo, resource
from tests.harness import tffacts

HOSTILE = '=1+1 <b>"é"</b> [a](b) {0} \\ \\x1b \x1b[31m\r\n\t\x00,#?%'
SPELLED = '=1+1 <b>"é"</b> [a](b) {0} \\ \\x5cx1b \\x1b[31m\\x0d\n\t\\x00,#?%'

INFRA = repo(
    "acme/infra",
    module(
        "prod",
        "root",
        backend="s3",
        providers=[provider("aws", "hashicorp/aws", "~> 5.0")],
        resources=[resource("aws_s3_bucket")],
        module_calls=[call("example.com/acme/queue", version="v1.0.0", pinned="exact")],
        diagnostics=[diagnostic("prod/main.tf")],
    ),
)
ODD = repo(
    "acme/odd",
    module(
        HOSTILE,
        "root",
        required_version=HOSTILE,
        module_calls=[call(HOSTILE, name=HOSTILE)],
        diagnostics=[diagnostic(f"{HOSTILE}/a.tf", summary=HOSTILE)],
    ),
    owners=[HOSTILE],
)
EMPTY = repo("acme/empty")


def aggregate(*sinks, config="", args=(), **options):
    Path("config.toml").write_text(config, encoding="utf-8")
    flags = [f"--sink={sink}" for sink in sinks]
    return tffacts("aggregate", "--config", "config.toml", *flags, *args, **options)


def written_series():
    series = json.loads(Path("metrics/metrics.json").read_bytes())["series"]
    return [(each["name"], each["labels"], each["value"]) for each in series]

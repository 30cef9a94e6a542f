"""Over OTLP a series has one sample a night. Real Prometheus must still show the latest run."""

import json
import time
from pathlib import Path

import pytest
import requests
import yaml
from google.protobuf.json_format import Parse
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest

from tests.analysis.released import released, write_releases
from tests.builders import diagnostic, module, repo, run_report, write_facts
from tests.harness import PROJECT
from tests.output.sinks.org import INFRA, aggregate
from tests.output.sinks.test_prometheus import JUDGING, grafana_panels, promtool
from tests.servers import prometheus_program, scripted

HOUR = 3600
BROKEN = module("template", diagnostics=[diagnostic("template/a.tf")])


def pushed(moment):
    """Give each sample of one push as a line of OpenMetrics, as Prometheus 2.42 takes no OTLP."""
    with scripted((200, {}, b"{}")) as server:
        config = f'sinks.otlp.endpoint = "{server.url}"\n{JUDGING}'
        aggregate("otlp", config=config, env={"SOURCE_DATE_EPOCH": str(moment)})
    [request] = server.seen
    [resource] = Parse(request.body, ExportMetricsServiceRequest()).resource_metrics
    for metric in resource.scope_metrics[0].metrics:
        for point in metric.gauge.data_points:
            labels = (f"{a.key}={json.dumps(a.value.string_value)}" for a in point.attributes)
            seconds = point.time_unix_nano // 10**9
            yield f"{metric.name}{{{','.join(labels)}}} {point.as_double} {seconds}\n"


def test_the_panels_and_alerts_show_the_latest_run_alone():
    now = int(time.time())
    infra = INFRA | {"modules": [*INFRA["modules"], BROKEN]}
    fixed = module("a", diagnostics=[diagnostic("a/main.tf")])
    write_facts(infra | {"owners": ["acme/old"]}, repo("acme/gone", fixed))
    write_facts(repo("acme/fixed", fixed), repo("acme/worse", module("a")))
    write_releases(released("git", "example.com/acme/queue", "v1.0.0 v1.1.0"))
    run_report("facts/meta/run.acme.json", infra="failed")
    samples = [*pushed(now - 31 * HOUR), *pushed(now - 9 * HOUR)]
    Path("facts/acme__gone.json").unlink()
    write_facts(infra, repo("acme/fixed", module("a")), repo("acme/worse", fixed))
    run_report("facts/meta/run.acme.json", infra="scanned")
    Path("samples").write_text("".join([*samples, *pushed(now - 7 * HOUR), "# EOF\n"]))
    promtool("tsdb", "create-blocks-from", "openmetrics", "samples", "data")
    Path("prometheus.yml").touch()
    flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    [group] = yaml.safe_load((PROJECT / "docs/alerts.yml").read_bytes())["groups"]
    with prometheus_program("prometheus", *flags) as url:

        def ask(query, moment=now):
            answer = requests.post(f"{url}/api/v1/query", {"query": query, "time": moment}).json()
            found = answer["data"]["result"]
            return {" ".join(each["metric"].values()): float(each["value"][1]) for each in found}

        def firing(moment):
            found = {rule["alert"]: ask(rule["expr"], moment) for rule in group["rules"]}
            return {name.removeprefix("Terraform"): each for name, each in found.items() if each}

        panels = grafana_panels(org=".*", repo=".*", owner=".*")
        shown = {title: ask(query) for title, query in panels.items()}
        assert [title for title in panels if not shown[title]] == []
        assert (shown["Repos"], shown["Errors"]) == ({"": 3}, {"": 2})
        for title in panels.keys() - {"Oldest facts", "Findings", "Hygiene score by org"}:
            assert shown[title] == pytest.approx(ask(panels[title], now - 7 * HOUR + 1)), title
        assert firing(now) == {
            "FactsStale": {"acme": 3},
            "NewErrors": {"acme acme/worse parse-error": 1},
            "RulesNotChecked": {"acme tagged": 1},
        }
        assert firing(now - 8 * HOUR)["ScansFailing"] == {"acme": 1}
        assert firing(now + 20 * HOUR) == {"MetricsMissing": {"": 1}}

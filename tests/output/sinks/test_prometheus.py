"""The exposition, the push, the Grafana queries and the alerts, against Prometheus' own tools."""

import json
import re
import subprocess
from pathlib import Path

import pytest
import requests
from prometheus_client.openmetrics.parser import text_string_to_metric_families

from tests.analysis.released import released, write_releases
from tests.builders import diagnostic, module, run_report, write_facts
from tests.harness import PROJECT, program
from tests.output.sinks.org import EMPTY, HOSTILE, INFRA, ODD, SPELLED, aggregate, written_series
from tests.servers import eventually, prometheus_program

DASHBOARD = json.loads((PROJECT / "docs/grafana.json").read_bytes())
JUDGING = """
    findings.ignore = [{rule = "parse-error", path = "template", reason = "It never runs."}]
    rules = [{name = "tagged", query = "from instances where tags is null"}]
"""


@pytest.fixture
def gateway():
    with prometheus_program("prometheus-pushgateway", "--persistence.file=") as url:
        yield url


def promtool(*args, **options):
    done = subprocess.run([program("promtool"), *args], capture_output=True, **options)
    assert done.returncode == 0, (done.stdout + done.stderr).decode()


def test_one_file_is_valid_in_both_formats():
    write_facts(INFRA, ODD)
    aggregate("json", "openmetrics", config='labels.properties = ["cost-center"]')
    text = Path("metrics/metrics.prom").read_bytes()
    promtool("check", "metrics", input=text)
    families = text_string_to_metric_families(text.decode())
    assert [(each.name, each.labels, each.value) for f in families for each in f.samples] == [
        (name, {key: text.replace(HOSTILE, SPELLED) for key, text in labels.items()}, value)
        for name, labels, value in written_series()
    ]


def test_a_second_push_removes_stale_series(gateway):
    config = f'[sinks.pushgateway]\nurl = "{gateway}/"\njob = "tf/facts é"'
    write_facts(INFRA, ODD)
    aggregate("pushgateway", config=config)
    first = requests.get(f"{gateway}/metrics").content.decode()
    Path("facts/acme__infra.json").unlink()
    aggregate("pushgateway", config=config)
    second = requests.get(f"{gateway}/metrics").content.decode()
    for gone in ('repo="acme/infra"', "tf_resources_declared"):
        assert gone in first
        assert gone not in second
    assert 'tf_repos{instance="",job="tf/facts é",org="acme"} 1\n' in second
    write_facts(EMPTY, directory="none")
    aggregate("pushgateway", config=config, args=["none"])
    assert "\ntf_" not in requests.get(f"{gateway}/metrics").text


def filled(query, variables):
    return re.sub(r"\$(\w+)", lambda found: variables[found[1]], query)


def grafana_panels(**variables):
    panels = ((panel["title"], *panel["targets"]) for panel in DASHBOARD["panels"])
    return {title: filled(target["expr"], variables) for title, target in panels}


def grafana_queries(**variables):
    queries = list(grafana_panels(**variables).values())
    for variable in DASHBOARD["templating"]["list"]:
        if variable["type"] == "query":
            series, label = re.fullmatch(r"label_values\((.+), (\w+)\)", variable["query"]).groups()
            queries.append(f"count by ({label}) ({series}) unless on ({label}) vector(1)")
    return [filled(each, variables) for each in queries]


def test_prometheus_answers_every_grafana_query(gateway):
    modules = [*INFRA["modules"], module("template", diagnostics=[diagnostic("template/a.tf")])]
    write_facts(INFRA | {"owners": ["acme/data", "acme/platform"], "modules": modules}, ODD)
    write_releases(released("git", "example.com/acme/queue", "v1.0.0 v1.1.0"))
    run_report("facts/meta/run.acme.json", infra="scanned")
    config = f'sinks.pushgateway.url = "{gateway}"\n{JUDGING}'
    aggregate("json", "pushgateway", config=config)
    scrape = {
        "job_name": "pushgateway",
        "honor_labels": True,
        "scrape_interval": "1s",
        "static_configs": [{"targets": [gateway.removeprefix("http://")]}],
    }
    Path("prometheus.yml").write_text(json.dumps({"scrape_configs": [scrape]}))
    flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    with prometheus_program("prometheus", *flags) as url:

        def ask(query):
            answer = requests.get(f"{url}/api/v1/query", {"query": query}).json()
            assert answer["status"] == "success", answer
            return answer["data"]["result"]

        eventually(lambda: ask("tf_repos"))
        assert len(ask('{__name__=~"tf_.+", job="tffacts"}')) == len(written_series())
        assert SPELLED in [each["metric"]["owner"] for each in ask("tf_repo_owner")]
        everything = grafana_queries(org=".*", repo=".*", owner=".*")
        one_team = grafana_queries(org="acme", repo="acme/infra", owner="acme/platform")
        assert [query for query in everything + one_team if not ask(query)] == []

        # What a scrape no longer has is gone at once.
        panels = grafana_panels(org=".*", repo="acme/infra", owner=".*")
        assert ask(panels["Errors"])
        Path("facts/acme__infra.json").unlink()
        aggregate("pushgateway", config=config)
        eventually(lambda: not ask('tf_hygiene_score{repo="acme/infra"}'))
        assert not ask(panels["Errors"])


def test_the_alerts_fire():
    promtool("check", "rules", PROJECT / "docs/alerts.yml")
    promtool("test", "rules", PROJECT / "tests/data/alerts.yml")

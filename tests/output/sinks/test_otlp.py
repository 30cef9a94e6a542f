"""The OTLP sink, decoded with OpenTelemetry's own types."""

import pytest
from google.protobuf.json_format import Parse
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest

from tests.builders import module, repo, resource, write_facts
from tests.output.sinks.org import INFRA, ODD, aggregate, written_series
from tests.servers import scripted

TAKEN = (200, {}, b'{"partialSuccess": {}}')
ENV = {
    "OTEL_EXPORTER_OTLP_HEADERS": "Authorization=Bearer%20hunter2==, x-tenant = acme",
    "SOURCE_DATE_EPOCH": "1767323045",
}


def points(body):
    [resource_metrics] = Parse(body, ExportMetricsServiceRequest()).resource_metrics
    for metric in resource_metrics.scope_metrics[0].metrics:
        for point in metric.gauge.data_points:
            assert point.time_unix_nano == 1767323045 * 10**9
            labels = {each.key: each.value.string_value for each in point.attributes}
            yield metric.name, labels, point.as_double


def test_every_series_arrives_once_in_small_requests():
    resources = [resource(f"aws_{'x' * 500}{number}") for number in range(1500)]
    write_facts(INFRA, ODD, repo("acme/big", module(".", resources=resources)))
    with scripted((503, {"Retry-After": "0"}, b""), TAKEN) as server:
        aggregate("json", "otlp", config=f'sinks.otlp.endpoint = "{server.url}/"', env=ENV)
    busy, *taken = server.seen
    assert len(taken) == 2
    assert max(len(each.body) for each in taken) < 1 << 20
    assert [point for each in taken for point in points(each.body)] == written_series()
    assert busy.path == "/v1/metrics"
    headers = [busy.headers[name] for name in ("Authorization", "x-tenant", "Content-Type")]
    assert headers == ["Bearer hunter2==", "acme", "application/json"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (
            (200, {}, b'{"partialSuccess": {"rejectedDataPoints": "3", "errorMessage": "old"}}'),
            "rejected 3 of the series: old.",
        ),
        ((401, {}, b"bad hunter2== \x1b[2J"), "answered 401: bad *** \\x1b[2J."),
        ((200, {"Content-Type": "text/html"}, b"<form>"), "answered with a web page"),
        ((302, {"Location": "/login"}, b""), "answered 302."),
    ],
)
def test_a_push_that_is_not_wholly_taken_fails(answer, message):
    write_facts(INFRA)
    with scripted(answer) as server:
        config = f'sinks.otlp.endpoint = "{server.url}/otlp/v1/metrics"'
        done = aggregate("otlp", config=config, env=ENV, code=3)
    assert message in " ".join(done.stderr.split())
    assert [each.path for each in server.seen] == ["/otlp/v1/metrics"]


def test_malformed_headers_are_not_shown():
    write_facts(INFRA)
    with scripted(TAKEN) as server:
        env = {"OTEL_EXPORTER_OTLP_HEADERS": "Bearer hunter2"}
        done = aggregate("otlp", config=f'sinks.otlp.endpoint = "{server.url}"', env=env, code=3)
    assert "OTEL_EXPORTER_OTLP_HEADERS" in done.stderr
    assert "hunter2" not in done.stderr
    assert not server.seen

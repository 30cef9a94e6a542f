"""Choosing sinks, and what happens when one fails."""

import os
import re
from pathlib import Path

import pytest

from scanner.config.model import SinksConfig
from scanner.output.sinks import SINKS
from tests.builders import write_facts
from tests.harness import tffacts, write_tree
from tests.output.sinks.org import INFRA, aggregate
from tests.servers import refusing


def test_the_help_names_every_sink_and_loads_none():
    done = tffacts("aggregate", "--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    [listed] = re.findall(r"An output: (.*?)\.", " ".join(done.stdout.split()))
    assert listed.split(", ") == [sink.name for sink in SINKS]
    assert tuple(listed.split(", ")[:3]) == SinksConfig().default
    assert "typer" in done.stderr and "scanner.analysis" not in done.stderr


@pytest.mark.parametrize(
    ("sink", "config", "message"),
    [
        ("parket", "", "Did you mean parquet?"),
        ("otlp", "", "Set sinks.otlp.endpoint"),
        ("pushgateway", 'sinks.pushgateway.url = "http://:1/hunter2@x"', "sinks.pushgateway.url"),
    ],
)
def test_a_mistake_stops_the_run_before_any_work(sink, config, message):
    write_facts(INFRA)
    done = aggregate("json", sink, config=config, code=2)
    assert message in " ".join(done.stderr.split())
    assert "hunter2" not in done.stderr
    assert not Path("metrics").exists()


def test_failing_sinks_do_not_stop_the_others():
    write_facts(INFRA)
    hidden = write_tree("hidden", {"pyarrow.py": "raise ImportError"})
    with refusing() as address:
        done = aggregate(
            *("pushgateway", "parquet", "json", "openmetrics"),
            config=f'sinks.pushgateway.url = "http://me:hunter2@{address}"',
            env={"PYTHONPATH": str(hidden.resolve())},
            code=3,
        )
    said = " ".join(done.stderr.split())
    assert f"http://{address} can't be reached" in said
    assert "pip install pyarrow" in said
    assert "hunter2" not in said + done.stdout
    assert sorted(os.listdir("metrics")) == ["metrics.json", "metrics.prom"]

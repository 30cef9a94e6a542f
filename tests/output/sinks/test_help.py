"""The help spells the sinks out, since importing them would slow every start."""

import re

from scanner.output.sinks import SINKS
from tests.harness import tffacts


def test_the_help_names_every_sink():
    words = re.findall(r"\w+", tffacts("aggregate", "--help").stdout)
    missing = [sink.name for sink in SINKS if sink.name not in words]
    assert not missing, f"Add {missing} to the help of --sink in scanner/cli/aggregate.py."

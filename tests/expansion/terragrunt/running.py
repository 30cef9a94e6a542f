"""Read the cases in `cases/`, and expand their units in this process."""

import json
import re
from pathlib import Path

from scanner.config.model import Config
from scanner.output.formats.json_files import indented
from scanner.workflows.expand import ExpandJob, ExpandRequest
from tests.expansion.running import problems, values

CASES = Path(__file__).with_name("cases")


def files_in(text):
    """`--- FILE` starts a file."""
    parts = re.split(r"^--- (.+)\n", re.sub(r"^! .*\n", "", text, flags=re.M), flags=re.M)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def read_cases(name):
    """`=== NAME` starts a case, whose lines that start with `!` are what it must give."""
    first, *cases = re.split(r"^=== ", CASES.joinpath(f"{name}.txt").read_text(), flags=re.M)
    return {
        case.partition("\n")[0]: (
            files_in(first) | files_in(case),
            re.findall(r"^! (.*)", case, flags=re.M),
        )
        for case in cases
    }


def expand(path=".", *variables, replace=()):
    job = ExpandJob(ExpandRequest(Path(path), variables, replace=replace), Config())
    roots = json.loads(indented(job.expansion(lambda _: None)))["roots"]
    return {root["module"]: root for root in roots}


def summary(roots):
    """Give a line for each instance's `input`, each undecided block and each problem."""
    lines = []
    for unit, root in roots.items():
        inputs = values(root)
        for each in root["instances"]:
            name, value = each["address"], json.dumps(inputs[each["address"]].get("input"))
            lines.append(f"{unit}: {each['file']}:{each['line']} {name} = {value}")
        for each in root["undecided"]:
            lines.append(
                f"{unit}: {each['file']}:{each['line']} {each['address']}? {each['reason']}"
            )
        lines += (f"{unit}: problem {each}" for each in problems(root))
    return [line.replace("terraform_data.", "") for line in lines]

"""Expand in this process, and read the cases in `cases/`."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from scanner.config.model import Config
from scanner.output.formats.json_files import indented
from scanner.workflows.expand import ExpandJob, ExpandRequest
from tests.harness import write_tree

UNKNOWN, SENSITIVE = "(unknown)", "(sensitive)"


def expand(files=None, *variables, path=".", workspace=None, config=None):
    """Give one root as `--format json` does. A variable is `NAME=VALUE`, or a file's `Path`."""
    if files:
        write_tree(path, {"main.tf": files} if isinstance(files, str) else files)
    job = ExpandJob(ExpandRequest(Path(path), variables, workspace), config or Config())
    [root] = json.loads(indented(job.expansion(lambda _: None)))["roots"]
    return root


def values(root):
    """Give each instance's arguments by its address, with the masks laid over them."""
    return {
        each["address"]: overlaid(each["values"], each["unknown"], each["sensitive"])
        for each in root["instances"]
    }


def reasons(root):
    return {each["address"]: each["reason"] for each in root["undecided"]}


def problems(root):
    return [f"{each['file']}:{each['line']} {each['message']}" for each in root["problems"]]


def overlaid(value, unknown, sensitive):
    if unknown is True or sensitive is True:
        return UNKNOWN if unknown is True else SENSITIVE
    if isinstance(value, dict):
        parts = value, unknown or {}, sensitive or {}
        keys = sorted(set().union(*parts))
        return {key: overlaid(*(part.get(key) for part in parts)) for key in keys}
    if isinstance(value, list):
        masks = (mask or [None] * len(value) for mask in (unknown, sensitive))
        return [overlaid(*parts) for parts in zip(value, *masks, strict=True)]
    return value


class Case(NamedTuple):
    name: str
    files: dict[str, str]
    expected: list[str]
    """Its lines that start with `!`."""


def read_cases(name):
    """`=== NAME` starts a case and its main.tf, and `--- FILE` another of its files."""
    text = Path(__file__).with_name("cases").joinpath(f"{name}.txt").read_text(encoding="utf-8")
    cases = []
    for written in re.split(r"^=== ", text, flags=re.M)[1:]:
        title, _, rest = written.partition("\n")
        parts = re.split(r"^--- (.+)\n", re.sub(r"^! .*\n", "", rest, flags=re.M), flags=re.M)
        files = {"main.tf": parts[0]} | dict(zip(parts[1::2], parts[2::2], strict=True))
        cases.append(Case(title, files, re.findall(r"^! (.*)", rest, flags=re.M)))
    return cases

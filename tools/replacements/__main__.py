"""Probe providers, apply the corrections, and write the table."""

import argparse
import fnmatch
import time
from collections import Counter
from pathlib import Path

import msgspec

from scanner.terraform.replacements import Argument
from tools.replacements import table
from tools.replacements.corrections import corrected
from tools.replacements.installed import Installed, installed
from tools.replacements.isolation import Sandbox, sandbox
from tools.replacements.provider import Provider
from tools.replacements.survey import MOST_ARGUMENTS, Survey, is_stateful, survey


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.replacements", description=__doc__)
    parser.add_argument("plugins", type=Path, help="laid out as Terraform's plugin cache")
    parser.add_argument("providers", nargs="+", help="such as aws")
    parser.add_argument("--answers", type=Path, default=Path("build/replacements"))
    parser.add_argument("--only", nargs="+", default=[], metavar="GLOB", help="types to ask anew")
    parser.add_argument("--most-arguments", type=int, default=MOST_ARGUMENTS, help="for each type")
    options = parser.parse_args()
    with sandbox() as box:
        for name in options.providers:
            found = installed(options.plugins, name)
            answers = options.answers / f"{name}-{found.version}"
            _ask(found, box, answers, options.only, options.most_arguments)
            made = {path.stem: _entries(path) for path in answers.glob("*.json")}
            table.write(name, found.version, made)
            print(f"{name} {found.version}: {table.coverage(made)}")


def _ask(found: Installed, box: Sandbox, answers: Path, only: list[str], most: int) -> None:
    """Each type's answers are kept, so that a run can be resumed or corrected."""
    answers.mkdir(parents=True, exist_ok=True)
    with Provider(found.name, found.binary, box) as provider:
        provider.start()
        for resource_type in sorted(provider.resource_types, key=is_stateful, reverse=True):
            path = answers / f"{resource_type}.json"
            is_named = any(fnmatch.fnmatch(resource_type, each) for each in only)
            if not is_named and (only or path.exists()):
                continue
            calls, start = provider.calls, time.monotonic()
            result = survey(provider, resource_type, most)
            path.write_bytes(msgspec.json.encode(result))
            error = "".join(text[:200] for text, _ in Counter(result.errors).most_common(1))
            cost = f"{provider.calls - calls} calls, {time.monotonic() - start:.1f} s"
            print(f"{resource_type}: {cost} {error}", flush=True)


def _entries(path: Path) -> dict[str, Argument]:
    return corrected(path.stem, msgspec.json.decode(path.read_bytes(), type=Survey).entries)


main()

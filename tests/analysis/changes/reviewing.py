"""Run `diff` on many small cases at once, and write their code briefly."""

import json
import re
from collections import defaultdict

from tests.harness import tffacts, write_tree

ENGINES = ["terraform", "opentofu"]
COUNT = "count = var.n"
EACH = "for_each = var.keys"
PROTECTED = "lifecycle { prevent_destroy = true }"


def block(header, *lines):
    return "\n".join([f"{header} {{", *lines, "}\n"])


def resource(name, *lines):
    return block('resource "{}" "{}"'.format(*name.split(".")), *lines)


def call(name, *lines, source="./m"):
    return block(f'module "{name}"', f'source = "{source}"', *lines)


def moved(old, new):
    return block("moved", f"from = {old}", f"to = {new}")


def removed(address, destroy=None):
    lifecycle = [f"lifecycle {{ destroy = {destroy} }}"] if destroy else []
    return block("removed", f"from = {address}", *lifecycle)


def imported(address):
    return block("import", f"to = {address}", 'id = "x"')


def scan_cases(directory, side, cases):
    """Scan each case as a directory of one repo. Plain text is a case's `main.tf`."""
    files = {
        f"{name}/{path}": text
        for name, code in cases.items()
        for path, text in ({"main.tf": code} if isinstance(code, str) else code).items()
    }
    tree, facts = write_tree(directory / side, files), directory / f"{side}-facts"
    tffacts("scan", tree, "--repo", "acme/infra", "--out", facts, cwd=directory)
    return facts


def changes(directory, *arguments, engine="terraform"):
    config = directory / f"{engine}.toml"
    config.write_text(f'[diff]\nengine = "{engine}"\nstateful_types = ["own_*"]\n')
    done = tffacts(*arguments, "--format", "json", "--config", config, cwd=directory)
    return json.loads(done.stdout)["changes"]


def by_case(rows):
    found = defaultdict(list)
    for row in rows:
        found[row["module"].partition("/")[0]].append(row)
    return found


def review(directory, cases, engines=("terraform",)):
    """Give each case's changes by engine and name. A case starts with its old and new code."""
    names = {re.sub(r"\W+", "-", name): name for name in cases}
    sides = [
        scan_cases(directory, side, {slug: cases[name][n] for slug, name in names.items()})
        for n, side in enumerate(("old", "new"))
    ]
    found = {e: by_case(changes(directory, "diff", *sides, engine=e)) for e in engines}
    return {(e, name): found[e][slug] for e in engines for slug, name in names.items()}


def brief(rows):
    return sorted(f"{r['action']} {r['severity']} {r['address']}".rstrip() for r in rows)

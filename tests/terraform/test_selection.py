"""Real Terraform and tffacts judge the same generated constraints."""

import json
import os
import random
import re
import subprocess
import tempfile
from pathlib import Path

from scanner.terraform.constraints import newest_allowed, parse_constraint
from scanner.terraform.versions import parse_version
from tests.harness import program, write_tree
from tests.registry_server import cli_config, registry
from tests.terraform.test_constraints import ERROR, RELEASED, SELECTED

SIGNS = ["", "", "=", "!=", ">", ">=", "<", "<=", "~>", "~>"]
PRERELEASES = ["rc1", "rc.2", "rc.10", "beta", "1"]
MISTAKES = ["== 1.2", "^1", "*", "1.x", ">= 1 < 2", "~>", "=> 1", "1.2,", "V1.0.0", "1.0.0+"]
FAILURES = {
    "Invalid version constraint": ERROR,
    "Invalid required_version constraint": ERROR,
    "Module has no versions": None,
    "Unresolvable module version constraint": None,
    "Unsupported Terraform Core version": None,
}


def version_text(rng):
    numbers = ".".join(rng.choice("012") for _ in range(3))
    prerelease = f"-{rng.choice(PRERELEASES)}" if rng.random() < 0.25 else ""
    return numbers + prerelease + (f"+{rng.choice('xy')}" if rng.random() < 0.15 else "")


def version_list(rng):
    """Some versions come again with other build metadata, which makes a tie."""
    versions = [version_text(rng) for _ in range(rng.randint(1, 12))]
    versions += [f"{each.partition('+')[0]}+z" for each in versions if rng.random() < 0.2]
    return rng.sample(versions, len(versions))


def clause_text(rng, versions):
    version = rng.choice(versions) if rng.random() < 0.7 else version_text(rng)
    if rng.random() < 0.3:
        numbers, suffix = re.fullmatch(r"([0-9.]+)(.*)", version).groups()
        version = ".".join(numbers.split(".")[: rng.randint(1, 2)]) + rng.choice(["", "", suffix])
    prefix = "v" if rng.random() < 0.1 else ""
    return rng.choice(SIGNS) + rng.choice(["", "", " ", " ", "  "]) + prefix + version


def constraint_text(rng, versions):
    if rng.random() < 0.03:
        return rng.choice(MISTAKES)
    clauses = [clause_text(rng, versions) for _ in range(rng.choice([1, 1, 1, 2, 2, 3]))]
    return rng.choice([",", ", ", " , "]).join(clauses) + rng.choice(["", "", "", " "])


def generated_cases(seed, count):
    rng = random.Random(seed)
    lists = (version_list(rng) for _ in range(count))
    return [(constraint_text(rng, versions), versions) for versions in lists]


def run_get(blocks, env=None):
    """Give what `terraform get` prints, and the summary of each block's error by its number."""
    root = write_tree(tempfile.mkdtemp(dir="."), {f"{n}.tf": text for n, text in blocks.items()})
    command = [program("terraform"), "get", "-no-color"]
    env = {**os.environ, **(env or {})}
    done = subprocess.run(command, cwd=root, env=env, capture_output=True, text=True, timeout=100)
    found = re.findall(r"Error: (.*)\n\n +on (\d+)\.tf", done.stderr)
    errors = {int(number): summary for summary, number in found}
    if "Invalid version constraint" not in errors.values():
        return done.stdout, errors
    # One that can't be parsed stops Terraform before it judges the others.
    output, others = run_get({n: text for n, text in blocks.items() if n not in errors}, env)
    return output, errors | others


def terraform_selects(cases):
    """Give each call's version, None where no version fits, or ERROR for a bad constraint."""
    with registry({f"a/m{n}/aws": versions for n, (_, versions) in enumerate(cases)}) as server:
        host = server.host
        Path("cli.tfrc").write_text(cli_config(server))
        env = {"TF_CLI_CONFIG_FILE": os.path.abspath("cli.tfrc")}
        blocks = {
            n: f'module "m{n}" {{\nsource = "{host}/a/m{n}/aws"\nversion = "{text}"\n}}\n'
            for n, (text, _) in enumerate(cases)
        }
        output, errors = run_get(blocks, env)
    chosen = {int(n): version for version, n in re.findall(r" (\S+) for m(\d+)\.\.\.", output)}
    chosen |= {n: FAILURES[summary] for n, summary in errors.items()}
    return [chosen[n] for n in range(len(cases))]


def we_select(text, versions, dialect="module"):
    if (constraint := parse_constraint(text, dialect)) is None:
        return ERROR
    version = newest_allowed(constraint, map(parse_version, versions))
    return version and str(version)


def test_terraform_selects_the_same_modules():
    cases = [(text, RELEASED) for text, _, _ in SELECTED[1:]] + generated_cases(seed=1, count=600)
    theirs = terraform_selects(cases)
    pairs = zip(cases, theirs, strict=True)
    assert [(case, chosen) for case, chosen in pairs if we_select(*case) != chosen] == []
    assert {None, ERROR} < set(theirs)
    assert all(any(sign in (chosen or "") for chosen in theirs) for sign in "-+")


def test_terraform_judges_required_version_the_same():
    shown = subprocess.run([program("terraform"), "version", "-json"], capture_output=True)
    own = json.loads(shown.stdout)["terraform_version"]
    rng = random.Random(1)
    near = [own, own, f"{own}-rc1", f"{own}+x", "0.15.5", "1.0.0", "2.0.0"]
    texts = ["~> 0", "~> 1", f"v{own}", ">= 1.0.0-rc1"]
    texts += [constraint_text(rng, near) for _ in range(300)]
    blocks = {n: f'terraform {{ required_version = "{text}" }}' for n, text in enumerate(texts)}
    errors = run_get(blocks)[1]
    theirs = [FAILURES[errors[n]] if n in errors else own for n in blocks]
    assert theirs[:4] == [own, own, own, ERROR]
    pairs = zip(texts, theirs, strict=True)
    assert [pair for pair in pairs if we_select(pair[0], [own], "terraform") != pair[1]] == []

"""Real Terragrunt agrees on inputs, sources and backends, and on a plan."""

import json
import re
import subprocess

from scanner.expansion.masking import as_data
from scanner.expansion.terragrunt import settings
from scanner.expansion.terragrunt.detection import Finder
from scanner.expansion.terragrunt.run import TerragruntRepo
from scanner.expansion.terragrunt.sources import unit_source
from scanner.expansion.terragrunt.stacks import Stacks
from scanner.loader.packages import Package
from scanner.repos.worktree import WorkTree
from tests.expansion.real_plans import arguments, planned
from tests.expansion.running import values
from tests.expansion.terragrunt.running import CASES, expand, files_in
from tests.harness import checkout, program, scan


def terragrunt(directory, *args):
    options = ["--non-interactive", "--tf-path", program("terraform")] if args[0] == "run" else []
    command = [program("terragrunt"), args[0], *options, *args[1:]]
    done = subprocess.run(command, cwd=directory, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def their_backend(rendered):
    if state := rendered.get("remote_state"):
        return state["backend"], state["config"]
    for file in rendered["generate"].values():
        settings = dict(re.findall(r'(\w+) = "(.*)"', file["contents"]))
        return re.search(r'backend "(\w+)"', file["contents"])[1], settings
    return "", {}


def test_render_agrees(tmp_path):
    files = files_in(CASES.joinpath("rendered.txt").read_text())
    top = checkout(tmp_path, files)
    facts = {each["path"]: each for each in scan(top)["details"]["terragrunt_units"]}
    repo, ours = TerragruntRepo(Package(WorkTree(top), opentofu=False)), {}
    hcl_files = [name for name in files if name.endswith(".hcl")]
    for path, config in Finder(repo, Stacks(repo, None)).find(hcl_files).items():
        source, unit = unit_source(config), facts[path]
        backend = unit.get("backend", ""), unit.get("state", {}).get("settings", {})
        ours[path] = as_data(settings.inputs(config)), source and source.value, backend

    terragrunt(top / "live", "stack", "generate")
    (top / "catalog/units/db/terragrunt.hcl").unlink()  # Alone, it has no values.
    terragrunt(top, "render", "--all", "--json", "--write", "--filter", "!./catalog/**")
    theirs = {}
    for file in top.rglob("terragrunt.rendered.json"):
        rendered = json.loads(file.read_text())
        source = (rendered.get("terraform") or {}).get("source")
        path = file.parent.relative_to(top).as_posix()
        theirs[path] = rendered["inputs"] or {}, source, their_backend(rendered)
    assert len(theirs) == 11
    assert ours == theirs


def test_plan_agrees(tmp_path):
    top = checkout(tmp_path, files_in(CASES.joinpath("planned.txt").read_text()))
    ours = expand(top / "app")["app"]
    terragrunt(top / "net", "run", "--", "apply", "-auto-approve")
    terragrunt(top / "app", "run", "--", "plan", f"-out={top}/plan")
    theirs = planned(
        json.loads(terragrunt(top / "app", "run", "--", "show", "-json", top / "plan"))
    )
    assert len(theirs) == 5
    assert arguments(values(ours)) == arguments(theirs)
    assert ours["undecided"] == ours["problems"] == []

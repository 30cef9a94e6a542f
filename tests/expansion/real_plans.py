"""Plan with real Terraform. Run as a module, record the plan of each case in tests/data/plans."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.expansion.running import overlaid
from tests.harness import PROJECT, program, write_tree

PLANS = PROJECT / "tests" / "data" / "plans"


def run(root, *args, engine="terraform", check=True):
    env = {**os.environ, "CHECKPOINT_DISABLE": "1"}
    done = subprocess.run([program(engine), *args], cwd=root, env=env, capture_output=True)
    assert not (check and done.returncode), done.stderr.decode()
    return done


def real_plan(root, *flags, engine="terraform"):
    """Give what `show -json` writes, for a root that needs no more `init`."""
    run(root, "plan", "-input=false", "-lock=false", "-out=.plan", *flags, engine=engine)
    return json.loads(run(root, "show", "-json", ".plan", engine=engine).stdout)


def planned(plan):
    """Give each instance's attributes by its address, with the masks laid over them."""
    masked = ("after", "after_unknown", "after_sensitive")
    return {
        each["address"]: overlaid(*map(each["change"].get, masked))
        for each in plan.get("resource_changes", ())
    }


def arguments(instances):
    """Keep what the code can set on terraform_data. As text, `true` differs from 1."""
    return {
        address: json.dumps([each.get("input"), each.get("triggers_replace")], ensure_ascii=False)
        for address, each in instances.items()
    }


def as_one_root(cases, root):
    """Make each case the module `case_N`, so that one plan can judge many."""
    root = write_tree(root, {"main.tf": ""})
    records = []
    for number, case in enumerate(cases):
        name = f"case_{number}"
        write_tree(root / name, case.files)
        write_tree(root, {f"{name}.tf": f'module "{name}" {{ source = "./{name}" }}\n'})
        records.append({"Key": name, "Source": f"./{name}", "Dir": name})
        for call, source in re.findall(
            r'module "(.+)" {\s+source += "(.+)"', case.files["main.tf"]
        ):
            records.append({"Key": f"{name}.{call}", "Source": source, "Dir": f"{name}/{source}"})
    return write_tree(root, {".terraform/modules/modules.json": json.dumps({"Modules": records})})


def refused(cases, root):
    """Name the cases that don't plan. An error stops the stages after it, so this takes rounds."""
    root, found = as_one_root(cases, root), set()
    while (done := run(root, "plan", "-json", "-lock=false", check=False)).returncode:
        lines = (json.loads(line) for line in done.stdout.splitlines())
        errors = " ".join(str(line) for line in lines if line["@level"] == "error")
        numbers = set(re.findall(r"case_(\d+)", errors))
        assert numbers, errors
        for number in numbers:
            (root / f"case_{number}.tf").unlink()
            found.add(cases[int(number)].name)
    return found


def flags_of(case):
    """A case's FLAGS file holds options of `expand`, each with its value."""
    words = shlex.split((case / "FLAGS").read_text("utf-8")) if (case / "FLAGS").exists() else []
    return list(zip(words[::2], words[1::2], strict=True))


def _record(case):
    with tempfile.TemporaryDirectory() as scratch:
        root, flags = shutil.copytree(case, Path(scratch, "root")), flags_of(case)
        run(root, "init")
        if workspace := dict(flags).get("--workspace"):
            run(root, "workspace", "new", workspace)
        variables = [f"{flag[1:]}={value}" for flag, value in flags if flag != "--workspace"]
        found = arguments(planned(real_plan(root, *variables)))
    lines = "".join(f"{address}\t{each}\n" for address, each in found.items())
    (PLANS / f"{case.name}.tsv").write_text(lines, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    for name in sys.argv[1:] or sorted(each.name for each in PLANS.iterdir() if each.is_dir()):
        _record(PLANS / name)

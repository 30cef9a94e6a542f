"""Install as users do, from a wheel and from a git URL, and use it away from the checkout."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

from tests.harness import PROJECT, checkout, write_tree
from tests.registry_server import registry, releases_config
from tests.servers import refusing

ARCHIVE_CALL = 'module "a" { source = "s3::https://s3.amazonaws.com/modules/a-1.0.0.zip" }\n'


def pip(*args):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *args], check=True)


def create_environment(directory):
    """Make a clean environment, and go there."""
    venv.create(directory / "venv", symlinks=True)
    os.chdir(directory)


def install(requirement):
    pip("--python", "venv/bin/python", "install", "--no-compile", requirement)


def tffacts(line, codes=(0,), cwd="."):
    """Run the installed command from a shell, whose home is the environment's directory."""
    env = {"PATH": os.environ["PATH"], "HOME": os.getcwd()}
    command = f"{shlex.quote(os.path.abspath('venv/bin/tffacts'))} {line}"
    done = subprocess.run(
        ["bash", "-c", command], capture_output=True, encoding="utf-8", env=env, cwd=cwd
    )
    assert done.returncode in codes, f"tffacts {line}: {done.stderr}"
    return done


def check_data_files(wheel):
    packed = set(zipfile.ZipFile(wheel).namelist())
    dashboard = (PROJECT / "scanner/output/dashboard").rglob("*.*")
    wanted = {f"scanner/schemas/{path.name}" for path in PROJECT.glob("schemas/*.json")}
    wanted |= {path.relative_to(PROJECT).as_posix() for path in dashboard if path.suffix != ".pyc"}
    assert wanted <= packed, f"The wheel lacks {sorted(wanted - packed)}"


def check_commands():
    shutil.copytree(PROJECT / "docs/demo/acme", "repos")
    tffacts("scan repos/infra repos/live --out old")
    write_tree("repos/infra", {"added.tf": 'resource "aws_s3_bucket" "added" {}\n'})
    tffacts("scan repos/infra repos/live")
    tffacts("aggregate")
    assert "local/infra" in Path("metrics/report.html").read_text("utf-8")
    assert "local/infra" in tffacts("explain infra").stdout
    assert "aws_s3_bucket.added" in tffacts("diff old facts --all").stdout
    tffacts("validate facts metrics/metrics.json")


def check_readme():
    """Run each `tffacts` line of the README in ~/src/infra, where a database is being replaced."""
    infra = checkout(shutil.copytree(PROJECT / "docs/demo/acme/infra", "src/infra"), {})
    code = infra / "live/prod/main.tf"
    code.write_text(code.read_text("utf-8").replace('"postgres"', '"mysql"'), "utf-8")
    readme = (PROJECT / "README.md").read_text("utf-8")
    printed = {
        line.split()[0]: tffacts(line, cwd=infra).stdout
        for block in re.findall(r"(?ms)^```.*?^```", readme)
        for line in re.findall(r"(?m)^(?:\$ )?tffacts (.*)", block)
    }
    assert "would replace 1 resource" in printed["diff"]  # The replacement table is installed.
    assert "aws_db_instance" in printed["expand"] and "aws_db_instance" in printed["query"]


def check_missing_extras():
    write_tree("archives", {"main.tf": ARCHIVE_CALL})
    tffacts("scan archives --out archived")
    write_tree(".", {"terraform-provider-none": "#!/bin/sh\n"})
    Path("terraform-provider-none").chmod(0o755)
    with registry() as server, refusing() as scheduler:
        releases = releases_config(server.url, mirrors={"s3.amazonaws.com": server.url})
        write_tree(".", {"config.toml": f'github.api_url = "{server.url}"\n{releases}'})
        for library, line in {
            "duckdb": "query 'select 1'",
            "pyarrow": "aggregate --sink parquet",
            "boto3": "releases archived",
            "distributed": f"org acme --scheduler tcp://{scheduler}",
            "grpcio": "providers terraform-provider-none --as acme/none@1.0.0",
        }.items():
            said = tffacts(f"{line} --config config.toml", codes=(0, 3)).stderr
            assert f"pip install {library}" in " ".join(said.split()), said


def main():
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        pip("wheel", "--no-deps", "--wheel-dir", scratch, PROJECT)
        [wheel] = scratch.glob("*.whl")
        check_data_files(wheel)
        create_environment(scratch / "wheel")
        install(wheel)
        check_commands()
        check_missing_extras()
        install(f"{wheel}[query]")
        check_readme()
        create_environment(scratch / "git")
        install(f"tffacts[query] @ git+file://localhost{PROJECT}")
        check_commands()
        check_readme()
    print("tffacts works when installed from a wheel and from a git URL.")


if __name__ == "__main__":
    main()

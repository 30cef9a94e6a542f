"""Install as users do, from a wheel and from a git URL, and use it away from the checkout."""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

from tests.harness import PROJECT, write_tree
from tests.registry_server import registry, releases_config
from tests.servers import refusing

ARCHIVE_CALL = 'module "a" { source = "s3::https://s3.amazonaws.com/modules/a-1.0.0.zip" }\n'


def pip(*args):
    subprocess.run([sys.executable, "-m", "pip", "--quiet", *args], check=True)


def install(source, directory):
    """Make a clean environment with no extras, and go there."""
    venv.create(directory / "venv", symlinks=True)
    os.chdir(directory)
    pip("--python", "venv/bin/python", "install", "--no-compile", source)


def tffacts(line, codes=(0,)):
    env = {"PATH": os.environ["PATH"], "HOME": os.getcwd()}
    command = ["venv/bin/tffacts", *line.split()]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=env)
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


def check_missing_extras():
    write_tree("archives", {"main.tf": ARCHIVE_CALL})
    tffacts("scan archives --out archived")
    write_tree(".", {"terraform-provider-none": "#!/bin/sh\n"})
    Path("terraform-provider-none").chmod(0o755)
    with registry() as server, refusing() as scheduler:
        releases = releases_config(server.url, mirrors={"s3.amazonaws.com": server.url})
        write_tree(".", {"config.toml": f'github.api_url = "{server.url}"\n{releases}'})
        for library, line in {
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
        install(wheel, scratch / "wheel")
        check_commands()
        check_missing_extras()
        install(f"git+{PROJECT.as_uri()}", scratch / "git")
        check_commands()
    print("tffacts works when installed from a wheel and from a git URL.")


if __name__ == "__main__":
    main()

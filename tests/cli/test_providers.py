"""`tffacts providers`, on real providers and on programs that are none."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from scanner.lookups.providers.items import this_platform
from tests.harness import COMMAND, program, provider_mirror, tffacts, write_tree
from tests.schema import assert_valid

SNAPSHOT = Path("facts/meta/providers.json")
AWS = "registry.terraform.io/hashicorp/aws"
SCHEMA = json.dumps(
    {"format_version": "1.0", "provider_schemas": {AWS: {"resource_schemas": {"aws_a": {}}}}}
)
posix = pytest.mark.skipif(sys.platform == "win32", reason="The stand-ins are shell scripts.")


def recorded():
    return [each["version"] for each in json.loads(SNAPSHOT.read_bytes())["providers"]]


def stand_in(name, script, platform=None):
    directory = f"cache/example.com/acme/{name}/1.0.0/{platform or this_platform()}"
    path = write_tree(directory, {f"terraform-provider-{name}": f"#!/bin/sh\n{script}\n"})
    (path / f"terraform-provider-{name}").chmod(0o755)


def hanging():
    """It starts a child, and notes its environment and both process ids."""
    here = Path.cwd()
    return f"env > {here}/env; sleep 60 & echo $$ $! > {here}/p; mv {here}/p {here}/pids; wait"


def assert_nothing_is_left():
    environment = dict(line.split("=", 1) for line in Path("env").read_text().splitlines())
    assert "AWS_SECRET_ACCESS_KEY" not in environment
    assert not os.path.exists(environment["PLUGIN_UNIX_SOCKET_DIR"])
    for pid in Path("pids").read_text().split():
        if (status := Path("/proc", pid, "status")).exists():
            assert "zombie" in status.read_text()


def test_binaries_and_json_give_the_same_bytes(tmp_path):
    write_tree("root", {"main.tf": 'provider "random" {}\nprovider "helm" {}\n'})
    terraform = [program("terraform"), "-chdir=root"]
    subprocess.run([*terraform, "init", f"-plugin-dir={provider_mirror()}"], check=True)
    shown = subprocess.check_output([*terraform, "providers", "schema", "-json"], text=True)
    Path("root/schema.json").write_text(shown, encoding="utf-16")
    tffacts("providers", "root/schema.json", "--snapshots", "other")
    long = write_tree(tmp_path / ("long" * 30), {})
    tffacts("providers", "root/.terraform/providers", env={"TMPDIR": str(long)})
    assert SNAPSHOT.read_bytes() == Path("other/providers.json").read_bytes()
    snapshot = json.loads(SNAPSHOT.read_bytes())
    assert_valid(snapshot, "providers")
    helm, random = (each["resources"] for each in snapshot["providers"])
    assert "set_sensitive.value" in helm["helm_release"]["sensitive"]
    assert "set_wo" in helm["helm_release"]["write_only"]
    assert random["random_password"]["schema_version"] == 3


def test_versions_come_from_a_lock_or_a_flag_and_merge():
    write_tree(".", {"schema.json": SCHEMA})
    assert f"--as {AWS}@VERSION" in tffacts("providers", "schema.json").stderr
    assert recorded() == [""]
    tffacts("providers", "schema.json", "--as", "hashicorp/aws@10.0.0")
    write_tree(".", {".terraform.lock.hcl": f'provider "{AWS}" {{ version = "9.0.0" }}\n'})
    assert "was not used" in tffacts("providers", "schema.json", "--as", "aws@1.0.0").stderr
    assert recorded() == ["9.0.0", "10.0.0"]


@posix
def test_each_bad_item_fails_alone():
    stand_in("hangs", hanging())
    stand_in("crashes", "exit 7")
    stand_in("talks", "yes")
    stand_in("old", "echo '1|4|unix|s|netrpc'")
    stand_in("deaf", 'echo "1|5|unix|$HOME/s|grpc|"; exit 1')
    stand_in("foreign", "exit 9", platform="solaris_sparc")
    Path("cache/loop").symlink_to(".")
    files = {
        "tffacts.toml": "scan.timeout_seconds = 1",
        "schema.json": SCHEMA,
        "plan.json": '{"format_version": "1.2", "terraform_version": "1.9.0"}',
        f"cache/terraform-provider-a_1.0.0_{this_platform()}.zip": b"PK\3\4",
    }
    write_tree(".", files)
    paths = ("cache", "plan.json", "schema.json")
    done = tffacts("providers", *paths, "--as", "aws@5.0.0", env={"AWS_SECRET_ACCESS_KEY": "x"})
    reasons = ["zip", "code 7", "when asked", "in 1 seconds", "neither", "not a provider", "JSON"]
    for reason, line in zip(reasons, done.stderr.splitlines(), strict=True):
        assert reason in line
    assert recorded() == ["5.0.0"]
    assert_nothing_is_left()


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_provider(number):
    stand_in("hangs", hanging())
    with subprocess.Popen([*COMMAND, "providers", "cache"]) as command:
        while not Path("pids").exists() and command.poll() is None:
            time.sleep(0.02)
        command.send_signal(number)
        assert command.wait(20) == 130
    assert_nothing_is_left()


def test_exit_codes():
    write_tree(".", {"bad.json": "{", "loose": "#!/bin/sh", "lib/grpc.py": "raise ImportError"})
    assert "does not exist" in tffacts("providers", "bad.json", "missing", code=2).stderr
    assert "ADDRESS@VERSION" in tffacts("providers", "loose", "--as", "aws", code=2).stderr
    assert "--as" in tffacts("providers", "bad.json", "loose", code=3).stderr
    done = tffacts("providers", "loose", "--as", "a/b@1.0.0", code=3, env={"PYTHONPATH": "lib"})
    assert "pip install grpcio" in done.stderr
    assert not SNAPSHOT.exists()

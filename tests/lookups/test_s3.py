"""Archives in a real S3 server."""

import contextlib
import os
import subprocess

import pytest
import requests

from tests.harness import program, write_tree
from tests.lookups.modules import running as modules
from tests.lookups.running import releases, use
from tests.registry_server import registry
from tests.servers import eventually, refusing

USER, PASSWORD = "tester", "test-password"
SOURCE = "s3::https://s3-eu-west-1.amazonaws.com/modules/vpc/vpc-1.2.0.zip"
ADDRESS = "modules.s3.amazonaws.com/vpc/vpc-*.zip"


@pytest.fixture(scope="module")
def minio(tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("minio")
    with refusing() as host:
        command = [program("minio"), "server", "--quiet", "--address", host, tmp_path / "data"]
    env = {"MINIO_ROOT_USER": USER, "MINIO_ROOT_PASSWORD": PASSWORD}
    env |= {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "HOME": str(tmp_path)}

    def is_ready():
        assert process.poll() is None, "minio stopped."
        with contextlib.suppress(requests.ConnectionError):
            return requests.get(f"http://{host}/minio/health/cluster", timeout=10).ok
        return False

    with subprocess.Popen(command, env=os.environ | env) as process:
        try:
            eventually(is_ready)
            yield host
        finally:
            process.kill()


def test_versions_are_listed(minio):
    import boto3

    url = f"http://{minio}"
    keys = {"aws_access_key_id": USER, "aws_secret_access_key": PASSWORD}
    client = boto3.client("s3", "us-east-1", endpoint_url=url, **keys)
    client.create_bucket(Bucket="modules")
    names = ["vpc-1.10.0.zip", "vpc-1.2.0.zip", "vpc-9.0.0.zip.sig", "vpc-nat-8.0.0.zip"]
    for key in [*(f"vpc/{name}" for name in names), "db/v2.0.0/db.zip"]:
        client.put_object(Bucket="modules", Key=key, Body=b"")
    use(SOURCE, f"s3::{url}/modules/db/v1.0.0/db.zip", f"s3::{url}/missing/a-1.0.0.zip")
    settings = {"hosts": [minio], "mirrors": {"*.s3.amazonaws.com": url}}
    with registry() as server:
        assert "AccessDenied" in releases(server, **settings).found[ADDRESS]["error"]
        env = {name.upper(): value for name, value in keys.items()}
        found = releases(server, env=env, **settings).found
    assert found[ADDRESS]["versions"] == ["1.2.0", "1.10.0"]
    assert found[f"{minio}/modules/db/*/db.zip"]["versions"] == ["v2.0.0"]
    assert "NoSuchBucket" in found[f"{minio}/missing/a-*.zip"]["error"]


def test_archives_are_fetched(minio):
    import boto3

    url = f"http://{minio}"
    keys = {"aws_access_key_id": USER, "aws_secret_access_key": PASSWORD}
    client = boto3.client("s3", "us-east-1", endpoint_url=url, **keys)
    client.create_bucket(Bucket="packages")
    client.put_bucket_versioning(Bucket="packages", VersioningConfiguration={"Status": "Enabled"})

    def put(key, mark):
        content = modules.zipped(modules.package(mark))
        return client.put_object(Bucket="packages", Key=key, Body=content)["VersionId"]

    old = put("net.zip", "old")
    put("net.zip", "new")
    put("a b/net-1.2.0.zip", "1.2.0")
    modules.use(
        aws="packages.s3.eu-west-1.amazonaws.com/a%20b/net-1.2.0.zip//modules/sub",
        newest=f"s3::{url}/packages/net.zip",
        old=f"s3::{url}/packages/net.zip?version={old}",
        absent=f"s3::{url}/packages/absent.zip",
    )
    modules.configure(url, hosts=[minio], mirrors={"*.s3.amazonaws.com": url})
    done = modules.expand("--fetch", env={name.upper(): value for name, value in keys.items()})
    assert done.marks == {"aws": "1.2.0 sub", "newest": "new", "old": "old"}
    assert (done.versions["aws"], done.versions["old"]) == ("1.2.0", old)
    assert "NoSuchKey" in done.undecided["absent"]


def test_without_boto3_only_archives_fail_and_schema_1_asks_for_none(tmp_path):
    env = {"PYTHONPATH": str(write_tree(tmp_path / "lib", {"boto3.py": "raise ImportError"}))}
    with registry() as server:
        mirrors = {"s3.amazonaws.com": server.url}
        use(SOURCE, schema_version=1)
        assert ADDRESS not in releases(server, env=env, mirrors=mirrors).found
        use(SOURCE)
        done = releases(server, env=env, mirrors=mirrors)
    assert "pip install boto3" in done.found[ADDRESS]["error"]
    assert "2 reused, 1 failed" in done.out

"""`tffacts releases`: what is looked up, reused and kept."""

import time

import pytest

from tests import builders
from tests.harness import tffacts, write_tree
from tests.lookups.running import SNAPSHOT, call, releases, use
from tests.registry_server import DISCOVERY, registry
from tests.servers import refusing

PUBLIC = "registry.terraform.io"
VPC = f"{PUBLIC}/acme/vpc/aws"
VPC_PATH = "/v1/modules/acme/vpc/aws/versions"


@pytest.fixture
def server():
    modules = {"acme/vpc/aws": ["1.10.0", "latest", "1.9.0", "2.0.0-rc1"], "acme/db/aws": ["3.0.0"]}
    providers = {"hashicorp/aws": ["5.1.0", "4.0.0"], "acme/dns": ["0.1.0"]}
    with registry(modules, providers) as running:
        yield running


def at_hour(hour):
    return {"SOURCE_DATE_EPOCH": str(1_767_225_600 + hour * 3600)}


def test_everything_in_use_is_looked_up_once(server):
    sources = ["acme/vpc/aws", "Acme/VPC/aws//modules/nat", "./local", "https://a.test/a-1.0.0.zip"]
    locked = [{"address": "registry.opentofu.org/hashicorp/aws", "version": "4.0.0"}]
    declared = [("aws", ""), ("dns", "Acme/DNS"), ("terraform", ""), ("x", "${var.x}")]
    module = builders.module(
        ".",
        module_calls=[call(source) for source in sources],
        providers=[builders.provider(*each) for each in declared],
        details={"locked_providers": locked},
    )
    units = [{"path": "db", "module_call": call("acme/db/aws")}, {"path": "none"}]
    details = builders.DETAILS | {"terragrunt_units": units}
    builders.write_facts(builders.repo("acme/a", module, details=details))
    builders.write_facts(builders.repo("acme/b", module))
    done = releases(server)
    assert {address: each["versions"] for address, each in done.found.items()} == {
        VPC: ["1.9.0", "1.10.0", "2.0.0-rc1"],
        f"{PUBLIC}/acme/db/aws": ["3.0.0"],
        f"{PUBLIC}/acme/dns": ["0.1.0"],
        f"{PUBLIC}/hashicorp/aws": ["4.0.0", "5.1.0"],
        "registry.opentofu.org/hashicorp/aws": ["4.0.0", "5.1.0"],
        "terraform": ["1.9.8", "1.10.0"],
        "opentofu": ["1.8.5"],
    }
    paths = [request.path for request in server.seen]
    assert (len(paths), paths.count(DISCOVERY)) == (9, 2)
    assert (done.err, done.out) == ("", f"Releases: 7 looked up.\nWrote {SNAPSHOT}.\n")
    tffacts("validate", SNAPSHOT)


def test_answers_are_reused_then_stale_then_cured(server):
    use("acme/vpc/aws")
    first = releases(server, env=at_hour(0)).found[VPC]
    server.seen.clear()
    assert "3 reused" in releases(server, env=at_hour(11)).out
    assert not server.seen

    server.answers[VPC_PATH] = (500, {}, b"")
    done = releases(server, env=at_hour(12))
    error = f"{server.url} (the mirror of {PUBLIC}) answered 500."
    assert done.found[VPC] == first | {"error": error}
    assert f"{VPC} (still using the result from 2026-01-01)" in done.err

    server.answers.clear()
    done = releases(server, env=at_hour(13))
    assert "1 looked up, 2 reused" in done.out
    assert "error" not in done.found[VPC]
    assert "3 looked up" in releases(server, "--refresh", env=at_hour(13)).out


def test_an_unused_answer_is_kept_for_thirty_days(server):
    use("acme/vpc/aws")
    releases(server, env=at_hour(0))
    use()
    assert VPC in releases(server, env=at_hour(29 * 24)).found
    assert VPC not in releases(server, env=at_hour(30 * 24)).found


def test_a_bad_answer_fails_that_lookup_alone(server):
    cases = {
        "denied": ((401, {}, b""), "set TF_TOKEN_registry_terraform_io"),
        "gone": ((404, {}, b""), "404: not found"),
        "busy": ((429, {"Retry-After": "0"}, b""), "too many requests"),
        "slow": (lambda stream: time.sleep(4), "did not answer within 2 s"),
        "page": ((200, {}, b"<html>Sign in</html>"), "a web page"),
        "shape": ((200, {}, b'{"modules": 1}'), "instead of the expected JSON"),
        "empty": ((200, {}, b'{"modules": [{"versions": []}]}'), "no versions"),
        "none": ((200, {}, b'{"modules": []}'), "no versions"),
        "loop": ((302, {"Location": "versions"}, b""), "redirects more than"),
        "broken": ((302, {"Location": "http://["}, b""), "not a valid HTTP URL"),
    }
    for name, (answer, _) in cases.items():
        server.answers[f"/v1/modules/acme/{name}/aws/versions"] = answer
    use("acme/vpc/aws", *(f"acme/{name}/aws" for name in cases))
    done = releases(server, timeout_seconds=2)
    for name, (_, reason) in cases.items():
        entry = done.found[f"{PUBLIC}/acme/{name}/aws"]
        assert reason in entry["error"]
        assert not entry["checked_at"]
    assert "3 looked up, 10 failed" in done.out
    assert max(map(len, done.err.splitlines())) <= 80


def test_exit_3_when_every_lookup_fails(server):
    use("acme/vpc/aws")
    with refusing() as address:
        server.url = f"http://{address}"
        assert "Every lookup failed" in releases(server, code=3).err


def test_a_damaged_snapshot_is_rebuilt_and_a_newer_one_refused(server):
    use("acme/vpc/aws")
    write_tree(".", {SNAPSHOT: '{"schema_version": 1, "rel'})
    done = releases(server)
    assert "is damaged" in done.err
    assert VPC in done.found

    SNAPSHOT.write_text('{"schema_version": 99}')
    assert "Upgrade tffacts" in releases(server, code=2).err
    assert SNAPSHOT.read_text() == '{"schema_version": 99}'
    releases(server, "--snapshots", "elsewhere")
    assert (SNAPSHOT.parents[2] / "elsewhere/releases.json").exists()


def test_a_url_in_place_of_a_host_is_refused(server):
    use()
    assert "Leave out the scheme" in releases(server, hosts=["https://a.test"], code=2).err


def test_a_404_from_a_mirror_names_the_mirror_and_no_token(server):
    use("acme/absent/aws")
    error = releases(server).found[f"{PUBLIC}/acme/absent/aws"]["error"]
    assert error == (
        f"{server.url} (the mirror of {PUBLIC}) answered 404: not found. "
        "Check the address, and that the mirror has it."
    )

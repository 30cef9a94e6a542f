"""`diff --base` against real plans of the tls, random and local providers."""

from tests.analysis.changes.planning import RealRoot, diffed, foretold
from tests.analysis.changes.reviewing import moved, resource
from tests.analysis.changes.test_arguments import both, ignoring
from tests.harness import provider_mirror

CONFIG = """[diff.replaces]
random_id = ["byte_length", "keepers"]
tls_private_key = ["ecdsa_curve"]
tls_cert_request = ["private_key_pem", "subject"]
local_file = ["content"]
"""
KEY = resource("tls_private_key.k", 'algorithm = "ECDSA"', 'ecdsa_curve = "P256"')
REQUEST = resource(
    "tls_cert_request.r",
    "private_key_pem = tls_private_key.k.private_key_pem",
    'subject { common_name = "name" }',
)


def random(label, *lines):
    return resource(f"random_id.{label}", "byte_length = 4", *lines)


def file(content):
    return resource("local_file.f", 'filename = "${path.module}/out"', f"content = {content}")


CASES = {
    "new-key": both(KEY.replace("P256", "@") + REQUEST, "P256", "P384"),
    "nested": both(KEY + REQUEST.replace('"name"', '"@"'), *"ab"),
    "through-a-template": both(
        random("a", "keepers = { a = @ }") + file('"x${random_id.a.hex}"'), *"12"
    ),
    "respelled": both(
        random("a") + file("@"), '"x${random_id.a.hex}"', 'format("x%s", random_id.a.hex)'
    ),
    "as-text": both(random("a", "keepers = { a = @ }"), "1", '"1"'),
    "ignored-key": both(random("a", "keepers = { a = @ }", ignoring('keepers["a"]')), *"12"),
    "ignored-attribute": both(random("a", "keepers = { a = @ }", ignoring("keepers.a")), *"12"),
    "ignored-and-moved": (
        random("a", "keepers = { a = 1 }", ignoring("keepers")) + file("random_id.a.keepers.a"),
        random("b", "keepers = { a = 2 }", ignoring("keepers"))
        + file("random_id.b.keepers.a")
        + moved("random_id.a", "random_id.b"),
    ),
}


def test_instances_have_the_actions_of_the_plan(tmp_path):
    planned = RealRoot(tmp_path / "real", CASES, "terraform", provider_mirror()).plan(CASES)
    rows = diffed(tmp_path, CASES, CONFIG)
    assert {name: foretold(rows[name]) for name in CASES} == {name: planned[name] for name in CASES}
    assert planned["new-key"] == {
        ("replace", "tls_private_key.k"),
        ("replace", "tls_cert_request.r"),
    }

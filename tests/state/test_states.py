"""Reading states: old versions, encodings, directories, and files that must be refused."""

import io
import json
import struct
import zipfile
from random import Random

import pytest

from scanner.errors import InputError
from scanner.state.any_file import locate_state, read_state
from scanner.terraform.addresses import spell
from tests.harness import write_tree

SECRET = "hunter2-planted"


def v4(name="a", module="", **top):
    instance = {"attributes": {"password": SECRET}, "private": SECRET}
    resource = {"mode": "managed", "type": "t", "name": name, "instances": [instance]}
    return json.dumps(
        {"version": 4, "serial": 1, "resources": [resource | {"module": module}]} | top
    )


def saved(method=zipfile.ZIP_DEFLATED, **members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in ({"tfplan": b"\x08\x03"} | members).items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def claiming(data, size):
    """Change the size that a zip's directory gives for its last member."""
    at = data.rindex(b"PK\x01\x02") + 24
    return data[:at] + struct.pack("<I", size) + data[at + 4 :]


def read(directory, content):
    return read_state(write_tree(directory, {"file": content}) / "file")


def addresses(state):
    return [spell(each.address) for each in state.objects]


def with_mode(mode):
    """Give a resource in each kind of file."""
    resources = [{"mode": mode, "type": "t", "name": "a", "instances": [{}]}]
    shown = {"format_version": "1.0", "values": {"root_module": {"resources": resources}}}
    return {
        "state": v4(resources=resources),
        "saved plan": saved(tfstate=v4(resources=resources)),
        "shown state": json.dumps(shown),
        "shown plan": json.dumps({"format_version": "1.2", "prior_state": shown}),
    }


REFUSED = {
    **{f"mode in a {kind}": (file, "whose mode") for kind, file in with_mode(SECRET).items()},
    "cut short": (v4()[:-30], "is cut short"),
    "no bytes": ("", "is empty"),
    "text": (SECRET, "is not a state or a plan"),
    "other JSON": (json.dumps({SECRET: 1, "version": 3}), "is not a state or a plan"),
    "provider schemas": ('{"format_version": "1.0", "provider_schemas": {}}', "is not a state"),
    "bad JSON": (f'{{"version": {SECRET}}}', "is not valid JSON"),
    "newer": (v4(version=5), "is state version 5; this tffacts reads 1 to 4"),
    "newer shown": ('{"format_version": "2.0", "values": {}}', "is in JSON format 2"),
    "odd version": (v4(version=SECRET), "does not have the structure"),
    "odd resources": (v4(resources={SECRET: 1}), "does not have the structure"),
    "odd module": (v4(module=SECRET), "does not have the structure"),
    "endless module": (v4(module=".".join(["module.m"] * 101)), "does not have the structure"),
    "odd name": (v4(name=f"a {SECRET}"), "does not have the structure"),
    "half a character": (v4(module='module.m["\\ud800"]'), "does not have the structure"),
    "half a name": (v4(module="module.\\U0000d800"), "does not have the structure"),
    "not UTF-8": (v4("NAME").encode().replace(b"NAME", b"\xff"), "Fetch or write it again"),
    "deep": ('{"version": 4, "x": ' + "[" * 200_000, "does not have the structure"),
    "backend": (json.dumps({"version": 3, "backend": {"type": SECRET}}), "terraform state pull"),
    "other zip": (saved(**{SECRET: ""}), "not a saved plan"),
    "cut zip": (saved(tfstate=v4())[:-40], "damaged or cut short"),
    "bomb": (claiming(saved(tfstate=v4()), 2**31), "more than 1 GiB"),
    "lying size": (claiming(saved(tfstate=" " * 10**6), 9), "damaged or cut short"),
    "unbounded method": (saved(zipfile.ZIP_BZIP2, tfstate=v4()), "damaged or cut short"),
    "bad protobuf": (saved(tfplan=b"\x1a\x7f" + SECRET.encode(), tfstate=v4()), "damaged"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_bad_file_gets_a_message_that_quotes_none_of_it(tmp_path, case):
    content, cause = REFUSED[case]
    with pytest.raises(InputError, match=cause) as refusal:
        read(tmp_path, content)
    assert SECRET not in str(refusal.value)


@pytest.mark.parametrize("whole", [v4().encode(), saved(tfstate=v4())], ids=["state", "plan"])
def test_any_damaged_byte_is_read_or_refused(tmp_path, whole):
    random, refusals = Random(0), []
    for at in range(len(whole)):
        try:
            read(tmp_path, whole[:at] + random.randbytes(1) + whole[at + 1 :])
        except InputError as error:
            refusals.append(str(error))
    assert refusals
    assert SECRET not in "".join(refusals)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_encodings(tmp_path, encoding):
    assert addresses(read(tmp_path, v4("é").encode(encoding))) == ["t.é"]


@pytest.mark.parametrize("content", [v4(resources=[]), '{"format_version": "1.0"}'])
def test_a_state_may_hold_nothing(tmp_path, content):
    assert read(tmp_path, content).objects == []


@pytest.mark.parametrize("mode", ["managed", "data", "ephemeral", "list"])
def test_only_managed_resources_have_objects(tmp_path, mode):
    for content in with_mode(mode).values():
        assert addresses(read(tmp_path, content)) == (["t.a"] if mode == "managed" else [])


def test_odd_identity_is_dropped(tmp_path):
    state = read(tmp_path, v4(serial=SECRET, lineage=SECRET, terraform_version=f"1.0.0-{SECRET}"))
    assert (state.serial, state.lineage, state.terraform_version) == (None, None, None)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_old_versions(tmp_path, version):
    live = {"primary": {"id": SECRET, "attributes": {"password": SECRET}}}
    root = {"t.a": live, "t.b.1": {"primary": {"tainted": True}}, "data.t.c": live}
    modules = [
        {"path": ["root"], "resources": root},
        {"path": ["root", "m", "n"], "resources": {"t.d": {"primary": None, "deposed": [{}]}}},
    ]
    state = read(tmp_path, json.dumps({"version": version, "serial": 7, "modules": modules}))
    assert [(spell(address), *marks) for address, *marks in state.objects] == [
        ("t.a", False, False),
        ("t.b[1]", False, True),
        ("module.m.module.n.t.d", True, False),
    ]


def backend(kind, **config):
    return {
        ".terraform/terraform.tfstate": json.dumps({"backend": {"type": kind, "config": config}})
    }


STATES = {
    "terraform.tfstate": v4("default"),
    "terraform.tfstate.d/blue/terraform.tfstate": v4("blue"),
    "other.tfstate": v4("other"),
}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, "t.default"),
        ({".terraform/environment": "default"}, "t.default"),
        ({".terraform/environment": "blue\r\n"}, "t.blue"),
        (backend("local", path="other.tfstate"), "t.other"),
    ],
)
def test_a_directory_gives_its_selected_workspace(tmp_path, files, expected):
    assert addresses(read_state(locate_state(write_tree(tmp_path, STATES | files)))) == [expected]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (backend("s3", secret_key=SECRET), "remote backend. Run 'terraform state pull"),
        ({".terraform/environment": "green"}, "no state file for its selected workspace"),
        ({".terraform/environment": f"../{SECRET}"}, "does not hold a valid workspace name"),
    ],
)
def test_a_directory_without_a_local_state(tmp_path, files, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        locate_state(write_tree(tmp_path, STATES | files))
    assert SECRET not in str(refusal.value)

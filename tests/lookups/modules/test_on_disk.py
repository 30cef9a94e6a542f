"""Modules that need no fetching: replacements, and those that `terraform init` installed."""

import json
from pathlib import Path

import pytest

from scanner.errors import InputError
from tests.harness import checkout, tffacts, write_tree
from tests.lookups.modules.running import MAIN, calls, expand, expand_here, module, package, use

NET = "git::https://git.test/acme/net.git"


def install(*records):
    """Each is a key, a source, a version and the package's files."""
    for key, _, _, files in records:
        write_tree(f"root/.terraform/modules/{key}", files)
    listed = [
        {"Key": key, "Source": source, "Version": version, "Dir": f".terraform/modules/{key}"}
        for key, source, version, _ in records
    ]
    write_tree("root", {".terraform/modules/modules.json": json.dumps({"Modules": listed})})


def test_a_replacement_stands_for_every_spelling_and_version():
    write_tree("a=b", package("flag"))
    write_tree("configured", package("configured"))
    write_tree("mono", module("mono", "vpc/") | {"vpc/more.tf": calls(db="../db")})
    write_tree("mono", module("db", "db/"))
    checkout("ignoring", {"main.tf": MAIN, ".gitignore": "mark"})
    write_tree("ignoring", {"mark": "private"})
    Path("config.toml").write_text(
        f'[modules.replace]\n"{NET}" = "configured"\n"Acme/net/aws" = "configured"\n'
        '"github.com/acme/mono//vpc" = "mono/vpc"\n"acme/ignoring/aws" = "ignoring"\n'
    )
    use(
        scp="git@git.test:Acme/net.git//modules/sub?ref=main",
        installed=f"{NET}?ref=v1.0.0",
        registry=("registry.opentofu.org/acme/net/aws", "~> 1.0"),
        unit="tfr:///acme/net/aws//modules/sub?version=1.0.0",
        vpc="github.com/acme/mono/vpc?ref=v2",
        other="github.com/acme/mono//db",
        ignoring="acme/ignoring/aws",
    )
    install(("installed", f"{NET}?ref=v1.0.0", "", module("installed")))
    done = expand("--replace", f"{NET}?ref=v3=a=b")
    assert done.marks == {
        "scp": "flag sub",
        "installed": "flag",
        "vpc": "mono",
        "vpc.db": "db",
        "registry": "configured",
        "unit": "configured sub",
        "ignoring": None,
    }
    assert done.paths["vpc.db"] == ".terraform/modules/vpc/db"
    assert list(done.undecided) == ["other"] and set(done.versions.values()) == {"replaced"}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("acme/net/aws", "takes SOURCE=DIR"),
        ("acme/net/aws=absent", "absent is not a directory"),
        (f"{NET}?sshkey=hunter2", "what follows the last = is not a directory"),
        ("./net=root", "not a local path"),
    ],
)
def test_a_bad_replacement(given, message):
    use()
    with pytest.raises(InputError, match=message) as raised:
        expand_here(replace=[given])
    assert "hunter2" not in str(raised.value)


def test_a_repo_may_not_choose_a_replacement():
    Path("tffacts.toml").write_text('[modules.replace]\n"acme/net/aws" = "."\n')
    error = tffacts("expand", use(), code=2).stderr
    assert "names directories on this machine" in error and "pass it with --config" in error


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('"acme/net/aws" = 3', 'must be a directory, as in "acme/vpc/aws" = "../vpc"'),
        (f'"{NET}?ref=v1" = "absent"', "modules.replace: absent is not a directory"),
    ],
)
def test_a_bad_replacement_in_the_config(line, message):
    use()
    Path("config.toml").write_text(f"[modules.replace]\n{line}\n")
    with pytest.raises(InputError, match=message):
        expand_here()


def test_a_record_serves_only_while_it_fits_its_call():
    public = "registry.terraform.io/acme/net/aws"
    use(
        fits=("acme/net/aws", "~> 1.0"),
        branch=f"{NET}?ref=main&depth=1",
        oci="oci://reg.test/mods/net?tag=1.0.0",
        raised=("acme/net/aws", "~> 2.0"),
        other_ref=f"{NET}?ref=v2.0.0",
        other_query="https://files.test/get?archive=zip&id=2",
        linked="acme/net/aws",
        replaced="acme/outer/aws",
    )
    write_tree("outer", {"main.tf": calls(inner="acme/net/aws")})
    install(
        ("fits", public, "1.2.0", module("fits")),
        ("branch", f"{NET}?depth=1&ref=main", "", module("branch") | {".git/HEAD": ""}),
        ("oci", "oci://reg.test/mods/net?tag=1.0.0", "", module("oci")),
        ("raised", public, "1.2.0", module("stale")),
        ("other_ref", f"{NET}?ref=v1.0.0", "", module("stale")),
        ("other_query", "https://files.test/get?archive=zip&id=1", "", module("stale")),
        ("linked", public, "1.2.0", module("outside")),
        ("replaced.inner", public, "1.2.0", module("stale")),
    )
    link = Path("root/.terraform/modules/linked")
    link.symlink_to(link.rename("outside").absolute())
    done = expand_here(replace=["acme/outer/aws=outer"])
    assert done.marks == {name: name for name in ("fits", "branch", "oci")}
    assert (done.versions["fits"], done.versions["branch"]) == ("1.2.0", "main as installed")
    assert len(done.undecided) == 5 and not done.problems

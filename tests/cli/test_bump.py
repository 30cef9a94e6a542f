"""`bump`: what it edits, what it lists, how it chooses, and the diff that it prints."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from scanner.terraform.bumping import Stays, bump_constraint
from tests.harness import (
    COMMAND,
    checkout,
    commit,
    git,
    program,
    provider_mirror,
    tffacts,
    write_tree,
)

DB = "git::https://git.example.invalid/acme/db.git"
FETCH = ("--fetch", "--config", "hosts.toml")


def call(name="db", ref="@@", source=DB, more=""):
    return f'module "{name}" {{\n  source = "{source}?ref={ref}"\n{more}}}\n'


def unit(source):
    return f'terraform {{\n  source = "{source}"\n}}\n'


def requires(entry):
    return f"terraform {{\n  required_providers {{\n    {entry}\n  }}\n}}\n"


def filled(files, version):
    """`@@` marks each place that is to change."""
    as_bytes = {name: c if isinstance(c, bytes) else c.encode() for name, c in files.items()}
    return {name: content.replace(b"@@", version.encode()) for name, content in as_bytes.items()}


def contents(files, top="repo"):
    return {name: Path(top, name).read_bytes() for name in files}


def bumped(source, files, *args, old="1.2.0", new="1.10.0", to="1.10.0"):
    checkout("repo", filled(files, old))
    done = tffacts("bump", source, "repo", "--to", to, "--write", *args)
    assert contents(files) == filled(files, new)
    return done


def listed(done):
    groups = [group.strip().split("\n") for group in done.stderr.split("\n\n")[1:]]
    return {line.strip(): head for head, *lines in groups for line in lines if line[0] == " "}


def changed(top="repo"):
    return git(top, "diff", "--name-only").split()


EDITED = {
    "plain/main.tf": f"# {DB}?ref=1.2.0\n" + call() + call("v", "v@@&depth=1"),
    "plain/other.tf": call("other", "1.2.0", DB.replace("db", "db2")),
    "prefix/main.tf": call("a", "db/v@@", f"{DB}//sub") + call("b", "refs/tags/v@@"),
    "ssh/main.tofu": 'module "db" { source="git@git.example.invalid:acme/db.git?ref=@@" } # 1.2.0',
    "crlf/main.tf": "\ufeff" + (call() + call("é")).replace("\n", "\r\n"),
    "bom/main.tf": f'\ufeffmodule "db" {{ source = "{DB}?ref=@@" }}\n',
    "latin/main.tf": b"# caf\xe9\n" + call().encode(),
    'odd "näme"\t/a b.tf': call().rstrip(),
    "dressed/main.tf": f'module "db" {{\n  source = ( "{DB}?ref=@@" ) /* 1.2.0 */\n}}\n',
    "override/main.tf": call(),
    "override/override.tf": call(),
    "json/main.tf.json": f'{{"module": {{"db": {{"source": "{DB}?depth=1\\u0026ref=@@"}}}}}}',
    "live/a/terragrunt.hcl": unit(f"{DB}//sub?ref=v@@"),
    "live/base.hcl": f'locals {{\n  url = "{DB}"\n}}\n' + unit("${local.url}?ref=v@@"),
    "live/b/terragrunt.hcl": 'include "base" {\n  path = "../base.hcl"\n}\n',
    "stack/terragrunt.stack.hcl": f'unit "db" {{\n source = "{DB}//u?ref=@@"\n path = "db"\n}}\n',
    ".terraform/modules/x/main.tf": call(ref="1.2.0"),
    "vendor/main.tf": call(ref="1.2.0"),
}


def test_the_diff_and_the_write_change_only_the_version():
    write_tree(".", {"tffacts.toml": '[scan]\nignore_dirs = ["vendor"]\n'})
    checkout("repo", filled(EDITED, "1.2.0"))
    Path("repo/plain/main.tf").chmod(0o750)
    command = [*COMMAND, "bump", DB, "repo", "--to", "v1.10.0"]
    diff = subprocess.run(command, capture_output=True, check=True).stdout
    assert contents(EDITED) == filled(EDITED, "1.2.0")
    for flags, version in (((), "1.10.0"), (("--reverse",), "1.2.0")):
        subprocess.run(["git", "apply", *flags], input=diff, cwd="repo", check=True)
        assert contents(EDITED) == filled(EDITED, version)
    Path("repo/plain/main.tf").chmod(0o750)
    done = tffacts(
        "bump", DB, "repo", "--to", "1.10.0", "--write", "--limit", "99", errors="ignore"
    )
    assert contents(EDITED) == filled(EDITED, "1.10.0")
    assert Path("repo/plain/main.tf").stat().st_mode & 0o777 == 0o750
    assert "Changed 17 calls in 14 files" in done.stderr
    assert "could not check that 1.10.0 exists" in done.stderr
    again = tffacts("bump", DB, "repo", "--to", "1.10.0", "--write")
    assert (again.stdout, listed(again)) == ("", {})


def test_what_is_not_edited_is_listed_with_the_reason():
    computed = 'locals {\n  v = "1.2.0"\n}\n' + unit(f"{DB}?ref=${{local.v}}")
    generated = f'generate "db" {{\n  contents = <<EOT\n{call(ref="1.2.0")}EOT\n}}\n'
    cases = {
        "g/terragrunt.hcl:2": (generated, "generate block"),
        "none.tf:2": (f'module "none" {{\n  source = "{DB}"\n}}\n', "names no version"),
        "branch.tf:2": (call("branch", "main"), "a branch"),
        "commit.tf:2": (call("commit", "0123abcd"), "a commit"),
        "newer.tf:2": (call("newer", "2.0.0"), "newer version"),
        "u/terragrunt.hcl:5": (computed, "computed"),
        "broken.tf": (call("broken", "1.2.0") + "}", "syntax error"),
        "wide.tf": (call("wide", "1.2.0").encode("utf-16"), "UTF-16"),
    }
    files = {place.partition(":")[0]: text for place, (text, _) in cases.items()}
    write_tree(".", {"outside.tf": call(ref="1.2.0")})
    checkout("repo", files | {".gitignore": "local.tf\n", "main.tf": call(ref="1.2.0")})
    write_tree("repo", {"local.tf": call("local", "1.2.0")})
    Path("repo/link.tf").symlink_to("../outside.tf")
    reasons = listed(tffacts("bump", DB, "repo", "--to", "1.10.0", "--write"))
    expected = {place: why for place, (_, why) in cases.items()}
    expected |= {"local.tf:2": "git ignores", "link.tf": "outside the repo"}
    assert reasons.keys() == expected.keys()
    assert all(why in reasons[place] for place, why in expected.items())
    assert changed() == ["main.tf"]
    assert "1.2.0" in Path("outside.tf").read_text()


def test_registry_versions():
    source = 'module "vpc" {\n  source = "acme/vpc/aws"\n'
    files = {
        "a/main.tf": source + '  version = "= @@" # 1.2.0\n}\n',
        "b/main.tf": source + "}\n",
        "b/b_override.tf": 'module "vpc" {\n  version = "v@@"\n}\n',
        "c/terragrunt.hcl": unit("tfr:///acme/vpc/aws//sub?version=@@"),
        "d/main.tf": source + '  version = ">= 1.0"\n}\n',
    }
    assert listed(bumped("acme/vpc/aws", files)) == {}


def test_archives():
    url = "s3::https://s3.amazonaws.com/acme/vpc/%s/vpc-v%s.zip"
    files = {
        "a.tf": f'module "a" {{\n  source = "{url % ("@@", "@@")}"\n}}\n',
        "b.tf": f'module "b" {{\n  source = "{url % ("1.2.0", "1.2.0")}?checksum=md5:00"\n}}\n',
    }
    assert "checksum" in listed(bumped(url % ("1.0.0", "1.0.0"), files))["b.tf:2"]


def test_provider_constraints():
    lock = 'provider "registry.terraform.io/hashicorp/aws" {\n  version = "%s"\n}\n'
    files = {
        "open/main.tf": requires('aws = ">= 5.0"'),
        "open/.terraform.lock.hcl": lock % "5.1.0",
        "ahead/main.tf": requires('aws = ">= 5.0"'),
        "ahead/.terraform.lock.hcl": lock % "6.50.0",
        "a/main.tf": requires('aws = {\n source = "hashicorp/aws"\n version = "~> @@"\n}'),
        "a/.terraform.lock.hcl": lock % "5.1.0",
        "b/main.tf": requires('aws = "~>@@"') + 'provider "aws" {\n  version = "~> @@"\n}\n',
        "c/main.tf": requires('cloud = { "version" : "~> @@", source = "HashiCorp/aws" }'),
        "d/main.tf": requires('aws = { source = "acme/aws", version = "~> 5.1" }')
        + 'provider "aws" {\n  version = "~> 5.1"\n}\n',
        "e/main.tf.json": '{"terraform": [{"required_providers": '
        '{"aws": {"version": "~\\u003e @@"}}}]}',
    }
    done = bumped("hashicorp/aws", files, old="5.1", new="6.46", to="6.46.0")
    assert listed(done).keys() == {"a/.terraform.lock.hcl", "open/.terraform.lock.hcl"}
    assert "terraform init -upgrade" in listed(done)["a/.terraform.lock.hcl"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("5.1.0", "6.4.2"),
        ("= 5.1", "= 6.4.2"),
        ("~> 5", "~> 6"),
        ("~> 6.1", "~> 6.4"),
        ("~>5.1.0", "~>6.4.2"),
        (">= 4.0, < 6.0.0", ">= 4.0, < 7.0.0"),
        (">= 4.0,<5.5", ">= 4.0,<6.5"),
        ("<= 5.9.0", "<= 6.4.2"),
        ("~> 5.1, != 5.3.0", "~> 6.4, != 5.3.0"),
        ("~> 6.4", Stays.CURRENT),
        (">= 4.0, < 7", Stays.CURRENT),
        ("~> 6.5", Stays.NEWER),
        ("!= 6.4.2", Stays.EXCLUDED),
        ("latest", Stays.INVALID),
    ],
)
def test_a_constraint_keeps_its_style(old, new):
    assert bump_constraint(old, "6.4.2", "provider") == new


def test_waves_by_owner_limit_and_path():
    files = {f"{name}/main.tf": call(ref="1.2.0") for name in "abcd"}
    checkout("all/repo", files | {"CODEOWNERS": "* @acme/all\n/c/ @acme/one\n"})
    checkout("all/second", files)

    def wave(path, *args):
        done = tffacts("bump", DB, path, "--to", "1.3.0", "--write", *args)
        return [line[6:] for line in done.stdout.splitlines() if line.startswith("+++")]

    assert wave("all", "--owner", "One") == ["repo/c/main.tf"]
    assert wave("all/repo/b") == ["b/main.tf"]
    assert wave("all", "--limit", "3") == ["repo/a/main.tf", "repo/d/main.tf", "second/a/main.tf"]
    assert wave("all", "--limit", "1") == ["second/b/main.tf"]


def test_constraints_that_meet_in_a_root_go_in_one_wave():
    pin = requires('aws = "~> @@"')
    files = {
        "a/main.tf": pin + 'module "m" {\n  source = "../z"\n}\n',
        "b/main.tf": pin.replace("@@", "5.1"),
        "z/main.tf": pin,
    }
    bumped("aws", files, "--limit", "1", old="5.1", new="6.0", to="6.0.0")


def test_no_secret_or_control_character_is_printed():
    files = {
        "login.tf": call("a", source=DB.replace("//", "//me:hunter2secret@")),
        "space.tf": call("d", source=DB.replace("//", "//me:hunter2 secret@")),
        "u/terragrunt.hcl": unit(DB.replace("//", '//me:${get_env("T", "hunter2")}@') + "?ref=@@"),
        "near.tf": call("b", more='  name = "x"\n  password = "hunter2secret"\n'),
        "escape.tf": "# \x1b[2J\n" + call("c", more="  password = var.password\n"),
    }
    done = bumped(DB, files)
    assert "hunter2" not in done.stdout + done.stderr
    assert "\x1b" not in done.stdout + done.stderr
    assert done.stdout.count("+++") == 2
    assert "Left out of the diff" in listed(done)["login.tf:2"]


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere")
def test_a_file_that_cannot_be_written_loses_no_other_edit():
    checkout("repo", {f"{name}/main.tf": call(ref="1.2.0") for name in "abc"})
    Path("repo/b").chmod(0o555)
    done = tffacts("bump", DB, "repo", "--to", "1.3.0", "--write", code=3)
    Path("repo/b").chmod(0o755)
    assert changed() == ["a/main.tf", "c/main.tf"]
    assert "Permission denied" in listed(done)["b/main.tf"]


def test_a_version_that_the_snapshot_lacks_names_the_nearest():
    address, day = "git.example.invalid/acme/db", "2026-01-01T00:00:00Z"
    release = {"kind": "git", "address": address, "checked_at": day}
    release["versions"] = ["1.2.0", "v1.4.0"]
    snapshot = {"schema_version": 1, "generated_at": day, "releases": [release]}
    write_tree("facts/meta", {"releases.json": json.dumps(snapshot)})
    done = bumped(DB, {"main.tf": call()}, new="v1.4.0", to="1.4.0")
    assert "could not check" not in done.stderr
    wrong = tffacts("bump", DB, "repo", "--to", "1.5.0", "--write", code=2)
    assert "The nearest: 1.2.0, v1.4.0." in wrong.stderr


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ((DB, "--to", '1"'), "--to takes one version"),
        (("aws", "--to", "latest"), "is not a version"),
        (("./db", "--to", "1.0.0"), "SOURCE is"),
        ((DB, "absent", "--to", "1.0.0"), "does not exist"),
        ((DB, "--to", "v2", "--only", "unchanged"), "also the name of a file or directory"),
        ((DB, "--to", "1.0.0", "--owner", "nobody"), "owns nothing"),
    ],
)
def test_bad_input(args, message):
    Path("v2").mkdir()
    assert message in tffacts("bump", *args, code=2).stderr


def test_a_mistyped_source_names_the_one_in_use():
    checkout("repo", {"main.tf": call(ref="1.2.0")})
    done = tffacts("bump", DB.replace("acme", "acne"), "repo", "--to", "1.3.0")
    assert "Did you mean git.example.invalid/acme/db?" in done.stderr


@pytest.fixture
def released():
    """A module whose second release drops the variable `old`."""
    module = checkout("db", {"main.tf": 'variable "old" { default = 1 }\n'})
    git(module, "tag", "v1.0.0")
    commit(module, {"main.tf": 'variable "new" { default = 1 }\n'})
    git(module, "tag", "v2.0.0")
    git(module, "tag", "db/v3.0.0")
    url = "https://git.example.invalid/acme/db.git"
    git(module, "config", "--global", f"url.{module.resolve().as_uri()}.insteadOf", url)
    write_tree(".", {"hosts.toml": '[releases]\nhosts = ["git.example.invalid"]\n'})


def test_only_counts_everyone_who_uses_a_linked_file(released):
    files = {
        "safe/main.tf": call(ref="v1.0.0"),
        "breaks/main.tf": call(ref="v1.0.0", more="  old = 2\n"),
        "one/db.tf": call(ref="v1.0.0"),
        "two/override.tf": 'module "db" {\n  old = 2\n}\n',
    }
    checkout("repo", files)
    Path("repo/two/db.tf").symlink_to("../one/db.tf")
    flags = ("bump", DB, "repo", "--to", "2.0.0", "--write", *FETCH, "--only")
    assert "--only (breaks): 2 calls" in tffacts(*flags, "unchanged").stderr
    assert changed() == ["safe/main.tf"]
    assert "Changed 2 calls" in tffacts(*flags, "breaks").stderr
    assert Path("repo/two/db.tf").is_symlink()


def test_only_counts_every_unit_that_shares_an_include(released):
    def including(name, inputs):
        return f'include "base" {{\n  path = "../{name}.hcl"\n}}\ninputs = {{ {inputs} }}\n'

    main = 'variable "new" {\n  type    = number\n  default = 1\n}\n'
    commit(Path("db"), {"main.tf": main})
    git("db", "tag", "v2.1.0")
    files = {f"{name}.hcl": unit(f"{DB}?ref=v2.0.0") for name in ("safe", "mixed")}
    files["a/terragrunt.hcl"] = including("safe", "new = 2")
    files["b/terragrunt.hcl"] = including("mixed", "new = 2")
    files["c/terragrunt.hcl"] = including("mixed", 'new = "two"')
    checkout("repo", files)
    flags = ("bump", DB, "repo", "--to", "2.1.0", "--write", "--only", "unchanged")
    assert "not in the cache. Run with --fetch.\n" in tffacts(*flags, code=2).stderr
    assert "--only (breaks): 1 call" in tffacts(*flags, *FETCH).stderr
    assert changed() == ["safe.hcl"]


def test_fetch_changes_nothing_unless_the_server_has_the_version(released):
    text = f'locals {{\n  url = "{DB}"\n}}\n' + unit("${local.url}?ref=db/v2.0.0")
    checkout("repo", {"u/terragrunt.hcl": text})
    flags = ("bump", DB, "repo", "--write", "--to")
    assert "could not be listed" in tffacts(*flags, "3.0.0", "--fetch", code=3).stderr
    wrong = tffacts(*flags, "3.1.0", *FETCH, code=2).stderr
    assert "error: --to 3.1.0: " in wrong and "The nearest: db/v3.0.0." in wrong
    assert changed() == []
    assert "?ref=db/v3.0.0" in tffacts(*flags, "3.0.0", *FETCH).stdout


def test_only_for_a_provider_counts_every_root_above_a_constraint():
    pytest.importorskip("grpc")
    [random] = provider_mirror().glob("*/hashicorp/random/*")
    tffacts("providers", random.parent)
    pin = requires('random = "~> 1.0"') + 'resource "random_pet" "p" {}\n'
    caller = 'module "m" {\n  source = "../shared"\n}\n'
    files = {
        "safe/main.tf": pin,
        "shared/main.tf": pin,
        "one/main.tf": pin + caller,
        "two/main.tf": caller + 'resource "random_pet" "p" {\n  gone = 1\n}\n',
    }
    checkout("repo", files)
    done = tffacts("bump", "random", "repo", "--to", random.name, "--only", "unchanged", "--write")
    assert "--only (breaks): 2 constraints" in done.stderr
    assert changed() == ["safe/main.tf"]


def test_terraform_reads_the_edited_files(released):
    mirror = provider_mirror()
    [version] = {path.name for path in mirror.glob("*/hashicorp/random/*")}
    text = call(ref="v1.0.0", more="  new = 2\n") + requires('random = { version = "~> 1.0" }')
    write_tree("repo", {"main.tf": text.replace("\n", "\r\n")})
    tffacts("bump", DB, "repo", "--to", "2.0.0", "--write")
    tffacts("bump", "random", "repo", "--to", version, "--write")
    subprocess.run([program("terraform"), "init", f"-plugin-dir={mirror}"], cwd="repo", check=True)
    assert version in Path("repo/.terraform.lock.hcl").read_text()
    assert '"new"' in Path("repo/.terraform/modules/db/main.tf").read_text()

"""`tffacts explain`."""

import json
import re

from scanner.output.formats.document import Paragraph, code
from scanner.output.formats.markdown import render
from tests import builders as b
from tests.harness import tffacts, write_tree
from tests.schema import assert_valid


def monorepo():
    roots = [
        b.module(
            f"live/{n:02}",
            "root",
            backend="s3",
            module_calls=[b.call(f"example.com/m{n:02}", file=f"live/{n:02}/main.tf", line=4)],
            variables=[b.variable(f"v{n}", typed=False)],
        )
        for n in range(30)
    ]
    return b.repo("acme/infra", *roots)


def explained(*args):
    return json.loads(tffacts("explain", *args, "--format", "json").stdout)


def test_text_is_shortened_unless_all_is_asked_for():
    b.write_facts(monorepo())
    short = tffacts("explain", "acme/infra").stdout
    assert "20 more calls: --all lists them." in short
    assert "live/29" not in short
    assert max(map(len, short.splitlines())) <= 80
    full = tffacts("explain", "acme/infra", "--all").stdout
    assert "unpinned in live/29/main.tf:4" in full
    assert "var.v29" in full


def test_json_is_whole():
    b.write_facts(monorepo(), b.repo("acme/site", details=None))
    document = explained()
    assert_valid(document, "explain")
    infra, site = document["repos"]
    assert (infra["score"], len(infra["roots"]), len(infra["module_calls"])) == (40, 30, 30)
    pinned = {"name": "pinned", "status": "fail", "passed": 0, "total": 30, "weight": 30}
    assert infra["checks"][0].items() >= (pinned | {"gain": 30}).items()
    assert (site["score"], site["checks"], site["dirty"]) == (None, [], None)


def test_an_argument_is_facts_or_else_a_name():
    b.write_facts(monorepo(), b.repo("acme/data.json"))
    write_tree("infra", {"package.json": "{}"})
    for target in ("infra", "ACME/Infra", "facts/acme__infra.json"):
        assert [each["repo"] for each in explained(target)["repos"]] == ["acme/infra"]
    assert explained("acme/data.json")["repos"][0]["repo"] == "acme/data.json"
    assert "Did you mean acme/infra?" in tffacts("explain", "acme/infar", code=2).stderr
    assert "gone.json does not exist" in tffacts("explain", "gone.json", code=2).stderr


def test_text_from_repos_stays_text_and_no_color_is_obeyed():
    hostile = "[red]:smile:\x1b[2J\u202e\n"
    module = b.module(hostile, "root", diagnostics=[b.diagnostic(hostile, summary=hostile)])
    b.write_facts(b.repo("acme/infra", module, owners=[hostile]))
    terminal = {"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": ""}
    plain = tffacts("explain", env=terminal | {"NO_COLOR": "1"}).stdout
    assert plain.count(r"[red]:smile:\x1b[2J\u202e\n") == plain.count("[red]") > 5
    assert "\x1b" not in plain
    assert "\x1b[1macme/infra" in tffacts("explain", env=terminal).stdout


def s3_root(path, key, locking="on", **fields):
    state = {"settings": {"bucket": "acme-state", "key": key}, "locking": locking}
    details = {"root_reason": "backend", "state": state} | fields.pop("details", {})
    return b.module(path, "root", backend="s3", required_version=">= 1", details=details, **fields)


def local(address):
    return b.call(address, "local", pinned="", name=address.rpartition("/")[2])


def estate():
    vpc = "registry.terraform.io/acme/vpc/aws"
    prod_calls = [local("modules/a"), b.call(vpc, "registry", "1.0.0", "exact")]
    return b.repo(
        "acme/infra",
        s3_root("live/prod", "prod", module_calls=prod_calls),
        s3_root(
            "live/dev",
            "dev",
            "off",
            module_calls=[b.call(vpc, "registry", "2.0.0", "exact")],
            details={"owners": ["acme/Dev"]},
        ),
        b.module("modules/a", module_calls=[local("modules/b")]),
        b.module("modules/b", module_calls=[local("modules/a")]),
        details=b.DETAILS | {"skipped_dirs": ["examples"]},
    )


def test_the_first_screen_has_its_order():
    b.write_facts(estate())
    text = tffacts("explain").stdout
    marks = ["Commit 0123", "Skipped or", "state-unlocked", "Fix:", "s3: 2 roots, 1 unlocked"]
    positions = [text.index(mark) for mark in [*marks, "several versions", "If fixed"]]
    assert positions == sorted(positions)


def test_markdown_fits_a_comment_and_holds_no_live_text():
    hostile = "@everyone <img src=x> [a](https://example.com)"
    calls = [b.call(f"example.com/m{n}", name=f"m{n}") for n in range(2000)]
    b.write_facts(b.repo("acme/infra", b.module(".", module_calls=calls), owners=[hostile]))
    text = tffacts("explain", "--all", "--format", "markdown").stdout
    assert 10_000 < len(text) <= 65_536
    assert "If fixed" in text
    assert "Cut here" in text
    assert not re.search(r"@|(?<!\\)<|://", re.sub("`[^`]*`", "", text))


def test_code_beside_code_keeps_its_fence():
    assert render([Paragraph((code("a"), "`@team"))]) == "`a` `` `@team ``\n"


def test_a_file_that_was_not_read_is_named_as_unknown():
    warning = b.diagnostic("main.tofu", "warning", line=0)
    b.write_facts(b.repo("acme/infra", b.module(".", diagnostics=[warning])))
    assert "1 file not read: main.tofu" in tffacts("explain").stdout


def test_module_gives_the_reason_the_tree_and_the_callers():
    b.write_facts(estate(), b.repo("acme/site"))
    [prod] = explained("--module", "./live/prod/")["repos"]
    assert (prod["focus"]["root_reason"], prod["findings"]) == ("backend", [])
    tree = [(each["depth"], each["expansion"]) for each in prod["focus"]["call_tree"]]
    assert tree == [(1, "below"), (2, "below"), (3, "cycle"), (1, "remote")]
    text = tffacts("explain", "infra", "--module", "modules/b").stdout
    assert "A child: it has no backend" in text
    assert "A change here affects 1 root: live/prod" in text
    for miss in ("live/prd", "prod"):
        assert "Did you mean live/prod?" in tffacts("explain", "--module", miss, code=2).stderr


def test_a_deep_tree_that_doubles_at_each_level_lists_each_call_once():
    modules = [b.module(f"m{n}", module_calls=[local(f"m{n + 1}")] * 2) for n in range(1500)]
    b.write_facts(b.repo("acme/infra", *modules))
    assert len(explained("--module", "m0")["repos"][0]["focus"]["call_tree"]) == 3000


def test_owner_selects_and_the_gate_follows():
    b.write_facts(estate())
    for spelling in ("@ACME/dev", "dev"):
        [repo] = explained("--owner", spelling)["repos"]
        assert [each["module"] for each in repo["findings"]] == ["live/dev"]
    assert "state-unlocked" in tffacts("explain", "--fail-on", "warning", code=1).stdout
    tffacts("explain", "--fail-on", "error")
    tffacts("explain", "--fail-on", "note", "--owner", "acme/platform")
    assert "Did you mean acme/Dev?" in tffacts("explain", "--owner", "acme/dve", code=2).stderr


def test_a_check_is_unknown_only_where_the_facts_cannot_settle_it():
    unread = b.module(
        ".", "root", module_calls=[b.call("${x}", "unknown")], diagnostics=[b.diagnostic("a.tf")]
    )
    b.write_facts(
        b.repo("acme/a", unread, details=None), b.repo("acme/b", unread, b.module("x", "root"))
    )
    first, second = explained()["repos"]
    statuses = [check["status"] for check in first["checks"]]
    assert statuses == ["unknown", "unknown", "pass", "pass", "pass", "fail"]
    assert (first["score"], second["checks"][1]["status"]) == (75, "fail")
    assert "These facts have no details" in tffacts("explain", "acme/a").stdout


def test_context_adds_what_crosses_repos_and_only_it_opens_other_files():
    read = {"name": "p", "backend": "s3", "settings": {"bucket": "acme-state", "key": "prod"}}
    calls = [
        b.call("github.com/acme/infra//modules/a"),
        b.call("github.com/other/infra//modules/a"),
        b.call("registry.terraform.io/acme/vpc/aws", "registry"),
    ]
    app = s3_root(".", "dev", module_calls=calls, details={"remote_states": [read]})
    vpc = b.repo("Acme/terraform-aws-vpc", b.module("."))
    b.write_facts(estate(), b.repo("acme/app", app), vpc)
    document = explained("infra", "terraform-aws-vpc", "--context")
    assert_valid(document, "explain")
    infra, vpc = document["repos"]
    shared = [each for each in infra["findings"] if each["rule"] == "state-shared"]
    assert [(each["repo"], each["module"]) for each in shared] == [("acme/infra", "live/dev")]
    assert [each["target"] for each in infra["context"]["state_readers"]] == ["live/prod"]
    assert [each["target"] for each in infra["context"]["module_callers"]] == ["modules/a"]
    assert [each["target"] for each in vpc["context"]["module_callers"]] == ["."] * 3
    write_tree("facts", {"acme__broken.json": "{"})
    [alone] = explained("acme/infra")["repos"]
    assert "state-shared" not in [each["rule"] for each in alone["findings"]]
    [missed] = [each for each in alone["not_checked"] if each["rule"] == "state-shared"]
    assert "--context" in missed["reason"]
    assert "acme__broken.json" in tffacts("explain", "acme/infra", "--context", code=2).stderr

"""`tffacts explain`."""

import json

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
    assert infra["checks"][0] == pinned | {"gain": 30}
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
    assert plain.count(r"[red]:smile:\x1b[2J\u202e\n") == 5
    assert "\x1b" not in plain
    assert "\x1b[1macme/infra" in tffacts("explain", env=terminal).stdout

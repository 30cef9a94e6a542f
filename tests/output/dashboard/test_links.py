"""Each forge's links, and the repos that get none."""

from tests.builders import DETAILS, call, module, repo, write_facts
from tests.harness import tffacts
from tests.output.dashboard.page import rows

COMMIT = repo("a/b")["commit"]
FILE = f"{COMMIT}/live/main.tf"
AZURE = (
    f"https://dev.azure.com/o/My%20Project/_git/r?path=/live/main.tf&version=GC{COMMIT}"
    "&line=7&lineEnd=8&lineStartColumn=1&lineEndColumn=1"
)
LINKS = {
    "https://GitHub.com/o/r.git/": f"https://github.com/o/r/blob/{FILE}#L7",
    "ssh://git@ssh.github.com:443/o/r.git": f"https://github.com/o/r/blob/{FILE}#L7",
    "git@git.example.com:o/r.git": f"https://git.example.com:8443/o/r/blob/{FILE}#L7",
    "git@gitlab.com:o/sub/r.git": f"https://gitlab.com/o/sub/r/-/blob/{FILE}#L7",
    "https://codeberg.org/o/r": f"https://codeberg.org/o/r/src/commit/{FILE}#L7",
    "https://lab.example.com/git/o/s/r.git": f"https://lab.example.com/git/o/s/r/-/blob/{FILE}#L7",
    "git@lab.example.com:o/s/r.git": f"https://lab.example.com/git/o/s/r/-/blob/{FILE}#L7",
    "https://lab.example.com/elsewhere/o/r.git": None,
    "http://git.example.com:3000/o/r.git": f"http://git.example.com:3000/o/r/src/commit/{FILE}#L7",
    "git@bitbucket.org:o/r.git": f"https://bitbucket.org/o/r/src/{FILE}#lines-7",
    "https://dev.azure.com/o/My%20Project/_git/r": AZURE,
    "git@ssh.dev.azure.com:v3/o/My%20Project/r": AZURE,
    "https://github.com.example.com/o/r": None,
    "https://github.com/o/r)[x](y": None,
    "javascript://github.com/o/r": None,
    "file:///srv/o/r": None,
    "": None,
}


def test_links_by_host(visit, tab, tmp_path):
    cases = [({"origin": origin}, url) for origin, url in LINKS.items()]
    cases += [
        ({"origin": "https://github.com/o/r", key: True}, None) for key in ("dirty", "partial")
    ]
    live = module("live", module_calls=[call("x", file="live/main.tf", line=7)])
    write_facts(
        *(repo(f"o/r{n:02}", live, details=DETAILS | case) for n, (case, _) in enumerate(cases))
    )
    (tmp_path / "c.toml").write_text(
        'github.api_url = "https://git.example.com:8443/api/v3"\n'
        'gitlab.api_url = "https://lab.example.com/git/api/v4"\n'
        'gitea.api_url = "http://git.example.com:3000"\n'
    )
    tffacts("aggregate", "--sink=html", "--config=c.toml")
    tab.goto(f"{(tmp_path / 'metrics/report.html').as_uri()}#view=calls")
    assert len(rows(tab)) == len(cases)
    urls = tab.locator("tbody tr").evaluate_all(
        "rows => rows.map((row) => row.querySelector('a.forge')?.href)"
    )
    assert urls == [url for _, url in cases]

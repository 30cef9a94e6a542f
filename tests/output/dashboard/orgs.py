"""The orgs that the dashboard is tested on, and a report of each."""

from tests.analysis.released import released, write_releases
from tests.builders import DETAILS, call, diagnostic, module, repo, run_report, write_facts
from tests.harness import checkout, git, tffacts

VPC = "github.com/acme/vpc"
HOSTILE = "</script><img src=//127.0.0.1:1/x onerror=alert(1)>\"'&amp;<!--"
CELLS = [
    "=1+1",
    " -2",
    "@acme/all #1 GH-2 :x:",
    "a|b\\|c",
    "[x](//y) *z* _z_ ~z~",
    "`a` ``b",
    "<b>",
]
ARGUMENT, KEY = "value-of-an-argument", "key-of-an-instance"

_HOUSE = """
    findings.ignore = [{ repo = "payments", rule = "state-unlocked", reason = "<b>Solo</b>" }]
    rules = [
      { name = "no-live", query = "select * from modules where module = 'live'" },
      { name = "tagged", query = "select * from instances where tags is null" },
    ]
"""
_SHOP = {
    "CODEOWNERS": "* @acme/platform\n/web/ @acme/web\n/data/ @acme/data @acme/web\n",
    "web/main.tf": f"""terraform {{
          backend "s3" {{}}
          required_providers {{
            aws = {{ source = "hashicorp/aws", version = "5.0.0" }}
          }}
        }}
        variable "queues" {{}}
        resource "aws_sqs_queue" "jobs" {{
          count = var.queues
          name  = "{ARGUMENT}"
        }}
        module "store" {{
          source   = "../modules/store"
          for_each = toset(["{KEY}"])
        }}
        module "vpc" {{ source = "{VPC}?ref=v2.0.0" }}
    """,
    "web/prod.tfvars": "queues = 3\n",
    "web/staging.tfvars": "queues = 1\n",
    "data/a (b)#.tf": f"""terraform {{
          backend "gcs" {{ bucket = "states" }}
        }}
        module "vpc" {{ source = "{VPC}" }}
        module "store" {{ source = "../modules/store" }}
    """,
    "modules/store/main.tf": f"""resource "aws_s3_bucket" "this" {{ count = 2 }}
        module "vpc" {{ source = "{VPC}?ref=v3.0.0" }}
    """,
    "snippets/main.tf": 'module "gone" { source = "./gone" }\n',
}


def _root(path, key, locking="on", **fields):
    state = {"settings": {"bucket": "states", "key": key}, "locking": locking}
    details = {"state": state, "locations": {"backend": "versions.tf:4"}}
    return module(path, "root", backend="s3", required_version="~> 1.9", details=details, **fields)


def _org(*, now):
    """Since the baseline, `infra` broke a file and `network` pinned its call."""
    pinned = call(VPC, version="v2.0.0", pinned="exact")
    broken = [diagnostic("prod/main.tf")] if now else []
    return [
        repo("acme/infra", _root("prod", "a", module_calls=[call(VPC)], diagnostics=broken)),
        repo(
            "acme/network",
            _root("prod", "b", module_calls=[pinned if now else call(VPC)]),
            details=DETAILS | {"origin": "https://github.com/acme/network"},
        ),
        repo(
            "acme/payments",
            _root("live", "a"),
            _root("test", "c", "off", module_calls=[call(VPC)]),
            owners=["acme/money"],
        ),
    ]


def _hostile():
    calls = [call(HOSTILE), call(HOSTILE, version=HOSTILE, pinned="exact", name="b")]
    calls += [call(text, name=f"c{n}", pinned="exact", version="1") for n, text in enumerate(CELLS)]
    odd = module(HOSTILE, module_calls=calls, diagnostics=[diagnostic(HOSTILE, summary=HOSTILE)])
    return repo("acme/odd", odd, owners=[HOSTILE, "__proto__", "a\x1b[31m\u202eb", "fourth"])


def _write_org(base):
    write_facts(*_org(now=False), directory=base / "old")
    write_facts(*_org(now=True), directory=base / "org")
    (base / "off.toml").write_text('[findings.severity]\nstate-shared = "off"\n')
    (base / "house.toml").write_text(_HOUSE)
    vpc = released("git", VPC, "v2.0.0 v2.1.0 v3.0.0", error="Timed out.")
    aws = released("provider", "registry.terraform.io/hashicorp/aws", "5.0.0 5.1.0")
    write_releases(vpc, aws, released("tool", "terraform", "1.9.0 2.0.0"), directory=base / "meta")


def _write_many(base):
    many = [repo(f"acme/r{n}", module(".", module_calls=[call(VPC)])) for n in range(120)]
    write_facts(_hostile(), *many, directory=base / "many")


def _write_gaps(base):
    write_facts(repo("acme/bare", module("."), details=None), directory=base / "gaps")
    (base / "gaps/acme__torn.json").write_text("{")
    run_report(base / "gaps/meta/run.acme.json", bare="cached", down="failed")


def _scan_shop(base):
    """A real scan, with instances, of a repo that three teams share."""
    shop = checkout(base / "src", _SHOP, origin="git@github.com:acme/shop.git")
    tffacts("scan", shop, "--values", "--out=shop", cwd=base)


_OPTIONS = {
    "org": ["org", "--baseline=old"],
    "off": ["org", "--config=off.toml"],
    "house": ["org", "--config=house.toml"],
    "known": ["org", "--snapshots=meta"],
    "many": ["many"],
    "gaps": ["gaps", "--skip-invalid"],
    "shop": ["shop", "org", "--snapshots=meta"],
}
_WRITERS = {"many": _write_many, "gaps": _write_gaps, "shop": _scan_shop}


class Reports:
    """Each is built when a test first asks for it."""

    def __init__(self, base):
        self._base = base
        _write_org(base)

    def path(self, name):
        path = self._base / "reports" / name / "report.html"
        if not path.exists():
            if name in _WRITERS:
                _WRITERS[name](self._base)
            options = [*_OPTIONS[name], "--sink=html", "--out", path.parent]
            tffacts("aggregate", *options, cwd=self._base)
        return path

    def shop_url(self, kind):
        commit = git(self._base / "src", "rev-parse", "HEAD")
        return f"https://github.com/acme/shop/{kind}/{commit}"

"""Invented repos of any size, the same for the same arguments."""

import json
import random
from pathlib import Path

from bench.measure import TFFACTS, run

ROOT = """terraform {{
  required_version = ">= 1.{minor}"
  backend "s3" {{
    bucket       = "acme-state"
    key          = "{repo}/{module}.tfstate"
    use_lockfile = {locked}
  }}
  required_providers {{
    aws = {{
      source  = "hashicorp/aws"
      version = "~> 5.{minor}"
    }}
  }}
}}
"""
UNIT = """
# Part {n} of the service.
variable "name_{n}" {{
  description = "What to call part {n}."
  type        = map(object({{ size = optional(number, {size}) }}))
  default     = {{}}
}}

module "part_{n}" {{
  source = "git::https://github.com/acme/module-{library}.git{ref}"
  name   = "${{var.name_{n}}}-${{terraform.workspace}}"
  zones  = ["a", "b", "c"]
}}

resource "aws_{type}" "part_{n}" {{
  for_each = {{ for key, each in var.name_{n} : key => each if each.size > {size} }}
  name     = format("%s-%d", each.key, each.value.size)
  tags     = merge(local.tags, {{ Part = "{n}" }})
  policy   = <<-EOT
    {{"Version": "2012-10-17", "Resource": "${{module.part_{n}.arn}}"}}
  EOT

  lifecycle {{
    ignore_changes = [tags]
  }}
}}

output "id_{n}" {{
  value = [for part in aws_{type}.part_{n} : part.id]
}}
"""
TYPES = ["s3_bucket", "sqs_queue", "iam_role", "db_instance", "sns_topic", "ecs_service"]


def repo_files(name: str, modules: int, units: int) -> dict[str, str]:
    """Each module is a root, with `units` times some 700 bytes in its main file."""
    rng = random.Random(name)
    files = {"CODEOWNERS": f"* @acme/team-{rng.randrange(40)}\n"}
    for module in range(modules):
        locked = rng.choice(["true", "true", "true", "false"])
        settings = ROOT.format(repo=name, module=module, minor=rng.randrange(9), locked=locked)
        files[f"m{module}/versions.tf"] = settings
        files[f"m{module}/main.tf"] = "".join(_unit(n, rng) for n in range(units))
    return files


def _unit(n: int, rng: random.Random) -> str:
    ref = rng.choice(["", "?ref=main", *(f"?ref=v1.{minor}.0" for minor in range(10))])
    size, library = rng.randrange(100), rng.randrange(60)
    return UNIT.format(n=n, size=size, library=library, ref=ref, type=rng.choice(TYPES))


def write_repos(directory: Path, repos: int, modules: int, units: int) -> list[Path]:
    roots = [directory / f"repo-{number}" for number in range(repos)]
    for root in roots:
        for name, text in repo_files(root.name, modules, units).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
    return roots


def write_facts(directory: Path, repos: int) -> Path:
    """Scan 100 repos of three modules, and copy their facts under new names and states."""
    samples = directory / "samples"
    run(*TFFACTS, "scan", *write_repos(directory / "src", 100, 3, 3), "--out", samples)
    texts = [(path, path.read_text(encoding="utf-8")) for path in sorted(samples.glob("*.json"))]
    facts = directory / "facts"
    facts.mkdir()
    for number in range(repos):
        path, text = texts[number % len(texts)]
        renamed = text.replace(path.stem.removeprefix("local__"), f"service-{number}")
        document = json.loads(renamed) | {"org": "acme", "repo": f"acme/service-{number}"}
        (facts / f"acme__service-{number}.json").write_text(json.dumps(document, indent=2))
    return facts

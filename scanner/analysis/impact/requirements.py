"""Find where a module's new version needs a Terraform or a provider that its caller rules out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from scanner.analysis.changes.model import Change
from scanner.analysis.changes.reporter import RootReporter
from scanner.analysis.impact.verdicts import CallSite
from scanner.analysis.repo.versions import locked_versions, provider_source
from scanner.facts.evaluated import EvaluatedRoot, Sides
from scanner.facts.model import Module
from scanner.terraform.constraints import Dialect, parse_constraint, satisfiable

_TERRAFORM = "Terraform"


def new_conflicts(
    root: RootReporter, sides: Sides, module: Module | None, site: CallSite
) -> Iterator[Change]:
    """Give what makes `terraform init` fail only now. `module` has the root's lock file."""
    before, after = _constraints(sides.old), _constraints(sides.new)
    for name, texts in after.items():
        if not (added := sorted(set(texts) - set(before[name]))):
            continue
        needs = f"the module needs {name} {', '.join(added)}"
        locks = locked_versions(module, name) if module else []
        if _can_all_hold(name, before[name]) and not _can_all_hold(name, texts):
            message = f"{needs}, which the caller's other constraints rule out."
            fix = f"Callers must allow that version of {name} first."
        elif locks and _allow(name, before[name], locks) and not _allow(name, texts, locks):
            message = f"{needs}, and the caller's lock file has another version."
            fix = "Callers must run `terraform init -upgrade`, and commit the lock file."
        else:
            continue
        yield root.change("invalid", "error", site.address, site.place, message, fix)


def _constraints(root: EvaluatedRoot | None) -> defaultdict[str, list[str]]:
    """Give those on Terraform and on each provider, from every module of a root."""
    found: defaultdict[str, list[str]] = defaultdict(list)
    for module in root.modules.values() if root else ():
        stated = [(provider_source(p.name, p.source), p.constraint) for p in module.providers]
        for name, text in ((_TERRAFORM, module.required_version), *stated):
            if text:
                found[name].append(text)
    return found


def _can_all_hold(name: str, texts: Sequence[str]) -> bool:
    dialect: Dialect = "terraform" if name == _TERRAFORM else "provider"
    return satisfiable(filter(None, (parse_constraint(text, dialect) for text in texts)))


def _allow(name: str, texts: Sequence[str], locks: Sequence[str]) -> bool:
    return any(_can_all_hold(name, [*texts, version]) for version in locks)

"""Changes to the version of a module, a provider or Terraform, and how risky each is."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from scanner.analysis.changes.addresses.tree import details_of
from scanner.analysis.changes.model import Change
from scanner.analysis.changes.reporter import RootReporter
from scanner.analysis.repo.places import Place, path_in, place_at, place_of
from scanner.analysis.repo.versions import called_version, is_from_registry, provider_source
from scanner.facts.model import Module, ModuleCall
from scanner.terraform.addresses import Names
from scanner.terraform.constraints import Dialect, parse_constraint
from scanner.terraform.file_names import LOCK_FILE
from scanner.terraform.tags import parse_tag
from scanner.terraform.versions import Version, parse_version

_FIRMNESS = ("none", "range", "exact")
_READ_NOTES = "Read the release notes between these versions, and check the plan."


class _Span(NamedTuple):
    """The lowest version that a constraint names and allows, and the highest major it allows."""

    floor: Version
    top_major: float
    is_exact: bool = False


def call_upgrade(
    root: RootReporter, address: str, old: ModuleCall, new: ModuleCall
) -> Iterator[Change]:
    place = place_at(new)
    before, after = called_version(old), called_version(new)
    if old.address != new.address:
        if old.source_kind != "local" or new.source_kind != "local":
            message = f"Its source changes from {old.address} to {new.address}."
            fix = "Check in the plan that the new module keeps the same addresses inside."
            yield root.change("upgrade", "warning", address, place, message, fix, after or None)
    elif before != after:
        is_looser = {old.pinned, new.pinned} <= set(_FIRMNESS) and (
            _FIRMNESS.index(new.pinned) < _FIRMNESS.index(old.pinned)
        )
        risk = (
            "a looser version constraint" if is_looser else _risk(_call_span(old), _call_span(new))
        )
        yield _upgrade(root, address, place, new.address, before, after, risk)


def requirement_upgrades(
    root: RootReporter, at: Names, old: Module, new: Module
) -> Iterator[Change]:
    """Compare what one directory asks of Terraform and of its providers."""
    if old.required_version != new.required_version:
        versions = old.required_version, new.required_version
        risk = _constraint_risk(*versions, "terraform")
        address = ".".join((*at, "terraform"))
        yield _upgrade(root, address, place_of(new, "terraform"), "Terraform", *versions, risk)
    constraints = {provider_source(p.name, p.source): p.constraint for p in old.providers}
    for provider in new.providers:
        source, name = provider_source(provider.name, provider.source), provider.name
        if constraints.get(source, provider.constraint) != provider.constraint:
            versions = constraints[source], provider.constraint
            place = place_of(new, f"required_providers.{name}", f"provider.{name}", "terraform")
            address = ".".join((*at, f"provider.{name}"))
            risk = _constraint_risk(*versions, "provider")
            yield _upgrade(root, address, place, source, *versions, risk)


def lock_upgrades(root: RootReporter, old: Module, new: Module) -> Iterator[Change]:
    locked = {each.address: each.version for each in details_of(old).locked_providers}
    place = Place(path_in(new, LOCK_FILE))
    for each in details_of(new).locked_providers:
        if (before := locked.get(each.address, each.version)) != each.version:
            source = provider_source("", each.address)
            risk = _risk(_exactly(parse_version(before)), _exactly(parse_version(each.version)))
            address = f"provider.{source.rpartition('/')[2]}"
            yield _upgrade(
                root, address, place, f"The locked version of {source}", before, each.version, risk
            )


def _upgrade(
    root: RootReporter, address: str, place: Place, what: str, before: str, after: str, risk: str
) -> Change:
    message = f"{what} goes from {before or 'any version'} to {after or 'any version'}"
    if not risk:
        return root.change("upgrade", "note", address, place, f"{message}.", "", after or None)
    message += f", which is {risk}."
    return root.change("upgrade", "warning", address, place, message, _READ_NOTES, after or None)


def _constraint_risk(before: str, after: str, dialect: Dialect) -> str:
    if before and not after:
        return "a looser version constraint"
    return _risk(_constraint_span(before, dialect), _constraint_span(after, dialect))


def _risk(old: _Span | None, new: _Span | None) -> str:
    if old is None or new is None:
        return ""
    if new.floor.major > old.floor.major:
        return "a new major version"
    if new.floor < old.floor and (new.is_exact or new.top_major < old.top_major):
        return "a downgrade"
    is_looser = new.floor < old.floor or new.top_major > old.top_major
    return "a looser version constraint" if is_looser or (old.is_exact and not new.is_exact) else ""


def _call_span(call: ModuleCall) -> _Span | None:
    if is_from_registry(call):
        return _constraint_span(call.version, "module")
    tag = parse_tag(call.version)
    return _exactly(tag.version) if tag else None


def _exactly(version: Version | None) -> _Span | None:
    return _Span(version, version.major, is_exact=True) if version else None


def _constraint_span(text: str, dialect: Dialect) -> _Span | None:
    constraint = parse_constraint(text, dialect) if text else None
    if constraint is None:
        return None
    clauses = constraint.clauses
    if exact := next((each.version for each in clauses if each.operator == "="), None):
        return _exactly(exact)
    floor = max((each.version for each in clauses if each.operator[0] == ">"), default=Version(0))
    # `< 5.0.0` allows no 5.x release, but `< 5.2` does.
    ceilings = (
        each.version.major - (each.operator == "<" and each.version.release[1:] == (0, 0))
        for each in clauses
        if each.operator[0] == "<"
    )
    return _Span(floor, min(ceilings, default=math.inf))

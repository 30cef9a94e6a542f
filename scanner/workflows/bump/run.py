"""Find the pins, choose among them, check each file's edit, and write it if asked."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from scanner.analysis.bump import Bump, BumpLine, EditedFile
from scanner.analysis.impact.model import VERDICTS
from scanner.analysis.repo.teams import names_owner
from scanner.config.model import Config
from scanner.errors import InputError
from scanner.loader.editable import Splice, spliced
from scanner.loader.edits import Edit, RefusedEdit, check_edit, write_checked
from scanner.lookups.generic_host import is_generic
from scanner.suggestions import similar
from scanner.terraform.bumping import Stays
from scanner.terraform.named_source import NamedModule, names_provider
from scanner.terraform.sources import LOCAL_PREFIXES, alias_table
from scanner.workflows.bump.choosing import (
    is_owned,
    owners_in,
    tied_by_roots,
    worst_verdicts,
)
from scanner.workflows.bump.module_pins import ModulePins
from scanner.workflows.bump.new_version import NewVersionCheck
from scanner.workflows.bump.pins import Pin, User
from scanner.workflows.bump.provider_pins import provider_address, provider_pins, stale_locks
from scanner.workflows.bump.repo import EditableRepo, repos_under
from scanner.workflows.impact import module as impact
from scanner.workflows.impact.repos import Where

_NEARLY_ALIKE = 0.85
_LOCKED = "It locks an older version. Run 'terraform init -upgrade' there."


class BumpRequest(NamedTuple):
    source: str
    to: str
    path: Path
    facts: Path
    only: Sequence[str] = ()
    owner: str | None = None
    limit: int | None = None
    write: bool = False
    fetch: bool = False
    replace: Sequence[str] = ()


def bump(request: BumpRequest, config: Config, on_progress: impact.OnProgress) -> Bump:
    """Nothing is written until every repo is read and judged."""
    job = _Job(request, config, on_progress)
    found = [(repo, job.pins_in(repo)) for repo in repos_under(request.path, config)]
    is_confirmed = job.version.is_confirmed()
    if request.owner is not None:
        _require_owner(request.owner, [repo for repo, _ in found])
    planned = [(repo, pins, job.plan(repo, pins)) for repo, pins in found]
    files = [file for repo, pins, edits in planned for file in job.finish(repo, pins, edits)]
    is_used = any(pins for _, pins in found)
    return Bump(
        source=job.address,
        to=request.to,
        is_provider=job.is_provider,
        is_written=request.write,
        is_confirmed=is_confirmed,
        files=files,
        current=job.current,
        held_back=dict(job.held_back),
        listed=sorted(job.listed),
        refused=sorted(job.refused),
        similar=[] if is_used else _similar(job.address, [repo for repo, _ in found]),
    )


def _similar(address: str, repos: list[EditableRepo]) -> list[str]:
    """Hosts are not compared, as one host would make all its addresses look alike."""
    used = {call.address.partition("//")[0] for repo in repos for _, call in repo.view.calls()}
    modules = (module for repo in repos for module in repo.view.modules)
    used |= {provider_address(p.source or p.name) for module in modules for p in module.providers}
    return similar(
        address.partition("/")[2],
        used - {address},
        most=2,
        cutoff=_NEARLY_ALIKE,
        spellings=lambda each: [each.partition("/")[2]],
    )


def _require_owner(team: str, repos: list[EditableRepo]) -> None:
    owners = sorted({owner for repo in repos for owner in owners_in(repo)})
    if not any(names_owner(team, owner) for owner in owners):
        near = similar(team, owners, most=3) or owners[:3]
        raise InputError(
            f"--owner {team} owns nothing there. Owners there include: {', '.join(near)}."
        )


class _Planned(NamedTuple):
    edit: Edit
    pins: list[Pin]


class _Job:
    def __init__(
        self, request: BumpRequest, config: Config, on_progress: impact.OnProgress
    ) -> None:
        self._request, self._config, self._on_progress = request, config, on_progress
        self._module = NamedModule.of(request.source, alias_table(config.modules.aliases))
        self.is_provider = names_provider(request.source)
        self.address = (
            provider_address(request.source) if self.is_provider else self._module.address
        )
        if not self.address or request.source.startswith(LOCAL_PREFIXES):
            raise InputError(
                "SOURCE is a remote module's source, such as github.com/acme/vpc, "
                "or a provider's, such as hashicorp/aws."
            )
        self.version = NewVersionCheck(
            self.address, request.to, config, request.facts, request.fetch
        )
        if self.is_provider:
            self.version.require_number()
        elif request.only and os.path.lexists(request.to):  # `impact` would judge that instead.
            raise InputError(
                f"--to {request.to} is also the name of a file or directory here, so --only can't "
                "tell which you mean. Run from another directory, and give this one as PATH."
            )
        self._is_wave = bool(request.owner is not None or request.only or request.limit)
        self._room = request.limit
        self.current = 0
        self.held_back: Counter[str] = Counter()
        self.listed: set[BumpLine] = set()
        self.refused: set[BumpLine] = set()

    def pins_in(self, repo: EditableRepo) -> list[Pin]:
        """Give each pin under PATH once, at its real path, with all who use it."""
        if self._request.fetch and is_generic(self.address):
            self.version.note_backends(repo.view.facts)
        found: Iterable[Pin]
        if self.is_provider:
            found = list(provider_pins(repo, self.address, self._request.to))
            if found:
                self.version.note_provider()
        else:
            found = ModulePins(repo, self._module, self._request.to, self.version.tags_for)
        same = defaultdict(list)
        for pin in found:
            same[repo.real(pin.path), pin.line, pin.outcome].append(pin)
        pins = [
            Pin(path, line, tuple(sorted({user for pin in copies for user in pin.users})), outcome)
            for (path, line, outcome), copies in same.items()
            if any(map(repo.is_in_scope, [path, *(pin.path for pin in copies)]))
        ]
        unread = (each for each in repo.unread.items() if repo.is_in_scope(each[0]))
        self.listed.update(BumpLine(repo.shown(path), 0, why) for path, why in unread)
        repo.contents = {pin.path: repo.contents[pin.path] for pin in pins}
        return sorted(pins, key=lambda pin: (pin.path, pin.line))

    def plan(self, repo: EditableRepo, pins: list[Pin]) -> list[_Planned]:
        wanted, team = [], self._request.owner
        self.current += sum(pin.outcome is Stays.CURRENT for pin in pins)
        changing = [pin for pin in pins if isinstance(pin.outcome, Splice)]
        others = [pin for pin in pins if not isinstance(pin.outcome, Splice)]
        if self.is_provider and self._is_wave:
            changing = tied_by_roots(repo, changing)
        for pin in changing + [pin for pin in others if pin.outcome is not Stays.CURRENT]:
            if team is not None and not all(is_owned(repo, user, team) for user in pin.users):
                self.held_back["--owner"] += 1
            elif why := _why_not(repo, pin):
                self.listed.add(BumpLine(repo.shown(pin.path), pin.line, why))
            else:
                wanted.append(pin)
        if wanted and self._request.only and self._room != 0:
            wanted = self._with_verdict(repo, wanted)
        return self._checked(repo, wanted)

    def _with_verdict(self, repo: EditableRepo, pins: list[Pin]) -> list[Pin]:
        given = self._request
        where = Where([str(repo.top)], given.facts)
        request = impact.ImpactRequest(given.source, given.to, where, given.fetch, given.replace)
        try:
            verdicts = worst_verdicts(repo, request, self._config, self._on_progress)
        except InputError:
            if self.is_provider or given.fetch or self.version.is_cached():
                raise
            raise InputError(
                f"--only needs the code of {self.address} at {given.to}, which is not in the "
                "cache. Run with --fetch."
            ) from None
        kept = []
        for pin in pins:
            worst = min((verdicts.get(user, "unknown") for user in pin.users), key=VERDICTS.index)
            if worst in given.only:
                kept.append(pin)
            else:
                self.held_back[f"--only ({worst})"] += 1
        return kept

    def _checked(self, repo: EditableRepo, pins: list[Pin]) -> list[_Planned]:
        """A refused file doesn't count towards the limit, or it would block every later run."""
        passed: set[Edit] = set()
        while True:
            wave, calls = _first(pins, self._room)
            planned, refused = _by_file(repo, wave), set()
            for done, (edit, _) in enumerate(planned, 1):
                try:
                    if edit not in passed:
                        check_edit(edit)
                    passed.add(edit)
                except RefusedEdit as error:
                    self.refused.add(BumpLine(repo.shown(edit.path), 0, error.reason))
                    refused.add(edit.path)
                self._on_progress(done, len(planned))
            if not refused:
                break
            pins = [pin for pin in pins if pin.path not in refused]
        if self._room is not None:
            self._room -= calls
            self.held_back += Counter({"--limit": len(pins) - len(wave)})
        return planned

    def finish(
        self, repo: EditableRepo, found: list[Pin], planned: list[_Planned]
    ) -> list[EditedFile]:
        """A lock file also holds back a constraint that needs no change. A wave names its own."""
        allowing = [pin for pin in found if pin.outcome is Stays.CURRENT and not self._is_wave]
        files, directories = [], {user.directory for pin in allowing for user in pin.users}
        for edit, pins in planned:
            path = repo.shown(edit.path)
            try:
                if self._request.write:
                    write_checked(repo.top, [edit])
            except RefusedEdit as error:
                self.refused.add(BumpLine(path, 0, error.reason))
                continue
            files.append(EditedFile(path, edit.before or b"", edit.after, [p.line for p in pins]))
            directories |= {user.directory for pin in pins for user in pin.users}
        if self.is_provider and directories:
            locks = stale_locks(repo, self.address, self._request.to, directories)
            self.listed.update(BumpLine(repo.shown(path), 0, _LOCKED) for path in locks)
        return files


def _why_not(repo: EditableRepo, pin: Pin) -> str:
    if isinstance(pin.outcome, Splice):
        return repo.why_closed(pin.path)
    return pin.outcome.value if isinstance(pin.outcome, Stays) else pin.outcome


def _first(pins: list[Pin], limit: int | None) -> tuple[list[Pin], int]:
    """Give the pins of the first calls, and how many those are. An override goes with its call."""
    calls: dict[User, None] = dict.fromkeys(pin.users[0] for pin in pins)
    taken = set(list(calls)[:limit])
    return [pin for pin in pins if pin.users[0] in taken], len(taken)


def _by_file(repo: EditableRepo, pins: list[Pin]) -> list[_Planned]:
    by_path = defaultdict(list)
    for pin in pins:
        by_path[pin.path].append(pin)
    planned = []
    for path, own in by_path.items():
        splices = [pin.outcome for pin in own if isinstance(pin.outcome, Splice)]
        planned.append(_Planned(spliced(path, repo.contents[path], splices), own))
    return planned

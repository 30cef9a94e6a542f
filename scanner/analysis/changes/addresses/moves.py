"""Apply `moved` blocks to objects, as Terraform does before it plans."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from scanner.analysis.changes.addresses.move_order import in_apply_order
from scanner.analysis.changes.addresses.objects import ManagedObject, index_of, must_share_instance
from scanner.analysis.changes.addresses.statements import Moved
from scanner.terraform.addresses import ANY_KEY, Address, Keys, Step, names_of, repetition_of


class Mover:
    """Moves objects in an index. `applied` are the old code's moves, which have already run."""

    def __init__(self, objects: Iterable[ManagedObject], applied: Collection[Moved] = ()) -> None:
        self.index = index_of(objects)
        self.used: list[Moved] = []
        """The moves that matched an object."""
        self._applied_here = {(move.prefix, move.old, move.new) for move in applied}
        self._applied_anywhere = {(move.directory, move.old, move.new) for move in applied}

    def apply(self, moves: Sequence[Moved]) -> None:
        for move in in_apply_order(moves):
            if matched := self._matches(move):
                self.used.append(move)
                self._move(matched, move)

    def _add(self, found: ManagedObject) -> None:
        self.index.add(found.address, found)

    def _matches(self, move: Moved) -> list[ManagedObject]:
        source = move.source
        is_already_applied = (move.prefix, move.old, move.new) in self._applied_here
        candidates = [
            each for each in self.index.within(source) if each.has_moved or not is_already_applied
        ]
        matched = [each for each in candidates if _matches_whole(source, each.address)]
        # A key in a new `moved` block is evidence that the state has that instance. A key in a
        # block that has already run only shows that the state once had it.
        is_new = (
            not is_already_applied
            and (move.directory, move.old, move.new) not in self._applied_anywhere
        )
        trusts_keys = is_new and not matched
        for each in candidates:
            if not _matches_whole(source, each.address) and _can_split(each, source, trusts_keys):
                matched.append(self._split(each, source))
        if is_new and not matched:
            for call in list(self.index.above(source)):
                if _can_split(call, source, True):
                    matched.append(self._take_from_opaque_call(self._split(call, source), source))
        return matched

    def _split(self, whole: ManagedObject, pattern: Address) -> ManagedObject:
        """Narrow an object to the instance that `pattern` names, and keep the rest beside it."""
        self.index.remove(whole.address, whole)
        for index, (wanted, (name, key)) in enumerate(zip(pattern, whole.address, strict=False)):
            if wanted.key != ANY_KEY and isinstance(key, Keys):
                before, after = whole.address[:index], whole.address[index + 1 :]
                if isinstance(wanted.key, int | str):
                    rest = Step(name, key._replace(taken=key.taken | {wanted.key}))
                    self._add(replace(whole, address=(*before, rest, *after)))
                whole.address = (*before, wanted, *after)
        self._add(whole)
        return whole

    def _take_from_opaque_call(self, call: ManagedObject, pattern: Address) -> ManagedObject:
        """A move names something inside a module that was not read. Assume that it is there."""
        inside = pattern[len(call.address) :]
        call.may_be_emptied = True
        taken = ManagedObject(call.block + names_of(inside), call.address + inside, call.has_moved)
        self._add(taken)
        return taken

    def _move(self, matched: list[ManagedObject], move: Moved) -> None:
        for each in matched:
            self.index.remove(each.address, each)
        arrivals = [(each, _destination(each.address, move)) for each in matched]
        taken_targets = [self._is_taken(address, move) for _, address in arrivals]
        for (each, address), is_taken in zip(arrivals, taken_targets, strict=True):
            if is_taken:
                each.was_blocked = True
            else:
                each.address, each.has_moved = address, True
            self._add(each)

    def _is_taken(self, address: Address, move: Moved) -> bool:
        """Whether another object is already at a move's target.

        Terraform checks a module call for each module instance, and a resource for all its
        instances together.
        """
        if move.is_of_calls:
            place = address if address[-1].is_call else address[:-1]
            holders = self.index.owned_by(place)
        elif move.is_of_instances:
            place, holders = address, self.index.at(address)
        else:
            place = address[:-1]
            holders = self.index.at((*place, Step(address[-1].name, ANY_KEY)))
        return any(must_share_instance(place, each.address) and each.is_certain for each in holders)


def _matches_whole(pattern: Address, address: Address) -> bool:
    return all(a.key in (ANY_KEY, b.key) for a, b in zip(pattern, address, strict=False))


def _can_split(whole: ManagedObject, pattern: Address, trusts_keys: bool) -> bool:
    for (_, wanted), (_, key) in zip(pattern, whole.address, strict=False):
        if wanted in (ANY_KEY, key):
            continue
        if not isinstance(key, Keys) or wanted in key.taken or not (trusts_keys or wanted == 0):
            return False
        if key.repetition not in (None, repetition_of(wanted)):
            return False
    return True


def _destination(address: Address, move: Moved) -> Address:
    start, end = len(move.prefix), len(move.prefix) + len(move.old)
    last = move.new[-1] if move.is_of_instances else Step(move.new[-1].name, address[end - 1].key)
    return (*address[:start], *move.new[:-1], last, *address[end:])

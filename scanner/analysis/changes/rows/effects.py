"""The changes that one root's addresses imply, against its old code or against a real state."""

from collections.abc import Iterator, Sequence
from graphlib import CycleError
from itertools import groupby

import msgspec

from scanner.analysis.changes.addresses.move_order import in_apply_order
from scanner.analysis.changes.addresses.objects import ManagedObject, must_share_instance
from scanner.analysis.changes.addresses.plan import AddressPlan, Fate, ObjectOutcome, forgets, plan
from scanner.analysis.changes.addresses.statements import Moved, Statements, statements_of
from scanner.analysis.changes.addresses.tree import BlockTree, DeclaredBlock
from scanner.analysis.changes.addresses.validity import Rejection, rejections
from scanner.analysis.changes.fixes.block_fixes import Remedies, find_remedies
from scanner.analysis.changes.model import Change
from scanner.analysis.changes.reporter import RootReporter
from scanner.analysis.changes.rows.destroys import describe_loss
from scanner.analysis.repo.places import Place
from scanner.terraform.addresses import Address, Names, Step, names_of, resource_type, spell

_NO_STATEMENTS = Statements([], [], [])


class Effects:
    """Plans a root by its addresses, and words the result as changes.

    With no `old` tree, `objects` come from a real state, or are empty because the root is new.
    """

    def __init__(
        self,
        root: RootReporter,
        objects: Sequence[ManagedObject],
        old: BlockTree | None,
        new: BlockTree,
    ) -> None:
        self._root, self._objects, self._old, self._new = root, objects, old, new
        self._before = statements_of(old) if old else _NO_STATEMENTS
        self.statements = statements_of(new)
        earlier = rejections(old, self._before, root.engine) if old else []
        self._known = {(each.address, each.message) for each in earlier}
        self._sources = {names_of(move.source) for move in self.statements.moves}
        self._rejected = self._rejections(self.statements)
        self.plan = None if self._rejected else self._plan(objects, self.statements)

    def changes(self) -> list[Change]:
        """If Terraform would reject a block, it makes no plan, so only the rejections are given."""
        if self.plan is None:
            return [
                self._root.change(
                    "invalid",
                    "error",
                    spell(each.address),
                    each.statement.place,
                    each.message,
                    each.fix,
                )
                for each in self._rejected
            ]
        remedies = find_remedies(
            self._objects, self.plan, self._new, self._old, self.statements.moves, self._replan
        )
        changes = self._of_blocks(self.plan, remedies)
        return [
            *changes,
            *self._removed_inside_calls(self.plan),
            *self._creates_and_imports(self.plan),
        ]

    def successors(self) -> Iterator[tuple[DeclaredBlock, DeclaredBlock]]:
        """Pair each old block that holds objects with the new block that keeps them."""
        if self._old is None or self.plan is None:
            return
        kept = (each.object for each in self.plan.outcomes if each.fate is Fate.KEPT)
        for before, after in dict.fromkeys((each.block, names_of(each.address)) for each in kept):
            if before in self._old.blocks and (path := self._new.path_to(after)):
                yield self._old.blocks[before], path[-1]

    def _rejections(self, statements: Statements) -> list[Rejection]:
        """Give the rejections that are new. Against a real state, give only the certain ones."""
        return [
            each
            for each in rejections(self._new, statements, self._root.engine)
            if (each.address, each.message) not in self._known and (self._old or each.is_sure)
        ]

    def _plan(self, objects: Sequence[ManagedObject], statements: Statements) -> AddressPlan:
        moves = [move for move in statements.moves if move.is_well_formed]
        try:
            in_apply_order(moves)
        except CycleError:
            moves = []  # The old code had this cycle too, so no move has ever run.
        usable = statements._replace(moves=moves)
        return plan(objects, self._new, usable, self._root.engine, self._before.moves)

    def _replan(
        self, objects: Sequence[ManagedObject], added: Sequence[Moved]
    ) -> AddressPlan | None:
        statements = self.statements._replace(moves=[*self.statements.moves, *added])
        return None if self._rejections(statements) else self._plan(objects, statements)

    def _of_blocks(self, plan: AddressPlan, remedies: Remedies) -> Iterator[Change]:
        for _, group in groupby(plan.outcomes, lambda outcome: outcome.object.block):
            yield from self._of_block(list(group), remedies)

    def _of_block(self, outcomes: list[ObjectOutcome], remedies: Remedies) -> Iterator[Change]:
        block = outcomes[0].object.block
        lost = [each for each in outcomes if each.fate not in (Fate.KEPT, Fate.FORGOTTEN)]
        sure = [each for each in outcomes if each.object.is_certain or each.object.may_be_emptied]
        certain = next((each for each in lost if each.object.is_certain), None)
        if certain:
            yield self._destroy(certain, remedies)
        if removal := next((o.removal for o in sure if o.fate is Fate.FORGOTTEN), None):
            message = "It leaves the state, and is not destroyed."
            yield self._root.change("forget", "note", ".".join(block), removal.place, message)
        moved = [o.object.address for o in outcomes if o.fate is Fate.KEPT and o.object.has_moved]
        is_call = Step(block[-1]).is_call
        rest = "Everything else in the module" if is_call else "Any other instance"
        risk = f"{rest} is destroyed." if lost and not certain else ""
        if moved:
            yield self._move(block, moved, risk)
        elif risk and outcomes[0].object.may_be_emptied:
            message = f"The call is gone. What moved or removed blocks name in it is kept. {risk}"
            yield self._root.change(
                "move", "note", ".".join(block), self._old_place(block), message
            )

    def _destroy(self, outcome: ObjectOutcome, remedies: Remedies) -> Change:
        block = outcome.object.block
        loss = describe_loss(outcome, remedies, self._new, self._sources)
        at_stake = self._what_is_at_stake(outcome)
        change = self._root.change(
            "destroy",
            "error" if loss.is_accident or at_stake else "warning",
            ".".join(block),
            loss.place if loss.place.file else self._old_place(block),
            f"{loss.message} {at_stake}".rstrip(),
            loss.fix,
            ".".join(loss.to) or None,
        )
        paste_in = loss.moves[0].place.file if loss.moves else None
        return msgspec.structs.replace(change, paste_in=paste_in, is_template=loss.is_template)

    def _what_is_at_stake(self, outcome: ObjectOutcome) -> str:
        found = outcome.object
        if (now := self._new.blocks.get(names_of(found.address))) and now.is_protected:
            return "It has prevent_destroy, so the plan will fail."
        if (was := self._old and self._old.blocks.get(found.block)) and was.is_protected:
            return "Its prevent_destroy was deleted with the block, and no longer protects it."
        name = found.block[-1]
        is_stateful = not Step(name).is_call and self._root.is_stateful(resource_type(name))
        return "Its data would be lost." if is_stateful else ""

    def _move(self, block: Names, addresses: list[Address], risk: str) -> Change:
        first = addresses[0]
        was = self._old and self._old.blocks.get(block)
        path = self._new.path_to(names_of(first)) or []
        message = "It is moved."
        if was and was.repetition is None and first[-1].key == 0:
            risk = risk or "It is destroyed if its count is 0."
        to = spell(first) if len(addresses) == 1 else ".".join(names_of(first))
        message = f"{message} {risk}".rstrip()
        return self._root.change("move", "note", ".".join(block), path[-1].place, message, to=to)

    def _removed_inside_calls(self, planned: AddressPlan) -> Iterator[Change]:
        """Report each new `removed` block that names something in a module that was not read."""
        known = {each.names for each in self._before.removals}
        calls = {o.object.block for o in planned.outcomes if o.object.may_be_emptied}
        for removal in self.statements.removals:
            names = removal.names
            if names not in known and any(names[:n] in calls for n in range(1, len(names))):
                if forgets(removal, self._root.engine):
                    message = "It leaves the state, and is not destroyed."
                    yield self._root.change(
                        "forget", "note", ".".join(names), removal.place, message
                    )
                else:
                    message = "A removed block destroys it."
                    yield self._root.change(
                        "destroy", "warning", ".".join(names), removal.place, message
                    )

    def _creates_and_imports(self, planned: AddressPlan) -> Iterator[Change]:
        known = {each.address for each in self._before.imports}
        created = {block.names for block in planned.created}
        imported = set()
        for each in self.statements.imports:
            if each.prefix:
                continue  # Terraform ignores an import in a child.
            imported.add(each.names)
            if each.names in created or (
                each.address not in known and self._may_be_new(each.address, planned)
            ):
                message = "An existing object is imported."
                yield self._root.change("import", "note", spell(each.address), each.place, message)
        for block in planned.created:
            if block.names not in imported:
                message = "It is created."
                if self._old is None and any(
                    b.repetition for b in self._new.path_to(block.names) or ()
                ):
                    message = "It is created, unless its count is 0 or its for_each is empty."
                yield self._root.change(
                    "create", "note", ".".join(block.names), block.place, message
                )

    def _old_place(self, block: Names) -> Place:
        path = self._old and self._old.path_to(block)
        return path[-1].place if path else Place()

    def _may_be_new(self, address: Address, planned: AddressPlan) -> bool:
        """An import does nothing where the state holds its target."""
        held = planned.kept.at(address)
        if self._old is None:  # A computed key is taken to be one that a real state has.
            return not any(held)
        return not any(must_share_instance(address, each.address) for each in held)

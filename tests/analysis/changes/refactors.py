"""Seeded refactors of a small tree of `terraform_data`, with counts of 1 and the one key "k"."""

import copy
import random
from dataclasses import dataclass, field

KEYS = {None: "", "count": "[0]", "for_each": '["k"]'}
ARGUMENTS = {None: "", "count": "  count = 1\n", "for_each": '  for_each = toset(["k"])\n'}
KEEP = "  lifecycle {\n    destroy = false\n  }\n"
REMOVALS = [KEEP, KEEP, KEEP.replace("false", "true"), ""]


@dataclass(eq=False)
class Block:
    """A resource, or with a `directory` a module call."""

    label: str
    repetition: str | None
    directory: str | None = None

    @property
    def name(self):
        return f"{'module' if self.directory else 'terraform_data'}.{self.label}"

    @property
    def instance(self):
        return self.name + KEYS[self.repetition]


@dataclass
class Directory:
    blocks: list = field(default_factory=list)
    statements: list = field(default_factory=list)


class Code:
    def __init__(self, rng):
        self.rng, self.serial, self.directories = rng, 0, {}
        self._fill("root", depth=0)

    def files(self):
        return {f"{name}/main.tf": _text(each) for name, each in self.directories.items()}

    def _label(self):
        self.serial += 1
        return f"n{self.serial}"

    def _repetition(self):
        return self.rng.choice([None, None, "count", "for_each"])

    def _fill(self, name, depth):
        here = self.directories[name] = Directory()
        here.blocks = [
            Block(self._label(), self._repetition()) for _ in range(self.rng.randint(1, 2))
        ]
        for _ in range(self.rng.choice([[1, 1, 2], [0, 0, 1], [0]][depth])):
            child = self._fill(self._label(), depth + 1)
            for _ in range(self.rng.choice([1, 1, 1, 2])):
                here.blocks.append(Block(self._label(), self._repetition(), child))
        return name

    def _reachable(self, name="root"):
        calls = [block.directory for block in self.directories[name].blocks if block.directory]
        return [name, *(each for child in calls for each in self._reachable(child))]

    def refactor(self):
        rng = self.rng
        here = self.directories[rng.choice(self._reachable())]
        if here.blocks:
            edits = [self._rename] * 3 + [self._rekey] * 3 + [self._push, self._pull] * 2
            edits += [self._delete, self._delete, self._add, self._misdirect]
            rng.choice(edits)(here, rng.choice(here.blocks))

    def _maybe_moved(self, here, old, new):
        if old != new and self.rng.random() < 0.65:
            here.statements.append(f"moved {{\n  from = {old}\n  to = {new}\n}}")

    def _rename(self, here, block):
        old = copy.copy(block)
        block.label = self._label()
        if self.rng.random() < 0.3:
            block.repetition = self._repetition()
        style = self.rng.random()
        if style < 0.5:
            self._maybe_moved(here, old.name, block.name)
        elif style < 0.7:
            self._maybe_moved(here, old.instance, block.instance)
        elif style < 0.85:
            middle = Block(self._label(), None, block.directory).name
            for ends in self.rng.sample([(old.name, middle), (middle, block.name)], 2):
                self._maybe_moved(here, *ends)
        elif here is self.directories["root"] and not block.directory:
            here.statements.append(f'import {{\n  to = {block.instance}\n  id = "x"\n}}')
            self._maybe_removed(here, old.name)

    def _rekey(self, here, block):
        old = block.instance
        block.repetition = self.rng.choice([each for each in KEYS if each != block.repetition])
        self._maybe_moved(here, old, block.instance)

    def _push(self, here, block):
        if block.directory and self.rng.random() < 0.5:
            return
        calls = [each for each in here.blocks if each.directory and not block.directory]
        if not calls or self.rng.random() < 0.3:
            calls = [Block(self._label(), self._repetition(), self._label())]
            self.directories[calls[0].directory] = Directory()
            here.blocks += calls
        call = self.rng.choice(calls)
        here.blocks.remove(block)
        self.directories[call.directory].blocks.append(block)
        outer = self.rng.choice([call.instance] * 3 + [call.name])
        self._maybe_moved(here, block.name, f"{outer}.{block.name}")

    def _pull(self, here, call):
        inner = self.directories[call.directory].blocks if call.directory else []
        if inner:
            block = inner.pop(self.rng.randrange(len(inner)))
            here.blocks.append(block)
            self._maybe_moved(here, f"{call.instance}.{block.name}", block.name)

    def _delete(self, here, block):
        here.blocks.remove(block)
        self._maybe_removed(here, block.name)

    def _maybe_removed(self, here, name):
        if self.rng.random() < 0.6:
            here.statements.append(f"removed {{\n  from = {name}\n{self.rng.choice(REMOVALS)}}}")

    def _add(self, here, _block):
        here.blocks.append(Block(self._label(), self._repetition()))

    def _misdirect(self, here, block):
        """Move a block onto a neighbour, or onto nothing, perhaps leaving it declared."""
        alike = [each for each in here.blocks if bool(each.directory) == bool(block.directory)]
        target = self.rng.choice([*alike, Block(self._label(), None, block.directory)])
        if self.rng.random() < 0.8:
            here.blocks.remove(block)
        self._maybe_moved(here, block.name, target.name)


def _text(directory):
    parts = []
    for block in directory.blocks:
        header = "module" if block.directory else 'resource "terraform_data"'
        source = f'  source = "../{block.directory}"\n' if block.directory else ""
        parts.append(f'{header} "{block.label}" {{\n{source}{ARGUMENTS[block.repetition]}}}')
    return "".join(f"{part}\n\n" for part in parts + directory.statements)


def refactor_pair(seed):
    """Give the files before and after. Some old sides carry the blocks of an earlier refactor."""
    code = Code(random.Random(seed))
    if code.rng.random() < 0.4:
        code.refactor()
    old = code.files()
    for _ in range(code.rng.choice([1, 1, 2, 3])):
        code.refactor()
    return old, code.files()

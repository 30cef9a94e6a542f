"""Seeded changes to a generated configuration: of any kind, or refactors that lack their moves."""

import itertools
import random

from tests.analysis.changes.configurations import (
    REPETITIONS,
    SHAPES,
    TYPES,
    Block,
    Module,
    Term,
    files_of,
)
from tests.analysis.changes.reviewing import moved, removed

NAMES = ["ann", "bob", "cy", "di"]
BY_NAME = ["indexes", "names", "capitals"]
ARGUMENTS = ["input", "triggers_replace"]
IGNORED = ["all", "[input]", "[triggers_replace]", "[input.a]", '[input["a"]]', "[input[0]]"]


def changed(seed):
    """Give the files before and after one to three edits."""
    author = _Author(seed)
    edits = 3 * [author.set_variable, author.rewrite] + 2 * [author.rename, author.repeat]
    edits += author.add, author.delete, author.wrap, author.respell, author.set_lifecycle
    return author.before_and_after(edits)


def refactored(seed):
    """Give the files before and after a refactor in which every object can be kept."""
    author = _Author(seed, is_refactor=True)
    return author.before_and_after([author.rename, author.rekey, author.rekey, author.wrap])


class _Author:
    def __init__(self, seed, is_refactor=False):
        self._random, self._is_refactor = random.Random(seed), is_refactor
        self._pick, self._numbers = self._random.choice, itertools.count()
        self._moved = set()
        self._root = self._module(depth=0)
        self._root.tfvars = {name: self._value(name) for name in TYPES if self._chance(0.5)}

    def before_and_after(self, edits):
        before = files_of(self._root)
        while files_of(self._root) == before:
            for _ in range(self._pick([1, 2, 3])):
                module = self._pick(list(self._root.walk()))
                if module.blocks:
                    self._pick(edits)(module, self._pick(module.blocks))
        return before, files_of(self._root)

    def _chance(self, share):
        return self._random.random() < share

    def _label(self):
        return f"b{next(self._numbers)}"

    def _value(self, name):
        keys = self._random.sample(NAMES, self._pick([1, 2, 2, 3]))
        # A list in another order than a map's would make a re-key change the values built from it.
        keys = sorted(keys) if self._is_refactor else keys
        values = {"n": self._pick([0, 1, 2, 3]), "on": self._chance(0.7), "names": keys}
        values["sizes"] = {key: self._pick("sml") for key in keys}
        return values.get(name, f"v{self._random.randrange(4)}")

    def _module(self, depth):
        module = Module(self._label(), {name: self._value(name) for name in TYPES})
        for _ in range(self._pick([[3, 4, 5], [1, 2, 3], [1, 2]][depth])):
            is_call = depth < 2 and self._chance(0.25)
            module.blocks.append(self._block(module.blocks, is_call and self._module(depth + 1)))
        module.output = self._term(module.blocks)
        return module

    def _block(self, earlier, child=None):
        repetition = self._pick(["once", "once", self._pick(BY_NAME), self._pick([*REPETITIONS])])
        own = Block(self._label(), repetition, child=child or None)
        if child:
            own.arguments = {"name": Term("own"), "link": self._term(earlier)}
            passed = ("n", "on", "names", "sizes", "secret")
            own.settings = {name: "" for name in passed if self._chance(0.6)}
            return own
        own.arguments = {name: self._shaped(earlier) for name in ARGUMENTS if self._chance(0.75)}
        if self._is_refactor:
            parts = [Term("own"), Term("text", f'"{own.label}-${{var.name}}"')]
            own.arguments["input"] = Term("object", parts=parts)
        while self._chance(0.4):
            self._toggle_setting(own, earlier)
        return own

    def _shaped(self, earlier):
        shape = self._pick(["string", "string", *SHAPES])
        return Term(shape, parts=[self._term(earlier) for _ in range(1 + (shape != "string"))])

    def _term(self, earlier, depth=0):
        kinds = ["text", "variable", "variable", "own", *["reference"] * 3 * bool(earlier)]
        kinds += ["join", "join", self._pick(["upper", "sensitive", "choice"])] * (depth < 2)
        term = Term(self._pick(kinds), spelling=self._pick([0, 1, 2]), is_local=self._chance(0.2))
        if term.kind == "text":
            term.text = f'"{self._value("name")}"'
        elif term.kind == "variable":
            term.kind, term.text = "text", f"var.{self._pick(['name', 'link'] * 2 + ['secret'])}"
        elif term.kind == "reference":
            term.target = self._pick(earlier)
            term.text = "out" if term.target.child else self._pick(["id", "input", "output"])
        elif term.kind != "own":
            count = 2 if term.kind in ("join", "choice") else 1
            term.parts = [self._term(earlier, depth + 1) for _ in range(count)]
        return term

    def _toggle_setting(self, own, earlier):
        names = ["ignore_changes", "trigger"] * 3 + ["create_before_destroy"] * 2
        name = self._pick([*names, "prevent_destroy"])
        if name == "trigger":
            targets = [each for each in earlier if not each.child]
            attribute = self._pick(["", "", ".id", ".input", ".output", ".triggers_replace"])
            own.trigger = (self._pick(targets), attribute) if targets and not own.trigger else None
        elif not own.settings.pop(name, None):
            own.settings[name] = self._pick(IGNORED) if name == "ignore_changes" else "true"

    def _may_move(self, own):
        """Whether to write the moves. A block gets them once, since two sets could clash."""
        is_first = own not in self._moved
        self._moved.add(own)
        return is_first and not self._is_refactor and self._chance(0.7)

    def _keys(self, module, own):
        """Guess the keys as an author would. A wrong guess makes a move that matches nothing."""
        values = module.defaults | self._root.tfvars
        names = values["names"]
        keys = {"two": range(2), "n": range(values["n"]), "on": [0], "indexes": range(len(names))}
        keys |= {"names": names, "capitals": map(str.upper, names), "sizes": values["sizes"]}
        spelled = [f"[{key!r}]".replace("'", '"') for key in keys.get(own.repetition, ())]
        return spelled if own.kind else [""]

    def set_variable(self, module, _):
        for name in self._random.sample([*TYPES], 2):
            values = self._pick([self._root.tfvars, self._root.tfvars, module.defaults])
            values[name] = self._value(name)

    def rewrite(self, module, own):
        earlier = _before(module, own)
        terms = [term for each in own.arguments.values() for term in each.walk() if term.parts]
        if own.child:
            own.arguments["link"] = self._term(earlier)
        elif terms and self._chance(0.6):
            parts = self._pick(terms).parts
            at = self._random.randrange(len(parts))
            is_marked = self._chance(0.2)
            parts[at] = Term("sensitive", parts=[parts[at]]) if is_marked else self._term(earlier)
        elif not own.arguments.pop(name := self._pick(ARGUMENTS), None) or self._chance(0.7):
            own.arguments[name] = self._shaped(earlier)

    def respell(self, module, _):
        for each in module.blocks:
            for term in (term for top in each.arguments.values() for term in top.walk()):
                term.spelling, term.is_local = self._pick([0, 1, 2]), self._chance(0.4)

    def set_lifecycle(self, module, own):
        if not own.child:
            self._toggle_setting(own, _before(module, own))

    def add(self, module, own):
        earlier = _before(module, own)
        module.blocks.insert(len(earlier), self._block(earlier))

    def delete(self, module, own):
        module.blocks.remove(own)
        if self._may_move(own):
            module.statements.append(removed(own.name, self._pick(["false", "false", "true"])))

    def rename(self, module, own):
        old, own.label = own.name, self._label()
        if self._may_move(own):
            module.statements.append(moved(old, own.name))

    def repeat(self, module, own, choices=tuple(REPETITIONS)):
        kind, olds = own.kind, self._keys(module, own)
        own.repetition = self._pick(choices)
        if self._may_move(own) and (kind != own.kind or own.repetition == "capitals"):
            for old, new in zip(olds, self._keys(module, own), strict=False):
                module.statements += [moved(own.name + old, own.name + new)] * (old != new)

    def rekey(self, module, _):
        """Blocks that refer to each other by key go together."""
        old, new = self._random.sample(BY_NAME, 2)
        if not any(each.repetition == new for each in module.blocks):
            for each in module.blocks:
                each.repetition = new if each.repetition == old else each.repetition

    def wrap(self, module, own):
        if own.child or own.is_wrapped:
            return
        old, own.is_wrapped = own.name, True
        if self._may_move(own):
            for key in self._keys(module, own):
                module.statements.append(moved(old + key, f"{own.name}{key}.terraform_data.this"))


def _before(module, own):
    return module.blocks[: module.blocks.index(own)]

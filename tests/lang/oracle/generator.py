"""Make one expression from a seed, by filling the slots of the grammar's forms.

`<string>` is a slot for an expression of that kind. Now and then it gets a value that is unknown,
sensitive, null or of the wrong type. `<string|s,k>` may also use those variables of a `for`.
`<WORD>` is a slot for a piece of text, such as part of a string literal.
"""

import re
from random import Random

from tests.lang.oracle import calls, documents, grammar, texts

_SLOT = re.compile(r"<([A-Za-z_]+)(?:\|([a-z,]+))?>")
_PIECES = grammar.PIECES | texts.PIECES | documents.PIECES
_ARGUMENTS = texts.ARGUMENTS | documents.ARGUMENTS | calls.ARGUMENTS
_FUNCTIONS = sorted(calls.CALLS)
_FUNCTIONS_BY_KIND = {
    kind: [name for name in _FUNCTIONS if calls.CALLS[name][0] == kind] for kind in grammar.LEAVES
}


def generate(seed, functions=()):
    """Half of the seeds give a call, of each function alike. With `functions`, all call those."""
    random = Random(seed)
    writer = _Writer(random)
    depth = random.choice([1, 1, 1, 2, 2, 3])
    if functions or seed % 2:
        names = functions or _FUNCTIONS + calls.INTRICATE * 3
        return writer.call(random.choice(names), depth, "")
    if seed % 20 == 0:
        return writer.variable(depth)
    return writer.form(random.choice(grammar.OUTERMOST), depth, "")


class _Writer:
    def __init__(self, random):
        self._pick = random.choice
        self._chance = lambda share: random.random() < share

    def call(self, name, depth, bound):
        arguments = self._pick(calls.CALLS[name][1:])
        if self._chance(0.02):
            arguments = self._pick(calls.WRONG_ARGUMENTS)
        elif arguments and "..." not in arguments and self._chance(0.02):
            arguments = f"[{arguments}]..."
        prefix = "core::" if self._chance(0.01) else ""
        return f"{prefix}{name}({self._fill(arguments, depth - 1, bound)})"

    def variable(self, depth):
        value, type_ = self._pick(calls.CONVERSIONS)
        text = self._fill(f"variable({type_}) = {value}", depth - 1, "")
        # A variable that is not declared ephemeral takes no such value.
        return text.replace("var.ephemeral_", "var.sensitive_")

    def form(self, kind, depth, bound):
        form = self._pick(grammar.FORMS[kind])
        if self._chance(0.2):
            form = self._pick(grammar.FORMS_OF_EVERY_KIND).replace("<same", f"<{kind}")
        return self._fill(form, depth - 1, bound)

    def _fill(self, form, depth, bound):
        def filled(slot):
            names = bound + (slot[2] or "").replace(",", "")
            if slot[1].isupper():
                return self._fill(self._pick(_PIECES[slot[1]]), depth, names)
            return self._expression(slot[1], depth, names)

        return _SLOT.sub(filled, form)

    def _expression(self, kind, depth, bound):
        if kind in grammar.CHOICES:
            return self._expression(self._pick(grammar.CHOICES[kind]), depth, bound)
        sample = self._pick(grammar.SAMPLES.get(kind, ["string"]))
        if self._chance(0.15):
            form = self._pick(grammar.SURPRISES).replace("SAMPLE", sample)
            return self._fill(form.replace("<same", f"<{kind}"), depth, bound)
        if kind in _ARGUMENTS:
            return self._fill(self._pick(_ARGUMENTS[kind]), depth, bound)
        usable = [name for name in bound if kind in grammar.LOOP_VARIABLES[name]]
        if usable and self._chance(0.6 if depth <= 0 else 0.3):
            return self._pick(usable)
        if depth <= 0 or self._chance(0.35):
            return self._fill(self._pick(grammar.LEAVES[kind]), 0, bound)
        if _FUNCTIONS_BY_KIND[kind] and self._chance(0.4):
            return self.call(self._pick(_FUNCTIONS_BY_KIND[kind]), depth, bound)
        text = self.form(kind, depth, bound)
        # Without its parentheses an operand tests precedence.
        return f"({text})" if text[0] not in '"[{' and self._chance(0.8) else text

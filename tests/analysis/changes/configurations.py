"""A small configuration of `terraform_data` as objects that can be edited, and its files.

Every module has the same variables, and every term is a string. A block refers only to blocks
before it, and a reference is spelled to fit its target, so an edit leaves the code valid.
"""

import json
from dataclasses import dataclass, field

from tests.analysis.changes.reviewing import block

TYPES = {
    "name": "string",
    "link": "string",
    "secret": "string",
    "n": "number",
    "on": "bool",
    "names": "list(string)",
    "sizes": "map(string)",
}
# The argument that repeats a block, and the term that tells its instances apart.
REPETITIONS = {
    "once": ("", '"solo"'),
    "two": ("count = 2", '"i${count.index}"'),
    "n": ("count = var.n", '"i${count.index}"'),
    "on": ("count = var.on ? 1 : 0", '"solo"'),
    "indexes": ("count = length(var.names)", "var.names[count.index]"),
    "names": ("for_each = toset(var.names)", "each.key"),
    "capitals": ("for_each = { for name in var.names : upper(name) => name }", "each.value"),
    "sizes": ("for_each = var.sizes", '"${each.key}=${each.value}"'),
}
SHAPES = {
    "string": "{0}",
    "object": "{{ a = {0}, b = {1} }}",
    "map": "tomap({{ a = {0}, b = {1} }})",
    "tuple": "[{0}, {1}]",
    "list": "tolist([{0}, {1}])",
}
JOINS = ['"${{{0}}}-${{{1}}}"', 'format("%s-%s", {0}, {1})', 'join("-", [{0}, {1}])']
FORMS = {"upper": "upper({0})", "sensitive": "sensitive({0})", "choice": "(var.on ? {0} : {1})"}
WRAPPER = """
variable "input" { default = null }
variable "triggers_replace" { default = null }
output "id" { value = terraform_data.this.id }
output "input" { value = terraform_data.this.input }
output "output" { value = terraform_data.this.output }
"""


@dataclass(eq=False)
class Term:
    """`spelling` and `is_local` change how it is written, and not what it is."""

    kind: str
    text: str = ""
    parts: list["Term"] = field(default_factory=list)
    target: "Block | None" = None
    spelling: int = 0
    is_local: bool = False

    def walk(self):
        yield self
        for part in self.parts:
            yield from part.walk()


@dataclass(eq=False)
class Block:
    """A resource, or with a `child` a call. One that `is_wrapped` is alone in its own module."""

    label: str
    repetition: str
    arguments: dict[str, Term] = field(default_factory=dict)
    child: "Module | None" = None
    is_wrapped: bool = False
    settings: dict[str, str] = field(default_factory=dict)
    trigger: "tuple[Block, str] | None" = None

    @property
    def name(self):
        return f"{'module' if self.child or self.is_wrapped else 'terraform_data'}.{self.label}"

    @property
    def kind(self):
        return REPETITIONS[self.repetition][0].partition(" ")[0]


@dataclass(eq=False)
class Module:
    label: str
    defaults: dict
    blocks: list[Block] = field(default_factory=list)
    output: Term | None = None
    tfvars: dict = field(default_factory=dict)
    statements: list[str] = field(default_factory=list)

    def walk(self):
        yield self
        for each in self.blocks:
            yield from each.child.walk() if each.child else ()


def files_of(root):
    lines = (f"{name} = {json.dumps(value)}\n" for name, value in root.tfvars.items())
    return {"terraform.tfvars": "".join(lines), **_Writer(root, "").files}


class _Writer:
    def __init__(self, module, directory):
        self.files, self._module, self._directory, self._locals = {}, module, directory, []
        parts = [_variable(name, value) for name, value in module.defaults.items()]
        parts += map(self._block, module.blocks)
        if directory:
            parts.append(block('output "out"', f"value = {self._term(module.output, None)}"))
        parts += block("locals", *self._locals), *module.statements
        self.files[f"{directory}main.tf"] = "\n".join(parts)

    def _block(self, own):
        lines = [REPETITIONS[own.repetition][0]]
        lines += (f"{name} = {self._term(term, own)}" for name, term in own.arguments.items())
        if own.child:
            self.files |= _Writer(own.child, f"{self._directory}{own.child.label}/").files
            passed = (f"{name} = var.{name}" for name in own.settings)
            return block(
                f'module "{own.label}"', f'source = "./{own.child.label}"', *lines, *passed
            )
        settings = [f"{name} = {value}" for name, value in own.settings.items()]
        if not own.is_wrapped:
            lifecycle = block("lifecycle", *settings, self._trigger(own))
            return block(f'resource "terraform_data" "{own.label}"', *lines, lifecycle)
        passed = ["input = var.input", "triggers_replace = var.triggers_replace"]
        inner = block('resource "terraform_data" "this"', *passed, block("lifecycle", *settings))
        self.files[f"{self._directory}{own.label}/main.tf"] = WRAPPER + inner
        return block(f'module "{own.label}"', f'source = "./{own.label}"', *lines)

    def _trigger(self, own):
        target, attribute = own.trigger or (None, "")
        if target not in self._module.blocks or target.is_wrapped:
            return ""
        if instance := _one_instance(target, own):
            return f"replace_triggered_by = [{instance}{attribute}]"
        # Terraform fails if a trigger has no instance at all.
        return f"replace_triggered_by = [{target.name}]" * (target.repetition not in ("n", "on"))

    def _term(self, term, own):
        parts = [self._term(part, own) for part in term.parts]
        if term.kind == "reference":
            text = self._reference(term, own)
        elif term.kind == "own":
            text = REPETITIONS[own.repetition if own else "once"][1]
        elif term.kind == "join":
            text = JOINS[term.spelling].format(*parts)
        else:
            text = (SHAPES | FORMS).get(term.kind, "").format(*parts) or term.text
        if not term.is_local or "count." in text or "each." in text:
            return text
        self._locals.append(f"l{len(self._locals)} = {text}")
        return f"local.l{len(self._locals) - 1}"

    def _reference(self, term, own):
        target, attribute = term.target, term.text
        if target not in self._module.blocks:
            return '"gone"'
        step = f".{attribute}"
        if instance := _one_instance(target, own):
            text = instance + step
        elif target.repetition == "on":
            text = f'try({target.name}[0]{step}, "none")'
        elif term.spelling:
            text = f"[for one in {target.name} : one{step}]"
        else:
            items = target.name if target.kind == "count" else f"values({target.name})"
            text = f"{items}[*]{step}"
        is_string = attribute in ("id", "out")
        if not is_string:
            return f"jsonencode({text})"
        return text if instance or target.repetition == "on" else f'join(",", {text})'


def _one_instance(target, own):
    """Blocks that are repeated alike refer to each other's instance of the same key."""
    if target.repetition == "once":
        return target.name
    if own and own.repetition == target.repetition:
        return f"{target.name}[{'count.index' if own.kind == 'count' else 'each.key'}]"
    return None


def _variable(name, default):
    lines = [f"type = {TYPES[name]}", f"default = {json.dumps(default)}"]
    return block(f'variable "{name}"', *lines, "sensitive = true" * (name == "secret"))

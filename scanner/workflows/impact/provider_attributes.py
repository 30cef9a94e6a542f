"""Check the attributes that a module reads against a provider's schema, by syntax alone."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from scanner.hcl.parser import nodes, parse_expression
from scanner.hcl.problems import BadSyntax
from scanner.loader.bodies import Body, Expression, arguments_of, body_of
from scanner.loader.module import LoadedModule, ResourceBlock
from scanner.workflows.impact.provider_arguments import Mismatch
from scanner.workflows.impact.provider_schema import Shape

_OTHER_BLOCKS = ("output", "module", "provider", "check", "variable", "action")
_COLLECTIONS = {"count": ("list",), "for_each": ("map",)}
_SPLAT_ITEM = "*"
_Step = str | nodes.Key | None
"""None is an index that is computed."""


class _Objects(NamedTuple):
    """A value that is an object of the provider's, inside any `collections`, outermost first."""

    path: str
    shape: Shape
    collections: tuple[str, ...] = ()
    is_member: bool = False
    """Whether it is the schema that gives it these collections."""

    def item(self) -> "_Objects | None":
        return _Objects(self.path, self.shape, self.collections[1:]) if self.collections else None

    def listed(self) -> "_Objects":
        return _Objects(self.path, self.shape, ("list", *self.collections))


_Scope = Mapping[str, _Objects | None]


class _At(NamedTuple):
    expression: Expression
    scope: _Scope
    is_guarded: bool = False
    """Whether `try` or `can` is around it."""


def attribute_mismatches(module: LoadedModule, shapes: Mapping[str, Shape]) -> list[Mismatch]:
    """`shapes` has those of the provider's resources, by address."""
    reader = _Reader(module, shapes)
    for name in module.locals:
        reader.local(name)
    for resource in module.resources.values():
        own = reader.instance(resource)
        reader.block(body_of(resource.block), {"self": own})
        lifecycle = arguments_of(resource.lifecycle) if resource.lifecycle else {}
        if own and "ignore_changes" in lifecycle:
            reader.ignored(lifecycle["ignore_changes"], own)
    others = [block for type in _OTHER_BLOCKS for block in module.declared.named(type)]
    for block in (*others, *module.declared.unnamed("import")):
        reader.block(body_of(block), {})
    return list(dict.fromkeys(reader.found))


class _Reader:
    def __init__(self, module: LoadedModule, shapes: Mapping[str, Shape]) -> None:
        self._module, self._shapes = module, shapes
        self._locals: dict[str, _Objects | None] = {}
        types = sorted({module.resources[address].type for address in shapes})
        self._may_read = re.compile("|".join([*map(re.escape, types), "local", "self"])).search
        self.found: list[Mismatch] = []

    def instance(self, resource: ResourceBlock) -> _Objects | None:
        shape = self._shapes.get(resource.address)
        return _Objects(resource.address.rpartition(".")[0], shape) if shape else None

    def local(self, name: str) -> _Objects | None:
        if name not in self._locals and name in self._module.locals:
            self._locals[name] = None  # So that a cycle ends.
            self._locals[name] = self._read(self._module.locals[name], {})
        return self._locals.get(name)

    def block(self, body: Body, scope: _Scope) -> None:
        if for_each := body.arguments.get("for_each"):
            scope = {**scope, "each.value": _item(self._read(for_each, scope))}
        for expression in body.arguments.values():
            self._read(expression, scope)
        for nested in (each for blocks in body.blocks.values() for each in blocks):
            inner = scope
            if nested.for_each:
                item = _item(self._read(nested.for_each, scope))
                inner = {**scope, nested.iterator: None, f"{nested.iterator}.value": item}
            self.block(nested.body, inner)

    def ignored(self, expression: Expression, own: _Objects) -> None:
        """In JSON, and in old code, each name is in quotes."""
        with suppress(BadSyntax, RecursionError):
            for item in expression.constant_node().children():
                name = item
                if isinstance(item, nodes.Literal) and isinstance(item.value, str):
                    name = parse_expression(item.value)
                if isinstance(name, nodes.Reference):
                    self._follow(own, (name.name, *name.steps), item, _At(expression, {}))

    def _read(self, expression: Expression, scope: _Scope) -> _Objects | None:
        text = expression.block.text_of(expression.name)
        if not (self._may_read(text) or any(each and n in text for n, each in scope.items())):
            return None
        try:
            return self._value(expression.node(), _At(expression, scope))
        except (BadSyntax, RecursionError):
            fix, place = "Check it with `terraform validate`.", expression.place()
            self.found.append(
                Mismatch("module", "", "An expression can't be read.", fix, place, False)
            )
            return None

    def _value(self, node: nodes.Node, at: _At) -> _Objects | None:
        match node:
            case nodes.Reference():
                return self._reference(node, at)
            case nodes.Group():
                return self._value(node.inner, at)
            case nodes.Attribute():
                return self._follow(self._value(node.source, at), [node.name], node, at)
            case nodes.Index():
                self._value(node.key, at)
                key = node.key.value if isinstance(node.key, nodes.Literal) else None
                step = nodes.Key(key) if isinstance(key, str | int) else None
                return self._follow(self._value(node.source, at), [step], node, at)
            case nodes.SplatItem():
                return at.scope.get(_SPLAT_ITEM)
            case nodes.Splat():
                source = self._value(node.source, at)
                item = _item(source) if source and source.collections[:1] == ("list",) else source
                each = self._value(node.each, at._replace(scope={**at.scope, _SPLAT_ITEM: item}))
                return each and each.listed()
            case nodes.For():
                item = _item(self._value(node.collection, at))
                at = at._replace(scope={**at.scope, node.key_name: None, node.value_name: item})
                for child in node.children()[1:]:
                    self._value(child, at)
                return None
            case nodes.Call():
                return self._call(node, at)
        for child in node.children():
            self._value(child, at)
        return None

    def _call(self, call: nodes.Call, at: _At) -> _Objects | None:
        at = at._replace(is_guarded=at.is_guarded or call.name in ("try", "can"))
        first, *_ = [self._value(argument, at) for argument in call.arguments] or [None]
        if call.expands_last or not (item := _item(first)):
            return None
        if call.name in ("values", "tolist"):
            return item.listed()
        return item if call.name in ("one", "element") else None

    def _reference(self, node: nodes.Reference, at: _At) -> _Objects | None:
        name, steps = node.name, node.steps
        if steps and (iterator := f"{name}.{steps[0]}") in at.scope and not at.scope.get(name):
            return self._follow(at.scope[iterator], steps[1:], node, at)
        if name in at.scope:
            return self._follow(at.scope[name], steps, node, at)
        if name == "local" and steps and isinstance(steps[0], str):
            return self._follow(self.local(steps[0]), steps[1:], node, at)
        length = 2 if name == "data" else 1
        resource = self._module.resources.get(".".join(map(str, (name, *steps[:length]))))
        if not (resource and (own := self.instance(resource))):
            return None
        collections = _COLLECTIONS.get(resource.repetition.kind, ()) if resource.repetition else ()
        own, steps = own._replace(collections=collections), steps[length:]
        # Terraform checks this much before it evaluates anything, so no `try` catches it.
        direct = len(collections) + 1
        is_static = all(isinstance(step, str) for step in steps[direct - 1 : direct])
        first = self._follow(
            own, steps[:direct], node, at._replace(is_guarded=at.is_guarded and not is_static)
        )
        return self._follow(first, steps[direct:], node, at)

    def _follow(
        self, value: _Objects | None, steps: Sequence[_Step], node: nodes.Node, at: _At
    ) -> _Objects | None:
        for step in steps:
            if value is None:
                break
            name = step.value if isinstance(step, nodes.Key) else step
            if value.is_member and value.collections == ("list",) and isinstance(step, str):
                self._report(value.path, "is a list, not an object.", "Add an index.", node, at)
                value = None
            elif value.collections:
                value = value.item()
            elif not isinstance(name, str):
                if value.is_member and name is not None:
                    self._report(
                        value.path, "is an object, not a list.", "Drop the index.", node, at
                    )
                value = None
            elif name in value.shape.names:
                inside, collections = value.shape.inside(name), value.shape.collection(name)
                path = f"{value.path}.{name}"
                value = _Objects(path, inside, collections, True) if inside else None
            else:
                fix = "Stop using it. The provider's upgrade guide says what takes its place."
                message = "is referred to, and this version lacks it."
                self._report(f"{value.path}.{name}", message, fix, node, at)
                value = None
        return value

    def _report(self, subject: str, message: str, fix: str, node: nodes.Node, at: _At) -> None:
        if at.is_guarded:
            message += " `try` or `can` hides the error, so a value may change."
        place = at.expression.place(node.start)
        self.found.append(Mismatch("attribute", subject, message, fix, place, not at.is_guarded))


def _item(value: _Objects | None) -> _Objects | None:
    return value and value.item()

"""`yamldecode` and `yamlencode`. They use libyaml, of which Terraform's library is a port."""

from collections.abc import Iterator
from typing import Any

from scanner.lang.budget import Budget
from scanner.lang.calling import Parameter, function
from scanner.lang.conversion import convert
from scanner.lang.errors import Exhausted, Invalid, Unsure
from scanner.lang.functions.json_text import scalar_text
from scanner.lang.functions.yaml_scalars import TAG_PREFIX, scalar_value
from scanner.lang.scope import Scope
from scanner.lang.types import ANY, STRING
from scanner.lang.values import Items, Members, Null, Object, Tuple, Value, summary_of

_STEPS_PER_EVENT = 4
_MAX_DEPTH = 200
_MAX_DIRECTIVES = 100
_BYTE_ORDER_MARK = "\ufeff"
_HAS_MARK = "whose YAML has a byte order mark in the middle"
_QUOTES = ("'", '"')


@function("yamldecode", STRING, never_null=False, takes_scope=True)
def yamldecode(scope: Scope, text: str) -> Value:
    import yaml

    if _BYTE_ORDER_MARK in text[1:]:
        raise Unsure(_HAS_MARK)
    if text.count("%TAG") > _MAX_DIRECTIVES:  # libyaml compares each with all the others.
        raise Exhausted(f"the limit of {_MAX_DIRECTIVES} directives in YAML")
    reader = _Reader(text, yaml.parse(text, yaml.CBaseLoader), scope.budget)
    try:
        value = reader.document()
    except yaml.YAMLError:
        # The two libraries differ a little in what they refuse.
        raise Unsure(f"whose YAML tffacts can't read past line {reader.line}") from None
    except Invalid as error:
        raise Invalid(f"on line {reader.line} of the YAML, {error.message}") from None
    summary_of(value)
    return value


class _Reader:
    def __init__(self, text: str, events: Iterator[Any], budget: Budget) -> None:
        self._text, self._events, self._budget = text, events, budget
        self._anchors: dict[str, Value] = {}
        self._open_anchors: list[str | None] = []
        self._is_in_brackets = False
        self._event: Any = None

    @property
    def line(self) -> int:
        return self._event.start_mark.line + 1 if self._event else 1

    def _advance(self) -> str:
        self._budget.spend(_STEPS_PER_EVENT)
        self._event = next(self._events)
        return type(self._event).__name__

    def document(self) -> Value:
        self._advance()
        if self._advance() != "DocumentStartEvent":
            raise Invalid("there is no document")
        if self._event.version not in (None, (1, 1)):
            raise Invalid("Terraform takes no %YAML version but 1.1")
        value = self._value(self._advance())
        self._advance()
        if self._advance() != "StreamEndEvent":
            raise Invalid("a second document starts, and only one is allowed")
        return value

    def _value(self, kind: str) -> Value:
        anchor = self._event.anchor
        if kind == "AliasEvent":
            if anchor not in self._anchors or anchor in self._open_anchors:
                raise Invalid("an alias names no anchor that is complete before it")
            return self._anchors[anchor]
        if kind == "ScalarEvent":
            value = self._scalar()
        else:
            if len(self._open_anchors) >= _MAX_DEPTH:
                raise Exhausted(f"the limit of {_MAX_DEPTH} levels in YAML")
            self._open_anchors.append(anchor)
            outside, self._is_in_brackets = self._is_in_brackets, self._event.flow_style
            value = self._mapping() if kind == "MappingStartEvent" else self._sequence()
            self._open_anchors.pop()
            self._is_in_brackets = outside
        if anchor:
            summary_of(value)  # Aliases share their value, so doubling meets the limit here.
            self._anchors[anchor] = value
        return value

    def _scalar(self) -> Value:
        event = self._event
        # In brackets, Terraform ends bare text at a ?, and doesn't end a tag at a comma.
        is_bare = self._is_in_brackets and not event.style
        if is_bare and ("?" in event.value or (event.tag and not event.value)):
            raise Unsure(f"whose YAML Terraform may refuse at line {self.line}")
        if event.style == '"' and "/" in event.value:
            written = self._text[event.start_mark.index : event.end_mark.index]
            if "\\/" in written.replace("\\\\", ""):
                raise Invalid("Terraform does not take \\/ for a slash")
        value = scalar_value(event.value, event.tag, event.style in _QUOTES, self._budget)
        # A block of text is a string, but only after it was read as any other scalar is.
        return convert(value, STRING) if event.style and not event.tag else value

    def _check_tag(self, name: str) -> None:
        if self._event.tag not in (None, TAG_PREFIX + name):
            raise Invalid("a tag is not one that Terraform supports")

    def _sequence(self) -> Tuple:
        self._check_tag("seq")
        items = Tuple()
        while (kind := self._advance()) != "SequenceEndEvent":
            items.append(self._value(kind))
        return items

    def _mapping(self) -> Object:
        self._check_tag("map")
        members = Object()
        while (kind := self._advance()) != "MappingEndEvent":
            if kind != "ScalarEvent":
                raise Invalid("a key must be a string")
            if self._event.value == "<<" and not self._event.tag:
                self._merge(members, self._value(self._advance()))
            elif isinstance(key := convert(self._scalar(), STRING), str):
                members[key] = self._value(self._advance())
            else:
                raise Invalid("a key must not be null")
        return members

    def _merge(self, members: Object, merged: Value) -> None:
        if isinstance(merged, Tuple):
            raise Unsure("whose YAML merges a list, as only some versions allow")
        if not isinstance(merged, Object):
            raise Invalid("<< must be given a mapping")
        self._budget.spend(len(merged))
        members.update(merged)


@function(
    "yamlencode",
    Parameter(ANY, null=True, untyped=True),
    returns=STRING,
    never_null=False,
    takes_scope=True,
)
def yamlencode(scope: Scope, value: Value) -> str:
    import yaml

    opening = [yaml.StreamStartEvent(), yaml.DocumentStartEvent(explicit=False)]
    closing = [yaml.DocumentEndEvent(explicit=False), yaml.StreamEndEvent()]
    events = [*opening, *_events(value, 0, scope.budget), *closing]
    text: str = yaml.emit(events, Dumper=yaml.CDumper, allow_unicode=True)
    # libyaml marks the end of a document in other cases than Terraform does.
    if text.endswith(("\n...\n", "\u2028...\n", "\u2029...\n")):
        text = text.removesuffix("...\n")
    is_bare = isinstance(value, Null) or not isinstance(value, (str, Items, Members))
    return f"{text}...\n" if is_bare else text


def _events(value: Value, depth: int, budget: Budget) -> Iterator[Any]:
    import yaml

    budget.spend(_STEPS_PER_EVENT + depth // 4)
    if isinstance(value, Items):
        yield yaml.SequenceStartEvent(None, None, True)
        for item in value:
            yield from _events(item, depth + 1, budget)
        yield yaml.SequenceEndEvent()
    elif isinstance(value, Members):
        yield yaml.MappingStartEvent(None, None, True)
        for key in sorted(value):
            yield from _events(key, depth + 1, budget)
            yield from _events(value[key], depth + 1, budget)
        yield yaml.MappingEndEvent()
    elif isinstance(value, str):
        if value.startswith(_BYTE_ORDER_MARK):
            raise Unsure(_HAS_MARK)
        # Each line is indented, and a long one is folded at its spaces.
        budget.spend_on_text(4 * len(value) + 2 * depth * (value.count("\n") + value.count(" ")))
        yield yaml.ScalarEvent(None, None, (True, True), value, style="|" if "\n" in value else '"')
    else:
        yield yaml.ScalarEvent(None, None, (True, True), scalar_text(value, budget))

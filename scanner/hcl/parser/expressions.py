"""Parse an expression in native syntax, by recursive descent."""

from scanner.hcl.parser import nodes as n
from scanner.hcl.parser.cursor import Cursor
from scanner.hcl.parser.nodes import Node
from scanner.hcl.parser.templates import heredoc, normalized, quoted_template
from scanner.hcl.problems import BadSyntax

_LEVELS = ("||", "&&", "== !=", "< <= > >=", "+ -", "* / %")
_PRECEDENCE = {mark: level for level, marks in enumerate(_LEVELS, 1) for mark in marks.split()}
_KEYWORDS = {"true": True, "false": False, "null": None}
_SMALL_NUMBER_DIGITS = 18
# Each step of a reference copies those before it. Past this many, each gets a node of its own.
_MOST_STEPS = 100


class Parser(Cursor):
    """Each method starts on a construct's first token, and stops on the token after it."""

    def whole_expression(self) -> Node:
        self.advance()
        node = self.expression()
        if self.kind != "end":
            raise self.wanted("the end of the expression")
        return node

    def expression(self) -> Node:
        node = self._operand()
        if self.kind in _PRECEDENCE:
            node = self._operations(node, 1)
        if not self.accept("?"):
            return node
        if_true = self.expression()
        self.expect(":")
        if_false = self.expression()
        return n.Conditional(node.start, if_false.end, node, if_true, if_false)

    def _operations(self, left: Node, lowest: int) -> Node:
        while (level := _PRECEDENCE.get(operator := self.kind, 0)) >= lowest:
            self.advance()
            right = self._operations(self._operand(), level + 1)
            left = n.Binary(left.start, right.end, operator, left, right)
        return left

    def _operand(self) -> Node:
        start, kind = self.start, self.kind
        if kind == "name":
            node = self._named()
        elif kind == '"':
            node = quoted_template(self)
        elif kind == "[":
            node = self._tuple()
        elif kind == "{":
            node = self._object()
        elif kind == "number":
            node = self._number()
        elif kind == "(":
            outside = self.open()
            inner = self.expression()
            self.close(")", outside)
            node = n.Group(start, self.previous_end, inner)
        elif kind == "heredoc":
            node = heredoc(self)
        elif kind in ("-", "!"):
            self.advance()
            operand = self._operand()
            return n.Unary(start, operand.end, kind, operand)
        else:
            raise self.wanted("a value")
        return self._steps(node) if self.kind in (".", "[") else node

    def _number(self) -> Node:
        start, end, text = self.start, self.end, self.number()
        if text.isdigit() and len(text) <= _SMALL_NUMBER_DIGITS:
            return n.Literal(start, end, int(text))
        return n.Numeral(start, end, text)

    def _named(self) -> Node:
        start, end, name = self.start, self.end, self.name()
        if self.kind in ("(", "::"):
            return self._call(start, name)
        if name in _KEYWORDS:
            return n.Literal(start, end, _KEYWORDS[name])
        return n.Reference(start, end, name, ())

    def _call(self, start: int, name: str) -> Node:
        while self.accept("::"):
            name += f"::{self.name()}"
        if self.kind != "(":
            raise self.wanted("(")
        outside = self.open()
        arguments = []
        expands_last = False
        while self.kind != ")":
            arguments.append(self.expression())
            if (expands_last := self.accept("...")) or not self.accept(","):
                break
        self.close(")", outside)
        return n.Call(start, self.previous_end, name, arguments, expands_last)

    def _steps(self, node: Node) -> Node:
        """Read the attributes, indexes and splats that follow a term."""
        while self.kind in (".", "["):
            if self.accept("."):
                node = self._attribute_splat(node) if self.accept("*") else self._after_dot(node)
            elif self._accept_splat():
                each = self._steps(n.SplatItem(self.previous_end, self.previous_end))
                node = n.Splat(node.start, self.previous_end, node, each)
            else:
                outside = self.open()
                key = self.expression()
                self.close("]", outside)
                node = self._indexed(node, key)
        return node

    def _accept_splat(self) -> bool:
        """Step over `[*]`, or else stay on the `[`."""
        bracket = self.start
        self.advance()
        if self.accept("*"):
            self.expect("]")
            return True
        self.resume_at(bracket)
        return False

    def _attribute_splat(self, source: Node) -> Node:
        """Only the dotted steps after `.*` belong to the splat."""
        each: Node = n.SplatItem(self.previous_end, self.previous_end)
        while self.accept("."):
            each = self._after_dot(each)
        return n.Splat(source.start, self.previous_end, source, each)

    def _after_dot(self, source: Node) -> Node:
        if self.kind == "number":
            if "." in self.token:
                raise BadSyntax(self.start, "Invalid index", "Write [0][1] in place of .0.1 here.")
            return self._indexed(source, self._number())
        name = normalized(self.name())
        if type(source) is n.Reference and len(source.steps) < _MOST_STEPS:
            return n.Reference(source.start, self.previous_end, source.name, (*source.steps, name))
        return n.Attribute(source.start, self.previous_end, source, name)

    def _indexed(self, source: Node, key: Node) -> Node:
        is_short = type(source) is n.Reference and len(source.steps) < _MOST_STEPS
        value = key.value if type(key) is n.Literal and is_short else None
        if type(source) is n.Reference and value is not None and not isinstance(value, bool):
            steps = (*source.steps, n.Key(value))
            return n.Reference(source.start, self.previous_end, source.name, steps)
        return n.Index(source.start, self.previous_end, source, key)

    def _tuple(self) -> Node:
        start, outside = self.start, self.open()
        if self.is_word("for"):
            return self._for(start, "]", outside)
        items = []
        while self.kind != "]":
            items.append(self.expression())
            if not self.accept(","):
                break
        self.close("]", outside)
        return n.TupleOf(start, self.previous_end, items)

    def _object(self) -> Node:
        start, outside = self.start, self.open()
        if self.is_word("for"):
            return self._for(start, "}", outside)
        pairs = []
        while self.kind != "}":
            self.sees_newlines = True
            key = self._as_key(self.expression())
            if not (self.accept("=") or self.accept(":")):
                raise self.wanted("=")
            pairs.append((key, self.expression()))
            self.sees_newlines = False
            if not (self.accept("newline") or self.accept(",")):
                break
        self.close("}", outside)
        return n.ObjectOf(start, self.previous_end, pairs)

    def _as_key(self, key: Node) -> Node:
        """A bare word is the key itself, even `null`."""
        is_word = type(key) is n.Reference and not key.steps
        if is_word or (type(key) is n.Literal and key.value is None):
            return n.Literal(key.start, key.end, normalized(self.text[key.start : key.end]))
        return key

    def for_header(self) -> tuple[str, str, Node]:
        """Read `for key, value in collection`."""
        self.advance()
        key_name, value_name = "", self.name()
        if self.accept(","):
            key_name, value_name = value_name, self.name()
        if not self.is_word("in"):
            raise self.wanted("in")
        self.advance()
        return key_name, value_name, self.expression()

    def _for(self, start: int, closer: str, outside: bool) -> Node:
        key_name, value_name, collection = self.for_header()
        self.expect(":")
        key, value, groups, condition = None, self.expression(), False, None
        if closer == "}":
            self.expect("=>")
            key, value, groups = value, self.expression(), self.accept("...")
        if self.is_word("if"):
            self.advance()
            condition = self.expression()
        self.close(closer, outside)
        end = self.previous_end
        return n.For(start, end, key_name, value_name, collection, key, value, condition, groups)

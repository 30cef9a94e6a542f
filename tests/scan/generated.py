"""Invent valid modules from a seed, and write each in the native syntax or as JSON."""

from typing import NamedTuple

SOURCES = [
    "../shared",
    "acme/vpc/aws",
    "tf.example.com/acme/db/aws//modules/replica",
    "github.com/acme/queue?ref=v1.2.0",
    "git::ssh://git@example.com/acme/dns.git//zone?ref=main",
    "https://example.com/módulo-1.0.0.zip",
]
CONSTRAINTS = ["1.2.3", "~> 5.0", ">= 1.0, < 2.0"]
# Each looks like syntax to a reader that loses its place.
TEXTS = [
    "é 日本",
    "}",
    "{",
    "# a",
    "// a",
    "/* a",
    r"\" \\",
    "$${a",
    "%%{a",
    "<<EOT",
    r"\u00e9",
    "",
]
COMMENTS = ['resource "ghost" "a" {', "}", '"', "${", "<<EOT", "é", ""]
ATOMS = ["1", "2.5e-3", "true", "null", "var.a", "local.b-c[0].d", "a_b.c[*].id", "a_b.c.*.id"]
OPERATORS = ["+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&&", "||"]
# A space may be any gap, and `~` may also be a line break.
FORMS = [
    "(~§~)",
    "(~!§~)",
    "(~§~?~§~:~§~)",
    "[~§~,~§~,~]",
    "[~for k , v in §~:~§~if §~]",
    "{~for k , v in §~:~k~=>~(§)...~}",
    '{~a = § , "b" : §\n(var.c) = §~}',
    "merge(~§~,~[§]...~)",
    "provider::aws::parse(~§~)",
    "var.a[~(§)~].b",  # Given a bare `[true]` or `[null]`, `terraform fmt` drops the key.
]


class Block(NamedTuple):
    header: tuple[str, ...]
    arguments: dict
    blocks: tuple = ()


class Bare(str):
    """A reference or a type: unquoted in the native syntax, and a plain string in JSON."""


COMPUTED = object()


def module(rng):
    def some(**arguments):
        return {name: value for name, value in arguments.items() if rng.random() < 0.5}

    def repeated():
        return rng.choice([{}, {"count": 0}, {"count": COMPUTED}, {"for_each": COMPUTED}])

    def flag():
        return rng.random() < 0.5

    aws = some(source="hashicorp/aws", version=rng.choice(CONSTRAINTS))
    state = some(bucket="acme-state", key="live/é.tfstate", use_lockfile=flag())
    settings = (Block(("required_providers",), {"aws": aws}), Block(("backend", "s3"), state))
    blocks = [
        Block(("terraform",), some(required_version=">= 1.5"), settings[: rng.randrange(3)]),
        Block(("provider", "aws"), some(alias="eu", region=COMPUTED)),
    ]
    for number in range(rng.randint(1, 3)):
        name = f"{rng.choice(['a', 'for', 'é', '_b-c'])}{number}"
        kind = rng.choice(["aws_instance", "google_project", "terraform_data"])
        address = Bare(f"{kind}.{name}")
        lifecycle = some(
            prevent_destroy=flag(), create_before_destroy=flag(), ignore_changes=[Bare("tags")]
        )
        inner = (Block(("lifecycle",), lifecycle), Block(("rule",), {"count": COMPUTED}))
        source = rng.choice(SOURCES)
        version = some(version=rng.choice(CONSTRAINTS)) if "/aws" in source else {}
        described = some(description="Text", sensitive=flag())
        typed = some(type=Bare("map(string)"), default=rng.choice([None, {"a": "b"}]))
        gone = Block(("lifecycle",), some(destroy=flag()))
        choices = [
            Block(("resource", kind, name), repeated() | some(provider=Bare("aws.eu")), inner),
            Block(("data", "aws_ami", name), repeated() | {"name": COMPUTED}),
            Block(("module", name), {"source": source, "a": COMPUTED} | version | repeated()),
            Block(("variable", name), described | typed),
            Block(("output", name), described | {"value": COMPUTED}),
            Block(("locals",), {name: COMPUTED}),
            Block(("moved",), {"from": Bare(f'{kind}.old{number}["a"]'), "to": address}),
            Block(("removed",), {"from": Bare(f"{kind}.gone{number}")}, (gone,)),
            Block(("import",), {"to": address, "id": COMPUTED}),
        ]
        blocks += rng.sample(choices, 6)
    return blocks


def as_json(blocks):
    """Give one object for each block, in a list under its type."""
    body = {}
    for block in blocks:
        value = {name: "${var.a}" if v is COMPUTED else v for name, v in block.arguments.items()}
        value |= as_json(block.blocks)
        for label in reversed(block.header[1:]):
            value = {label: value}
        body.setdefault(block.header[0], []).append(value)
    return body


class Writer:
    """`rng` invents the expressions. `noise` adds spacing and comments, and moves no token."""

    def __init__(self, rng, noise=None):
        self._rng = rng
        self._noise = noise

    def blocks(self, blocks):
        return "".join(map(self._block, blocks))

    def _block(self, block):
        kind, *labels = block.header
        header = "".join(word + self._gap() for word in [kind, *(f'"{x}"' for x in labels)])
        lines = [self._argument(*argument) for argument in block.arguments.items()]
        return f"{header}{{{self._end()}{''.join(lines)}{self.blocks(block.blocks)}}}{self._end()}"

    def _argument(self, name, value):
        start = f"{self._gap()}{name}{self._gap()}={self._gap()}"
        if value is COMPUTED and self._rng.random() < 0.2:
            return f'{start}<<-EOT\n  }}\nresource "ghost" "a" {{\n  ${{var.a}} EOT\n  EOT\n'
        return start + self._value(value) + self._end()

    def _value(self, value):
        if value is COMPUTED:
            return self._filled("concat(~§~)", 3)
        if isinstance(value, dict):
            return f"{{{self._end()}{''.join(self._argument(*item) for item in value.items())}}}"
        if isinstance(value, list):
            return f"[{self._gap()}{','.join(map(self._value, value))}{self._gap()}]"
        if isinstance(value, str):
            return value if isinstance(value, Bare) else f'"{value}"'
        return "null" if value is None else str(value).lower()

    def _expression(self, depth):
        choose = self._rng.choice
        if depth == 0 or self._rng.random() < 0.2:
            return choose([choose(ATOMS), f'"{choose(TEXTS)}"'])
        if self._rng.random() < 0.2:
            inner = self._filled("(§)", depth)
            return choose([f'"a${{{inner}}}b"', f'"%{{~ if {inner} }}a%{{ else }}b%{{ endif ~}}"'])
        return self._filled(choose([*FORMS, f"(~§~{choose(OPERATORS)}~§~)"]), depth)

    def _filled(self, form, depth):
        holes = {
            "§": lambda: self._expression(depth - 1),
            " ": self._gap,
            "~": lambda: self._end() if self._noise and self._noise.random() < 0.3 else " ",
        }
        return "".join(holes[each]() if each in holes else each for each in form)

    def _gap(self):
        if not self._noise:
            return " "
        return self._noise.choice([" ", "\t", "   ", f" /* {self._noise.choice(COMMENTS)} */ "])

    def _end(self):
        if not self._noise:
            return "\n"
        text = self._noise.choice(COMMENTS)
        return self._noise.choice(
            ["\n", " \n\n", f" # {text}\n", f" // {text}\n", f"\n/*\n{text}*/\n"]
        )

"""The variables, unknown values and files that a judged expression may use.

Each sample gives five names. For `list`: `var.list`, `var.null_list`, `var.sensitive_list`,
`var.ephemeral_list` and `local.unknown_list`. `local.unknown` is of no known type.
"""

import re

# The type and the value in `variable(list(string)) = [1]`.
split_variable = re.compile(r"variable\((.*?)\) = (.*)", re.DOTALL).fullmatch

SAMPLES = {
    "string": ("string", '"hello"'),
    "number": ("number", "2"),
    "bool": ("bool", "true"),
    "list": ("list(string)", '["b", "a", "b"]'),
    "numbers": ("list(number)", "[3, 1.5, -2]"),
    "bools": ("list(bool)", "[true, false]"),
    "set": ("set(string)", '["b", "a", "10", "9"]'),
    "number_set": ("set(number)", "[10, 9, -1]"),
    "map": ("map(string)", '{ b = "y", a = "x" }'),
    "number_map": ("map(number)", "{ a = 1, c = 3 }"),
    "lists": ("list(list(string))", '[["a"], [], ["b", "c"]]'),
    "list_map": ("map(list(string))", '{ a = ["x", "y"], b = ["y"] }'),
    "tuple": ("tuple([string, number, bool])", '["a", 1, true]'),
    "object": ("object({ a = string, b = number })", '{ a = "x", b = 1 }'),
    "objects": (
        "list(object({ a = string, b = optional(number, 7) }))",
        '[{ a = "x", b = 1 }, { a = "y" }]',
    ),
}

FILES = {
    "files/hello.txt": b"Hello, world!\n",
    "files/empty.txt": b"",
    "files/windows.txt": b"\xef\xbb\xbfone\r\ntwo\r\n",
    "files/decomposed.txt": "cafe\u0301".encode(),
    "files/binary.bin": b"\x00\xff\xfe\x80",
    "files/.hidden": b"hidden",
    "files/data.json": b'{"a": [1, 2.50, null], "b": "x"}',
    "files/sub/data.yaml": b"a: [1, y]\nb: ~\n",
    "files/sub/deep/last.txt": b"last",
    "files/greeting.tftpl": b"Hello, ${a}!\n",
    "files/single.tftpl": b"${a}",
    "files/loop.tftpl": b"%{ for k, v in a ~}\n  ${k} = ${upper(v)}\n%{ endfor ~}\n",
    "files/choice.tftpl": b'%{ if a }"yes"\\n%{ else }$${no} ${b}%{ endif }',
    "files/nested.tftpl": b'<${templatefile("files/greeting.tftpl", { a = a })}>',
    "files/broken.tftpl": b"${a",
}

# The type, the value and the mark of each variable.
VARIABLES = {
    name: (type_, default, mark)
    for sample, (type_, value) in SAMPLES.items()
    for name, default, mark in [
        (sample, value, None),
        (f"null_{sample}", "null", None),
        (f"sensitive_{sample}", value, "sensitive"),
        (f"ephemeral_{sample}", value, "ephemeral"),
    ]
} | {
    "empty_list": ("list(string)", "[]", None),
    "empty_set": ("set(string)", "[]", None),
    "empty_map": ("map(string)", "{}", None),
}

# Locals for `templatestring`, which takes no literal.
TEMPLATES = {
    "greeting": '"Hello, $${a}!"',
    "single": '"$${a}"',
    "loop": '"%%{ for v in a }[$${v}]%%{ endfor }"',
    "broken": '"$${a"',
}

_LOCALS = {
    **{f"unknown_{name}": f"terraform_data.source.output.{name}" for name in SAMPLES},
    "unknown": "jsondecode(terraform_data.source.output.string)",
    **TEMPLATES,
}

NAMES = [*(f"var.{name}" for name in VARIABLES), *(f"local.{name}" for name in _LOCALS)]


def _variable(name, type_, default, mark):
    marking = f"{mark} = true\n" if mark else ""
    return f'variable "{name}" {{\ntype = {type_}\ndefault = {default}\n{marking}}}'


_SOURCE = ", ".join(f"{name} = var.{name}" for name in SAMPLES)
CONFIGURATION = "\n".join(
    [
        *(_variable(name, *details) for name, details in VARIABLES.items()),
        *(f"locals {{ {name} = {value} }}" for name, value in _LOCALS.items()),
        f'resource "terraform_data" "source" {{ input = {{ {_SOURCE} }} }}\n',
    ]
)

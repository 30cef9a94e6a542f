"""The variables, unknown values and files that a judged expression may use.

Each sample gives five names. For `list`: `var.list`, `var.null_list`, `var.sensitive_list`,
`var.ephemeral_list` and `local.unknown_list`. `local.unknown` is of no known type.
"""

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

_VARIABLES = {
    name: body
    for sample, (type_, value) in SAMPLES.items()
    for name, body in {
        sample: f"type = {type_}\ndefault = {value}",
        f"null_{sample}": f"type = {type_}\ndefault = null",
        f"sensitive_{sample}": f"type = {type_}\ndefault = {value}\nsensitive = true",
        f"ephemeral_{sample}": f"type = {type_}\ndefault = {value}\nephemeral = true",
    }.items()
} | {
    "empty_list": "type = list(string)\ndefault = []",
    "empty_set": "type = set(string)\ndefault = []",
    "empty_map": "type = map(string)\ndefault = {}",
}

_LOCALS = {f"unknown_{name}": f"terraform_data.source.output.{name}" for name in SAMPLES} | {
    "unknown": "jsondecode(terraform_data.source.output.string)",
    "greeting": '"Hello, $${a}!"',
    "single": '"$${a}"',
    "loop": '"%%{ for v in a }[$${v}]%%{ endfor }"',
    "broken": '"$${a"',
}

NAMES = [*(f"var.{name}" for name in _VARIABLES), *(f"local.{name}" for name in _LOCALS)]

_SOURCE = ", ".join(f"{name} = var.{name}" for name in SAMPLES)
CONFIGURATION = "\n".join(
    [
        *(f'variable "{name}" {{\n{body}\n}}' for name, body in _VARIABLES.items()),
        *(f"locals {{ {name} = {value} }}" for name, value in _LOCALS.items()),
        f'resource "terraform_data" "source" {{ input = {{ {_SOURCE} }} }}\n',
    ]
)

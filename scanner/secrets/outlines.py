"""Find the values that YAML text puts, at any depth, under a name like a credential's."""

import re
from collections.abc import Iterator

from scanner.secrets.names import MANIFEST_CONTENTS, is_credential, is_description, may_name_one

# Lines are read one by one, since a template or a script around the YAML would stop a parser.
# Of `  - name: "db"`, it gives the indent, the dash, `name` and `db`.
_LINE = re.compile(r"""([ \t]*+)(- ++)?(?:["']?([\w./-]++)["']?:(?: ++|$))?["']?([^\s"']*+)""")


def nested_values(text: str) -> Iterator[str]:
    if "\n" not in text or ":" not in text or not may_name_one(text):
        return
    contents = MANIFEST_CONTENTS if "kind: Secret" in text else ()
    opened_at = None
    for line in filter(None, map(_LINE.match, filter(str.strip, text.splitlines()))):
        indent, dash, key, value = line.groups("")
        depth = len(indent) + len(dash)
        if opened_at is not None and depth > opened_at:
            if (key or dash) and not is_description(key):
                yield value
        else:
            opens = not value and (key in contents or is_credential(key))
            opened_at = depth if opens else None

"""Write a provider's part of the table, and count what it covers."""

import gzip
import json
from collections import Counter

import msgspec

from scanner.terraform.replacements import DATA, Argument

Table = dict[str, dict[str, Argument]]


def write(name: str, version: str, table: Table) -> None:
    document = msgspec.json.encode(table, order="sorted")
    (DATA / f"{name}.json.gz").write_bytes(gzip.compress(document, mtime=0))
    path = DATA / "versions.json"
    versions = json.loads(path.read_bytes()) | {name: version}
    path.write_text(json.dumps(versions, indent=2, sort_keys=True) + "\n")


def read(name: str) -> Table:
    return msgspec.json.decode(gzip.decompress((DATA / f"{name}.json.gz").read_bytes()), type=Table)


def coverage(table: Table) -> str:
    effects = Counter(
        entry.effect
        for entries in table.values()
        for name, entry in entries.items()
        if name.partition(".")[0] != "timeouts"
    )
    total = effects.total()
    return (
        f"{len(table)} types, {total} arguments: {effects['replace']} replace, "
        f"{effects['update']} update, {effects['unknown'] / max(total, 1):.1%} unknown"
    )

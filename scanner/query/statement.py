"""Check that SQL only reads tables, from DuckDB's own parse of it."""

import json
import re
from collections.abc import Iterator
from typing import Any

from scanner.query.model import QueryError

# Other table functions read files, run SQL from a string, or change the database.
TABLE_FUNCTIONS = ("generate_series", "json_each", "json_tree", "range", "unnest")
NO_FILES = "A query can't use files or the network. Read from the tables."


def tables_read(connection: Any, sql: str) -> frozenset[str]:
    """Give every name that the one SELECT in `sql` reads from, those of its own WITH included."""
    statements = connection.extract_statements(sql)
    if not statements:
        raise QueryError("The SQL is empty. Give one SELECT statement.")
    (text,) = connection.execute("select json_serialize_sql(?::varchar)", [sql]).fetchone()
    tree = json.loads(text)
    if len(statements) > 1 or statements[0].type.name != "SELECT" or tree["error"]:
        cure = " PIVOT needs its values listed, with IN." if "pivot" in sql.lower() else ""
        raise QueryError(f"A query can only read. Give one SELECT statement.{cure}")
    names = set()
    for node in _nodes(tree):
        if node.get("type") == "BASE_TABLE":
            # DuckDB takes a name that is no table's for a path, and the instances files are open.
            if re.search(
                r"[./\\]", node["catalog_name"] + node["schema_name"] + node["table_name"]
            ):
                raise QueryError(NO_FILES)
            names.add(node["table_name"].lower())
        elif node.get("type") == "TABLE_FUNCTION":
            name = node["function"].get("function_name", "")
            if name.lower() not in TABLE_FUNCTIONS:
                raise QueryError(
                    f"A query can't use {name}(). It can read only the tables and these "
                    f"functions: {', '.join(TABLE_FUNCTIONS)}."
                )
    return frozenset(names)


def _nodes(tree: object) -> Iterator[dict[str, Any]]:
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            yield node
            pending += node.values()
        elif isinstance(node, list):
            pending += node

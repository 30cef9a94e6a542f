"""Answers as JSON."""

import msgspec


def indented(answer: msgspec.Struct) -> bytes:
    return msgspec.json.format(msgspec.json.encode(answer), indent=2) + b"\n"

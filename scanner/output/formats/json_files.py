"""Answers as JSON."""

import msgspec

_ENCODER = msgspec.json.Encoder(decimal_format="number")


def indented(answer: object) -> bytes:
    return msgspec.json.format(_ENCODER.encode(answer), indent=2) + b"\n"

"""Read the fields of a protocol buffer, one level at a time and without copying."""

from collections.abc import Iterator

_VARINT, _BYTES = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}


class Malformed(ValueError):
    """The bytes are not the message that was expected."""


class Message:
    """As the format has it, an absent field is empty or 0, and the last of a scalar stands."""

    __slots__ = ("_chunks", "_numbers")

    def __init__(self, *parts: memoryview) -> None:
        self._numbers: dict[int, int] = {}
        self._chunks: dict[int, list[memoryview]] = {}
        for part in parts:
            self._read(part)

    def has_message(self, field: int) -> bool:
        return field in self._chunks

    def number(self, field: int) -> int:
        return self._numbers.get(field, 0)

    def flag(self, field: int) -> bool:
        return bool(self.number(field))

    def text(self, field: int) -> str:
        try:
            return str(self._chunks[field][-1], "utf-8") if field in self._chunks else ""
        except UnicodeDecodeError:
            raise Malformed("a name is not UTF-8") from None

    def message(self, field: int) -> "Message":
        """A message that comes in several parts is their merger."""
        return Message(*self._chunks.get(field, ()))

    def messages(self, field: int) -> Iterator["Message"]:
        return map(Message, self._chunks.get(field, ()))

    def _read(self, data: memoryview) -> None:
        at, end = 0, len(data)
        while at < end:
            tag, at = _varint(data, at)
            field, wire_type = tag >> 3, tag & 7
            if not field:
                raise Malformed("a field has no number")
            if wire_type == _VARINT:
                self._numbers[field], at = _varint(data, at)
            elif wire_type == _BYTES:
                size, at = _varint(data, at)
                self._chunks.setdefault(field, []).append(data[at : at + size])
                at += size
            elif wire_type in _FIXED_SIZES:
                at += _FIXED_SIZES[wire_type]
            else:
                raise Malformed("a field has an unknown encoding")
        if at > end:
            raise Malformed("it ends early")


def _varint(data: memoryview, start: int) -> tuple[int, int]:
    """Give a number of at most ten bytes, and the offset after it."""
    value = 0
    for index, byte in enumerate(data[start : start + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, start + index + 1
    raise Malformed("a number has no end")

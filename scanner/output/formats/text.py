"""Words for people: untrusted text made safe to show, counts and ages."""

_AGES = (("day", 86_400), ("hour", 3_600), ("minute", 60))


def printable(text: str) -> str:
    """Spell out control characters, terminal escapes and bidi overrides, such as `\\x1b`."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def plural(count: int, noun: str) -> str:
    """Give `1 repo` or `1,200 repos`."""
    if count == 1:
        return f"1 {noun}"
    if noun.endswith("y") and not noun.endswith(("ay", "ey", "oy")):
        return f"{count:,} {noun[:-1]}ies"
    return f"{count:,} {noun}{'es' if noun.endswith(('s', 'x', 'ch', 'sh')) else 's'}"


def and_units(units: int) -> str:
    """Give the count of Terragrunt units to end a list with, or nothing if there are none."""
    return f", {plural(units, 'Terragrunt unit')}" if units else ""


def ago(seconds: float) -> str:
    """Give an age in its largest whole unit."""
    for unit, length in _AGES:
        if seconds >= length:
            return f"{plural(int(seconds // length), unit)} ago"
    return "just now"

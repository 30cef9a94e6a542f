"""Guess, from a provider's complaint about a value, some values that it would accept."""

import re
from typing import Any

MOST_CHOICES = 8

# Tried in this order when a complaint names none of them. Each N becomes a digit.
_FORMATS = {
    r"\barn\b": "arn:aws:iam::123456789012:role/sampleN",
    r"json": '{"Version":"2012-10-17","Statement":[{"Sid":"N","Effect":"Allow"}]}',
    r"uuid|guid": "0000000N-0000-4000-8000-000000000000",
    r"cidr": "10.N.0.0/16",
    r"\bip(v4)?\b": "10.0.0.N",
    r"\burl\b|\buri\b|http": "https://sampleN.invalid/",
    r"rfc ?3339": "203N-01-01T00:00:00Z",
    r"account id": "12345678901N",
    r"8601": "PTNH",
    r"duration": "N0s",
    r"base-?64": "c2FtcGxN",
    r"e-?mail": "sampleN@sample.invalid",
    r"ddd:hh": "mon:0N:00-mon:0N:45",
    r"hh24": "0N:00-0N:45",
    r"hh:mm": "0N:00",
    r"integer|number": "N",
    r"upper": "SAMPLEN",
    r"password": "Made-up-sample-value-N!",
    r"slash": "/sampleN",
    r"permission": "064N",
}
_ONE_OF = re.compile(r"(?:one of|valid values):?\s*\[([^\]]*)\]", re.IGNORECASE)
_AZURE_ID = re.compile(r"^> (/\S+)", re.MULTILINE)
_RANGE = re.compile(r"(?:range \(|between )(-?[\d.]+) (?:-|and) (-?[\d.]*\d)")
_BOUND = re.compile(r"at (least|most) \(?(-?[\d.]*\d)")


def first_guess(element: Any) -> list[Any]:
    match element:
        case "bool":
            return [True, False]
        case "number":
            return [10, 20]
        case "string":
            return ["sample1", "sample2"]
        case ["list" | "set", inner]:
            return [[each] for each in first_guess(inner)]
        case ["map", inner]:
            return [{"key": each} for each in first_guess(inner)]
    return []


def guesses(element: Any, complaint: str) -> list[list[Any]]:
    """The likeliest come first."""
    if element == "number":
        return [*_numbers(complaint), [1, 2], [128, 256], [3600, 7200]]
    if element != "string":
        return []
    found = []
    if listed := _ONE_OF.search(complaint):
        choices = re.findall(r'"([^"]*)"', listed[1]) or listed[1].replace(",", " ").split()
        found.append([each for each in choices if each][:MOST_CHOICES])
    if example := _AZURE_ID.search(complaint):
        found.append([f"{example[1]}1", f"{example[1]}2"])
    hinted = [form for hint, form in _FORMATS.items() if re.search(hint, complaint, re.IGNORECASE)]
    forms = [*hinted, *list(_FORMATS.values())[:3]]
    return [*filter(None, found), *([form.replace("N", n) for n in "12"] for form in forms)]


def _numbers(complaint: str) -> list[list[Any]]:
    if listed := _ONE_OF.search(complaint):
        numbers = [float(each) for each in re.findall(r"-?\d+", listed[1])][:MOST_CHOICES]
    elif ends := _RANGE.search(complaint):
        low, high = float(ends[1]), min(float(ends[2]), 2**31 - 1)
        numbers = [low or min(1, high / 2), high]
    elif bound := _BOUND.search(complaint):
        numbers = [float(bound[2]), float(bound[2]) * (2 if bound[1] == "least" else 0)]
    else:
        return []
    return [[int(each) if each == int(each) else each for each in numbers]] if numbers else []

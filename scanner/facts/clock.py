"""The time that outputs record: UTC, to the second, and fixed by SOURCE_DATE_EPOCH."""

import os
import re
from datetime import UTC, datetime, timedelta

from scanner.errors import InputError

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def now() -> datetime:
    fixed = os.environ.get("SOURCE_DATE_EPOCH", "").strip()
    if not fixed:
        return datetime.now(UTC).replace(microsecond=0)
    if not re.fullmatch(r"[0-9]{1,11}", fixed):
        raise InputError(
            "SOURCE_DATE_EPOCH must be whole seconds since 1970, such as 1767323045. "
            "Correct or unset it."
        )
    return _EPOCH + timedelta(seconds=int(fixed))


def timestamp(moment: datetime | None = None) -> str:
    """Give a time, by default now, as `2026-01-02T03:04:05Z`."""
    return (moment or now()).strftime("%Y-%m-%dT%H:%M:%SZ")

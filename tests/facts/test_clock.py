"""Timestamps and SOURCE_DATE_EPOCH."""

from datetime import UTC, datetime

import pytest

from scanner.errors import InputError
from scanner.facts.clock import now, timestamp


def test_now_is_utc_to_the_second():
    assert datetime.now(UTC).replace(microsecond=0) <= (moment := now()) <= datetime.now(UTC)
    assert moment.microsecond == 0


def test_source_date_epoch_fixes_the_time(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1767323045")
    assert timestamp() == "2026-01-02T03:04:05Z"


@pytest.mark.parametrize("value", ["soon", "-1", "1.5", "1767323045000"])
def test_a_bad_epoch_is_refused(monkeypatch, value):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", value)
    with pytest.raises(InputError, match="SOURCE_DATE_EPOCH"):
        now()

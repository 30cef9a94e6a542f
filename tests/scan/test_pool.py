"""A worker gives up its batch at Ctrl-C, and only while it reads one."""

import signal

import pytest

from scanner.config import Config
from scanner.scan import pool
from scanner.scan.settings import Settings


@pytest.fixture
def interrupted_worker(monkeypatch):
    monkeypatch.setattr(pool, "read_module", lambda *_: signal.raise_signal(signal.SIGINT))
    before = signal.signal(signal.SIGINT, signal.SIG_IGN)
    yield lambda interruptible: pool._read_batch([None], Settings(Config()), interruptible)
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_ends_a_batch(interrupted_worker):
    with pytest.raises(KeyboardInterrupt):
        interrupted_worker(True)
    assert signal.getsignal(signal.SIGINT) == signal.SIG_IGN


def test_a_scan_that_ignores_ctrl_c_has_workers_that_do(interrupted_worker):
    assert interrupted_worker(False)

"""These tests touch no file and start no program, so they need no directory of their own."""

import pytest


@pytest.fixture
def isolated():
    return None

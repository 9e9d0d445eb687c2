from collections.abc import Iterator

import pytest
from harness import Daemon


@pytest.fixture
def daemon() -> Iterator[Daemon]:
    """A 400x300 daemon on the manual clock."""
    with Daemon() as running:
        yield running


@pytest.fixture
def live() -> Iterator[Daemon]:
    """A 400x300 daemon on the real clock."""
    with Daemon(clock="real") as running:
        yield running

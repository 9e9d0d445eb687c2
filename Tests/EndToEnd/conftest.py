from collections.abc import Iterator

import pytest
from harness import Daemon


@pytest.fixture(scope="module", params=["cpu", "gles"])
def renderer(request: pytest.FixtureRequest) -> Iterator[str]:
    """Runs a module once for each renderer, which all the daemons that it starts then use."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LAMINA_RENDERER", request.param)
        yield request.param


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

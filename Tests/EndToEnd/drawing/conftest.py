from collections.abc import Iterator

import pytest
from reference import GPUS, HEIGHT, WIDTH, Screen


@pytest.fixture(scope="package", params=GPUS)
def running_screen(request: pytest.FixtureRequest) -> Iterator[Screen]:
    with Screen(size=f"{WIDTH}x{HEIGHT}", env=GPUS[request.param]) as running:
        yield running


@pytest.fixture
def screen(running_screen: Screen) -> Screen:
    """An empty screen, once for the CPU and for each kind of GPU. Tests share its daemon, so stale caches show."""
    running_screen.show()
    return running_screen

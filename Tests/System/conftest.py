import platform
from collections.abc import Iterator

import pytest
from machine import Machine

CONFIG = """
[daemon]
scene = /media/payload/boot.json

[output Virtual-2]
mode = 800x600
scale = 2
"""


@pytest.fixture(scope="module")
def machine(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Machine]:
    """One boot for a whole module, with the GPU that the module names."""
    if platform.machine() != "x86_64":
        pytest.skip("the guest runs on the host's /usr, and only an x86-64 guest is described")
    booting = Machine(tmp_path_factory.mktemp("vm"), request.module.GPU, CONFIG)
    try:
        booting.wait_for_boot()
        booting.until(lambda: booting.service("SubState") == "running")
        booting.connect()
        yield booting
    finally:
        booting.power_off()

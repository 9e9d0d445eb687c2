import platform
from collections.abc import Iterator

import pytest
from image import HOST
from machine import Machine, booted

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
    with booted(tmp_path_factory.mktemp("vm"), HOST, request.module.GPU, CONFIG) as running:
        yield running

import os
from collections.abc import Iterator
from pathlib import Path

import pytest
from harness import ROOT
from image import System
from machine import Machine, booted

ROOTS = Path(os.environ.get("LAMINA_ROOTS", ROOT / ".build/roots")).resolve()
DEBIAN_13 = System(ROOTS / "trixie-amd64", ROOTS / "trixie-kernel")


@pytest.fixture(scope="module")
def machine(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Machine]:
    """One boot of Debian 13 for a whole module, with the GPU and the configuration that the module names."""
    with booted(tmp_path_factory.mktemp("vm"), DEBIAN_13, request.module.GPU, request.module.CONFIG) as running:
        yield running

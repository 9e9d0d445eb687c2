"""Seeded fuzzing of the protocol. LAMINA_FUZZ_SEED is the first seed, and LAMINA_FUZZ_SEEDS how many to run."""

import os

import pytest
from fuzzing import LAYERS, Inventor, insist
from harness import RED, Daemon, box, pixels

FIRST = int(os.environ.get("LAMINA_FUZZ_SEED", "1"))
SEEDS = range(FIRST, FIRST + int(os.environ.get("LAMINA_FUZZ_SEEDS", "4")))


@pytest.mark.parametrize("seed", SEEDS)
def test_no_request_harms_the_daemon(seed, tmp_path):
    limits = "[limits]\nlayers = 2000\nparticles = 5000"
    with Daemon("--state", tmp_path, size="96x64", config=limits) as daemon:
        daemon.call("subscribe", events="all", scene="*")
        inventor = Inventor(daemon.call("schema"), seed)
        insist(daemon, "commit", {"ops": [{"op": "add", "layer": inventor.layer(2, name)} for name in LAYERS]})
        accepted = sum(insist(daemon, *inventor.request()) for _ in range(250))
        assert accepted > 125, "too few requests get past validation to test anything behind it"

        for scene in daemon.call("info")["scenes"]:
            daemon.commit({"op": "apply", "layer": daemon.call("dump", scene=scene)["layer"]}, scene=scene)
        scenes = daemon.call("info")["scenes"]

    with Daemon("--state", tmp_path, size="96x64", config=limits) as daemon:
        daemon.add(box("witness"), scene="witness")
        daemon.set("root", {"zPosition": 1e15}, scene="witness", animation=False)
        pixels(daemon.picture(), {(10, 10): RED})
        assert set(daemon.call("info")["scenes"]) <= {*scenes, "witness"}
    assert not (tmp_path / "state.json.damaged").exists()

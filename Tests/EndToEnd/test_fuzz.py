"""Seeded fuzzing of the protocol. LAMINA_FUZZ_SEED is the first seed, and LAMINA_FUZZ_SEEDS how many to run."""

import math
import os

import pytest
from clips import numbered
from fuzzing import KEYS, LAYERS, Inventor, insist
from harness import RED, ROOT, Daemon, box, differences, pixels

# Seed 2 makes a frame that uses up its whole budget, which takes minutes under a sanitizer.
FIRST = int(os.environ.get("LAMINA_FUZZ_SEED", "3"))
SEEDS = range(FIRST, FIRST + int(os.environ.get("LAMINA_FUZZ_SEEDS", "4")))
MOST_LAYERS = 2000
# A root and a box, which show that the restarted daemon still draws.
WITNESS_LAYERS = 2
REQUESTS = 250


def dumps(daemon):
    return {scene: daemon.call("dump", scene=scene)["layer"] for scene in daemon.call("info")["scenes"]}


def comparable(value, name=""):
    """A dump without what a restart may drop: empty values, which equal the default, and whole turns about z."""
    if name == "transform.rotation.z" and isinstance(value, int | float):
        return math.remainder(value, math.tau)
    if isinstance(value, dict) and value.get("type") == "scroll" and "id" not in value:
        # `bring_to_rest` cannot name it.
        value = value | {"zoomScale": "", "bounds": value.get("bounds", [])[2:]}
    if isinstance(value, dict):
        return {key: comparable(part, key) for key, part in value.items() if part not in ("", [])}
    if isinstance(value, list):
        return [comparable(part) for part in value]
    return value


def named(layer, kind):
    """The ids of the layers of one type in a dump."""
    if layer.get("type") == kind and "id" in layer:
        yield layer["id"]
    for child in layer.get("sublayers", []) + ([layer["mask"]] if "mask" in layer else []):
        yield from named(child, kind)


def bring_to_rest(daemon, scene):
    """A restart ends a bounce. Setting the offset and the zoom scale does so too."""
    for name in named(daemon.call("dump", scene=scene)["layer"], "scroll"):
        values = {path: daemon.model(name, path, scene=scene) for path in ("contentOffset", "zoomScale")}
        if name == "root":
            # A root gets its size anew at the start, and then springs back from an offset past its end.
            values["contentOffset"] = [0, 0]
        daemon.set(name, values, scene=scene, animation=False)


def send(daemon, method, params):
    """Returns whether the request was accepted."""
    is_accepted = insist(daemon, method, params)
    # An animated instance count can use up the whole budget of every frame. Once the daemon has survived such a frame,
    # more of them would only make the test slow.
    for scene, root in dumps(daemon).items() if method == "advance" else []:
        for name in named(root, "replicator"):
            if daemon.shown(name, "instanceCount", scene=scene) > MOST_LAYERS:
                daemon.commit({"op": "stop", "id": name}, scene=scene)
    return is_accepted


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return numbered(tmp_path_factory.mktemp("clips") / "clip.mp4", range(5)).read_bytes()


@pytest.mark.parametrize("seed", SEEDS)
def test_no_request_harms_the_daemon(seed, clip, tmp_path):
    limits = "[limits]\nlayers = {}\nparticles = 5000\nmemoryBytes = 64M"
    flags = ["--state", tmp_path, "--renderer", ["cpu", "gles"][seed % 2]]
    with Daemon(*flags, size="96x64", config=limits.format(MOST_LAYERS)) as daemon:
        daemon.call("subscribe", events="all", scene="*")
        daemon.upload("film", (ROOT / "config/scenes/lottie/icon.json").read_bytes())
        daemon.upload("clip", clip)
        inventor = Inventor(daemon.call("schema"), seed)
        insist(daemon, "commit", {"ops": [{"op": "add", "layer": inventor.layer(2, name)} for name in LAYERS]})
        accepted = sum(send(daemon, *inventor.request()) for _ in range(REQUESTS))
        assert accepted > REQUESTS / 2, "too few requests get past validation to test anything behind it"
        assert daemon.commit()["transaction"] < 2 * REQUESTS, "the stage and the model keep undoing each other's values"
        assert 0 < daemon.call("stats")["memoryBytes"] <= 64 << 20

        for scene in daemon.call("info")["scenes"]:
            daemon.commit({"op": "apply", "layer": daemon.call("dump", scene=scene)["layer"]}, scene=scene)
        scenes = daemon.call("info")["scenes"]

        # A rotation and a transient scene are not meant to survive a restart. Everything else is.
        daemon.call("output", rotation=0)
        for scene in scenes:
            daemon.set("root", {"transient": False}, scene=scene)
            # A commit that is overdue would change the scene at the start.
            daemon.commit(*({"op": "later", "key": key, "ops": None} for key in KEYS), scene=scene)
        # The last request may have emptied the scenes.
        insist(daemon, "commit", {"ops": [{"op": "add", "layer": inventor.layer(0, "survivor")}]})
        insist(daemon, "commit", {"ops": [{"op": "add", "layer": box("plain")}]})
        for scene in scenes:
            bring_to_rest(daemon, scene)
        saved = dumps(daemon)
        assert saved["main"].get("sublayers")

    with Daemon(*flags, size="96x64", config=limits.format(MOST_LAYERS)) as daemon:
        assert differences(comparable(dumps(daemon)), comparable(saved), within=1e-6) == []

    with Daemon(*flags, size="96x64", config=limits.format(MOST_LAYERS + WITNESS_LAYERS)) as daemon:
        daemon.add(box("witness"), scene="witness")
        daemon.set("root", {"zPosition": 1e15}, scene="witness", animation=False)
        pixels(daemon.picture(), {(10, 10): RED})
        assert daemon.call("info")["scenes"] == [*scenes, "witness"]
    assert not (tmp_path / "state.json.damaged").exists()

"""What --state brings back after a restart."""

import json
import signal

import pytest
from harness import BLACK, BLUE, GREEN, RED, Daemon, box, eventually, near, pixels
from PIL import Image


def crash_once_saved(daemon, state, text):
    """Kills the daemon as soon as this text has reached the state."""
    index = state / "state.json"
    eventually(lambda: index.exists() and text in index.read_text())
    daemon.kill()


def test_scenes_assets_and_endless_animations_survive_a_kill(tmp_path):
    with Daemon("--state", tmp_path) as daemon:
        instance = daemon.call("info")["instance"]
        daemon.upload("used", Image.new("RGB", (4, 4), GREEN))
        daemon.upload("spare", Image.new("RGB", (4, 4), BLUE))
        daemon.add({"frame": [100, 0, 50, 50], "contents": "used"}, box("a"), scene="zebra")
        daemon.add(box("b", [120, 0, 50, 50], "blue"), scene="apple")
        daemon.commit({"op": "apply", "scene": "toast", "layer": {"transient": True}})
        spin = {"keyPath": "position.x", "from": 0, "to": 80, "duration": 1, "repeatCount": "infinite"}
        daemon.commit({"op": "animate", "id": "a", "key": "spin", "animation": spin}, scene="zebra")
        daemon.call("asset", name="used", data=None)
        daemon.add({"id": "last"})
        crash_once_saved(daemon, tmp_path, '"last"')
    with Daemon("--state", tmp_path) as daemon:
        info = daemon.call("info")
        assert info["scenes"] == ["main", "zebra", "apple"] and info["instance"] != instance
        pixels(daemon.picture(), {(110, 10): GREEN, (130, 10): BLUE})
        daemon.advance(10.25)
        near(daemon.shown("a", "position.x", scene="zebra"), 20)
        daemon.add({"contents": "spare"})


def test_a_clean_stop_loses_nothing(tmp_path):
    with Daemon("--state", tmp_path / "new" / "folder", clock="real") as daemon:
        daemon.add(box("a"))
        daemon.set("a", {"position.x": 77})
    with Daemon("--state", tmp_path / "new" / "folder") as daemon:
        assert daemon.shown("a", "position.x") == 77


def test_what_is_kept_wins_over_a_scene_file_until_that_changes(tmp_path):
    scene = tmp_path / "boot.json"
    scene.write_text(json.dumps({"scene": "boot", "sublayers": [box("a")]}))
    flags = ["--state", tmp_path / "state", "--scene", scene]
    with Daemon(*flags) as daemon:
        daemon.set("a", {"backgroundColor": "lime"}, scene="boot")
    with Daemon(*flags) as daemon:
        pixels(daemon.picture(), {(10, 10): GREEN})
    scene.write_text(json.dumps({"scene": "boot", "sublayers": [box("a", color="blue")]}))
    with Daemon(*flags) as daemon:
        pixels(daemon.picture(), {(10, 10): BLUE})
        daemon.commit({"op": "remove", "id": "root"}, scene="boot")
    with Daemon(*flags) as daemon:
        assert daemon.call("info")["scenes"] == ["main"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: "",
        lambda text: text.replace('"version":1', '"version":2'),
        lambda text: text.replace("backgroundColor", "backgroundColon"),
    ],
    ids=["cut", "empty", "newer", "altered"],
)
def test_damaged_state_is_set_aside_and_the_scene_file_shown(tmp_path, damage):
    (scene := tmp_path / "s.json").write_text(json.dumps({"sublayers": [box("a")]}))
    flags = ["--state", tmp_path, "--scene", scene]
    with Daemon(*flags) as daemon:
        daemon.set("a", {"backgroundColor": "blue"})
    damaged = damage((tmp_path / "state.json").read_text())
    (tmp_path / "state.json").write_text(damaged)
    with Daemon(*flags) as daemon:
        pixels(daemon.picture(), {(10, 10): RED})
        assert "state.json.damaged" in eventually(lambda: daemon.log("state"))[0]["message"]
    assert (tmp_path / "state.json.damaged").read_text() == damaged


def test_a_damaged_asset_costs_only_the_scenes_that_use_it(tmp_path):
    with Daemon("--state", tmp_path) as daemon:
        daemon.upload("p", Image.new("RGB", (4, 4), GREEN))
        daemon.add(box("a"))
        daemon.add({"frame": [100, 0, 50, 50], "contents": "p"}, scene="photo")
    (asset,) = tmp_path.glob("*.asset")
    asset.write_bytes(asset.read_bytes()[:-20])
    with Daemon("--state", tmp_path) as daemon:
        pixels(daemon.picture(), {(10, 10): RED, (110, 10): BLACK})
        assert any("damaged" in record["message"] for record in eventually(lambda: daemon.log("state")))


@pytest.mark.unsanitized
@pytest.mark.parametrize(("ending", "survives"), [(signal.SIGABRT, False), (signal.SIGKILL, True)])
def test_state_that_keeps_crashing_the_daemon_is_set_aside(tmp_path, ending, survives):
    with Daemon("--state", tmp_path) as daemon:
        daemon.add(box("a"), scene="suspect")
    for _ in range(3):
        with Daemon("--state", tmp_path, wrapper=["prlimit", "--core=0"]) as daemon:
            assert "suspect" in daemon.call("info")["scenes"]
            daemon.kill(ending)
    with Daemon("--state", tmp_path) as daemon:
        assert ("suspect" in daemon.call("info")["scenes"]) == survives
    assert (tmp_path / "state.json.damaged").exists() != survives


def test_replaced_and_released_assets_leave_no_files(tmp_path):
    with Daemon("--state", tmp_path) as daemon:
        for shade in range(5):
            daemon.upload("kept", Image.new("L", (4, 4), shade))
            daemon.upload(f"gone{shade}", Image.new("L", (8, 8), shade))
            daemon.call("asset", name=f"gone{shade}", data=None)
    assert len(list(tmp_path.glob("*.asset"))) == 1


def test_a_failed_write_is_logged_and_tried_again(tmp_path):
    with Daemon("--state", tmp_path) as daemon:
        daemon.call("info")
        eventually((tmp_path / "state.json").exists)
        (tmp_path / "state.json.new").mkdir()
        daemon.add(box("precious"))
        eventually(lambda: daemon.log("state"))
        (tmp_path / "state.json.new").rmdir()
        crash_once_saved(daemon, tmp_path, "precious")


def test_a_value_that_a_sum_took_out_of_range_does_not_cost_the_scene(tmp_path):
    with Daemon("--state", tmp_path) as daemon:
        daemon.add(box("far", [1e15, 0, 100, 100]))
    with Daemon("--state", tmp_path) as daemon:
        assert daemon.model("far", "position") == [1e15, 50]

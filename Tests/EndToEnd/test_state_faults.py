"""One bad part of the saved state, or of what is to be saved, never costs the rest."""

import json
import os
import random
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import BLACK, BLUE, GREEN, LAMINAD, RED, Daemon, box, eventually, near, pixels
from PIL import Image

PHOTO = {"id": "photo", "frame": [100, 0, 50, 50], "contents": "p.png"}


def flat(color):
    return Image.new("RGB", (4, 4), color)


def noise(side, seed):
    return Image.frombytes("RGB", (side, side), random.Random(seed).randbytes(3 * side * side))


def crowd(count):
    return {"hidden": True, "sublayers": [box(f"layer {index}") for index in range(count)]}


def messages(daemon):
    return "\n".join(record["message"] for record in daemon.log("state"))


def saved_text(state):
    try:
        return "".join(file.read_text() for file in [state / "state.json", *state.glob("*.scene")])
    except FileNotFoundError:
        return ""


def on_own_mount(state, *commands):
    """A wrapper that mounts something at the state folder, which only the daemon sees."""
    script = " && ".join([*commands, 'shift && exec "$@"'])
    wrapper = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", str(state)]
    if subprocess.run([*wrapper, "true"], capture_output=True, check=False).returncode != 0:
        pytest.skip("this system allows no mount namespace")
    return wrapper


@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_bytes(file.read_bytes()[:40])])
def test_an_image_file_that_is_bad_is_left_out_until_it_returns(tmp_path, damage):
    flat(GREEN).save(file := tmp_path / "p.png")
    flags = ["--state", tmp_path / "state", "--assets", tmp_path]
    with Daemon(*flags) as daemon:
        daemon.add(box("a"), PHOTO)
    damage(file)
    with Daemon(*flags) as daemon:
        daemon.add(box("b", [30, 0, 20, 20]))
    with Daemon(*flags) as daemon:
        pixels(daemon.picture(), {(10, 10): RED, (40, 10): RED, (110, 10): BLACK})
        eventually(lambda: "p.png" in messages(daemon))
        daemon.commit({"op": "apply", "layer": daemon.call("dump")["layer"]})
        flat(BLUE).save(file)
        eventually(lambda: "is back" in messages(daemon))
        pixels(daemon.picture(), {(110, 10): BLUE})


@pytest.mark.parametrize("remedy", ["file", "upload"])
def test_an_upload_whose_file_is_damaged_is_left_out_until_it_returns(tmp_path, remedy):
    with Daemon("--state", tmp_path) as daemon:
        daemon.upload("p.png", flat(GREEN))
        daemon.add(box("a"), PHOTO)
    (file,) = tmp_path.glob("*.asset")
    good = file.read_bytes()
    file.write_bytes(good[:-20])
    with Daemon("--state", tmp_path) as daemon:
        daemon.add(box("b"))
    with Daemon("--state", tmp_path) as daemon:
        pixels(daemon.picture(), {(10, 10): RED, (110, 10): BLACK})
        if remedy == "file":
            file.write_bytes(good)
        else:
            daemon.upload("p.png", good)
        eventually(lambda: daemon.picture().getpixel((110, 10)) == GREEN)
    with Daemon("--state", tmp_path) as daemon:
        pixels(daemon.picture(), {(110, 10): GREEN})


def test_animations_of_what_has_gone_do_not_cost_the_scene(tmp_path):
    frames = {"type": "keyframe", "keyPath": "contents", "values": ["one", "two"]}
    pulse = {"keyPath": "emitterCells.old.birthRate", "to": 5, "repeatCount": "infinite"}
    with Daemon("--state", tmp_path) as daemon:
        daemon.upload("one", flat(GREEN))
        daemon.upload("two", flat(BLUE))
        daemon.add(box("a"), {"animations": {"k": frames}})
        daemon.add({"id": "e", "type": "emitter", "emitterCells": [{"name": "old"}], "animations": {"k": pulse}})
        daemon.advance(1)
        daemon.call("asset", name="one", data=None)
        daemon.set("e", {"emitterCells": [{"name": "new"}]})
        daemon.commit({"op": "apply", "layer": daemon.call("dump")["layer"]})
    with Daemon("--state", tmp_path) as daemon:
        assert len(daemon.call("dump")["layer"]["sublayers"]) == 3


def test_a_saved_animation_that_is_damaged_costs_no_other(tmp_path):
    with Daemon("--state", tmp_path) as daemon:
        daemon.add(box("a"), box("b"))
        for layer, key_path in [("a", "cornerRadius"), ("b", "position.x")]:
            slide = {"keyPath": key_path, "from": 0, "to": 80, "duration": 1, "repeatCount": "infinite"}
            daemon.commit({"op": "animate", "id": layer, "key": "k", "animation": slide})
    index = tmp_path / "state.json"
    index.write_text(index.read_text().replace("cornerRadius", "cornerRadish"))
    with Daemon("--state", tmp_path) as daemon:
        daemon.advance(0.25)
        near(daemon.shown("b", "position.x"), 20)
        eventually(lambda: "cornerRadish" in messages(daemon))


def test_a_damaged_file_of_one_large_scene_costs_no_other(tmp_path):
    with Daemon("--state", tmp_path) as daemon:
        daemon.add(crowd(1000), box("first"), scene="one")
        daemon.add(crowd(1000), scene="two")
    (file,) = (file for file in tmp_path.glob("*.scene") if "first" in file.read_text())
    file.write_text("{")
    with Daemon("--state", tmp_path) as daemon:
        assert daemon.call("info")["scenes"] == ["main", "two"]
    assert Path(f"{file}.damaged").read_text() == "{"


def test_an_asset_that_does_not_fit_stops_nothing_else_from_being_saved(tmp_path):
    (state := tmp_path / "state").mkdir()
    with Daemon("--state", state, wrapper=on_own_mount(state, 'mount -t tmpfs -o size=3m tmpfs "$1"')) as daemon:
        inside = Path(f"/proc/{daemon.process.pid}/root{state}")
        daemon.upload("huge", noise(1100, 0))
        eventually(lambda: '"huge" is not saved' in messages(daemon))
        # Two versions do not fit at once, so the first has to go before the second is written.
        for seed in (1, 2):
            before = set(inside.glob("*.asset"))
            daemon.upload("p.png", noise(750, seed))
            eventually(lambda before=before: set(inside.glob("*.asset")) - before)
        daemon.add(PHOTO, box("last"))
        eventually(lambda: "last" in saved_text(inside) and "p.png" in json.loads(saved_text(inside))["assets"])
        shutil.copytree(inside, tmp_path / "copy")
        expected = daemon.picture()
        # A scene matters more than an asset.
        daemon.add(crowd(20_000), scene="large")
        eventually(lambda: "layer 19999" in saved_text(inside))
    with Daemon("--state", tmp_path / "copy") as daemon:
        assert daemon.picture() == expected


def test_drafts_of_a_killed_daemon_are_removed_and_other_files_are_not(tmp_path):
    drafts = [tmp_path / name for name in ("12-ab.asset.new", "12-ab.scene.new", "state.json.damaged.new")]
    for file in [*drafts, tmp_path / "notes.new"]:
        file.write_text("half")
    with Daemon("--state", tmp_path):
        eventually(lambda: not any(draft.exists() for draft in drafts))
    assert (tmp_path / "notes.new").exists()


@pytest.mark.parametrize("whole_folder", [False, True])
def test_an_emptied_folder_is_refilled_without_a_change(tmp_path, whole_folder):
    state = tmp_path / "state"
    with Daemon("--state", state) as daemon:
        daemon.upload("p.png", flat(GREEN))
        daemon.add(PHOTO, crowd(1000), box("last"))
        eventually(lambda: "last" in saved_text(state) and '"file"' in saved_text(state))
        names = {file.name for file in state.iterdir()} - {"crashes"}
        if whole_folder:
            state.rename(tmp_path / "gone")
        else:
            for name in names:
                (state / name).unlink()
        eventually(lambda: all((state / name).exists() for name in names))
        daemon.kill()
    with Daemon("--state", state) as daemon:
        pixels(daemon.picture(), {(10, 10): RED, (110, 10): GREEN})


def test_a_change_to_a_small_scene_writes_little(tmp_path):
    with Daemon("--state", tmp_path) as daemon:
        for index in range(1500):
            daemon.upload(f"an icon with a long name, number {index}", flat(GREEN))
        daemon.add(crowd(5000), scene="large")
        daemon.add(box("first"))
        eventually(lambda: "first" in saved_text(tmp_path))
        before = {file: file.stat().st_ino for file in tmp_path.iterdir()}
        daemon.add(box("second"))
        eventually(lambda: "second" in saved_text(tmp_path))
        written = [file for file in tmp_path.iterdir() if file.stat().st_ino != before.get(file)]
        assert [file.name for file in written] == ["state.json"] and written[0].stat().st_size < 2000
    with Daemon("--state", tmp_path) as daemon:
        daemon.add({"contents": "an icon with a long name, number 1499"})
        assert daemon.call("stats")["layers"] > 5000


@pytest.mark.parametrize("bad", ['{"sublayers": [', '{"opacty": 1}', '{"contents": "none.png"}', None])
def test_a_bad_scene_file_is_logged_and_the_saved_state_shown(tmp_path, bad):
    good = json.dumps({"sublayers": [box("a")]})
    (scene := tmp_path / "s.json").write_text(good)
    flags = ["--state", tmp_path / "state", "--scene", scene]
    with Daemon(*flags) as daemon:
        daemon.set("a", {"backgroundColor": "lime"})
    scene.unlink()
    if bad:
        scene.write_text(bad)
    with Daemon(*flags) as daemon:
        pixels(daemon.picture(), {(10, 10): GREEN})
        eventually(lambda: str(scene) in messages(daemon))
    scene.write_text(good)
    with Daemon(*flags) as daemon:
        pixels(daemon.picture(), {(10, 10): GREEN})


def test_a_read_only_folder_is_logged_and_its_state_shown(tmp_path):
    with Daemon("--state", tmp_path) as daemon:
        daemon.add(box("a"))
    wrapper = on_own_mount(tmp_path, 'mount --bind "$1" "$1"', 'mount -o remount,bind,ro "$1"')
    with Daemon("--state", tmp_path, wrapper=wrapper) as daemon:
        pixels(daemon.picture(), {(10, 10): RED})
        eventually(lambda: "Read-only file system" in messages(daemon))


def test_state_with_which_the_daemon_is_killed_before_its_first_frame_is_set_aside(tmp_path):
    state = tmp_path / "state"
    with Daemon("--state", state) as daemon:
        daemon.add(box("a"), scene="suspect")
    # Reading a named pipe holds the daemon up after it has restored its state.
    os.mkfifo(pipe := tmp_path / "pipe.json")
    for _ in range(3):
        flags = ["--backend", "headless", "--socket", tmp_path / "socket", "--state", state, "--scene", pipe]
        with subprocess.Popen([LAMINAD, *flags], stderr=subprocess.DEVNULL) as process, pipe.open("w"):
            process.send_signal(signal.SIGKILL)
    with Daemon("--state", state) as daemon:
        assert "suspect" not in daemon.call("info")["scenes"]
        eventually(lambda: "killed 3 times" in messages(daemon))


def test_kills_of_a_daemon_that_has_answered_never_add_up_on_the_real_clock(tmp_path):
    with Daemon("--state", tmp_path) as daemon:
        daemon.add(box("a"), scene="good")
    for _ in range(5):
        with Daemon("--state", tmp_path, clock="real") as daemon:
            assert "good" in daemon.call("info")["scenes"]
            daemon.kill()

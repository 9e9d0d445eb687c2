import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness import BLACK, BLUE, GREEN, LAMINACTL, RED, ROOT, Daemon, box, eventually, near, pixels
from PIL import Image
from programs import Background, environment, laminactl, write_json

FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf")


def test_layers_are_added_changed_moved_and_removed(daemon):
    laminactl(daemon, "add", "a", "frame=0,0,20,20", "backgroundColor=rgb(255,0,0)")
    laminactl(daemon, "add", "b", "type=text", "string=1,000", "--below", "a")
    laminactl(daemon, "set", "a", "position.x=110", "--duration", "1", "--curve", "linear")
    daemon.advance(0.25)
    assert laminactl(daemon, "get", "a", "position") == "110,10"
    assert laminactl(daemon, "get", "a", "position.x", "--shown") == "35"
    assert json.loads(laminactl(daemon, "get", "b", "string", "-j")) == {"model": "1,000", "presentation": "1,000"}
    assert ["position", "110,10", "35,10"] in [row.split() for row in laminactl(daemon, "get", "a").split("\n")]

    laminactl(daemon, "move", "b", "--parent", "a")
    tree = laminactl(daemon, "tree").split("\n")
    assert tree[2].split() == ["└─", "a", "layer", "110,10", "20x20"]
    assert tree[3].startswith("   └─ b") and tree[3].endswith('"1,000"')

    laminactl(daemon, "remove", "a")
    laminactl(daemon, "remove", "a", "--if-exists")
    assert "sublayers" not in json.loads(laminactl(daemon, "dump"))


def test_animations_are_started_stopped_and_scrubbed(daemon):
    daemon.add(box("a"))
    laminactl(daemon, "animate", "a", "position.x", "values=0,100,0", "duration=2")
    daemon.advance(0.5)
    laminactl(daemon, "stop", "a", "position.x", "--hold")
    near(daemon.model("a", "position.x"), 50)

    laminactl(daemon, "set", "a", "opacity=0", "--name", "fade", "--paused")
    laminactl(daemon, "control", "fade", "fraction=0.25")
    near(daemon.shown("a", "opacity"), 0.75)


def test_a_behavior_is_added_and_removed(daemon):
    daemon.add(box("a"))
    laminactl(daemon, "behave", "root", "fall", "type=gravity", "items=a")
    daemon.advance(0.2)
    laminactl(daemon, "behave", "root", "fall")
    fallen = daemon.shown("a", "position.y")
    daemon.advance(0.2)
    assert 25 < fallen == pytest.approx(daemon.shown("a", "position.y"), abs=2)  # One tick's fall.


def test_wait_returns_when_the_animation_has_ended(live):
    live.add(box("a"))
    result = laminactl(live, "set", "a", "opacity=0", "--duration", "0.3", "--wait", "--json")
    assert json.loads(result)["finished"] is True and live.shown("a", "opacity") == 0


def test_apply_uploads_the_images_and_fonts_beside_the_file(daemon, tmp_path):
    (tmp_path / "art").mkdir()
    Image.new("RGB", (4, 4), GREEN).save(tmp_path / "art/leaf.png")
    (tmp_path / "fonts").mkdir()
    # A family of the same length of name, which is installed nowhere.
    renamed = FONT.read_bytes().replace(b"DejaVu", b"Lamina")
    (tmp_path / "fonts/own.ttf").write_bytes(
        renamed.replace("DejaVu".encode("utf-16-be"), "Lamina".encode("utf-16-be"))
    )
    layers = [{"frame": [0, 0, 20, 20], "contents": "art/leaf.png"}, {"type": "text", "font": "Lamina Serif"}]
    scene = write_json(tmp_path / "menu.json", {"$schema": "x", "scene": "menu", "sublayers": layers})

    laminactl(daemon, "apply", scene, "--no-animation", cwd="/")
    pixels(daemon.picture(), {(10, 10): GREEN})
    sizes = [laminactl(daemon, "measure", "string=Wig", f"font={font} Serif") for font in ("Lamina", "DejaVu", "No")]
    assert sizes[0] == sizes[1] != laminactl(daemon, "measure", "string=Wig")
    assert "scene menu" in laminactl(daemon, "tree")


def test_a_dump_can_be_applied_as_another_scene(daemon):
    daemon.add(box("a", cornerRadius=4))
    dump = laminactl(daemon, "dump")
    laminactl(daemon, "--scene", "copy", "apply", "-", input=dump)
    assert daemon.model("a", "cornerRadius", scene="copy") == 4


@pytest.mark.parametrize(
    "text, complaint",
    [
        ('{\n  "sublayers": [\n    {"opacty": 1}]}', '3:6: sublayers[0].opacty: unknown property "opacty"; did you'),
        ('{\n  "opacity": 1 1}', "2:16: "),
        ('{"scene": 1}', "1:"),
        ("[]", "1:1: expected a layer"),
        ('{\n"contents": "absent.png"}', "2:"),
    ],
)
def test_a_fault_in_a_file_has_its_line_and_column(daemon, tmp_path, text, complaint):
    (tmp_path / "bad.json").write_text(text)
    assert laminactl(daemon, "apply", "bad.json", status=1, cwd=tmp_path).startswith("bad.json:" + complaint)


def test_a_damaged_image_is_named(daemon, tmp_path):
    (tmp_path / "photo.png").write_text("not a picture")
    scene = write_json(tmp_path / "scene.json", {"contents": "photo.png"})
    error = json.loads(laminactl(daemon, "apply", scene, "--json", status=1))["error"]
    assert (error["file"], error["reason"]) == (str(tmp_path / "photo.png"), "badAsset")


def test_a_list_of_ops_is_all_or_nothing(daemon):
    ops = [{"op": "add", "layer": box("a")}, {"op": "remove", "id": "ghost"}]
    assert laminactl(daemon, "commit", "-", input=json.dumps(ops), status=1).startswith("standard input:1:")
    laminactl(daemon, "get", "a", status=4)


def test_watch_follows_saves_and_outlives_mistakes_and_restarts(tmp_path):
    scene = write_json(tmp_path / "scene.json", {"sublayers": [box("a")]})
    with (
        Daemon() as first,
        Background(first, LAMINACTL, "apply", scene, "--watch", "-d", "1", "--curve=linear") as watch,
    ):
        watch.wait_for("applied")
        scene.write_text('{"sublayers": [')
        watch.wait_for("scene.json:1:")

        Image.new("RGB", (4, 4), GREEN).save(tmp_path / "a.png")
        write_json(tmp_path / "draft", {"sublayers": [box("a", (100, 0, 20, 20), contents="a.png")]}).rename(scene)
        watch.wait_for("applied", times=2)
        first.advance(0.5)
        near(first.shown("a", "position.x"), 60)

        Image.new("RGB", (4, 4), BLUE).save(tmp_path / "a.png")
        watch.wait_for("applied", times=3)
        first.kill()
        with Daemon() as second:
            first.path.unlink()
            first.path.symlink_to(second.path)
            watch.wait_for("applied", times=4)
            pixels(second.picture(), {(110, 10): BLUE})


def test_events_are_printed_and_touches_sent(daemon):
    daemon.add(box("button", (50, 50, 100, 100), gestures=["tap"]))
    assert laminactl(daemon, "hit", "60,70") == "button 10,20"
    with Background(daemon, LAMINACTL, "events", "gesture", "--count", "1", "--json") as events:
        eventually(lambda: laminactl(daemon, "touch", "tap", "60,70") or events.process.poll() is not None)
        event = json.loads(events.finish())
    assert (event["event"], event["id"], event["gesture"], event["point"]) == ("gesture", "button", "tap", [10, 20])


def test_snapshot_assets_and_outputs(daemon, tmp_path):
    Image.new("RGB", (3, 2), RED).save(tmp_path / "red.png")
    assert laminactl(daemon, "asset", "dot", tmp_path / "red.png") == "3x2"
    laminactl(daemon, "add", "a", "frame=0,0,20,20", "contents=dot")
    laminactl(daemon, "asset", "dot", "--release")
    assert laminactl(daemon, "output", "rotation=90").split()[-1] == "90"
    assert laminactl(daemon, "snapshot", cwd=tmp_path) == "snapshot.png: 300x400"
    pixels(Image.open(tmp_path / "snapshot.png").convert("RGB"), {(10, 10): RED})
    laminactl(daemon, "output", "HEADLESS-1", "power=off")
    assert laminactl(daemon, "output").split("\n")[1].split()[:2] == ["HEADLESS-1", "off"]


def test_info_stats_and_call(daemon):
    assert "messageBytes" in laminactl(daemon, "info")
    assert json.loads(laminactl(daemon, "call", "advance", '{"frames": 3}'))["time"] == pytest.approx(0.05)
    assert laminactl(daemon, "stats").split()[:2] == ["frames", str(daemon.call("stats")["frames"])]
    assert laminactl(daemon, "--version") == "laminactl " + daemon.call("info")["version"]


def test_stats_shows_the_memory_in_use_beside_its_limit():
    with Daemon(config="[limits]\nmemoryBytes = 64M") as daemon:
        daemon.upload("font", FONT.read_bytes())
        [(used, rest)] = re.findall(r"^memory +(\S+) (.*)", laminactl(daemon, "stats"), re.MULTILINE)
        assert rest == "MiB of 64.0 MiB"
        assert 2 * FONT.stat().st_size / 2**20 - 0.05 <= float(used) < 64


def test_additive_adds_a_change_to_the_one_that_is_running(daemon):
    daemon.add(box("a"))
    for target in (110, 210):
        laminactl(daemon, "set", "a", f"position.x={target}", "--additive", "--duration", "1", "--curve", "linear")
        daemon.advance(0.5)
    # The first change has ended, and half of the second remains.
    near(daemon.shown("a", "position.x"), 160)
    assert "excludes" in laminactl(daemon, "set", "a", "opacity=0", "--additive", "--no-animation", status=2)


def test_set_replaces_the_mask_with_its_image_and_the_actions(daemon, tmp_path):
    daemon.add(box("a"))
    Image.new("RGB", (2, 2), BLUE).save(tmp_path / "m.png")
    mask = 'mask={"frame": [0, 0, 10, 20], "contents": "m.png"}'
    laminactl(daemon, "set", "a", mask, 'actions={"backgroundColor": false}', "backgroundColor=lime", cwd=tmp_path)
    pixels(daemon.picture(), {(5, 10): GREEN, (15, 10): BLACK})
    laminactl(daemon, "set", "a", "mask=null")
    pixels(daemon.picture(), {(15, 10): GREEN})
    assert {"mask=", "actions="} <= set(laminactl(daemon, "complete", "--", "set", "a", "").split())


def test_presented_says_whether_the_change_was_shown(daemon):
    def warning():
        command = [LAMINACTL, "set", "root", "backgroundColor=red", "--presented"]
        return subprocess.run(command, env=environment(daemon), capture_output=True, text=True, check=True).stderr

    assert json.loads(laminactl(daemon, "add", "a", "--presented", "--json"))["shown"] is True
    assert warning() == ""
    daemon.call("output", power=False)
    assert json.loads(laminactl(daemon, "remove", "a", "--presented", "--json"))["shown"] is False
    assert "output is off or absent" in warning()
    assert "either" in laminactl(daemon, "add", "a", "--presented", "--wait", status=2)


def test_exit_statuses(daemon):
    assert "opacity: " in laminactl(daemon, "set", "root", "opacity=much", status=1)
    assert "did you mean" in laminactl(daemon, "sett", status=2)
    assert "laminad is not listening on /nonexistent/lamina.sock; start it" in laminactl(None, "stats", status=3)
    assert '"ghost"' in laminactl(daemon, "set", "ghost", "opacity=0", status=4)
    assert "cannot open /nonexistent/a.png" in laminactl(daemon, "snapshot", "-o", "/nonexistent/a.png", status=1)


def test_a_forbidden_socket_says_which_group_to_join(daemon):
    daemon.path.chmod(0)
    # Root may open anything, so there the test runs a copy as nobody.
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        options = {"executable": shutil.copy(LAMINACTL, folder), "user": 65534} if os.geteuid() == 0 else {}
        assert "adduser $USER lamina" in laminactl(daemon, "stats", status=3, **options)


@pytest.mark.parametrize(
    "line, offered",
    [("sna", ["snapshot"]), ("set c", ["card"]), ("set card cornerR", ["cornerRadius="]), ("get -s ", ["main"])],
)
def test_bash_completes_commands_layers_and_properties(daemon, line, offered):
    daemon.add(box("card"))
    script = 'source "$1"; COMP_LINE=$2; COMP_POINT=${#2}; _laminactl; echo "${COMPREPLY[@]}"'
    command = ["bash", "-c", script, "bash", ROOT / "config/laminactl.bash", f"laminactl {line}"]
    assert subprocess.check_output(command, env=environment(daemon), text=True).split() == offered

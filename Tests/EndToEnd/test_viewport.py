"""The setting `viewport`, which makes an output one tile of a wall."""

import signal
import subprocess

import pytest
from harness import BLACK, BLUE, LAMINAD, RED, Daemon, box, eventually, pixels
from PIL import Image, ImageChops

SCENE = {
    "designSize": [300, 100],
    "backgroundColor": "navy",
    "layout": "row",
    "padding": 7.3,
    "gap": 3.7,
    "sublayers": [
        {"flexGrow": 1, "backgroundColor": "teal", "cornerRadius": 20},
        {"type": "text", "string": "Across the seams", "fontSize": 19, "foregroundColor": "white"},
        {"flexGrow": 2, "backgroundColor": "gold", "transform": "rotate(10deg)"},
    ],
}
HALVES = [box("left", [0, 0, 100, 100], "red"), box("right", [100, 0, 100, 100], "blue")]


def tile(viewport, *flags, size="200x200"):
    return Daemon(*flags, size=size, config=f"[output HEADLESS-1]\nviewport = {viewport}\n")


def show(daemon, scene):
    daemon.commit({"op": "apply", "layer": scene}, animation=False)
    return daemon.picture()


@pytest.mark.parametrize("renderer", ["cpu", "gles"])
def test_tiles_join_to_the_picture_of_one_large_output(renderer):
    joined = Image.new("RGB", (600, 200))
    for column in range(3):
        with tile(f"{column}/3 0 1/3 1", "--renderer", renderer) as daemon:
            joined.paste(show(daemon, SCENE), (200 * column, 0))
    with Daemon("--renderer", renderer, size="600x200") as daemon:
        difference = ImageChops.difference(joined, show(daemon, SCENE))
    assert max(high for _, high in difference.getextrema()) <= 2


def test_touches_and_visibility_follow_the_viewport():
    with tile("0.5, 0, 0.5, 1") as daemon:
        show(daemon, {"designSize": [200, 100], "sublayers": [HALVES[0], {**HALVES[1], "gestures": ["tap"]}]})
        daemon.call("subscribe", events=["gesture"])
        daemon.tap(50, 20)
        assert [(tap["id"], tap["point"]) for tap in daemon.events("gesture")] == [("right", [25, 10])]
        assert [daemon.call("visibility", id=name)["fraction"] for name in ("left", "right", "root")] == [0, 1, 0.5]


def test_only_a_scene_with_a_design_size_is_cut():
    with tile("0.5 0 0.5 1", size="200x100") as daemon:
        pixels(show(daemon, {"sublayers": HALVES}), {(10, 50): RED, (190, 50): BLUE})
        pixels(show(daemon, {"designSize": [200, 100], "sublayers": HALVES}), {(100, 50): BLUE, (160, 50): BLACK})


def test_a_reload_moves_the_viewport():
    with tile("0 0 0.5 1") as daemon:
        pixels(show(daemon, {"designSize": [200, 100], "sublayers": HALVES}), {(190, 100): RED})
        daemon.config.write_text("[output HEADLESS-1]\nviewport = 0.5 0 0.5 1\n")
        daemon.process.send_signal(signal.SIGHUP)
        eventually(lambda: daemon.picture().getpixel((10, 100)) == BLUE)


@pytest.mark.parametrize(
    "text", ["0 0 1", "0 0 1920 1080", "0.6 0 0.5 1", "0 0 0 1", "0 0 1/0 1", "nan 0 1 1", "0 0 / 1"]
)
def test_a_bad_viewport_is_refused_with_its_line(text, tmp_path):
    (tmp_path / "lamina.conf").write_text(f"[output HDMI-A-1]\nviewport = {text}\n")
    result = subprocess.run([LAMINAD, "--check", "--config", tmp_path / "lamina.conf"], capture_output=True, text=True)
    assert result.returncode == 1 and "lamina.conf:2" in result.stderr and "X Y W H" in result.stderr

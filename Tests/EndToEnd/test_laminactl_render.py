"""The commands that need no running daemon."""

import signal
from pathlib import Path

import pytest
from harness import BLACK, GREEN, LAMINACTL, RED, box, eventually, pixels
from PIL import Image
from programs import Background, laminactl, write_json


@pytest.fixture
def scene(tmp_path):
    """A square whose centre is at x = 10 + 80 t."""
    slide = {"keyPath": "position.x", "from": 10, "to": 90, "duration": 1}
    return write_json(tmp_path / "a.json", {"designSize": [100, 20], "sublayers": [box("a", animations={"a": slide})]})


def assert_square_at(picture, centre):
    pixels(picture.convert("RGB"), {(centre - 10, 10): RED, (centre + 9, 10): RED, (centre + 10, 10): BLACK})


def test_a_picture_of_one_moment(scene, tmp_path):
    assert laminactl(None, "render", scene, "--time", "0.5", "-o", "a.png", cwd=tmp_path) == "a.png: 100x20"
    assert_square_at(Image.open(tmp_path / "a.png"), 50)


def test_numbered_frames(scene, tmp_path):
    laminactl(None, "render", scene, "-t", "0.25", "-d", "0.5", "--fps", "4", "-o", tmp_path / "f%02d.png")
    assert sorted(path.name for path in tmp_path.glob("f*")) == ["f00.png", "f01.png"]
    assert_square_at(Image.open(tmp_path / "f01.png"), 50)


def test_an_animated_webp(scene, tmp_path):
    words = ["render", scene, "--duration", "1", "--fps", "4", "--quality", "100", "-o", tmp_path / "a.webp"]
    with Background(None, LAMINACTL, *words) as render:
        assert "4/4 frames" in render.finish()
    film = Image.open(tmp_path / "a.webp")
    assert film.n_frames == 4
    for index in range(4):
        film.seek(index)
        assert_square_at(film, 10 + 20 * index)
        assert film.info["duration"] == 250


def test_images_come_from_beside_the_file_or_an_assets_folder(tmp_path):
    (tmp_path / "assets").mkdir()
    Image.new("RGB", (2, 2), RED).save(tmp_path / "near.png")
    Image.new("RGB", (2, 2), GREEN).save(tmp_path / "assets/far.png")
    layers = [box("a", contents="near.png", color="blue"), box("b", (20, 0, 20, 20), contents="far.png")]
    scene = write_json(tmp_path / "a.json", {"output": "DSI-1", "sublayers": layers})
    laminactl(None, "render", scene, "--size", "40x20", "--assets", tmp_path / "assets", "-o", tmp_path / "a.png")
    pixels(Image.open(tmp_path / "a.png").convert("RGB"), {(10, 10): RED, (30, 10): GREEN})


def test_check_reports_every_file(scene, tmp_path):
    assert laminactl(None, "check", scene) == f"{scene}: valid"
    (tmp_path / "b.json").write_text('// A comment.\n{"opacity": "high"}')
    complaints = laminactl(None, "check", "b.json", scene, "absent.json", status=1, cwd=tmp_path).split("\n")
    assert complaints[0].startswith("b.json:2:") and complaints[1:] == ["absent.json: No such file or directory"]


def test_check_lists_all_the_errors_of_a_file(tmp_path):
    lines = [
        '{"opacty": 1, "sublayers": [',
        "  7,",
        '  {"id": "a", "frame": [0, 0, "wide", 9]},',
        '  {"type": "txet", "string": "its properties are not blamed",',
        '   "sublayers": [{"id": "a"}]},',
        '  {"contents": "absent.png"},',
        '  {"template": {"opacity": {"var": "o"},',
        '                "visible": true},',
        '   "items": [{"o": "none"},',
        '             {"o": 1},',
        '             {"o": []}]}]}',
    ]
    (tmp_path / "a.json").write_text("\n".join(lines))
    complaints = laminactl(None, "check", "a.json", status=1, cwd=tmp_path).split("\n")
    assert [int(complaint.split(":")[1]) for complaint in complaints] == [1, 2, 3, 4, 5, 6, 8, 9, 11], complaints
    assert "sublayers[4].items[2].o" in complaints[-1]


def test_the_daemons_warnings_and_refusals_are_passed_on(scene, tmp_path):
    write_json(tmp_path / "b.json", {"sublayers": [{"type": "text", "string": "a", "font": "No Such Family"}]})
    with Background(None, LAMINACTL, "check", tmp_path / "b.json") as check:
        assert "No Such Family" in check.finish()
    assert "16384" in laminactl(None, "render", scene, "--size", "99999x1", "-o", tmp_path / "a.png", status=1)


def test_a_killed_render_leaves_no_daemon_and_no_folder(scene, tmp_path):
    with Background(None, LAMINACTL, "render", scene, "-d", "9999", "-o", tmp_path / "%d.png") as render:
        eventually(lambda: render.is_running() and (tmp_path / "0.png").exists())
        pid = render.process.pid
        [child] = [p.parent for p in Path("/proc").glob("[0-9]*/status") if f"\nPPid:\t{pid}\n" in status(p.parent)]
        flags = (child / "cmdline").read_text().split("\0")
        assert not Path(flags[flags.index("--socket") + 1]).parent.exists()
        render.process.send_signal(signal.SIGKILL)
        eventually(lambda: status(child) == "" or "\nState:\tZ" in status(child))


def status(process):
    try:
        return (process / "status").read_text()
    except OSError:
        return ""

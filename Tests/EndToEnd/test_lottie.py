"""How Lottie layers play, and how their files are taken in or refused."""

import base64
import io
import json
import subprocess
import time
import zipfile

import lottie_files as lottie
import numpy as np
import pytest
from harness import LAMINACTL, Daemon, encoded, eventually, linear, pixels
from lottie_files import ellipse, fill, group, keys, rectangle, shapes, stroke
from PIL import Image

SIZE = (240, 180)
MARKERS = [{"cm": "middle", "tm": 20, "dr": 20}, {"cm": '{"name": "late"}', "tm": 50, "dr": 10}]
# Its left edge is at three times the frame.
SLIDER = shapes(rectangle([10, 90], [20, 180]), fill([1, 1, 1]), ks={"p": keys((0, [0, 0]), (60, [180, 0]))}, nm="bar")
FILM = lottie.animation(SLIDER, markers=MARKERS)
PLAYER = {"id": "l", "type": "lottie", "source": "film", "frame": [0, 0, *SIZE]}


@pytest.fixture
def player():
    with Daemon(size="240x180") as daemon:
        daemon.upload("film", FILM)
        yield daemon


def frame_in(picture):
    row = np.asarray(picture.convert("RGB"), float)[90, :, 0]
    return round(((row * (np.arange(row.size) + 0.5)).sum() / row.sum() - 10) / 3, 1)


def frame_after(daemon, seconds):
    daemon.advance(seconds)
    return frame_in(daemon.picture())


def archive(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for name, contents in files.items():
            file.writestr(name, contents)
    return data.getvalue()


def red_png():
    Image.new("RGB", (8, 8), "red").save(data := io.BytesIO(), "PNG")
    return data.getvalue()


def with_image(location, folder=""):
    asset = {"id": "i", "w": 100, "h": 100, "u": folder, "p": location}
    return lottie.animation(lottie.layer(2, refId="i", nm="photo"), assets=[asset])


def laminactl(*words, folder):
    command = [LAMINACTL, "--socket", folder / "no-socket", *words]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)


def test_an_upload_describes_the_file(player):
    described = {"size": [240, 180], "duration": 1, "frameRate": 60, "markers": ["late", "middle"], "warnings": []}
    assert player.upload("again", FILM) == described
    assert "lottie" in player.call("info")["features"]


def test_it_plays_from_when_the_source_was_set_and_loops(player):
    player.advance(0.4)
    player.add(PLAYER)
    assert [frame_after(player, step) for step in (0.25, 0.5, 0.5)] == [15, 45, 15]
    player.commit({"op": "apply", "id": "l", "layer": PLAYER})
    assert frame_after(player, 0.1) == 21
    player.set("l", {"source": "film"})
    assert frame_after(player, 0.1) == 6


def test_without_loops_the_last_frame_stays(player):
    player.add({**PLAYER, "loops": False})
    assert frame_after(player, 5) == 60


def test_it_follows_the_time_of_its_ancestors(player):
    player.add({"id": "p", "speed": 0.5, "sublayers": [PLAYER]})
    assert frame_after(player, 0.5) == 15
    player.set("p", {"speed": 0, "timeOffset": 0.75})
    assert frame_after(player, 3) == 45


@pytest.mark.parametrize(("segment", "frames"), [("middle", [26, 24]), ("late", [56, 54]), ([40, 10], [34, 16])])
def test_a_segment_plays_from_its_start(player, segment, frames):
    player.add(PLAYER)
    player.advance(0.37)
    player.set("l", {"segment": segment})
    assert [frame_after(player, step) for step in (0.1, 0.3)] == frames


def test_an_unknown_marker_is_refused_with_a_suggestion(player):
    error = player.refusal("commit", ops=[{"op": "add", "layer": {**PLAYER, "segment": "midle"}}])
    assert "middle" in str(error)


def test_progress_replaces_time_until_it_is_null(player):
    player.add(PLAYER)
    assert player.model("l", "progress") is None
    player.set("l", {"progress": 0})
    assert frame_after(player, 0.1) == 0
    player.set("l", {"progress": 0.5}, animation=linear())
    assert [frame_after(player, step) for step in (0.5, 1)] == [15, 30]
    player.set("l", {"progress": None})
    assert frame_after(player, 0.1) == 42


def test_progress_can_be_bound(player):
    follow = {"progress": {"id": "knob", "keyPath": "position.x", "input": [0, 100], "output": [0, 1]}}
    player.add({"id": "knob", "position": [25, 0]}, {**PLAYER, "segment": "middle", "bind": follow})
    assert frame_after(player, 0.3) == 25


def test_it_is_fitted_to_its_bounds_behind_its_sublayers(player):
    player.upload("film", lottie.animation(shapes(ellipse([5, 5], [100, 100]), fill([0, 0, 1])), size=(10, 10)))
    player.add({**PLAYER, "sublayers": [{"id": "over", "frame": [100, 0, 20, 20], "backgroundColor": "red"}]})
    pixels(player.picture(), {(29, 90): (0, 0, 0), (30, 90): (0, 0, 255), (210, 90): (0, 0, 0), (110, 9): (255, 0, 0)})
    assert player.call("hitTest", point=[60, 90])["id"] == "l"
    player.set("l", {"contentsGravity": "resize"})
    pixels(player.picture(), {(0, 90): (0, 0, 255), (239, 90): (0, 0, 255)})


def test_layout_takes_the_size_of_the_composition(player):
    row = {"frame": [0, 0, 500, 500], "layout": "row", "alignItems": "start"}
    player.add({**row, "sublayers": [{"id": "l", "type": "lottie", "source": "film"}]})
    assert player.model("l", "frame") == [0, 0, *SIZE]


def test_a_new_upload_replaces_what_plays(player):
    player.add({**PLAYER, "progress": 0.5})
    player.upload("film", lottie.animation(SLIDER, frames=20))
    assert frame_after(player, 0) == 10


def test_it_comes_back_after_a_restart(tmp_path):
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/file.json").write_bytes(FILM)
    flags = ("--state", tmp_path / "state", "--assets", tmp_path / "assets")
    with Daemon(*flags, size="240x180") as daemon:
        daemon.upload("film", FILM)
        daemon.add(
            {**PLAYER, "segment": "middle", "progress": 0}, {**PLAYER, "id": "m", "source": "file.json", "hidden": True}
        )
        dumped = daemon.call("dump")
    with Daemon(*flags, size="240x180") as daemon:
        assert daemon.call("dump") == dumped
        assert frame_after(daemon, 0.25) == 20
        daemon.commit(
            {"op": "remove", "id": "l"}, {"op": "set", "id": "m", "values": {"hidden": False}}, animation=False
        )
        assert frame_after(daemon, 0.25) == 30


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_editors_save_it(player, encoding):
    player.upload("film", ("\r\n " + json.dumps(json.loads(FILM), indent=2).replace("\n", "\r\n")).encode(encoding))
    player.add(PLAYER)
    assert frame_after(player, 0.5) == 30


@pytest.mark.parametrize(("animations", "images"), [("animations", "images"), ("a", "i")])
def test_an_archive_brings_its_images(player, animations, images):
    manifest = json.dumps({"animations": [{"id": "one"}]})
    files = {
        "manifest.json": manifest,
        f"{animations}/one.json": with_image("x.png", "/i/"),
        f"{images}/x.png": red_png(),
    }
    assert player.upload("film", archive(files))["warnings"] == []
    player.add(PLAYER)
    pixels(player.picture(), {(50, 50): (255, 0, 0), (150, 50): (0, 0, 0)})


def test_what_is_left_out_is_named_and_logged_once(player):
    wiggling = shapes(*SLIDER["shapes"], ks={"r": {"k": 0, "x": "wiggle(2, 9)"}}, ef=[{"nm": "Glow"}], nm="logo")
    warnings = player.upload("film", lottie.animation(wiggling, wiggling))["warnings"]
    assert sorted(warnings) == [
        'an expression is left out, first in the layer "logo"',
        'the effect "Glow" is left out, first in the layer "logo"',
    ]
    assert player.add(PLAYER, wait="presented")["warnings"] == [f'"film": {warning}' for warning in warnings]
    assert "warnings" not in player.set("l", {"opacity": 0.5})
    player.kill(15)
    assert len(player.log("content")) == 2


def test_the_daemon_reads_no_image_beside_the_file(tmp_path):
    (tmp_path / "x.png").write_bytes(red_png())
    (tmp_path / "film").write_bytes(with_image("x.png", f"{tmp_path}/"))
    with Daemon("--assets", tmp_path) as daemon:
        assert '"x.png", which is not inside the file' in daemon.add(PLAYER)["warnings"][0]
        pixels(daemon.picture(), {(50, 50): (0, 0, 0)})


def precomps(count, uses):
    """Each uses the next so many times."""
    inner = [{"id": f"c{k}", "layers": [lottie.precomp(f"c{k + 1}", SIZE)] * uses} for k in range(count)]
    return lottie.animation(lottie.precomp("c0", SIZE), assets=[*inner, {"id": f"c{count}", "layers": []}])


def nested_groups(depth):
    items = SLIDER["shapes"]
    for _ in range(depth):
        items = [group(*items)]
    return lottie.animation(shapes(*items))


REFUSED = {
    "cut short": (lambda: FILM[:200], "its JSON has a fault in line 1"),
    "other JSON": (lambda: b'{"name": 1}', "no Lottie animation"),
    "no frame rate": (lambda: lottie.animation(fr=0), 'frame rate "fr"'),
    "own precomp": (lambda: precomps(1, 1).replace(b'"refId":"c1"', b'"refId":"c0"'), 'precomp "c0" contains itself'),
    "deep precomps": (lambda: precomps(500, 1), "nest more than"),
    "fan of precomps": (lambda: precomps(30, 9), "too complex"),
    "deep groups": (lambda: nested_groups(60), "nest more than"),
    "deep JSON": (lambda: b'{"layers":' + b"[" * 100_000, "jsonDepth"),
    "own parent": (lambda: lottie.animation({**SLIDER, "parent": 2}, {**SLIDER, "parent": 1}), "its own parent"),
    "own matte": (lambda: lottie.animation({**SLIDER, "tt": 1, "tp": 1}), "nest more than"),
    "repeated repeaters": (lambda: lottie.animation(shapes(*SLIDER["shapes"], *[lottie.repeater(900)] * 5)), ""),
    "zigzags": (
        lambda: lottie.animation(shapes(SLIDER["shapes"][0], *[lottie.item("zz", s=5, r=99)] * 9)),
        "too complex",
    ),
    "bad image": (lambda: with_image("data:image/png;base64," + base64.b64encode(red_png()[:40]).decode()), "images"),
    "no manifest": (lambda: archive({"notes.txt": "hello"}), "no manifest.json"),
    "damaged archive": (lambda: archive({"manifest.json": "{}" * 99})[:-30], "not a readable ZIP"),
    "zip bomb": (lambda: archive({"manifest.json": b" " * (130 << 20)}), "unpacks to more than"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_by_name_and_the_old_one_plays_on(player, name):
    make, cause = REFUSED[name]
    player.add(PLAYER)
    error = player.refusal("asset", name="film", data=encoded(make()))
    assert '"film"' in error.message and cause in error.message
    assert frame_after(player, 0.5) == 30


def test_a_lottie_file_and_an_image_are_not_mistaken_for_each_other(player):
    player.upload("photo", red_png())
    assert "not an image" in str(player.refusal("commit", ops=[{"op": "add", "layer": {"contents": "film"}}]))
    assert "not a Lottie file" in str(
        player.refusal("commit", ops=[{"op": "add", "layer": {**PLAYER, "source": "photo"}}])
    )


def test_its_layers_count_toward_the_limit():
    with Daemon(config="[limits]\nlayers = 100\n") as daemon:
        daemon.upload("film", lottie.animation(*[SLIDER] * 60))
        daemon.add(PLAYER)
        assert "layers" in str(daemon.refusal("commit", ops=[{"op": "add", "layer": {**PLAYER, "id": "second"}}]))


@pytest.mark.parametrize("renderer", ["cpu", "gles"])
def test_on_the_real_clock_the_parts_of_an_intricate_figure_stay_together(renderer):
    """A black cover of 2,000 segments grows with the white disc that it hides."""
    cover = shapes(lottie.star(1000, keys((0, 32), (60, 82)), keys((0, 31), (60, 81))), fill([0, 0, 0]))
    disc = shapes(ellipse([0, 0], keys((0, [58, 58]), (60, [158, 158]))), fill([1, 1, 1]))
    placed = [{**layer, "ks": lottie.transform(p=[120, 90])} for layer in (cover, disc)]
    with Daemon("--renderer", renderer, size="240x180", clock="real") as daemon:
        daemon.upload("film", lottie.animation(*placed))
        daemon.call("subscribe", events=["frame"])
        daemon.add({**PLAYER, "backgroundColor": "blue"}, wait="presented")
        areas = set()
        while len(areas) < 12:
            picture = np.asarray(daemon.picture().convert("RGB"))
            assert picture[..., 0].max() == 0
            areas.add(int((picture[..., 2] == 0).sum()))
        assert min(areas) > 2900
        assert not any(frame["missingContent"] for frame in daemon.events("frame"))


@pytest.mark.unsanitized
@pytest.mark.parametrize("values", [{"hidden": True}, {"progress": 0.5}, {"speed": 0}, {"source": "pause"}])
def test_it_wakes_nothing_while_nothing_changes(values):
    with Daemon(clock="real") as daemon:
        daemon.upload("film", FILM)
        daemon.upload("pause", lottie.animation({**SLIDER, "ip": 9000}, frames=9060))
        daemon.add({**PLAYER, **values}, wait="presented")

        def sleeps():
            before = daemon.wakeups()
            time.sleep(0.4)
            return daemon.wakeups() == before

        eventually(sleeps)


def test_it_wakes_after_a_rest():
    with Daemon(clock="real", size="240x180") as daemon:
        daemon.upload("film", lottie.animation({**SLIDER, "ks": lottie.transform(), "ip": 40}))
        daemon.call("subscribe", events=["frame"])
        daemon.add({**PLAYER, "loops": False}, wait="presented")
        # Only events are read, since a request would wake the stage by itself.
        while not 0 < daemon.read().get("params", {}).get("damagePixels", 0) < 240 * 90:
            pass
        assert frame_in(daemon.picture()) == 0


def test_import_prints_a_scene_that_shows_the_same(tmp_path):
    ring = group(
        ellipse([0, 0], [90, 90]), lottie.trim(0, keys((0, 5), (60, 95), ease=lottie.EASE)), stroke([0, 1, 0], 9)
    )
    masked = shapes(
        ring,
        ks={"p": [150, 90], "r": keys((0, 0), (60, 90))},
        masksProperties=[lottie.mask(lottie.bezier([[0, -99], [99, 0], [0, 99]]))],
        nm="bar",
    )
    file = json.loads(with_image("x.png", "images/"))
    file["layers"] = [masked, {**SLIDER, "op": 40}, *file["layers"]]
    (tmp_path / "images").mkdir()
    (tmp_path / "images/x.png").write_bytes(red_png())
    (tmp_path / "film.json").write_text(json.dumps(file))
    (tmp_path / "player.json").write_text(json.dumps({"sublayers": [{**PLAYER, "source": "film.json"}]}))
    scene = laminactl("import", "film.json", folder=tmp_path).stdout
    (tmp_path / "scene.json").write_text(scene)
    photo, bar, second_bar = json.loads(scene)["sublayers"][0]["sublayers"]
    assert (photo["contents"], bar["id"], second_bar["id"]) == ("images/film-1.png", "bar", "bar (2)")
    assert bar["animations"]["position"]["values"] == [[0, 0], [180, 0]]
    for seconds in ("0.5", "1.75"):
        pictures = []
        for name in ("player", "scene"):
            laminactl("render", f"{name}.json", "--size", "240x180", "-t", seconds, "-o", "out.png", folder=tmp_path)
            pictures.append(np.asarray(Image.open(tmp_path / "out.png").convert("RGB"), int))
        assert (pictures[0][10, 10] == [255, 0, 0]).all() and pictures[0][..., 1].max() == 255
        assert (abs(pictures[0] - pictures[1]).max(2) > 80).sum() < 5

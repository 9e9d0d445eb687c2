"""No frame is blank or stale. These tests use the real clock, where a frame does not wait for the workers."""

import io
import os
import random
import signal
import time
from pathlib import Path

import pytest
from harness import BLUE, GREEN, RED, Daemon, Json, box, eventually, linear, pixels
from PIL import Image, ImageChops
from programs import laminactl, write_json
from random_scenes import HEIGHT, WIDTH, Author, images

pytestmark = pytest.mark.usefixtures("renderer")

# What JPEG and filtering may change a flat colour by.
ROUNDING = 4
MIB = 1 << 20
SEEDS = int(os.environ.get("LAMINA_BLANK_SEEDS", "4"))
# Too many segments to be rasterised in passing.
COMB = "M0 0h100" + "v0.05" * 2000 + "H0z"


def photo(color: Json, size: tuple[int, int] = (2400, 1800)) -> bytes:
    Image.new("RGB", size, color).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def watched(live: Daemon, *layers: Json) -> None:
    """Shows layers, and starts to collect frames. A daemon's very first frame waits for all of its pixels."""
    live.add(box("first", [0, 0, 1, 1]), wait="presented")
    live.call("subscribe", events=["frame"])
    live.add(*layers, wait="presented")


def assert_no_frame_lacked_content(live: Daemon) -> None:
    live.set("first", {"opacity": 0.5}, wait="completed")
    frames = live.events("frame")
    assert frames and [frame for frame in frames if frame["missingContent"]] == []


SCREEN = [0, 0, 400, 300]
PHOTO = {"frame": SCREEN, "contents": "photo"}
CELL = {"contents": "photo", "birthRate": 30, "lifetime": 9, "scale": 0.1}


@pytest.mark.parametrize(
    "layer",
    [
        PHOTO,
        {"frame": SCREEN, "shouldRasterize": True, "sublayers": [PHOTO]},
        {"frame": SCREEN, "opacity": 0.999, "mask": PHOTO, "sublayers": [PHOTO]},
        {"type": "emitter", "frame": SCREEN, "emitterPosition": [200, 150], "emitterCells": [CELL]},
    ],
)
def test_a_replaced_image_stays_until_the_new_one_is_ready(live: Daemon, layer: Json) -> None:
    live.upload("photo", photo(RED))
    watched(live, layer)
    for channel, color in [(1, GREEN), (2, BLUE)]:
        eventually(lambda: max(live.picture().getpixel((200, 150))) > 250)
        live.upload("photo", photo(color))
        while (seen := live.picture().getpixel((200, 150)))[channel] < 250:
            assert max(seen) > 250
    assert_no_frame_lacked_content(live)


def test_the_first_lap_of_a_contents_animation_lacks_no_frame(live: Daemon) -> None:
    for number in range(6):
        live.upload(str(number), photo((255, 40 * number, 0), (1200, 900)))
    watched(live, {"id": "a", "frame": SCREEN, "contents": "0"})
    frames = {"type": "keyframe", "keyPath": "contents", "values": list("012345"), "calculationMode": "discrete"}
    live.commit({"op": "animate", "id": "a", "animation": {**frames, "duration": 0.5}}, wait="completed")
    assert_no_frame_lacked_content(live)


@pytest.mark.parametrize("change", [{"hidden": False}, {"position.x": 200}])
def test_what_comes_into_view_without_pixels_is_not_blank(change: Json) -> None:
    parts = [
        {"frame": [0, 0, 100, 100], "contents": "photo"},
        {"type": "shape", "frame": [100, 0, 100, 100], "path": COMB, "fillColor": "lime"},
        {"type": "text", "frame": [200, 0, 100, 100], "string": "█", "fontSize": 80, "foregroundColor": "blue"},
    ]
    away = {"hidden": True} if "hidden" in change else {"position.x": 2000}
    with Daemon(clock="real") as live:
        live.upload("photo", photo(RED))
        watched(live, {"id": "a", "frame": SCREEN, "sublayers": parts} | away)
        # Prepared pixels that no frame takes are evicted.
        time.sleep(5.5)
        live.set("first", {"opacity": 0.9}, wait="completed")
        live.set("a", change, animation=False)
        pixels(live.picture(), {(50, 50): RED, (150, 50): GREEN, (220, 50): BLUE}, ROUNDING)
        assert_no_frame_lacked_content(live)


# Too many segments for a frame to wait for: a lime square whose left edge is at 100, with a fine fringe on the right.
INTRICATE = "M100 100h100" + "l9 .01l-9 .01" * 5000 + "H100z"
SLOW: dict[str, Json] = {
    "image": {"contents": "photo"},
    "shape": {"type": "shape", "path": INTRICATE, "fillColor": "lime"},
    "shadow": {"shadowPath": INTRICATE, "shadowColor": "lime", "shadowOpacity": 1, "shadowRadius": 0},
}


def is_at_rest(live: Daemon) -> bool:
    """Whether no thread is running or waiting for a processor."""
    try:
        states = [(task / "stat").read_text() for task in Path(f"/proc/{live.process.pid}/task").iterdir()]
    except (FileNotFoundError, ProcessLookupError):
        return False
    return all(state.rpartition(")")[2].split()[0] == "S" for state in states)


@pytest.mark.parametrize("kind", SLOW)
def test_an_animation_can_show_at_once_what_the_model_has_out_of_view(live: Daemon, kind: str) -> None:
    live.upload("photo", Image.new("RGB", (3000, 2000), GREEN))
    hold = {"keyPath": "position.x", "from": 200, "to": 200, "repeatCount": "infinite"}
    watched(live, {"frame": [2000, 0, 400, 300], **SLOW[kind], "animations": {"hold": hold}})
    pixels(live.picture(), {(150, 150): GREEN}, ROUNDING)
    assert_no_frame_lacked_content(live)


@pytest.mark.parametrize("kind", SLOW)
def test_what_scrolls_past_in_a_clipped_card_is_not_blank(live: Daemon, kind: str) -> None:
    live.upload("photo", Image.new("RGB", (3000, 2000), GREEN))
    card = {"frame": [0, 1200, 400, 300], "masksToBounds": True, "sublayers": [{"frame": SCREEN, **SLOW[kind]}]}
    watched(live, {"id": "list", "type": "scroll", "frame": SCREEN, "contentSize": [400, 3000], "sublayers": [card]})
    # No commit waits for what is clipped away, so its thumbnail is made in the background.
    eventually(lambda: is_at_rest(live))
    live.set("list", {"contentOffset": [0, 2400]}, animation=linear(), name="scroll", paused=True)
    live.commit({"op": "control", "name": "scroll", "fraction": 0.5}, wait="presented")
    pixels(live.picture(), {(150, 150): GREEN}, ROUNDING)
    assert_no_frame_lacked_content(live)


@pytest.mark.unsanitized
def test_a_long_list_is_never_blank_and_keeps_few_textures(live: Daemon) -> None:
    text = {"type": "text", "fontSize": 18, "foregroundColor": "white"}
    rows = [{**text, "frame": [0, n * 30, 400, 30], "string": f"{n}: the pressure is normal"} for n in range(3000)]
    watched(live, {"id": "list", "type": "scroll", "frame": SCREEN, "contentSize": [400, 90000], "sublayers": rows})
    for top in range(0, 90000, 300):
        live.set("list", {"contentOffset": [0, top]}, animation=False, wait="presented")
    assert live.call("stats")["textureBytes"] <= 20 * MIB
    assert_no_frame_lacked_content(live)


def test_a_crop_of_a_huge_image_takes_small_tiles(daemon: Daemon) -> None:
    daemon.upload("photo", photo(RED, (5000, 4000)))
    daemon.add({**PHOTO, "contentsGravity": "topLeft"})
    pixels(daemon.picture(), {(200, 150): RED}, ROUNDING)
    assert daemon.call("stats")["textureBytes"] <= 5 * MIB


def test_what_the_texture_budget_leaves_out_is_counted() -> None:
    with Daemon(clock="real", config="[limits]\ntextureBytes = 1M") as live:
        text = {"type": "text", "frame": SCREEN, "fontSize": 200}
        watched(live, *({**text, "string": f"{n}"} for n in range(100, 400)))
        assert eventually(lambda: live.call("stats") and live.events("frame"))[0]["missingContent"] > 0
        assert live.call("stats")["textureBytes"] <= MIB


@pytest.mark.parametrize("way", ["reload", "laminactl"])
@pytest.mark.parametrize("is_touched", [False, True])
def test_applying_an_unchanged_scene_file_keeps_the_picture(tmp_path: Path, way: str, is_touched: bool) -> None:
    (image := tmp_path / "photo.jpg").write_bytes(photo(RED))
    label = {"type": "text", "frame": [0, 0, 100, 100], "string": "█", "fontSize": 80, "foregroundColor": "blue"}
    layers = [{"frame": SCREEN, "contents": image.name}, label, box("first", [0, 0, 1, 1])]
    scene = write_json(tmp_path / "scene.json", {"sublayers": layers})
    with Daemon(*(["--scene", scene, "--assets", tmp_path] if way == "reload" else []), clock="real") as live:
        if way == "laminactl":
            laminactl(live, "apply", scene)
        eventually(lambda: live.picture().getpixel((200, 150))[0] > 250)
        live.call("subscribe", events=["frame"])
        for count in range(3):
            if is_touched:
                image.write_bytes(photo(RED))
            if way == "laminactl":
                laminactl(live, "apply", scene)
            else:
                live.process.send_signal(signal.SIGHUP)
                eventually(lambda count=count: live.log("reload")[count:])
            pixels(live.picture(), {(200, 150): RED, (20, 50): BLUE}, ROUNDING)
        assert_no_frame_lacked_content(live)


@pytest.mark.parametrize("where", [{"hidden": True}, {"opacity": 0}, {"position.x": 9000}, {}])
def test_slides_that_do_not_show_never_keep_a_change_from_its_pixels(where: Json) -> None:
    """Their pixels would take more than the 96 MiB that prepared pixels may have."""
    slide = {"frame": [0, 0, 1920, 1080]}
    with Daemon(clock="real", size="1920x1080") as live:
        watched(live, box("second", [0, 0, 1, 1]))
        for number in range(14):
            live.upload(f"slide{number}", photo((number * 18, 0, 0), (1920, 1080)))
            live.add({**slide, "id": f"slide{number}", "contents": f"slide{number}"} | where)
        live.add({"id": "label", "type": "text", "string": "12:00", "position": [99, 99]})
        for number in (0, 7, 13):
            live.set("label", {"string": f"12:{number:02}"}, animation=False, wait="presented")
            shown = {"hidden": False, "opacity": 1, "position.x": 960, "zPosition": number + 1}
            live.set(f"slide{number}", shown, animation=False, wait="presented")
            pixels(live.picture(), {(900, 500): (number * 18, 0, 0)}, ROUNDING)
        assert_no_frame_lacked_content(live)


@pytest.mark.unsanitized
def test_five_thousand_rows_take_under_50_mib_however_far_they_scroll(live: Daemon) -> None:
    live.add({"type": "text", "string": "This loads the font", "position": [99, 99]}, wait="presented")
    # The shader warmer works between the first frames, and the compiler's memory is not that of the rows.
    live.add(box("spinner", animations={"spin": {"keyPath": "opacity", "to": 0, "repeatCount": "infinite"}}))
    eventually(lambda: not any(thread.endswith(" shaders") for thread in live.wakeups()))
    live.commit({"op": "remove", "id": "spinner"}, wait="presented")
    before = live.status("VmRSS")
    text = {"type": "text", "fontSize": 18, "foregroundColor": "white"}
    rows = [{**text, "frame": [0, n * 30, 400, 30], "string": f"{n}: the pressure is normal"} for n in range(5000)]
    live.add({"id": "list", "type": "scroll", "frame": SCREEN, "contentSize": [400, 150000], "sublayers": rows})
    for top in range(0, 150000, 300):
        live.set("list", {"contentOffset": [0, top]}, animation=False, wait="presented")
    assert live.picture().getbbox()
    assert (live.status("VmHWM") - before) * 1024 < 50 * MIB


@pytest.mark.parametrize("clock", ["manual", "real"])
def test_replacing_an_icon_repaints_only_the_layers_that_show_it(clock: str) -> None:
    others: list[Json] = [
        {"type": "text", "string": "label"},
        {"type": "shape", "path": "M0 0h9v9z"},
        {"contents": "b"},
    ]
    crowd = [{"frame": [100 + n % 10 * 30, n // 10 * 30, 28, 28], **others[n % 3]} for n in range(90)]
    icons = [{"frame": [10, top, 20, 20], "contents": "a"} for top in (10, 260)]
    with Daemon(clock=clock) as daemon:
        for name in "ab":
            daemon.upload(name, Image.new("RGB", (20, 20), RED))
        daemon.call("subscribe", events=["frame"])

        def next_frames() -> list[Json]:
            if clock == "manual":
                daemon.call("advance", frames=1)
            return eventually(lambda: daemon.call("stats") and daemon.events("frame"))

        daemon.add(*crowd, *icons)
        while not any(frame["layers"] > len(crowd) for frame in next_frames()):
            pass
        daemon.upload("a", Image.new("RGB", (20, 20), BLUE))
        # Each of the two dirty rectangles has the root and one icon, with a margin of two pixels.
        assert [(frame["layers"], frame["damagePixels"]) for frame in next_frames()] == [(4, 2 * 24 * 24)]
        pixels(daemon.picture(), {(20, 20): BLUE, (20, 270): BLUE})


class SlowAuthor(Author):
    """Also asks for what takes a worker several frames: photographs, long texts, intricate paths and slide shows."""

    PHOTOS = ("photo", "slide0", "slide1", "slide2")

    def values(self, kind: str) -> Json:
        far = [self.dice.choice([0, 0, 2000]) + self.length(0, 300), self.length(0, 220)]
        return super().values(kind) | {"position": far, "contents": self.dice.choice([*self.PHOTOS, "badge"])}

    def own_values(self, kind: str) -> Json:
        slow: dict[str, Json] = {
            "layer": {"contents": self.dice.choice(self.PHOTOS)},
            "text": {"string": f"Gate {self.dice.randint(1, 99)} " * 400, "wrapped": True},
            "shape": {"path": COMB + f"M0 0h{self.dice.randint(1, 99)}v9z"},
        }
        return super().own_values(kind) | (slow.get(kind, {}) if self.dice.random() < 0.5 else {})

    def op(self) -> Json:
        plain = sorted(name for name in self.parents if self.types[name] == "layer")
        if not plain or self.dice.random() > 0.15:
            return super().op()
        show = {"type": "keyframe", "keyPath": "contents", "values": self.dice.sample(self.PHOTOS, 3), "duration": 0.3}
        return {"op": "animate", "id": self.dice.choice(plain), "animation": show}


def random_photo(dice: random.Random) -> bytes:
    """Its stripes are lost in a thumbnail, so a stand-in that stays would show."""
    tile = Image.frombytes("RGB", (64, 1), dice.randbytes(3 * 64))
    tile.resize(dice.choice([(640, 480), (2400, 1800)]), Image.Resampling.NEAREST).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_changes_leave_nothing_out_and_end_on_the_right_picture(seed: int) -> None:
    author = SlowAuthor(seed)
    dice, size = author.dice, f"{WIDTH}x{HEIGHT}"
    assets = images() | {name: random_photo(dice) for name in author.PHOTOS}
    with Daemon(clock="real", size=size) as live, Daemon(size=size) as reference:
        for name, image in assets.items():
            live.upload(name, image)
        watched(live, box("second", [0, 0, 1, 1]))
        for _ in range(100):
            if dice.random() < 0.1:
                assets[name := dice.choice(author.PHOTOS)] = random_photo(dice)
                live.upload(name, assets[name])
            live.commit(*(author.op() for _ in range(dice.randint(1, 3))), wait="presented")
        # Particles depend on the time, so they cannot be compared.
        emitters = [name for name in author.parents if author.types[name] == "emitter"]
        live.commit(*({"op": "set", "id": name, "values": {"hidden": True}} for name in emitters))
        assert_no_frame_lacked_content(live)

        for name, image in assets.items():
            reference.upload(name, image)
        reference.commit({"op": "apply", "layer": live.call("dump")["layer"]}, animation=False)
        reference.advance(1)
        want = reference.picture()
        assert len(want.getcolors(WIDTH * HEIGHT)) > 20, "the scene shows next to nothing"
        # As in test_optimizations.py, llvmpipe's rounding depends on how a layer is cut into quads.
        eventually(lambda: max(high for _, high in ImageChops.difference(live.picture(), want).getextrema()) <= 12)

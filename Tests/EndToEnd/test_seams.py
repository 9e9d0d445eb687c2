"""Nothing shows through: not between neighbours, not from beside a sprite, and not while pixels are being made."""

import io
import time
from collections.abc import Iterator

import pytest
from harness import BLUE, GREEN, RED, WHITE, Daemon, Json, box, eventually, linear, pixels
from PIL import Image, ImageChops

# Filtering and blending each round to 8 bits. A seam is darker by up to 64.
ROUNDING = 4
MIB = 1 << 20
EDGES = ["left", "right", "top", "bottom"]
WHITE_PAGES: dict[str, Json] = {
    "colour": {"backgroundColor": "white"},
    "image": {"contents": "white"},
    "clipped": {"contents": "white", "contentsGravity": "resizeAspectFill", "masksToBounds": True},
    "gradient": {"type": "gradient", "colors": ["white", "white"]},
    "bordered": {"backgroundColor": "white", "borderColor": "white", "borderWidth": 3},
    "rasterized": {"backgroundColor": "white", "shouldRasterize": True},
    "masked": {"backgroundColor": "white", "mask": {"frame": [-9, -9, 500, 500], "backgroundColor": "black"}},
}


@pytest.fixture(scope="module")
def running() -> Iterator[Daemon]:
    with Daemon(size="200x160") as daemon:
        daemon.upload("white", Image.new("RGB", (50, 10), WHITE))
        # The sprite is red, and all that surrounds it is blue.
        (sheet := Image.new("RGB", (300, 300), BLUE)).paste(RED, (100, 100, 200, 200))
        daemon.upload("sheet", sheet)
        daemon.upload("small sheet", sheet.resize((12, 12), Image.Resampling.NEAREST))
        yield daemon


@pytest.fixture
def screen(running: Daemon) -> Daemon:
    running.commit({"op": "remove", "id": "root"})
    return running


def darkest(picture: Image.Image, area: tuple[int, int, int, int] = (70, 60, 130, 100)) -> int:
    return int(picture.crop(area).convert("L").getextrema()[0])


def assert_white_throughout(screen: Daemon, animation: Json) -> None:
    nudge = {"op": "set", "id": "a", "values": {"zPosition": 1}}
    screen.commit(nudge, {"op": "animate", "id": "a", "animation": animation}, animation=False)
    for step in range(9):
        screen.advance(0.1037)
        assert darkest(screen.picture()) >= 255 - ROUNDING, f"at step {step}"


@pytest.mark.parametrize("page", WHITE_PAGES)
def test_the_slides_of_a_push_join_whatever_they_show(screen: Daemon, page: str) -> None:
    screen.add({"id": "a", "frame": [40.3, 30.6, 120.5, 100.2], **WHITE_PAGES[page]})
    assert_white_throughout(screen, {"type": "transition", "style": "push", **linear()})


@pytest.mark.parametrize("transform", ["scale(1.13)", "rotate(90deg)", "rotate(10deg)"])
@pytest.mark.parametrize(("style", "edge"), [*(("push", edge) for edge in EDGES), ("moveIn", "top"), ("reveal", "left")])
def test_transitions_leave_no_line_in_any_direction(screen: Daemon, style: str, edge: str, transform: str) -> None:
    frame = [40.3, 30.6, 120.5, 100.2]
    screen.add({"id": "a", "frame": frame, "transform": transform, "sublayers": [box("b", [0, 0, *frame[2:]], "white")]})
    assert_white_throughout(screen, {"type": "transition", "style": style, "from": edge, **linear()})


@pytest.mark.parametrize("scale", [1, 1.37])
@pytest.mark.parametrize("page", WHITE_PAGES)
def test_the_pages_of_a_scroll_layer_join_at_any_offset(screen: Daemon, page: str, scale: float) -> None:
    pages = [{"frame": [n % 3 * 100, n // 3 * 80, 100, 80], **WHITE_PAGES[page]} for n in range(9)]
    pager = {"id": "a", "type": "scroll", "frame": [50, 40, 100, 80], "contentSize": [300, 240]}
    screen.add({**pager, "transform.scale": scale, "sublayers": [{"sublayers": pages}]})
    for offset in (40.25, 40.5, 40.75, 133.3):
        screen.set("a", {"contentOffset": [offset, offset]}, animation=False)
        assert darkest(screen.picture()) >= 255 - ROUNDING, f"at {offset}"


@pytest.mark.parametrize("page", WHITE_PAGES)
def test_layers_without_edge_antialiasing_join(screen: Daemon, page: str) -> None:
    hard = {**WHITE_PAGES[page], "allowsEdgeAntialiasing": False}
    screen.add(*({"frame": [20.5 + n * 40.3, 20.4, 40.3, 110], **hard} for n in range(4)))
    picture = screen.picture()
    assert darkest(picture) >= 255 - ROUNDING
    # A rasterized layer is stretched by up to a pixel, and so is filtered once more.
    assert all(min(color[0], 255 - color[0]) <= 2 * ROUNDING for _, color in picture.getcolors())


def test_other_edges_stay_antialiased(screen: Daemon) -> None:
    rotated = box("b", [100, 50, 50, 50], "white", allowsEdgeAntialiasing=False, transform="rotate(10deg)")
    screen.add(box("a", [10.5, 10, 20, 20], "white"), rotated)
    pixels(screen.picture(), {(10, 20): (128, 128, 128)})
    assert len(screen.picture().crop((80, 30, 170, 120)).getcolors()) > 10


SPRITE = {"contentsRect": [1 / 3, 1 / 3, 1 / 3, 1 / 3]}


@pytest.mark.parametrize(
    "layer",
    [
        {"contents": "small sheet", "frame": [20, 20, 120, 120]},
        {"contents": "small sheet", "frame": [40, 30, 90, 90], "transform": "rotate(20deg)"},
        {"contents": "small sheet", "frame": [20.5, 20.5, 120, 120], "contentsCenter": [0.25, 0.25, 0.5, 0.5]},
        {"contents": "sheet", "frame": [20.5, 20.3, 100, 100]},
        {"contents": "sheet", "frame": [20, 20, 11, 23]},
        {"contents": "sheet", "frame": [20, 20, 99, 99], "contentsScale": 9, "contentsCenter": [0.4, 0.4, 0.2, 0.2]},
    ],
)
def test_a_sprite_shows_nothing_of_its_neighbours(screen: Daemon, layer: Json) -> None:
    screen.add({**layer, **SPRITE})
    red, _, blue = screen.picture().getextrema()
    assert red[1] >= 255 - ROUNDING and blue[1] <= ROUNDING


@pytest.mark.parametrize(("image", "scale"), [("small sheet", 8), ("sheet", 0.11)])
def test_a_particle_shows_nothing_of_its_neighbours(screen: Daemon, image: str, scale: float) -> None:
    cell = {"contents": image, **SPRITE, "scale": scale, "birthRate": 9, "lifetime": 1, "velocity": 50, "spin": 1}
    screen.add({"type": "emitter", "frame": [0, 0, 200, 160], "emitterPosition": [70, 80], "emitterCells": [cell]})
    screen.advance(0.9)
    red, _, blue = screen.picture().getextrema()
    assert red[1] >= 255 - ROUNDING and blue[1] <= ROUNDING


@pytest.mark.parametrize("alpha", [255, 128, None])
def test_a_cross_fade_can_be_interrupted_again_and_again(screen: Daemon, alpha: int | None) -> None:
    names = ["lllllllll", "MMM", "o", "WWWWW"]
    for name, color in zip(names, [RED, GREEN, BLUE, WHITE], strict=True):
        screen.upload(name, Image.new("RGBA", (9 * len(name), 30), (*color, alpha or 255)))
    key, kind = ("contents", {}) if alpha else ("string", {"type": "text", "fontSize": 30, "foregroundColor": "white"})
    gravity = {"contentsGravity": "center"} if alpha == 128 else {}
    screen.add({"id": "a", "frame": [0, 0, 200, 160], **kind, **gravity, key: names[0]})
    for name in names[1:]:
        before = screen.picture()
        screen.set("a", {key: name}, animation=linear())
        assert max(high for _, high in ImageChops.difference(before, screen.picture()).getextrema()) <= ROUNDING
        screen.advance(0.4)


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
    comb = "M0 0h100" + "v0.05" * 2000 + "H0z"
    parts = [
        {"frame": [0, 0, 100, 100], "contents": "photo"},
        {"type": "shape", "frame": [100, 0, 100, 100], "path": comb, "fillColor": "lime"},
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

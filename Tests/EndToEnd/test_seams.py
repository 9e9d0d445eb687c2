"""Nothing shows through between neighbours or from beside a sprite, and a cross-fade never jumps."""

from collections.abc import Iterator

import pytest
from harness import BLUE, GREEN, RED, WHITE, Daemon, Json, box, linear, pixels
from PIL import Image, ImageChops

pytestmark = pytest.mark.usefixtures("renderer")

# Filtering and blending each round to 8 bits. A seam is darker by up to 64.
ROUNDING = 4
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
def running(renderer: str) -> Iterator[Daemon]:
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
@pytest.mark.parametrize(
    ("style", "edge"), [*(("push", edge) for edge in EDGES), ("moveIn", "top"), ("reveal", "left")]
)
def test_transitions_leave_no_line_in_any_direction(screen: Daemon, style: str, edge: str, transform: str) -> None:
    frame = [40.3, 30.6, 120.5, 100.2]
    screen.add(
        {"id": "a", "frame": frame, "transform": transform, "sublayers": [box("b", [0, 0, *frame[2:]], "white")]}
    )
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


@pytest.mark.parametrize("way", ["push", "pager"])
def test_moving_pages_join_on_the_real_clock(live: Daemon, way: str) -> None:
    for name, level in [("first", 255), ("second", 252)]:
        live.upload(name, Image.new("RGB", (900, 700), (level,) * 3))
    pages = [{"frame": [n * 400, 0, 400, 300], "contents": name} for n, name in enumerate(["first", "second"])]
    if way == "push":
        live.add({"id": "a", **pages[0]})
        change, animation = {"contents": "second"}, {"type": "transition", "style": "push", **linear(1000)}
    else:
        live.add(
            {"id": "a", "type": "scroll", "frame": [0, 0, 400, 300], "contentSize": [800, 300], "sublayers": pages}
        )
        change, animation = {"contentOffset": [400, 0]}, linear(1000)
    live.set("a", change, animation=animation, name="turn", paused=True)
    for step in range(1, 9):
        live.commit({"op": "control", "name": "turn", "fraction": step * 0.1037, "paused": False}, wait="presented")
        low, high = live.picture().convert("L").getextrema()
        assert 252 - ROUNDING <= low < high, f"at step {step}"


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

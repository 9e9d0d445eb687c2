"""Each optimisation leaves the picture as it is, and does save the work that it is there to save."""

import os
import random

import pytest
from harness import BLUE, WHITE, Daemon, box, eventually, linear, pixels
from PIL import Image, ImageChops
from random_scenes import HEIGHT, WIDTH, Author, images

pytestmark = pytest.mark.usefixtures("renderer")

SEEDS = int(os.environ.get("LAMINA_DAMAGE_SEEDS", "9"))
SIZE = f"{WIDTH}x{HEIGHT}"
# llvmpipe filters and interpolates in 8 bits from the corner of each quad, so how a layer is cut into quads moves its
# colours by a few levels. Stale or missing pixels differ by far more.
ROUNDING = 12


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_changes_look_the_same_without_optimizations(seed, tmp_path):
    author, turn = Author(seed), ["--rotation", "90"] if seed % 4 == 3 else []
    with (
        Daemon(*turn, size=SIZE, env={"LAMINA_HEADLESS_BUFFERS": str(seed % 3 + 1)}) as fast,
        Daemon(*turn, "--disable", "damage,batching,occlusion,caching", size=SIZE) as plain,
    ):
        for daemon in (fast, plain):
            for name, image in images().items():
                daemon.upload(name, image)
        for step in range(40):
            ops, seconds = [author.op() for _ in range(author.dice.randint(0, 2))], author.dice.choice([0.02, 0.1, 0.3])
            for daemon in (fast, plain):
                daemon.commit(*ops)
                daemon.advance(seconds)
            got, want = fast.picture(), plain.picture()
            worst = max(high for _, high in ImageChops.difference(got, want).getextrema())
            if worst > ROUNDING:
                got.save(tmp_path / "optimized.png")
                want.save(tmp_path / "plain.png")
            assert worst <= ROUNDING, f"after step {step}, {ops}; the pictures are in {tmp_path}"
        assert len(want.getcolors(WIDTH * HEIGHT)) > 20, "the scene shows next to nothing"


@pytest.mark.parametrize("seed", range(3))
def test_turned_cards_hide_each_other_without_cracks(seed):
    dice = random.Random(seed)

    def card(index):
        turns = {axis: dice.uniform(-reach, reach) for axis, reach in {"x": 1, "y": 1.3, "z": 3}.items()}
        spin = {"keyPath": "transform.rotation.z", "by": dice.uniform(-1, 1), "duration": 1}
        look = [{"contents": "plain"}, {"backgroundColor": [0, dice.random(), 0.5], "cornerRadius": index % 3 * 20}]
        values = {"position": [dice.uniform(0, 800), dice.uniform(0, 600)], "bounds": [0, 0, 380, 300]}
        values |= {f"transform.rotation.{axis}": turn for axis, turn in turns.items() if axis == "z" or index % 4}
        return {**values, **look[index % 2], "opacity": 0.5 if index == 9 else 1, "animations": {"spin": spin}}

    cards = [card(index) for index in range(12)]
    window = {"frame": [200, 150, 400, 300], "masksToBounds": True, "sublayers": [card(1), card(2)]}
    scene = {"backgroundColor": "red", "sublayerTransform": "perspective(600)", "sublayers": [*cards, window]}
    with Daemon(size="800x600") as fast, Daemon("--disable", "occlusion", size="800x600") as plain:
        for daemon in (fast, plain):
            daemon.upload("plain", Image.new("RGB", (64, 64), BLUE))
            daemon.commit({"op": "apply", "layer": scene}, animation=False)
        for _ in range(8):
            for daemon in (fast, plain):
                daemon.advance(0.11)
            difference = ImageChops.difference(fast.picture(), plain.picture())
            assert max(high for _, high in difference.getextrema()) <= ROUNDING


def last_frame(daemon):
    daemon.call("advance", frames=5)
    count = daemon.call("stats")["frames"]
    return eventually(lambda: daemon.log("frame")[count - 1 :])[-1]


def tiles(count):
    return [box(f"tile{n}", [n % 20 * 20, 40 + n // 20 * 20, 18, 18], cornerRadius=4) for n in range(count)]


@pytest.mark.parametrize("buffers", [1, 2, 3])
def test_only_what_moves_is_drawn(buffers):
    with Daemon("--log-frames", "all", env={"LAMINA_HEADLESS_BUFFERS": str(buffers)}) as daemon:
        daemon.add(*tiles(200), box("mover", [0, 5, 20, 20]))
        daemon.set("mover", {"position.x": 70}, animation=linear())
        frame = last_frame(daemon)
        assert 20 * 20 <= frame["damagePixels"] <= 30 * 26
        assert frame["layers"] == 2


def test_a_hidden_animation_draws_nothing():
    with Daemon() as daemon:
        daemon.add({"hidden": True, "sublayers": [box("mover")]})
        daemon.set("mover", {"position.x": 300}, animation=linear())
        daemon.picture()
        before = daemon.call("stats")["frames"]
        daemon.advance(0.5)
        daemon.picture()
        assert daemon.call("stats")["frames"] == before


@pytest.mark.parametrize(("disabled", "calls"), [("damage", range(1, 4)), ("damage,batching", range(200, 1000))])
def test_like_layers_share_a_draw_call(renderer, disabled, calls):
    if renderer == "cpu":
        calls = [200]  # It has no draw calls, and counts primitives.
    with Daemon("--log-frames", "all", "--disable", disabled) as daemon:
        daemon.add(*tiles(200))
        daemon.set("tile0", {"position.x": 300}, animation=linear())
        assert last_frame(daemon)["drawCalls"] in calls


@pytest.mark.parametrize(("disabled", "layers"), [("damage", 2), ("damage,caching", 52)])
def test_a_rasterized_group_is_not_painted_again_when_it_moves(disabled, layers):
    with Daemon("--log-frames", "all", "--disable", disabled) as daemon:
        daemon.add({"id": "group", "frame": [0, 0, 400, 200], "shouldRasterize": True, "sublayers": tiles(50)})
        daemon.set("group", {"position.y": 160}, animation=linear())
        assert last_frame(daemon)["layers"] == layers


@pytest.mark.parametrize(
    ("disabled", "calls"), [("damage,batching", range(1, 20)), ("damage,batching,occlusion", range(200, 1000))]
)
def test_covered_layers_are_not_drawn(disabled, calls):
    with Daemon("--log-frames", "all", "--disable", disabled) as daemon:
        daemon.add(*tiles(200), box("cover", [0, 30, 400, 270], "blue"), box("mover"))
        daemon.set("mover", {"position.x": 300}, animation=linear())
        assert last_frame(daemon)["drawCalls"] in calls


def test_a_scene_that_asks_for_too_much_drawing_is_cut_short_and_logged():
    with Daemon(size="1920x1080") as daemon:
        veil = {"frame": [0, 0, 1920, 1080], "backgroundColor": [1, 1, 1, 0.5]}
        daemon.add({"type": "replicator", "instanceCount": 90_000, "sublayers": [veil]})
        assert min(daemon.picture().getpixel((9, 9))) > 250
        assert "more drawing" in eventually(lambda: daemon.log("render"))[0]["message"]


def test_a_pass_that_is_drawn_in_parts_keeps_its_order():
    """Each gradient is a draw call, so these take three parts. The white squares are batched across them."""
    places = [(n % 60 * 6, n // 60 * 6) for n in range(2400)]
    ramp = {"type": "gradient", "gradientType": "radial", "colors": ["blue", "blue"]}
    pairs = [({**ramp, "frame": [x, y, 6, 6]}, box(f"{x},{y}", [x, y, 2, 2], "white")) for x, y in places]
    with Daemon() as daemon:
        daemon.add({"sublayers": [layer for pair in pairs for layer in pair]})
        picture = daemon.picture()
        pixels(picture, {(x + 1, y + 1): WHITE for x, y in places} | {(x + 4, y + 4): BLUE for x, y in places})


GROWTH = {"keyPath": "instanceCount", "from": 900_000, "to": 900_000, "duration": 9}
SPECK = {"frame": [9.3, 9.3, 3, 3]}
SPRAY = {"birthRate": 4000, "lifetime": 1, "velocity": 50, "emissionRange": 6, "scale": 0.2}


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "layer",
    [
        {**SPECK, "backgroundColor": "white", "shadowOpacity": 1, "shadowRadius": 0.5},
        {**SPECK, "type": "gradient", "gradientType": "radial", "colors": ["white", "red"]},
        {"type": "emitter", "frame": [0, 0, 99, 99], "emitterPosition": [50, 50], "emitterCells": [SPRAY]},
    ],
    ids=["primitives", "draw calls", "particles"],
)
def test_a_frame_of_countless_copies_fits_a_small_board(layer):
    with Daemon(wrapper=["prlimit", f"--data={480 << 20}"]) as daemon:
        daemon.add({"id": "copies", "type": "replicator", "sublayers": [layer]})
        daemon.advance(0.9)
        daemon.commit({"op": "animate", "id": "copies", "animation": GROWTH})
        assert daemon.picture().getbbox()
        assert "more drawing" in eventually(lambda: daemon.log("render"))[0]["message"]
        assert daemon.status("VmHWM") < 300 << 10

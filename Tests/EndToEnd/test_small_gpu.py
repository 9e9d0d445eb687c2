"""The GL renderer under what a board's GPU does and llvmpipe does not. small_gpu.c plays that GPU."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from harness import BLUE, GREEN, LAMINACTL, PATIENCE, RED, WHITE, Daemon, Json, box, eventually, linear, pixels
from PIL import Image, ImageChops

# A sanitizer's runtime has to be the first library that is loaded.
pytestmark = pytest.mark.unsanitized

MIB = 1 << 20
SIZE = "640x400"
SCREEN_BYTES = 640 * 400 * 4
COLORS = [RED, GREEN, BLUE, WHITE]


@pytest.fixture(scope="module")
def shim(tmp_path_factory: pytest.TempPathFactory) -> Path:
    library = tmp_path_factory.mktemp("gpu") / "small_gpu.so"
    source = Path(__file__).with_name("small_gpu.c")
    subprocess.run(["cc", "-O1", "-Wall", "-Werror", "-shared", "-fPIC", source, "-o", library, "-lGLESv2"], check=True)
    return library


def start(shim: Path, *flags: str, size: str = SIZE, clock: str = "manual", **gpu: object) -> Daemon:
    env = {"LAMINA_RENDERER": "gles", "LD_PRELOAD": str(shim)}
    return Daemon(*flags, size=size, clock=clock, env=env | {f"GPU_{key.upper()}": str(gpu[key]) for key in gpu})


def allow(memory: Path, count: int) -> Path:
    """Sets the GPU's memory, in one step, since the daemon may be reading it."""
    draft = memory.with_suffix(".new")
    draft.write_text(str(count))
    return draft.replace(memory)


def label(name: str = "label", string: str = "Legible", y: int = 340) -> Json:
    return box(name, [10, y, 300, 50], None, type="text", string=string, fontSize=32, foregroundColor="white")


def show_photos(daemon: Daemon) -> None:
    """Each is 2 MB at its size on the screen, and all of them show. The last has stripes that halving turns grey."""
    for index, color in enumerate(COLORS):
        photo = Image.new("RGB", (1600, 320), color)
        if color == WHITE:
            for row in range(0, 320, 2):
                photo.paste("black", (0, row, 1600, row + 1))
        daemon.upload(f"photo{index}", photo)
    photos = [box(f"photo{index}", [160 * index, 0, 1600, 320], None, contents=f"photo{index}") for index in range(4)]
    daemon.add(*photos, label())


def is_sharp(picture: Image.Image) -> bool:
    return picture.crop((600, 100, 601, 102)).convert("L").getextrema() == (0, 255)


def has_every_photo(picture: Image.Image) -> bool:
    darkest, lightest = picture.crop((600, 100, 601, 102)).convert("L").getextrema()
    shown = [picture.getpixel((160 * index + 80, 100)) for index in range(3)]
    return shown == COLORS[:3] and abs(darkest + lightest - 255) < 8


def shortages(daemon: Daemon) -> list[int]:
    """The budgets that the log has announced."""
    found = (re.search(r"ran out of memory.* (\d+) KiB", record["message"]) for record in daemon.log("render"))
    return [int(match[1]) << 10 for match in found if match]


@pytest.mark.parametrize("room", [5 * MIB, MIB // 2])
def test_what_the_gpu_has_no_memory_for_is_drawn_coarser(shim: Path, tmp_path: Path, room: int) -> None:
    with start(shim) as roomy:
        show_photos(roomy)
        want = roomy.picture()
    with start(shim, memory=allow(tmp_path / "memory", SCREEN_BYTES + room)) as daemon:
        show_photos(daemon)
        got = daemon.picture()
        assert is_sharp(want) and not is_sharp(got) and has_every_photo(got)
        text = (0, 330, 640, 400)
        assert want.crop(text).getbbox() and got.crop(text).tobytes() == want.crop(text).tobytes()
        assert daemon.call("stats")["textureBytes"] <= min(room, eventually(lambda: shortages(daemon))[-1])


def test_a_shortage_on_the_real_clock_settles_with_everything_shown(shim: Path, tmp_path: Path) -> None:
    with start(shim, clock="real", memory=allow(tmp_path / "memory", SCREEN_BYTES + 3 * MIB)) as live:
        show_photos(live)
        eventually(lambda: shortages(live))
        eventually(lambda: has_every_photo(live.picture()))
        assert live.picture().crop((0, 330, 640, 400)).getbbox()


def test_pictures_are_sharp_again_once_the_shortage_has_passed(shim: Path, tmp_path: Path) -> None:
    memory = allow(tmp_path / "memory", SCREEN_BYTES + 3 * MIB)
    with start(shim, memory=memory) as daemon:
        show_photos(daemon)
        assert not is_sharp(daemon.picture())
        allow(memory, 100 * MIB)
        daemon.advance(5)
        assert not is_sharp(daemon.picture())
        daemon.advance(30)
        assert is_sharp(daemon.picture())


def test_pictures_are_sharp_again_once_the_scene_needs_less(shim: Path, tmp_path: Path) -> None:
    with start(shim, memory=allow(tmp_path / "memory", SCREEN_BYTES + 5 * MIB)) as daemon:
        show_photos(daemon)
        assert not is_sharp(daemon.picture())
        stripes = Image.new("RGB", (200, 200), "white")
        stripes.paste("black", (0, 100, 200, 101))
        daemon.upload("stripes", stripes)
        daemon.commit(*({"op": "remove", "id": f"photo{index}"} for index in range(4)), animation=False)
        daemon.add(box("stripes", [440, 0, 200, 200], None, contents="stripes"))
        assert is_sharp(daemon.picture())


def test_effects_and_small_pictures_give_way_before_content_is_left_out(shim: Path, tmp_path: Path) -> None:
    with start(shim, "--log-frames", "all", memory=allow(tmp_path / "memory", SCREEN_BYTES + 400_000)) as daemon:
        for index in range(24):
            daemon.upload(f"icon{index}", Image.new("RGB", (100, 90), (255, index, 0)))
            frame = [index % 6 * 105, index // 6 * 100, 100, 90]
            daemon.add(box(f"icon{index}", frame, None, contents=f"icon{index}", shouldRasterize=True))
        centres = {(index % 6 * 105 + 50, index // 6 * 100 + 45): (255, index, 0) for index in range(24)}
        pixels(daemon.picture(), centres)
        assert eventually(lambda: daemon.log("frame"))[-1]["missingContent"] == 0


def test_a_group_with_no_memory_for_its_surface_still_shows(shim: Path, tmp_path: Path) -> None:
    with start(shim, memory=allow(tmp_path / "memory", SCREEN_BYTES + 100_000)) as daemon:
        daemon.add(box("group", [0, 0, 600, 400], "red", opacity=0.5, sublayers=[box("inner", color="blue")]))
        pixels(daemon.picture(), {(300, 200): (128, 0, 0)})
        eventually(lambda: shortages(daemon))


@pytest.mark.parametrize("call", ["upload", "draw"])
def test_a_failed_call_leaves_no_trace_in_the_picture(shim: Path, tmp_path: Path, call: str) -> None:
    trigger = tmp_path / "trigger"
    with start(shim, failing_call=call, trigger=trigger) as daemon, start(shim) as sound:
        for each in (daemon, sound):
            each.add(label("first", y=0))
            each.picture()
            each.add(label("second", "Other words", y=100))
        trigger.touch()
        assert daemon.picture().tobytes() == sound.picture().tobytes() and not trigger.exists()
        eventually(lambda: shortages(daemon))


def test_text_shows_when_llvmpipe_itself_is_refused_an_atlas_page(shim: Path) -> None:
    with start(shim, largest_block=3 * MIB) as daemon, start(shim) as sound:
        daemon.add(label())
        sound.add(label())
        assert sound.picture().getbbox() and daemon.picture().tobytes() == sound.picture().tobytes()
        eventually(lambda: shortages(daemon))


def test_textures_give_way_to_an_outputs_buffer(shim: Path, tmp_path: Path) -> None:
    memory = allow(tmp_path / "memory", 100 * MIB)
    with start(shim, memory=memory) as daemon:
        show_photos(daemon)
        daemon.picture()
        daemon.call("output", power=False)
        allow(memory, daemon.call("stats")["textureBytes"])
        daemon.call("output", power=True)
        daemon.call("advance", frames=1)
        eventually(lambda: any("freeing textures" in record["message"] for record in daemon.log("display")))
        eventually(lambda: has_every_photo(daemon.picture()))


def test_a_frame_uploads_everything_before_it_draws(shim: Path, tmp_path: Path) -> None:
    calls = tmp_path / "calls"
    with start(shim, "--log-frames", "all", calls=calls) as daemon:
        daemon.add(label("top", y=0), label("bottom"), {**label("blurred", y=170), "blurRadius": 2})
        daemon.picture()
        calls.write_text("")
        words = {"top": "One", "bottom": "Two", "blurred": "Three"}
        changes = ({"op": "set", "id": name, "values": {"string": word}} for name, word in words.items())
        daemon.commit(*changes, animation=False)
        daemon.picture()
        assert re.fullmatch("u{3,}d{6,}f", calls.read_text())
        assert eventually(lambda: daemon.log("frame")[1:])[-1]["damagePixels"] < 640 * 400 / 2


def test_the_time_on_the_gpu_is_logged_and_shown(shim: Path) -> None:
    with start(shim, "--log-frames", "all", fence_ms=700) as daemon:
        daemon.add(box("a", animations={"fade": {"keyPath": "opacity", "to": 0, **linear()}}))
        daemon.call("advance", frames=3)
        frames = eventually(lambda: daemon.log("frame")[2:] and daemon.log("frame"))
        assert all(700 <= frame["gpuMs"] <= 700 + frame["presentMs"] for frame in frames)
        report = subprocess.check_output([LAMINACTL, "report", "--json", daemon.log_file], timeout=PATIENCE)
        assert json.loads(report)["outputs"][0]["gpuMs"]["p50"] >= 700
        descriptors = Path(f"/proc/{daemon.process.pid}/fd")
        before = len(list(descriptors.iterdir()))
        daemon.call("advance", frames=20)
        assert len(list(descriptors.iterdir())) == before


def circle(color: Json = "white", **more: Json) -> Json:
    return box("a", [50.3, 30.6, 700, 700], color, cornerRadius=350, **more)


FILLING = [box("filling", [-9, -9, 900, 900], "white")]
TINY_GRADIENT = {"colors": ["red", "white"], "startPoint": [0.1, 0.1], "endPoint": [0.102, 0.102]}


@pytest.mark.parametrize(
    ("layer", "within"),
    [
        pytest.param(circle(), 50, id="circle"),
        pytest.param(circle(transform="rotate(20deg)"), 50, id="rotated"),
        pytest.param(circle(None, borderWidth=3, borderColor="white"), 50, id="ring"),
        pytest.param(circle(None, masksToBounds=True, sublayers=FILLING), 50, id="round clip"),
        pytest.param(
            box("a", [50.3, 30.6, 700, 9000], None, cornerRadius=30, masksToBounds=True, sublayers=FILLING),
            8,
            id="long clip",
        ),
        pytest.param(
            box("a", [0, 0, 800, 800], None, type="gradient", gradientType="radial", **TINY_GRADIENT), 2, id="radial"
        ),
    ],
)
def test_large_shapes_keep_their_edges_in_half_precision(shim: Path, layer: Json, within: int) -> None:
    """An error of 50 levels moves an edge by a fifth of a pixel."""
    pictures = []
    for gpu in ({}, {"half_precision": 1}):
        with start(shim, size="800x800", **gpu) as daemon:
            daemon.add(layer)
            pictures.append(daemon.picture())
    assert max(highest for _, highest in ImageChops.difference(*pictures).getextrema()) <= within

"""Which files are read, what refusals say, and how much memory images, fonts and text take."""

import contextlib
import io
import os
import resource
import subprocess
from pathlib import Path

import pytest
from harness import BLUE, RED, Daemon, Json, Refusal, encoded, eventually, pixels
from PIL import Image

pytestmark = pytest.mark.usefixtures("renderer")

GREEN = (40, 160, 90)
SERIF = Path("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf")
MIB = 1 << 20
LIMIT_EXCEEDED = -32001


def saved(image: Image.Image, kind: str, **options: Json) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def flat(size: tuple[int, int] = (64, 64)) -> Image.Image:
    return Image.new("RGB", size, GREEN)


def cjpeg(*flags: str) -> bytes:
    return subprocess.run(["cjpeg", *flags], input=saved(flat(), "PPM"), capture_output=True, check=True).stdout


def assert_shows_green(daemon: Daemon, file: bytes) -> None:
    daemon.upload("image", file)
    daemon.add({"frame": [0, 0, 64, 64], "contents": "image"})
    pixels(daemon.picture(), {(1, 1): GREEN, (62, 62): GREEN}, within=4)


def small_board() -> Daemon:
    """Its `memoryBytes` is half of this limit."""
    return Daemon(wrapper=["prlimit", f"--data={480 * MIB}"])


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("trailer", [b"", b"\0\0Panorama" + bytes(range(256))], ids=["nothing", "trailer"])
def test_a_jpeg_needs_no_end_marker(daemon: Daemon, progressive: bool, trailer: bytes) -> None:
    assert_shows_green(daemon, saved(flat(), "JPEG", progressive=progressive)[:-2] + trailer)


@pytest.mark.parametrize("sampling", ["1x4", "4x2", "2x4", "3x1"])
def test_a_jpeg_may_have_any_sampling(daemon: Daemon, sampling: str) -> None:
    assert_shows_green(daemon, cjpeg("-sample", sampling))


def test_a_subsampled_cmyk_jpeg_is_shown(daemon: Daemon) -> None:
    assert_shows_green(daemon, saved(flat().convert("CMYK"), "JPEG", quality=95, subsampling=2))


def test_an_arithmetic_jpeg_is_shown(daemon: Daemon) -> None:
    assert_shows_green(daemon, cjpeg("-arithmetic"))


def test_a_progressive_jpeg_that_lacks_its_last_scan_is_truncated(daemon: Daemon) -> None:
    file = saved(flat(), "JPEG", progressive=True)
    assert "truncated" in daemon.refusal("asset", name="a", data=encoded(file[: file.rindex(b"\xff\xda")])).message


@pytest.mark.parametrize("kind", ["TIFF", "ICO", "PDF", "PPM"])
def test_a_refusal_names_the_format(daemon: Daemon, kind: str) -> None:
    message = daemon.refusal("asset", name="a", data=encoded(saved(flat(), kind))).message
    assert kind in message and "PNG, JPEG or WebP" in message


@pytest.mark.unsanitized
@pytest.mark.parametrize(("kind", "orientation"), [("JPEG", 1), ("JPEG", 6), ("PNG", 1), ("WEBP", 1)])
def test_a_crop_of_a_huge_image_takes_little_memory(daemon: Daemon, kind: str, orientation: int) -> None:
    image = Image.new("RGB", (12000, 9000), BLUE)
    image.paste(RED, (0, 0, 6000, 9000))
    exif = Image.Exif()
    exif[0x0112] = orientation
    daemon.upload("huge", saved(image, kind, exif=exif, compress_level=1, method=0))
    daemon.add({"frame": [0, 0, 400, 300], "contents": "huge", "contentsGravity": "center"})
    # Close to the edge between the halves, which a preview would blur.
    red, blue = ((197, 150), (202, 150)) if orientation == 1 else ((200, 147), (200, 152))
    pixels(daemon.picture(), {red: RED, blue: BLUE}, within=20)
    assert daemon.status("VmHWM") < 250 * 1024


@pytest.mark.unsanitized
def test_an_image_whose_decoding_would_not_fit_is_refused() -> None:
    file = saved(flat((9000, 8000)), "WEBP", lossless=True, method=0, quality=0)
    with small_board() as daemon:
        refusal = daemon.refusal("asset", name="huge", data=encoded(file))
        assert refusal.code == LIMIT_EXCEEDED and "memoryBytes" in refusal.message
        assert_shows_green(daemon, saved(flat(), "PNG"))


@pytest.mark.unsanitized
def test_fonts_are_refused_before_memory_runs_out() -> None:
    font = SERIF.read_bytes() + bytes(8 * MIB)
    with small_board() as daemon:
        with pytest.raises(Refusal) as refusal:
            for index in range(30):
                daemon.upload(f"font{index}", font)
        assert refusal.value.code == LIMIT_EXCEEDED and "memoryBytes" in refusal.value.message
        assert daemon.picture()


@pytest.mark.unsanitized
def test_replacing_a_font_leaks_nothing(daemon: Daemon) -> None:
    daemon.add({"type": "text", "font": "brand", "string": "Hello"})
    sizes = []
    for _ in range(2):
        for _ in range(50):
            daemon.upload("brand", SERIF.read_bytes())
            daemon.advance(0.1)
        sizes.append(daemon.status("VmRSS"))
    assert sizes[1] - sizes[0] < 4 * 1024


@pytest.mark.unsanitized
@pytest.mark.parametrize("has_spares", [True, False])
def test_a_font_first_used_without_descriptors_works(daemon: Daemon, has_spares: bool) -> None:
    label = {"type": "text", "font": "DejaVu Serif", "string": "Hello", "frame": [0, 0, 200, 50]}
    with Daemon() as other:
        other.add(label)
        expected = other.picture()
    daemon.picture()
    pid = daemon.process.pid
    soft, hard = resource.prlimit(pid, resource.RLIMIT_NOFILE)
    room = len(os.listdir(f"/proc/{pid}/fd")) if has_spares else 3
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (room, hard))
    if has_spares:
        for _ in range(4):
            daemon.connect()
        eventually(lambda: daemon.log("accept"))
        daemon.add(label)
    else:
        with contextlib.suppress(Refusal):
            daemon.add({**label, "hidden": True})
    resource.prlimit(pid, resource.RLIMIT_NOFILE, (soft, hard))
    if not has_spares:
        daemon.add(label)
    assert daemon.picture().tobytes() == expected.tobytes()

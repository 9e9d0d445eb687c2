"""GIF, BMP, AVIF, HEIC and WOFF, their optional libraries, and damage to every kind of file."""

import gzip
import json
import os
import random
import struct
import subprocess
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from harness import BLACK, BLUE, GREEN, LAMINACTL, RED, ROOT, WHITE, Daemon, Refusal, encoded, pixels
from image_files import (
    CLEAR,
    P3_PRIMARIES,
    RESTORE,
    Frame,
    animated_webp,
    apng,
    bmp,
    flat_frames,
    gif,
    heif,
    ink_profile,
    rgb_profile,
    saved,
    svg,
    web_font,
    with_chunks,
)
from PIL import Image

BLOCKS = ROOT / "Tests/Fixtures/blocks.ttf"
SERIF = Path("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf")
X, Y = np.meshgrid(np.arange(67), np.arange(45))
RAMPS = Image.fromarray(np.dstack([3 * X, 5 * Y, 200 - X - Y, 255 - 2 * X]).astype(np.uint8))
PHOTO = RAMPS.convert("RGB")
PALETTE = b"".join(bytes([*reversed(color), 0]) for color in (BLACK, RED, GREEN, BLUE))


@pytest.fixture(scope="module")
def daemon():
    with Daemon() as running:
        yield running


def shown(daemon, file):
    width, height = daemon.upload("image", file)["size"]
    daemon.commit(
        {"op": "apply", "layer": {"sublayers": [{"frame": [0, 0, width, height], "contents": "image"}]}},
        animation=False,
    )
    return np.asarray(daemon.picture().crop((0, 0, width, height)), int)


def on_black(image):
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, "black"), image.convert("RGBA")), int)[
        ..., :3
    ]


@pytest.mark.parametrize(
    ("image", "kind", "options"),
    [
        (PHOTO, "BMP", {}),
        (PHOTO.convert("RGBA"), "BMP", {}),
        (PHOTO.convert("1"), "BMP", {}),
        (PHOTO.quantize(50), "BMP", {}),
        (PHOTO.quantize(50), "GIF", {"interlace": True}),
        (PHOTO.quantize(3), "GIF", {"interlace": False}),
    ],
)
def test_a_file_of_pillows_is_shown_exactly(daemon, image, kind, options):
    assert (shown(daemon, saved(image, kind, **options)) == on_black(image)).all()


MASKS = struct.pack("<4I", 0xFF000000, 0xFF0000, 0xFF00, 0xFF)
OLD_HEADER = b"BM" + struct.pack("<I4xIIHHHH", 36, 32, 12, 2, 1, 1, 1)
BITMAPS = {
    "top down": (bmp(1, -2, 24, b"\0\0\xff\0\xff\0\0\0"), [[RED], [BLUE]]),
    "4 bits": (bmp(3, 1, 4, b"\x12\x30\0\0", tail=PALETTE), [[RED, GREEN, BLUE]]),
    "555": (bmp(2, 1, 16, struct.pack("<2H", 0x7C00, 0x7FFF)), [[RED, WHITE]]),
    "565": (
        bmp(2, 1, 16, struct.pack("<2H", 0x7E0, 0x1F), 3, struct.pack("<3I", 0xF800, 0x7E0, 0x1F)),
        [[GREEN, BLUE]],
    ),
    "alpha": (bmp(2, 1, 32, struct.pack("<2I", 0xFF000080, 0xFF0000), 3, MASKS, size=124), [[(128, 0, 0), BLACK]]),
    "empty alpha": (bmp(1, 1, 32, struct.pack("<I", 0xFF0000), 3, MASKS, size=108), [[GREEN]]),
    "runs of 8": (
        bmp(3, 2, 8, b"\0\3\1\2\3\0\0\0\0\2\1\0\2\1\0\1", 1, PALETTE),
        [[BLACK, RED, RED], [RED, GREEN, BLUE]],
    ),
    "runs of 4": (bmp(6, 1, 4, b"\3\x12\0\3\x33\x10\0\1", 2, PALETTE), [[RED, GREEN, RED, BLUE, BLUE, RED]]),
    "OS/2": (OLD_HEADER + b"\0\0\xff\xff\0\0" + b"\x40\0\0\0", [[RED, BLUE]]),
}


@pytest.mark.parametrize("name", BITMAPS)
def test_each_kind_of_bmp_is_read(daemon, name):
    file, wanted = BITMAPS[name]
    assert (shown(daemon, file) == wanted).all()


def test_a_gif_needs_no_trailer_and_its_canvas_holds_its_first_frame(daemon):
    file = gif((1, 1), [Frame(Image.new("RGBA", (1, 1), RED), 2, 0)])
    assert (shown(daemon, file[:-1]) == [[BLACK, BLACK, RED]]).all()


@pytest.mark.parametrize("ending", ["avif", "heic"])
@pytest.mark.parametrize("image", [PHOTO, RAMPS, PHOTO.convert("L")], ids=["colour", "alpha", "grey"])
def test_avif_and_heic_are_shown(daemon, ending, image):
    image = image.crop((0, 0, 66, 44)).resize((132, 88))
    assert np.abs(shown(daemon, heif(image, ending)) - on_black(image)).mean() < 2


@pytest.mark.parametrize("levels", ["pc", "tv"])
def test_an_avif_of_ten_bits_is_shown(daemon, tmp_path, levels):
    PHOTO.resize((128, 96)).save(source := tmp_path / "in.png")
    flags = ["-pix_fmt", "yuv444p10le", "-colorspace", "bt470bg", "-crf", "5", "-cpu-used", "8"]
    flags += ["-vf", f"scale=out_range={levels}", "-color_range", levels]
    subprocess.run(["ffmpeg", "-v", "error", "-i", source, *flags, target := tmp_path / "out.avif"], check=True)
    assert np.abs(shown(daemon, target.read_bytes()) - Image.open(source)).mean() < 2


def test_an_animated_avif_is_still_and_says_so(daemon, tmp_path):
    clip = ["-f", "lavfi", "-i", "color=red:size=64x64:rate=2:duration=1", "-cpu-used", "8"]
    subprocess.run(["ffmpeg", "-v", "error", *clip, target := tmp_path / "out.avif"], check=True)
    assert "not played" in daemon.upload("clip", target.read_bytes())["warnings"][0]


SAMPLES = {
    "gif": lambda: gif(
        (8, 8), [*flat_frames([RED], (8, 8)), Frame(Image.new("RGBA", (4, 4)), 2, 2, disposal=RESTORE)] * 2
    ),
    "apng": lambda: apng((8, 8), [*flat_frames([RED], (8, 8)), Frame(RAMPS.resize((4, 4)), 2, 2, disposal=CLEAR)] * 2),
    "webp": lambda: animated_webp((8, 8), [*flat_frames([RED], (8, 8)), Frame(RAMPS.resize((4, 4)), 2, 2)] * 2),
    "bmp": lambda: bmp(4, 4, 32, bytes(range(64)), 3, MASKS, size=124),
    "bmp with runs": lambda: bmp(3, 60, 8, b"\0\3\1\2\3\0\0\0\2\1\0\2\0\1" * 20 + b"\0\1", 1, PALETTE),
    "png with colours": lambda: with_chunks(saved(PHOTO, "PNG"), gAMA=b"\0\1\0\0", cHRM=b"\0\0\x70\0\0\0\x60\0" * 4),
    "jpeg with a profile": lambda: saved(PHOTO, "JPEG", icc_profile=rgb_profile(P3_PRIMARIES)),
    "jpeg with inks": lambda: saved(PHOTO.convert("CMYK"), "JPEG", icc_profile=ink_profile((50, 0, 0))),
    "avif": lambda: heif(PHOTO, "avif"),
    "heic": lambda: heif(PHOTO, "heic"),
    "svg": lambda: svg('<path d="M1 2C3 4 5 6 7 8z" stroke="red" stroke-dasharray="1 2"/><use href="a#b" x="100000"/>'),
    "svgz": lambda: gzip.compress(svg("".join(f'<circle r="{radius}"/>' for radius in range(200))), mtime=0),
    "woff": lambda: web_font(BLOCKS, "woff"),
    "woff2": lambda: web_font(BLOCKS, "woff2"),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_truncated_file_is_refused_by_name(daemon, name):
    file = SAMPLES[name]()
    refusal = daemon.refusal("asset", name="cut", data=encoded(file[: len(file) * 6 // 7]))
    assert refusal.reason == "badAsset" and '"cut"' in refusal.message


@pytest.mark.parametrize("name", SAMPLES)
def test_no_damage_harms_the_daemon(name):
    """LAMINA_FUZZ_SEED and LAMINA_FUZZ_ROUNDS choose which mutations are tried, and how many."""
    chance, sample, accepted = random.Random(os.environ.get("LAMINA_FUZZ_SEED", "1")), SAMPLES[name](), 0
    rounds = int(os.environ.get("LAMINA_FUZZ_ROUNDS", "40"))
    with Daemon(size="32x32", config="[limits]\nmemoryBytes = 128M") as daemon:
        daemon.upload("file", sample)
        if not name.startswith("woff"):
            daemon.add({"frame": [0, 0, 32, 32], "contents": "file"})
        daemon.add({"type": "text", "string": "AB", "font": "file"})
        for _ in range(rounds):
            file = bytearray(sample)
            for _ in range(chance.randint(1, 2)):
                start = int(len(file) * chance.random() ** 2)
                piece = chance.choice([chance.randbytes(1), b"9", b"\0\0", b"\xff\xff\xff\x7f", b"\xff" * 4, b"\x80"])
                file[start : start + len(piece)] = piece
            with suppress(Refusal):
                daemon.upload("file", bytes(file))
                accepted += 1
                for _ in range(3):
                    daemon.advance(0.3)
        assert accepted < rounds and daemon.call("stats")["memoryBytes"] < 64 << 20


def test_a_huge_gif_is_refused_before_it_is_decoded(daemon):
    file = gif((65535, 65535), flat_frames([RED, GREEN], (1, 1)))
    assert "imagePixels" in daemon.refusal("asset", name="huge", data=encoded(file)).message


def test_a_missing_library_is_named_by_its_package(tmp_path):
    for library in ("librsvg-2.so.2", "libheif.so.1"):
        (tmp_path / library).touch()
    with Daemon(env={"LD_LIBRARY_PATH": f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', '')}"}) as daemon:
        assert "svg" not in daemon.call("info")["features"]
        for name, package in [("svg", "librsvg2-2"), ("avif", "libheif1"), ("heic", "libheif1")]:
            refusal = daemon.refusal("asset", name="a", data=encoded(SAMPLES[name]()))
            assert (
                refusal.reason == "badAsset" and f"{name.upper()} files need the package {package}" in refusal.message
            )


def text_in(daemon, font):
    """Its ligature and kerning come from tables that only the shaper reads."""
    layer = {"type": "text", "position": [200, 150], "string": "AVA To office", "font": font}
    daemon.commit({"op": "apply", "layer": {"sublayers": [layer]}}, animation=False)
    return daemon.picture()


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_a_web_font_is_shaped_and_drawn_like_the_font_in_it(flavor, tmp_path):
    (tmp_path / f"serif.{flavor}").write_bytes(file := web_font(SERIF, flavor))
    (tmp_path / "notes.woff").write_text("hello")
    with Daemon("--assets", tmp_path) as daemon:
        wanted = text_in(daemon, "DejaVu Serif")
        assert wanted != text_in(daemon, "missing.woff")
        assert text_in(daemon, f"'serif.{flavor}', monospace") == wanted
        assert daemon.upload("web", file)["family"] == "DejaVu Serif"
        assert text_in(daemon, "web") == wanted
        with pytest.raises(Refusal, match="notes.woff.*not a font"):
            text_in(daemon, "notes.woff")


@pytest.mark.parametrize("declared", [100, 1 << 30])
def test_a_font_that_unpacks_without_bound_is_refused(daemon, declared):
    packed = zlib.compress(bytes(100 << 20), 1)
    header = struct.pack(">4s4sIH2xI24x", b"wOFF", b"\0\1\0\0", 64 + len(packed), 1, declared)
    file = header + struct.pack(">4s4I", b"glyf", 64, len(packed), 100 << 20, 0) + packed
    assert '"bomb"' in daemon.refusal("asset", name="bomb", data=encoded(file)).message


def test_laminactl_finds_these_files_beside_a_scene(tmp_path):
    red = Image.new("RGB", (64, 64), RED)
    icon = svg('<rect width="10" height="10" fill="red"/>')
    files = {"a.svg": icon, "a.svgz": gzip.compress(icon), "a.bmp": saved(red, "BMP"), "a.avif": heif(red, "avif")}
    files["a.gif"] = gif((64, 64), flat_frames([BLUE, RED]))
    layers = [{"frame": [20 * index, 0, 20, 20], "contents": name} for index, name in enumerate(files)]
    files["type/blocks.woff2"] = web_font(BLOCKS, "woff2")
    layers.append({"type": "text", "frame": [0, 20, 100, 60], "string": "AA", "font": "type/blocks.woff2"})
    (tmp_path / "type").mkdir()
    for name, file in files.items():
        (tmp_path / name).write_bytes(file)
    (scene := tmp_path / "scene.json").write_text(json.dumps({"sublayers": layers}))
    subprocess.run([LAMINACTL, "check", scene], check=True)
    subprocess.run(
        [LAMINACTL, "render", scene, "--size", "100x80", "-t", "0.7", "-o", tmp_path / "out.png"], check=True
    )
    rendered = Image.open(tmp_path / "out.png").convert("RGB")
    pixels(rendered, {(20 * index + 10, 10): RED for index in range(5)}, within=3)
    with Daemon(size="100x80") as daemon:
        subprocess.run([LAMINACTL, "--socket", daemon.path, "apply", scene], check=True)
        daemon.advance(0.7)
        assert daemon.picture() == rendered and not daemon.log("font")

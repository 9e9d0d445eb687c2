import io
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from harness import BLUE, GREEN, RED, WHITE, Daemon, Json, box, encoded, linear, pixels
from PIL import Image, ImageOps
from reference import CARD, CURVED_EDGE, FULL, Screen, X, Y, assert_matches, over, placed, rounded, saved, solid, white

RAMPS = Image.fromarray(np.dstack([X, Y * 1.4, 255 - X / 2 - Y / 2, 40 + X * 0.8]).astype(np.uint8))
PHOTO = RAMPS.convert("RGB")
# Bilinear sampling of a ramp differs from Pillow's filters by its slope, and by rounding twice.
RESAMPLED = 4


def png(width: int, height: int, depth: int, rows: bytes, interlaced: bool = False) -> bytes:
    """An RGBA file in the forms that Pillow cannot write."""
    header = struct.pack(">IIBBBBB", width, height, depth, 6, 0, 0, interlaced)
    chunks = [b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )


def deep_png(interlaced: bool) -> bytes:
    samples = (np.asarray(RAMPS).astype(int) * 257).astype(">u2")
    adam7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2)]
    passes = [samples[y::down, x::across] for x, y, across, down in (adam7 if interlaced else [(0, 0, 1, 1)])]
    return png(*RAMPS.size, 16, b"".join(b"\0" + row.tobytes() for rows in passes for row in rows), interlaced)


FILES = {
    "rgb.png": saved(PHOTO, "PNG"),
    "alpha.png": saved(RAMPS, "PNG"),
    "grey-alpha.png": saved(RAMPS.convert("LA"), "PNG"),
    "one-bit.png": saved(PHOTO.convert("1"), "PNG"),
    "palette.png": saved(PHOTO.quantize(16), "PNG", bits=4, transparency=3),
    "16-bit.png": deep_png(interlaced=False),
    "interlaced.png": deep_png(interlaced=True),
    "baseline.jpg": saved(PHOTO, "JPEG"),
    "progressive.jpg": saved(PHOTO, "JPEG", progressive=True),
    "grey.jpg": saved(PHOTO.convert("L"), "JPEG"),
    "cmyk.jpg": saved(Image.merge("CMYK", RAMPS.split()), "JPEG"),
    "stray-bytes.jpg": saved(PHOTO, "JPEG").replace(b"\xff\xdb", b"\0\0\0\xff\xdb", 1) + b"trailer",
    "lossy.webp": saved(PHOTO, "WEBP"),
    "lossless.webp": saved(RAMPS, "WEBP", lossless=True),
    "animated.webp": saved(RAMPS, "WEBP", save_all=True, append_images=[PHOTO], lossless=True),
}


def show(screen: Screen, image: bytes | Image.Image, frame: Json = FULL, **more: Json) -> np.ndarray:
    screen.upload("image", image)
    return screen.show({"id": "a", "frame": frame, "contents": "image", **more})


def halves(width: int, height: int) -> Image.Image:
    image = Image.new("RGB", (width, height), BLUE)
    image.paste(RED, (0, 0, width // 2, height))
    return image


@pytest.mark.parametrize("name", FILES)
def test_files_look_as_pillow_reads_them(screen: Screen, name: str) -> None:
    assert_matches(show(screen, FILES[name]), placed(Image.open(io.BytesIO(FILES[name]))))


@pytest.mark.parametrize(("kind", "code"), [*(("JPEG", code) for code in range(1, 9)), ("PNG", 6), ("WEBP", 7)])
def test_exif_turns_an_image_upright(screen: Screen, kind: str, code: int) -> None:
    exif = Image.Exif()
    exif[0x0112] = code
    file = saved(PHOTO.resize((160, 120)), kind, exif=exif)
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(file)))
    assert screen.upload("image", file)["size"] == list(upright.size) == ([160, 120] if code < 5 else [120, 160])
    assert_matches(show(screen, file, contentsGravity="topLeft"), placed(upright))


@pytest.mark.parametrize(
    ("gravity", "place"),
    [
        ("resize", CARD),
        ("resizeAspect", [40, 50, 160, 80]),
        ("resizeAspectFill", [0, 30, 240, 120]),
        ("center", [90, 75, 60, 30]),
        ("top", [90, 30, 60, 30]),
        ("bottom", [90, 120, 60, 30]),
        ("left", [40, 75, 60, 30]),
        ("right", [140, 75, 60, 30]),
        ("topLeft", [40, 30, 60, 30]),
        ("topRight", [140, 30, 60, 30]),
        ("bottomLeft", [40, 120, 60, 30]),
        ("bottomRight", [140, 120, 60, 30]),
    ],
)
def test_gravity_places_the_image(screen: Screen, gravity: str, place: Json) -> None:
    image = PHOTO.resize((120, 60))
    got = show(screen, image, CARD, contentsGravity=gravity, contentsScale=2)
    assert_matches(got, placed(image.resize(place[2:], Image.Resampling.BILINEAR), *place[:2]), RESAMPLED)


def test_a_clip_cuts_and_rounds_the_image(screen: Screen) -> None:
    got = show(screen, PHOTO, CARD, contentsGravity="center", cornerRadius=30, masksToBounds=True)
    assert_matches(got, over(solid(), placed(PHOTO), rounded(CARD, 30)), edges=CURVED_EDGE)


def test_contents_rect_picks_a_part(screen: Screen) -> None:
    got = show(screen, PHOTO, contentsRect=[0.25, 0.5, 0.5, 0.25], contentsGravity="topLeft")
    assert_matches(got, placed(PHOTO.crop((60, 90, 180, 135))))


@pytest.mark.parametrize("magnification", ["linear", "nearest"])
def test_a_nine_patch_stretches_only_its_middle(screen: Screen, magnification: str) -> None:
    cells = np.random.default_rng(1).integers(40, 255, (3, 3, 3), np.uint8)
    image = Image.fromarray(cells.repeat([10, 20, 10], 0).repeat([8, 16, 16], 1))
    want = Image.fromarray(cells.repeat([10, 100, 10], 0).repeat([8, 136, 16], 1))
    got = show(screen, image, CARD, contentsCenter=[0.2, 0.25, 0.4, 0.5], magnificationFilter=magnification)
    assert_matches(got, placed(want, 40, 30))


def test_a_tint_keeps_the_alpha(screen: Screen) -> None:
    assert_matches(show(screen, RAMPS, tintColor="lime"), over(solid(), GREEN, np.asarray(RAMPS)[..., 3] / 255))


def test_transparent_pixels_do_not_bleed_their_colour(screen: Screen) -> None:
    image = Image.new("RGBA", (8, 8), (0, 255, 0, 0))
    image.paste((255, 255, 255, 255), (2, 2, 6, 6))
    screen.upload("image", image)
    assert_matches(screen.show(box("back", FULL, "white"), {"frame": CARD, "contents": "image"}), solid(WHITE))


def test_a_turned_image_has_smooth_edges(screen: Screen) -> None:
    frame = [70, 50, 100, 80]
    got = show(screen, Image.new("RGB", (4, 4), WHITE), frame, transform="rotate(0.2rad)")
    assert_matches(got, white(rounded(frame, turn=0.2)), edges=3 * CURVED_EDGE)


def test_new_contents_cross_fade(screen: Screen) -> None:
    screen.upload("next", Image.new("RGB", (5, 5), BLUE))
    show(screen, Image.new("RGB", (9, 9), RED), backgroundColor="lime")
    screen.set("a", {"contents": "next"}, animation=linear())
    assert_matches(screen.look(after=0.25), solid((191, 0, 64)))


def test_replacing_an_asset_updates_its_layers(screen: Screen) -> None:
    show(screen, PHOTO)
    screen.upload("image", Image.new("RGB", (5, 5), BLUE))
    assert_matches(screen.look(after=1), solid(BLUE))


@pytest.mark.parametrize("size", [(233, 171), (97, 61), (240, 11)])
def test_fine_detail_shrinks_to_its_average(screen: Screen, size: Json) -> None:
    checks = Image.fromarray((np.indices((1000, 1200)).sum(0) % 2 * 255).astype(np.uint8))
    assert_matches(show(screen, checks, [0, 0, *size]), white(rounded([0, 0, *size]) / 2), RESAMPLED)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_an_image_larger_than_any_texture_is_whole_and_keeps_its_detail(screen: Screen, kind: str) -> None:
    image = halves(16380 if kind == "WEBP" else 20000, 180)
    want = over(solid(BLUE), RED, X < 120)
    # Lossy formats ring at the step, and store its colour at half the resolution.
    assert_matches(show(screen, saved(image, kind, quality=100, subsampling=0, lossless=True)), want, 8, 100)
    assert_matches(screen.change("a", {"contentsGravity": "center"}), want, 8)


def test_tiles_join_without_a_seam(screen: Screen) -> None:
    show(screen, Image.new("RGBA", (5000, 200), (255, 255, 255, 128)), [0, -300, 5000, 800], transform="rotate(2deg)")
    for x in range(-2200, 2400, 200):
        assert_matches(screen.change("a", {"position.x": x + 0.3}), solid((128, 128, 128)))


@pytest.mark.parametrize("name", ["alpha.png", "baseline.jpg", "progressive.jpg", "stray-bytes.jpg", "lossy.webp"])
def test_a_truncated_file_is_refused_by_name(daemon: Daemon, name: str) -> None:
    refusal = daemon.refusal("asset", name="cut", data=encoded(FILES[name][: len(FILES[name]) * 2 // 3]))
    assert refusal.reason == "badAsset" and '"cut"' in refusal.message and "truncated" in refusal.message


def test_an_unknown_format_and_a_bomb_are_refused(daemon: Daemon) -> None:
    assert "PNG, JPEG or WebP" in daemon.refusal("asset", name="a.png", data=encoded(saved(PHOTO, "TIFF"))).message
    bomb = daemon.refusal("asset", name="bomb", data=encoded(png(50000, 50000, 8, bytes(1000))))
    assert bomb.code == -32001 and "50000x50000" in bomb.message


def test_files_come_from_the_assets_folder_and_are_read_again(tmp_path: Path) -> None:
    (assets := tmp_path / "assets").mkdir()
    (assets / "really-a-png.jpg").write_bytes(saved(halves(8, 8), "PNG"))
    (tmp_path / "secret.png").write_bytes(FILES["rgb.png"])
    (assets / "link.png").symlink_to(tmp_path / "secret.png")
    with Daemon("--assets", assets) as daemon:
        daemon.add({"id": "a", "frame": FULL, "contents": "really-a-png.jpg"})
        pixels(daemon.picture(), {(10, 10): RED})
        for name in ("../secret.png", str(tmp_path / "secret.png"), "link.png", "absent.png"):
            refusal = daemon.refusal("commit", ops=[{"op": "set", "id": "a", "values": {"contents": name}}])
            assert name[:40] in refusal.message and refusal.path == "ops[0].values.contents"
        (assets / "really-a-png.jpg").write_bytes(saved(Image.new("RGB", (3, 3), GREEN), "PNG"))
        daemon.set("a", {"contents": "really-a-png.jpg"})
        daemon.advance(1)
        pixels(daemon.picture(), {(10, 10): GREEN})

#!/usr/bin/python3
"""Makes the raster images and the font of gallery-files.json. Its SVG files are written as text. It needs heif-enc."""

import io
import math
import sys
from collections.abc import Callable
from pathlib import Path

import cairo
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from gallery_images import rgb
from PIL import Image, ImageCms

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "Tests/EndToEnd"))

from image_files import P3_PRIMARIES, heif, rgb_profile  # noqa: E402

FOLDER = ROOT / "config/scenes/gallery-files"
SIDE, FRAMES, MILLISECONDS = 72, 24, 50
CARD = 0x1A1F36
# Which of the segments a to g each digit lights.
DIGITS = ["abcdef", "bc", "abdeg", "abcdg", "bcfg", "acdfg", "acdefg", "abc", "abcdefg", "abcdfg"]


def film(draw: Callable[[cairo.Context, float], None]) -> list[Image.Image]:
    """`draw` is given the phase, from 0 to 1, and has the origin in the middle."""
    frames = []
    for index in range(FRAMES):
        surface = cairo.ImageSurface(cairo.FORMAT_ARGB32, SIDE, SIDE)
        context = cairo.Context(surface)
        context.translate(SIDE / 2, SIDE / 2)
        draw(context, index / FRAMES)
        frames.append(Image.frombuffer("RGBA", (SIDE, SIDE), bytes(surface.get_data()), "raw", "BGRa"))
    return frames


def dot(context: cairo.Context, x: float, y: float, radius: float, color: int, alpha: float = 1) -> None:
    context.arc(x, y, radius, 0, math.tau)
    context.set_source_rgba(*rgb(color), alpha)
    context.fill()


def ball(context: cairo.Context, phase: float) -> None:
    # A GIF has no soft edges, so it is drawn on the card's colour.
    context.set_source_rgb(*rgb(CARD))
    context.paint()
    context.rectangle(-24, 31, 48, 3)
    context.set_source_rgb(*rgb(0x8E98B5))
    context.fill()
    dot(context, 0, 19 - 168 * phase * (1 - phase), 12, 0xFFC15E)


def spinner(context: cairo.Context, phase: float) -> None:
    for index in range(8):
        angle = math.tau * index / 8
        dot(context, 26 * math.sin(angle), -26 * math.cos(angle), 6, 0x4CB5FF, 1 - 0.9 * ((phase - index / 8) % 1))


def ripple(context: cairo.Context, phase: float) -> None:
    for age in (phase / 2 + 0.5, phase / 2):
        dot(context, 0, 0, 9 + 26 * age, 0xFF5D8F, 0.8 * (1 - age))
    dot(context, 0, 0, 9, 0xEEF1FA)


def animations() -> None:
    for name, draw, options in [
        ("ball.gif", ball, {}),
        ("spinner.png", spinner, {}),
        ("ripple.webp", ripple, {"lossless": True}),
    ]:
        first, *rest = film(draw)
        first.save(FOLDER / name, save_all=True, append_images=rest, duration=MILLISECONDS, loop=0, **options)


def photos() -> None:
    dusk = Image.open(FOLDER.parent / "gallery/dusk.jpg")
    strip = dusk.crop((330, 40, 570, 480)).resize((64, 118), Image.LANCZOS)
    strip.quantize(128).save(FOLDER / "dusk.bmp")
    for ending in ("avif", "heic"):
        (FOLDER / f"dusk.{ending}").write_bytes(heif(strip, ending))

    # The same pixels, with their profile and without.
    p3 = rgb_profile(P3_PRIMARIES)
    vivid = Image.new("HSV", (120, 118))
    vivid.putdata([(x * 255 // 120, 255 - y, 255) for y in range(118) for x in range(120)])
    wide = ImageCms.profileToProfile(vivid.convert("RGB"), ImageCms.createProfile("sRGB"), io.BytesIO(p3))
    wide.save(FOLDER / "p3.jpg", quality=92, icc_profile=p3)
    wide.save(FOLDER / "untagged.jpg", quality=92, icc_profile=None)


def font() -> None:
    """Seven-segment digits and a colon."""
    left, right, bottom, middle, top, half, gap = 110, 450, 45, 360, 675, 45, 12
    ends = {
        "a": (left, top, right, top),
        "b": (right, middle, right, top),
        "c": (right, bottom, right, middle),
        "d": (left, bottom, right, bottom),
        "e": (left, bottom, left, middle),
        "f": (left, middle, left, top),
        "g": (left, middle, right, middle),
        ":": (left, 160, left, 280),
        ";": (left, 440, left, 560),
    }

    def glyph(segments: str) -> object:
        pen = TTGlyphPen(None)
        for x0, y0, x1, y1 in map(ends.__getitem__, segments):
            along = complex(x1 > x0, y1 > y0)
            start, end, side = complex(x0, y0) + gap * along, complex(x1, y1) - gap * along, half * along * 1j
            inner, outer = start + half * along, end - half * along
            first, *rest = (
                (p.real, p.imag) for p in (start, inner + side, outer + side, end, outer - side, inner - side)
            )
            pen.moveTo(first)
            for point in rest:
                pen.lineTo(point)
            pen.closePath()
        return pen.glyph()

    shapes = {".notdef": "", "colon": ":;"} | {f"digit{digit}": segments for digit, segments in enumerate(DIGITS)}
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(shapes))
    builder.setupCharacterMap({ord(":"): "colon"} | {ord(str(digit)): f"digit{digit}" for digit in range(10)})
    builder.setupGlyf({name: glyph(segments) for name, segments in shapes.items()})
    outlines = builder.font["glyf"]
    builder.setupHorizontalMetrics({name: (220 if name == "colon" else 560, outlines[name].xMin) for name in shapes})
    builder.setupHorizontalHeader(ascent=860, descent=-140)
    builder.setupNameTable({"familyName": "Gallery Segments", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.font.flavor = "woff2"
    builder.save(FOLDER / "segments.woff2")


if __name__ == "__main__":
    animations()
    photos()
    font()

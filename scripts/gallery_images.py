#!/usr/bin/python3
"""Draws the images of the gallery scene into config/scenes/gallery."""

import math
import random
from pathlib import Path

import cairo
from PIL import Image, ImageOps

FOLDER = Path(__file__).resolve().parents[1] / "config/scenes/gallery"


def rgb(packed: int) -> tuple[float, float, float]:
    return (packed >> 16) / 255, (packed >> 8 & 255) / 255, (packed & 255) / 255


def dusk() -> None:
    """Hills at sunset, which stand in for a photograph."""
    width, height = 720, 480
    surface = cairo.ImageSurface(cairo.FORMAT_RGB24, width, height)
    context = cairo.Context(surface)
    sky = cairo.LinearGradient(0, 0, 0, 320)
    for offset, color in [(0, 0x27306E), (0.45, 0xA8558F), (0.75, 0xFF8A6B), (1, 0xFFD48A)]:
        sky.add_color_stop_rgb(offset, *rgb(color))
    context.set_source(sky)
    context.paint()
    sun = cairo.RadialGradient(450, 215, 44, 450, 215, 190)
    for offset, alpha in [(0, 1), (0.01, 0.45), (0.4, 0.15), (1, 0)]:
        sun.add_color_stop_rgba(offset, *rgb(0xFFF3CF), alpha)
    context.set_source(sun)
    context.paint()
    for ridge, color in enumerate([0xB4608A, 0x7A447F, 0x47306A, 0x1F1B45]):
        context.move_to(0, height)
        for x in range(width + 1):
            bumps = sum(abs(math.sin(x / 130 * 2.1**n + ridge * 2.3 + n)) / 2.2**n for n in range(5))
            context.line_to(x, 225 + 50 * ridge + 46 * bumps)
        context.line_to(width, height)
        context.set_source_rgb(*rgb(color))
        context.fill()
    pixels = bytes(surface.get_data())
    Image.frombuffer("RGB", (width, height), pixels, "raw", "BGRX").save(FOLDER / "dusk.jpg", quality=88)


def bubble() -> None:
    """A speech bubble to stretch as a nine-patch, at two pixels to the point."""
    surface = cairo.ImageSurface(cairo.FORMAT_ARGB32, 96, 80)
    context = cairo.Context(surface)
    context.arc(42, 32, 32, math.pi, 1.5 * math.pi)
    context.arc(64, 32, 32, -0.5 * math.pi, 0)
    context.arc(64, 48, 32, 0, 0.5 * math.pi)
    context.curve_to(40, 80, 30, 80, 22, 73)
    context.curve_to(16, 79, 7, 80, 0, 80)
    context.curve_to(8, 73, 10, 66, 10, 52)
    context.set_source_rgb(1, 1, 1)
    context.fill()
    surface.write_to_png(str(FOLDER / "bubble.png"))


def spark() -> None:
    """A white star with a glow, for particles."""
    surface = cairo.ImageSurface(cairo.FORMAT_ARGB32, 48, 48)
    context = cairo.Context(surface)
    glow = cairo.RadialGradient(24, 24, 0, 24, 24, 22)
    for offset, alpha in [(0, 0.8), (0.4, 0.2), (1, 0)]:
        glow.add_color_stop_rgba(offset, 1, 1, 1, alpha)
    context.set_source(glow)
    context.paint()
    context.move_to(24, 1)
    for tip in [(47, 24), (24, 47), (1, 24), (24, 1)]:
        context.curve_to(24, 24, 24, 24, *tip)
    context.set_source_rgb(1, 1, 1)
    context.fill()
    surface.write_to_png(str(FOLDER / "spark.png"))


def clouds() -> None:
    """Smooth noise in which every grey is about as common, for a dissolve."""
    size = (240, 160)
    dice = random.Random(4)
    noise = Image.new("L", size, 128)
    for cells, weight in [(5, 1), (11, 0.4), (24, 0.2), (50, 0.08)]:
        coarse = Image.frombytes("L", (cells, cells * 2 // 3), dice.randbytes(cells * (cells * 2 // 3)))
        noise = Image.blend(noise, coarse.resize(size, Image.Resampling.BICUBIC), weight)
    ImageOps.equalize(noise).save(FOLDER / "clouds.png")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    dusk()
    bubble()
    spark()
    clouds()

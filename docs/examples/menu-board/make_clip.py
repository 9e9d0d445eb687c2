#!/usr/bin/env python3
"""Draws artwork/coffee.mp4, a loop of a steaming cup on a tiled table. It needs ffmpeg, python3-cairo and NumPy."""

import math
import subprocess
from pathlib import Path
from typing import Any

import cairo
import numpy as np

WIDTH, HEIGHT, FPS, SECONDS = 528, 672, 25, 8
CUP_X, CUP_Y, COFFEE_RADIUS = 258, 372, 122
TILE = 132
Context = Any
Pixels = Any


def rgb(color: int) -> tuple[float, float, float]:
    return (color >> 16) / 255, (color >> 8 & 255) / 255, (color & 255) / 255


def disc(context: Context, radius: float, lit: int, shaded: int) -> None:
    """A disc that the light reaches from the top left."""
    gradient = cairo.LinearGradient(-radius, -radius, radius, radius)
    gradient.add_color_stop_rgb(0.15, *rgb(lit))
    gradient.add_color_stop_rgb(0.85, *rgb(shaded))
    context.set_source(gradient)
    context.arc(0, 0, radius, 0, math.tau)
    context.fill()


def shadow(context: Context, radius: float, offset: float) -> None:
    gradient = cairo.RadialGradient(offset, offset, radius - offset, offset, offset, radius + offset)
    gradient.add_color_stop_rgba(0, 0.12, 0.05, 0.02, 0.5)
    gradient.add_color_stop_rgba(1, 0.12, 0.05, 0.02, 0)
    context.set_source(gradient)
    context.paint()


def draw_tiles(context: Context) -> None:
    context.set_source_rgb(*rgb(0x1F5140))
    context.paint()
    for x in range(0, WIDTH + TILE, TILE):
        for y in range(0, HEIGHT + TILE, TILE):
            for size, color in [(1, 0x4B8A70), (0.95, 0x2A6752), (0.5, 0x1F5140), (0.2, 0xE2A23B)]:
                for corner in range(16):
                    radius = size * TILE / 2 * (0.765 if corner % 2 else 1)
                    angle = corner * math.tau / 16
                    context.line_to(x + radius * math.cos(angle), y + radius * math.sin(angle))
                context.set_source_rgb(*rgb(color))
                context.fill()


def draw_cup(context: Context) -> None:
    context.translate(CUP_X, CUP_Y)
    shadow(context, 212, 20)
    disc(context, 212, 0xE9875C, 0xA63D20)
    disc(context, 202, 0xB34826, 0xD9714A)
    shadow(context, 148, 18)
    context.set_line_cap(cairo.LINE_CAP_ROUND)
    for width, color in [(46, 0xD9CDB9), (34, 0xFBF6EC)]:
        context.move_to(110, 64)
        context.line_to(172, 100)
        context.set_line_width(width)
        context.set_source_rgb(*rgb(color))
        context.stroke()
    disc(context, 148, 0xFFFFFF, 0xE8DECB)
    disc(context, 138, 0xCBBDA6, 0xFFFCF5)


def still_life() -> Pixels:
    surface = cairo.ImageSurface(cairo.FORMAT_RGB24, WIDTH, HEIGHT)
    draw_tiles(cairo.Context(surface))
    draw_cup(cairo.Context(surface))
    return np.frombuffer(surface.get_data(), np.uint8).reshape(HEIGHT, WIDTH, 4)[..., 2::-1] / np.float32(255)


def mix(below: Pixels, color: int, amount: Pixels) -> Pixels:
    return below + (np.array(rgb(color), np.float32) - below) * np.clip(amount, 0, 1)[..., None]


def frame(table: Pixels, phase: float) -> Pixels:
    """Everything that moves is periodic in the phase, so the loop has no seam."""
    y, x = (np.mgrid[-CUP_Y : HEIGHT - CUP_Y, -CUP_X : WIDTH - CUP_X] / COFFEE_RADIUS).astype(np.float32)
    radius = np.hypot(x, y)
    angle = np.arctan2(y, x) + 0.3 * math.sin(phase) + 0.22 * radius * math.cos(phase) - 0.25
    u, v = radius * np.cos(angle), radius * np.sin(angle)

    inside = np.clip((1 - radius) * COFFEE_RADIUS, 0, 1)
    picture = mix(table, 0xC98A4B, inside)
    picture = mix(picture, 0x6B3414, inside * (radius**4 * 0.8 + 0.05 * np.sin(16 * radius + 2 * angle)))
    # The foam is a heart of several rings.
    heart = np.hypot(u * 1.05, (v - 0.14) * 1.12 + 0.62 * np.sqrt(u * u + 0.0006) ** 0.8)
    rings = np.clip(1.15 + np.cos(heart * 44) * np.clip(heart * 3.4 - 0.3, 0, 1.1), 0, 1)
    picture = mix(picture, 0xFFF5E2, np.clip((0.63 - heart) * 30, 0, 1) * rings)

    for index, start in enumerate([-0.45, 0.05, 0.5]):
        middle = start + 0.1 * (1 - y) * np.sin(2.6 * y + 2 * phase + 2.1 * index) - 0.1 * y
        wisp = np.exp(-(((x - middle) / (0.09 + 0.05 * np.abs(y))) ** 2) - ((y + 1.35) / 0.85) ** 2)
        picture = mix(picture, 0xFFFFFF, wisp * (0.27 + 0.15 * np.sin(3 * y + 3 * phase + 4 * index)))
    sunlight = np.sin(1.3 * (x - y) + 0.5 * math.sin(phase)) * 0.07 - (x + y) * 0.025
    return np.clip(picture * (1 + sunlight[..., None]) * 255, 0, 255).astype(np.uint8)


def main() -> None:
    source = f"-f rawvideo -pix_fmt rgb24 -s {WIDTH}x{HEIGHT} -r {FPS} -i -"
    colors = "-vf scale=out_color_matrix=bt709 -pix_fmt yuv420p -colorspace bt709"
    codec = "-c:v libx264 -preset slow -crf 24 -movflags +faststart"
    clip = Path(__file__).parent / "artwork/coffee.mp4"
    table, count = still_life(), FPS * SECONDS
    frames = b"".join(frame(table, math.tau * index / count).tobytes() for index in range(count))
    subprocess.run([*f"ffmpeg -v error -y {source} {colors} {codec}".split(), clip], input=frames, check=True)


if __name__ == "__main__":
    main()

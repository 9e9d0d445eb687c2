#!/usr/bin/python3
"""Draws monitor-camera.mp4: one breath of a sleeper, as a thermal camera above the bed sees it.

It needs Pillow and ffmpeg.
"""

import math
import random
import subprocess
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFilter

SIZE: tuple[int, int] = (400, 300)
FRAME_RATE: int = 15
FRAMES: int = 50
OVERSAMPLING: int = 3
# From cold to warm.
PALETTE: list[tuple[int, int, int]] = [
    (6, 8, 24),
    (24, 22, 78),
    (84, 28, 122),
    (166, 44, 112),
    (230, 92, 62),
    (252, 172, 52),
    (255, 244, 190),
]

Point = tuple[float, float]


def part(start: Point, end: Point, radii: Point, warmth: int, blur: float) -> Image.Image:
    """A rounded limb that tapers from one radius to the other, and is warmest along its middle."""
    picture = Image.new("L", (SIZE[0] * OVERSAMPLING, SIZE[1] * OVERSAMPLING))
    pen = ImageDraw.Draw(picture)
    for scale, share in ((1, 0.8), (0.8, 0.9), (0.55, 1)):
        for step in range(41):
            x, y, radius = (a + (b - a) * step / 40 for a, b in zip((*start, radii[0]), (*end, radii[1]), strict=True))
            box = (x - radius * scale, y - radius * scale, x + radius * scale, y + radius * scale)
            pen.ellipse([side * OVERSAMPLING for side in box], fill=round(warmth * share))
    return picture.reduce(OVERSAMPLING).filter(ImageFilter.GaussianBlur(blur))


def still_parts() -> Image.Image:
    picture = Image.new("L", SIZE, 10)
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((26, 62, 384, 246), 18, fill=40)
    pen.rounded_rectangle((40, 96, 112, 212), 18, fill=62)
    for y in (52, 252):
        pen.rounded_rectangle((110, y, 300, y + 4), 2, fill=32)
    picture = picture.filter(ImageFilter.GaussianBlur(1.5))
    parts = [
        part((150, 154), (330, 154), (70, 56), 96, 12),
        part((86, 152), (92, 153), (25, 22), 150, 3),
        part((92, 153), (103, 154), (20, 15), 240, 2),
        part((112, 154), (128, 154), (11, 14), 214, 3),
        part((238, 138), (300, 133), (22, 16), 150, 6),
        part((300, 133), (356, 136), (16, 10), 136, 5),
        part((238, 170), (298, 180), (22, 16), 150, 6),
        part((298, 180), (354, 174), (16, 10), 136, 5),
        part((359, 136), (366, 125), (9, 7), 126, 4),
        part((357, 174), (365, 185), (9, 7), 126, 4),
    ]
    for each in parts:
        picture = ImageChops.lighter(picture, each)
    return picture


def mottling() -> Image.Image:
    """Clothes and bedding let the warmth through unevenly."""
    chance = random.Random(2)
    coarse = (40, 24)
    shades = bytes(chance.randint(232, 255) for _ in range(coarse[0] * coarse[1]))
    return Image.frombytes("L", coarse, shades).resize(SIZE, Image.BICUBIC)


def frame(still: Image.Image, breath: float) -> Image.Image:
    parts = [
        part((142, 128 - breath), (142, 180 + breath), (16, 16), 182, 4),
        part((158, 154), (226, 154), (37 + 4 * breath, 33 + 2 * breath), round(180 + 14 * breath), 6),
    ]
    for side in (-1, 1):
        elbow = (188, 154 + side * (50 + 2 * breath))
        wrist = (234, 154 + side * 47)
        parts.append(part((144, 154 + side * (32 + breath)), elbow, (15, 12), 182, 3.5))
        parts.append(part(elbow, wrist, (12, 8), 188, 3))
        parts.append(part(wrist, (250, wrist[1] - side * 2), (8, 8), 200, 2.5))
    for each in parts:
        still = ImageChops.lighter(still, each)
    still = ImageChops.multiply(still, mottling())
    palette = Image.new("RGB", (len(PALETTE), 1))
    palette.putdata(PALETTE)
    still.putpalette(palette.resize((256, 1), Image.BILINEAR).tobytes())
    return still.convert("RGB")


def main() -> None:
    still = still_parts()
    frames = b"".join(frame(still, math.sin(math.pi * index / FRAMES) ** 2).tobytes() for index in range(FRAMES))
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{SIZE[0]}x{SIZE[1]}", "-r", str(FRAME_RATE), "-i", "-"]
    encoding = ["-c:v", "libx264", "-pix_fmt", "yuv420p", "-bf", "0", "-crf", "18"]
    clip = Path(__file__).with_name("monitor-camera.mp4")
    subprocess.run(["ffmpeg", "-v", "error", "-y", *source, *encoding, clip], input=frames, check=True)


if __name__ == "__main__":
    main()

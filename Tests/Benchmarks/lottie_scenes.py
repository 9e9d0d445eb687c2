"""Lottie animations of 800x800 that loop in two seconds. Each stands for one kind of work that designers' files do."""

import math
import random
from collections.abc import Callable

import lottie_files as lottie
from harness import Json
from lottie_files import EASE, ellipse, fill, gradient, group, keys, path, rectangle, shapes, stroke, trim

SIDE = 800
FRAMES = 120
CENTER = [SIDE / 2, SIDE / 2]
INK, PAPER = [0.11, 0.13, 0.22], [0.97, 0.96, 0.93]
CORAL, GOLD, TEAL, BLUE = [1, 0.42, 0.38], [1, 0.78, 0.27], [0.16, 0.78, 0.7], [0.33, 0.52, 1]
PALETTE = [CORAL, GOLD, TEAL, BLUE]


def film(*layers: Json) -> bytes:
    return lottie.animation(*layers, size=(SIDE, SIDE), frames=FRAMES)


def there_and_back(one: Json, other: Json) -> Json:
    return keys((0, one), (FRAMES / 2, other), (FRAMES, one), ease=EASE)


def turning(degrees: float) -> Json:
    return keys((0, 0), (FRAMES, degrees))


def around(radius: float, turns: float) -> list[float]:
    return [round(radius * math.sin(turns * math.tau), 1), round(-radius * math.cos(turns * math.tau), 1)]


def gears() -> bytes:
    """Large shapes that only turn."""

    def gear(center: list[float], teeth: int, direction: int, phase: float, color: list[float]) -> Json:
        radius = teeth * 13
        profile = [(0, -20), (0.18, 20), (0.46, 20), (0.64, -20)]
        rim = [around(radius + rise, (tooth + phase + at) / teeth) for tooth in range(teeth) for at, rise in profile]
        holes = [ellipse(around(radius * 0.52, spoke / 4), [radius * 0.36] * 2) for spoke in range(4)]
        body = group(path(lottie.bezier(rim)), *holes, lottie.item("rd", r=7), fill(color, r=2))
        turn = turning(direction * 360 * 4 / teeth)
        return shapes(group(ellipse([0, 0], [44, 44]), fill(PAPER)), body, ks={"p": center, "r": turn})

    return film(
        gear([280, 470], 16, 1, 0, BLUE), gear([543, 207], 12, -1, 0.36, GOLD), gear([570, 610], 8, -1, 0.58, CORAL)
    )


def loader() -> bytes:
    """Trimmed strokes."""
    rings = []
    for number, color in enumerate(PALETTE):
        circle = ellipse([0, 0], [680 - 140 * number] * 2)
        arc = trim(0, there_and_back(8 + 10 * number, 80 - 8 * number), turning(360 * (1 + number % 2)))
        rings += [group(circle, arc, stroke(color, 44, lc=2), r=70 * number), group(circle, stroke(color, 44, 15))]
    return film(shapes(*rings, ks={"p": CENTER}))


def blobs() -> bytes:
    """Paths that morph."""
    chance = random.Random(4)

    def blob(radius: float) -> Json:
        return lottie.bezier([around(radius * chance.uniform(0.75, 1.1), at / 8) for at in range(8)], smooth=0.19)

    forms = [path(there_and_back(blob(130 + 75 * number), blob(130 + 75 * number))) for number in range(4)]
    return film(*(shapes(form, fill(color, 90), ks={"p": CENTER}) for form, color in zip(forms, PALETTE, strict=True)))


def sunset() -> bytes:
    """Gradients under a matte."""
    sky = gradient("gf", [0, -350], [0, 120], [(0, 0.2, 0.2, 0.55), (0.6, *CORAL), (1, *GOLD)])
    glow = gradient(
        "gf", [0, 0], [170, 0], [(0, 1, 1, 0.9), (0.55, 1, 0.88, 0.55), (1, *GOLD), (0, 1), (0.55, 1), (1, 0)], t=2
    )
    sun = group(ellipse([0, 0], [340, 340]), glow, p=there_and_back([0, -120], [0, 90]))
    waves = []
    for number in (2, 1, 0):
        crests = [[x, 100 + 70 * number + (22 if x // 140 % 2 else -22)] for x in range(-700, 701, 140)]
        outline = lottie.bezier([*crests, [700, 500], [-700, 500]], smooth=0.17)
        drift = keys((0, [0, 0]), (FRAMES, [280 * (-1) ** number, 0]))
        waves.append(
            group(path(outline), fill([0.2 - 0.06 * number, 0.36 - 0.09 * number, 0.66 - 0.13 * number]), p=drift)
        )
    window = shapes(ellipse([0, 0], [700, 700]), fill(PAPER), ks={"p": CENTER}, td=1)
    return film(window, shapes(*waves, sun, group(rectangle([0, 0], [700, 700]), sky), ks={"p": CENTER}, tt=1))


def burst() -> bytes:
    """Repeaters of small shapes."""
    rings = []
    for number, color in enumerate(PALETTE):
        reach = there_and_back([0, -120 - 40 * number], [0, -170 - 62 * number])
        spark = group(lottie.star(5, 20 + 2 * number, 9 + number), fill(color), p=reach, r=turning(144))
        copies = 12 + 6 * number
        turn = turning(720 / copies * (-1) ** number)
        rings.append(shapes(spark, lottie.repeater(copies, r=360 / copies), ks={"p": CENTER, "r": turn}))
    return film(shapes(lottie.star(5, there_and_back(70, 110), 42, 20), fill(PAPER), ks={"p": CENTER}), *rings)


def fern() -> bytes:
    """Many filled and stroked parts on chains of parents, as a character has."""
    leaf = path(lottie.bezier([[0, 0], [15, -26], [0, -58], [-15, -26]], smooth=0.14))
    layers: list[Json] = []
    for frond in range(5):
        for joint in range(9):
            leaves = [group(leaf, stroke(INK, 3, lj=2), fill(TEAL if frond % 2 else GOLD), r=r) for r in (-55, 55)]
            stem = group(path(lottie.bezier([[0, 0], [0, -88]], closed=False)), stroke(PAPER, 7, lc=2))
            lean = 4 * (frond - 2)
            place = {"p": [0, -88], "s": [91, 91], "r": there_and_back(lean - 4, lean + 4)}
            if joint:
                layers.append(shapes(*leaves, stem, ks=place, parent=len(layers)))
            else:
                layers.append(shapes(stem, ks={"p": [400, 740], "r": 14 * (frond - 2)}))
    return film(*layers)


def icon() -> bytes:
    """A small check mark that draws itself, on a large empty canvas."""
    drawn = keys((0, 0), (70, 100), (FRAMES, 0), ease=EASE)
    tick = path(lottie.bezier([[-70, 5], [-20, 55], [75, -50]], closed=False))
    mark = group(tick, trim(0, drawn), stroke(PAPER, 30, lc=2, lj=2))
    disc = group(ellipse([0, 0], [300, 300]), fill(TEAL))
    return film(shapes(mark, disc, ks={"p": CENTER, "s": there_and_back([85, 85], [115, 115])}))


SCENES: dict[str, Callable[[], bytes]] = {
    scene.__name__: scene for scene in (gears, loader, blobs, sunset, burst, fern, icon)
}

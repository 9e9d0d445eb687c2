"""Draws the plots of docs/animation.md from values that a daemon reports.

Run it with /usr/bin/python3 after `make build`.
"""

import sys
from pathlib import Path
from typing import Any

import cairo

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "Tests/EndToEnd"))
from harness import ROOT, Daemon

WIDTH, HEIGHT, MARGIN, SCALE, SAMPLES = 200, 190, 22, 2, 240
LOWEST, HIGHEST = -0.15, 1.45

BASIC: dict[str, Any] = {"from": 0, "to": 1, "duration": 1}
SPRING: dict[str, Any] = {"type": "spring", "from": 0, "to": 1, "updatesModel": True}
KEYFRAMES: dict[str, Any] = {"type": "keyframe", "values": [0, 1, 0.7, 0.9], "duration": 1}
CURVES: list[Any] = ["default", "easeIn", "easeOut", "easeInEaseOut", [0.3, -0.4, 0.4, 1.7], "steps(4)"]
CURVES += ["steps(4, jump-both)", "linear(0, 1 50%, 0.7, 1)"]

# Each picture has the seconds that it spans, and its animations by caption.
PICTURES: dict[str, tuple[float, dict[str, dict[str, Any]]]] = {
    "curves": (1, {str(curve): {**BASIC, "timingFunction": curve} for curve in CURVES}),
    "timing": (
        3,
        {
            "duration 1": BASIC,
            "delay 1": {**BASIC, "delay": 1},
            "beginTime 1": {**BASIC, "beginTime": 1},
            "forwards, not removed": {**BASIC, "fillMode": "forwards", "removedOnCompletion": False},
            "repeatCount 2.25": {**BASIC, "repeatCount": 2.25},
            "autoreverses": {**BASIC, "autoreverses": True},
            "timeOffset 0.25": {**BASIC, "timeOffset": 0.25},
            "speed -0.5": {**BASIC, "speed": -0.5},
        },
    ),
    "keyframes": (
        1,
        {mode: {**KEYFRAMES, "calculationMode": mode} for mode in ("linear", "discrete", "paced", "cubic")},
    ),
    "springs": (
        1.5,
        {"physical default": SPRING} | {f"bounce {bounce}": {**SPRING, "bounce": bounce} for bounce in (-0.5, 0, 0.6)},
    ),
}


def sample(animations: list[dict[str, Any]], seconds: float) -> list[list[float]]:
    """The values of each animation at even steps, over a model value of 0.5."""
    names = [str(index) for index in range(len(animations))]
    values: list[list[float]] = [[] for _ in names]
    with Daemon() as daemon:
        for name, animation in zip(names, animations, strict=True):
            daemon.add({"id": name, "position.x": 0.5})
            daemon.commit({"op": "animate", "id": name, "animation": {"keyPath": "position.x", **animation}})
        for _ in range(SAMPLES + 1):
            for name, series in zip(names, values, strict=True):
                series.append(daemon.shown(name, "position.x"))
            daemon.advance(seconds / SAMPLES)
    return values


def plot(pen: cairo.Context, caption: str, values: list[float], seconds: float) -> None:
    def height(value: float) -> float:
        return HEIGHT - MARGIN - (value - LOWEST) / (HIGHEST - LOWEST) * (HEIGHT - 2 * MARGIN)

    def write(text: str, x: float, y: float, size: float) -> None:
        pen.set_font_size(size)
        pen.move_to(x - pen.text_extents(text).x_advance / 2, y)
        pen.show_text(text)

    left, right = MARGIN, WIDTH - MARGIN
    pen.set_source_rgb(0.2, 0.2, 0.2)
    write(caption, WIDTH / 2, 22, 12)
    write("0 s", left, HEIGHT - 14, 10)
    write(f"{seconds:g} s", right, HEIGHT - 14, 10)
    for level in (0, 1):
        write(str(level), left - 9, height(level) + 4, 10)
    pen.set_source_rgb(0.8, 0.8, 0.8)
    pen.set_line_width(1)
    pen.rectangle(left, height(1), right - left, height(0) - height(1))
    pen.stroke()
    for index, value in enumerate(values):
        pen.line_to(left + (right - left) * index / SAMPLES, height(value))
    pen.set_source_rgb(0.1, 0.4, 0.85)
    pen.set_line_width(2)
    pen.set_line_join(cairo.LINE_JOIN_ROUND)
    pen.stroke()


def main() -> None:
    folder = ROOT / "docs/pictures/animation"
    folder.mkdir(exist_ok=True)
    for name, (seconds, animations) in PICTURES.items():
        surface = cairo.ImageSurface(cairo.FORMAT_RGB24, 4 * WIDTH * SCALE, len(animations) // 4 * HEIGHT * SCALE)
        pen = cairo.Context(surface)
        pen.set_source_rgb(1, 1, 1)
        pen.paint()
        series = sample(list(animations.values()), seconds)
        for index, (caption, values) in enumerate(zip(animations, series, strict=True)):
            pen.set_matrix(cairo.Matrix(SCALE, 0, 0, SCALE, index % 4 * WIDTH * SCALE, index // 4 * HEIGHT * SCALE))
            plot(pen, caption, values, seconds)
        surface.write_to_png(str(folder / f"{name}.png"))


if __name__ == "__main__":
    main()

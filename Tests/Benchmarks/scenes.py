"""The scenes that both Lamina and Qt Quick draw. Each has a twin of the same name in qt/."""

import colorsys
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from harness import Json

WIDTH, HEIGHT = 1920, 1080
PANEL = (800, 480)
BACKGROUND = "#14161c"
STRIDES = [math.sqrt(prime) for prime in (2, 3, 5, 7, 11, 13)]
IN_OUT_SINE = "cubic-bezier(0.37, 0, 0.63, 1)"


@dataclass(frozen=True)
class Gains:
    """How many times less than Qt Quick each figure should be."""

    cpu: float
    step: float | None = None
    first: float | None = None
    memory: float | None = None


@dataclass(frozen=True)
class Scene:
    name: str
    layers: Callable[[], list[Json]]
    timed_frames: int
    # The CPU renderer against the better of Qt's backends, and the GLES renderer against Qt on GLES.
    on_cpu: Gains
    on_gles: Gains
    # With the CPU renderer.
    most_mib: float | None = None
    # With GLES.
    most_draw_calls: int = 10
    # A heavy scene should gain from a second core.
    is_heavy: bool = False
    # Qt's software backend draws no particles, and takes ten times as long as its GLES backend for a swarm.
    suits_qt_software: bool = True
    # Seconds until the scene is at its full size.
    head_start: float = 0


def spread(low: float, high: float, index: int, axis: int) -> float:
    """Evenly scattered numbers, independent for each axis, which qt/spread.js can compute too."""
    return low + (high - low) * ((index + 1) * STRIDES[axis] % 1)


def hue(turns: float, lightness: float = 0.6) -> Json:
    return colorsys.hls_to_rgb(turns, lightness, 0.7)


def endless(key_path: str, start: Json, end: Json, seconds: float, **more: Json) -> Json:
    """An entry for `animations`."""
    timing = {"duration": seconds, "repeatCount": "infinite", **more}
    return {key_path: {"keyPath": key_path, "from": start, "to": end, **timing}}


sway = partial(endless, autoreverses=True, timingFunction=IN_OUT_SINE)


def turn(seconds: float, degrees: int = 0, axis: str = "z") -> Json:
    return endless(f"transform.rotation.{axis}", f"{degrees}deg", f"{degrees + 360}deg", seconds)


def label(string: str, x: float, y: float, size: int, color: str = "white") -> Json:
    style = {"font": "DejaVu Sans", "fontSize": size, "foregroundColor": color}
    return {"type": "text", "string": string, "anchorPoint": [0, 0], "position": [x, y], **style}


def swarming_box(index: int) -> Json:
    xs = [spread(12, WIDTH - 12, index, axis) for axis in (0, 1)]
    ys = [spread(12, HEIGHT - 12, index, axis) for axis in (2, 3)]
    trip = spread(2, 4, index, 4)
    travel = sway("position.x", xs[0], xs[1], trip) | sway("position.y", ys[0], ys[1], trip)
    return {
        "bounds": [0, 0, 24, 24],
        "backgroundColor": hue(index % 12 / 12),
        "opacity": 0.8,
        "cornerRadius": 6,
        "animations": travel | turn(spread(1.5, 4, index, 5), index % 90),
    }


def card(index: int) -> Json:
    row, column = divmod(index, 10)
    x, y = 162 + 177 * column, 102 + 172 * row
    return {
        "type": "gradient",
        "colors": [hue(index / 60), hue(index / 60, 0.3)],
        "bounds": [0, 0, 280, 160],
        "position": [x, y],
        "masksToBounds": True,
        "cornerRadius": 16,
        "shadowOffset": [0, 4],
        "shadowRadius": 6,
        "shadowOpacity": 0.6,
        "animations": sway("position.y", y - 10, y + 10, spread(0.8, 1.6, index, 0))
        | sway("transform.scale", 0.95, 1.05, spread(0.8, 1.6, index, 1)),
        "sublayers": [label(f"Card {index}", 20, 20, 24)],
    }


def sensor_tile(index: int) -> Json:
    row, column = divmod(index, 10)
    name, reading = f"Sensor {index}", f"{spread(0, 1000, index, 0):.1f}"
    return {
        "frame": [20 + 148 * column, 20 + 105 * row, 138, 95],
        "backgroundColor": "#2a3040",
        "cornerRadius": 10,
        "sublayers": [label(name, 12, 12, 16, "#9aa4b8"), label(reading, 12, 46, 28)],
    }


def dashboard() -> list[Json]:
    needle: Json = {"frame": [1710, 296, 200, 8], "anchorPoint": [0, 0.5], "backgroundColor": "#ff5040"}
    pen: Json = {"strokeColor": "#40c0ff", "lineWidth": 10, "lineCap": "round", "fillColor": "transparent"}
    spinner = {"type": "shape", "path": "M 115 60 A 55 55 0 1 1 60 5", "frame": [1650, 700, 120, 120], **pen}
    return [*map(sensor_tile, range(100)), {**needle, "animations": turn(2)}, {**spinner, "animations": turn(1)}]


def ticker() -> list[Json]:
    news = "Ferries to the islands leave from pier four until the harbour bridge reopens  ***  Fog at dawn  ***  " * 2
    return [
        {"contents": "photo.jpg", "frame": [0, 0, WIDTH, HEIGHT]},
        {"backgroundColor": "rgb(0 0 0 / 0.8)", "frame": [0, 1000, WIDTH, 80]},
        {**label(news, 0, 1014, 44), "animations": endless("position.x", 0, -WIDTH, 8)},
    ]


def cover(index: int) -> Json:
    row, column = divmod(index, 5)
    face = {"contents": f"cover-{index}.jpg", "frame": [0, 0, 400, 400], "animations": turn(4, 24 * index, "y")}
    # Qt's Rotation looks at each item from 1024 pixels in front of it.
    camera = {"sublayerTransform": "perspective(1024px)", "frame": [20 + 370 * column, 10 + 330 * row, 400, 400]}
    return {**camera, "sublayers": [face]}


def particles() -> list[Json]:
    flight = {"velocity": 35, "velocityRange": 10, "emissionRange": "1turn"}
    source = {"emitterShape": "rectangle", "emitterSize": [1720, 880], "emitterPosition": [WIDTH / 2, HEIGHT / 2]}
    cell = {"contents": "spark.png", "birthRate": 10_000, "lifetime": 2, **flight}
    return [{"type": "emitter", "frame": [0, 0, WIDTH, HEIGHT], "emitterCells": [cell], **source}]


def departure(index: int) -> Json:
    notice = f"Flight LM {100 + index} to the islands is boarding at gate {index % 9 + 1}"
    return {
        "frame": [0, 60 * index, WIDTH, 60],
        "backgroundColor": "#1c202b" if index % 2 else "#2a3040",
        "sublayers": [label(notice, 24, 12, 30), label(f"{10 + index % 12}:15", 1780, 12, 30, "#9aa4b8")],
    }


def scrolling_list() -> list[Json]:
    window = {"type": "scroll", "frame": [0, 0, WIDTH, HEIGHT], "contentSize": [WIDTH, 60 * 60]}
    scrolling = endless("contentOffset.y", 0, 2500, 10)
    return [{**window, "animations": scrolling, "sublayers": list(map(departure, range(60)))}]


def slideshow() -> list[Json]:
    zoom_in, zoom_out = endless("transform.scale", 1.05, 1.2, 4), endless("transform.scale", 1.2, 1.05, 4)
    screen = [0, 0, WIDTH, HEIGHT]
    return [
        {"contents": "photo.jpg", "frame": screen, "animations": zoom_in},
        {"contents": "next-photo.jpg", "frame": screen, "animations": zoom_out | endless("opacity", 0.1, 0.9, 4)},
    ]


def small_panel() -> list[Json]:
    """For 800x480, and for Lamina alone: tiles and a turning needle over a photo."""
    tiles = [sensor_tile(10 * row + column) for row in range(4) for column in range(4)]
    needle = {"frame": [700, 236, 80, 8], "anchorPoint": [0, 0.5], "backgroundColor": "#ff5040", "animations": turn(2)}
    return [{"contents": "panel-photo.jpg", "frame": [0, 0, *PANEL]}, *tiles, needle]


def many(layer: Callable[[int], Json], count: int) -> Callable[[], list[Json]]:
    return lambda: [layer(index) for index in range(count)]


# On GLES, Lamina should also start no later than Qt, and take no more memory.
gles = partial(Gains, first=1, memory=1)
heavy = partial(Scene, is_heavy=True)

SCENES = [
    heavy("swarm-1000", many(swarming_box, 1000), 30, Gains(14), gles(3.5), suits_qt_software=False),
    heavy("swarm-10000", many(swarming_box, 10_000), 6, Gains(20), Gains(4, 8, 3, 2), suits_qt_software=False),
    heavy("cards", many(card, 60), 20, Gains(5), gles(3), most_draw_calls=20),
    heavy("coverflow", many(cover, 15), 30, Gains(4), gles(1.1), most_draw_calls=16),
    heavy("particles", particles, 30, Gains(7), gles(1.3), suits_qt_software=False, head_start=2),
    Scene("dashboard", dashboard, 120, Gains(1, first=1), gles(40), most_mib=40),
    Scene("ticker", ticker, 120, Gains(1), gles(20)),
    Scene("list", scrolling_list, 40, Gains(1), gles(1)),
    Scene("slideshow", slideshow, 20, Gains(1), gles(1)),
]

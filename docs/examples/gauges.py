#!/usr/bin/env python3
"""A gauge cluster that is fed 50 times a second, with a warning light that comes on if this program hangs or dies."""

import contextlib
import math
import time

from lamina import Client, Json

RATE = 50
SWEEP = math.radians(270)
RADIUS = 176
CYAN, AMBER, DIM = "#22d3ee", "#fbbf24", "#7c8aa5"

# The warning light is always on in the model, and every reading hides it for another half second. When the readings
# stop, the daemon shows it, so no timer or second process is needed.
ALIVE = {"keyPath": "opacity", "from": 0, "to": 0, "duration": 0.5}


def label(string: str, size: float, **more: Json) -> Json:
    return {"type": "text", "string": string, "font": "DejaVu Sans", "fontSize": size, **more}


def arc(color: str, **more: Json) -> Json:
    reach = RADIUS * math.sqrt(0.5)
    path = f"M{200 - reach} {200 + reach}A{RADIUS} {RADIUS} 0 1 1 {200 + reach} {200 + reach}"
    stroke = {"fillColor": "transparent", "strokeColor": color, "lineWidth": 10, "lineCap": "round"}
    return {"type": "shape", "inset": 0, "path": path, **stroke, **more}


def ticks(count: int, length: float, color: str) -> Json:
    """One tick, which a replicator repeats round the dial."""
    return {
        "type": "replicator",
        "inset": 0,
        "transform.rotation.z": -SWEEP / 2,
        "instanceCount": count,
        "instanceTransform": f"rotate({SWEEP / (count - 1)}rad)",
        "sublayers": [{"frame": [199, 38, 2, length], "backgroundColor": color}],
    }


def dial(name: str, unit: str, most: int, color: str) -> Json:
    numbers = []
    for step in range(9):
        angle = SWEEP * (step / 8 - 0.5)
        place = [200 + 124 * math.sin(angle), 200 - 124 * math.cos(angle)]
        numbers.append(label(str(most * step // 8), 18, position=place))
    # The needle turns about the dial's centre, which lies outside it.
    needle = {"id": f"{name}-needle", "bounds": [0, 0, 6, 80], "anchorPoint": [0.5, 2.05], "position": [200, 200]}
    hub = {"inset": 116, "cornerRadius": 84, "borderWidth": 2, "borderColor": "#222c42", "backgroundColor": "#0e1422"}
    reading = [
        label("0", 52, id=name, fontWeight="bold", alignmentMode="center"),
        label(unit, 18, foregroundColor=DIM, alignmentMode="center"),
    ]
    return {
        "width": 400,
        "height": 400,
        "sublayers": [
            arc("#1a2235"),
            arc(color, id=f"{name}-arc", strokeEnd=0),
            ticks(41, 8, "#3a4763"),
            ticks(9, 16, "#c7d0e2"),
            *numbers,
            {**needle, "cornerRadius": 3, "backgroundColor": color, "transform.rotation.z": -SWEEP / 2},
            {**hub, "layout": "column", "justifyContent": "center", "sublayers": reading},
        ],
    }


def tell_tale() -> Json:
    warning = "M22 0L44 38H0ZM20 12V26H24V12ZM20 29V33H24V29Z"
    return {
        "id": "tell-tale",
        "layout": "row",
        "alignItems": "center",
        "padding": [13, 24, 13, 24],
        "gap": 18,
        "cornerRadius": 14,
        "backgroundColor": "#f87171",
        "sublayers": [
            {"type": "shape", "width": 44, "height": 38, "path": warning, "fillRule": "evenOdd"},
            label("NO DATA", 24, fontWeight="bold", foregroundColor="black"),
        ],
    }


def cluster() -> Json:
    gears = [label(gear, 30, fontWeight="bold", foregroundColor=CYAN if gear == "D" else "#2c3750") for gear in "PRND"]
    charge = {"width": "72%", "cornerRadius": 5, "backgroundColor": "#4ade80"}
    battery: Json = {"width": 200, "height": 10, "layout": "row", "cornerRadius": 5, "backgroundColor": "#1a2235"}
    middle = [
        {"layout": "row", "gap": 24, "margin": {"bottom": 58}, "sublayers": gears},
        label("312 km", 48, fontWeight="bold"),
        label("range", 18, foregroundColor=DIM),
        {**battery, "margin": {"top": 26, "bottom": 52}, "sublayers": [charge]},
        tell_tale(),
    ]
    return {
        "designSize": [1280, 480],
        "backgroundColor": "#070a12",
        "layout": "row",
        "alignItems": "center",
        "padding": [32, 70, 0, 70],
        "sublayers": [
            dial("speed", "km/h", 160, CYAN),
            {"flexGrow": 1, "layout": "column", "alignItems": "center", "sublayers": middle},
            dial("power", "kW", 200, AMBER),
        ],
    }


def show(name: str, value: float, most: int) -> list[Json]:
    return [
        {"op": "set", "id": name, "values": {"string": str(round(value))}},
        {"op": "set", "id": f"{name}-arc", "values": {"strokeEnd": value / most}},
        {"op": "set", "id": f"{name}-needle", "values": {"transform.rotation.z": SWEEP * (value / most - 0.5)}},
    ]


def read_sensors(seconds: float) -> tuple[float, float]:
    """Stands in for the vehicle's bus."""
    return 84 + 40 * math.sin(seconds / 3) + 8 * math.sin(seconds * 0.9), 78 + 60 * math.cos(seconds / 3)


def main() -> None:
    with Client(scene="cluster") as lamina:
        lamina.apply(cluster(), animation=False)
        start = time.monotonic()
        while True:
            speed, power = read_sensors(time.monotonic() - start)
            # A spring keeps its velocity when its target moves, so the needles are smooth at any refresh rate.
            lamina.commit(
                *show("speed", speed, 160),
                *show("power", power, 200),
                {"op": "animate", "id": "tell-tale", "key": "alive", "animation": ALIVE},
                animation={"type": "spring", "duration": 0.2},
            )
            time.sleep(1 / RATE - (time.monotonic() - start) % (1 / RATE))


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        main()

#!/usr/bin/env python3
"""A departures board. It only ever describes the board as it should be; the daemon slides the rows in and out.

Usage: departures.py [SECONDS BETWEEN TRAINS]
"""

import contextlib
import itertools
import sys
import time
from typing import NamedTuple

from lamina import Client, Json

ROWS = 7
# If no update has come for so many seconds, the board says that it knows nothing.
STALE_SECONDS = 60
# The headings and each train share these columns.
TABLE = {"layout": "grid", "gridColumns": [130, "5fr", "4fr", 120, 176], "gap": 16, "padding": [0, 24, 0, 24]}
YELLOW, DIM = "#fcd34d", "#8b9cc0"
STATUS_COLORS = {"Boarding": "#4ade80", "On time": "#dbe4f7", "Delayed": "#fb7185"}
ROUTES = [
    ("Amsterdam Centraal", "via Arnhem, Utrecht"),
    ("Zürich HB", "via Mannheim, Basel"),
    ("Paris Nord", "via Aachen, Liège"),
    ("Berlin Hbf", "via Hamm, Hannover"),
    ("København H", "via Hamburg, Odense"),
    ("Wien Hbf", "via Nürnberg, Linz"),
    ("Bruxelles-Midi", "via Aachen"),
    ("München Hbf", "via Stuttgart, Ulm"),
    ("Luxembourg", "via Koblenz, Trier"),
]


class Train(NamedTuple):
    number: int
    minute: int
    destination: str
    via: str
    platform: int
    status: str


def timetable(first: int, start: int) -> list[Train]:
    """Stands in for the railway's feed."""
    trains = []
    for number in range(first, first + ROWS):
        status = "Boarding" if number == first else "Delayed" if number % 5 == 3 else "On time"
        trains.append(Train(number, start + 7 * number, *ROUTES[number % len(ROUTES)], 1 + number * 5 % 11, status))
    return trains


def clock(minute: int) -> str:
    return f"{minute // 60 % 24:02}:{minute % 60:02}"


def label(string: str, size: float, color: str = "white", **more: Json) -> Json:
    style = {"font": "DejaVu Sans", "fontSize": size, "foregroundColor": color, "verticalAlignment": "center"}
    return {"type": "text", "string": string, "truncationMode": "end", **style, **more}


def row(train: Train, place: int) -> Json:
    badge = {"width": 56, "height": 44, "margin": "auto", "cornerRadius": 10, "backgroundColor": YELLOW}
    flip = {"string": {"type": "transition", "style": "flip", "from": "top", "duration": 0.5}}
    slide = {"keyPath": "transform.translation.x", "duration": 0.6}
    return {
        # The id tells `apply` that this is the same row in a new place.
        "id": f"train-{train.number}",
        **TABLE,
        "cornerRadius": 12,
        "backgroundColor": "#1c3370" if place == 0 else "#101f49",
        "actions": {
            "position": {"type": "spring", "duration": 0.6, "bounce": 0.15, "delay": 0.4 + 0.04 * place},
            "onOrderIn": {**slide, "from": 1280, "type": "spring", "bounce": 0.1, "delay": 0.9},
            "onOrderOut": {**slide, "to": -1280, "timingFunction": "easeIn", "duration": 0.45},
        },
        "sublayers": [
            label(clock(train.minute), 30, YELLOW, fontWeight="bold", height=68),
            label(train.destination, 30, fontWeight="bold", minimumScaleFactor=0.7),
            label(train.via, 21, DIM),
            label(str(train.platform), 26, "#0a1433", fontWeight="bold", alignmentMode="center", **badge),
            label(train.status, 24, STATUS_COLORS[train.status], alignmentMode="right", actions=flip),
        ],
    }


def board(trains: list[Train]) -> Json:
    now = label("", 50, YELLOW, bind={"string": {"clock": "%H:%M"}})
    title = [label("Departures", 50, fontWeight="bold", flexGrow=1), now]
    notice = label("No information. Please listen for announcements.", 34, DIM, id="notice", margin="auto")
    headings = [
        label("Time", 18, DIM, height=36),
        label("Destination", 18, DIM, columnSpan=2),
        label("Platform", 18, DIM, alignmentMode="center"),
        label("Status", 18, DIM, alignmentMode="right"),
    ]
    return {
        "designSize": [1280, 720],
        "backgroundColor": "#0a1433",
        "masksToBounds": True,
        "layout": "column",
        "padding": [16, 40, 0, 40],
        "gap": 8,
        "sublayers": [
            {"layout": "row", "height": 96, "padding": TABLE["padding"], "sublayers": title},
            {**TABLE, "sublayers": headings},
            *([row(train, place) for place, train in enumerate(trains)] or [notice]),
        ],
    }


def main() -> None:
    pause = float(sys.argv[1]) if len(sys.argv) > 1 else 4
    now = time.localtime()
    start = 60 * now.tm_hour + now.tm_min + 2
    expiry = {
        "op": "later",
        "key": "stale",
        "after": pause + STALE_SECONDS,
        "ops": [{"op": "apply", "layer": board([])}],
    }
    with Client(scene="departures") as lamina:
        for first in itertools.count():
            lamina.commit({"op": "apply", "layer": board(timetable(first, start))}, expiry, wait="completed")
            time.sleep(pause)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        main()

#!/usr/bin/env python3
"""Prints the feed of an invented stop, as it is now. It stands in for an operator's server."""

import json
import time
from datetime import UTC, datetime
from typing import NamedTuple


class Route(NamedTuple):
    line: str
    mode: str
    color: str
    destination: str
    via: str
    platform: str
    features: tuple[str, ...]
    # A vehicle leaves every `headway` minutes, `offset` minutes after each multiple of that.
    headway: int
    offset: int


ROUTES = [
    Route("4", "tram", "#d6336c", "Botanic Garden", "Corn Exchange, Observatory", "A", ("step-free",), 10, 1),
    Route("27", "bus", "#ffc933", "Alder Heath", "Ropewalk, Infirmary", "C", ("step-free",), 12, 3),
    Route("F1", "ferry", "#1c7ed6", "Gannet Island", "Lighthouse Quay", "Pier", ("step-free", "bicycle"), 20, 8),
    Route("S2", "train", "#12915a", "Westmere Airport", "Central, Fairground", "2", ("step-free", "bicycle"), 15, 5),
    Route("9", "tram", "#7950f2", "University", "Old Mint, Library Square", "B", ("step-free",), 10, 6),
    Route("63", "bus", "#ff8f3d", "Saltmarsh Road", "Cannery, East Docks", "D", (), 15, 12),
]
HORIZON_MINUTES = 40


def iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def departure(route: Route, minute: int) -> dict[str, object]:
    trip = minute // route.headway + route.offset
    delay = 2 + trip % 3 if trip % 4 == 0 else 0
    return {
        "id": f"{route.line}-{minute}",
        **{name: value for name, value in route._asdict().items() if name not in ("headway", "offset")},
        "planned": iso(60 * minute),
        "expected": iso(60 * (minute + delay)),
        "cancelled": route.mode == "bus" and trip % 5 == 1,
    }


def simulated_feed() -> bytes:
    now = time.time()
    minutes = range(int(now // 60) - 5, int(now // 60) + HORIZON_MINUTES)
    feed = {
        "stop": "Harbour Gate",
        "area": "Westmere Transit · Zone 1",
        "zone": "Europe/London",
        "updated": iso(now),
        "notice": "The lift to platform 2 is closed until Friday. Please use the ramp on Quay Street.",
        "departures": [
            departure(route, minute) for minute in minutes for route in ROUTES if minute % route.headway == route.offset
        ],
    }
    return json.dumps(feed, indent=2).encode()


if __name__ == "__main__":
    print(simulated_feed().decode())

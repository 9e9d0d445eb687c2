#!/usr/bin/env python3
"""Feeds a transit sign. It sends dates and their expiry, so the sign stays right when this program stops."""

import argparse
import re
import time
from datetime import datetime
from operator import itemgetter
from pathlib import Path
from zoneinfo import ZoneInfo

from feed_watcher import BadFeed, Field, Size, Watcher, fetch, load_scene
from lamina import Json
from simulated_timetable import simulated_feed

HERE = Path(__file__).resolve().parent
SCENE_FILE = HERE / "sign.json"
MODES = ("bus", "tram", "train", "ferry")
FEATURES = ("step-free", "bicycle")
# The age of the feed, in seconds, at which the sign enters each of the states in the scene file.
STATE_AGES = {"stale": 30, "expired": 180}
# A departure reads "Now" for this many seconds.
DUE_SECONDS = 60
# How far the clock of the feed's server may be ahead of this one.
SKEW_SECONDS = 60
# Six rows show, and this leaves enough to replace those that leave before the feed expires.
MOST_ROWS = 40


def date(field: Field, zone: ZoneInfo) -> datetime:
    try:
        if (moment := datetime.fromisoformat(field.text())).tzinfo and 2000 <= moment.year < 3000:
            return moment.astimezone(zone)
    except ValueError:
        pass
    field.reject('a date with an offset, such as "2027-03-28T09:30:00+02:00"')


def time_zone(field: Field) -> ZoneInfo:
    try:
        return ZoneInfo(field.text())
    except (KeyError, ValueError, OSError):
        field.reject('a time zone such as "Europe/London"')


def line_colors(field: Field) -> Json:
    if not re.fullmatch(r"#[0-9a-fA-F]{6}", color := field.text()):
        field.reject('a colour such as "#d6336c"')
    red, green, blue = bytes.fromhex(color[1:])
    is_light = 0.299 * red + 0.587 * green + 0.114 * blue > 150
    return {"lineColor": color, "lineInk": {"var": "night" if is_light else "bright"}}


def row(departure: Field, zone: ZoneInfo) -> Json:
    planned = date(departure["planned"], zone)
    expected = date(departure["expected"].otherwise(departure["planned"].value), zone)
    leaves = expected.timestamp()
    delay = int((leaves - planned.timestamp()) // 60)
    is_cancelled = departure["cancelled"].otherwise(False).flag()
    via = departure["via"].otherwise("").text()
    return {
        **{name: departure[name].text() for name in ("id", "line", "destination")},
        **line_colors(departure["color"].otherwise("#3d5a7a")),
        "pictogram": f"pictograms/{departure['mode'].choice(MODES)}.svg",
        "features": [{"pictogram": f"pictograms/{name}.svg"} for name in departure["features"].choices(FEATURES)],
        "platform": departure["platform"].otherwise("").text(),
        "via": f"via {via}",
        "hasNoVia": not via,
        "planned": [{"string": f"{planned:%H:%M}", "strikethrough": is_cancelled}],
        "delay": f"+{delay}",
        "hasNoDelay": delay < 1 or is_cancelled,
        "isCancelled": is_cancelled,
        "isRunning": not is_cancelled,
        "strength": 0.45 if is_cancelled else 1,
        "leaves": leaves,
        "untilDue": {"until": leaves - DUE_SECONDS},
        "onceDue": {"from": leaves - DUE_SECONDS},
        "untilGone": {"until": leaves},
    }


def describe(feed: Field, _: Size) -> list[Json]:
    zone = time_zone(feed["zone"])
    updated = date(feed["updated"], zone)
    age = time.time() - updated.timestamp()
    if age < -SKEW_SECONDS:
        raise BadFeed(f"it is dated {updated}, which is in the future; is this device's clock right?")
    rows = sorted((row(entry, zone) for entry in feed["departures"].entries()), key=itemgetter("leaves"))
    rows = [row for row in rows if row["leaves"] > updated.timestamp()][:MOST_ROWS]
    notice = feed["notice"].otherwise("").text()

    root = load_scene(SCENE_FILE)
    states = root["variables"]["states"]
    root["variables"] |= {
        **states["live"],
        "stop": feed["stop"].text(),
        "area": feed["area"].otherwise("").text(),
        "zone": zone.key,
        "hasNoZone": False,
        "notice": notice,
        "hasNoNotice": not notice,
        "lastUpdate": f"Last update {updated:%H:%M}",
        "departures": rows,
        "afterLast": {"from": rows[-1]["leaves"] if rows else 0},
    }
    # The data and its expiry are in one commit, so the daemon never has one without the other.
    expiry: list[Json] = []
    for state, seconds in STATE_AGES.items():
        if age >= seconds:
            root["variables"] |= states[state]
            expiry.append({"op": "later", "key": state, "ops": None})
        else:
            values = {f"variables.{name}": value for name, value in states[state].items()}
            change = {"op": "set", "id": "root", "values": values}
            expiry.append({"op": "later", "key": state, "after": seconds - max(age, 0), "ops": [change]})
    return [{"op": "apply", "layer": root}, *expiry]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("feed", nargs="?", help="a file or a URL (default: a simulated timetable)")
    parser.add_argument("--interval", type=float, default=5, help="seconds between readings of the feed (default: 5)")
    options = parser.parse_args()
    read = (lambda: fetch(options.feed)) if options.feed else simulated_feed
    Watcher("transit", SCENE_FILE, list(HERE.glob("pictograms/*")), read, describe, options.interval).run()


if __name__ == "__main__":
    main()

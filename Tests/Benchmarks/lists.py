"""A list of 100,000 items: its memory, the time of an edit, and a fling on the real clock."""

import statistics
import time
from itertools import pairwise

from harness import Daemon, Json
from measuring import Figures, Options, at_most, in_turns, now_ms, print_table

ITEMS = 100_000
WIDTH, HEIGHT = 800, 480
REFRESH = 60
SPEED = 5000
FLING_SECONDS = 3
# After its start the daemon compiles shaders, whose memory belongs to the empty scene.
WARM_UP_SECONDS = 2
# Rows are opaque, and the list behind them has a colour that none of them has.
BEHIND = (255, 0, 255)


def long_list() -> Json:
    text: Json = {"type": "text", "fontSize": 20}
    row: Json = {"height": 40, "layout": "row", "alignItems": "center", "padding": 8, "backgroundColor": "#223"}
    row["sublayers"] = [{**text, "string": {"var": "title"}, "flexGrow": 1}, {**text, "string": {"var": "value"}}]
    items = [{"id": f"r{index}", "title": f"Reading {index}", "value": f"{index % 997} kPa"} for index in range(ITEMS)]
    layer = {"id": "log", "type": "scroll", "frame": [0, 0, WIDTH, HEIGHT], "layout": "column"}
    # The slowest deceleration takes only a tenth off the speed in each second.
    return {**layer, "backgroundColor": "magenta", "decelerationRate": 0.9999, "template": row, "items": items}


def stroke(daemon: Daemon) -> float:
    """Strokes upward at `SPEED` by the clock, and returns the speed at which the list then moves."""
    daemon.call("touch", phase="down", point=[400, HEIGHT - 1])
    start = time.monotonic()
    while (elapsed := time.monotonic() - start) < 0.08:
        daemon.call("touch", phase="move", point=[400, HEIGHT - 1 - SPEED * elapsed])
        time.sleep(0.004)
    daemon.call("touch", phase="up")
    daemon.call("subscribe", events=["scroll"])
    time.sleep(0.1)
    daemon.call("subscribe", events=[])
    ends = [(event["time"], event["contentOffset"][1]) for event in daemon.events("scroll")]
    return float((ends[-1][1] - ends[0][1]) / (ends[-1][0] - ends[0][0])) if len(ends) > 1 else 0


def fling(daemon: Daemon) -> float:
    """A request that comes late spoils a stroke, so it may take several."""
    for _ in range(20):
        if abs((speed := stroke(daemon)) / SPEED - 1) < 0.1:
            return speed
    raise SystemExit(f"the machine is too busy to fling a list at {SPEED} pt/s")


def watch_frames(daemon: Daemon) -> Figures:
    speed = fling(daemon)
    daemon.call("subscribe", events=["frame"])
    time.sleep(FLING_SECONDS)
    daemon.call("subscribe", events=[])
    frames = daemon.events("frame")
    skipped = sum(max(round((b["time"] - a["time"]) * REFRESH) - 1, 0) for a, b in pairwise(frames))
    return {
        "speed": speed,
        "missed": 100 * max(skipped, sum(frame["missed"] for frame in frames)) / (len(frames) + skipped),
        "missing": sum(frame.get("missingContent", 0) for frame in frames),
    }


def watch_rows(daemon: Daemon) -> Figures:
    """A second fling, since looking at the rows disturbs the frames."""
    fling(daemon)
    end, looks, gaps = time.monotonic() + FLING_SECONDS, 0, 0
    while time.monotonic() < end:
        column = daemon.picture().crop((2, 0, 3, HEIGHT))
        looks += 1
        gaps += BEHIND in column.getdata()
    return {"looks": looks, "gaps": gaps}


def time_splices(daemon: Daemon) -> float:
    times = []
    for index in range(50):
        start = now_ms()
        item = {"id": f"new{index}", "title": "New", "value": ""}
        daemon.commit({"op": "splice", "id": "log", "index": 0, "items": [item]})
        times.append(now_ms() - start)
    return statistics.median(times)


def measure(_: object) -> Figures:
    with Daemon("--log-frames", "off", size=f"{WIDTH}x{HEIGHT}", clock="real") as daemon:
        daemon.commit(wait="presented")
        time.sleep(WARM_UP_SECONDS)
        empty, layer, start = daemon.status("VmRSS"), long_list(), now_ms()
        daemon.add(layer, wait="presented")
        figures = {"load": now_ms() - start, **watch_frames(daemon)}
        figures["memory"] = (daemon.status("VmRSS") - empty) / 1024
        return {**figures, **watch_rows(daemon), "splice": time_splices(daemon)}


def run(options: Options) -> None:
    (figures,) = in_turns(options, [ITEMS], measure).values()
    rows: list[list[str | float]] = [
        ["Sending and showing it, ms", figures["load"], ""],
        ["Memory above an empty scene, after a fling, MiB", figures["memory"], at_most(figures["memory"], 60)],
        ["Inserting an item before the view, ms", figures["splice"], ""],
        ["Speed at the start of the fling, pt/s", figures["speed"], ""],
        ["Missed frames, %", figures["missed"], at_most(figures["missed"], 1)],
        ["Texts left out of frames", figures["missing"], at_most(figures["missing"], 0)],
        [f"Snapshots with an empty row, of {figures['looks']:.0f}", figures["gaps"], at_most(figures["gaps"], 0)],
    ]
    print_table(f"A list of {ITEMS:,} items at {WIDTH}x{HEIGHT}", ["Figure", "Measured", "Target"], rows)

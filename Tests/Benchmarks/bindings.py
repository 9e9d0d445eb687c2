"""What bindings cost, beside animations, and how seldom a scene that waits for the clock wakes."""

import statistics
import time

from harness import Daemon, Json
from measuring import Figures, Options, at_most, cpu_ms, draw_frames, in_turns, print_table

LAYERS, COLUMNS, PITCH, TRAVEL = 10_000, 125, 8, 200
FRAMES = 60
MOST_FACTOR = 2
SLIDE: Json = {"keyPath": "position.x", "duration": 10, "timingFunction": "linear"}
CLOCK = {"type": "text", "position": [100, 50], "bind": {"string": {"clock": "%H:%M", "zone": "UTC"}}}
DELAY = {"frame": [0, 0, 9, 9], "animations": {"late": {"keyPath": "opacity", "to": 0, "delay": 600}}}
HOLD = {"frame": [0, 0, 9, 9], "animations": {"held": {"keyPath": "opacity", "from": 0, "to": 0, "duration": 600}}}
# The daemon's clock is set so that one full minute falls into the middle of the time that is watched.
SETTLING_SECONDS, WATCHED_SECONDS, START_DATE = 2, 6, 55


def dot(index: int, how: str) -> Json:
    x, y = index % COLUMNS * PITCH, index // COLUMNS * PITCH
    layer: Json = {"frame": [x, y, 4, 4], "backgroundColor": "teal"}
    if how == "animations":
        return {**layer, "animations": {"slide": {**SLIDE, "from": x, "to": x + TRAVEL}}}
    source: Json = {"id": "source" if how == "bindings" else "still", "keyPath": "position.x"}
    return {**layer, "bind": {"position.x": {**source, "input": [0, TRAVEL], "output": [x, x + TRAVEL]}}}


def measure_frames(how: str) -> Figures:
    source: Json = {"id": "source", "frame": [0, 700, 9, 9], "backgroundColor": "red"}
    with Daemon("--renderer", "cpu", "--log-frames", "off", size="1280x720") as daemon:
        daemon.add({"sublayers": [dot(index, how) for index in range(LAYERS)]}, {"id": "still"})
        daemon.add(source | {"animations": {"slide": {**SLIDE, "from": 0, "to": TRAVEL}}})
        draw_frames(daemon, FRAMES)
        before = cpu_ms(daemon.process.pid)
        frames = draw_frames(daemon, FRAMES)
        spent = cpu_ms(daemon.process.pid) - before
        return {"step": statistics.median(frame["simulateMs"] for frame in frames), "cpu": spent / FRAMES}


def count_frames_and_wakeups(layer: Json) -> list[float]:
    with Daemon("--renderer", "cpu", "--log-frames", "off", "--date", str(START_DATE), clock="real") as daemon:
        daemon.add(layer, wait="presented")
        frames = daemon.call("stats")["frames"]
        time.sleep(SETTLING_SECONDS)
        before = sum(daemon.wakeups().values())
        time.sleep(WATCHED_SECONDS)
        wakeups = sum(daemon.wakeups().values()) - before
        return [daemon.call("stats")["frames"] - frames, wakeups]


def run(options: Options) -> None:
    results = in_turns(options, ["animations", "bindings", "bindings to a source that rests"], measure_frames)
    animated = results["animations"]
    rows: list[list[str | float]] = []
    for how, figures in results.items():
        verdicts = [at_most(figures[name], MOST_FACTOR * animated[name]) for name in ("step", "cpu")]
        step, cpu = verdicts if how == "bindings" else ["", ""]
        rows.append([how, figures["step"], step, figures["cpu"], cpu])
    headings = ["Moved by", "`simulateMs`", "Target", "Process CPU per frame, ms", "Target"]
    print_table(f"{LAYERS:,} layers with the CPU renderer", headings, rows)
    scenes = {"a minute clock": CLOCK, "a long delay": DELAY, "an animation that holds its value": HOLD}
    print_table(
        f"{WATCHED_SECONDS} s around a full minute, on the real clock",
        ["Scene", "Frames", "Wake-ups of all threads"],
        [[name, *count_frames_and_wakeups(layer)] for name, layer in scenes.items()],
    )

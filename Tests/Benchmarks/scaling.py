"""How cost follows the size of a scene, and what a still one costs."""

import json
import time

from harness import Daemon, Json
from measuring import Figures, Options, at_most, cpu_ms, draw_frames, in_turns, now_ms, print_table
from scenes import HEIGHT, WIDTH, hue, spread, sway

SIZE = f"{WIDTH}x{HEIGHT}"
MOVING_FRAMES = 300
IDLE_SECONDS = 3
# How much more a layer may cost in a scene ten times as large, for the growth to count as linear.
MOST_GROWTH = 1.5


def still_layers(count: int) -> list[Json]:
    places = ([int(spread(0, WIDTH - 12, index, 0)), int(spread(0, HEIGHT - 12, index, 1))] for index in range(count))
    return [
        {"id": f"still{index}", "frame": [*place, 12, 12], "backgroundColor": hue(index % 12 / 12)}
        for index, place in enumerate(places)
    ]


def measure_one_moving(count: int) -> Figures:
    moving = {"frame": [0, 500, 40, 40], "backgroundColor": "white", "animations": sway("position.x", 200, 1700, 2)}
    with Daemon("--log-frames", "off", size=SIZE) as daemon:
        daemon.add(*still_layers(count), moving)
        draw_frames(daemon, 30)
        before = cpu_ms(daemon.process.pid)
        draw_frames(daemon, MOVING_FRAMES)
        return {"cpu": (cpu_ms(daemon.process.pid) - before) / MOVING_FRAMES}


def run_one_moving(options: Options) -> None:
    few, many = (figures["cpu"] for figures in in_turns(options, [100, 10_000], measure_one_moving).values())
    print_table(
        "One moving layer among still ones: process CPU per frame, ms",
        ["among 100", "among 10,000", "ratio", "target"],
        [[few, many, many / few, at_most(many / few, 2)]],
    )


def measure_loading(count: int) -> Figures:
    """From sending one commit to the end of the frame that shows it."""
    ops = [{"op": "add", "layer": {"sublayers": still_layers(count)}}]
    request = json.dumps({"id": 0, "method": "commit", "params": {"ops": ops}}).encode()
    with Daemon("--log-frames", "off", size=SIZE, config=f"[limits]\nlayers = {2 * count}") as daemon:
        # The frame buffers and the shader are paid for once, whatever the size of the scene.
        daemon.add({"frame": [0, 0, 12, 12], "backgroundColor": "red", "animations": sway("position.x", 9, 900, 1)})
        draw_frames(daemon, 5)
        start, resident = now_ms(), daemon.status("VmRSS")
        daemon.send_line(request)
        if "error" in (reply := daemon.reply()):
            raise SystemExit(f"laminad refused {count} layers: {reply}")
        draw_frames(daemon, 1)
        return {"ms": now_ms() - start, "KiB": daemon.status("VmHWM") - resident}


def run_loading(options: Options) -> None:
    results = in_turns(options, [1000, 10_000, 100_000], measure_loading)
    rows = []
    for count, figures in results.items():
        row: list[str | float] = [count]
        for name, thousand in ("ms", 1000), ("KiB", 1):
            each = figures[name] * thousand / count
            smaller = results.get(count // 10)
            target = at_most(each, MOST_GROWTH * smaller[name] * thousand * 10 / count) if smaller else ""
            row += [figures[name], each, target]
        rows.append(row)
    headings = ["layers", "ms", "µs a layer", "target", "peak KiB", "KiB a layer", "target"]
    print_table(f"Loading: a layer may cost {MOST_GROWTH} times what it does in the row above", headings, rows)


def measure_idle(count: int) -> Figures:
    with Daemon("--log-frames", "off", size=SIZE, clock="real") as daemon:
        daemon.add(*still_layers(count), wait="presented")
        time.sleep(IDLE_SECONDS)
        frames = daemon.call("stats")["frames"]
        time.sleep(0.2)
        cpu, wakeups = cpu_ms(daemon.process.pid), daemon.wakeups()
        time.sleep(IDLE_SECONDS)
        return {
            "CPU, ms": cpu_ms(daemon.process.pid) - cpu,
            "wake-ups": sum(total - wakeups.get(thread, 0) for thread, total in daemon.wakeups().items()),
            "frames": daemon.call("stats")["frames"] - frames,
        }


def run_idle(options: Options) -> None:
    figures = in_turns(options, [1000], measure_idle)[1000]
    rows: list[list[str | float]] = [[name, value, at_most(value, 0)] for name, value in figures.items()]
    print_table(f"A still scene of 1,000 layers, over {IDLE_SECONDS} s", ["figure", "measured", "target"], rows)

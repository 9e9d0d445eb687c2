#!/usr/bin/python3
"""Times 500 colliding boxes in laminad and in Box2D alone, and fails if Lamina takes over 1.3 times as long.

Both sides run the same drop in turns. Lamina's figure is `simulateMs`: the solver, the behaviors, contact events,
interpolation and the writes to the layers. The CPU time of the whole process is printed too. The boxes are hidden, to
leave out drawing.
"""

import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "EndToEnd"))
from harness import Daemon

WIDTH, HEIGHT, SIDE, COLUMNS, COUNT = 800, 1000, 24, 20, 500
FRAMES, STEPS_PER_FRAME, ROUNDS = 180, 2, 7
STEPS = FRAMES * STEPS_PER_FRAME
MOST_RATIO = 1.3

Box = tuple[float, float, float]


def scatter(seed: int) -> list[Box]:
    dice = random.Random(seed)
    places = [divmod(index, COLUMNS) for index in range(COUNT)]
    return [(35 + 38 * column + dice.uniform(-2, 2), 950 - 36 * row, dice.uniform(0, 1.5)) for row, column in places]


def cpu_seconds(pid: int) -> float:
    return sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def run_alone(program: Path, boxes: list[Box]) -> tuple[float, float]:
    """The CPU seconds, and the mean height of the pile."""
    text = f"{WIDTH} {HEIGHT} {SIDE} {STEPS}\n" + "".join(f"{x} {y} {angle}\n" for x, y, angle in boxes)
    seconds, mean = subprocess.run([program], input=text, capture_output=True, text=True, check=True).stdout.split()
    return float(seconds), float(mean)


def run_lamina(boxes: list[Box]) -> tuple[float, float, float]:
    """The seconds that the steps took, the mean height of the pile, and the CPU seconds of the whole process."""
    ids = [f"box{index}" for index in range(len(boxes))]
    layers = [
        {"id": name, "bounds": [0, 0, SIDE, SIDE], "position": [x, y], "transform.rotation.z": angle}
        for name, (x, y, angle) in zip(ids, boxes, strict=True)
    ]
    behaviors = {
        "fall": {"type": "gravity", "items": ids},
        "hit": {"type": "collision", "items": ids, "referenceBounds": True},
        "rough": {"type": "item", "items": ids, "friction": 0.3},
    }
    with Daemon("--log-frames", "off", size="64x64") as daemon:
        daemon.add({"frame": [0, 0, WIDTH, HEIGHT], "hidden": True, "sublayers": layers, "behaviors": behaviors})
        daemon.picture()
        daemon.call("subscribe", events=["frame"])
        start = cpu_seconds(daemon.process.pid)
        daemon.call("advance", frames=FRAMES)
        process = cpu_seconds(daemon.process.pid) - start
        frames = daemon.events("frame")
        if len(frames) != FRAMES:
            sys.exit(f"laminad reported {len(frames)} of {FRAMES} frames")
        steps = sum(frame["simulateMs"] for frame in frames) / 1000
        return steps, statistics.mean(daemon.shown(name, "position.y") for name in ids), process


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "boxes")
        subprocess.run(["clang++", "-O2", Path(__file__).with_suffix(".cpp"), "-lbox2d", "-o", program], check=True)
        rounds = [(run_alone(program, boxes), run_lamina(boxes)) for boxes in map(scatter, range(ROUNDS))]
    if any(abs(alone[1] - lamina[1]) > SIDE / 2 for alone, lamina in rounds):
        sys.exit(f"the two sides did not build the same pile: {rounds}")
    alone_ms, lamina_ms = (statistics.median(pair[side][0] for pair in rounds) * 1000 / STEPS for side in (0, 1))
    ratio = statistics.median(lamina[0] / alone[0] for alone, lamina in rounds)
    whole = statistics.median(lamina[2] / alone[0] for alone, lamina in rounds)
    print(f"{COUNT} boxes, per step: Box2D alone {alone_ms:.2f} ms, Lamina {lamina_ms:.2f} ms, ratio {ratio:.2f}")
    print(f"With the rest of each frame and the daemon's other threads, the ratio is {whole:.2f}")
    return int(ratio > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())

"""What every section needs: clocks, medians and tables."""

import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from harness import ROOT, Client, Json

WORK = ROOT / ".build/bench"

Key = TypeVar("Key")
Figures = Mapping[str, float]


@dataclass(frozen=True)
class Options:
    rounds: int
    scenes: Sequence[str]


def cpu_ms(pid: int) -> float:
    """The CPU time of all threads of a process, to the nanosecond."""
    process_clock = ~pid << 3 | 2  # What clock_getcpuclockid(3) returns; Python has no binding for it.
    return time.clock_gettime(process_clock) * 1000


def now_ms() -> float:
    return time.monotonic() * 1000


def in_turns(options: Options, cases: Iterable[Key], measure: Callable[[Key], Figures]) -> dict[Key, Figures]:
    """Each case's medians. Every round runs all cases, so that a change in the machine's load falls on all alike."""
    runs: dict[Key, list[Figures]] = {case: [] for case in cases}
    for _ in range(options.rounds):
        for case, results in runs.items():
            results.append(measure(case))
    return {
        case: {name: statistics.median(result[name] for result in results) for name in results[0]}
        for case, results in runs.items()
    }


def draw_frames(daemon: Client, count: int) -> list[Json]:
    """Advances the manual clock, and returns the records of the frames, each of which must have drawn something."""
    daemon.call("subscribe", events=["frame"])
    daemon.call("advance", frames=count)
    frames = daemon.events("frame")
    if sum(frame["damagePixels"] > 0 and frame["drawCalls"] > 0 for frame in frames) != count:
        raise SystemExit(f"laminad did not draw all of {count} frames: {frames}")
    return frames


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def at_least(value: float, target: float) -> str:
    return f"≥ {number(target)}: {'met' if value >= target else '**missed**'}"


def at_most(value: float, target: float) -> str:
    return f"≤ {number(target)}: {'met' if value <= target else '**missed**'}"


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    cells = [headings, *([cell if isinstance(cell, str) else number(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    print(f"\n### {title}\n")
    for row in cells:
        print("|", " | ".join(map(str.ljust, row, widths)), "|", flush=True)

#!/usr/bin/python3
"""Measures laminad, and prints Markdown tables with each figure beside its target.

The binaries come from $LAMINA_BIN, or else .build/release. Run it on a machine that is doing nothing else.
The sections that do not compare renderers use the one that $LAMINA_RENDERER names, or else GLES.
"""

import argparse
import os
import platform
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "EndToEnd"))
import bindings
import comparison
import growth
import layouts
import lists
import lottie
import restarts
import scaling
import smoothness
import videos
from harness import LAMINAD, Daemon
from measuring import WORK, Options
from scenes import SCENES


def run_dynamics(_: Options) -> None:
    print("\n### Dynamics beside Box2D alone\n", flush=True)
    script = Path(__file__).with_name("boxes.py")
    if not script.exists():
        print(f"Not measured: {script.name} is missing.")
    elif subprocess.run([sys.executable, script]).returncode:
        print(f"\n{script.name} **failed**, or missed its target.")


SECTIONS: dict[str, Callable[[Options], None]] = {
    **comparison.SECTIONS,
    "one-moving": scaling.run_one_moving,
    "loading": scaling.run_loading,
    **growth.SECTIONS,
    "layout": layouts.run,
    "bindings": bindings.run,
    "idle": scaling.run_idle,
    "commits": smoothness.run_commits,
    "photo": smoothness.run_photo,
    "shaders": smoothness.run_shaders,
    "lists": lists.run,
    "lottie": lottie.run,
    "restarts": restarts.run,
    **videos.SECTIONS,
    "dynamics": run_dynamics,
}
GROUPS = {"renderers": list(comparison.SECTIONS), "growth": list(growth.SECTIONS), "video": list(videos.SECTIONS)}


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    processor = next((line.split(": ")[1] for line in lines if line.startswith("model name")), platform.machine())
    with Daemon("--renderer", "gles") as daemon:
        info = daemon.call("info")
    cores = len(os.sched_getaffinity(0))
    return f"Lamina {info['version']}, with GLES on {info['renderer']}; {cores} cores of {processor}."


def main() -> None:
    scenes = [scene.name for scene in SCENES]
    choices = f"sections: {', '.join(SECTIONS)}; "
    choices += "".join(f"{group}, which is {', '.join(members)}; " for group, members in GROUPS.items())
    choices += f"or scenes, to which the sections are then limited: {', '.join(scenes)}"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"what to run (default: all); {choices}")
    parser.add_argument("--rounds", type=int, default=3, help="each figure is the median of this many (default: 3)")
    arguments = parser.parse_args()
    given = arguments.names or list(SECTIONS)
    names = [name for word in given for name in GROUPS.get(word, [word])]
    if unknown := [name for name in names if name not in (*SECTIONS, *scenes)]:
        parser.error(f"there is no {unknown[0]!r}; {choices}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not LAMINAD.exists():
        parser.error(f"{LAMINAD} is missing; run `make build`, or set LAMINA_BIN")

    options = Options(arguments.rounds, [name for name in names if name in scenes] or scenes)
    os.environ.setdefault("LAMINA_RENDERER", "gles")
    WORK.mkdir(parents=True, exist_ok=True)
    print(f"{describe_machine()} Rounds: {options.rounds}; load average at the start: {os.getloadavg()[0]:.1f}.")
    for section in dict.fromkeys([name for name in names if name in SECTIONS] or ["scenes"]):
        SECTIONS[section](options)


if __name__ == "__main__":
    main()

#!/usr/bin/python3
"""Writes the Lottie files of the gallery into config/scenes/lottie. They are the benchmark's scenes."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path += [str(ROOT / "Tests/EndToEnd"), str(ROOT / "Tests/Benchmarks")]
from lottie_scenes import SCENES  # noqa: E402

FOLDER = ROOT / "config/scenes/lottie"


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for name, scene in SCENES.items():
        (FOLDER / f"{name}.json").write_bytes(scene() + b"\n")


if __name__ == "__main__":
    main()

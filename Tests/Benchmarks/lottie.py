"""Lottie animations with the CPU renderer, beside Debian's rlottie."""

import ctypes
import ctypes.util
import os
import statistics

from harness import Daemon
from lottie_scenes import FRAMES, SCENES, SIDE
from measuring import Figures, Options, at_least, cpu_ms, in_turns, print_table
from PIL import Image, ImageChops, ImageStat

LOOPS = 5
# Both sides must show the same in this frame, to within this mean difference in levels.
COMPARED_FRAME, MOST_DIFFERENCE = 40, 3


def measure_lamina(file: bytes, frames: int = FRAMES) -> tuple[float, Image.Image]:
    with Daemon("--renderer", "cpu", size=f"{SIDE}x{SIDE}") as daemon:
        daemon.upload("film", file)
        daemon.add({"type": "lottie", "source": "film", "frame": [0, 0, SIDE, SIDE]})
        daemon.call("advance", frames=frames)
        before = cpu_ms(daemon.process.pid)
        daemon.call("advance", frames=LOOPS * frames)
        spent = cpu_ms(daemon.process.pid) - before
        daemon.call("advance", frames=COMPARED_FRAME)
        return spent / (LOOPS * frames), daemon.picture()


def measure_rlottie(library: ctypes.CDLL, file: bytes, frames: int = FRAMES) -> tuple[float, Image.Image]:
    """It only draws into memory, and shows nothing."""
    library.lottie_animation_from_data.restype = ctypes.c_void_p
    animation = ctypes.c_void_p(library.lottie_animation_from_data(file, str(hash(file)).encode(), b""))
    if not animation:
        raise SystemExit("rlottie refused a scene")
    pixels = (ctypes.c_uint32 * (SIDE * SIDE))()
    sizes = [ctypes.c_size_t(size) for size in (SIDE, SIDE, SIDE * ctypes.sizeof(ctypes.c_uint32))]

    def draw(count: int) -> None:
        for frame in range(count):
            library.lottie_animation_render(animation, ctypes.c_size_t(frame % frames), pixels, *sizes)

    draw(frames)
    before = cpu_ms(os.getpid())
    draw(LOOPS * frames)
    spent = cpu_ms(os.getpid()) - before
    draw(COMPARED_FRAME + 1)
    library.lottie_animation_destroy(animation)
    return spent / (LOOPS * frames), Image.frombytes("RGB", (SIDE, SIDE), bytes(pixels), "raw", "BGRX")


def run(options: Options) -> None:
    title = f"Lottie at {SIDE}x{SIDE}: CPU per frame, ms"
    name = ctypes.util.find_library("rlottie")
    if name is None:
        print(f"\n### {title}\n\nNot measured: install librlottie0-1.")
        return
    library = ctypes.CDLL(name)

    def measure(scene: str) -> Figures:
        file = SCENES[scene]()
        (ours, our_picture), (theirs, their_picture) = measure_lamina(file), measure_rlottie(library, file)
        if max(ImageStat.Stat(ImageChops.difference(our_picture, their_picture)).mean) > MOST_DIFFERENCE:
            raise SystemExit(f"Lamina and rlottie draw {scene} differently, so their times cannot be compared")
        return {"ours": ours, "theirs": theirs}

    pairs = {scene: (times["ours"], times["theirs"]) for scene, times in in_turns(options, SCENES, measure).items()}
    median = statistics.median(theirs / ours for ours, theirs in pairs.values())
    rows: list[list[str | float]] = [
        [scene, ours, theirs, theirs / ours, ""] for scene, (ours, theirs) in pairs.items()
    ]
    rows.append(["median", "", "", median, at_least(median, 1)])
    print_table(title, ["Scene", "Lamina CPU", "rlottie", "rlottie ÷ Lamina", "Target"], rows)

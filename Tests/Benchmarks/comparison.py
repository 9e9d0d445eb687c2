"""Lamina's two renderers on the scenes, beside the two backends of Qt Quick."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial

import pictures
import qt_quick
import sides
from measuring import WORK, Figures, Options, at_least, at_most, in_turns, print_table
from scenes import PANEL, SCENES, Scene, small_panel
from sides import CPU, GLES, ONE_THREAD

SIDES = [CPU, GLES, qt_quick.SOFTWARE, qt_quick.GLES]
# By the name of the figure, which is also that of its target in `Gains`.
TITLES = {
    "cpu": "Process CPU per frame, ms",
    "step": "Animation step (`simulateMs`), ms",
    "first": "From start to the first frame, ms",
    "memory": "Peak memory, MiB",
}
MOST_SHARE_OF_ONE_THREAD = 0.6
MOST_PANEL_MIB = 35

Row = list[str | float]
BySide = Mapping[str, Figures]


@cache
def prepare() -> bool:
    """Makes what the scenes need. Returns whether Qt Quick is installed."""
    pictures.write_scene_images(WORK)
    version = qt_quick.version()
    print(f"\nQt is version {version}." if version else f"\n{qt_quick.ADVICE}")
    if version:
        qt_quick.build()
    return version is not None


def chosen_scenes(options: Options) -> list[Scene]:
    prepare()
    return [scene for scene in SCENES if scene.name in options.scenes]


def qt_backends(scene: Scene) -> list[str]:
    return [qt_quick.GLES, *[qt_quick.SOFTWARE] * scene.suits_qt_software] if prepare() else []


def measure(options: Options, scene: Scene, names: Iterable[str], how: Callable[[Scene, str], Figures]) -> BySide:
    if sys.stderr.isatty():
        print(scene.name, end="\x1b[K\r", file=sys.stderr)
    return in_turns(options, names, partial(how, scene))


def cells(results: BySide, figure: str) -> Row:
    return [results[side][figure] if side in results else "" for side in SIDES]


def gain(results: BySide, figure: str, side: str, rivals: Iterable[str], wanted: float | None = None) -> Row:
    """How many times less than the best of the rivals, and the verdict."""
    theirs = [results[rival][figure] for rival in rivals if rival in results]
    if not theirs:
        return ["", ""]
    ratio = min(theirs) / results[side][figure]
    return [ratio, at_least(ratio, wanted) if wanted else ""]


def print_figure(figure: str, results: Mapping[Scene, BySide]) -> None:
    rows = []
    for scene, by_side in results.items():
        on_cpu = gain(by_side, figure, CPU, qt_backends(scene), getattr(scene.on_cpu, figure))
        if figure == "memory" and scene.most_mib:
            on_cpu[1] = f"MiB {at_most(by_side[CPU][figure], scene.most_mib)}"
        on_gles = gain(by_side, figure, GLES, [qt_quick.GLES], getattr(scene.on_gles, figure))
        rows.append([scene.name, *cells(by_side, figure), *on_cpu, *on_gles])
    print_table(TITLES[figure], ["Scene", *SIDES, "Qt's best ÷ CPU", "Target", "Qt GLES ÷ GLES", "Target"], rows)


def print_drawing(results: Mapping[Scene, BySide]) -> None:
    rows = []
    for scene, by_side in results.items():
        paths = [sides.picture_path(scene, side) for side in by_side]
        apart = max(pictures.difference(sides.picture_path(scene, CPU), path) for path in paths)
        calls = by_side[GLES]["calls"]
        row: Row = [calls, at_most(calls, scene.most_draw_calls), apart, at_most(apart, pictures.MOST_DIFFERENCE)]
        rows.append([scene.name, *row])
    headings = ["Scene", "GLES draw calls", "Target", "Most levels from the CPU renderer's picture", "Target"]
    print_table("Draw calls, and how far the pictures differ", headings, rows)
    print(f"\nThe last frames are in {WORK}.")


def run_scenes(options: Options) -> None:
    results = {
        scene: measure(options, scene, [*qt_backends(scene), GLES, CPU], sides.on_manual_clock)
        for scene in chosen_scenes(options)
    }
    for figure in TITLES:
        print_figure(figure, results)
    print_drawing(results)


def run_real_clock(options: Options) -> None:
    rows = []
    for scene in chosen_scenes(options):
        # On llvmpipe a heavy scene leaves GLES no time to sleep, so the manual clock tells as much.
        names = [CPU, *qt_backends(scene)] if scene.is_heavy else [CPU, GLES, *qt_backends(scene)[1:]]
        results = measure(options, scene, names, sides.on_real_clock)
        ratio = gain(results, "cpu", CPU, qt_backends(scene))[0]
        rows.append([scene.name, *cells(results, "cpu"), ratio, results[CPU]["fps"]])
    headings = ["Scene", *SIDES, "Qt's best ÷ CPU", "Frames a second, CPU"]
    print_table("Process CPU per frame on the real clock at 60 Hz, ms", headings, rows)


def run_threads(options: Options) -> None:
    rows = []
    for scene in [scene for scene in chosen_scenes(options) if scene.is_heavy]:
        results = measure(options, scene, [ONE_THREAD, CPU], sides.on_manual_clock)
        share = results[CPU]["wall"] / results[ONE_THREAD]["wall"]
        verdict = at_most(share, MOST_SHARE_OF_ONE_THREAD) if len(os.sched_getaffinity(0)) > 1 else "needs two cores"
        row: Row = [results[ONE_THREAD]["wall"], results[CPU]["wall"], share, verdict]
        rows.append([scene.name, *row])
    headings = ["Scene", "One thread", "With threads", "Share", "Target"]
    print_table("Wall time per frame with the CPU renderer, ms", headings, rows)


def play_small_panel(side: str) -> Figures:
    with sides.start_lamina(sides.write_scene("small-panel", small_panel()), side, "real", PANEL) as daemon:
        return sides.play_lamina(daemon)


def run_small_panel(options: Options) -> None:
    prepare()
    rows: list[Row] = [
        [side, figures["cpu"], figures["memory"], at_most(figures["memory"], MOST_PANEL_MIB) if side == CPU else ""]
        for side, figures in in_turns(options, [CPU, GLES], play_small_panel).items()
    ]
    headings = ["Renderer", "CPU per frame, ms", "Peak memory, MiB", "Target"]
    print_table(f"A panel of {PANEL[0]}x{PANEL[1]} on the real clock", headings, rows)


SECTIONS: dict[str, Callable[[Options], None]] = {
    "scenes": run_scenes,
    "real-clock": run_real_clock,
    "threads": run_threads,
    "small-panel": run_small_panel,
}

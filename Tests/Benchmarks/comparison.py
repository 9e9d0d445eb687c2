"""The scenes at 1920x1080, beside Qt Quick on the same driver."""

import json
import sys
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

import pictures
import qt_quick
from harness import Daemon, status_field
from measuring import WORK, Figures, Options, at_least, at_most, cpu_ms, draw_frames, in_turns, now_ms, print_table
from scenes import BACKGROUND, HEIGHT, SCENES, WIDTH, Scene

LAMINA = "Lamina"
WARM_UP_FRAMES = 5
# Each table's title, its figure, and the target.
TABLES: list[tuple[str, str, Callable[[Scene], float | None]]] = [
    ("Process CPU per frame, ms", "cpu", lambda scene: scene.cpu_gain),
    ("Animation step (`simulateMs`), ms", "step", lambda scene: scene.step_gain),
    ("From start to the first frame, ms", "first", lambda scene: scene.first_frame_gain),
    ("Peak memory, MiB", "memory", lambda scene: scene.memory_gain),
]

Results = Mapping[Scene, Mapping[str, Figures]]


def picture_path(scene: Scene, side: str) -> Path:
    return WORK / f"{scene.name}-{side.lower().replace(' ', '-')}.png"


def peak_mib(pid: int) -> float:
    return status_field(Path(f"/proc/{pid}"), "VmHWM") / 1024


def measure_lamina(scene: Scene) -> Figures:
    file = WORK / f"{scene.name}.json"
    file.write_text(json.dumps({"sublayers": scene.layers(), "backgroundColor": BACKGROUND}))
    start = now_ms()
    with Daemon("--scene", file, "--assets", WORK, "--log-frames", "off", size=f"{WIDTH}x{HEIGHT}") as daemon:
        daemon.call("advance", frames=1)
        first = now_ms() - start
        daemon.advance(scene.head_start)
        draw_frames(daemon, WARM_UP_FRAMES)
        before = cpu_ms(daemon.process.pid)
        frames = draw_frames(daemon, scene.timed_frames)
        cpu, memory = cpu_ms(daemon.process.pid) - before, peak_mib(daemon.process.pid)
        daemon.picture().save(picture_path(scene, LAMINA), compress_level=1)
    step, calls = median(frame["simulateMs"] for frame in frames), max(frame["drawCalls"] for frame in frames)
    return {"cpu": cpu / len(frames), "step": step, "first": first, "memory": memory, "calls": calls}


def measure_qt(scene: Scene, backend: str) -> Figures:
    start = now_ms()
    with closing(qt_quick.Host(scene.name, backend)) as host:
        host.draw(1)
        first = now_ms() - start
        host.draw(WARM_UP_FRAMES)
        before = cpu_ms(host.process.pid)
        steps = host.draw(scene.timed_frames)
        cpu, memory = cpu_ms(host.process.pid) - before, peak_mib(host.process.pid)
        host.ask(f"save {picture_path(scene, backend)}")
    return {"cpu": cpu / len(steps), "step": median(steps), "first": first, "memory": memory}


def measure(scene: Scene, side: str) -> Figures:
    if sys.stderr.isatty():
        print(f"{scene.name}: {side}", end="\x1b[K\r", file=sys.stderr)
    return measure_lamina(scene) if side == LAMINA else measure_qt(scene, side)


def difference(scene: Scene, backend: str) -> float:
    return pictures.difference(picture_path(scene, LAMINA), picture_path(scene, backend))


def print_figures(results: Results, backends: list[str]) -> None:
    for title, figure, wanted_gain in TABLES:
        rows = []
        for scene, sides in results.items():
            row: list[str | float] = [scene.name, *(sides[side][figure] for side in (LAMINA, *backends))]
            if backends:
                gain, wanted = sides[qt_quick.GLES][figure] / sides[LAMINA][figure], wanted_gain(scene)
                row += [gain, at_least(gain, wanted) if wanted else ""]
            rows.append(row)
        print_table(title, ["scene", LAMINA, *backends, *(["Qt Quick ÷ Lamina", "target"] if backends else [])], rows)


def print_drawing(results: Results, backends: list[str]) -> None:
    rows = []
    for scene, sides in results.items():
        calls = sides[LAMINA]["calls"]
        row: list[str | float] = [scene.name, calls, at_most(calls, scene.most_draw_calls)]
        for backend in backends:
            apart = difference(scene, backend)
            is_drawn = (scene.name, backend) != ("particles", qt_quick.SOFTWARE)
            row += [apart, at_most(apart, pictures.MOST_DIFFERENCE) if is_drawn else "Qt draws none of it"]
        rows.append(row)
    headings = [heading for backend in backends for heading in (f"levels from {backend}", "target")]
    print_table("Draw calls, and how far the pictures differ", ["scene", "draw calls", "target", *headings], rows)
    print(f"\nThe last frames are in {WORK}.")


def run(options: Options) -> None:
    pictures.write_scene_images(WORK)
    backends = []
    if version := qt_quick.version():
        print(f"\nQt is version {version}.")
        qt_quick.build()
        backends = [qt_quick.GLES, qt_quick.SOFTWARE] if options.software else [qt_quick.GLES]
    else:
        print(f"\n{qt_quick.ADVICE}")
    chosen = [scene for scene in SCENES if scene.name in options.scenes]
    results = {scene: in_turns(options, [*backends, LAMINA], partial(measure, scene)) for scene in chosen}
    print_figures(results, backends)
    print_drawing(results, backends)

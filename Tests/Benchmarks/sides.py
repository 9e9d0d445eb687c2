"""Measures one scene on one side: a renderer of Lamina's, or a backend of Qt Quick's."""

import json
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import qt_quick
from harness import Daemon, Json, status_field
from measuring import WORK, Figures, cpu_ms, draw_frames, now_ms
from scenes import BACKGROUND, HEIGHT, WIDTH, Scene

CPU, ONE_THREAD, GLES = "Lamina CPU", "Lamina CPU, one thread", "Lamina GLES"
FLAGS = {
    CPU: ["--renderer", "cpu"],
    ONE_THREAD: ["--renderer", "cpu", "--disable", "threads"],
    GLES: ["--renderer", "gles"],
}
WARM_UP_FRAMES = 5
# On the real clock.
WARM_UP_SECONDS, TIMED_SECONDS, MOST_SHADER_SECONDS = 0.3, 1.0, 10.0


def picture_path(scene: Scene, side: str) -> Path:
    return WORK / f"{scene.name}-{side.lower().replace(',', '').replace(' ', '-')}.png"


def peak_mib(pid: int) -> float:
    return status_field(Path(f"/proc/{pid}"), "VmHWM") / 1024


def write_scene(name: str, layers: list[Json]) -> Path:
    file = WORK / f"{name}.json"
    file.write_text(json.dumps({"sublayers": layers, "backgroundColor": BACKGROUND}))
    return file


def start_lamina(file: Path, side: str, clock: str, size: tuple[int, int] = (WIDTH, HEIGHT)) -> Daemon:
    return Daemon("--scene", file, "--assets", WORK, *FLAGS[side], size=f"{size[0]}x{size[1]}", clock=clock)


def frames_drawn(daemon: Daemon) -> int:
    return int(daemon.call("stats")["frames"])


def step_lamina(scene: Scene, side: str) -> Figures:
    file = write_scene(scene.name, scene.layers())
    start = now_ms()
    with start_lamina(file, side, "manual") as daemon:
        pid = daemon.process.pid
        daemon.call("advance", frames=1)
        first = now_ms() - start
        daemon.advance(scene.head_start)
        daemon.call("advance", frames=WARM_UP_FRAMES)
        # Nobody follows the timed frames, since an event for each would cost as much as a small frame does.
        count, cpu, wall = frames_drawn(daemon), cpu_ms(pid), now_ms()
        daemon.call("advance", frames=scene.timed_frames)
        cpu, wall, memory = cpu_ms(pid) - cpu, now_ms() - wall, peak_mib(pid)
        if (count := frames_drawn(daemon) - count) != scene.timed_frames:
            raise SystemExit(f"laminad drew {count} of the {scene.timed_frames} frames of {scene.name}")
        daemon.picture().save(picture_path(scene, side), compress_level=1)
        frames = draw_frames(daemon, WARM_UP_FRAMES)
    step, calls = median(frame["simulateMs"] for frame in frames), max(frame["drawCalls"] for frame in frames)
    return {"cpu": cpu / count, "wall": wall / count, "step": step, "first": first, "memory": memory, "calls": calls}


def step_qt(scene: Scene, backend: str) -> Figures:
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


def on_manual_clock(scene: Scene, side: str) -> Figures:
    return step_lamina(scene, side) if side in FLAGS else step_qt(scene, side)


def wait_for_shaders(daemon: Daemon) -> None:
    """With GLES, a thread compiles shaders for a while after the first frame."""
    deadline = time.monotonic() + MOST_SHADER_SECONDS
    while time.monotonic() < deadline and any(name.endswith(" shaders") for name in daemon.wakeups()):
        time.sleep(WARM_UP_SECONDS)


def play_lamina(daemon: Daemon, head_start: float = 0) -> Figures:
    daemon.commit(wait="presented")
    time.sleep(head_start + WARM_UP_SECONDS)
    wait_for_shaders(daemon)
    pid = daemon.process.pid
    count, cpu, wall = frames_drawn(daemon), cpu_ms(pid), now_ms()
    time.sleep(TIMED_SECONDS)
    cpu, wall, count = cpu_ms(pid) - cpu, now_ms() - wall, frames_drawn(daemon) - count
    return {"cpu": cpu / count, "fps": count * 1000 / wall, "memory": peak_mib(pid)}


def play_qt(scene: Scene, backend: str) -> Figures:
    with closing(qt_quick.Host(scene.name, backend)) as host:
        host.play(WARM_UP_SECONDS)
        cpu, wall = cpu_ms(host.process.pid), now_ms()
        count = host.play(TIMED_SECONDS)
        return {"cpu": (cpu_ms(host.process.pid) - cpu) / count, "fps": count * 1000 / (now_ms() - wall)}


def on_real_clock(scene: Scene, side: str) -> Figures:
    if side not in FLAGS:
        return play_qt(scene, side)
    with start_lamina(write_scene(scene.name, scene.layers()), side, "real") as daemon:
        return play_lamina(daemon, scene.head_start)

"""What a full-screen video costs beside GStreamer alone, and whether loops and changes of clip leak."""

import itertools
import os
import resource
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from clips import SIZE, await_state, ffmpeg, numbered, players, states, video
from harness import Daemon, status_field
from measuring import WORK, Figures, Options, at_most, cpu_ms, in_turns, number, print_table

FRAME_RATE, REFRESH = 30, 60
CLIP_SECONDS = 10
# It takes in one loop.
PLAYING_SECONDS = 12
REPEATS, WARM_UP_REPEATS = 1000, 200
MOST_GROWTH_KIB = 4096
# A sample may fall while one more decoder is open, with its frames.
MOST_MORE_DESCRIPTORS = 4


def full_screen_clip(frames: int) -> Path:
    """A moving picture with grain at 8 Mbit/s, as a camera makes it."""
    if not (path := WORK / f"1080p-{frames}.mp4").exists():
        picture = f"testsrc2=size=1920x1080:rate={FRAME_RATE},noise=alls=12:allf=t"
        coding = ["-preset", "veryfast", "-b:v", "8M", "-g", "60", "-pix_fmt", "yuv420p"]
        ffmpeg("-f", "lavfi", "-i", picture, "-frames:v", str(frames), *coding, path)
    return path


def gst_launch_ms(clip: Path) -> float:
    def used() -> float:
        return 1000 * sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    steps = "! decodebin ! videoconvert ! video/x-raw,format=BGRx ! fakesink".split()
    subprocess.run(["gst-launch-1.0", "--quiet", "filesrc", f"location={clip}", *steps], check=True)
    return used() - before


def measure_gstreamer() -> Figures:
    """Its start, which a clip of one frame measures, is left out."""
    frames = FRAME_RATE * CLIP_SECONDS
    return {"total": (gst_launch_ms(full_screen_clip(frames)) - gst_launch_ms(full_screen_clip(1))) / (frames - 1)}


def measure_lamina() -> Figures:
    clip = full_screen_clip(FRAME_RATE * CLIP_SECONDS)
    with Daemon("--assets", WORK, "--renderer", "cpu", size="1920x1080", clock="real") as daemon:
        daemon.add(video(clip.name, frame=[0, 0, 1920, 1080], loops=True), wait="presented")
        time.sleep(1)
        processes = {"daemon": daemon.process.pid, "player": players(daemon)[0]}
        daemon.call("subscribe", events=["frame"])
        before = {name: cpu_ms(pid) for name, pid in processes.items()}
        while sum(event["params"]["damagePixels"] > 0 for event in daemon.received) < FRAME_RATE * PLAYING_SECONDS:
            time.sleep(1)
            daemon.call("info")
        used = {name: cpu_ms(pid) - before[name] for name, pid in processes.items()}
        times = [frame["time"] for frame in daemon.events("frame") if frame["damagePixels"] > 0]
    due = round((times[-1] - times[0]) * FRAME_RATE) + 1
    held = sum(
        round((later - earlier) * REFRESH) > REFRESH // FRAME_RATE for earlier, later in itertools.pairwise(times)
    )
    costs = {name: total / len(times) for name, total in used.items()}
    return {**costs, "total": sum(costs.values()), "faulty": 100 * (max(due - len(times), 0) + held) / due}


def run_playing(options: Options) -> None:
    measures = {"gstreamer": measure_gstreamer, "lamina": measure_lamina}
    gstreamer, lamina = in_turns(options, measures, lambda name: measures[name]()).values()
    print_table(
        "Full-screen 1080p30 H.264 on the CPU renderer",
        ["figure", "value", "target"],
        [
            ["gst-launch-1.0 to BGRx, CPU ms a frame", gstreamer["total"], ""],
            ["lamina-player, CPU ms a frame", lamina["player"], ""],
            ["laminad, CPU ms a frame", lamina["daemon"], ""],
            ["both", lamina["total"], at_most(lamina["total"], gstreamer["total"])],
            ["frames dropped or repeated, %", lamina["faulty"], at_most(lamina["faulty"], 1)],
        ],
    )


def holdings(daemon: Daemon) -> dict[str, tuple[int, int]]:
    """Resident KiB and descriptors, with the video paused at its start and the decoders of earlier clips closed."""
    daemon.set("v", {"source": "first.mp4", "rate": 0})
    time.sleep(2)
    processes = {"laminad": daemon.process.pid, "lamina-player": players(daemon)[0]}
    return {
        name: (status_field(Path(f"/proc/{pid}"), "VmRSS"), len(os.listdir(f"/proc/{pid}/fd")))
        for name, pid in processes.items()
    }


def loop(daemon: Daemon, count: int) -> None:
    daemon.set("v", {"rate": 4})
    for _ in range(count):
        await_state(daemon, "looped")


def change_clip(daemon: Daemon, count: int) -> None:
    for index in range(count):
        daemon.set("v", {"source": ["second.webm", "first.mp4"][index % 2], "rate": 1}, wait="presented")
        if "failed" in states(daemon):
            raise SystemExit("a clip has failed")


def measure_growth(title: str, repeat: Callable[[Daemon, int], None]) -> list[list[str]]:
    with Daemon("--assets", WORK, "--renderer", "cpu", size=SIZE, clock="real") as daemon:
        daemon.call("subscribe", events=["media"])
        daemon.add(video("first.mp4", loops=True))
        player = players(daemon)
        repeat(daemon, WARM_UP_REPEATS)
        before = holdings(daemon)
        states(daemon)
        repeat(daemon, REPEATS)
        after = holdings(daemon)
        if players(daemon) != player:
            raise SystemExit("the player was restarted")
    return [
        [
            title,
            name,
            f"{number(memory)} to {number(after[name][0])}",
            at_most(after[name][0] - memory, MOST_GROWTH_KIB),
        ]
        + [f"{descriptors} to {after[name][1]}", at_most(after[name][1] - descriptors, MOST_MORE_DESCRIPTORS)]
        for name, (memory, descriptors) in before.items()
    ]


def run_growth(_: Options) -> None:
    for name in ("first.mp4", "second.webm"):
        numbered(WORK / name, range(4), "-f", "lavfi", "-i", "sine", "-shortest", rate=FRAME_RATE)
    print_table(
        f"{REPEATS:,} loops and {REPEATS:,} changes of clip, after {WARM_UP_REPEATS} to warm up",
        ["case", "process", "resident KiB", "growth", "descriptors", "growth"],
        measure_growth("loops", loop) + measure_growth("changes", change_clip),
    )


SECTIONS: dict[str, Callable[[Options], None]] = {"video-playing": run_playing, "video-growth": run_growth}

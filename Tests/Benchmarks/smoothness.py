"""An 800x480 animation on the real clock, and what disturbs it: commits, a large photograph and new shaders."""

import json
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise

import pictures
from harness import Client, Daemon, Json, box
from measuring import WORK, Figures, Options, at_least, at_most, in_turns, print_table
from scenes import label, sway

REFRESH = 60
COMMIT_RATE = 20_000
SECONDS = 4
PHOTOS = [f"large-{index}.jpg" for index in range(3)]
NEW_LOOKS = {
    "image": {"contents": "small.jpg"},
    "text": label("Platform 4", 300, 200, 32),
    "gradient": {"type": "gradient", "colors": ["gold", "teal", "navy"]},
    "border": {"borderWidth": 4, "borderColor": "white", "cornerRadius": 12},
    "rounded clip": {"masksToBounds": True, "cornerRadius": 30, "sublayers": [box("clipped", [-20, -20, 150, 90])]},
    "shadow": {"backgroundColor": "gray", "shadowColor": "white", "shadowOpacity": 0.8, "shadowRadius": 8},
}

Sender = Callable[[Client, list[bytes]], None]


@contextmanager
def animation(**env: str) -> Iterator[Daemon]:
    with Daemon("--assets", WORK, "--log-frames", "off", size="800x480", clock="real", env=env) as daemon:
        runner = box("runner", [0, 40, 120, 120], "orange", animations=sway("position.x", 60, 740, 1), zPosition=1)
        daemon.add(box("photo", [0, 0, 800, 480], None), box("gauge", [0, 400, 40, 40]), runner, wait="presented")
        daemon.call("subscribe", events=["frame"])
        yield daemon


def watch(daemon: Daemon, disturb: Callable[[], object]) -> Figures:
    """How the frames fare from before a disturbance until a moment after it."""
    daemon.call("subscribe", events=["frame"])
    daemon.received.clear()
    frames = [daemon.read()["params"]]
    disturb()
    time.sleep(0.25)
    daemon.call("subscribe", events=["frame"])
    frames += [*daemon.events("frame"), daemon.read()["params"]]
    gaps = [later["time"] - earlier["time"] for earlier, later in pairwise(frames)]
    # One long stall is a single late frame to the daemon, but costs the viewer every refresh that it covers.
    skipped = sum(max(round(gap * REFRESH) - 1, 0) for gap in gaps)
    missed = max(skipped, sum(frame["missed"] for frame in frames))
    return {
        "refreshes": len(gaps) + skipped,
        "missed": 100 * missed / (len(gaps) + skipped),
        "frame": max(frame["simulateMs"] + frame["renderMs"] + frame["presentMs"] for frame in frames),
        "gap": max(gaps) * 1000,
    }


def small_commits(count: int) -> list[bytes]:
    """Encoded ahead, so that the client's own cost stays out of the figures."""
    ops = ({"op": "set", "id": "gauge", "values": {"position.x": 20 + index % 760}} for index in range(count))
    return [json.dumps({"id": 0, "method": "commit", "params": {"ops": [op]}}).encode() + b"\n" for op in ops]


def await_replies(client: Client, count: int) -> None:
    for _ in range(count):
        if b'"result"' not in (line := client.stream.readline()):
            raise SystemExit(f"a commit failed: {line!r}")


def one_at_a_time(client: Client, commits: list[bytes]) -> None:
    for commit in commits:
        client.socket.sendall(commit)
        await_replies(client, 1)


def pipelined(client: Client, commits: list[bytes], rate: float = float("inf")) -> None:
    with ThreadPoolExecutor() as reader:
        replies = reader.submit(await_replies, client, len(commits))
        start = time.monotonic()
        for sent in range(0, len(commits), 50):
            if (early := start + sent / rate - time.monotonic()) > 0:
                time.sleep(early)
            client.socket.sendall(b"".join(commits[sent : sent + 50]))
        replies.result()


def paced(client: Client, commits: list[bytes]) -> None:
    pipelined(client, commits, COMMIT_RATE)


def measure_commits(send: Sender) -> Figures:
    commits = small_commits(COMMIT_RATE * (1 if send is one_at_a_time else SECONDS))
    timing: dict[str, float] = {}

    def disturb() -> None:
        start = time.monotonic()
        send(daemon.connect(), commits)
        timing["rate"] = len(commits) / (time.monotonic() - start)

    with animation() as daemon:
        time.sleep(1)
        return {**watch(daemon, disturb), **timing}


def run_commits(options: Options) -> None:
    senders: list[Sender] = [pipelined, one_at_a_time, paced]
    results = in_turns(options, senders, measure_commits)
    fastest, single, steady = results.values()
    kept_pace = at_least(steady["rate"], 0.99 * COMMIT_RATE)
    print_table(
        "Small commits from one client, while an 800x480 animation runs",
        ["sent", "commits a second", "target", "frames missed, %", "target"],
        [
            ["pipelined", fastest["rate"], at_least(fastest["rate"], COMMIT_RATE), fastest["missed"], ""],
            ["one at a time", single["rate"], "", single["missed"], ""],
            [f"{COMMIT_RATE:,} a second", steady["rate"], kept_pace, steady["missed"], at_most(steady["missed"], 1)],
        ],
    )


def measure_photos(names: tuple[str, ...]) -> Figures:
    def show_each() -> None:
        for name in names:
            daemon.set("photo", {"contents": name, "contentsGravity": "resizeAspectFill"}, animation=False)
            time.sleep(1)
        if not names:
            time.sleep(SECONDS)

    with animation() as daemon:
        time.sleep(1)
        return watch(daemon, show_each)


def run_photo(options: Options) -> None:
    if not (WORK / PHOTOS[-1]).exists():
        pictures.photograph((6000, 4000)).save(WORK / PHOTOS[0], quality=90)
        for name in PHOTOS[1:]:
            shutil.copy(WORK / PHOTOS[0], WORK / name)
    calm, loading = in_turns(options, [(), tuple(PHOTOS)], measure_photos).values()
    print_table(
        "An 800x480 animation while 24-megapixel JPEGs load, and for a second after each",
        ["photographs", "refreshes", "longest frame, ms", "frames missed, %", "target"],
        [
            [0, calm["refreshes"], calm["frame"], calm["missed"], ""],
            [len(PHOTOS), loading["refreshes"], loading["frame"], loading["missed"], at_most(loading["missed"], 1)],
        ],
    )


def measure_shaders(cache: str) -> Figures:
    def show(look: Json) -> Figures:
        return watch(daemon, lambda: daemon.add({"frame": [300, 200, 160, 120], **look}, wait="presented"))

    with animation(MESA_SHADER_CACHE_DIR=cache, MESA_SHADER_CACHE_DISABLE="false") as daemon:
        phases = {"none: the first 3 s": watch(daemon, lambda: time.sleep(3))}
        phases |= {name: show(look) for name, look in NEW_LOOKS.items()}
    return {f"{name}/{figure}": phase[figure] for name, phase in phases.items() for figure in ("frame", "gap")}


def measure_cold_and_warm(_: None) -> Figures:
    with tempfile.TemporaryDirectory() as cache:
        return {f"{key}/{state}": value for state in ("empty", "warm") for key, value in measure_shaders(cache).items()}


def run_shaders(options: Options) -> None:
    pictures.photograph((320, 240)).save(WORK / "small.jpg")
    figures = in_turns(options, [None], measure_cold_and_warm)[None]
    for state in "empty", "warm":
        rows: list[list[str | float]] = []
        for name in dict.fromkeys(key.split("/")[0] for key in figures):
            frame, gap = (figures[f"{name}/{figure}/{state}"] for figure in ("frame", "gap"))
            rows.append([name, frame, at_most(frame, 1000 / REFRESH), gap, at_most(gap, 1500 / REFRESH)])
        headings = ["new layer", "longest frame, ms", "target", "longest gap between frames, ms", "target"]
        print_table(f"An 800x480 animation as layers need new shaders, with Mesa's cache {state}", headings, rows)

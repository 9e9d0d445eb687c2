"""Operations whose cost must not grow faster than the scene, each at one size and at ten times that size."""

import json
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from harness import Daemon, Json, box, encoded
from measuring import Figures, Options, at_most, cpu_ms, in_turns, print_table
from PIL import Image

WIDTH, HEIGHT = 800, 480
# How much more one operation may cost in a scene ten times as large. Quadratic growth would give 10.
MOST_GROWTH = 2
PIPELINE_DEPTH = 200
REPLACEMENTS = 50
TEXT_ROWS = 5000
MOST_TEXT_MIB = 50

Request = tuple[str, Json]


def start() -> Daemon:
    return Daemon("--log-frames", "off", size=f"{WIDTH}x{HEIGHT}")


def send(daemon: Daemon, requests: Iterable[Request]) -> float:
    """Returns the daemon's CPU time in milliseconds, up to the end of the frame that shows the result."""
    lines = [json.dumps({"id": 0, "method": method, "params": params}).encode() for method, params in requests]
    before = cpu_ms(daemon.process.pid)
    for first in range(0, len(lines), PIPELINE_DEPTH):
        batch = lines[first : first + PIPELINE_DEPTH]
        daemon.send_line(b"\n".join(batch))
        for _ in batch:
            if "error" in (reply := daemon.reply()):
                raise SystemExit(f"laminad refused a request: {reply}")
    daemon.call("advance", frames=1)
    return cpu_ms(daemon.process.pid) - before


def commit(*ops: Json) -> Request:
    return "commit", {"ops": ops, "animation": False}


def add(*layers: Json) -> Request:
    return commit(*({"op": "add", "layer": layer} for layer in layers))


def upload(index: int, version: int = 0) -> Request:
    icon = Image.new("RGB", (8, 8), (index % 256, index // 256, version))
    return "asset", {"name": f"icon{index}", "data": encoded(icon)}


def cell(index: int) -> list[int]:
    """A frame in a grid that has room for 6,000 layers."""
    return [index % 100 * 8, index // 100 % 60 * 8, 8, 8]


def icon_layer(index: int) -> Json:
    return {"id": f"layer{index}", "frame": cell(index), "contents": f"icon{index}"}


def show_icons(daemon: Daemon, count: int) -> None:
    send(daemon, [*map(upload, range(count)), add(*map(icon_layer, range(count)))])


def behave(daemon: Daemon, count: int) -> float:
    send(daemon, [add(*(box(f"item{index}", cell(index), hidden=True) for index in range(count)))])
    behaviors = [{"type": "item", "items": [f"item{index}"], "anchored": True} for index in range(count)]
    ops = [{"op": "behave", "id": "root", "key": f"b{index}", "behavior": each} for index, each in enumerate(behaviors)]
    return send(daemon, [commit(*ops)])


def release_images(daemon: Daemon, count: int) -> float:
    show_icons(daemon, count)
    return send(daemon, [("asset", {"name": f"icon{index}", "data": None}) for index in range(count)])


def replace_images(daemon: Daemon, count: int) -> float:
    show_icons(daemon, count)
    return send(daemon, [upload(index, version=1) for index in range(count)])


def add_image_layers(daemon: Daemon, count: int) -> float:
    send(daemon, map(upload, range(count)))
    return send(daemon, [add(icon_layer(index)) for index in range(count)])


def remove_siblings(daemon: Daemon, count: int) -> float:
    send(daemon, [add(*(box(f"layer{index}", cell(index)) for index in range(count)))])
    order = random.Random(1).sample(range(count), count)
    return send(daemon, [commit(*({"op": "remove", "id": f"layer{index}"} for index in order))])


@dataclass(frozen=True)
class Case:
    title: str
    count: int
    run: Callable[[Daemon, int], float]


CASES: dict[str, Case] = {
    "behave": Case("`behave` ops in one commit", 400, behave),
    "release-images": Case("releasing images that are shown", 400, release_images),
    "replace-images": Case("replacing images that are shown", 400, replace_images),
    "add-images": Case("adding image layers, one in each commit", 400, add_image_layers),
    "remove-siblings": Case("removing siblings in random order", 5000, remove_siblings),
}


def measure_case(case: Case, count: int) -> Figures:
    with start() as daemon:
        # The first frame and the first image pay for the buffers, the shaders and the workers.
        send(daemon, [upload(count), add(icon_layer(count), box("first"))])
        return {"ms": case.run(daemon, count)}


def run_case(case: Case, options: Options) -> None:
    results = in_turns(options, [case.count, 10 * case.count], partial(measure_case, case))
    small, large = (1000 * figures["ms"] / count for count, figures in results.items())
    rows: list[list[str | float]] = [
        [case.count, results[case.count]["ms"], small, ""],
        [10 * case.count, results[10 * case.count]["ms"], large, at_most(large, MOST_GROWTH * small)],
    ]
    print_table(f"Growth: {case.title}", ["count", "CPU, ms", "µs each", "target"], rows)


def measure_icon_repaint(count: int) -> Figures:
    """One icon is replaced among `count` other images, and as many texts and shapes."""
    with start() as daemon:
        show_icons(daemon, count + 1)
        texts: Json = [{"type": "text", "string": str(index), "fontSize": 7} for index in range(count)]
        shapes: Json = [
            {"type": "shape", "path": f"M0 0L8 {index % 8}L4 8z", "fillColor": "red"} for index in range(count)
        ]
        send(daemon, [add(*({**each, "frame": cell(count + 1 + index)} for index, each in enumerate(texts + shapes)))])
        daemon.call("subscribe", events=["frame"])
        cpu = sum(send(daemon, [upload(0, version)]) for version in range(1, REPLACEMENTS + 1))
        pixels = sum(frame["damagePixels"] for frame in daemon.events("frame"))
        return {"ms": cpu / REPLACEMENTS, "pixels": pixels / REPLACEMENTS}


def run_icon_repaint(options: Options) -> None:
    few, many = in_turns(options, [200, 2000], measure_icon_repaint).values()
    print_table(
        "Growth: replacing one icon of 8x8 among other images, texts and shapes",
        ["figure", "among 600", "among 6,000", "target"],
        [
            ["CPU, ms", few["ms"], many["ms"], at_most(many["ms"], MOST_GROWTH * few["ms"])],
            ["pixels repainted", few["pixels"], many["pixels"], at_most(many["pixels"], few["pixels"])],
        ],
    )


def measure_text_rows(count: int) -> Figures:
    """The rows are in a scroll layer on the real clock, and the list is then scrolled from its top to its end."""
    height = 30

    def rows(count: int) -> Json:
        strings = (f"Row {index}: the quick brown fox jumps over the lazy dog" for index in range(count))
        layers = [
            {"type": "text", "frame": [10, height * index, WIDTH - 20, height], "string": string, "fontSize": 20}
            for index, string in enumerate(strings)
        ]
        frame, size = [0, 0, WIDTH, HEIGHT], [WIDTH, height * count]
        return {"id": "list", "type": "scroll", "frame": frame, "contentSize": size, "sublayers": layers}

    with Daemon("--log-frames", "off", size=f"{WIDTH}x{HEIGHT}", clock="real") as daemon:
        # The font and the shaders are paid for once, whatever the length of the list.
        daemon.add(rows(20), wait="presented")
        daemon.set("list", {"contentOffset": [0, 100]}, animation={"duration": 3}, wait="completed")
        daemon.commit({"op": "remove", "id": "list"}, wait="presented")
        before = daemon.status("VmRSS")
        daemon.add(rows(count), wait="presented")
        loaded = daemon.status("VmRSS")
        scrolling = {"duration": 5, "timingFunction": "linear"}
        daemon.set("list", {"contentOffset": [0, height * count - HEIGHT]}, animation=scrolling, wait="completed")
        return {"loaded": (loaded - before) / 1024, "scrolled": (daemon.status("VmRSS") - before) / 1024}


def run_text_rows(options: Options) -> None:
    results = in_turns(options, [TEXT_ROWS // 10, TEXT_ROWS], measure_text_rows)
    print_table(
        "A list of text rows: growth of resident memory, MiB",
        ["rows", "when loaded", "after scrolling to the end", "target"],
        [
            [count, mib["loaded"], mib["scrolled"], at_most(max(mib.values()), MOST_TEXT_MIB)]
            for count, mib in results.items()
        ],
    )


SECTIONS: dict[str, Callable[[Options], None]] = {
    **{name: partial(run_case, case) for name, case in CASES.items()},
    "icon-repaint": run_icon_repaint,
    "text-rows": run_text_rows,
}

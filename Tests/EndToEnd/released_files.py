#!/usr/bin/python3
"""Has the release in $LAMINA_BIN write its files into Tests/Fixtures/VERSION, and records how it reads them back.

Run it once for each release. The only argument is that release's config/lamina.conf.
"""

from __future__ import annotations

import contextlib
import io
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import ROOT, Daemon, Json, box
from PIL import Image
from programs import laminactl

FIXTURES: Path = ROOT / "Tests/Fixtures"
SIZE: str = "320x240"
# Late enough for particles to have spread, and in the middle of every animation.
MOMENT: float = 1.3
# Each of these is moved by an animation or a behavior: a scene, an id and a key path.
MOVING: list[tuple[str, str, str]] = [
    ("main", "spinner", "transform.rotation.z"),
    ("main", "ring", "strokeEnd"),
    ("main", "bar", "position"),
    ("main", "sparks", "emitterCells.spark.birthRate"),
    ("physics", "ball", "position"),
    ("physics", "crate", "position"),
    ("boot", "logo", "opacity"),
]


def endless(key_path: str, **fields: Json) -> Json:
    return {"keyPath": key_path, "duration": 2, "repeatCount": "infinite", **fields}


def main_scene() -> Json:
    cell = {"name": "spark", "contents": "dot", "birthRate": 8, "lifetime": 1, "velocity": 30, "emissionRange": "1turn"}
    steps = endless(
        "contents", type="keyframe", calculationMode="discrete", values=["dot", "photo"], keyTimes=[0, 0.5, 1]
    )
    runs = [{"string": "A", "foregroundColor": "gold", "fontSize": 30}, "BA"]
    layers = [
        {"id": "photo", "frame": [5, 5, 70, 50], "contents": "photo", "cornerRadius": 12, "masksToBounds": True},
        {"id": "released", "frame": [85, 5, 50, 50], "contents": "released", "magnificationFilter": "nearest"},
        {"id": "file", "frame": [145, 5, 50, 50], "contents": "tile.png", "contentsRect": [0, 0, 0.75, 1]},
        {"id": "label", "type": "text", "position": [255, 30], "string": runs, "font": "Lamina Blocks", "fontSize": 20},
        box("spinner", [15, 75, 40, 40], "tomato", transform="scale(0.9)", shadowOpacity=1, shadowColor="white"),
        {
            "id": "ring",
            "type": "shape",
            "frame": [80, 70, 50, 50],
            "path": "M25 2A23 23 0 1 1 24 2",
            "fillColor": "transparent",
            "strokeColor": "aqua",
            "lineWidth": 4,
            "lineDashPattern": [9, 3],
            "animations": {"draw": endless("strokeEnd", **{"from": 0}, to=1, timingFunction="easeInEaseOut")},
        },
        {
            "id": "masked",
            "type": "gradient",
            "frame": [140, 70, 60, 50],
            "colors": ["red", "blue"],
            "mask": {"type": "text", "position": [30, 25], "string": "A", "font": "blocks", "fontSize": 50},
        },
        {
            "id": "sparks",
            "type": "emitter",
            "frame": [210, 60, 100, 70],
            "emitterPosition": [50, 35],
            "seed": 7,
            "emitterCells": [cell],
        },
        {
            "id": "copies",
            "type": "replicator",
            "frame": [5, 130, 100, 20],
            "instanceCount": 4,
            "instanceTransform": "translateX(22px)",
            "instanceRedOffset": -0.25,
            "sublayers": [box("copy")],
        },
        {
            "id": "list",
            "type": "scroll",
            "frame": [110, 130, 50, 40],
            "contentSize": [50, 200],
            "sublayers": [box(f"row{row}", [0, 20 * row, 50, 18], f"hsl({40 * row} 80% 50%)") for row in range(4)],
        },
        box(
            "button",
            [170, 130, 50, 30],
            "teal",
            gestures=["tap", "pan"],
            pressed={"opacity": 0.5},
            draggable={"axis": "x", "limits": [150, 300]},
            actions={"position": {"type": "spring"}, "opacity": False, "onOrderOut": {"keyPath": "opacity", "to": 0}},
        ),
        box("bar", [0, 175, 20, 6], "white"),
        {"id": "flipbook", "frame": [290, 135, 24, 24], "animations": {"steps": steps}},
    ]
    return {"backgroundColor": "#102030", "sublayers": layers}


def laid_out_scene() -> Json:
    """What release 1.1 added."""
    row = {"width": 14, "height": 14, "backgroundColor": {"var": "accent"}, "filter": {"var": "look"}}
    gradient = {"gradientType": "radial", "colors": ["white", "oklch(0.6 0.2 30)"], "focalOffset": [0.4, 0]}
    follow = {"id": "knob", "keyPath": "position.x", "input": [0, 100], "output": [0, 1]}
    cells: list[Json] = [
        {"id": "rows", "layout": "row", "gap": 2, "template": row, "items": [{"look": "none"}, {"look": "invert(1)"}]},
        {"id": "icon", "width": 14, "contents": "icon", "tintColor": "gold"},
        {"id": "film", "type": "lottie", "width": 30, "source": "film", "segment": [10, 50]},
        {"id": "ball", "type": "shape", "width": 14, "path": "M0 0h14v14h-14z", "fillGradient": gradient},
        {"id": "knob", "width": 14, "backgroundColor": "white", "focusable": True, "draggable": {"axis": "x"}},
        {"id": "lamp", "width": 14, "backgroundColor": "red", "bind": {"opacity": follow}},
        {"id": "past", "width": 14, "backgroundColor": "red", "schedule": {"until": "2020-01-01T00:00:00Z"}},
        {"id": "window", "type": "surface", "width": 14, "appId": "org.example.*"},
        {"id": "camera", "type": "video", "width": 14, "loops": True, "volume": 0.5},
    ]
    bar = {"frame": [0, 210, 280, 30], "layout": "row", "padding": 8, "gap": 4, "sublayers": cells}
    return {"variables": {"accent": "teal"}, "sublayers": [bar]}


def picture_file(size: tuple[int, int], color: str, kind: str) -> bytes:
    """The left half is in `color`, and the right half is white."""
    image = Image.new("RGB", size, "white")
    image.paste(color, (0, 0, size[0] // 2, size[1]))
    image.save(file := io.BytesIO(), kind)
    return file.getvalue()


def upload_assets(daemon: Daemon) -> None:
    daemon.upload("blocks", (FIXTURES / "blocks.ttf").read_bytes())
    daemon.upload("photo", picture_file((64, 48), "orange", "JPEG"))
    daemon.upload("dot", picture_file((6, 6), "yellow", "PNG"))
    daemon.upload("released", picture_file((8, 8), "green", "WEBP"))
    daemon.upload("icon", b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><path d="M1 0l1 2H0z"/></svg>')
    daemon.upload("film", (ROOT / "config/scenes/lottie/icon.json").read_bytes())
    daemon.upload("unused", picture_file((5, 3), "navy", "PNG"))


def fill(daemon: Daemon) -> None:
    """Builds the scenes, partly from descriptions and partly with later ops, which the state keeps in another form."""
    upload_assets(daemon)
    daemon.commit({"op": "apply", "layer": main_scene()}, animation=False)
    daemon.call("asset", name="released", data=None)
    daemon.set("list", {"contentOffset": [0, 25]}, animation=False)
    animations = {
        "spinner": endless("transform.rotation.z", by="1turn"),
        "bar": endless("position", type="keyframe", path="M10 178H310", calculationMode="paced"),
        "sparks": endless("emitterCells.spark.birthRate", to=20, autoreverses=True),
    }
    daemon.commit(*({"op": "animate", "id": name, "key": "k", "animation": each} for name, each in animations.items()))

    items = ["ball", "crate"]
    physics = {
        "zPosition": 2,
        "sublayers": [box("ball", [20, 190, 16, 16], "lime", cornerRadius=8), box("crate", [90, 190, 16, 16], "peru")],
        "behaviors": {"walls": {"type": "collision", "items": items, "referenceBounds": True}},
    }
    daemon.commit({"op": "apply", "layer": physics}, scene="physics")
    gravity = {"type": "gravity", "items": items, "direction": [0.05, 0.02]}
    daemon.commit({"op": "behave", "id": "root", "key": "fall", "behavior": gravity}, scene="physics")
    scaled = {"designSize": [160, 120], "zPosition": 1, "sublayers": [box("größe ✓", [140, 100, 15, 15], "violet")]}
    daemon.commit({"op": "apply", "layer": scaled}, scene="scaled", animation=False)
    daemon.commit({"op": "apply", "layer": laid_out_scene()}, scene="laidOut", animation=False)
    expiry = [{"op": "set", "id": "root", "values": {"variables.accent": "gray"}}]
    daemon.commit({"op": "later", "key": "expiry", "at": "2999-01-01T00:00:00Z", "ops": expiry}, scene="laidOut")
    daemon.commit({"op": "apply", "layer": {"transient": True, "backgroundColor": "red"}}, scene="toast")
    # This differs from boot.json, so the state must still recognise that file as one that it has applied.
    daemon.set("logo", {"backgroundColor": "skyblue"}, scene="boot", animation=False)


def dumps(daemon: Daemon) -> Json:
    return {scene: daemon.call("dump", scene=scene)["layer"] for scene in daemon.call("info")["scenes"]}


def observe(daemon: Daemon) -> Json:
    """What a daemon that has just started holds, and what has moved by `MOMENT`."""
    scenes = daemon.call("info")["scenes"]
    held = dumps(daemon)
    daemon.advance(MOMENT)
    shown = [daemon.shown(layer, key_path, scene=scene) for scene, layer, key_path in MOVING]
    return {"scenes": scenes, "dumps": held, "shown": shown}


def with_state(folder: Path) -> Daemon:
    return Daemon(
        "--state", folder / "state", "--scene", folder / "boot.json", "--assets", folder / "assets", size=SIZE
    )


def observe_scene_files(folder: Path) -> Json:
    """Applies the scene files to a daemon that has no scenes yet, and dumps them again."""
    with Daemon("--assets", folder / "assets", size=SIZE) as daemon:
        upload_assets(daemon)
        for file in sorted((folder / "scenes").iterdir()):
            laminactl(daemon, "apply", file, "--scene", file.stem, "--no-animation")
        return dumps(daemon)


def observe_configuration(folder: Path) -> Json:
    with Daemon("--config", folder / "lamina.conf", size=SIZE) as daemon:
        info = daemon.call("info")
        return {key: info[key] for key in ("limits", "outputs", "scenes")}


@contextlib.contextmanager
def copy_of(folder: Path) -> Iterator[Path]:
    """A daemon writes to its state folder, so it never gets the original."""
    with tempfile.TemporaryDirectory(prefix="lamina-") as temporary:
        yield shutil.copytree(folder, Path(temporary) / "copy")


def configuration(sample: str) -> str:
    """The release's sample with every key in use, except those that name a device or a socket."""
    text = re.sub(r"^#(?!socket|wayland|device|render-device)([\w-]+ = |\[)", r"\1", sample, flags=re.MULTILINE)
    changes = {"scene": "boot.json", "assets": "assets", "state": "configured-state", "scale": "2", "layers": "12K"}
    for key, value in changes.items():
        text = re.sub(rf"^{key} = .*", f"{key} = {value}", text, count=1, flags=re.MULTILINE)
    return text.replace("[output HDMI-A-1]", "[output HEADLESS-2]")


def write_files(folder: Path, sample: str) -> None:
    for name in ("assets", "scenes"):
        (folder / name).mkdir(parents=True)
    (folder / "assets/tile.png").write_bytes(picture_file((8, 8), "crimson", "PNG"))
    (folder / "lamina.conf").write_text(configuration(sample))
    logo = box("logo", [240, 135, 30, 30], "gray", animations={"pulse": endless("opacity", to=0.2)})
    (folder / "boot.json").write_text(json.dumps({"scene": "boot", "sublayers": [logo]}) + "\n")
    with with_state(folder) as daemon:
        fill(daemon)
        for scene in set(daemon.call("info")["scenes"]) - {"toast"}:
            (folder / f"scenes/{scene}.json").write_text(laminactl(daemon, "dump", "--scene", scene) + "\n")


def main() -> None:
    folder = FIXTURES / laminactl(None, "--version").split()[-1]
    write_files(folder, Path(sys.argv[1]).read_text())
    with copy_of(folder) as copy:
        expected = {"sceneFiles": observe_scene_files(copy), "configuration": observe_configuration(copy)}
        with with_state(copy) as daemon:
            expected["state"] = observe(daemon)
            daemon.picture().save(folder / "expected.png", optimize=True)
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main()

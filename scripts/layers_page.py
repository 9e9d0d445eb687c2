#!/usr/bin/python3
"""Draws the pictures of the manual, and writes its property reference, with a built laminad.

With --check it changes nothing, and fails if either is out of date.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageChops, ImageStat

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "Tests/EndToEnd"))
from harness import ROOT, Daemon, Json  # noqa: E402

PAGE, SCENES = ROOT / "docs/layers.md", ROOT / "config/scenes"
OTHER_PAGES = [ROOT / "docs/layout.md", ROOT / "docs/bindings.md", ROOT / "docs/effects.md"]
# For the clocks in the pictures.
DATE = "2027-01-15T08:41:00Z"
BEFORE_TABLES = "and draws the pictures above.\n"
EXAMPLE = re.compile(r"!\[[^]]*\]\((\S+)\)\n\n```json\n(.*?)```", re.DOTALL)
# Long enough for particles and delayed copies to spread.
MOMENT = 3.3
# When each is pictured. The transitions of the effects are then halfway.
GALLERIES = {"gallery": MOMENT, "gallery-files": MOMENT, "gallery-effects": 1.3, "gallery-lottie": 0.9}
# The mean difference in levels that another version of Mesa or of the fonts may make.
DRIFT = 1.0

VALUES = {
    "bool": "boolean",
    "color": "colour",
    "colors": "colours",
    "offset": "size",
    "fontWeight": "weight",
    "fontFeatures": "features",
    "deceleration": "number",
    "duration": "time",
    "dimension": "length",
    "margin": "insets",
    "inset": "insets",
    "template": "layer",
    "variables": "object",
    "items": "objects",
    "bindings": "object",
    "schedule": "periods",
    "gap": "number or pair",
    "segment": "marker or frames",
}
ANIMATES = {"continuous": "yes", "crossFade": "cross-fades", "discrete": "in a step", "none": "no"}


def row(name: str, entry: Json) -> str:
    # The other form is a variable.
    choices = entry.get("anyOf", [entry])[0].get("enum", [])
    value = ", ".join(f"`{choice}`" for choice in choices) or VALUES.get(entry["x-kind"], entry["x-kind"])
    default = "none" if entry["default"] is None else f"`{json.dumps(entry['default']).replace(chr(34), '')}`"
    cells = [f"`{name}`", value, default.replace("``", "empty"), ANIMATES[entry["x-animation"]], entry["description"]]
    return f"| {' | '.join(cells)} |\n"


def reference(schema: Json) -> str:
    layer, cell = (schema["$defs"][name]["properties"] for name in ("layer", "cell"))
    types = layer["type"]["enum"]
    titles = ["Every layer", "A root", *(f"`{kind}`" for kind in types), "An emitter cell"]
    tables = dict.fromkeys(titles, "")
    for name, entry in {**layer, **schema["properties"]}.items():
        owners = entry.get("x-types", [])
        for title in {tuple(types): titles[:1], ("root",): titles[1:2]}.get(tuple(owners), [f"`{o}`" for o in owners]):
            tables[title] += row(name, entry)
    tables[titles[-1]] = "".join(row(name, entry) for name, entry in cell.items() if "x-kind" in entry)
    heading = "| Property | Value | Default | Animates | Meaning |\n|---|---|---|---|---|\n"
    return "".join(f"\n### {title}\n\n{heading}{rows}" for title, rows in tables.items() if rows)


def pictures(page: str) -> Iterator[tuple[str, Image.Image]]:
    for gallery, moment in GALLERIES.items():
        with Daemon("--assets", SCENES, "--scene", SCENES / f"{gallery}.json", size="1280x720") as daemon:
            daemon.advance(moment)
            yield f"pictures/{gallery}.png", daemon.picture()
    with Daemon("--date", DATE, size="480x140") as daemon:
        for image in (SCENES / "gallery").iterdir():
            daemon.upload(image.stem, image.read_bytes())
        for name, scene in EXAMPLE.findall(page + "".join(other.read_text() for other in OTHER_PAGES)):
            daemon.commit({"op": "remove", "id": "root"})
            daemon.commit({"op": "apply", "layer": json.loads(scene)}, animation=False)
            daemon.advance(MOMENT)
            yield name, daemon.picture()


def resembles(picture: Image.Image, file: Path) -> bool:
    return file.exists() and max(ImageStat.Stat(ImageChops.difference(picture, Image.open(file))).mean) <= DRIFT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    checks = parser.parse_args().check
    page = PAGE.read_text()
    with Daemon() as daemon:
        current = page[: page.index(BEFORE_TABLES)] + BEFORE_TABLES + reference(daemon.call("schema"))
    if checks:
        stale = [name for name, picture in pictures(page) if not resembles(picture, PAGE.parent / name)]
        stale += [PAGE.name] if current != page else []
        sys.exit(f"out of date: {', '.join(stale)}; run scripts/layers_page.py" if stale else 0)
    PAGE.write_text(current)
    for name, picture in pictures(page):
        picture.save(PAGE.parent / name, optimize=True)


if __name__ == "__main__":
    main()

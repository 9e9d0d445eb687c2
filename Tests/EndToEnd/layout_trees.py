"""Makes up trees of layers that use layout, and has Chromium lay out the same trees as HTML."""

import itertools
import json
import math
import random
from collections.abc import Iterator

from browser import Browser
from harness import Client, Json
from PIL import Image

Frames = dict[str, list[float]]

FONT = "DejaVu Sans Mono"
# In ems.
ADVANCE, LINE = 1233 / 2048, 2384 / 2048
# Lamina rounds the size of a text up to whole points, so each letter is a whole number wide. At these sizes, Chromium
# does not move the baseline up to make room for descenders.
LETTER_WIDTHS = [7, 9, 10]
IMAGES = {"wide": (90, 30), "tall": (24, 48)}
SIDES = ["top", "left", "bottom", "right"]
JUSTIFICATIONS = ["center", "end", "spaceBetween", "spaceAround", "spaceEvenly"]
ALIGNMENTS = ["start", "center", "end", "stretch"]


class Trees:
    """`features` are any of text, baseline, image, ratio, grid, wrap, inset, percent and auto (margins)."""

    def __init__(self, seed: int, features: set[str]) -> None:
        self.dice = random.Random(seed)
        self.features = features
        # Unlike CSS, Lamina does not size automatic columns again for items whose width follows their row's height.
        self.has_auto_columns = not features & {"ratio", "image"}
        self.numbers = itertools.count()

    def chance(self, share: float, feature: str = "") -> bool:
        return (not feature or feature in self.features) and self.dice.random() < share

    def length(self, most: int = 130) -> Json:
        return f"{self.dice.randint(10, 60)}%" if self.chance(0.15, "percent") else self.dice.randint(20, most)

    def sides(self) -> Json:
        return self.dice.choice([self.dice.randint(1, 12), [self.dice.randint(0, 12) for _ in SIDES]])

    def alignment(self, flow: str) -> str:
        return "baseline" if flow != "column" and self.chance(0.5, "baseline") else self.dice.choice(ALIGNMENTS)

    def tree(self) -> Json:
        frame = [0, 0, self.dice.randint(300, 640), self.dice.randint(300, 600)]
        return {"id": "top", "frame": frame, **self.container(depth=0)}

    def container(self, depth: int) -> Json:
        flow = "grid" if self.chance(0.3, "grid") else self.dice.choice(["row", "column"])
        layer: Json = {"layout": flow}
        if self.chance(0.5):
            layer["padding"] = self.sides()
        if self.chance(0.5):
            layer["gap"] = [self.dice.randint(0, 12), self.dice.randint(0, 12)]
        if self.chance(0.5):
            layer["alignItems"] = self.alignment(flow)
        if self.chance(0.4):
            layer["justifyContent"] = self.dice.choice(JUSTIFICATIONS)
        if self.chance(0.15):
            layer["layoutDirection"] = self.dice.choice(["ltr", "rtl", "rtl"])
        if flow == "grid":
            kinds = ["1fr", "2fr", self.dice.randint(30, 110), *(["auto"] if self.has_auto_columns else [])]
            layer["gridColumns"] = self.dice.choices(kinds, k=self.dice.randint(1, 4))
        elif self.chance(0.3, "wrap"):
            layer["flexWrap"] = True
        layer["sublayers"] = [self.item(flow, depth + 1) for _ in range(self.dice.randint(1, 6 - depth))]
        return layer

    def text(self) -> Json:
        words = ["x" * self.dice.randint(1, 7) for _ in range(self.dice.randint(1, 5))]
        layer = {"type": "text", "font": FONT, "fontSize": self.dice.choice(LETTER_WIDTHS) / ADVANCE}
        layer |= {"string": " ".join(words), "wrapped": self.chance(0.6)}
        return layer | ({"padding": self.sides()} if self.chance(0.3) else {})

    def item(self, flow: str, depth: int) -> Json:
        layer: Json = {"id": f"n{next(self.numbers)}"}
        if depth < 3 and self.chance(0.3):
            layer |= self.container(depth)
        elif self.chance(0.5, "text"):
            layer |= self.text()
        elif self.chance(0.3, "image"):
            layer["contents"] = self.dice.choice(list(IMAGES))
        elif self.chance(0.4, "ratio"):
            layer["aspectRatio"] = self.dice.choice([0.5, 1, 1.5, 2])
        share = 0.7 if len(layer) == 1 else 0.3
        layer |= {side: self.length() for side in ("width", "height") if self.chance(share)}
        layer |= {limit: self.length(100) for limit in ("minWidth", "minHeight") if self.chance(0.1)}
        layer |= {limit: self.length(160) for limit in ("maxWidth", "maxHeight") if self.chance(0.1)}
        if layer.get("wrapped"):
            # Where not even a letter fits, pango gives each space a line, and Chromium does not.
            layer["minWidth"] = 50
        if self.chance(0.3):
            layer["margin"] = self.sides()
        elif self.chance(0.2, "auto"):
            layer["margin"] = [self.dice.choice([0, 5, "auto"]) for _ in SIDES]
        if self.chance(0.2):
            layer["alignSelf"] = self.alignment(flow)
        if self.chance(0.15, "inset"):
            # An image that is pinned at opposite sides stretches in Lamina, and not in CSS.
            sides = SIDES[:2] if "contents" in layer else SIDES
            layer["inset"] = {side: self.length(40) for side in sides if self.chance(0.55)}
        return layer | (self.cell() if flow == "grid" else self.flexibility())

    def cell(self) -> Json:
        return {"columnSpan": self.dice.randint(2, 3)} if self.has_auto_columns and self.chance(0.2) else {}

    def flexibility(self) -> Json:
        choices = {"flexGrow": [0.5, 1, 2, 3], "flexShrink": [0, 0.5, 2], "flexBasis": [0, self.length()]}
        return {name: self.dice.choice(values) for name, values in choices.items() if self.chance(0.25)}


def css_value(value: Json) -> str:
    return value if isinstance(value, str) else f"{value}px"


def css_sides(value: Json) -> str:
    top, left, bottom, right = value if isinstance(value, list) else [value] * 4
    return " ".join(css_value(side) for side in (top, right, bottom, left))


def dashed(name: str) -> str:
    return "".join(f"-{letter.lower()}" if letter.isupper() else letter for letter in name)


def declarations(layer: Json) -> Iterator[str]:
    """The CSS that the manual says a layer's properties mean."""
    for name, value in layer.items():
        match name:
            case "frame":
                yield f"width: {value[2]}px; height: {value[3]}px"
            case "layout":
                yield "display: grid" if value == "grid" else f"display: flex; flex-direction: {value}"
            case "width" | "height" | "minWidth" | "minHeight" | "maxWidth" | "maxHeight" | "flexBasis":
                yield f"{dashed(name)}: {css_value(value)}"
            case "flexGrow" | "flexShrink" | "aspectRatio" | "justifyContent" | "alignSelf":
                yield f"{dashed(name)}: {dashed(str(value))}"
            case "alignItems":
                yield f"align-items: {'normal' if value == 'stretch' else value}"
            case "padding" | "margin":
                yield f"{name}: {css_sides(value)}"
            case "gap":
                yield "gap: {1}px {0}px".format(*value if isinstance(value, list) else [value] * 2)
            case "flexWrap":
                yield "flex-wrap: wrap"
            case "layoutDirection":
                yield f"direction: {value}"
            case "gridColumns":
                columns = [f"minmax(0, {each})" if str(each).endswith("fr") else css_value(each) for each in value]
                yield f"grid-template-columns: {' '.join(columns)}"
            case "columnSpan":
                yield f"grid-column: span {value}"
            case "inset":
                yield "; ".join(["position: absolute", *(f"{side}: {css_value(at)}" for side, at in value.items())])
            case "fontSize":
                yield f"font: {value}px/{math.ceil(value * LINE)}px '{FONT}'"
            case "wrapped":
                yield "overflow-wrap: anywhere" if value else "white-space: nowrap"


def html(layer: Json) -> str:
    attributes = f'id="{layer["id"]}" style="{"; ".join(declarations(layer))}"'
    if "contents" in layer:
        width, height = IMAGES[layer["contents"]]
        return f'<canvas {attributes} width="{width}" height="{height}"></canvas>'
    return f"<div {attributes}>{layer.get('string', '')}{''.join(map(html, layer.get('sublayers', [])))}</div>"


STYLE = """<style>div, canvas {
  box-sizing: border-box; position: relative; min-width: 0; min-height: 0; text-rendering: geometricPrecision;
} [style*=display] { align-content: start }</style>"""

MEASURE = """pages => pages.map(page => {
  document.body.innerHTML = page;
  return Object.fromEntries([...document.querySelectorAll("#top *")].map(element => {
    const [own, parent] = [element, element.parentNode].map(each => each.getBoundingClientRect());
    return [element.id, [own.x - parent.x, own.y - parent.y, own.width, own.height]];
  }));
})"""


def frames_in_chromium(browser: Browser, trees: list[Json]) -> list[Frames]:
    pages = [STYLE + html(tree) for tree in trees]
    frames: list[Frames] = browser.evaluate(f"({MEASURE})({json.dumps(pages)})")
    return frames


def open_standards_page(browser: Browser) -> None:
    """A blank page is in quirks mode, where percentages of an automatic height mean something else."""
    browser.open("data:text/html,<!doctype html><body>")
    browser.wait_until("document.compatMode == 'CSS1Compat' && document.body != null")


def upload_images(daemon: Client) -> None:
    for name, size in IMAGES.items():
        daemon.upload(name, Image.new("RGB", size))


def resolved_frames(daemon: Client, scene: str = "main") -> Frames:
    """Of all the layers inside the one called top."""

    def inside(layer: Json) -> Iterator[tuple[str, list[float]]]:
        for sublayer in layer.get("sublayers", []):
            (width, height), (x, y) = sublayer.get("bounds", [0] * 4)[2:], sublayer.get("position", [0, 0])
            yield sublayer["id"], [x - width / 2, y - height / 2, width, height]
            yield from inside(sublayer)

    return dict(inside(daemon.call("dump", scene=scene, id="top", resolved=True)["layer"]))


def frames_in_lamina(daemon: Client, tree: Json) -> Frames:
    daemon.commit({"op": "remove", "id": "top", "ifExists": True}, {"op": "add", "layer": tree})
    return resolved_frames(daemon)


def disagreements(got: Frames, want: Frames) -> list[str]:
    """Rounding both edges to pixels changes a length by less than 1, and Chromium counts in 64ths."""
    return [
        f"{name} is at {got[name]}, not {frame}"
        for name, frame in want.items()
        if any(abs(a - b) > 1.05 for a, b in zip(got[name], frame, strict=True))
    ]

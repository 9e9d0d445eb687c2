"""Seeded scenes that are plausible enough to show on screen, and seeded changes to them."""

from __future__ import annotations

import random

from harness import Json
from PIL import Image, ImageDraw

WIDTH, HEIGHT = 480, 320
PATHS = ["M5 5L70 20L30 60z", "M60 30A25 25 0 1 1 35 5", "M0 40C20 0 50 80 70 20"]
FILTERS = ["none", "grayscale(1)", "invert(0.8) sepia(0.5)", "brightness(1.3) hue-rotate(70deg)"]
MASK_MODES = ["alpha", "invertedAlpha", "luminance", "invertedLuminance"]
STYLES = ["fade", "push", "moveIn", "reveal", "flip", "wipe", "iris", "curl", "dissolve"]
TYPES = ["layer"] * 6 + ["text", "shape", "gradient", "transform", "replicator", "emitter", "scroll"]


def images() -> dict[str, Image.Image]:
    photo = Image.merge("RGB", [Image.linear_gradient("L"), Image.radial_gradient("L"), Image.new("L", (256, 256), 90)])
    badge = Image.new("RGBA", (48, 48))
    ImageDraw.Draw(badge).ellipse((4, 4, 44, 44), fill=(250, 200, 40, 220))
    return {"photo": photo.resize((400, 300)), "badge": badge}


class Author:
    """Writes layers and ops, and remembers enough of the tree to keep them valid."""

    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.parents: dict[str, str] = {}
        self.types = {"root": "layer"}
        self.count = 0

    def color(self) -> Json:
        return [self.dice.random() for _ in range(3)] + [self.dice.choice([1, 1, 1, 0.6])]

    def length(self, low: float, high: float) -> float:
        value = self.dice.uniform(low, high)
        return self.dice.choice([round(value), value])

    def values(self, kind: str) -> Json:
        """One random value for each property that suits the type."""
        dice, length = self.dice, self.length
        common = {
            "position": [length(0, 300), length(0, 220)],
            "bounds.size": [length(10, 260), length(10, 200)],
            "backgroundColor": self.color(),
            "opacity": dice.choice([1, 0.5]),
            "hidden": dice.random() < 0.3,
            "zPosition": dice.randint(-20, 20),
            "cornerRadius": length(0, 30),
            "borderWidth": length(0, 6),
            "masksToBounds": dice.random() < 0.7,
            "transform.rotation.z": dice.uniform(-1, 1),
            "transform.rotation.y": dice.uniform(-1, 1),
            "transform.scale": dice.uniform(0.6, 1.4),
            "sublayerTransform": "perspective(600px)",
            "shadowOpacity": dice.choice([0, 0.8]),
            "contents": dice.choice(["photo", "badge"]),
            "blurRadius": dice.choice([0, 0, 2, 6]),
            "backdropBlurRadius": dice.choice([0, 0, 5]),
            "blendMode": dice.choice(["normal", "normal", "add", "multiply", "screen"]),
            "shouldRasterize": dice.random() < 0.3,
            "filter": dice.choice(FILTERS),
            "backdropFilter": dice.choice(FILTERS),
        }
        return common | self.own_values(kind)

    def own_values(self, kind: str) -> Json:
        dice = self.dice
        cell = {"birthRate": 30, "lifetime": 1, "velocity": 60, "emissionRange": 6, "color": self.color()}
        by_type: dict[str, Json] = {
            "text": {"string": f"Gate {dice.randint(1, 99)}", "fontSize": dice.randint(12, 40)},
            "shape": {"path": dice.choice(PATHS), "fillColor": self.color(), "strokeColor": self.color()},
            "gradient": {
                "colors": [self.color() for _ in range(dice.randint(2, 4))],
                "endPoint": [dice.choice([0.5, 1]), 1],
            },
            "replicator": {"instanceCount": 3, "instanceDelay": 0.05, "instanceTransform": "translate(30px, 12px)"},
            "emitter": {"emitterCells": [cell]},
            "scroll": {"contentOffset": [0, self.length(0, 40)]},
        }
        return by_type.get(kind, {})

    def some_values(self, kind: str, count: int) -> Json:
        return dict(self.dice.sample(sorted(self.values(kind).items()), count))

    def layer(self, parent: str, depth: int) -> Json:
        self.count += 1
        name, kind = f"layer{self.count}", self.dice.choice(TYPES)
        self.parents[name], self.types[name] = parent, kind
        values = self.values(kind)
        layer = {"id": name, "type": kind} | {key: values[key] for key in ("position", "bounds.size")}
        layer |= self.own_values(kind) | self.some_values(kind, self.dice.randint(0, 3))
        if kind == "layer":
            layer["backgroundColor"] = self.color()
        if self.dice.random() < 0.08:
            layer["mask"] = {"frame": [0, 0, 120, 90], "cornerRadius": 30, "backgroundColor": "#ec8"}
            layer["maskMode"] = self.dice.choice(MASK_MODES)
        if self.dice.random() < 0.2:
            layer["actions"] = {"onOrderOut": {"keyPath": "opacity", "to": 0}}
        return layer | {"sublayers": [self.layer(name, depth + 1) for _ in range(self.dice.randint(0, 3 - depth))]}

    def subtree(self, top: str) -> set[str]:
        return {top}.union(*(self.subtree(name) for name, parent in self.parents.items() if parent == top))

    def op(self) -> Json:
        dice = self.dice
        choice = dice.random()
        if choice < 0.12 or len(self.parents) < 8:
            return {"op": "add", "layer": self.layer("root", 1)}
        name = dice.choice(sorted(self.parents))
        if choice < 0.2:
            for gone in self.subtree(name):
                del self.parents[gone]
            return {"op": "remove", "id": name}
        if choice < 0.3:
            self.parents[name] = dice.choice(sorted({"root", *self.parents} - self.subtree(name)))
            return {"op": "move", "id": name, "parent": self.parents[name], "index": 0}
        values = self.some_values(self.types[name], dice.randint(1, 2))
        transition = {"type": "transition", "style": dice.choice(STYLES)}
        if transition["style"] == "dissolve":
            transition["image"] = "photo"
        return {"op": "set", "id": name, "values": values, "animation": dice.choice([False, True, True, transition])}

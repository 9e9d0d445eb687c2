"""Makes up requests from the daemon's own schema. Many are wrong, and many that are right are extreme."""

import random
from collections.abc import Callable

from harness import Client, Json, encoded
from PIL import Image

# A layer is named after the type that it mostly has, so that the values made up for it mostly fit.
LAYERS = "layer text shape gradient transform replicator emitter scroll lottie video surface".split()
KEYS = ["k", "l"]
VARIABLE = {"$ref": "#/$defs/variable"}
ORDINARY = [0, 0.1, 0.25, 0.5, 1, 1, 2, 3, 10, 25, 40, 100, -1, -20]
EXTREME = [1e-300, 1e-12, 1e-6, 1e4, 1e6, 2**31, 2**32 + 1, 1e12, 1e15, -1e15, -1e6, -0.0, 1e300]
COLOURS = ["red", "#0f08", "transparent", "hsl(200 50% 50%)"]
PATHS = [
    "",
    "M0 0z",
    "M0 0h30v30h-30z",
    "M5 5C90 0 0 90 40 40A9 4 30 1 0 3 3",
    "M0 0L1e15 -1e15q1 1 1e-9 0",
    "M0 0l9 9m5 0l-9 9",
]
TRANSFORMS = ["rotate(30deg)", "scale(0)", "perspective(1px) rotateY(89.999deg)", "rotateX(90deg)", "scale(1e9, 1e-9)"]
TRANSFORMS += ["translate(-50%, 1e15%)", "perspective(9px) rotateY(1) translateX(30%)", "rotate(1) translateY(100%)"]
FILTERS = ["none", "invert(1)", "sepia() hue-rotate(1e15deg)", "brightness(1e15) contrast(0)", "saturate(9) " * 12]
CURVES = ["easeIn", "steps(3)", "cubic-bezier(0, 1e9, 1, -1e9)", "linear(0, 2 50%, 1)"]
TEXTS = ["Lamina", "שלום e\u0301\U0001f600\n\t", "\0", "W" * 500]
KEY_NAMES = [
    f"KEY_{name}" for name in "A TAB ENTER SPACE BACKSPACE DELETE LEFT RIGHT UP DOWN HOME LEFTSHIFT LEFTCTRL".split()
]
KEY_PATHS = ["position.x", "bounds.size.width", "transform.rotation.z", "transform.rotation.y", "transform.scale"]
DATES = ["2027-03-28T01:00:00Z", "0001-02-01T00:00:00Z", "9999-01-01T00:00:00Z", "2027-02-30T00:00:00Z"]
STRINGS_BY_HINT = {
    "date": DATES,
    "until": [*DATES, "00:00", "24:00", "02:30:59"],
    "from": [*DATES, "00:00", "24:00", "02:30"],
    "zone": ["UTC", "Europe/Berlin", "Australia/Lord_Howe"],
    "color": COLOURS,
    "keypath": KEY_PATHS,
    "path": PATHS,
    "boundaries": PATHS,
    "shape": PATHS,
    "transform": TRANSFORMS,
    "timing": CURVES,
    "contents": ["picture"],
    "videosource": ["clip"],
    "source": ["film"],
    "appid": ["*", "a*b"],
    "image": ["picture"],
    "filter": FILTERS,
    "string": TEXTS,
    "placeholder": TEXTS,
    "font": ["sans-serif", "no such font"],
    "output": ["HEADLESS-1", "absent"],
    "id": LAYERS,
    "item": LAYERS,
    "var": KEYS,
}
ANY_STRING = [*LAYERS, *COLOURS, *PATHS, *TRANSFORMS, *FILTERS, *TEXTS, "1turn", "20ms", "infinite", "picture"]

Choices = list[tuple[str, Callable[[], Json]]]


class Inventor:
    def __init__(self, schema: Json, seed: int) -> None:
        self.schema = schema
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.properties = self.resolve(schema["$defs"]["layer"])["properties"]
        self.common = set(self.key_paths("layer"))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def resolve(self, schema: Json) -> Json:
        """Follows references and settles on one alternative."""
        while isinstance(schema, dict) and (key := next((k for k in ("$ref", "anyOf", "oneOf") if k in schema), None)):
            rest = {name: value for name, value in schema.items() if name != key}
            if key == "anyOf" and VARIABLE in schema[key] and self.chance(0.95):
                schema = {**schema, key: schema[key][:-1]}
            inner = self.schema["$defs"][schema[key].split("/")[-1]] if key == "$ref" else self.pick(schema[key])
            schema = rest | inner
        return schema if isinstance(schema, dict) else {}

    def number(self, schema: Json = None) -> float:
        bounds = [schema[key] for key in ("minimum", "maximum") if key in (schema or {})]
        return float(self.pick(EXTREME + bounds * 4 if self.chance(0.15) else ORDINARY))

    def point(self) -> list[float]:
        return [self.number(), self.number()]

    def anything(self) -> Json:
        numbers = [self.number() for _ in range(self.pick([0, 2, 2, 3, 4, 16]))]
        return self.pick([None, True, False, {}, numbers, self.pick(ANY_STRING), *[self.number()] * 4])

    def value(self, schema: Json, name: str = "", depth: int = 0) -> Json:
        schema = self.resolve(schema)
        kind = schema.get("type", "object" if "properties" in schema else None)
        kind = self.pick(kind) if isinstance(kind, list) else kind
        if "enum" in schema or "const" in schema:
            return self.pick(schema.get("enum") or [schema["const"]])
        if kind is None or depth > 6 or self.chance(0.01):
            return self.anything()
        if kind == "object":
            return self.members(schema, name, depth)
        if kind == "array":
            least = schema.get("minItems", 0)
            count = self.random.randint(least, min(schema.get("maxItems", 99), least + 3))
            return [self.value(schema.get("items"), name, depth + 1) for _ in range(count)]
        if kind == "string":
            hinted = (texts for hint, texts in STRINGS_BY_HINT.items() if hint in name.lower())
            return self.pick(next(hinted, ANY_STRING))
        return {"boolean": self.chance(0.5), "null": None}.get(kind, self.number(schema))

    def members(self, schema: Json, name: str, depth: int) -> Json:
        known = schema.get("properties", {})
        if not known:
            return {self.pick(KEYS): self.value(schema.get("additionalProperties"), name, depth + 1)}
        names = self.random.sample(sorted(known), self.random.randint(0, min(len(known), 24 >> depth)))
        names += [
            key for key in [*schema.get("required", []), "type", "items", "birthRate", "lifetime"] if key in known
        ]
        return {key: self.value(known[key], key, depth + 1) for key in names}

    def key_paths(self, kind: str) -> list[str]:
        return [name for name in self.properties if kind in self.properties[name.split(".")[0]].get("x-types", [])]

    def values(self, count: int, kind: str) -> Json:
        names = self.random.sample(self.key_paths(kind), count)
        names += [name for name in self.key_paths(kind) if name not in self.common and self.chance(count / 6)]
        return {name: self.value(self.properties[name], kind + name if name == "source" else name) for name in names}

    def layer(self, depth: int = 0, name: str = "") -> Json:
        name = name or self.pick(LAYERS)
        kind = name if name in LAYERS and self.chance(0.9) else self.pick(LAYERS)
        layer: Json = {"id": name, "type": kind, "frame": [5, 5, 40, 30], "backgroundColor": self.pick(COLOURS)}
        layer |= self.values(self.pick([3, 5, 12]), kind)
        for member in ("animations", "actions", "behaviors"):
            layer |= {member: self.value(self.properties[member], member)} if self.chance(0.1) else {}
        if depth < 2 and self.chance(0.15):
            layer["mask"] = self.layer(2) | {"id": None}
        layer["sublayers"] = [
            self.layer(depth + 1) for _ in range(self.pick([0, 1, 2]) if depth < 2 else self.chance(0.5 / depth))
        ]
        return layer

    def transition(self) -> Json:
        """One that is accepted, which one that is made from the schema seldom is."""
        style = self.pick(["wipe", "iris", "curl", "dissolve"])
        animation = {"type": "transition", "style": style, "from": self.pick(["left", "right", "top", "bottom"])}
        return animation | {"timingFunction": self.pick(CURVES), "image": "picture" if style == "dissolve" else None}

    def animation(self, kind: str) -> Json:
        if self.chance(0.1):
            return self.transition()
        animation = self.value(self.schema["$defs"]["animation"], depth=1)
        key_path = self.pick(
            [self.pick(self.key_paths(kind)), self.pick(KEY_PATHS), "position", "opacity", "variables.k"]
        )
        ends = [self.value(self.properties.get(key_path, {"type": "number"}), key_path, 3) for _ in range(3)]
        if isinstance(animation, dict):
            span: Json = {"values": ends} if animation.get("type") == "keyframe" else {"from": ends[0], "to": ends[1]}
            if "values" in span and self.chance(0.3):
                # A discrete animation takes one key time for each value, or one more.
                times = sorted(self.pick([0, 0, 0.5, 1, self.random.random()]) for _ in range(self.pick([3, 4])))
                span |= {"calculationMode": "discrete", "keyTimes": times}
            return animation | span | {"keyPath": key_path}
        return animation

    def settings(self, kind: str) -> Json:
        """The `values` of a `set`, which can also replace or remove the mask and the actions."""
        values = self.values(self.pick([1, 2, 6]), kind)
        if self.chance(0.15):
            values["mask"] = self.pick([None, self.layer(2) | {"id": None}, self.layer(1)])
        if self.chance(0.15):
            values["actions"] = self.pick([None, self.value(self.properties["actions"], "actions")])
        if self.chance(0.1):
            values["allowsEdgeAntialiasing"] = self.chance(0.3)
        return values

    def items(self) -> list[Json]:
        return [
            {"id": self.pick(KEYS) if self.chance(0.2) else None, self.pick(KEYS): self.number()}
            for _ in range(self.pick([0, 1, 3, 40]))
        ]

    def list_values(self) -> Json:
        template = self.values(2, "layer") | {"width": self.number(), "height": self.number()}
        return {"layout": self.pick(["row", "column", "grid"]), "template": template, "items": self.items()}

    def key(self) -> Json:
        return {"text": self.pick(TEXTS)} if self.chance(0.3) else {"name": self.pick(KEY_NAMES)}

    def control_values(self, kind: str) -> Json:
        """Makes a layer answer to fingers and keys, which values that are picked at random seldom do."""
        names = ["gestures", "draggable", "hitPath"] + ["secure", "placeholder", "maximumLength"] * (kind == "text")
        values = {name: self.value(self.properties[name], name, 1) for name in names if self.chance(0.5)}
        values |= {"focusable": True, "focused": self.values(2, kind), "pressed": self.values(1, kind)}
        values |= {"sendsKey": self.key()} if self.chance(0.2) else {}
        return values | ({"editable": True} if kind == "text" else {})

    def binding(self, key_path: str) -> Json:
        source = self.pick([*KEY_PATHS, "opacity", "contentOffset.y", "frame.size.width", f"variables.{KEYS[0]}"])
        binding: Json = {"id": self.pick([*LAYERS, None]), "keyPath": source}
        if self.chance(0.15):
            binding = {"secondsUntil": self.pick([*DATES, self.number()])}
        if key_path == "string" and self.chance(0.3):
            return {"clock": self.pick(["%T", "%c", "%Y", ""]), "zone": self.pick(STRINGS_BY_HINT["zone"])}
        schema = {"type": "number"} if key_path == "string" else self.properties.get(key_path, {"type": "number"})
        inputs = sorted({self.number() for _ in range(self.pick([2, 2, 5]))})
        binding |= {"input": inputs, "output": [self.value(schema, key_path, 3) for _ in inputs]}
        binding |= {"format": self.pick(["%f", "%020.20f%%", "%+.0f\n"])} if key_path == "string" else {}
        return binding | {"clamp": self.chance(0.5), "step": self.pick([None, None, self.number()])}

    def bound_values(self, kind: str) -> Json:
        targets = [*KEY_PATHS, "timeOffset", f"variables.{KEYS[0]}", *self.random.sample(self.key_paths(kind), 4)]
        names = self.random.sample(targets, 2) + ["string"] * (kind == "text")
        return {"bind": {name: self.binding(name) for name in names}, "watched": self.chance(0.5)}

    def later(self) -> Json:
        when: Json = {"after": self.number()} if self.chance(0.8) else {"at": self.pick([*DATES, self.number()])}
        return {"key": self.pick(KEYS), **when, "ops": [self.op()] if self.chance(0.9) else None}

    def additive_changes(self, layer: str) -> list[Json]:
        """Ops that change one value several times, so that the changes pile up on each other."""
        key_path = self.pick([*KEY_PATHS, "position", "transform", "frame", self.pick(self.key_paths(layer))])
        ops = []
        for _ in range(self.pick([2, 3, 8])):
            manner: Json = self.pick(
                [{"timingFunction": self.pick(CURVES)}, {"type": "spring"}, {"delay": self.number()}]
            )
            animation = {"additive": self.chance(0.8), "duration": self.number(), **manner}
            value = self.value(self.properties.get(key_path, {"type": "number"}), key_path, 3)
            ops.append({"op": "set", "id": layer, "values": {key_path: value}, "animation": animation})
        return ops

    def op(self) -> Json:
        layer, other, key = self.pick(LAYERS), self.pick([*LAYERS, "root"]), self.pick(KEYS)
        steering: Json = {"paused": self.chance(0.5), "fraction": self.random.random(), "reversed": self.chance(0.5)}
        steering |= {"speed": self.number(), "finish": self.pick(["start", "current", "end"])}
        behavior = self.schema["$defs"]["behavior"]
        control = self.pick([layer, "text"])
        choices: Choices = [
            ("add", lambda: {"layer": self.layer(), "parent": other}),
            ("apply", lambda: {"id": other, "layer": self.layer(name=other)}),
            ("apply", lambda: {"layer": {"sublayers": [self.layer(2, name) for name in LAYERS]}}),
            *[("set", lambda: {"id": layer, "values": self.settings(layer)})] * 4,
            *[("animate", lambda: {"id": layer, "key": key, "animation": self.animation(layer)})] * 4,
            *[("behave", lambda: {"id": self.pick([other, "root"]), "key": key, "behavior": self.value(behavior)})] * 3,
            ("move", lambda: {"id": layer, "parent": other, "index": self.number()}),
            ("remove", lambda: {"id": other, "ifExists": True}),
            ("set", lambda: {"id": "scroll", "values": self.list_values()}),
            ("set", lambda: {"id": other, "values": {f"variables.{key}": self.anything()}}),
            (
                "splice",
                lambda: {"id": "scroll", "index": self.number(), "remove": self.number(), "items": self.items()},
            ),
            ("reveal", lambda: {"id": self.pick([layer, "scroll/k", "scroll/30"])}),
            *[("set", lambda: {"id": control, "values": self.control_values(control)})] * 2,
            ("focus", lambda: {"id": self.pick([control, control, "scroll/k", None])}),
            *[("set", lambda: {"id": control, "values": self.bound_values(control)})] * 3,
            ("later", self.later),
            ("stop", lambda: {"id": layer, "hold": self.chance(0.5)}),
            ("control", lambda: {"name": key, **dict(self.random.sample(sorted(steering.items()), 2))}),
        ]
        name, fields = self.pick(choices)
        return {"op": name, **fields()}

    def commit(self) -> Json:
        params: Json = {"ops": [self.op() for _ in range(self.pick([1, 1, 3]))]}
        if self.chance(0.15):
            params["ops"] += self.additive_changes(self.pick(LAYERS))
        if self.chance(0.1):
            params["wait"] = "presented"
        if self.chance(0.3):
            params["animation"] = self.value(self.schema["$defs"]["action"], depth=2)
        if self.chance(0.2):
            params |= {"name": self.pick(KEYS), "paused": self.chance(0.5)}
        return params | ({"scene": "second"} if self.chance(0.05) else {})

    def request(self) -> tuple[str, Json]:
        layer = self.pick(LAYERS)
        finger: Json = {"phase": self.pick(["down", "move", "move", "up", "cancel"]), "slot": self.pick([0, 0, 1])}
        picture = encoded(Image.new("LA", self.pick([(1, 1), (3, 700), (64, 64)]), (200, 128)))
        choices: Choices = [
            *[("commit", self.commit)] * 12,
            *[("touch", lambda: {**finger, "point": self.point()})] * 3,
            ("touch", lambda: {"phase": "wheel", "point": self.point(), "delta": self.point()}),
            *[("key", lambda: self.key() | {"down": self.pick([None, None, True, False])})] * 2,
            *[("advance", lambda: {"frames": self.pick([1, 2])})] * 3,
            ("advance", lambda: {"seconds": self.pick([0, 1e-9, 0.1, 0.3, 2])}),
            ("snapshot", lambda: {"id": self.pick([None, None, layer])}),
            ("visibility", lambda: {"id": layer}),
            ("stats", lambda: {}),
            ("get", lambda: {"id": layer}),
            ("get", lambda: {"id": layer, "keyPath": self.pick([*self.key_paths(layer), "velocity"])}),
            ("hitTest", lambda: {"point": self.point()}),
            ("convert", lambda: {"point": self.point(), "from": layer, "to": self.pick(LAYERS)}),
            ("measure", lambda: self.values(4, "text") | {"width": self.number()}),
            ("asset", lambda: {"name": "picture", "data": self.pick([None, picture[:-24], *[picture] * 4])}),
            ("output", lambda: {"rotation": self.pick([0, 90, 180, 270]), "power": self.chance(0.9)}),
        ]
        method, params = self.pick(choices)
        return method, params()


def insist(client: Client, method: str, params: Json) -> bool:
    """Sends a request, and takes out whatever it is refused for until it is accepted or nothing is left."""
    for _ in range(200):
        client.send(method, **params)
        error = client.reply().get("error")
        if error is None:
            return True
        assert error["code"] in (-32602, -32001) and error["message"], error
        holder, last, part = None, None, params
        for step in error["data"]["steps"]:
            try:
                holder, last, part = part, step, part[step]
            except (KeyError, IndexError, TypeError):
                break
        if holder is None or params.get("ops") == []:
            return False
        del holder[last]
    return False

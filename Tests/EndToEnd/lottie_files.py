"""Writes Lottie files, for the tests, the benchmark and the gallery. Times are in frames."""

import json
from collections.abc import Sequence

from harness import Json

EASE = (0.42, 0, 0.58, 1)
LINEAR = (0, 0, 1, 1)
FRAME_RATE = 60


def value(given: Json) -> Json:
    """A property. It may be one already."""
    return given if isinstance(given, dict) and "k" in given else {"a": 0, "k": given}


def keys(*pairs: tuple[float, Json], ease: Sequence[float] = LINEAR, **more: Json) -> Json:
    """A property with keyframes. `more` goes into each but the last."""
    curve = {"o": {"x": [ease[0]], "y": [ease[1]]}, "i": {"x": [ease[2]], "y": [ease[3]]}}
    *leaving, last = ({"t": t, "s": v if isinstance(v, list) else [v]} for t, v in pairs)
    return {"a": 1, "k": [*({**key, **curve, **more} for key in leaving), last]}


def item(kind: str, plain: Json = None, **properties: Json) -> Json:
    """`plain` has the members that are no properties. A name may end in an underscore, as `or_` must."""
    return {"ty": kind, **(plain or {}), **{name.rstrip("_"): value(given) for name, given in properties.items()}}


def transform(**properties: Json) -> Json:
    return item("tr", **{"a": [0, 0], "p": [0, 0], "s": [100, 100], "r": 0, "o": 100, **properties})


def group(*items: Json, **properties: Json) -> Json:
    return {"ty": "gr", "it": [*items, transform(**properties)]}


def rectangle(center: Json, size: Json, radius: Json = 0) -> Json:
    return item("rc", {"d": 1}, p=center, s=size, r=radius)


def ellipse(center: Json, size: Json) -> Json:
    return item("el", {"d": 1}, p=center, s=size)


def star(points: int, outer: Json, inner: Json, rounding: float = 0) -> Json:
    return item("sr", {"sy": 1, "d": 1}, p=[0, 0], pt=points, r=0, or_=outer, ir=inner, os=rounding, is_=rounding)


def bezier(points: Sequence[Sequence[float]], closed: bool = True, smooth: float = 0) -> Json:
    """Each handle is `smooth` times the way between the vertex's neighbours."""
    after, before = [*points[1:], points[0]], [points[-1], *points[:-1]]
    out = [[round((a[k] - b[k]) * smooth, 2) for k in (0, 1)] for a, b in zip(after, before, strict=True)]
    return {"c": closed, "v": [list(point) for point in points], "o": out, "i": [[-x, -y] for x, y in out]}


def path(outline: Json) -> Json:
    return item("sh", ks=outline)


def fill(color: Json, opacity: Json = 100, **plain: Json) -> Json:
    return item("fl", {"r": 1, **plain}, c=color, o=opacity)


def stroke(color: Json, width: Json, opacity: Json = 100, **plain: Json) -> Json:
    return item("st", {"lc": 1, "lj": 1, "ml": 4, **plain}, c=color, w=width, o=opacity)


def gradient(kind: str, start: Json, end: Json, stops: Sequence[Sequence[float]], **plain: Json) -> Json:
    """`kind` is gf or gs. A stop is a location, and then a colour or an opacity. Colours come first."""
    numbers = {"p": sum(len(stop) == 4 for stop in stops), "k": value([n for stop in stops for n in stop])}
    return item(kind, {"t": 1, "r": 1, "g": numbers, **plain}, s=start, e=end, o=100)


def trim(start: Json, end: Json, offset: Json = 0, mode: int = 1) -> Json:
    return item("tm", {"m": mode}, s=start, e=end, o=offset)


def repeater(copies: Json, so: Json = 100, eo: Json = 100, **properties: Json) -> Json:
    return item("rp", {"m": 1, "tr": transform(so=so, eo=eo, **properties)}, c=copies, o=0)


def mask(outline: Json, mode: str = "a", inverted: bool = False, opacity: float = 100, grow: float = 0) -> Json:
    return {"mode": mode, "inv": inverted, "pt": value(outline), "o": value(opacity), "x": value(grow)}


def layer(kind: int, ks: Json = None, **members: Json) -> Json:
    return {"ddd": 0, "ty": kind, "ip": 0, "op": 10_000, "st": 0, "sr": 1, "ks": transform(**(ks or {})), **members}


def shapes(*items: Json, ks: Json = None, **members: Json) -> Json:
    return layer(4, ks, shapes=list(items), **members)


def precomp(asset: str, size: Sequence[float], ks: Json = None, **members: Json) -> Json:
    return layer(0, ks, refId=asset, w=size[0], h=size[1], **members)


def animation(*layers: Json, size: Sequence[float] = (240, 180), frames: float = 60, **members: Json) -> bytes:
    """The first layer lies in front."""
    head = {"v": "5.7.0", "fr": FRAME_RATE, "ip": 0, "op": frames, "w": size[0], "h": size[1], "assets": []}
    numbered = [{"ind": number, **entry} for number, entry in enumerate(layers, 1)]
    return json.dumps({**head, "layers": numbered, **members}, separators=(",", ":")).encode()

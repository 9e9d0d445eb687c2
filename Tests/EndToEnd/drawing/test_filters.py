"""filter and backdropFilter, against the formulas of the Filter Effects specification."""

import math
import re

import numpy as np
import pytest
from harness import BLUE, Json, box, linear
from PIL import Image
from reference import (
    BLURRED,
    CARD,
    CURVED_EDGE,
    FULL,
    HEIGHT,
    WIDTH,
    Array,
    Screen,
    X,
    Y,
    assert_matches,
    blurred,
    over,
    rounded,
    solid,
)

COLORS = np.stack([X / WIDTH * 255, Y / HEIGHT * 255, (X + 2 * Y) % 64 * 4], 2).astype(np.uint8)
FILTERS = [
    "brightness(1.7)",
    "contrast(0.4)",
    "grayscale(0.8)",
    "hue-rotate(130deg)",
    "invert(0.9)",
    "saturate(2.5)",
    "sepia(1)",
    "grayscale(0.5) invert(1) contrast(0.8)",
    # These differ from the product of their matrices, since each step is clamped.
    "brightness(3) brightness(0.3)",
    "sepia(1) saturate(4) hue-rotate(200deg) contrast(1.5) invert(0.2) brightness(1.2) grayscale(0.3)",
]
# The picture behind is rounded before a filter with a gain of up to 3 reads it.
AMPLIFIED = 4


def apply(name: str, amount: float, colors: Array) -> Array:
    def toward(target: Array, share: float) -> Array:
        return np.asarray(colors + (target - colors) * share)

    grey = (colors @ [0.213, 0.715, 0.072])[..., None]
    match name:
        case "brightness":
            return colors * amount
        case "contrast":
            return (colors - 127.5) * amount + 127.5
        case "grayscale":
            return toward((colors @ [0.2126, 0.7152, 0.0722])[..., None], amount)
        case "invert":
            return toward(255 - colors, amount)
        case "saturate":
            return toward(grey, 1 - amount)
        case "sepia":
            return toward(colors @ [[0.393, 0.349, 0.272], [0.769, 0.686, 0.534], [0.189, 0.168, 0.131]], amount)
    turned = colors @ [[-0.213, 0.143, -0.787], [-0.715, 0.140, 0.715], [0.928, -0.283, 0.072]]
    return np.asarray(toward(grey, 1 - math.cos(math.radians(amount))) + turned * math.sin(math.radians(amount)))


def filtered(colors: Json, css: str) -> Array:
    result = np.asarray(colors, float)
    for name, amount in re.findall(r"([\w-]+)\(([\d.]+)", css):
        result = apply(name, float(amount), result).clip(0, 255)
    return result


def photo(screen: Screen, **more: Json) -> Json:
    screen.upload("colors", Image.fromarray(COLORS))
    return {"id": "photo", "frame": FULL, "contents": "colors", **more}


@pytest.mark.parametrize("css", FILTERS)
def test_an_image_is_filtered(screen: Screen, css: str) -> None:
    assert_matches(screen.show(photo(screen, filter=css)), filtered(COLORS, css))


@pytest.mark.parametrize("css", FILTERS[-3:])
def test_a_translucent_colour_is_filtered_before_it_is_blended(screen: Screen, css: str) -> None:
    card = box("a", CARD, [0.8, 0.4, 0.2, 0.8], cornerRadius=30, opacity=0.5, filter=css)
    want = over(solid(BLUE), filtered([204, 102, 51], css), rounded(CARD, 30) * 0.4)
    assert_matches(screen.show(box("behind", FULL, "blue"), card), want, edges=CURVED_EDGE)


@pytest.mark.parametrize(
    "layer",
    [
        {"type": "text", "string": "Filter", "fontSize": 70, "foregroundColor": "#c63"},
        {"type": "shape", "path": "M10 10L150 30L60 110z", "fillColor": "#c63", "transform": "rotate(20deg)"},
        {"type": "gradient", "colors": ["#c63", "#28f"]},
        {"type": "gradient", "gradientType": "radial", "colors": ["#c63", "#28f0"], "startPoint": [0.5, 0.5]},
        {"contents": "colors", "transform": "rotate(20deg)", "cornerRadius": 30, "masksToBounds": True},
        {"contents": "colors", "tintColor": "#c638"},
        {"backgroundColor": "#c63", "shadowOpacity": 1, "shadowColor": "lime", "blurRadius": 2},
    ],
    ids=lambda layer: "-".join(layer),
)
def test_every_kind_of_content_is_filtered(screen: Screen, layer: Json) -> None:
    photo(screen)
    # This filter is linear, so on black it is the same before and after blending.
    css = "grayscale(0.7) brightness(0.9)"
    plain = screen.show({"id": "a", "frame": CARD, **layer})
    assert np.abs(filtered(plain, css) - plain).max() > 50
    assert_matches(screen.change("a", {"filter": css}), filtered(plain, css), 3)


def test_sublayers_that_overlap_are_filtered_as_one_picture(screen: Screen) -> None:
    parts = [box("white", [0, 0, 160, 120], "white"), box("veil", [40, 0, 120, 120], [0, 0, 0, 0.6])]
    got = screen.show({"frame": CARD, "filter": "brightness(2)", "sublayers": parts})
    assert_matches(got, over(over(solid(), 255, rounded(CARD)), 204, rounded([80, 30, 120, 120])))


def test_filters_nest_from_the_inside_out(screen: Screen) -> None:
    got = screen.show({"filter": "invert(1)", "sublayers": [photo(screen, filter="brightness(2)")]})
    assert_matches(got, filtered(COLORS, "brightness(2) invert(1)"))


def test_a_replicator_tints_what_has_been_filtered(screen: Screen) -> None:
    got = screen.show({"type": "replicator", "instanceColor": "red", "sublayers": [photo(screen, filter="invert(1)")]})
    assert_matches(got, filtered(COLORS, "invert(1)") * [1, 0, 0])


@pytest.mark.parametrize(
    ("start", "end", "early", "late"),
    [
        ("none", "grayscale(1) brightness(3)", "grayscale(0.25) brightness(1.5)", "grayscale(0.75) brightness(2.5)"),
        ("hue-rotate(0deg)", "hue-rotate(1turn)", "hue-rotate(90deg)", "hue-rotate(270deg)"),
        ("sepia(1) invert(1)", "sepia(0)", "sepia(0.75) invert(0.75)", "sepia(0.25) invert(0.25)"),
        ("sepia(1)", "invert(1)", "sepia(1)", "invert(1)"),
    ],
)
def test_a_filter_animates_as_in_css(screen: Screen, start: str, end: str, early: str, late: str) -> None:
    screen.show(photo(screen, filter=start))
    screen.set("photo", {"filter": end}, animation=linear())
    for seconds, css in [(0.25, early), (0.5, late)]:
        assert_matches(screen.look(after=seconds), filtered(COLORS, css))
        name, amount = re.findall(r"([\w-]+)\(([\d.]+)", screen.shown("photo", "filter"))[0]
        assert css.startswith(f"{name}({round(float(amount), 6):g}")


@pytest.mark.parametrize("turn", [0, 0.4])
def test_a_backdrop_is_filtered_within_the_rounded_bounds(screen: Screen, turn: float) -> None:
    css = "invert(1) saturate(2)"
    pane = {"frame": CARD, "cornerRadius": 30, "backdropFilter": css, "transform.rotation.z": turn}
    got = screen.show(photo(screen), pane)
    want = over(COLORS.astype(float), filtered(COLORS, css), rounded(CARD, 30, turn))
    assert_matches(got, want, AMPLIFIED, CURVED_EDGE)


def test_a_backdrop_follows_a_small_change_behind_it(screen: Screen) -> None:
    screen.show(box("a", [60, 60, 20, 20]), {"frame": CARD, "backdropFilter": "invert(1)"})
    want = over(over(solid(), 255, rounded(CARD)), (0, 255, 255), rounded([90, 60, 20, 20]))
    assert_matches(screen.change("a", {"position.x": 100}), want)


def test_a_backdrop_is_blurred_and_then_filtered(screen: Screen) -> None:
    got = screen.show(
        box("a", [0, 0, 120, 180]), {"frame": CARD, "backdropBlurRadius": 6, "backdropFilter": "invert(1)"}
    )
    behind = over(solid(), (255, 0, 0), rounded([0, 0, 120, 180]))
    assert_matches(got, over(behind, 255 - blurred(behind, 6), rounded(CARD)), BLURRED)

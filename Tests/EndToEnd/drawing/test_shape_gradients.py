"""`fillGradient`, `strokeGradient` and `strokeOffset`."""

import math

import numpy as np
import pytest
from harness import linear, near
from reference import CURVED_EDGE, FULL, X, Y, assert_matches, coverage, focal_share, over, rounded, solid, white

RED_TO_BLUE = {"colors": ["red", "blue"], "startPoint": [60, 0], "endPoint": [180, 0]}
DISC = "M120 20 A70 70 0 0 1 120 160 A70 70 0 0 1 120 20 Z"
INSIDE = rounded([50, 20, 140, 140], 70)


def shape(**values):
    return {"id": "s", "type": "shape", "frame": FULL, "path": DISC, **values}


def red_to_blue(share):
    return np.array([255, 0, 0]) + np.array([-255, 0, 255]) * share.clip(0, 1)[..., None]


def arc(start, end, width=16):
    def draw(context):
        context.arc(120, 90, 70, (start - 0.25) * math.tau, (end - 0.25) * math.tau)
        context.set_line_width(width)
        context.stroke()

    return coverage(draw)


@pytest.mark.parametrize(
    ("gradient", "share"),
    [
        (RED_TO_BLUE, (X - 60) / 120),
        ({**RED_TO_BLUE, "locations": [0.5, 1]}, (X - 120) / 60),
        ({"colors": ["red", "blue"]}, (Y - 20) / 140),
        (
            {"gradientType": "radial", "colors": ["red", "blue"], "startPoint": [120, 90], "endPoint": [180, 90]},
            np.hypot(X - 120, Y - 90) / 60,
        ),
    ],
)
def test_a_gradient_fills_the_path(screen, gradient, share):
    assert_matches(screen.show(shape(fillGradient=gradient)), over(solid(), red_to_blue(share), INSIDE), 4, CURVED_EDGE)


@pytest.mark.parametrize("offset", [(0.5, 0), (-0.3, 0.6), (0, -0.9)])
def test_the_circles_of_a_radial_gradient_grow_from_its_focus(screen, offset):
    gradient = {"gradientType": "radial", "colors": ["red", "blue"], "focalOffset": offset}
    share = focal_share((X - 120) / 70, (Y - 90) / 70, offset)
    expected = over(solid(), red_to_blue(share), INSIDE)
    assert_matches(screen.show(shape(fillGradient=gradient)), expected, 4, CURVED_EDGE)
    layer = {"type": "gradient", "frame": [50, 20, 140, 140], "startPoint": [0.5, 0.5], "endPoint": [1, 1], **gradient}
    assert_matches(screen.show({**layer, "cornerRadius": 70, "masksToBounds": True}), expected, 4, CURVED_EDGE)


def test_a_gradient_strokes_the_path_over_a_plain_fill(screen):
    got = screen.show(shape(fillColor="white", strokeGradient=RED_TO_BLUE, lineWidth=16))
    assert_matches(got, over(white(INSIDE), red_to_blue((X - 60) / 120), arc(0, 1)), 4, CURVED_EDGE)


def test_a_gradient_animates_by_key_path_and_as_a_whole(screen):
    screen.show(shape(fillGradient=RED_TO_BLUE))
    screen.set("s", {"fillGradient.startPoint.x": 100}, animation=linear())
    assert_matches(screen.look(0.5), over(solid(), red_to_blue((X - 80) / 100), INSIDE), 4, CURVED_EDGE)
    screen.advance(1)
    screen.set("s", {"fillGradient": {**RED_TO_BLUE, "colors": ["blue", "blue"]}}, animation=linear())
    screen.advance(0.5)
    near(screen.shown("s", "fillGradient.startPoint"), [80, 0])
    near(screen.shown("s", "fillGradient.colors")[0], [0.5, 0, 0.5, 1])


def test_null_brings_the_plain_colour_back(screen):
    screen.show(shape(fillColor="white", fillGradient=RED_TO_BLUE))
    assert_matches(screen.change("s", {"fillGradient": None}), white(INSIDE), edges=CURVED_EDGE)
    assert screen.model("s", "fillGradient") is None


def test_a_dump_has_the_gradient_as_one_object_and_keeps_its_variables(screen):
    themed = {**RED_TO_BLUE, "colors": ["red", {"var": "accent"}]}
    got = screen.show(shape(fillGradient=RED_TO_BLUE, strokeGradient=themed, variables={"accent": "blue"}))
    dumped = screen.call("dump", id="s")["layer"]
    assert dumped["fillGradient"] == {**RED_TO_BLUE, "colors": [[1, 0, 0, 1], [0, 0, 1, 1]]}
    assert dumped["strokeGradient"] == themed
    assert (screen.show(dumped) == got).all()


@pytest.mark.parametrize(("offset", "start"), [(0.2, 0.3), (0.7, 0.8), (-0.3, 0.8), (5.95, 0.05)])
def test_the_stroke_is_shifted_and_wraps_in_one_piece(screen, offset, start):
    values = {"strokeStart": 0.1, "strokeEnd": 0.5, "strokeOffset": offset, "lineWidth": 16}
    got = screen.show(shape(fillColor="transparent", strokeColor="white", **values))
    assert_matches(got, white(arc(start, start + 0.4)), edges=CURVED_EDGE)

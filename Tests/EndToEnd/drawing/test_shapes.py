import math

import cairo
import pytest
from harness import BLUE, RED, Json, linear
from reference import (
    CORNER,
    CURVED_EDGE,
    FULL,
    Array,
    Screen,
    assert_matches,
    coverage,
    ink_box,
    over,
    polygon,
    rounded,
    solid,
    white,
)

ZIGZAG = [(30, 140), (70, 50), (120, 130), (210, 40)]
STAR = [(120 + 80 * math.sin(step * 0.8 * math.pi), 95 - 80 * math.cos(step * 0.8 * math.pi)) for step in range(5)]
RING = "M180 90A60 60 0 0 1 60 90A60 60 0 0 1 180 90"


def through(points: Json) -> str:
    return "M" + " ".join(f"{x},{y}" for x, y in points)


def shape(path: str, **more: Json) -> Json:
    return {"id": "s", "type": "shape", "frame": FULL, "path": path, "fillColor": "white", **more}


def line(path: str, width: float, **more: Json) -> Json:
    return shape(path, fillColor="transparent", strokeColor="white", lineWidth=width, **more)


def stroked(
    points: Json, width: float, cap: str = "butt", join: str = "miter", limit: float = 10, dash: Json = ([],)
) -> Array:
    def draw(context: cairo.Context) -> None:
        context.set_line_width(width)
        context.set_line_cap(getattr(cairo.LineCap, cap.upper()))
        context.set_line_join(getattr(cairo.LineJoin, join.upper()))
        context.set_miter_limit(limit)
        context.set_dash(*dash)
        for point in points:
            context.line_to(*point)
        context.stroke()

    return coverage(draw)


def arc(start: float, end: float) -> Json:
    """Points on RING between two fractions of it."""
    angles = (math.tau * (start + (end - start) * step / 200) for step in range(201))
    return [(120 + 60 * math.cos(angle), 90 + 60 * math.sin(angle)) for angle in angles]


def test_every_path_command_is_drawn(screen: Screen) -> None:
    def draw(context: cairo.Context) -> None:
        context.move_to(20, 60)
        context.curve_to(20, 10, 60, 10, 70, 40)
        context.curve_to(80, 70, 110, 50, 120, 30)
        context.curve_to(140, 10, 160, 10, 180, 30)
        context.curve_to(200, 50, 210, 70, 210, 90)
        context.translate(160, 120)
        context.scale(50, 40)
        context.arc(0, 0, 1, 0, math.pi)
        context.line_to(-2.4, 0)

    got = screen.show(shape("M20 60c0-50 40-50 50-20s40 10 50-10q30-30 60 0T210 90v30a50 40 0 01-100 0H40z"))
    assert_matches(got, white(coverage(draw)), edges=CURVED_EDGE)


@pytest.mark.parametrize(
    ("rule", "winding"), [("nonZero", cairo.FillRule.WINDING), ("evenOdd", cairo.FillRule.EVEN_ODD)]
)
def test_fill_rules(screen: Screen, rule: str, winding: cairo.FillRule) -> None:
    want = coverage(lambda context: [context.set_fill_rule(winding), *(context.line_to(*point) for point in STAR)])
    assert_matches(screen.show(shape(through(STAR), fillRule=rule)), white(want), edges=CURVED_EDGE)


@pytest.mark.parametrize(
    ("cap", "join", "limit"),
    [("butt", "miter", 10), ("round", "round", 10), ("square", "bevel", 10), ("butt", "miter", 1.8)],
)
def test_caps_joins_and_miter_limit(screen: Screen, cap: str, join: str, limit: float) -> None:
    got = screen.show(line(through(ZIGZAG), 22, lineCap=cap, lineJoin=join, miterLimit=limit))
    assert_matches(got, white(stroked(ZIGZAG, 22, cap, join, limit)), edges=CURVED_EDGE)


def test_a_translucent_stroke_lies_over_the_fill_and_not_over_itself(screen: Screen) -> None:
    got = screen.show(shape(through(STAR), fillColor="red", strokeColor=[0, 0, 1, 0.5], lineWidth=8))
    assert_matches(got, over(over(solid(), RED, polygon(STAR)), BLUE, stroked(STAR, 8) / 2), edges=CURVED_EDGE)


@pytest.mark.parametrize(("pattern", "cap"), [([18, 7], "butt"), ([9], "butt"), ([0, 16], "round")])
def test_dashes_march_with_their_phase(screen: Screen, pattern: Json, cap: str) -> None:
    screen.show(line(through(ZIGZAG), 8, lineDashPattern=pattern, lineCap=cap))
    screen.set("s", {"lineDashPhase": 10}, animation=linear())
    assert_matches(screen.look(after=0.5), white(stroked(ZIGZAG, 8, cap, dash=(pattern, 5))), edges=CURVED_EDGE)


def test_a_stroke_is_trimmed_by_length_as_it_animates(screen: Screen) -> None:
    screen.show(line(RING, 14, lineCap="round", strokeStart=0.1, strokeEnd=0.2))
    screen.set("s", {"strokeEnd": 1}, animation=linear())
    for end in (0.4, 0.6, 0.8):
        assert_matches(screen.look(after=0.25), white(stroked(arc(0.1, end), 14, "round")), edges=CURVED_EDGE)


def test_like_paths_morph_point_by_point(screen: Screen) -> None:
    screen.show(shape("M20 20L100 20L20 100z"))
    screen.set("s", {"path": "M100 40L220 160L60 140z"}, animation=linear())
    assert_matches(screen.look(after=0.5), white(polygon([(60, 30), (160, 90), (40, 120)])), edges=CURVED_EDGE)


def test_unlike_paths_morph_through_the_shapes_between(screen: Screen) -> None:
    screen.show(shape("M60 30h120v120h-120z"))
    screen.set("s", {"path": RING + "z"}, animation=linear())
    square, circle = rounded([60, 30, 120, 120]), rounded([60, 30, 120, 120], 60)
    middle = screen.look(after=0.5)[..., 0] / 255
    assert abs(middle.sum() - (square.sum() + circle.sum()) / 2) < 150
    assert middle[square == 0].max() < 0.1 and middle[rounded([62, 32, 116, 116], 58) == 1].min() > 0.99
    assert_matches(screen.look(after=0.5), white(circle), edges=CURVED_EDGE)


@pytest.mark.parametrize("zoom", [7, 50, 250])
def test_a_shape_stays_sharp_when_scaled_up(screen: Screen, zoom: float) -> None:
    wedge = shape("M0 0L100 30L100 100L30 100z", frame=[20, 20, 100, 100], anchorPoint=[0, 0])
    screen.show(wedge)
    got = screen.change("s", {"transform.scale": zoom})
    # Pixels may be made for a scale near this one and resampled, which softens an edge as much as a corner.
    assert_matches(got, white(polygon([(20, 20), (520, 170), (520, 520), (170, 520)])), edges=CORNER)


def test_a_shape_reaches_outside_its_bounds_and_across_tiles(screen: Screen) -> None:
    got = screen.show(line("M-9000 90H9000", 20, frame=[0, 0, 0, 0]))
    assert_matches(got, white(rounded([0, 80, 240, 20])))
    for x in (-1000, -2000, -4000):
        assert_matches(screen.change("s", {"position.x": x}), got)


def test_a_shape_with_more_pixels_than_can_be_counted_is_drawn(screen: Screen) -> None:
    assert_matches(screen.show(line("M-1e9 -1e9L1e9 1e9", 1e9)), white(rounded([0, 0, 240, 180])))


def test_a_billion_dashes_are_drawn_as_their_average(screen: Screen) -> None:
    got = screen.show(line("M20 90h200", 20, lineDashPattern=[1e-7, 1e-7]))
    assert ink_box(got) == (20, 80, 220, 100) and abs(got[90, 120, 0] - 127.5) <= 1


def test_a_bad_path_is_refused_with_its_offset(screen: Screen) -> None:
    refusal = screen.refusal("commit", ops=[{"op": "add", "layer": shape("M0 0L5 x")}])
    assert refusal.path == "ops[0].layer.path" and "a number at offset 7" in refusal.message


def test_animated_shapes_each_show_their_own_form(screen: Screen) -> None:
    """They share textures from frame to frame, and a replicator's late copy has another form than its original."""

    def bar(name: str, y: int, length: int) -> Json:
        growing = {"keyPath": "strokeEnd", "from": 0, "to": 1, **linear()}
        return line(f"M20 {y}h{length}", 10, id=name, animations={"grow": growing})

    echo = {"type": "replicator", "instanceCount": 2, "instanceDelay": 0.2, "instanceTransform": "translateY(30px)"}
    screen.show(bar("short", 20, 100), bar("long", 50, 200), {**echo, "frame": FULL, "sublayers": [bar("s", 80, 150)]})
    for done in (0.4, 0.8):
        lengths = {20: 100 * done, 50: 200 * done, 80: 150 * done, 110: 150 * (done - 0.2)}
        bars = sum(rounded([20, y - 5, length, 10]) for y, length in lengths.items())
        assert_matches(screen.look(after=0.4), white(bars))

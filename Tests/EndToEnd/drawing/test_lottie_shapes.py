"""What Lottie files draw, against pictures made with cairo."""

import base64
import math

import cairo
import lottie_files as lottie
import numpy as np
import pytest
from lottie_files import bezier, ellipse, fill, group, keys, path, rectangle, shapes, stroke, trim
from PIL import Image
from reference import (
    CORNER,
    FULL,
    X,
    Y,
    assert_matches,
    coverage,
    focal_share,
    ink_box,
    over,
    polygon,
    rounded,
    saved,
    solid,
    white,
)

WHITE, RED, BLUE = [1, 1, 1], [1, 0, 0], [0, 0, 1]
ZIGZAG = [[30, 140], [70, 40], [130, 130], [210, 50]]
LEFT, RIGHT = [[20, 20], [140, 20], [140, 120], [20, 120]], [[100, 60], [220, 60], [220, 160], [100, 160]]
SHEET = [rectangle([120, 90], [240, 180]), fill(WHITE)]


def draw(screen, *layers, at=0, **members):
    screen.upload("film", lottie.animation(*layers, **members))
    return screen.show({"type": "lottie", "source": "film", "frame": FULL, "progress": at / 60})


def assert_covers(got, area):
    assert_matches(got, white(area), edges=CORNER)


def stroked(trace, width, cap=cairo.LINE_CAP_BUTT, join=cairo.LINE_JOIN_MITER, dashes=(), phase=0):
    def paint(context):
        trace(context)
        context.set_line_width(width)
        context.set_line_cap(cap)
        context.set_line_join(join)
        context.set_dash(dashes, phase)
        context.stroke()

    return coverage(paint)


def lines(*polylines):
    def trace(context):
        for points in polylines:
            context.new_sub_path()
            for point in points:
                context.line_to(*point)

    return trace


def circle(start=0, end=1, radius=60):
    return lambda context: context.arc(120, 90, radius, (start - 0.25) * math.tau, (end - 0.25) * math.tau)


def test_primitives_are_filled(screen):
    got = draw(screen, shapes(rectangle([60.3, 50], [80, 50.5], 12), ellipse([170, 110], [90, 90]), fill(WHITE)))
    assert_covers(got, rounded([20.3, 24.75, 80, 50.5], 12) + rounded([125, 65, 90, 90], 45))


def test_a_star_starts_at_its_top(screen):
    tips = [(80 if k % 2 == 0 else 30, k * math.tau / 10) for k in range(10)]
    got = draw(screen, shapes(lottie.star(5, 80, 30), fill(WHITE), ks={"p": [120, 90]}))
    assert_covers(got, polygon([(120 + r * math.sin(a), 90 - r * math.cos(a)) for r, a in tips]))


@pytest.mark.parametrize(("rule", "overlap"), [(1, 1), (2, 0)])
def test_the_fill_rule_decides_on_an_overlap(screen, rule, overlap):
    got = draw(screen, shapes(path(bezier(LEFT)), path(bezier(RIGHT)), fill(WHITE, r=rule)))
    total = polygon(LEFT) + polygon(RIGHT)
    assert_covers(got, np.where(total > 1, overlap, total))


def test_a_shape_that_leaves_the_screen_on_every_side_is_whole(screen):
    corners = [[-3000, -2000], [4000, 3000], [-2500, 5000]]
    assert_covers(draw(screen, shapes(path(bezier(corners)), fill(WHITE))), polygon(corners))


@pytest.mark.parametrize(
    ("kind", "cap", "join"),
    [
        (1, cairo.LINE_CAP_BUTT, cairo.LINE_JOIN_MITER),
        (2, cairo.LINE_CAP_ROUND, cairo.LINE_JOIN_ROUND),
        (3, cairo.LINE_CAP_SQUARE, cairo.LINE_JOIN_BEVEL),
    ],
)
def test_caps_and_joins(screen, kind, cap, join):
    got = draw(screen, shapes(path(bezier(ZIGZAG, closed=False)), stroke(WHITE, 18, lc=kind, lj=kind)))
    assert_covers(got, stroked(lines(ZIGZAG), 18, cap, join))


def test_dashes_follow_a_curve(screen):
    dashes = [{"n": name, "v": lottie.value(length)} for name, length in zip("dgo", (30, 17, 9), strict=True)]
    got = draw(screen, shapes(ellipse([120, 90], [120, 120]), trim(0, 90), stroke(WHITE, 14, d=dashes)))
    assert_covers(got, stroked(circle(0, 0.9), 14, dashes=(30, 17), phase=9))


def test_a_stroke_wider_than_its_circle_leaves_no_hole(screen):
    got = draw(screen, shapes(ellipse([120, 90], [20, 20]), stroke(WHITE, 80)))
    assert_covers(got, rounded([70, 40, 100, 100], 50))


def test_a_trim_is_animated_and_wraps(screen):
    ring = shapes(ellipse([120, 90], [120, 120]), stroke(WHITE, 20), trim(keys((0, 0), (60, 100)), 10, 288))
    assert_covers(draw(screen, ring, at=30), stroked(circle(0.9, 1.3), 20))


@pytest.mark.parametrize(("mode", "ends"), [(1, (170, 170)), (2, (220, 120))])
def test_a_trim_takes_the_paths_each_or_as_one(screen, mode, ends):
    rows = [path(bezier([[20, y], [220, y]], closed=False)) for y in (50, 130)]
    got = draw(screen, shapes(*rows, trim(0, keys((0, 50), (60, 100)), mode=mode), stroke(WHITE, 10)), at=30)
    assert_covers(got, stroked(lines([[20, 50], [ends[0], 50]], [[20, 130], [ends[1], 130]]), 10))


def test_a_trim_cuts_a_fill_too(screen):
    got = draw(screen, shapes(ellipse([120, 90], [120, 120]), trim(0, keys((0, 0), (60, 100))), fill(WHITE)), at=30)
    assert_covers(got, coverage(circle(0, 0.5)))


def test_a_path_morphs_with_its_easing(screen):
    morph = keys((0, bezier(LEFT)), (60, bezier(RIGHT)), ease=(1 / 3, 0, 2 / 3, 1 / 3))
    # That curve is the square of the time.
    assert_covers(draw(screen, shapes(path(morph), fill(WHITE)), at=30), rounded([40, 30, 120, 100]))


def test_a_paint_draws_the_paths_of_inner_groups_where_those_move(screen):
    bar = group(rectangle([0, 0], [100, 20]), p=[120, 90], r=keys((0, 0), (60, 720)))
    assert_covers(draw(screen, shapes(bar, fill(WHITE)), at=33), rounded([70, 80, 100, 20], turn=math.radians(396)))


def test_earlier_items_lie_in_front_and_a_group_fades_as_one(screen):
    pair = group(group(path(bezier(LEFT)), fill(RED)), group(path(bezier(RIGHT)), fill(BLUE)), o=50)
    want = over(over(solid(), (0, 0, 255), polygon(RIGHT)), (255, 0, 0), polygon(LEFT)) / 2
    assert_matches(draw(screen, shapes(pair)), want)


def test_a_repeater_moves_and_fades_its_copies(screen):
    got = draw(screen, shapes(rectangle([40, 90], [40, 40]), fill(WHITE), lottie.repeater(3, eo=50, p=[70, 0])))
    assert_covers(got, sum(rounded([20 + 70 * k, 70, 40, 40]) * (1 - k / 4) for k in range(3)))


def test_round_corners(screen):
    got = draw(screen, shapes(path(bezier(LEFT)), fill(WHITE), lottie.item("rd", r=30)))
    assert_covers(got, rounded([20, 20, 120, 100], 30))


def test_an_offset_path_grows_with_round_joins(screen):
    got = draw(screen, shapes(rectangle([120, 90], [100, 60]), lottie.item("op", {"lj": 2}, a=20), fill(WHITE)))
    assert_covers(got, rounded([50, 40, 140, 100], 20))


def test_a_gradient_has_stops_of_colour_and_of_opacity(screen):
    stops = [(0, *RED), (1, *RED), (0, 1), (0.5, 0), (1, 1)]
    got = draw(screen, shapes(path(bezier(LEFT)), lottie.gradient("gf", [20, 0], [140, 0], stops)))
    assert_matches(got, over(solid(), (255, 0, 0), polygon(LEFT) * abs(X - 80) / 60), 4)


def test_a_radial_gradient_reaches_its_end_point(screen):
    paint = lottie.gradient("gf", [120, 90], [168, 154], [(0, *WHITE), (1, 0, 0, 0)], t=2)
    assert_matches(draw(screen, shapes(SHEET[0], paint)), white((1 - np.hypot(X - 120, Y - 90) / 80).clip(0, 1)), 4)


def test_a_highlight_moves_the_focus_at_an_angle_to_the_end_point(screen):
    highlight = {"h": lottie.value(60), "a": lottie.value(90)}
    paint = lottie.gradient("gf", [120, 90], [120, 170], [(0, *WHITE), (1, 0, 0, 0)], t=2, **highlight)
    share = focal_share((X - 120) / 80, (Y - 90) / 80, (-0.6, 0))
    assert_matches(draw(screen, shapes(SHEET[0], paint)), white(1 - share), 4)


@pytest.mark.parametrize(
    ("first", "second", "combine"),
    [
        ({}, {"mode": "a"}, np.maximum),
        ({}, {"mode": "s"}, lambda a, b: a * (1 - b)),
        ({}, {"mode": "i"}, np.minimum),
        ({}, {"mode": "f"}, lambda a, b: abs(a - b)),
        ({}, {"mode": "n"}, lambda a, b: a),
        ({"mode": "s"}, {"mode": "s"}, lambda a, b: 1 - np.maximum(a, b)),
        ({"inverted": True}, {"mode": "a"}, lambda a, b: np.maximum(1 - a, b)),
        ({"inverted": True, "opacity": 50}, {"mode": "n"}, lambda a, b: (1 - a) / 2),
        ({"grow": -10}, {"mode": "n"}, lambda a, b: rounded([30, 30, 100, 80])),
    ],
)
def test_masks_combine(screen, first, second, combine):
    masks = [lottie.mask(bezier(LEFT), **first), lottie.mask(bezier(RIGHT), **second)]
    assert_covers(draw(screen, shapes(*SHEET, masksProperties=masks)), combine(polygon(LEFT), polygon(RIGHT)))


@pytest.mark.parametrize(("kind", "inside", "outside"), [(1, 1, 0), (2, 0, 1), (3, 0.4, 0), (4, 0.6, 1)])
def test_a_matte_is_the_layer_in_front(screen, kind, inside, outside):
    matte = shapes(path(bezier(LEFT)), fill([0.4] * 3), td=1, ks={"p": keys((0, [0, 0]), (60, [160, 80]))})
    got = draw(screen, matte, shapes(*SHEET, tt=kind), at=30)
    assert_covers(got, outside + (inside - outside) * polygon(RIGHT))


def test_a_parent_places_its_child_but_does_not_fade_it(screen):
    parent = lottie.layer(3, {"p": [120, 90], "a": [10, 0], "r": 90, "o": 0})
    got = draw(screen, shapes(rectangle([0, 0], [60, 20]), fill(WHITE), ks={"p": [50, 0]}, parent=2), parent)
    assert_covers(got, rounded([110, 100, 20, 60]))


def test_a_skew(screen):
    got = draw(screen, shapes(rectangle([0, 0], [80, 80]), fill(WHITE), ks={"p": [120, 90], "sk": 45, "sa": 0}))
    assert_covers(got, polygon([(120, 50), (200, 50), (120, 130), (40, 130)]))


def test_a_position_follows_its_curve_and_turns_along_it(screen):
    route = keys((0, [40, 140]), (60, [200, 140]), to=[0, -120], ti=[0, -120])
    got = draw(screen, shapes(rectangle([0, 0], [40, 10]), fill(WHITE), ks={"p": route}, ao=1), at=30)
    assert_covers(got, rounded([100, 45, 40, 10]))
    assert_covers(screen.show({"type": "lottie", "source": "film", "frame": FULL}), rounded([35, 120, 10, 40]))


@pytest.mark.parametrize(
    ("timing", "inner_frame"),
    [
        ({}, 30),
        ({"st": 10}, 20),
        ({"st": 10, "sr": 2}, 10),
        ({"tm": keys((0, 1), (40, 0))}, 15),
        ({"tm": keys((0, 0.75), (40, 0), h=1)}, 45),
    ],
)
def test_a_precomp_has_its_own_time_and_clips(screen, timing, inner_frame):
    slider = shapes(rectangle([10, 90], [20, 400]), fill(WHITE), ks={"p": keys((0, [0, 0]), (60, [180, 0]))})
    got = draw(screen, lottie.precomp("c", (240, 100), **timing), at=30, assets=[{"id": "c", "layers": [slider]}])
    assert_covers(got, rounded([3 * inner_frame, 0, 20, 100]))


@pytest.mark.parametrize(("frame", "is_shown"), [(9.9, False), (10, True), (19.9, True), (20, False)])
def test_a_layer_shows_from_its_in_point_to_before_its_out_point(screen, frame, is_shown):
    assert_matches(draw(screen, shapes(*SHEET, ip=10, op=20), at=frame), solid([255 * is_shown] * 3))


def test_a_solid_and_an_embedded_image(screen):
    png = base64.b64encode(saved(Image.new("RGB", (8, 4), "red"), "PNG")).decode()
    asset = {"id": "i", "w": 80, "h": 40, "p": f"data:image/png;base64,{png}"}
    back = lottie.layer(1, sw=200, sh=100, sc="#0000ff")
    got = draw(screen, lottie.layer(2, {"p": [30, 20]}, refId="i"), back, assets=[asset])
    assert_matches(
        got, over(over(solid(), (0, 0, 255), rounded([0, 0, 200, 100])), (255, 0, 0), rounded([30, 20, 80, 40]))
    )


def text_layer(string, animators=(), **document):
    style = {"t": string, "f": "F", "s": 40, "lh": 50, "j": 0, "fc": WHITE, **document}
    return lottie.layer(5, {"p": [120, 60]}, t={"d": {"k": [{"t": 0, "s": style}]}, "a": list(animators)})


FONTS = {"list": [{"fName": "F", "fFamily": "DejaVu Sans", "fStyle": "Bold"}]}
BLOCK = path(bezier([[0, -50], [50, -50], [50, 0], [0, 0]]))
GLYPHS = [{"ch": "x", "fFamily": "DejaVu Sans", "style": "Bold", "w": 75, "data": {"shapes": [group(BLOCK)]}}]


def test_text_from_the_files_glyphs_is_aligned_in_lines(screen):
    got = draw(screen, text_layer("xx\rx", j=2), fonts=FONTS, chars=GLYPHS)
    assert_covers(got, sum(rounded([x, y, 20, 20]) for x, y in [(90, 40), (120, 40), (105, 90)]))


def test_a_range_selector_moves_some_letters(screen):
    selector = {"sh": 1, "r": 1, "b": 1, "s": keys((0, 0), (60, 100)), "e": lottie.value(100)}
    animator = {"s": selector, "a": {"p": lottie.value([0, 60])}}
    got = draw(screen, text_layer("xxx", [animator]), at=30, fonts=FONTS, chars=GLYPHS)
    assert_covers(got, sum(rounded([x, y, 20, 20]) for x, y in [(120, 40), (150, 70), (180, 100)]))


def test_text_without_glyphs_stands_on_its_baseline_in_a_real_font(screen):
    left, top, right, bottom = ink_box(draw(screen, text_layer("HIH", j=1), fonts=FONTS))
    # The capitals of DejaVu Sans Bold are 0.729 em high, and its H has a side bearing of 0.092 em.
    assert (abs(np.array([top, right, bottom]) - [60 - 29.2, 120 - 3.7, 60]) <= 1).all()
    assert 70 < right - left < 80


def test_it_is_sharp_when_enlarged_and_is_clipped_like_any_layer(screen):
    screen.upload("film", lottie.animation(shapes(ellipse([4, 9], [14, 14]), fill(WHITE)), size=(24, 18)))
    got = screen.show({"type": "lottie", "source": "film", "frame": FULL, "cornerRadius": 80, "masksToBounds": True})
    assert_covers(got, rounded([-30, 20, 140, 140], 70) * rounded(FULL, 80))

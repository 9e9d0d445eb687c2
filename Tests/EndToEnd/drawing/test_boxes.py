"""Corners, borders, clips, masks, group opacity and blending."""

import math

import numpy as np
import pytest
from harness import BLUE, GREEN, RED, WHITE, Json, box, linear
from reference import CARD, CORNER, CURVED_EDGE, FULL, Screen, Y, assert_matches, over, rounded, solid, white


@pytest.mark.parametrize(("radius", "fitted"), [(12, 12), (45, 45), (1e9, 60)])
def test_corners_are_round_and_clamped(screen: Screen, radius: float, fitted: float) -> None:
    got = screen.show(box("a", CARD, "white", cornerRadius=radius))
    assert_matches(got, white(rounded(CARD, fitted)), edges=CURVED_EDGE)


def test_only_masked_corners_are_rounded(screen: Screen) -> None:
    corners = {"cornerRadius": 30, "maskedCorners": ["topRight", "layerMinXMaxYCorner"]}
    want = white(rounded(CARD, [0, 30, 0, 30]))
    assert_matches(screen.show(box("a", CARD, "white", **corners)), want, edges=CURVED_EDGE)
    clip = {"frame": CARD, "masksToBounds": True, "sublayers": [box("b", [-50, -50, 300, 300], "white")], **corners}
    assert_matches(screen.show(clip), want, edges=CURVED_EDGE)


def test_a_continuous_corner_leaves_its_edge_earlier_and_ends_near_the_circle(screen: Screen) -> None:
    frame = [10, 10, 220, 160]
    got = screen.show(box("a", frame, "white", cornerRadius=50, cornerCurve="continuous"))[..., 0] / 255
    inset = 80 - got[10:90, 10:120].sum(0)
    assert inset[50] > 0.2, "a circle would have met the edge by now"
    assert inset[80:].max() < 0.02, "Apple's curve is straight from 1.53 radii on"
    assert abs(np.trace(got[10:60, 10:60]) - 50 / math.sqrt(2)) < 1


@pytest.mark.parametrize("degrees", [0, 3, 45])
def test_edges_are_antialiased_at_any_angle(screen: Screen, degrees: float) -> None:
    frame = [70.3, 50.6, 100, 70]
    got = screen.show(box("a", frame, "white", cornerRadius=10, transform=f"rotate({degrees}deg)"))
    assert_matches(got, white(rounded(frame, 10, math.radians(degrees))), edges=CURVED_EDGE)


def test_a_hairline_keeps_its_weight(screen: Screen) -> None:
    frame = [20, 90.4, 200, 0.25]
    assert_matches(screen.show(box("a", frame, "white")), white(rounded(frame)), edges=CURVED_EDGE)


def test_a_border_lies_inside_the_bounds_and_over_sublayers(screen: Screen) -> None:
    inner = box("b", [-20, 40, 60, 40], "blue")
    got = screen.show(box("a", CARD, cornerRadius=30, borderWidth=8, borderColor=[0, 1, 0, 0.5], sublayers=[inner]))
    want = over(over(solid(), RED, rounded(CARD, 30)), BLUE, rounded([20, 70, 60, 40]))
    ring = rounded(CARD, 30) - rounded([48, 38, 144, 104], 22)
    assert_matches(got, over(want, GREEN, ring / 2), edges=CORNER)


def test_no_background_shows_outside_an_opaque_border(screen: Screen) -> None:
    got = screen.show(box("a", CARD, "red", cornerRadius=40, borderWidth=6, borderColor="blue"))
    assert got[rounded([43, 33, 154, 114], 37) == 0][:, 0].max() <= 2


@pytest.mark.parametrize("turn", [0, 0.3])
def test_nested_rounded_clips_intersect(screen: Screen, turn: float) -> None:
    frames = [[20, 20, 150, 120], [60, 50, 160, 120], [70, 10, 90, 160], [30, 60, 160, 70]]
    layer: Json = box("paint", [-200, -200, 700, 700], "white")
    want = 1
    for depth, frame in enumerate(frames):
        angle = turn * (depth == 0)
        clip = {"cornerRadius": 30, "masksToBounds": True, "transform.rotation.z": angle}
        layer = {"frame": frame, "bounds.origin": frame[:2], "sublayers": [layer], **clip}
        want = want * rounded(frame, 30, angle)
    assert_matches(screen.show(layer), white(want), edges=CORNER)


def test_a_mask_cuts_by_its_alpha_alone(screen: Screen) -> None:
    mask = box("mask", [20, 10, 100, 100], [0, 0, 1, 0.6], cornerRadius=50, sublayers=[box("m", [90, 0, 90, 20])])
    got = screen.show(box("a", CARD, "white", mask=mask))
    alpha = 1 - (1 - 0.6 * rounded([60, 40, 100, 100], 50)) * (1 - rounded([150, 40, 90, 20]))
    assert_matches(got, white(alpha * rounded(CARD)), edges=CURVED_EDGE)


def test_a_mask_animates(screen: Screen) -> None:
    screen.show(box("a", FULL, "white", mask=box("mask", [0, 0, 40, 40])))
    screen.set("mask", {"position": [220, 120]}, animation=linear())
    assert_matches(screen.look(after=0.5), white(rounded([100, 50, 40, 40])))


def test_a_gradient_mask_fades(screen: Screen) -> None:
    fade = {"type": "gradient", "frame": FULL, "colors": ["black", "transparent"]}
    assert_matches(screen.show(box("a", FULL, "white", mask=fade)), white(1 - Y / FULL[3]))


@pytest.mark.parametrize("grouped", [True, False])
def test_opacity_applies_to_the_group_or_to_each_part(screen: Screen, grouped: bool) -> None:
    first, second = [20, 20, 120, 100], [80, 60, 120, 100]
    parts = [box("a", first, "red"), box("b", second, "blue")]
    got = screen.show(box("back", FULL, "lime"), {"opacity": 0.6, "allowsGroupOpacity": grouped, "sublayers": parts})
    red = rounded(first) * (1 - rounded(second) * grouped)
    assert_matches(got, over(over(solid(GREEN), RED, red * 0.6), BLUE, rounded(second) * 0.6))


@pytest.mark.parametrize("effect", [{"opacity": 0.5}, {"opacity": 0.5, "shouldRasterize": True}])
def test_a_group_larger_than_any_texture_is_drawn(screen: Screen, effect: Json) -> None:
    parts = [box("a", [0, 0, 40000, 40000], "red"), box("b", [30000, 30000, 100, 100], "white")]
    got = screen.show({"frame": [-29950, -29950, 40000, 40000], "sublayers": parts, **effect})
    assert_matches(got, over(solid(RED), WHITE, rounded([50, 50, 100, 100])) / 2)


@pytest.mark.parametrize("as_group", [False, True])
@pytest.mark.parametrize("mode", ["normal", "add", "multiply", "screen"])
def test_blend_modes_follow_their_formulas(screen: Screen, mode: str, as_group: bool) -> None:
    below, above = np.array([0.8, 0.4, 0.2]), np.array([0.6, 0.2, 1.0])
    layer = box("a", CARD, [*above, 0.5], blendMode=mode)
    if as_group:
        parts = [box("hidden", [10, 10, 50, 50]), box("a", [0, 0, *CARD[2:]], list(above))]
        layer = {"frame": CARD, "opacity": 0.5, "blendMode": mode, "sublayers": parts}
    got = screen.show(box("back", FULL, list(below)), layer)
    mixed = {"normal": above, "add": below + above, "multiply": below * above, "screen": 1 - (1 - below) * (1 - above)}
    assert_matches(got, over(solid(below * 255), mixed[mode] * 255, rounded(CARD) / 2).clip(0, 255))


def test_a_rasterized_layer_looks_the_same_and_follows_its_sublayers(screen: Screen) -> None:
    dot = box("dot", [10, 10, 40, 40], "blue", cornerRadius=20)
    screen.show(box("a", CARD, shouldRasterize=True, sublayers=[dot]))
    screen.change("a", {"position.x": 130})
    got = screen.change("dot", {"backgroundColor": "white"})
    want = over(over(solid(), RED, rounded([50, 30, 160, 120])), WHITE, rounded([60, 40, 40, 40], 20))
    assert_matches(got, want, edges=CURVED_EDGE)

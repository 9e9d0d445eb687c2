"""The four values of maskMode, against the formulas of CSS masking."""

import numpy as np
import pytest
from harness import BLUE, RED, Json, box
from reference import CARD, CURVED_EDGE, FULL, Array, Screen, assert_matches, over, polygon, rounded, solid

MODES = ["alpha", "invertedAlpha", "luminance", "invertedLuminance"]
LUMINANCE = np.array([0.2125, 0.7154, 0.0721])
BEHIND = box("behind", FULL, "blue")


def shown_share(mode: str, premultiplied: Array, alpha: Array) -> Array:
    share = premultiplied @ LUMINANCE / 255 if "uminance" in mode else alpha
    return np.asarray(1 - share if mode.startswith("inverted") else share)


def masked_card(mode: str, premultiplied: Array, alpha: Array) -> Array:
    return over(solid(BLUE), RED, rounded(CARD) * shown_share(mode, premultiplied, alpha))


@pytest.mark.parametrize("mode", MODES)
def test_a_mask_of_translucent_parts_that_overlap(screen: Screen, mode: str) -> None:
    parts = [box("one", [-20, 10, 110, 60], [0, 1, 0, 0.6]), box("two", [50, 40, 70, 60], [1, 0.8, 0.2, 0.8])]
    got = screen.show(BEHIND, box("a", CARD, maskMode=mode, mask={"opacity": 0.75, "sublayers": parts}))
    one, two = rounded([20, 40, 110, 60]) * 0.6, rounded([90, 70, 70, 60]) * 0.8
    colors = over(over(solid(), (0, 255, 0), one), (255, 204, 51), two)
    assert_matches(got, masked_card(mode, colors * 0.75, (one + two - one * two) * 0.75), 3)


@pytest.mark.parametrize("mode", MODES)
def test_a_shape_as_a_mask_moves_and_leaves_no_trail(screen: Screen, mode: str) -> None:
    shape = {"id": "m", "type": "shape", "path": "M10 10L90 30L30 100z", "fillColor": "white"}
    screen.show(BEHIND, box("a", CARD, maskMode=mode, mask=shape))
    alpha = polygon([(110, 40), (190, 60), (130, 130)])
    assert_matches(
        screen.change("m", {"position.x": 60}), masked_card(mode, over(solid(), 255, alpha), alpha), 3, CURVED_EDGE
    )


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("mask", [{}, box("m", [500, 0, 9, 9], "white"), box("m", FULL, "white", hidden=True)])
def test_a_mask_that_draws_nothing_hides_all_or_nothing(screen: Screen, mode: str, mask: Json) -> None:
    got = screen.show(BEHIND, box("a", CARD, maskMode=mode, mask=mask))
    assert_matches(got, masked_card(mode, solid(), solid()[..., 0]))


def test_the_blend_mode_of_an_inverted_mask_does_not_paint_it(screen: Screen) -> None:
    mask = box("m", [0, 0, 80, 120], "white", blendMode="add")
    got = screen.show(BEHIND, box("a", CARD, maskMode="invertedAlpha", mask=mask))
    assert_matches(got, over(solid(BLUE), RED, rounded([120, 30, 80, 120])))


def test_changing_the_mode_redraws_what_the_mask_had_cut_off(screen: Screen) -> None:
    screen.show(BEHIND, box("a", CARD, mask=box("m", [0, 0, 40, 120], "white")))
    assert screen.call("visibility", id="a")["fraction"] == pytest.approx(0.25)
    got = screen.change("a", {"maskMode": "invertedAlpha"})
    assert_matches(got, over(solid(BLUE), RED, rounded([80, 30, 120, 120])))
    screen.change("m", {"hidden": True})
    assert screen.call("visibility", id="a")["fraction"] == 1

"""Shadows, blur and backdrop blur, against a Gaussian convolution."""

import numpy as np
import pytest
from harness import BLUE, RED, WHITE, Json, box, linear
from PIL import Image
from reference import (
    BLURRED,
    CORNER,
    CURVED_EDGE,
    FULL,
    Screen,
    assert_matches,
    blurred,
    over,
    polygon,
    rounded,
    solid,
    white,
)

TILE = [80, 60, 80, 60]
STRIPES = [box(f"stripe{x}", [x, 0, 20, 180], "white") for x in range(10, 220, 40)]
STRIPED = white(sum(rounded(stripe["frame"]) for stripe in STRIPES))


def glow(radius: float, offset: Json = (0, 0), opacity: float = 1) -> Json:
    return {"shadowColor": "white", "shadowOpacity": opacity, "shadowRadius": radius, "shadowOffset": offset}


@pytest.mark.parametrize(("radius", "corner"), [(1, 0), (4, 12), (12, 30), (40, 5)])
def test_a_shadow_is_a_gaussian_of_the_box(screen: Screen, radius: float, corner: float) -> None:
    got = screen.show(box("a", TILE, "blue", cornerRadius=corner, **glow(radius, [10, 6], 0.8)))
    shadow = blurred(rounded([90, 66, 80, 60], corner), radius) * 0.8
    assert_matches(got, over(white(shadow), BLUE, rounded(TILE, corner)), BLURRED, CURVED_EDGE)


def test_a_shadow_of_radius_zero_is_sharp(screen: Screen) -> None:
    got = screen.show(box("a", TILE, "blue", **glow(0, [10, 10])))
    assert_matches(got, over(white(rounded([90, 70, 80, 60])), BLUE, rounded(TILE)))


def test_a_shadow_turns_with_its_layer(screen: Screen) -> None:
    got = screen.show(box("a", TILE, "blue", transform="rotate(90deg) scale(1.5)", **glow(4, [10, 0])))
    shadow = blurred(rounded([75, 45, 90, 120]), 6)
    assert_matches(got, over(white(shadow), BLUE, rounded([75, 30, 90, 120])), BLURRED)


def test_a_shadow_is_cast_by_the_alpha_of_contents_and_sublayers(screen: Screen) -> None:
    image = Image.new("RGBA", (80, 60))
    image.paste((255, 0, 0, 128), (0, 0, 40, 60))
    screen.upload("half", image)
    got = screen.show({"frame": TILE, "contents": "half", "sublayers": [box("b", [70, 30, 40, 50])], **glow(5)})
    alpha = rounded([80, 60, 40, 60]) / 2 + rounded([150, 90, 40, 50])
    assert_matches(got, over(white(blurred(alpha, 5)), RED, alpha), BLURRED)


def test_what_is_off_screen_still_casts_its_shadow(screen: Screen) -> None:
    got = screen.show({"sublayers": [box("a", [-200, 60, 80, 60])], **glow(5, [280, 0])})
    assert_matches(got, white(blurred(rounded(TILE), 5)), BLURRED)


def test_a_shadow_path_replaces_the_alpha(screen: Screen) -> None:
    got = screen.show({"frame": TILE, "shadowPath": "M40 -30L100 70H-20z", **glow(6)})
    assert_matches(got, white(blurred(polygon([(120, 30), (180, 130), (60, 130)]), 6)), BLURRED)


def test_a_clip_keeps_the_shadow_and_a_mask_cuts_it(screen: Screen) -> None:
    want = over(white(blurred(rounded(TILE), 8)), BLUE, rounded(TILE))
    spill = [box("b", [-40, -40, 200, 200], "blue")]
    assert_matches(screen.show({"frame": TILE, "masksToBounds": True, "sublayers": spill, **glow(8)}), want, BLURRED)
    got = screen.show(box("a", TILE, "blue", mask=box("m", [-80, -60, 120, 180]), **glow(8)))
    assert_matches(got, want * rounded([0, 0, 120, 180])[..., None], BLURRED)


def test_a_shadow_does_not_show_through_its_faded_layer(screen: Screen) -> None:
    got = screen.show(box("a", TILE, "blue", opacity=0.5, **glow(6)))
    assert_matches(got, over(white(blurred(rounded(TILE), 6)), BLUE, rounded(TILE)) / 2, BLURRED)


@pytest.mark.parametrize("radius", [0.8, 3, 9, 30])
def test_a_blur_is_a_gaussian_with_no_dark_fringe(screen: Screen, radius: float) -> None:
    layer = box("a", TILE, "red", blurRadius=radius, sublayers=[box("b", [40, 0, 40, 60], "blue")])
    sharp = over(over(solid(WHITE), RED, rounded(TILE)), BLUE, rounded([120, 60, 40, 60]))
    assert_matches(screen.show(box("back", FULL, "white"), layer), blurred(sharp, radius), BLURRED)


def test_a_blur_animates(screen: Screen) -> None:
    screen.show(box("a", TILE, "white"))
    screen.set("a", {"blurRadius": 10}, animation=linear())
    assert_matches(screen.look(after=0.5), white(blurred(rounded(TILE), 5)), BLURRED)


@pytest.mark.parametrize("turn", [0, 0.4])
def test_a_backdrop_blur_frosts_what_is_behind_the_rounded_bounds(screen: Screen, turn: float) -> None:
    frame = [50, 50, 140, 80]
    glass = box("glass", frame, [0, 0, 1, 0.25], cornerRadius=24, backdropBlurRadius=7, transform=f"rotate({turn}rad)")
    frosted = blurred(STRIPED, 7) * 0.75 + np.array(BLUE) * 0.25
    assert_matches(screen.show(*STRIPES, glass), over(STRIPED, frosted, rounded(frame, 24, turn)), BLURRED, CORNER)


def test_a_backdrop_follows_what_moves_behind_it(screen: Screen) -> None:
    screen.show(box("a", [10, 10, 20, 20], "white"), {"frame": TILE, "backdropBlurRadius": 8})
    got = screen.change("a", {"frame": [55, 70, 20, 40]})
    behind = white(rounded([55, 70, 20, 40]))
    assert_matches(got, over(behind, blurred(behind, 8), rounded(TILE)), BLURRED)


def test_a_backdrop_blur_fades_with_its_layer(screen: Screen) -> None:
    got = screen.show(*STRIPES, box("glass", TILE, [0, 0, 1, 0.2], backdropBlurRadius=7, opacity=0.5))
    frosted = blurred(STRIPED, 7) * 0.8 + np.array(BLUE) * 0.2
    # The tint and the frost may each be faded alone, which differs by 0.05 of the frost's effect.
    assert_matches(got, over(STRIPED, frosted, rounded(TILE) / 2), BLURRED + 6)


def test_a_backdrop_does_not_darken_at_the_edge_of_the_screen(screen: Screen) -> None:
    assert_matches(screen.show(box("a", FULL, "white"), {"frame": FULL, "backdropBlurRadius": 20}), solid(WHITE))


@pytest.mark.parametrize("key", ["blurRadius", "backdropBlurRadius", "shadowRadius"])
def test_an_absurd_radius_is_bounded(screen: Screen, key: str) -> None:
    got = screen.show(box("a", TILE, "black", shadowOpacity=1, **{key: 1e9}), box("b", TILE, "white"))
    assert_matches(got, white(rounded(TILE)))

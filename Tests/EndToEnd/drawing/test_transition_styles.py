"""The transitions wipe, iris, curl and dissolve."""

import math

import numpy as np
import pytest
from harness import BLUE, GREEN, RED, Json, box, linear
from PIL import Image
from reference import (
    CARD,
    CORNER,
    CURVED_EDGE,
    FULL,
    Array,
    Screen,
    X,
    Y,
    assert_matches,
    over,
    polygon,
    rounded,
    solid,
)

STYLES = ["wipe", "iris", "curl", "dissolve"]
# Half of the blue behind shows through the new picture, and none of the old one may.
NEW = (0, 127.5, 127.5)


def transition(screen: Screen, style: str, **more: Json) -> Json:
    screen.upload("ramp", Image.linear_gradient("L"))
    return {
        "type": "transition",
        "style": style,
        **linear(),
        **({"image": "ramp"} if style == "dissolve" else {}),
        **more,
    }


def begin(screen: Screen, animation: Json, **more: Json) -> Array:
    """Changes a red card into a translucent green one. Returns how it looked before."""
    before = screen.show(box("behind", FULL, "blue"), box("a", CARD, **more))
    change = {"op": "set", "id": "a", "values": {"backgroundColor": [0, 1, 0, 0.5]}}
    screen.commit(change, {"op": "animate", "id": "a", "animation": animation}, animation=False)
    return before


def swapped(share: Array, card: Array) -> Array:
    return over(solid(BLUE), over(solid(RED), NEW, share), card)


@pytest.mark.parametrize(
    ("edge", "wiped"), [("left", X < 80), ("right", X > 160), ("top", Y < 60), ("bottom", Y > 120)]
)
def test_a_wipe_crosses_from_its_edge(screen: Screen, edge: str, wiped: Array) -> None:
    begin(screen, transition(screen, "wipe", **{"from": edge}))
    assert_matches(screen.look(after=0.25), swapped(wiped, rounded(CARD)))


def test_a_wipe_turns_with_its_layer(screen: Screen) -> None:
    begin(screen, transition(screen, "wipe"), transform="rotate(45deg)")
    share = polygon([(0, 210), (210, 0), (0, 0)])
    assert_matches(screen.look(after=0.5), swapped(share, rounded(CARD, turn=math.pi / 4)), edges=CORNER)


@pytest.mark.parametrize("progress", [0.25, 0.75])
def test_an_iris_opens_from_the_centre_to_the_corners(screen: Screen, progress: float) -> None:
    begin(screen, transition(screen, "iris"))
    radius = 100 * progress
    circle = rounded([120 - radius, 90 - radius, 2 * radius, 2 * radius], radius)
    assert_matches(screen.look(after=progress), swapped(circle, rounded(CARD)), edges=CURVED_EDGE)


@pytest.mark.parametrize("progress", [0.25, 0.75])
def test_the_dark_parts_of_a_dissolve_go_first(screen: Screen, progress: float) -> None:
    begin(screen, transition(screen, "dissolve"))
    share = (progress * 11 - 10 * (Y - 30) / 120).clip(0, 1)
    # The soft edge is a tenth of the image's range, so it magnifies the image's rounding ten times.
    assert_matches(screen.look(after=progress), swapped(share, rounded(CARD)), edges=12)


def test_a_dissolve_with_no_image_is_a_fade(screen: Screen) -> None:
    begin(screen, transition(screen, "dissolve", image=None))
    assert_matches(screen.look(after=0.25), swapped(np.full(X.shape, 0.25), rounded(CARD)))


@pytest.mark.parametrize(
    ("edge", "flat", "uncovered"),
    [("left", (195, 35), (45, 145)), ("right", (45, 35), (195, 145)), ("bottom", (45, 35), (195, 147))],
)
def test_a_curl_shows_the_back_of_the_page_and_casts_a_shadow(
    screen: Screen, edge: str, flat: Json, uncovered: Json
) -> None:
    begin(screen, transition(screen, "curl", **{"from": edge}))
    got = screen.look(after=0.4)
    assert tuple(got[flat[::-1]]) == RED and np.abs(got[uncovered[::-1]] - NEW).max() <= 2
    red, green, blue = got.transpose(2, 0, 1)
    paper = (green > 100) & (green == blue) & (red > green + 15)
    assert paper.sum() > 1000 and green[paper].max() - green[paper].min() > 50, "the back is paper, and shaded"
    in_shadow = (red == 0) & (np.abs(green - blue) <= 1) & (green < NEW[1] - 10)
    assert in_shadow.sum() > 200


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("turn", [0, 0.3])
def test_it_starts_on_the_old_picture_and_ends_on_the_new(screen: Screen, style: str, turn: float) -> None:
    before = begin(screen, transition(screen, style), **{"transform.rotation.z": turn, "cornerRadius": 12})
    assert_matches(screen.look(), before, edges=CURVED_EDGE)
    for _ in range(9):
        screen.advance(0.111)
    last = screen.look(after=0.0009)
    after = screen.look(after=1)
    assert_matches(after, over(solid(BLUE), NEW, rounded(CARD, 12, turn)), edges=CURVED_EDGE)
    assert_matches(last, after, edges=CURVED_EDGE)


@pytest.mark.parametrize("style", STYLES)
def test_a_layer_comes_and_goes_with_it(screen: Screen, style: str) -> None:
    actions = dict.fromkeys(["onOrderIn", "onOrderOut"], transition(screen, style))

    def green_shares() -> list[float]:
        return [(screen.look(after=0.33) == GREEN).all(2).sum() / (160 * 120) for _ in range(4)]

    screen.add(box("a", CARD, "lime", actions=actions))
    coming = green_shares()
    screen.commit({"op": "remove", "id": "a"})
    going = green_shares()
    assert coming[0] < coming[1] < coming[2] <= coming[3] == 1 and 1 > going[0] > going[1] >= going[2] >= going[3] == 0

import math

import numpy as np
import pytest
from harness import RED, WHITE, Json, box, linear
from reference import CARD, CORNER, CURVED_EDGE, FULL, Screen, X, Y, assert_matches, over, rounded, solid, white


@pytest.mark.parametrize(
    ("kind", "start", "end", "place"),
    [
        ("axial", [0.5, 0], [0.5, 1], Y / 180),
        ("axial", [0.25, 0.25], [0.75, 0.75], X / 240 + Y / 180 - 0.5),
        ("radial", [0.5, 0.5], [1, 0.75], np.hypot((X - 120) / 120, (Y - 90) / 45)),
    ],
)
def test_gradients_follow_their_geometry(screen: Screen, kind: str, start: Json, end: Json, place: np.ndarray) -> None:
    layer = {"type": "gradient", "frame": FULL, "gradientType": kind, "startPoint": start, "endPoint": end}
    got = screen.show({**layer, "colors": ["red", "lime", "blue"], "locations": [0.1, 0.4, 1]})
    want = np.dstack([np.interp(place, [0.1, 0.4, 1], channel) for channel in np.eye(3) * 255])
    # Dither adds one level, and a ramp that is a texture cuts the kink at a stop by one more.
    assert_matches(got, want, within=4)


def test_a_conic_gradient_turns_clockwise_from_its_ray(screen: Screen) -> None:
    layer = {"type": "gradient", "frame": [30, 0, 180, 180], "gradientType": "conic", "colors": ["black", "white"]}
    got = screen.show({**layer, "startPoint": [0.5, 0.5], "endPoint": [0.5, 0]})
    want = white(np.arctan2(X - 120, 90 - Y) / math.tau % 1 * rounded([30, 0, 180, 180]))
    assert_matches(got, want, within=3, edges=CORNER)


def test_a_gradient_has_any_number_of_stops_and_hard_ones(screen: Screen) -> None:
    colors = [color for band in range(12) for color in ["white" if band % 2 else "black"] * 2]
    locations = [(stop + 1) // 2 / 12 for stop in range(24)]
    layer = {"type": "gradient", "frame": FULL, "startPoint": [0, 0], "endPoint": [1, 0]}
    assert_matches(screen.show({**layer, "colors": colors, "locations": locations}), white(X // 20 % 2), edges=CORNER)


def test_a_gradient_fades_out_without_darkening_and_has_round_corners(screen: Screen) -> None:
    fade = {"type": "gradient", "frame": CARD, "colors": ["red", "transparent"], "cornerRadius": 30}
    got = screen.show(box("back", FULL, "white"), {**fade, "masksToBounds": True})
    assert_matches(got, over(solid(WHITE), RED, (150 - Y) / 120 * rounded(CARD, 30)), within=3, edges=CURVED_EDGE)


def test_a_shallow_gradient_is_dithered(screen: Screen) -> None:
    got = screen.show({"type": "gradient", "frame": FULL, "colors": ["#202020", "#242424"]})
    bands = got[:176, :, 0].reshape(22, -1).mean(1)
    # Undithered, a band of eight rows would be off by up to 0.4 of a level.
    assert np.abs(bands - (32 + 4 * (np.arange(22) * 8 + 4) / 180)).max() < 0.15


def test_gradient_colours_and_stops_animate(screen: Screen) -> None:
    screen.show({"id": "g", "type": "gradient", "frame": FULL, "colors": ["black", "red"], "locations": [0, 1]})
    screen.set("g", {"colors": ["black", "blue"], "locations": [0.5, 1]}, animation=linear())
    want = over(solid(), (127.5, 0, 127.5), ((Y / 180 - 0.25) / 0.75).clip(0, 1))
    assert_matches(screen.look(after=0.5), want, within=3)

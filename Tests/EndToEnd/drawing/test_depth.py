"""Perspective, transform layers and replicators."""

import math

import numpy as np
import pytest
from harness import BLUE, GREEN, RED, Json, box, linear
from PIL import Image
from reference import CARD, CORNER, FULL, Array, Screen, X, Y, assert_matches, over, polygon, rounded, solid, white

DISTANCE = 300


def stage(*planes: Json, **more: Json) -> Json:
    return {
        "type": "transform",
        "frame": FULL,
        "sublayerTransform": f"perspective({DISTANCE})",
        "sublayers": planes,
        **more,
    }


def turned(degrees: float, frame: Json = CARD) -> Array:
    """A rectangle turned about the vertical through the middle of the screen, in perspective."""
    x, y, width, height = frame
    points = []
    for across, down in [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]:
        nearness = DISTANCE / (DISTANCE + (across - 120) * math.sin(math.radians(degrees)))
        points.append((120 + (across - 120) * math.cos(math.radians(degrees)) * nearness, 90 + (down - 90) * nearness))
    return polygon(points)


LEFT_HALF: dict[str, Json] = {
    "sublayer": {"sublayers": [box("b", [0, 0, 80, 120], "white")]},
    "image": {"contents": "left"},
    "shape": {"type": "shape", "path": "M0 0h80v120h-80z", "fillColor": "white"},
    "gradient": {
        "type": "gradient",
        "colors": ["white", "black"],
        "locations": [0.5, 0.5],
        "startPoint": [0, 1],
        "endPoint": [1, 1],
    },
    "mask": {"backgroundColor": "white", "mask": box("m", [-50, -50, 130, 300])},
    "clip": {"masksToBounds": True, "sublayers": [box("b", [-50, -50, 130, 300], "white")]},
    "raster": {"shouldRasterize": True, "sublayers": [box("b", [0, 0, 80, 120], "white")]},
    "shadow": {"shadowPath": "M0 3h80v120h-80z", "shadowOpacity": 1, "shadowColor": "white", "shadowRadius": 0},
}


@pytest.mark.parametrize("kind", LEFT_HALF)
def test_everything_is_drawn_in_perspective(screen: Screen, kind: str) -> None:
    screen.upload("left", Image.fromarray(np.uint8(np.indices((120, 160))[1] < 80) * 255))
    got = screen.show(stage({"frame": CARD, "transform": "rotateY(50deg)", **LEFT_HALF[kind]}))
    assert_matches(got, white(turned(50, [40, 30, 80, 120])), edges=CORNER)


@pytest.mark.parametrize("alpha", [1, 0.6])
def test_crossing_planes_are_each_in_front_on_one_side(screen: Screen, alpha: float) -> None:
    red = box("a", CARD, [1, 0, 0, alpha], transform="rotateY(40deg)")
    blue = box("b", CARD, [0, 0, 1, alpha], transform="rotateY(-40deg)")
    reds, blues = turned(40) * alpha, turned(-40) * alpha
    red_in_front, blue_in_front = (
        over(over(solid(), BLUE, blues), RED, reds),
        over(over(solid(), RED, reds), BLUE, blues),
    )
    assert_matches(screen.show(stage(red, blue)), over(blue_in_front, red_in_front, X < 120), edges=CORNER)


def test_three_planes_that_overlap_in_a_cycle_agree_with_a_ray_caster(screen: Screen) -> None:
    planes, depths, alphas = [], [], []
    for index, color in enumerate(["red", "lime", "blue"]):
        turn = index * math.tau / 3 + 0.1
        transform = f"rotate({turn}rad) translateY(30) rotateY(30deg)"
        planes.append(box(color, [30, 75, 180, 30], color, opacity=0.7, transform=transform))
        depths.append(-((X - 120) * math.cos(turn) + (Y - 90) * math.sin(turn)))
        length = 180 * math.cos(math.radians(30))
        alphas.append(
            0.7 * rounded([120 - 30 * math.sin(turn) - length / 2, 75 + 30 * math.cos(turn), length, 30], turn=turn)
        )
    want = solid()
    for nearer in np.argsort(depths, 0):
        want = over(want, np.array([RED, GREEN, BLUE])[nearer], np.choose(nearer, alphas))
    assert_matches(screen.show(stage(*planes, sublayerTransform="none")), want, edges=CORNER)


def test_a_transform_layer_keeps_depth_and_a_plain_layer_flattens_it(screen: Screen) -> None:
    for kind, shift in [("transform", 20), ("layer", 0)]:
        raised = box("a", [80, 60, 80, 60], "white", zPosition=40)
        got = screen.show({"type": kind, "frame": FULL, "transform": "rotateY(30deg)", "sublayers": [raised]})
        width = 80 * math.cos(math.radians(30))
        assert_matches(got, white(rounded([120 + shift - width / 2, 60, width, 60])), edges=CORNER)


def test_a_transform_layer_draws_nothing_and_fades_each_sublayer(screen: Screen) -> None:
    parts = [box("a", CARD, "red"), box("b", CARD, "blue")]
    got = screen.show(stage(*parts, backgroundColor="white", opacity=0.5, blurRadius=5))
    assert_matches(got, over(over(solid(), RED, rounded(CARD) / 2), BLUE, rounded(CARD) / 2))


def test_a_one_sided_layer_hides_with_its_sublayers(screen: Screen) -> None:
    back = box("a", CARD, doubleSided=False, transform="rotateY(140deg)", sublayers=[box("b")])
    assert_matches(screen.show(stage(back)), solid())


def test_a_plane_that_passes_the_eye_is_cut_there(screen: Screen) -> None:
    floor = box("a", [-9880, -1880, 20000, 4000], "white", transform="rotateX(90deg)")
    horizon = 90 + 30 * DISTANCE / (DISTANCE + 2000)
    assert_matches(screen.show(stage(floor)), white(rounded([0, horizon, 240, 180])), edges=CORNER)


def replicator(*sublayers: Json, **more: Json) -> Json:
    return {"id": "r", "type": "replicator", "frame": FULL, "sublayers": sublayers, **more}


def test_copies_are_transformed_about_the_anchor_and_recoloured(screen: Screen) -> None:
    offsets = {"instanceColor": [1, 1, 0.5], "instanceGreenOffset": -0.2, "instanceAlphaOffset": -0.1}
    dot = box("dot", [170, 80, 20, 20], "white", cornerRadius=10)
    got = screen.show(replicator(dot, instanceCount=5, instanceTransform="rotate(72deg)", **offsets))
    want = solid()
    for copy in range(5):
        place = [110 + 60 * math.cos(copy * math.tau / 5), 80 + 60 * math.sin(copy * math.tau / 5), 20, 20]
        want = over(want, (255, 255 - 51 * copy, 127.5), rounded(place, 10) * (1 - 0.1 * copy))
    assert_matches(got, want, edges=CORNER)


def test_each_copy_runs_later(screen: Screen) -> None:
    slide = {"keyPath": "position.x", "from": 10, "to": 210, **linear()}
    dot = box("dot", color="white", animations={"slide": slide})
    screen.show(replicator(dot, instanceCount=4, instanceDelay=0.2, instanceTransform="translateY(40)"))
    assert_matches(
        screen.look(after=0.7), white(sum(rounded([140 - 40 * copy, 40 * copy, 20, 20]) for copy in range(4)))
    )


def test_replicators_nest_and_their_transform_animates(screen: Screen) -> None:
    row = replicator(box("dot", color="white"), id="row", instanceCount=3, instanceTransform="translateX(50)")
    screen.show(replicator(row, instanceCount=2, instanceTransform="translateY(40)"))
    screen.set("r", {"instanceTransform": "translateY(80)"}, animation=linear())
    assert_matches(screen.look(after=0.5), white(sum(rounded([x, y, 20, 20]) for x in (0, 50, 100) for y in (0, 60))))


@pytest.mark.parametrize(("preserves", "front"), [(True, (255, 255, 255)), (False, (255, 0, 255))])
def test_copies_keep_their_depth_only_when_asked(screen: Screen, preserves: bool, front: Json) -> None:
    copies = {"instanceCount": 2, "instanceTransform": "translateZ(-10)", "instanceGreenOffset": -1}
    got = screen.show(replicator(box("a", CARD, "white"), preservesDepth=preserves, **copies))
    assert_matches(got, over(solid(), front, rounded(CARD)))

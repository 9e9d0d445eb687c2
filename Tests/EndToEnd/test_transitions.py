"""The five transition styles, pixel by pixel. A 100-point square at (100, 100) goes from red to blue in a second."""

import pytest
from harness import BLACK, BLUE, GREEN, RED, box, linear, pixels

pytestmark = pytest.mark.usefixtures("renderer")

FRAME = (100, 100, 100, 100)
MARK = {"frame": [40, 0, 20, 10], "backgroundColor": "lime"}

# From the right, after 0.25 s: the look at some x along the middle. None is the background.
LOOKS = {
    "push": {70: None, 80: "old", 170: "old", 180: "new", 270: "new", 280: None},
    "moveIn": {95: None, 105: "old", 170: "old", 180: "new", 270: "new", 280: None},
    "reveal": {70: None, 80: "old", 170: "old", 180: "new", 195: "new", 205: None},
    # Turned by 45 degrees, it reaches 41 points to the near side and 31 to the far one.
    "flip": {105: None, 122: "old", 178: "old", 195: None},
}


def transition(style, edge="right"):
    return {"type": "transition", "style": style, "from": edge, **linear()}


def row(looks, old, new):
    return {(x, 150): {"old": old, "new": new, None: BLACK}[look] for x, look in looks.items()}


def turn_blue(daemon, animation, way="animate"):
    daemon.add(box("a", FRAME, sublayers=[MARK], actions={"backgroundColor": animation} if way == "action" else {}))
    change = {"op": "set", "id": "a", "values": {"backgroundColor": "blue"}}
    if way == "animate":
        daemon.commit(change, {"op": "animate", "id": "a", "animation": animation}, animation=False)
    else:
        daemon.commit(change, animation=animation if way == "commit" else None)


@pytest.mark.parametrize("way", ["animate", "action", "commit"])
@pytest.mark.parametrize("style", [*LOOKS, "fade"])
def test_a_transition_goes_from_the_old_look_to_the_new(daemon, style, way):
    before = {(105, 150): RED, (195, 150): RED, (150, 105): GREEN}
    turn_blue(daemon, transition(style), way)
    pixels(daemon.picture(), before)
    daemon.advance(0.25)
    faded = {(150, 150): (191, 0, 64), (150, 105): GREEN, (205, 150): BLACK}
    pixels(daemon.picture(), faded if style == "fade" else row(LOOKS[style], RED, BLUE))
    daemon.advance(1)
    pixels(daemon.picture(), {(x, 150): BLUE if 100 < x < 200 else BLACK for x in range(5, 400, 10)})


@pytest.mark.parametrize(("edge", "dx", "dy"), [("left", -1, 0), ("right", 1, 0), ("top", 0, -1), ("bottom", 0, 1)])
def test_both_looks_move_with_their_sublayers_from_the_named_edge(daemon, edge, dx, dy):
    turn_blue(daemon, transition("push", edge))
    daemon.advance(0.5)
    wanted = {}
    for side, color in [(50, BLUE), (-50, RED)]:
        wanted |= {(150 + side * dx, 150 + side * dy): color, (150 + side * dx, 105 + side * dy): GREEN}
    pixels(daemon.picture(), wanted)


def test_a_flip_shows_the_new_look_unmirrored_in_its_second_half(daemon):
    daemon.add(box("a", FRAME))
    half = {"op": "add", "parent": "a", "layer": box("half", (0, 0, 50, 100), "blue")}
    daemon.commit(half, {"op": "animate", "id": "a", "animation": transition("flip")})
    daemon.advance(0.75)
    pixels(daemon.picture(), {(105, 150): BLACK, (130, 150): BLUE, (170, 150): RED, (195, 150): BLACK})


@pytest.mark.parametrize(
    ("style", "colors"),
    [
        ("fade", {150: (0, 0, 64)}),
        ("push", {170: BLACK, 180: BLUE, 270: BLUE}),
        ("moveIn", {170: BLACK, 180: BLUE, 270: BLUE}),
        ("reveal", {95: BLACK, 105: BLUE, 195: BLUE}),
        ("flip", {150: BLACK}),
    ],
)
def test_on_order_in_has_only_a_new_look(daemon, style, colors):
    daemon.add(box("a", FRAME, "blue", actions={"onOrderIn": transition(style)}))
    daemon.advance(0.25)
    pixels(daemon.picture(), {(x, 150): color for x, color in colors.items()})
    daemon.advance(1)
    pixels(daemon.picture(), {(105, 150): BLUE, (195, 150): BLUE, (205, 150): BLACK})


@pytest.mark.parametrize(
    ("style", "colors"),
    [
        ("fade", {150: (191, 0, 0)}),
        ("push", {80: RED, 170: RED, 180: BLACK}),
        ("moveIn", {95: BLACK, 105: RED, 195: RED}),
        ("reveal", {80: RED, 170: RED, 180: BLACK}),
        ("flip", {105: BLACK, 150: RED, 195: BLACK}),
    ],
)
def test_on_order_out_has_only_an_old_look(daemon, style, colors):
    daemon.add(box("a", FRAME, actions={"onOrderOut": transition(style)}))
    daemon.commit({"op": "remove", "id": "a"})
    daemon.advance(0.25)
    pixels(daemon.picture(), {(x, 150): color for x, color in colors.items()})
    daemon.advance(1)
    assert daemon.picture().getbbox() is None


def test_a_parent_that_masks_clips_the_transition(daemon):
    daemon.add({"frame": FRAME, "masksToBounds": True, "sublayers": [box("a", (0, 0, 100, 100))]})
    daemon.set("a", {"backgroundColor": "blue"}, animation=transition("push"))
    daemon.advance(0.5)
    pixels(daemon.picture(), {(95, 150): BLACK, (105, 150): RED, (195, 150): BLUE, (205, 150): BLACK})


def test_an_interrupted_transition_does_not_jump(daemon):
    turn_blue(daemon, transition("push"))
    daemon.advance(0.25)
    daemon.set("a", {"backgroundColor": "white"}, animation=transition("fade"))
    pixels(daemon.picture(), row(LOOKS["push"], RED, BLUE))


def test_an_animator_scrubs_a_transition(daemon):
    daemon.add(box("a", FRAME))
    daemon.set("a", {"backgroundColor": "blue"}, animation=transition("push"), name="page", paused=True)
    for fraction in (0.9, 0.25):
        daemon.commit({"op": "control", "name": "page", "fraction": fraction})
    pixels(daemon.picture(), row(LOOKS["push"], RED, BLUE))


def test_hidden_fades_when_it_is_set(daemon):
    daemon.add(box("a", FRAME))
    daemon.set("a", {"hidden": True}, animation=linear())
    daemon.advance(0.25)
    pixels(daemon.picture(), {(150, 150): (191, 0, 0)})

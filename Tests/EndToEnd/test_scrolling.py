"""Insets, snapping, indicators, directional lock, sticky sublayers, zoom and reveal."""

import pytest
from fingers import Finger
from harness import BLACK, BLUE, GREEN, RED, WHITE, Daemon, box, linear, near, pixels


def scroll(name="s", size=(400, 2000), frame=(0, 0, 400, 300), **more):
    return {"id": name, "type": "scroll", "frame": frame, "contentSize": size, **more}


def offset(daemon, name="s"):
    return daemon.shown(name, "contentOffset")


def scroll_to(daemon, x, y):
    daemon.set("s", {"contentOffset": [x, y]}, animation=False)


def spread(daemon, centre, start, end):
    """Two fingers that have moved from `start` to `end` points on either side of the centre, and are still down."""
    x, y = centre
    left, right = Finger(daemon, x - start, y), Finger(daemon, x + start, y, slot=1)
    for _ in range(5):
        left.move((start - end) / 5, 0, 0.01)
        right.move((end - start) / 5, 0, 0.01)
    return left.rest(), right


def test_insets_move_both_ends(daemon):
    daemon.add(scroll(contentInset={"top": 64, "bottom": 20}))
    assert offset(daemon) == [0, -64]
    Finger(daemon, 200, 50).move(0, 200).lift()
    daemon.advance(3)
    assert offset(daemon) == [0, -64]
    daemon.set("s", {"contentInset": {"top": 100, "bottom": 20}}, animation=linear())
    daemon.advance(0.5)
    assert offset(daemon) == [0, -82]
    scroll_to(daemon, 0, 1e9)
    assert offset(daemon) == [0, 1720]
    daemon.set("s", {"contentInset": 0})
    daemon.advance(3)
    assert offset(daemon) == [0, 1700]


def test_an_offset_of_zero_under_an_inset_is_saved(tmp_path):
    with Daemon("--state", tmp_path) as daemon:
        daemon.add(scroll(contentInset={"top": 64}))
        scroll_to(daemon, 0, 0)
    with Daemon("--state", tmp_path) as daemon:
        assert offset(daemon) == [0, 0]


def test_an_offset_past_the_end_animates_to_the_end(daemon):
    daemon.add(scroll(contentOffset=[-5, -50]))
    assert offset(daemon) == [0, 0]
    daemon.call("subscribe", events=["completed"])
    daemon.set("s", {"contentOffset.y": 1e6}, animation=linear())
    daemon.advance(0.5)
    assert offset(daemon) == [0, 850] and daemon.model("s", "contentOffset") == [0, 1700]
    daemon.advance(1)
    assert [event["finished"] for event in daemon.events("completed")] == [True]


@pytest.mark.parametrize("lasting, end", [({}, 0), ({"updatesModel": True}, 1700)])
def test_an_explicit_animation_is_reported_and_ends_inside(daemon, lasting, end):
    daemon.add(scroll())
    daemon.call("subscribe", events=["scroll"])
    animation = {"keyPath": "contentOffset.y", "from": 0, "to": 1800, **linear(), **lasting}
    daemon.commit({"op": "animate", "id": "s", "animation": animation})
    for seconds in (0.5, 1, 3):
        daemon.advance(seconds)
    reports = [(event["contentOffset"][1], event["state"]) for event in daemon.events("scroll")]
    assert (900, "decelerating") in reports and reports[-1] == (end, "idle")


@pytest.mark.parametrize("stroke, seconds", [(-30, 1), (-45, 1), (-100, 0.3), (-173, 0.2), (-250, 0.05), (90, 0.1)])
def test_the_content_rests_on_a_multiple_of_the_snap_interval(daemon, stroke, seconds):
    free = scroll("free", (200, 9000), (200, 0, 200, 300), contentOffset=[0, 1120])
    daemon.add(scroll("s", (200, 9000), (0, 0, 200, 300), snapInterval=56, contentOffset=[0, 1130]), free)
    assert offset(daemon) == [0, 1120]
    for x in (100, 300):
        Finger(daemon, x, 200).move(0, stroke, seconds).lift()
    daemon.advance(8)
    near(offset(daemon)[1], 56 * round(offset(daemon, "free")[1] / 56))


def test_indicators_show_while_the_content_moves(daemon):
    daemon.add(scroll(size=(400, 1200), indicatorColor="white", sublayers=[box("paper", [0, 0, 400, 1200], "blue")]))
    pixels(daemon.picture(), {(395, 40): BLUE})
    finger = Finger(daemon, 200, 290).move(0, -460).rest(2)
    # Half way down, the bar is in the middle, and a quarter as long as its track.
    pixels(
        daemon.picture(), {(395, 110): BLUE, (395, 118): WHITE, (395, 182): WHITE, (395, 190): BLUE, (200, 295): BLUE}
    )
    assert daemon.call("hitTest", point=[395, 150])["id"] == "paper"
    finger.lift()
    daemon.advance(0.425)
    pixels(daemon.picture(), {(395, 150): (128, 128, 255)})
    daemon.advance(1)
    pixels(daemon.picture(), {(395, 150): BLUE})
    assert daemon.call("dump", id="s")["layer"]["sublayers"][0]["id"] == "paper" and daemon.call("stats")["layers"] == 3


def test_a_directional_lock_keeps_a_drag_to_its_first_axis(daemon):
    daemon.add(scroll(size=(2000, 2000), directionalLock=True))
    Finger(daemon, 300, 250).move(-5, -50).move(-200, -50).lift()
    daemon.advance(5)
    assert offset(daemon)[0] == 0 and offset(daemon)[1] > 90


@pytest.mark.parametrize("is_locked", [False, True])
def test_a_directional_lock_leaves_a_drag_across_it_alone(daemon, is_locked):
    daemon.add(scroll(directionalLock=is_locked))
    Finger(daemon, 300, 250).move(-50, 0).move(0, -100).rest().lift()
    assert offset(daemon) == [0, 0 if is_locked else 100]


def test_a_sticky_sublayer_stays_until_the_next_pushes_it_out(daemon):
    first = box("first", [0, 0, 400, 40], "red", sticky=True, gestures=["tap"], pressed={"opacity": 1})
    second = box("second", [0, 500, 400, 40], "lime", sticky=True)
    daemon.add(scroll(contentInset={"top": 10}, sublayers=[first, second, box("paper", [0, 0, 400, 2000], "blue")]))
    scroll_to(daemon, 0, 200)
    pixels(daemon.picture(), {(9, 5): BLUE, (9, 15): RED, (9, 45): RED, (9, 55): BLUE})
    assert daemon.model("first", "position") == [200, 20]
    daemon.call("subscribe", events=["gesture", "scroll"])
    Finger(daemon, 100, 30).rest().lift()
    daemon.advance(1)
    assert [event["point"] for event in daemon.events("gesture")] == [[100, 20]] and daemon.events("scroll") == []
    scroll_to(daemon, 0, 470)
    pixels(daemon.picture(), {(9, 25): RED, (9, 35): GREEN, (9, 75): BLUE})
    scroll_to(daemon, 0, 1000)
    pixels(daemon.picture(), {(9, 5): BLUE, (9, 15): GREEN})
    daemon.commit({"op": "remove", "id": "second"})
    pixels(daemon.picture(), {(9, 15): RED})
    daemon.set("first", {"sticky": False})
    pixels(daemon.picture(), {(9, 15): BLUE})


@pytest.fixture
def plan(daemon):
    pump = box("pump", [90, 90, 20, 20], gestures=["tap"])
    daemon.add(scroll(size=(400, 300), maximumZoomScale=3, sublayers=[pump]))
    daemon.call("subscribe", events=["gesture", "scroll"])
    return daemon


def test_a_pinch_zooms_about_the_fingers(plan):
    # One finger lands on the button, and the other beside it.
    for finger in spread(plan, (120, 100), 20, 40):
        finger.lift()
    plan.advance(3)
    near([plan.model("s", "zoomScale"), *offset(plan)], [2, 120, 100])
    pixels(plan.picture(), {(62, 82): RED, (98, 118): RED, (58, 100): BLACK, (102, 100): BLACK})
    last = plan.events("scroll")[-1]
    assert (last["zoomScale"], last["state"]) == (2, "idle") and plan.events("gesture") == []
    Finger(plan, 62, 82).lift()
    near(plan.events("gesture")[0]["point"], [1, 1])


@pytest.mark.parametrize("start, end, limit, rest", [(20, 100, 3, [400, 300]), (100, 30, 1, [0, 0])])
def test_the_zoom_springs_back_from_past_its_limits(plan, start, end, limit, rest):
    fingers = spread(plan, (200, 150), start, end)
    assert min(limit, end / start) < plan.shown("s", "zoomScale") < max(limit, end / start)
    for finger in fingers:
        finger.lift()
    plan.advance(3)
    near([plan.shown("s", "zoomScale"), *offset(plan)], [limit, *rest])


def test_a_zoom_scale_that_is_set_animates_about_the_middle(plan):
    plan.set("s", {"zoomScale": 9}, animation=linear())
    plan.advance(0.5)
    near([plan.shown("s", "zoomScale"), *offset(plan)], [2, 200, 150])
    pixels(plan.picture(), {(18, 68): RED, (22, 50): BLACK})


def test_new_limits_bring_the_zoom_scale_within_them(plan):
    plan.set("s", {"zoomScale": 3}, animation=False)
    plan.set("s", {"maximumZoomScale": 2}, animation=linear())
    plan.advance(0.5)
    near([plan.model("s", "zoomScale"), plan.shown("s", "zoomScale"), *offset(plan)], [2, 2.5, 300, 225])


def test_an_animation_that_is_held_past_a_zoom_limit_springs_back(plan):
    plan.commit({"op": "animate", "id": "s", "animation": {**linear(), "keyPath": "zoomScale", "to": 9}})
    plan.advance(0.5)
    plan.commit({"op": "stop", "id": "s", "hold": True})
    plan.advance(3)
    near([plan.model("s", "zoomScale"), plan.shown("s", "zoomScale")], [3, 3])


def test_reveal_scrolls_as_little_as_it_must(daemon):
    inner = scroll("inner", (1000, 100), (0, 900, 400, 100), sublayers=[box("far", [700, 0, 50, 50])])
    heading = box("heading", [0, 0, 400, 30], sticky=True)
    daemon.add(scroll(contentInset={"bottom": 20}, sublayers=[heading, box("near", [0, 400, 50, 50]), inner]))
    daemon.commit({"op": "reveal", "id": "far", "animation": linear()})
    daemon.advance(0.5)
    assert (offset(daemon), offset(daemon, "inner")) == ([0, 335], [175, 0])
    for name, y in [("far", 670), ("near", 370), ("near", 370)]:
        daemon.commit({"op": "reveal", "id": name})
        daemon.advance(1)
        assert offset(daemon) == [0, y]

"""Gestures, pressed values, dragging and scrolling, through the touch method."""

import math

import pytest
from fingers import Finger
from harness import BLUE, RED, Daemon, box, eventually, linear, near, pixels


@pytest.fixture
def panel(daemon):
    daemon.call("subscribe", events=["gesture", "touch", "scroll"])
    return daemon


def pad(*gestures, **more):
    return box("pad", [100, 100, 200, 150], gestures=gestures, **more)


def story(daemon):
    """The gestures so far as words, without repeats."""
    return list(
        dict.fromkeys(f"{event['id']} {event['gesture']} {event['state']}" for event in daemon.events("gesture"))
    )


def scroll(name="list", size=(400, 2000), frame=(0, 0, 400, 300), **more):
    return {"id": name, "type": "scroll", "frame": frame, "contentSize": size, **more}


def offset(daemon, name="list"):
    return daemon.shown(name, "contentOffset")


def test_a_tap_goes_to_the_frontmost_layer_that_listens(panel):
    cover = box("cover", [0, 0, 400, 300])
    panel.add(
        pad("tap", sublayers=[box("label", [0, 0, 50, 50])]), cover, box("shield", [200, 0, 200, 300], gestures=[])
    )
    for x in (110, 250, 50):
        Finger(panel, x, 120).lift()
    (tap,) = panel.events("gesture")
    assert (tap["scene"], tap["id"], tap["gesture"], tap["state"], tap["point"]) == (
        "main",
        "pad",
        "tap",
        "ended",
        [10, 20],
    )


def test_a_touch_crosses_scenes_and_design_sizes(panel):
    panel.add(pad("tap"))
    overlay = {"designSize": [800, 600], "sublayers": [box("close", [200, 200, 100, 100], gestures=["tap"])]}
    panel.commit({"op": "apply", "layer": overlay}, scene="overlay")
    panel.call("subscribe", events=["gesture"], scene="*")
    for x in (110, 250):
        Finger(panel, x, 120).lift()
    taps = [(tap["scene"], tap["id"], tap["point"]) for tap in panel.events("gesture")]
    assert taps == [("overlay", "close", [20, 40]), ("main", "pad", [150, 20])]


def test_a_touch_hits_what_is_shown_through_3d(panel):
    slide = {"keyPath": "position.x", "from": 0, "to": 400, "duration": 1}
    card = box("card", [0, 100, 100, 100], gestures=["tap"], transform="rotateY(60deg)", animations={"slide": slide})
    panel.add(card)
    panel.advance(0.5)
    for x in (50, 230, 220):
        Finger(panel, x, 150).lift()
    (tap,) = panel.events("gesture")
    near(tap["point"], [90, 50])


def test_a_touch_is_in_pixels_of_the_upright_picture():
    with Daemon("--rotation", "90", config="[output HEADLESS-1]\nscale = 2\n") as daemon:
        daemon.call("subscribe", events=["gesture"])
        daemon.add(box("a", [100, 150, 50, 50], gestures=["tap"]))
        pixels(daemon.picture(), {(220, 340): RED})
        Finger(daemon, 220, 340).lift()
        assert daemon.events("gesture")[0]["point"] == [10, 20]


def test_raw_touches_are_reported_for_each_finger(panel):
    panel.add(pad("touch"))
    first, second = Finger(panel, 110, 110), Finger(panel, 150, 150, slot=3)
    first.move(-50, 0, 0.01).lift()
    second.send("cancel")
    assert [(event["phase"], event["slot"], event["point"]) for event in panel.events("touch")] == [
        ("down", 0, [10, 10]),
        ("down", 3, [50, 50]),
        ("move", 0, [-40, 10]),
        ("up", 0, [-40, 10]),
        ("cancel", 3, [50, 50]),
    ]


def test_tap_double_tap_and_long_press_exclude_each_other(panel):
    panel.add(pad("tap", "doubleTap", "longPress"))
    for pause in (0.1, 1, 1):
        Finger(panel, 150, 150).rest(0.05).lift()
        panel.advance(pause)
    Finger(panel, 150, 150).rest(2).lift()
    panel.advance(1)
    events = panel.events("gesture")
    assert [(event["gesture"], event["state"]) for event in events] == [
        ("doubleTap", "ended"),
        ("tap", "ended"),
        ("longPress", "began"),
        ("longPress", "ended"),
    ]
    near([event["time"] for event in events], [0.2, 1.55, 2.75, 4.25])


def test_a_long_press_fires_on_the_real_clock_with_nothing_moving(live):
    live.call("subscribe", events=["gesture"])
    live.add(pad("longPress"))
    Finger(live, 150, 150)
    assert live.read()["params"]["gesture"] == "longPress"


def test_a_pan_is_measured_in_the_parent_and_may_end_as_a_swipe(panel):
    panel.add({"frame": [0, 0, 400, 300], "transform": "scale(2)", "sublayers": [pad("tap", "pan", "swipe")]})
    Finger(panel, 300, 150).move(-200, 0, 0.2).lift()
    *_, pan, swipe = events = panel.events("gesture")
    assert [event["state"] for event in events] == ["began", *["changed"] * 19, "ended", "ended"]
    near([*pan["translation"], *pan["velocity"], *pan["point"]], [-100, 0, -500, 0, 50, 50])
    assert (swipe["gesture"], swipe["direction"]) == ("swipe", "left")


def test_two_fingers_pinch_and_rotate(panel):
    panel.add(pad("tap", "pinch", "rotate"))
    thumb, index = Finger(panel, 150, 150), Finger(panel, 200, 150, slot=1)
    index.move(-50, 100).lift()
    thumb.lift()
    ends = {event["gesture"]: event for event in panel.events("gesture") if event["state"] == "ended"}
    assert set(ends) == {"pinch", "rotate"}
    near([ends["pinch"]["scale"], ends["rotate"]["rotation"]], [2, math.pi / 2])


@pytest.mark.parametrize(
    "op",
    [
        {"op": "remove", "id": "pad"},
        {"op": "set", "id": "pad", "values": {"hidden": True}},
        {"op": "set", "id": "holder", "values": {"hidden": True}},
    ],
)
def test_hiding_or_removing_the_target_cancels_the_touch(panel, op):
    panel.add({"id": "holder", "sublayers": [pad("pan", "swipe")]})
    finger = Finger(panel, 150, 150).move(20, 0)
    panel.commit(op)
    assert story(panel) == ["pad pan began", "pad pan changed", "pad pan cancelled"]
    finger.move(100, 0).lift()
    assert story(panel) == []


def test_stray_phases_are_harmless_and_bad_params_are_refused(panel):
    panel.add(pad("tap"))
    for phase in ("move", "up", "cancel", "down", "down", "up", "up"):
        panel.call("touch", phase=phase, point=[150, 150])
    assert len(panel.events("gesture")) == 1
    for params, path in [
        ({"phase": "press", "point": [0, 0]}, "phase"),
        ({"phase": "down"}, "point"),
        ({"phase": "down", "point": [0, 0], "slot": -1}, "slot"),
        ({"phase": "down", "point": [0, 0], "output": "VGA-9"}, "output"),
    ]:
        assert panel.refusal("touch", **params).path == path


def test_pressed_values_show_in_the_next_frame_and_leave_the_model_alone(panel):
    panel.add(pad(pressed={"backgroundColor": "blue"}))
    finger = Finger(panel, 150, 150)
    panel.call("advance", frames=1)
    assert panel.picture().getpixel((150, 150))[2] > 40
    assert panel.model("pad", "backgroundColor") == [1, 0, 0, 1]
    panel.set("pad", {"backgroundColor": "lime"})
    finger.rest(1)
    pixels(panel.picture(), {(150, 150): BLUE})
    finger.lift()
    panel.advance(1)
    assert panel.shown("pad", "backgroundColor") == [0, 1, 0, 1]


def test_a_button_lets_go_while_the_finger_is_off_it(panel):
    panel.add(pad("tap", pressed={"opacity": 0.5}))
    finger = Finger(panel, 150, 150).move(-120, 0).rest(1)
    assert panel.shown("pad", "opacity") == 1
    finger.move(120, 0).rest(1)
    assert panel.shown("pad", "opacity") == 0.5


@pytest.mark.parametrize("others", [(), ("longPress",), ("touch",), ("swipe",), ("doubleTap",)])
@pytest.mark.parametrize(
    "strokes, taps", [([14], 1), ([140], 1), ([-120, 120], 1), ([-120], 0)], ids=["near", "far", "back", "off"]
)
def test_a_button_fires_exactly_if_it_shows_pressed_when_the_finger_lifts(panel, others, strokes, taps):
    panel.add(pad("tap", *others, pressed={"opacity": 0.5}))
    finger = Finger(panel, 150, 150)
    for stroke in strokes:
        finger.move(stroke, 0)
    finger.rest(1)
    assert panel.shown("pad", "opacity") == (0.5 if taps else 1)
    finger.lift()
    panel.advance(1)
    assert story(panel) == ["pad tap ended"] * taps


@pytest.mark.parametrize("slide, gesture", [(0, "tap"), (60, "pinch")])
def test_a_second_finger_costs_a_pressed_button_its_tap_only_by_making_a_gesture(panel, slide, gesture):
    panel.add(pad("tap", "pinch", pressed={"opacity": 0.5}))
    finger = Finger(panel, 150, 150)
    Finger(panel, 200, 150, slot=1).move(slide, 0).lift()
    finger.lift()
    assert {event["gesture"] for event in panel.events("gesture")} == {gesture}


@pytest.mark.parametrize("place", [{"frame": [100, 100, 40, 40]}, {"bounds": [0, 0, 40, 40], "position": [120, 120]}])
@pytest.mark.parametrize("animation", [True, False])
def test_apply_leaves_a_held_layer_under_the_finger(panel, place, animation):
    def describe(opacity):
        knob = {"id": "knob", "draggable": {"axis": "x"}, "opacity": opacity, **place}
        panel.commit({"op": "apply", "layer": {"sublayers": [knob]}}, animation=animation)
        panel.advance(1)

    describe(1)
    finger = Finger(panel, 120, 120).move(180, 0)
    describe(0.5)
    assert (panel.shown("knob", "position"), panel.shown("knob", "opacity")) == ([300, 120], 0.5)
    finger.lift()
    panel.advance(1)
    assert panel.call("dump")["layer"]["sublayers"][0]["position"] == [300, 120]
    describe(0.5)
    assert panel.shown("knob", "position") == [120, 120]


def test_apply_leaves_a_dragged_list_under_the_finger(panel):
    panel.add(scroll())
    finger = Finger(panel, 200, 280).move(0, -110)
    panel.commit({"op": "apply", "id": "list", "layer": scroll(contentOffset=[0, 500])})
    finger.rest(1)
    near(offset(panel), [0, 100])


def test_a_dragged_layer_is_under_the_finger_with_no_time_passing(panel):
    panel.add(box("knob", [100, 100, 40, 40], draggable=True))
    Finger(panel, 105, 110)
    panel.call("touch", phase="move", point=[108, 114])
    near(panel.shown("knob", "position"), [123, 124])
    panel.call("touch", phase="up", point=[205, 160])
    panel.advance(1)
    near(panel.model("knob", "position"), [220, 170])
    pixels(panel.picture(), {(220, 170): RED})


def test_a_drag_keeps_to_its_axis_and_limits_in_a_turned_parent(panel):
    knob = box("knob", [180, 130, 40, 40], draggable={"axis": "x", "limits": [150, 260]})
    panel.add({"frame": [0, 0, 400, 300], "transform": "rotate(90deg)", "sublayers": [knob]})
    finger = Finger(panel, 200, 150).move(30, 40)
    near(panel.shown("knob", "position"), [240, 150])
    finger.move(0, 100)
    near(panel.shown("knob", "position"), [260, 150])
    finger.move(0, -160).lift()
    near(panel.shown("knob", "position"), [180, 150])


def test_a_dynamic_item_is_caught_carried_and_thrown(panel):
    ball = box("ball", [80, 30, 40, 40], draggable=True)
    panel.add(
        {"frame": [0, 0, 400, 300], "sublayers": [ball], "behaviors": {"g": {"type": "gravity", "items": ["ball"]}}}
    )
    panel.advance(0.3)
    x, y = panel.shown("ball", "position")
    finger = Finger(panel, x, y).rest(1)
    near(panel.shown("ball", "position"), [x, y], 0.01)
    finger.move(90, -30, 0.15).lift()
    near(panel.shown("ball", "velocity"), [600, -200], 0.01)
    panel.advance(0.5)
    near(panel.shown("ball", "velocity"), [600, 300], 10)
    near(panel.shown("ball", "position"), [x + 390, y - 5], 10)


@pytest.mark.parametrize("frame", [[100, 50, 200, 200], [190, 140, 110, 20]])
def test_a_pinned_item_turns_with_the_finger_and_spins_on(panel, frame):
    axle = {"type": "attachment", "kind": "pin", "item": "dial", "anchor": [200, 150]}
    panel.add({"sublayers": [box("dial", frame, draggable=True)], "behaviors": {"axle": axle}})
    finger = Finger(panel, 280, 150).move(-80, 80).move(-80, -80).move(0, -40).rest(0.5)
    near(panel.shown("dial", "transform.rotation.z"), math.pi + math.atan(0.5), 0.01)
    finger.move(0, 40, 0.2).lift()
    panel.advance(0.5)
    near(panel.shown("dial", "angularVelocity"), -200 / 80, 0.05)


def test_a_scroll_follows_after_the_slop_and_coasts(panel):
    panel.add(scroll(sublayers=[box("row", [0, 500, 400, 20])]))
    finger = Finger(panel, 200, 280).move(0, -9)
    assert offset(panel) == [0, 0]
    finger.move(0, -150, 0.2)
    near(offset(panel), [0, 149], 0.01)
    finger.lift()
    panel.advance(4)
    near(panel.model("list", "contentOffset"), [0, 149 + 369.6], 0.1)
    pixels(panel.picture(), {(200, 0): RED, (200, 2): (0, 0, 0)})
    events = panel.events("scroll")
    assert list(dict.fromkeys(event["state"] for event in events)) == ["dragging", "decelerating", "idle"]
    assert events[-1]["contentOffset"] == offset(panel)


@pytest.mark.parametrize(("bounces", "shown"), [(True, -55 * 300 / 355), (False, 0)])
def test_the_rubber_band_stretches_and_returns(panel, bounces, shown):
    panel.add(scroll(bounces=bounces))
    Finger(panel, 200, 50).move(0, 110).rest().lift()
    near(offset(panel), [0, shown])
    panel.advance(0.2)
    near(offset(panel), [0, shown * 3.2 * math.exp(-2.2)])
    panel.advance(2)
    assert offset(panel) == [0, 0]


@pytest.mark.parametrize(("distance", "pause", "page"), [(60, 0, 400), (60, 0.2, 0), (250, 0.2, 400)])
def test_paging(panel, distance, pause, page):
    panel.add(scroll(size=[1600, 300], pagingEnabled=True))
    Finger(panel, 350, 150).move(-distance, 0).rest(pause).lift()
    panel.advance(2)
    assert offset(panel) == [page, 0]


def test_the_scroll_mode_locks_an_axis(panel):
    panel.add(scroll(size=[2000, 2000], scrollMode="horizontally"))
    Finger(panel, 350, 250).move(-80, -60)
    near(offset(panel), [72, 0])


def test_a_scroll_takes_over_from_a_button(panel):
    panel.add(scroll(sublayers=[pad("tap", "touch", pressed={"opacity": 0.5})]))
    Finger(panel, 150, 200).rest().lift()
    assert story(panel) == ["pad tap ended"]
    finger = Finger(panel, 150, 200).rest(0.3)
    assert panel.shown("pad", "opacity") == 0.5
    finger.move(0, -60).rest(1)
    assert panel.shown("pad", "opacity") == 1
    finger.lift()
    near(offset(panel), [0, 50])
    assert story(panel) == []
    assert panel.events("touch")[-1]["phase"] == "cancel"


@pytest.mark.parametrize(
    ("hold", "stroke", "position", "scrolled"),
    [(0, (60, 0), [260, 175], 0), (0, (0, -60), [200, 175], 50), (0.6, (0, -60), [200, 115], 0)],
)
def test_a_draggable_in_a_list_moves_across_it_or_after_a_hold(panel, hold, stroke, position, scrolled):
    panel.add(scroll(sublayers=[pad(draggable=True)]))
    Finger(panel, 150, 200).rest(hold).move(*stroke)
    near([*panel.shown("pad", "position"), *offset(panel)], [*position, 0, scrolled])


def test_a_finger_catches_a_fling_and_taps_nothing(panel):
    panel.add(scroll(sublayers=[box("rows", [0, 0, 400, 2000], gestures=["tap"])]))
    Finger(panel, 200, 280).move(0, -150).lift()
    panel.advance(0.2)
    caught = offset(panel)
    Finger(panel, 200, 150).rest().lift()
    panel.advance(2)
    assert caught[1] > 300 and offset(panel) == caught
    assert story(panel) == []
    assert panel.events("scroll")[-1]["state"] == "idle"


def test_a_set_stops_a_fling(panel):
    panel.add(scroll())
    Finger(panel, 200, 280).move(0, -150).lift()
    panel.advance(0.1)
    panel.set("list", {"contentOffset": [0, 40]})
    panel.advance(3)
    assert offset(panel) == [0, 40]


@pytest.mark.parametrize("height", [600, 4000])
def test_a_fling_heeds_content_that_changes_size(panel, height):
    panel.add(scroll(size=[400, 700]))
    Finger(panel, 200, 280).move(0, -150).lift()
    panel.advance(0.05)
    panel.set("list", {"contentSize": [400, height]})
    panel.advance(4)
    near(offset(panel), [0, min(height - 300, 140 + 1490 / 2.002)], 0.1)


@pytest.mark.parametrize(
    "op, end",
    [
        ({"op": "set", "id": "list", "values": {"contentSize": [400, 500]}}, 200),
        ({"op": "set", "id": "list", "values": {"contentSize.height": 100}}, 0),
        ({"op": "set", "id": "list", "values": {"contentSize": None}}, 0),
        ({"op": "apply", "id": "list", "layer": scroll(size=[400, 500])}, 200),
        ({"op": "set", "id": "list", "values": {"frame": [0, 0, 400, 900]}}, 1100),
        ({"op": "set", "id": "root", "values": {"designSize": [400, 900]}}, 1100),
        ({"op": "set", "id": "list", "values": {"contentSize": [400, 1900]}}, 1500),
    ],
)
def test_a_list_never_stays_past_its_end(panel, op, end):
    panel.add(scroll(contentOffset=[0, 1500], autoresizingMask=["heightSizable"]))
    panel.commit(op)
    panel.advance(3)
    assert offset(panel) == panel.model("list", "contentOffset") == [0, end]
    last = [(event["contentOffset"], event["state"]) for event in panel.events("scroll")][-1:]
    assert last == ([] if end == 1500 else [([0, end], "idle")])


def test_a_list_that_shrinks_under_a_finger_returns_when_it_lifts(panel):
    panel.add(scroll(contentOffset=[0, 1500]))
    finger = Finger(panel, 200, 280).move(0, -50)
    panel.set("list", {"contentSize": [400, 100]})
    finger.rest().lift()
    panel.advance(3)
    assert offset(panel) == [0, 0]


@pytest.mark.parametrize("animation", [False, linear()])
@pytest.mark.parametrize(
    "op",
    [
        {"op": "set", "id": "list", "values": {"contentOffset": [0, 300]}},
        {"op": "set", "id": "list", "values": {"bounds.origin.y": 300}},
        {"op": "apply", "id": "list", "layer": scroll(contentOffset=[0, 300])},
    ],
)
def test_an_offset_that_a_client_sets_is_reported(panel, op, animation):
    panel.add(scroll())
    panel.commit(op, animation=animation)
    reports = []
    for _ in range(3):
        panel.advance(0.5)
        reports += [(event["contentOffset"][1], event["state"]) for event in panel.events("scroll")]
    assert reports[-2:] == ([(150, "decelerating")] if animation else []) + [(300, "idle")]


def test_a_tap_does_not_stop_the_animation_of_an_offset(panel):
    panel.add(scroll())
    panel.set("list", {"contentOffset": [0, 300]}, animation=linear())
    Finger(panel, 200, 150).rest().lift()
    panel.advance(2)
    assert offset(panel) == panel.events("scroll")[-1]["contentOffset"] == [0, 300]


def test_nested_scrolls_share_by_direction(panel):
    panel.add(scroll(sublayers=[scroll("shelf", [2000, 200], [0, 100, 400, 200])]))
    Finger(panel, 300, 200).move(-110, 0).move(0, -50).rest().lift()
    near([*offset(panel, "shelf"), *offset(panel)], [100, 0, 0, 0])
    Finger(panel, 300, 200).move(0, -60).move(-50, 0).rest().lift()
    near([*offset(panel, "shelf"), *offset(panel)], [100, 0, 0, 50])


def test_an_inner_scroll_at_its_end_leaves_the_pan_to_the_outer(panel):
    panel.add(scroll(sublayers=[scroll("inner", [400, 250], [0, 100, 400, 200])]))
    for _ in range(2):
        Finger(panel, 200, 250).move(0, -60).rest().lift()
    near([offset(panel, "inner")[1], offset(panel)[1]], [50, 50])


def test_the_frame_after_a_touch_logs_its_latency():
    with Daemon("--log-frames", "all", clock="real") as daemon:
        daemon.add(pad(pressed={"opacity": 0.5}), wait="presented")
        Finger(daemon, 150, 150)
        (frame,) = eventually(lambda: [frame for frame in daemon.log("frame") if "inputMs" in frame])
        assert frame["inputMs"] >= frame["renderMs"] > 0 and frame["damagePixels"] > 0

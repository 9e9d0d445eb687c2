"""Gestures with settings, ancestors that take a touch over, stops, and which layers take touches at all."""

import pytest
from fingers import Finger
from harness import BLUE, RED, box, near, pixels

SWIPE_BACK = {"axis": "x", "limits": [200, 600], "stops": [200, 600], "includesSublayers": True}


@pytest.fixture
def panel(daemon):
    daemon.call("subscribe", events=["gesture", "touch", "settled"])
    return daemon


def pad(*gestures, **more):
    return box("pad", [100, 100, 200, 150], gestures=gestures, **more)


def page(*sublayers, **more):
    return box("page", [0, 0, 400, 300], "gray", sublayers=sublayers, **more)


def story(daemon):
    """The gestures so far as words, without their changes."""
    events = [event for event in daemon.events("gesture") if event["state"] != "changed"]
    return [f"{event['id']} {event['gesture']} {event['state']}" for event in events]


def tap(daemon, count=1, x=150, y=150):
    for _ in range(count):
        Finger(daemon, x, y).rest(0.05).lift()
        daemon.advance(0.1)


@pytest.mark.parametrize(("count", "taps"), [(1, [None]), (2, [None, None]), (3, [3]), (4, [3, None])])
def test_taps_are_counted(panel, count, taps):
    panel.add(pad("tap", {"type": "tap", "taps": 3}))
    tap(panel, count)
    panel.advance(1)
    assert [event.get("taps") for event in panel.events("gesture")] == taps


def test_fingers_are_counted(panel):
    panel.add(pad({"type": "tap", "fingers": 2}, {"type": "pan", "fingers": 2}))
    tap(panel)
    Finger(panel, 150, 150).move(50, 0).lift()
    assert story(panel) == []
    for distance in (0, 40):
        fingers = [Finger(panel, 150, 150), Finger(panel, 200, 150, slot=1)]
        for finger in fingers:
            finger.move(0, distance).rest(0)
        for finger in fingers:
            finger.lift()
    assert story(panel) == ["pad tap ended", "pad pan began", "pad pan ended"]


def test_a_long_press_has_its_own_duration_and_movement(panel):
    panel.add(pad("longPress", {"type": "longPress", "duration": "2s", "movement": 30}))
    finger = Finger(panel, 150, 150).move(20, 0).rest(1.8)
    assert story(panel) == []
    finger.rest(0.2).lift()
    assert [(event["state"], event["duration"]) for event in panel.events("gesture")] == [("began", 2), ("ended", 2)]


@pytest.mark.parametrize(
    ("settings", "start", "stroke", "pans"),
    [
        ({"axis": "x"}, (200, 150), (40, 5), True),
        ({"axis": "x"}, (200, 150), (5, 40), False),
        ({"movement": 50}, (200, 150), (40, 0), False),
        ({"movement": 2}, (200, 150), (3, 0), True),
        ({"edge": "left"}, (119, 150), (40, 0), True),
        ({"edge": "left"}, (121, 150), (40, 0), False),
        ({"edge": "left"}, (110, 150), (0, 40), False),
        ({"edge": "bottom"}, (200, 240), (0, -40), True),
    ],
)
def test_a_pan_heeds_its_settings(panel, settings, start, stroke, pans):
    panel.add(pad({"type": "pan", **settings}))
    Finger(panel, *start).move(*stroke).lift()
    assert story(panel) == ["pad pan began", "pad pan ended"] * pans


def test_an_ancestor_takes_a_pan_and_the_button_is_cancelled(panel):
    button = pad("tap", "touch", pressed={"backgroundColor": "blue"})
    panel.add(page(button, gestures=[{"type": "pan", "includesSublayers": True}]))
    tap(panel)
    assert story(panel) == ["pad tap ended"]
    finger = Finger(panel, 150, 150).rest()
    pixels(panel.picture(), {(150, 150): BLUE})
    finger.move(60, 0).rest(0.5)
    pixels(panel.picture(), {(150, 150): RED})
    finger.lift()
    events = panel.events("gesture")
    assert {(event["id"], event["gesture"]) for event in events} == {("page", "pan")}
    near(events[-1]["translation"], [60, 0])
    assert panel.events("touch")[-1]["phase"] == "cancel"


@pytest.mark.parametrize(("stroke", "knob", "left"), [((80, 0), 280, 200), ((0, 80), 200, 230)])
def test_a_slider_keeps_the_movement_that_it_claims(panel, stroke, knob, left):
    slider = pad(draggable={"axis": "x"})
    panel.add(page(slider, draggable={"includesSublayers": True}) | {"position": [200, 150]})
    Finger(panel, 150, 150).move(*stroke).lift()
    near(panel.shown("pad", "position.x"), knob, 1e-3)
    near(panel.shown("page", "position"), [200, 150] if left == 200 else [200, left], 1e-3)


def test_a_list_scrolls_inside_a_page_that_swipes_back(panel):
    rows = {"id": "list", "type": "scroll", "frame": [0, 0, 400, 300], "contentSize": [400, 900]}
    panel.add(page(rows | {"sublayers": [pad("tap")]}, draggable=SWIPE_BACK))
    Finger(panel, 150, 200).move(0, -60).rest().lift()
    assert (panel.shown("list", "contentOffset"), panel.shown("page", "position.x")) == (pytest.approx([0, 50]), 200)
    Finger(panel, 150, 150).move(220, 0).rest().lift()
    panel.advance(2)
    assert (panel.shown("list", "contentOffset"), panel.shown("page", "position.x")) == (pytest.approx([0, 50]), 600)
    assert story(panel) == []


def test_a_page_that_takes_one_finger_takes_the_others_too(panel):
    panel.add(page(pad("tap"), box("other", [0, 0, 99, 99], gestures=["tap"]), draggable=SWIPE_BACK))
    early, first = Finger(panel, 50, 50, slot=1), Finger(panel, 150, 150).move(20, 0)
    Finger(panel, 50, 50, slot=2).lift()
    early.lift()
    first.rest().lift()
    assert story(panel) == [] and panel.shown("page", "position.x") == 220


def test_a_sheet_follows_only_when_its_list_is_at_its_top(panel):
    rows = {"id": "list", "type": "scroll", "frame": [0, 0, 400, 300], "contentSize": [400, 900]}
    panel.add(page(rows | {"contentOffset": [0, 40]}, draggable={"axis": "y", "includesSublayers": True}))
    for offset, y in [(0, 150), (0, 200)]:
        Finger(panel, 200, 100).move(0, 50).rest().lift()
        panel.advance(2)
        near([panel.shown("list", "contentOffset.y"), panel.shown("page", "position.y")], [offset, y], 1e-3)


def test_an_ancestor_counts_the_taps_on_a_button_and_takes_the_last(panel):
    panel.add(page(pad("tap"), gestures=[{"type": "tap", "taps": 3, "includesSublayers": True}]))
    tap(panel, 3)
    assert story(panel) == ["pad tap ended", "pad tap ended", "page tap ended"]


@pytest.mark.parametrize(("own", "winner"), [("tap", "page"), ("longPress", "pad")])
def test_an_ancestor_takes_a_long_press_unless_the_sublayer_has_one(panel, own, winner):
    panel.add(page(pad(own), gestures=[{"type": "longPress", "includesSublayers": True}]))
    Finger(panel, 150, 150).rest(1).lift()
    assert story(panel) == [f"{winner} longPress began", f"{winner} longPress ended"]


def test_an_ancestor_takes_a_swipe_and_a_pinch_across_two_buttons(panel):
    buttons = [box(name, [x, 0, 200, 300], gestures=["tap"], pressed={}) for name, x in (("a", 0), ("b", 200))]
    panel.add(page(*buttons, gestures=[{"type": name, "includesSublayers": True} for name in ("swipe", "pinch")]))
    Finger(panel, 50, 150).move(100, 0).lift()
    assert story(panel) == ["page swipe ended"]
    first, second = Finger(panel, 150, 150), Finger(panel, 250, 150, slot=1)
    second.move(100, 0).lift()
    first.lift()
    events = panel.events("gesture")
    assert {(event["id"], event["gesture"]) for event in events} == {("page", "pinch")}
    near(events[-1]["scale"], 2)


@pytest.mark.parametrize(("distance", "rest", "stop"), [(150, 0.2, 200), (250, 0.2, 600), (60, 0, 600)])
def test_a_layer_springs_to_the_stop_nearest_to_where_its_fling_would_end(panel, distance, rest, stop):
    panel.add(page(draggable=SWIPE_BACK))
    Finger(panel, 30, 150).move(distance, 0).rest(rest).lift()
    panel.advance(0.01)
    if not rest:
        near(panel.shown("page", "position.x"), 200 + distance + 6, 2.5)  # It leaves at the finger's 600 pt/s.
    assert panel.events("settled") == []
    panel.advance(2)
    assert [(event["id"], event["position"]) for event in panel.events("settled")] == [("page", [stop, 150])]
    assert panel.call("dump", id="page")["layer"]["position"] == [stop, 150]


def test_a_switch_toggles_by_a_tap_or_by_enter_and_still_slides(panel):
    switch = {"axis": "x", "limits": [50, 150], "stops": [50, 150], "toggles": True}
    panel.add(box("knob", [30, 30, 40, 40], draggable=switch, focusable=True))
    for act, stop in [
        (lambda: Finger(panel, 50, 50).lift(), 150),
        (lambda: panel.call("key", name="KEY_ENTER"), 50),
        (lambda: Finger(panel, 50, 50).move(30, 0).rest().lift(), 50),
        (lambda: Finger(panel, 50, 50).move(70, 0).rest().lift(), 150),
    ]:
        act()
        panel.advance(2)
        assert [event["position"] for event in panel.events("settled")] == [[stop, 50]]


def test_a_finger_catches_a_layer_on_its_way_and_a_client_overrules_it(panel):
    panel.add(page(draggable=SWIPE_BACK))
    Finger(panel, 30, 150).move(150, 0).rest().lift()
    panel.advance(0.1)
    finger, caught = Finger(panel, 300, 150), panel.shown("page", "position.x")
    finger.rest(1)
    assert 200 < caught == panel.shown("page", "position.x")
    finger.lift()
    panel.advance(0.05)
    assert panel.shown("page", "position.x") < caught
    panel.set("page", {"position.x": 500})
    panel.advance(2)
    assert panel.shown("page", "position.x") == 500 and panel.events("settled") == []


def test_a_drag_from_an_edge_reports_its_position_within_the_limits(panel):
    panel.add(page(pad("tap"), gestures=["pan"], draggable=SWIPE_BACK | {"edge": "left", "limits": [200, 260]}))
    Finger(panel, 150, 150).move(100, 0).rest().lift()
    assert panel.shown("page", "position.x") == 200 and story(panel) == []
    Finger(panel, 10, 150).move(100, 0).rest().lift()
    last = panel.events("gesture")[-1]
    near(last["translation"] + last["position"], [100, 0, 260, 150])


@pytest.mark.parametrize(("is_exclusive", "y", "offset"), [(True, 115, 0), (False, 175, 50)])
def test_an_exclusive_layer_keeps_its_touch_from_a_list(panel, is_exclusive, y, offset):
    handle = pad(draggable={"axis": "y", "exclusive": is_exclusive})
    panel.add(page(handle, type="scroll", contentSize=[400, 900]))
    Finger(panel, 150, 200).move(0, -60).rest().lift()
    near([panel.shown("pad", "position.y"), panel.shown("page", "contentOffset.y")], [y, offset], 1e-3)


def test_a_subtree_without_interaction_lets_touches_through(panel):
    panel.add(box("behind", [0, 0, 400, 300], gestures=["tap"]), page(pad("pan")))
    finger = Finger(panel, 150, 150).move(30, 0)
    panel.set("page", {"userInteractionEnabled": False})
    finger.lift()
    tap(panel)
    assert story(panel) == ["pad pan began", "pad pan cancelled", "behind tap ended"]


def test_a_hit_path_takes_the_place_of_the_bounds(panel):
    panel.add(pad("tap", hitPath="M-50 0H200L-50 150Z"))
    for x, y in [(60, 110), (290, 240), (150, 150)]:
        tap(panel, x=x, y=y)
    assert [event["point"] for event in panel.events("gesture")] == [[-40, 10], [50, 50]]


def test_settings_are_dumped_as_they_were_given(daemon):
    rules = ["tap", {"type": "pan", "fingers": 2, "movement": 5, "axis": "y", "edge": "top", "includesSublayers": True}]
    daemon.add(pad(*rules, {"type": "tap"}, draggable=SWIPE_BACK, sendsKey={"name": "KEY_ESC"}))
    layer = daemon.call("dump", id="pad")["layer"]
    assert (layer["gestures"], layer["draggable"], layer["sendsKey"]) == (rules, SWIPE_BACK, {"name": "KEY_ESC"})


@pytest.mark.parametrize(
    ("values", "path"),
    [
        ({"gestures": [{"taps": 2}]}, "gestures[0].type"),
        ({"gestures": ["tap", {"type": "pan", "taps": 2}]}, "gestures[1].taps"),
        ({"gestures": [{"type": "tap", "taps": 0}]}, "gestures[0].taps"),
        ({"gestures": [{"type": "pinch", "fingers": 1}]}, "gestures[0].fingers"),
        ({"gestures": [{"type": "pan", "edge": "middle"}]}, "gestures[0].edge"),
        ({"draggable": {"stops": [1, 2]}}, "draggable.stops"),
        ({"hitPath": "M0 0" + "h1" * 5000}, "hitPath"),
        ({"sendsKey": {"name": "KEY_ENTRE"}}, "sendsKey.name"),
        ({"sendsKey": {}}, "sendsKey"),
        ({"focused": {"string": "a"}, "type": "text"}, "focused.string"),
    ],
)
def test_bad_settings_are_refused_with_their_path(daemon, values, path):
    assert daemon.refusal("commit", ops=[{"op": "add", "layer": values}]).path == f"ops[0].layer.{path}"

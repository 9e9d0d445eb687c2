"""Keymaps, key repeat and the focus, through the key method."""

import subprocess
from pathlib import Path

import pytest
from fingers import Finger, press
from harness import BLUE, GREEN, LAMINAD, RED, Daemon, box, eventually, pixels
from programs import laminactl


@pytest.fixture
def panel(daemon):
    daemon.call("subscribe", events=["key", "focus", "gesture"], scene="*")
    return daemon


def button(name, x=0, y=0, **more):
    looks = {"focused": {"backgroundColor": "lime"}, "pressed": {"backgroundColor": "blue"}}
    return box(name, [x, y, 80, 40], focusable=True, gestures=["tap"], **looks) | more


def visited(daemon):
    return [event["id"] for event in daemon.events("focus")]


def typed(daemon):
    return "".join(event.get("text", "") for event in daemon.events("key"))


@pytest.mark.parametrize(
    ("layout", "keys", "text"),
    [
        ("us", "Y LEFTSHIFT+2 LEFTCTRL+C ENTER CAPSLOCK A", "y@A"),
        ("de", "Y LEFTSHIFT+2 RIGHTALT+Q EQUAL E", 'z"@é'),
        ("de(nodeadkeys)", "EQUAL E", "´e"),
        ("il", "A", "ש"),
    ],
)
def test_the_layout_gives_keys_their_text(layout, keys, text):
    with Daemon("--keyboard-layout", layout) as daemon:
        daemon.call("subscribe", events=["key"])
        press(daemon, keys)
        assert typed(daemon) == text


def test_an_unknown_layout_is_refused_and_an_unknown_variant_is_logged():
    result = subprocess.run([LAMINAD, "--keyboard-layout", "klingon"], capture_output=True, text=True, check=False)
    assert result.returncode != 0 and 'unknown keyboard layout "klingon"' in result.stderr
    with Daemon("--keyboard-layout", "de(klingon)") as daemon:
        daemon.call("subscribe", events=["key"])
        press(daemon, "Y")
        assert typed(daemon) == "y"
        assert "de(klingon)" in eventually(lambda: daemon.log("input"))[0]["message"]


def test_a_reload_changes_the_layout(panel):
    press(panel, "Y")
    panel.config.write_text("[daemon]\nkeyboard-layout = de\n")
    panel.process.send_signal(1)
    eventually(lambda: panel.log("reload"))
    press(panel, "Y")
    assert typed(panel) == "yz"


def test_a_held_key_repeats_until_it_lifts_or_its_client_goes(panel):
    panel.call("key", name="KEY_LEFTSHIFT", down=True)
    panel.advance(1)
    panel.call("key", name="KEY_A", down=True)
    panel.advance(0.6)
    panel.call("key", name="KEY_A", down=False)
    panel.advance(1)
    events = [(round(each["time"], 2), each["down"], each["repeat"], each.get("text")) for each in panel.events("key")]
    repeats = [(time, True, True, "A") for time in (1.5, 1.54, 1.58)]
    assert events == [(0, True, False, None), (1, True, False, "A"), *repeats, (1.6, False, False, None)]

    other = panel.connect()
    other.call("key", name="KEY_B", down=True)
    panel.advance(1e9)
    assert 1 < len(typed(panel)) <= 101
    other.close()
    eventually(lambda: panel.call("stats")["clients"] == 1)
    panel.advance(1)
    assert typed(panel) == ""


@pytest.mark.parametrize(
    ("params", "path"),
    [
        ({}, ""),
        ({"name": "ENTER"}, "name"),
        ({"name": "KEY_A", "text": "a"}, "text"),
        ({"text": "a", "down": True}, "down"),
        ({"text": "a" * 20_000}, "text"),
        ({"text": "\t" * 100}, "text"),
    ],
)
def test_bad_keys_are_refused(daemon, params, path):
    assert daemon.refusal("key", **params).path == path


def test_tab_goes_round_the_layers_that_can_be_used(panel):
    cover = box("cover", [200, 200, 200, 100], gestures=[])
    panel.add(
        button("a", zPosition=1),
        button("hidden", hidden=True),
        {"userInteractionEnabled": False, "sublayers": [button("disabled")]},
        button("away", x=400),
        button("covered", 250, 250),
        cover,
        button("b", 100),
    )
    press(panel, "TAB TAB TAB LEFTSHIFT+TAB")
    assert visited(panel) == ["a", "b", "a", "b"]


def test_arrows_go_by_geometry_and_stop_at_the_ends(panel):
    panel.add(*(button(f"{column}{row}", 100 * column, 60 * row) for row in (2, 0, 1) for column in (1, 2, 0)))
    panel.commit({"op": "focus", "id": "00"})
    press(panel, "LEFT UP RIGHT DOWN DOWN DOWN RIGHT RIGHT UP LEFT")
    assert visited(panel) == ["00", "10", "11", "12", "22", "21", "11"]


def test_the_focus_reveals_its_layer_and_goes_through_a_list_before_it_leaves(panel):
    template = {"height": 40, "focusable": True}
    rows = {"id": "list", "type": "scroll", "frame": [0, 0, 200, 100], "layout": "column", "template": template}
    panel.add(rows | {"items": [{}] * 30}, button("ok", y=100))
    for _ in range(31):
        press(panel, "DOWN")
        panel.advance(0.04)
    events = panel.events("focus")
    assert [event["id"] for event in events] == [*(f"list/{index}" for index in range(30)), "ok"]
    assert events[3]["item"] == "3" and panel.model("list", "contentOffset") == [0, 1100]
    panel.commit({"op": "focus", "id": "list/2"})
    assert visited(panel) == ["list/2"] and panel.model("list", "contentOffset") == [0, 80]


@pytest.mark.parametrize(("keys", "row"), [("TAB", 100), ("LEFTSHIFT+TAB", 104)])
def test_a_scrolled_list_is_entered_where_it_shows(panel, keys, row):
    rows = {"id": "list", "type": "scroll", "frame": [0, 50, 400, 250], "layout": "column", "items": [{}] * 1000}
    panel.add(button("back"), rows | {"template": {"height": 50, "focusable": True}})
    panel.set("list", {"contentOffset.y": 5000}, animation=False)
    panel.commit({"op": "focus", "id": "back"})
    press(panel, keys)
    panel.advance(1)
    assert visited(panel) == ["back", f"list/{row}"] and panel.shown("list", "contentOffset") == [0, 5000]


def test_an_encoder_types_into_the_last_field_after_passing_other_layers(panel):
    field = {"id": "name", "type": "text", "editable": True, "frame": [0, 0, 200, 40]}
    panel.add(field, button("eye", 210), button("shift", y=50, sendsKey={"name": "KEY_LEFTSHIFT"}))
    panel.add(button("a", 100, 50, sendsKey={"text": "a"}))
    panel.commit({"op": "focus", "id": "name"})
    press(panel, "TAB B TAB ENTER TAB ENTER ENTER")
    panel.advance(0.5)
    assert panel.model("name", "string") == "Aa"


def test_the_frontmost_scene_gets_the_focus_and_gives_it_back(panel):
    panel.add(button("a"), button("b", 100))
    panel.add(box("clock"), scene="status")
    press(panel, "TAB TAB")
    panel.add(button("yes", y=100), scene="dialog")
    press(panel, "TAB TAB")
    panel.commit({"op": "remove", "id": "root"}, scene="dialog")
    press(panel, "TAB")
    events = [(event["scene"], event["id"]) for event in panel.events("focus")]
    assert events == [("main", "a"), ("main", "b"), ("main", None), ("dialog", "yes"), ("dialog", None), ("main", "b")]


def test_a_tap_names_the_key_that_made_it(panel):
    panel.add(button("a"))
    panel.call("subscribe", events=["gesture"])
    Finger(panel, 40, 20).lift()
    panel.call("key", name="KEY_ENTER")
    assert [tap.get("key") for tap in panel.events("gesture")] == [None, "KEY_ENTER"]


@pytest.mark.parametrize("key", ["KEY_ENTER", "KEY_SPACE"])
def test_a_key_presses_and_taps_the_focused_layer(panel, key):
    def expect(color):
        panel.advance(1)
        pixels(panel.picture(), {(40, 20): color})

    panel.add(button("a"))
    panel.commit({"op": "focus", "id": "a"})
    expect(GREEN)
    panel.call("key", name=key, down=True)
    expect(BLUE)
    panel.call("key", name=key, down=False)
    panel.advance(0.24)
    pixels(panel.picture(), {(40, 20): GREEN}, within=3)
    expect(GREEN)
    assert [(event["id"], event["gesture"], event["point"]) for event in panel.events("gesture")] == [
        ("a", "tap", [40, 20])
    ]
    assert panel.model("a", "backgroundColor") == [1, 0, 0, 1]
    panel.commit({"op": "focus", "id": None})
    expect(RED)


def test_focused_values_stay_over_a_change_and_follow_their_own(panel):
    panel.add(button("a"))
    panel.commit({"op": "focus", "id": "a"})
    panel.advance(1)
    panel.set("a", {"backgroundColor": "white"})
    panel.advance(0.12)
    pixels(panel.picture(), {(40, 20): GREEN})
    panel.set("a", {"focused": {"backgroundColor": "blue"}})
    panel.advance(1)
    pixels(panel.picture(), {(40, 20): BLUE})


def test_a_binding_can_follow_a_variable_that_the_focus_sets(panel):
    ring = box("ring", [100, 0, 20, 20], bind={"opacity": {"keyPath": "variables.glow"}})
    panel.add(button("a", variables={"glow": 0}, focused={"variables.glow": 1}, sublayers=[ring]))
    for layer, opacity in [("a", 1), (None, 0)]:
        panel.commit({"op": "focus", "id": layer})
        panel.advance(1)
        assert panel.shown("ring", "opacity") == opacity


def test_a_tap_gives_the_focus_and_hiding_takes_it_away(panel):
    panel.add({"id": "group", "sublayers": [button("a", gestures=None)]}, box("plain", [200, 0, 50, 50]))
    Finger(panel, 40, 20).lift()
    assert visited(panel) == ["a"] and panel.events("gesture") == []
    panel.set("group", {"hidden": True})
    assert visited(panel) == [None]
    panel.commit({"op": "focus", "id": "a"}, {"op": "set", "id": "group", "values": {"hidden": False}})
    assert visited(panel) == ["a"]
    for op in ({"op": "focus", "id": "plain"}, {"op": "focus", "id": "absent"}, {"op": "focus"}):
        assert panel.refusal("commit", ops=[op]).path == "ops[0].id"


def test_laminactl_presses_types_and_swipes(panel):
    page = box("page", [0, 100, 400, 200], draggable={"axis": "x", "stops": [200, 600]})
    panel.add({"id": "name", "type": "text", "frame": [0, 0, 300, 50], "editable": True}, page)
    laminactl(panel, "focus", "name")
    laminactl(panel, "type", "12,5 " + "é" * 100)
    laminactl(panel, "key", "ctrl+backspace", "KEY_BACKSPACE", "shift+a")
    assert 'did you mean "KEY_ENTER"' in laminactl(panel, "key", "shift+entr", status=1)
    laminactl(panel, "key", "b")
    assert panel.model("name", "string") == "12,5Ab"
    for options, stop in [(["--rest", "0.2"], 200), ([], 600)]:
        laminactl(panel, "swipe", "20,200", "170,200", *options)
        panel.advance(2)
        assert panel.shown("page", "position.x") == stop


def test_the_keymap_is_read_only_when_a_key_needs_it(tmp_path: Path):
    with Daemon(env={"XKB_CONFIG_ROOT": str(tmp_path), "XKB_CONFIG_EXTRA_PATH": str(tmp_path)}) as daemon:
        daemon.call("subscribe", events=["key"])
        daemon.call("key", text="a")
        assert daemon.log("input") == []
        press(daemon, "B")
        assert [event["name"] for event in daemon.events("key")] == ["KEY_UNKNOWN"] * 2 + ["KEY_B"] * 2
        assert "keys will type nothing" in eventually(lambda: daemon.log("input"))[0]["message"]

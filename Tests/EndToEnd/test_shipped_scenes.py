"""The scenes in config/scenes that a person can work with no client."""

import string

import pytest
from fingers import Finger
from harness import ROOT, Daemon, near, pixels

SCENES = ROOT / "config/scenes"


def middle(daemon, layer: str, **params):
    x, y, width, height = daemon.shown(layer, "bounds", **params)
    return daemon.call("convert", point=[x + width / 2, y + height / 2], to="root", **{"from": layer}, **params)[
        "point"
    ]


def tap_keys(daemon, *labels):
    items = daemon.model("keys", "items", scene="keyboard")
    for label in labels:
        index = [item["label"] for item in items].index(label)
        Finger(daemon, *middle(daemon, f"keys/{index}", scene="keyboard")).lift()


def test_the_keyboard_has_all_of_ascii_types_and_slides_away():
    with Daemon("--scene", SCENES / "keyboard.json", size="1280x720") as daemon:
        items = [item for name in ("keys", "symbols") for item in daemon.model(name, "items", scene="keyboard")]
        assert {item["key"].get("text") for item in items} >= set(string.printable.lower()) - set("\t\n\r\v\f")
        daemon.add({"id": "name", "type": "text", "frame": [0, 0, 600, 60], "editable": True})
        Finger(daemon, 100, 30).lift()
        tap_keys(daemon, "⇧", "H", "I", "X", "⌫", "", "⇪", "A", "B", "⇪", "C", "←", "7")
        Finger(daemon, *middle(daemon, "symbols/0", scene="keyboard")).lift()
        assert daemon.model("name", "string") == "Hi AB7!c"
        for start, distance, top in [(396, 200, 696), (690, -200, 384)]:
            Finger(daemon, 640, start).move(0, distance).lift()
            daemon.advance(2)
            assert daemon.shown("panel", "frame", scene="keyboard")[1] == top


@pytest.fixture
def settings():
    with Daemon("--scene", SCENES / "settings.json", size="1280x720") as daemon:
        yield daemon


def drag(daemon, layer, dx, dy):
    Finger(daemon, *middle(daemon, layer)).move(dx, dy).rest().lift()
    daemon.advance(2)


def test_the_settings_have_sliders_switches_and_a_picker(settings):
    accent, track, green = (0x5B, 0x86, 0xFF), (0x25, 0x2C, 0x4A), (0x34, 0xC7, 0x7B)
    drag(settings, "volume", 118, 0)
    assert settings.shown("volumeLabel", "string") == "70%"
    knob, y = map(round, middle(settings, "volume"))
    pixels(settings.picture(), {(knob - 30, y): accent, (knob + 30, y): track})

    off = tuple(map(round, middle(settings, "saver")))
    drag(settings, "saver", 22, 0)
    near(middle(settings, "saver"), [off[0] + 36, off[1]])
    pixels(settings.picture(), {off: green})

    drag(settings, "timeout", 0, -110)
    assert settings.shown("timeoutLabel", "string") == "25 min"
    near(middle(settings, "timeout/4"), middle(settings, "timeout"))
    assert settings.shown("list", "contentOffset") == [0, 0]


def test_the_header_of_the_settings_collapses_as_a_drag_on_a_slider_scrolls(settings):
    assert settings.shown("header", "frame")[3] == 148
    drag(settings, "volume", 0, -210)
    near([settings.shown("header", "frame")[3], settings.shown("title", "transform.scale.x")], [76, 0.6])
    assert settings.shown("volumeLabel", "string") == "45%"


def test_the_second_page_of_the_settings_takes_a_password_and_swipes_back(settings):
    settings.call("subscribe", events=["text", "gesture", "focus"])
    settings.call("key", name="KEY_TAB")
    assert settings.events("focus") == []
    Finger(settings, 1255, 360).move(-200, 0).lift()
    settings.advance(2)
    settings.call("key", text="\tHallway\thunter22\t\n")
    assert {event["id"]: event["string"] for event in settings.events("text")} == {
        "name": "Hallway",
        "password": "hunter22",
    }
    assert [event["id"] for event in settings.events("gesture")] == ["join"]
    Finger(settings, *middle(settings, "join")).move(170, 0).lift()
    settings.advance(2)
    assert settings.shown("network", "frame")[0] == 1280 and settings.events("gesture") == []

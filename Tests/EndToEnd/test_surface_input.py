"""The touches, the mouse and the keys that a window gets."""

import ctypes
import os
import signal
import struct

import pytest
from harness import RED, box, eventually
from test_surfaces import ACTIVATED, popup, subsurface
from wayland_client import Window
from windows import WindowDaemon, flat, surface

BTN_LEFT, BTN_RIGHT = 0x110, 0x111
KEY_TAB, KEY_A, KEY_LEFTSHIFT = 15, 30, 42


class Program(Window):
    def __init__(self, daemon, app_id="test", devices=("pointer", "keyboard", "touch")):
        client = daemon.wayland()
        self.seat = client.bind("wl_seat")
        for name in devices:
            setattr(self, name, getattr(self.seat, f"get_{name}")())
        super().__init__(client, app_id)
        self.draw(flat(RED))

    def take(self, device):
        """Its events so far, without serials, times and frames."""
        self.connection.roundtrip()
        skipped = {
            "down": 2,
            "up": 2,
            "button": 2,
            "key": 2,
            "motion": 1,
            "axis": 1,
            "enter": 1,
            "leave": 1,
            "modifiers": 1,
        }
        events = [(name, *rest[skipped.get(name, 0) :]) for name, *rest in device.events if name != "frame"]
        device.events.clear()
        return events

    def typed(self):
        """The text that xkbcommon makes of all its keyboard's events, as a toolkit would."""
        xkb = ctypes.CDLL("libxkbcommon.so.0")
        for function in (xkb.xkb_context_new, xkb.xkb_keymap_new_from_string, xkb.xkb_state_new):
            function.restype = ctypes.c_void_p
        context, state, text = ctypes.c_void_p(xkb.xkb_context_new(0)), None, ""
        self.connection.roundtrip()
        for name, *values in self.keyboard.events:
            if name == "keymap":
                keymap = xkb.xkb_keymap_new_from_string(context, os.pread(values[1], values[2], 0), 1, 0)
                state = ctypes.c_void_p(xkb.xkb_state_new(ctypes.c_void_p(keymap)))
            elif name == "modifiers":
                xkb.xkb_state_update_mask(state, *values[1:4], 0, 0, values[4])
            elif name == "key" and values[3]:
                text += chr(xkb.xkb_state_key_get_utf32(state, values[2] + 8)).strip("\0")
        return text


@pytest.fixture
def d():
    with WindowDaemon() as running:
        yield running


def focus(daemon, layer):
    daemon.commit({"op": "focus", "id": layer})
    daemon.advance(0)


def test_touches_are_mapped_through_the_transform_and_stay_with_their_surface(d):
    d.add(surface(frame=[100, 100, 200, 100], transform="rotate(90deg) scale(0.5)"))
    program = Program(d)
    child, _ = subsurface(program.connection, program.surface, (150, 0))
    program.connection.draw(child, flat(RED, (50, 100)))
    program.draw(flat(RED))
    d.call("touch", phase="down", point=[215, 110], slot=7)
    d.call("touch", phase="down", point=[200, 190], slot=3)
    d.call("touch", phase="move", point=[200, 90], slot=3)
    d.call("touch", phase="up", slot=7)
    assert program.take(program.touch) == [
        ("down", program.surface, 0, 20, 20),
        ("down", child, 1, 30, 50),
        ("motion", 1, -170, 50),
        ("up", 0),
    ]


def test_a_touch_goes_to_what_is_in_front_and_through_where_the_window_takes_none(d):
    d.add(box("behind", [0, 0, 200, 100], gestures=["tap"]), surface(), box("front", [0, 0, 50, 100], gestures=["tap"]))
    d.call("subscribe", events=["gesture"])
    program = Program(d)
    region = program.connection.compositor.create_region()
    region.add(0, 0, 200, 100)
    region.subtract(150, 0, 50, 100)
    program.surface.set_input_region(region)
    program.draw(flat(RED))
    for x in (25, 100, 175):
        d.tap(x, 50)
    assert [event["id"] for event in d.events("gesture")] == ["front", "behind"]
    assert program.take(program.touch) == [("down", program.surface, 0, 100, 50), ("up", 0)]


def test_an_edge_swipe_around_the_window_takes_the_touch_over(d):
    swipe = {"type": "pan", "edge": "left", "includesSublayers": True}
    d.add({"id": "page", "frame": [0, 0, 200, 100], "gestures": [swipe], "sublayers": [surface()]})
    program = Program(d)
    for start, last in [(5, "cancel"), (60, "up")]:
        for phase, x in [("down", start), ("move", start + 40), ("up", start + 40)]:
            d.call("touch", phase=phase, point=[x, 50])
        assert program.take(program.touch)[-1][0] == last


def test_the_mouse_hovers_clicks_drags_and_scrolls(d):
    d.add(surface(frame=[100, 100, 200, 100]))
    program = Program(d)
    for phase, point, button in [
        ("move", [110, 120], "left"),
        ("down", [110, 120], "right"),
        ("up", [110, 120], "right"),
        ("down", [120, 120], "left"),
        ("move", [50, 120], "left"),
        ("up", [50, 120], "left"),
    ]:
        d.call("touch", phase=phase, point=point, button=button)
    assert program.take(program.pointer) == [
        ("enter", program.surface, 10, 20),
        ("button", BTN_RIGHT, 1),
        ("button", BTN_RIGHT, 0),
        ("motion", 20, 20),
        ("button", BTN_LEFT, 1),
        ("motion", -50, 20),
        ("button", BTN_LEFT, 0),
        ("leave", program.surface),
    ]
    d.set("window", {"frame": [0, 100, 200, 100]})
    d.advance(1)
    d.call("touch", phase="wheel", point=[50, 120], delta=[0, 120])
    assert program.take(program.pointer) == [
        ("enter", program.surface, 50, 20),
        ("axis_source", 0),
        ("axis_discrete", 0, 2),
        ("axis", 0, 30),
    ]
    assert not program.take(program.touch)


def test_a_finger_is_the_mouse_for_a_program_that_takes_no_touches(d):
    d.add(surface())
    program = Program(d, devices=["pointer"])
    d.tap(30, 40)
    clicks = [("button", BTN_LEFT, 1), ("button", BTN_LEFT, 0)]
    assert program.take(program.pointer) == [("enter", program.surface, 30, 40), *clicks, ("leave", program.surface)]


def test_keys_go_to_the_window_with_the_focus_only(d):
    d.add(surface("a"), surface("b", [0, 100, 200, 100], id="other"), box("button", [300, 0, 50, 50], focusable=True))
    d.call("subscribe", events=["key"])
    first, second = Program(d, "a"), Program(d, "b")
    d.call("key", name="KEY_A")
    assert [event[0] for event in first.take(first.keyboard)] == ["keymap", "repeat_info"]
    d.tap(10, 10)
    d.call("key", name="KEY_TAB")
    d.call("key", name="KEY_LEFTSHIFT", down=True)
    d.call("key", name="KEY_A", down=True)
    d.advance(1)
    focus(d, "other")
    assert first.take(first.keyboard) == [
        ("enter", first.surface, b""),
        ("modifiers", 0, 0, 0, 0),
        ("key", KEY_TAB, 1),
        ("key", KEY_TAB, 0),
        ("key", KEY_LEFTSHIFT, 1),
        ("modifiers", 1, 0, 0, 0),
        ("key", KEY_A, 1),
        ("leave", first.surface),
    ]
    assert second.take(second.keyboard)[2:] == [("enter", second.surface, b""), ("modifiers", 1, 0, 0, 0)]
    active = [struct.pack("=I", ACTIVATED) in program.toplevel.got("configure")[-1][2] for program in (first, second)]
    assert active == [False, True]
    assert "KEY_TAB" in [event["name"] for event in d.events("key")]


def test_any_text_is_typed_also_by_on_screen_keys_and_the_layout_follows_a_reload():
    with WindowDaemon(config="[daemon]\nkeyboard-layout = de") as d:
        keys = [
            box("shift", [0, 200, 50, 50], sendsKey={"name": "KEY_LEFTSHIFT"}),
            box("n", [50, 200, 50, 50], sendsKey={"text": "ñ"}),
        ]
        d.add(surface(), *keys)
        program = Program(d)
        focus(d, "window")
        text = "Zoë @ 東京, 5 € 🙂 " + "αβγδεζηθικλμνξοπρστυφχψωабвгдеж"
        d.call("key", text=text)
        d.call("key", name="KEY_Y")
        for x in (25, 75, 75):
            d.tap(x, 225)
        assert program.typed() == text + "zÑñ"
        d.config.write_text("[daemon]\nkeyboard-layout = us")
        d.process.send_signal(signal.SIGHUP)
        eventually(lambda: d.log("reload"))
        d.call("key", name="KEY_Y")
        assert program.typed().endswith("ñy")


def test_a_long_text_and_a_busy_mouse_wait_for_a_program_that_does_not_read(d):
    d.add(surface())
    program = Program(d)
    focus(d, "window")
    for _ in range(20):
        d.call("key", text="aB" * 250)
    for step in range(1000):
        d.call("touch", phase="move", point=[step % 2, 5], button="left")
    program.connection.until(lambda: len(program.keyboard.got("key")) == 20_000)
    assert program.typed() == "aB" * 5000
    assert program.pointer.got("motion")[-1][1:] == (1, 5)


def test_a_key_is_released_when_the_client_that_pressed_it_leaves(d):
    d.add(surface())
    program = Program(d)
    focus(d, "window")
    presser = d.connect()
    presser.call("key", name="KEY_A", down=True)
    presser.close()
    assert [program.keyboard.next("key")[2:] for _ in range(2)] == [(KEY_A, 1), (KEY_A, 0)]


def test_a_menu_or_a_dialog_takes_the_keys_and_a_press_elsewhere_closes_the_menu(d):
    def key_surface():
        program.connection.roundtrip()
        return program.keyboard.got("enter")[-1][1]

    d.add(surface())
    program = Program(d)
    d.tap(10, 10)
    menu, role = popup(program, (10, 10, 1, 1), (50, 50))
    role.grab(program.seat, 0)
    program.connection.draw(menu, flat(RED, (50, 50)))
    d.tap(150, 50)
    assert key_surface() is menu and not role.got("popup_done")
    d.tap(300, 250)
    assert key_surface() is program.surface and role.got("popup_done")
    dialog = Window(program.connection, parent=program)
    dialog.draw(flat(RED, (50, 50)))
    assert key_surface() is dialog.surface


def test_one_program_pastes_what_another_has_copied(d):
    d.add(surface("a"), surface("b", [0, 100, 200, 100], id="other"))
    giver, taker = Program(d, "a"), Program(d, "b")
    manager = giver.connection.bind("wl_data_device_manager")
    source = manager.create_data_source()
    source.offer("text/plain")
    manager.get_data_device(giver.seat).set_selection(source, 0)
    giver.connection.roundtrip()
    device = taker.connection.bind("wl_data_device_manager").get_data_device(taker.seat)
    assert not taker.take(device)
    focus(d, "other")
    (offer,) = device.next("selection")
    assert offer.events == [("offer", "text/plain")]
    reader, writer = os.pipe()
    offer.receive("text/plain", writer)
    os.write(source.next("send")[1], b"copied")
    assert os.read(reader, 100) == b"copied"
    os.close(reader)
    os.close(writer)
    giver.connection.close()
    assert device.next("selection") == (None,)

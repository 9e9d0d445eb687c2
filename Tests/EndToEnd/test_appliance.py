"""Works docs/examples/appliance as its owner would, by touch and by an encoder, which acts as Tab and Enter do."""

import contextlib
import json

import pytest
from harness import Daemon, Refusal, eventually, near, pixels
from PIL import ImageColor
from programs import EXAMPLES, Background
from relay import Relay

FOLDER = EXAMPLES / "appliance"
THEMES = json.loads((FOLDER / "scene/themes.json").read_text())
PASSWORD = "Warm-21!"
OPEN, CLOSED = 400, 1200


def colour(theme, name):
    return ImageColor.getrgb(THEMES[theme][name])


class Panel:
    def __init__(self, daemon, program, relay):
        self.program, self.relay = program, relay
        self.attach(daemon)

    def attach(self, daemon):
        self.daemon = self.relay.daemon = daemon
        self.focused = None
        daemon.call("subscribe", scene="appliance", events=["focus"])
        self.until("menu/log/detail", "string", "5,000 entries")

    def get(self, layer, key_path, side="presentation"):
        try:
            return self.daemon.call("get", scene="appliance", id=layer, keyPath=key_path)[side]
        except Refusal as refusal:
            assert refusal.reason in ("noSuchScene", "noSuchLayer")

    def until(self, layer, key_path, value):
        """Waits for the program to set a value, and then for the animations."""
        eventually(lambda: self.program.is_running() and self.get(layer, key_path, "model") == value)
        self.daemon.advance(1)

    def centre(self, layer):
        _, _, width, height = self.get(layer, "bounds")
        return self.daemon.call("convert", scene="appliance", point=[width / 2, height / 2], **{"from": layer})["point"]

    def tap(self, layer):
        point = self.centre(layer)
        for phase in ("down", "up"):
            self.daemon.call("touch", phase=phase, point=point)

    def drag(self, start, end, steps=6):
        """Leaves the finger down."""
        self.daemon.call("touch", phase="down", point=start)
        for step in range(1, steps + 1):
            self.daemon.advance(0.02)
            point = [a + (b - a) * step / steps for a, b in zip(start, end, strict=True)]
            self.daemon.call("touch", phase="move", point=point)

    def lift(self, point):
        self.daemon.call("touch", phase="up", point=point)

    def open(self, page):
        self.tap(f"menu/{page}")
        self.until("page", "position.x", OPEN)

    def focus(self):
        self.daemon.call("info")
        for event in self.daemon.events("focus"):
            self.focused = event["id"]
        return self.focused

    def turn(self, clicks):
        if clicks < 0:
            self.daemon.call("key", name="KEY_LEFTSHIFT", down=True)
        for _ in range(abs(clicks)):
            self.daemon.call("key", name="KEY_TAB")
            self.daemon.advance(0.3)
        if clicks < 0:
            self.daemon.call("key", name="KEY_LEFTSHIFT", down=False)
        return self.focus()

    def push(self, layer):
        """Turns the encoder until the layer has the focus, and presses it."""
        assert self.focus() == layer or any(self.turn(1) == layer for _ in range(60)), f"{layer} cannot be reached"
        self.daemon.call("key", name="KEY_ENTER")

    def type(self, text, press):
        """Uses the on-screen keyboard, and starts and ends with its letters."""
        for character in text:
            if character.isupper():
                press("keys/shift")
            is_symbol = not self.key_for(character.lower())
            if is_symbol:
                press("keys/mode")
                self.until("keys/mode/small", "string", "abc")
            press(self.key_for(character.lower()))
            if is_symbol:
                press("keys/mode")
                self.until("keys/mode/small", "string", "#+=")

    def key_for(self, character):
        for index, item in enumerate(self.get("keys", "items", "model")):
            if item.get("key") == {"text": character}:
                return f"keys/{item.get('id', index)}"


@contextlib.contextmanager
def running(folder, *flags):
    with (
        Daemon(*flags, size="800x480") as daemon,
        contextlib.closing(Relay(folder / "relay", daemon)) as relay,
        Background(relay, FOLDER / "appliance.py") as program,
    ):
        yield Panel(daemon, program, relay)


@pytest.fixture
def panel(tmp_path):
    with running(tmp_path) as panel:
        yield panel


def test_gestures_are_shown_with_no_request(panel):
    panel.open("log")
    before = len(panel.relay.requests)
    panel.drag([400, 440], [400, 140])
    panel.lift([400, 140])
    panel.daemon.advance(5)
    assert panel.get("entries", "contentOffset.y") > 1000

    panel.drag([100, 300], [400, 300])
    near(panel.get("page", "position.x"), OPEN + 300, within=10)
    picture = panel.daemon.picture()
    pixels(picture, {(790, 5): colour("light", "paper")})
    assert 130 < picture.getpixel((100, 5))[0] < 200, "the first page shows through, dimmed"
    panel.lift([400, 300])
    panel.daemon.advance(2)
    assert panel.get("page", "position.x") == CLOSED

    # The program takes events in order, so its answer to this tap comes after any to the gestures.
    panel.open("water")
    assert len(panel.relay.requests) == before + 1

    x, y = panel.centre("tankKnob")
    panel.drag([x, y], [790, y])
    assert (panel.get("tankTarget", "string"), panel.get("page", "position.x")) == ("65°", OPEN)
    panel.lift([790, y])
    panel.until("menu/water/detail", "string", "65°")
    assert len(panel.relay.requests) == before + 2


def test_a_short_swipe_leaves_the_page_open(panel):
    panel.open("wifi")
    panel.drag([400, 180], [480, 180])
    assert panel.get("page", "position.x") > OPEN + 40
    panel.daemon.advance(0.5)
    panel.lift([480, 180])
    panel.daemon.advance(2)
    assert (panel.get("page", "position.x"), panel.get("sheet", "position.x")) == (OPEN, CLOSED)


@pytest.mark.parametrize("way", ["tap", "push"])
def test_every_setting_changes(panel, way):
    press = getattr(panel, way)
    press("room/more")
    panel.until("home", "variables.room", 21.5)
    assert panel.get("roomTarget", "string") == "21.5°"

    press("menu/water")
    panel.until("page", "position.x", OPEN)
    press("tank/less")
    press("waterSwitches/boost")
    panel.until("menu/water/detail", "string", "51°, boost is on")
    assert panel.get("tankTarget", "string") == "51°"
    pixels(panel.daemon.picture(), {(695, 312): colour("light", "accent")})
    press("pageBar/back")
    panel.until("page", "position.x", CLOSED)

    press("menu/display")
    panel.until("page", "position.x", OPEN)
    press("themes/dark")
    press("displaySwitches/clock24")
    panel.until("displaySwitches/clock24/knob", "position.x", 20)
    press("pageBar/back")
    panel.until("page", "position.x", CLOSED)
    pixels(panel.daemon.picture(), {(5, 5): colour("dark", "paper"), (700, 100): colour("dark", "card")})
    assert ":" in panel.get("clock", "string") and "%p" in panel.get("root", "variables.clockFormat", "model")


@pytest.mark.parametrize("way", ["tap", "push"])
def test_a_network_is_joined_with_its_password(panel, way):
    press = getattr(panel, way)
    press("menu/wifi")
    panel.until("page", "position.x", OPEN)
    press("networks/1")
    panel.until("sheet", "position.x", OPEN)

    panel.type(PASSWORD[:-1], press)
    press("keys/submit")
    panel.until("joinStatus", "string", "Joining")
    panel.daemon.advance(1)
    assert (panel.get("joinStatus", "string"), panel.get("networkName", "string")) == ("Wrong password", "Garden House")

    panel.type(PASSWORD[-1], press)
    assert panel.get("password", "string") == "" and "arm-21" not in json.dumps(
        panel.daemon.call("dump", scene="appliance")
    )
    press("peek/eye")
    panel.until("password", "string", PASSWORD)
    press("keys/submit")
    panel.until("joinStatus", "string", "Joining")
    panel.daemon.advance(1)
    panel.until("sheet", "position.x", CLOSED)
    assert (panel.get("networkName", "string"), panel.get("password", "secure")) == ("Workshop", True)
    assert "arm-21" not in json.dumps(panel.relay.requests)


def test_the_log_has_5000_entries_and_few_layers(panel):
    panel.push("menu/log")
    panel.until("page", "position.x", OPEN)
    items = panel.get("entries", "items", "model")
    assert sum("time" in item for item in items) == 5000 and panel.daemon.call("stats")["layers"] < 1000

    rows = [f"entries/{index}" for index, item in enumerate(items) if "time" in item]
    assert panel.turn(2) == "days/older" and panel.turn(40) == rows[39]
    assert panel.daemon.call("visibility", scene="appliance", id=rows[39])["reason"] == "shown"
    panel.push(rows[39])
    eventually(lambda: panel.focus() == "pageBar/back")

    offset = panel.get("entries", "contentOffset.y")
    day = next(index for index, item in enumerate(items) if "heading" in item and index * 50 > offset)
    panel.push("days/older")
    panel.until("entries", "contentOffset.y", day * 50)
    assert panel.turn(1) == f"entries/{day + 1}"


def test_the_page_and_the_settings_return_after_a_restart(panel):
    panel.tap("room/less")
    panel.open("display")
    panel.tap("themes/dark")
    panel.until("menu/display/detail", "string", "Dark")
    panel.daemon.kill()
    with Daemon(size="800x480") as second:
        panel.attach(second)
        pixels(second.picture(), {(5, 5): colour("dark", "paper")})
        assert (panel.get("page", "position.x"), panel.get("pageTitle", "string")) == (OPEN, "Display")
        panel.push("pageBar/back")
        panel.until("page", "position.x", CLOSED)
        assert panel.get("roomTarget", "string") == "20.5°"

"""Typing into fields: editing, the caret and the selection, secure text, and on-screen keys."""

import json

import pytest
from fingers import Finger, press
from harness import BLUE, RED, Daemon, box, eventually, near, pixels
from PIL import ImageChops

ADVANCE = 12.04  # Of DejaVu Sans Mono at 20 points.
LEFT, WIDTH = 20, 200


def field(**more):
    text = {"id": "field", "type": "text", "font": "DejaVu Sans Mono", "fontSize": 20, "editable": True}
    return text | {"frame": [LEFT, 20, WIDTH, 30], **more}


def start(daemon, **more):
    daemon.call("subscribe", events=["text", "key", "focus", "gesture"])
    daemon.commit({"op": "add", "layer": field(**more)}, {"op": "focus", "id": "field"})


def caret(daemon):
    """The middle of what blinks, from the field's left edge."""
    lit = daemon.picture()
    daemon.advance(0.5)
    left, top, right, bottom = ImageChops.difference(lit, daemon.picture()).getbbox()
    assert (right - left, top, bottom) == (2, 20, 44)
    return (left + right) / 2 - LEFT


def selected(daemon):
    """The spans of the field that are shaded, from its left edge. No letter reaches the top of the line."""
    row = daemon.picture().convert("L").crop((0, 20, 400, 21)).tobytes()
    edges = [x - LEFT for x in range(1, 400) if bool(row[x]) != bool(row[x - 1])]
    return list(zip(edges[::2], edges[1::2], strict=True))


@pytest.mark.parametrize(
    ("text", "keys", "result"),
    [
        ("Zoe\u0301", "BACKSPACE", "Zo"),
        ("a👨‍👩‍👧🇩🇪", "BACKSPACE LEFT DELETE", "a"),
        ("ac", "LEFT B END D HOME DELETE", "bcd"),
        ("one two, three", "LEFTCTRL+LEFT LEFTCTRL+BACKSPACE", "one three"),
        ("abcd", "LEFTSHIFT+LEFT LEFTSHIFT+LEFT X", "abx"),
        ("abcd", "LEFT LEFTSHIFT+HOME RIGHT X", "abcxd"),
        ("abcd", "LEFTCTRL+A BACKSPACE BACKSPACE LEFT DELETE", ""),
        ("שלום", "RIGHT RIGHT LEFT BACKSPACE", "שלם"),
        ("a\0\x1b\u2028b", "SPACE", "a b "),
    ],
)
def test_editing_goes_by_grapheme(daemon, text, keys, result):
    start(daemon)
    daemon.call("key", text=text)
    press(daemon, keys)
    assert daemon.model("field", "string") == result == daemon.events("text")[-1]["string"]


def test_only_a_change_or_enter_sends_the_text_and_it_comes_before_later_events(daemon):
    start(daemon, string="a")
    daemon.add(box("ok", [0, 100, 50, 50], focusable=True, gestures=["tap"]))
    press(daemon, "LEFT BACKSPACE END")
    daemon.received.clear()
    daemon.call("key", text="bc\nd\t\n")
    events = [(event["method"], event["params"]) for event in daemon.received if event["method"] != "key"]
    assert [(name, params["id"]) for name, params in events[-2:]] == [("focus", "ok"), ("gesture", "ok")]
    texts = [(params["string"], params["submitted"]) for _, params in events[:-2]]
    assert texts == [("abc", False), ("abc", True), ("abcd", False)]


def test_the_maximum_length_counts_graphemes(daemon):
    start(daemon, maximumLength=3)
    for text in ("🇩🇪a", "exy", "\u0301", "z"):
        daemon.call("key", text=text)
    assert daemon.model("field", "string") == "🇩🇪ae\u0301"
    press(daemon, "HOME B LEFTSHIFT+RIGHT C")
    assert daemon.model("field", "string") == "cae\u0301"


def test_a_field_takes_only_so_many_bytes(daemon):
    start(daemon)
    for _ in range(2):
        daemon.call("key", text="é" * 8000)
    assert daemon.model("field", "string") == "é" * 8192


@pytest.mark.parametrize("renderer", ["cpu", "gles"])
def test_the_caret_and_the_selection_lie_between_the_letters(renderer):
    with Daemon("--renderer", renderer) as daemon:
        start(daemon)
        near(caret(daemon), 1, 0)
        daemon.call("key", text="acenos")
        near(caret(daemon), 6 * ADVANCE, 1)
        press(daemon, "LEFT LEFT")
        near(caret(daemon), 4 * ADVANCE, 1)
        press(daemon, "LEFTSHIFT+LEFT LEFTSHIFT+LEFT")
        assert selected(daemon) == [(24, 48)]
        daemon.commit({"op": "focus", "id": None})
        assert selected(daemon) == []


def test_right_to_left_text_starts_at_the_right_and_a_mixed_selection_has_two_parts(daemon):
    start(daemon, string="سسس")
    near(caret(daemon), WIDTH - 3 * ADVANCE, 1.5)
    press(daemon, "RIGHT")
    near(caret(daemon), WIDTH - 2 * ADVANCE, 1.5)
    daemon.set("field", {"string": "acسسس"}, animation=False)
    press(daemon, "HOME RIGHT LEFTSHIFT+RIGHT LEFTSHIFT+RIGHT")
    assert selected(daemon) == [(12, 24), (48, 60)]


@pytest.mark.parametrize(("letter", "back", "end"), [("n", "LEFT", WIDTH), ("س", "RIGHT", 0)])
def test_long_text_scrolls_as_little_as_shows_the_caret_and_stays_inside(daemon, letter, back, end):
    start(daemon)
    daemon.call("key", text=letter * 60)
    near(caret(daemon), end, 1)
    left, _, right, _ = daemon.picture().getbbox()
    assert LEFT <= left < LEFT + 5 and LEFT + WIDTH - 5 < right <= LEFT + WIDTH
    press(daemon, f"{back} " * 5)
    near(abs(caret(daemon) - end), 5 * ADVANCE, 1.5)
    press(daemon, f"{back} " * 20)
    near(caret(daemon), WIDTH - end, 1)


def test_a_finger_places_the_caret_and_selects(daemon):
    daemon.add(field(string="one more row", padding=[0, 10, 0, 0]))
    Finger(daemon, LEFT + 10 + 5.4 * ADVANCE, 30).lift()
    near(caret(daemon), 10 + 5 * ADVANCE, 1)
    for _ in range(2):
        Finger(daemon, LEFT + 10 + 5.4 * ADVANCE, 30).lift()
    assert selected(daemon) == [(58, 106)]
    Finger(daemon, LEFT + 10 + ADVANCE, 30).move(9 * ADVANCE, 0).lift()
    daemon.call("key", text="-")
    assert daemon.model("field", "string") == "o-ow"


def test_a_placeholder_is_faint_and_goes_with_the_first_letter(daemon):
    daemon.add(field(placeholder="████"))
    pixels(daemon.picture(), {(LEFT + 30, 32): (115, 115, 115)})
    daemon.commit({"op": "focus", "id": "field"})
    daemon.call("key", text="█")
    pixels(daemon.picture(), {(LEFT + 6, 32): (255, 255, 255), (LEFT + 30, 32): (0, 0, 0)})


def test_a_field_that_layout_sizes_grows_with_its_text(daemon):
    daemon.add({"frame": [0, 0, 400, 100], "layout": "row", "alignItems": "start", "sublayers": [field(frame=None)]})
    assert daemon.model("field", "frame") == [0, 0, 0, 24]
    daemon.commit({"op": "focus", "id": "field"})
    daemon.call("key", text="abcde")
    assert daemon.shown("field", "frame") == [0, 0, 61, 24]


def test_apply_keeps_what_was_typed_unless_it_gives_a_string(daemon):
    start(daemon)
    daemon.call("key", text="ac")
    press(daemon, "LEFT")
    daemon.commit({"op": "apply", "id": "field", "layer": field(foregroundColor="red")})
    press(daemon, "B")
    assert daemon.call("dump", id="field")["layer"]["string"] == "abc"
    daemon.commit({"op": "apply", "id": "field", "layer": field(string="")})
    press(daemon, "D")
    assert daemon.model("field", "string") == "d"


def test_secure_text_shows_as_dots_and_reaches_only_the_text_event(tmp_path):
    key = box("key", [0, 100, 50, 50], sendsKey={"text": "2"}, gestures=["tap", "touch"])
    with Daemon("--state", tmp_path) as daemon:
        start(daemon, secure=True, string="hun")
        daemon.add(key, field(id="dots", string="•" * 7, editable=False, frame=[LEFT, 60, WIDTH, 30]))
        daemon.call("key", text="te")
        press(daemon, "LEFTSHIFT+R")
        Finger(daemon, 20, 120).lift()
        press(daemon, "ENTER")
        assert daemon.events("text")[-1]["string"] == "hunteR2"
        assert [event["name"] for event in daemon.events("key")] == ["KEY_ENTER"] * 2
        assert daemon.events("gesture") == []
        daemon.advance(0.5)
        picture = daemon.picture()
        assert picture.crop((0, 20, 400, 50)).tobytes() == picture.crop((0, 60, 400, 90)).tobytes()

        answers = [daemon.call("get", id="field"), daemon.call("dump"), daemon.call("dump", resolved=True)]
        assert "hun" not in json.dumps(answers) + daemon.log_file.read_text()
        daemon.commit({"op": "apply", "layer": answers[1]["layer"]})
        daemon.set("field", {"secure": False})
        assert daemon.model("field", "string") == "hunteR2"
        daemon.set("field", {"secure": True})
        assert daemon.model("field", "string") == ""
        daemon.set("dots", {"editable": True})
        daemon.commit({"op": "focus", "id": "dots"})
        daemon.call("key", text="kept")
    assert not any(b"hun" in file.read_bytes() for file in tmp_path.iterdir())
    with Daemon("--state", tmp_path) as daemon:
        assert (daemon.model("field", "secure"), daemon.model("dots", "string")) == (True, "•••••••kept")


def test_keys_on_the_screen_type_shift_and_repeat(daemon):
    start(daemon)
    inputs = [{"text": "a"}, {"name": "KEY_1"}, {"name": "KEY_LEFTSHIFT"}, {"name": "KEY_BACKSPACE"}]
    looks = {"pressed": {"backgroundColor": "blue"}}
    keys = [box(f"k{x}", [50 * x, 100, 50, 50], sendsKey=each, **looks) for x, each in enumerate(inputs)]
    daemon.add(*keys, scene="keyboard")

    def tap(*indices):
        for index in indices:
            Finger(daemon, 50 * index + 25, 125).lift()
        daemon.advance(1)

    tap(0, 2)
    pixels(daemon.picture(), {(125, 125): BLUE})
    tap(0, 0, 2, 1, 1, 2, 2, 0)
    pixels(daemon.picture(), {(125, 125): RED})
    assert daemon.model("field", "string") == "aAa!1a"
    Finger(daemon, 175, 125).rest(0.86).lift()
    daemon.advance(1)
    assert daemon.model("field", "string") == "aAa"
    assert [event["id"] for event in daemon.events("focus")] == ["field"]


def test_keys_on_the_screen_can_be_worked_with_the_focus(daemon):
    start(daemon)
    daemon.add(
        *(box(key, [x, 100, 50, 50], sendsKey={"text": key}, focusable=True) for x, key in [(0, "a"), (50, "b")])
    )
    press(daemon, "TAB ENTER RIGHT SPACE C")
    assert daemon.model("field", "string") == "abc"


def test_the_caret_stops_blinking(daemon):
    start(daemon)
    daemon.advance(10)
    frames = daemon.call("stats")["frames"]
    daemon.call("advance", frames=90)
    assert daemon.call("stats")["frames"] == frames and daemon.picture().getbbox() == (LEFT, 20, LEFT + 2, 44)


def test_a_held_key_in_a_long_field_keeps_no_other_client_waiting():
    with Daemon(clock="real") as daemon:
        start(daemon, string="ab שלום " * 1200)
        daemon.call("key", name="KEY_BACKSPACE", down=True)
        other = daemon.connect()
        eventually(lambda: 0 < len(other.model("field", "string")) < 9580)


def test_typing_on_the_real_clock_leaves_no_frame_blank():
    with Daemon(clock="real") as daemon:
        start(daemon)
        daemon.call("subscribe", events=["frame"])
        daemon.call("key", name="KEY_A", down=True)
        eventually(lambda: len(daemon.model("field", "string")) > 20)
        daemon.call("key", name="KEY_A", down=False)
        frames = daemon.events("frame")
        assert frames and not any(frame.get("missingContent") for frame in frames)

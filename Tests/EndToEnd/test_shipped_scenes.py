"""The scenes in config/scenes that a person can work with no client."""

import string

from fingers import Finger
from harness import ROOT, Client, Daemon

SCENES = ROOT / "config/scenes"


def middle(daemon: Client, layer: str, **params):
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

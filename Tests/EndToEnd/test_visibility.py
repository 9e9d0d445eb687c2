"""How much of a layer reaches a lit screen, and the snapshot of one layer."""

import random

import numpy as np
import pytest
from harness import BLUE, RED, Daemon, box, eventually, near, pixels
from PIL import Image

ALARM = box("alarm", [0, 0, 200, 100])
HALF = [100, 0, 300, 300]


def seen(daemon, name="alarm"):
    result = daemon.call("visibility", id=name)
    return result["fraction"], result["reason"]


@pytest.mark.parametrize(
    ("layers", "expected"),
    [
        ([box("behind", HALF), ALARM], (1, "shown")),
        ([{**ALARM, "sublayers": [box("own", HALF)]}], (1, "shown")),
        ([ALARM, box("a", HALF), box("b", [50, 0, 100, 50])], (0.375, "covered")),
        ([box("a", HALF, zPosition=1), ALARM], (0.5, "covered")),
        ([ALARM, {"type": "gradient", "frame": HALF, "colors": ["red", "blue"]}], (0.5, "covered")),
        ([ALARM, {"frame": HALF, "contents": "opaque"}], (0.5, "covered")),
        ([ALARM, {"frame": HALF, "contents": "clear"}], (1, "shown")),
        (
            [ALARM, box("a", HALF, "#fffe"), box("b", HALF, hidden=True), box("c", HALF, blendMode="screen")],
            (1, "shown"),
        ),
        ([ALARM, {"opacity": 0.9, "sublayers": [box("a", HALF)]}], (1, "shown")),
        ([{**ALARM, "position.x": -50}], (0.25, "clipped")),
        ([{"frame": [0, 0, 50, 50], "masksToBounds": True, "sublayers": [ALARM]}], (0.125, "clipped")),
        ([{**ALARM, "mask": box("mask", [0, 0, 100, 100])}], (0.5, "clipped")),
        ([{"opacity": 0, "sublayers": [ALARM]}], (0, "hidden")),
        ([{**ALARM, "schedule": {"until": 5}}], (0, "hidden")),
        ([{**ALARM, "transform": "rotateY(180deg)", "doubleSided": False}], (0, "hidden")),
        ([{**ALARM, "transform.scale": 0}], (0, "hidden")),
    ],
)
def test_the_fraction_and_the_reason(daemon, layers, expected):
    daemon.upload("opaque", Image.new("RGB", (4, 4), BLUE))
    daemon.upload("clear", Image.new("RGBA", (4, 4), (0, 0, 255, 128)))
    daemon.add(*layers)
    assert seen(daemon) == expected


@pytest.mark.parametrize("seed", range(8))
def test_the_fraction_is_the_share_of_its_pixels_that_show(daemon, seed):
    dice = random.Random(seed)

    def shape(name, color, **more):
        frame = [dice.uniform(-20, 250), dice.uniform(-20, 180), dice.uniform(60, 200), dice.uniform(60, 150)]
        return box(
            name, frame, color, cornerRadius=dice.choice([0, 30]), transform=f"rotate({dice.random()}rad)", **more
        )

    clip = shape("clip", None, masksToBounds=True, sublayers=[shape("inner", "blue")])
    daemon.add(box("alarm", [100, 50, 350, 200], transform="rotate(0.1rad)"), shape("a", "blue"), clip)
    daemon.add(shape("b", "blue"), scene="popup")
    near(seen(daemon)[0], np.asarray(daemon.picture())[..., 0].sum() / 255 / (350 * 200), 0.005)


def test_an_output_that_is_off_or_absent_shows_nothing(daemon):
    daemon.add(ALARM)
    daemon.call("output", power=False)
    assert seen(daemon) == (0, "outputOff")
    daemon.set("root", {"output": "HDMI-A-9"})
    assert seen(daemon) == (0, "noOutput")


@pytest.mark.parametrize("clock", ["manual", "real"])
def test_a_watched_layer_reports_each_change_once(clock):
    with Daemon(clock=clock) as daemon:

        def heard():
            events = eventually(lambda: daemon.call("stats") and daemon.events("visibility"))
            return [(event["id"], event["fraction"], event["reason"]) for event in events]

        daemon.call("subscribe", events=["visibility"])
        daemon.add({**ALARM, "watched": True}, box("other"))
        assert heard() == [("alarm", 0.98, "covered")]
        daemon.add(box("cover", [0, 0, 400, 300]), scene="popup")
        assert heard() == [("alarm", 0, "covered")]
        daemon.call("output", power=False)
        assert heard() == [("alarm", 0, "outputOff")]
        daemon.set("alarm", {"watched": False})
        daemon.call("output", power=True)
        assert seen(daemon) == (0, "covered") and not daemon.events("visibility")


def test_a_snapshot_of_a_layer_is_the_box_around_it(renderer):
    with Daemon("--rotation", "90", config="[output HEADLESS-1]\nscale = 2\n") as daemon:
        daemon.add(box("a", [10, 20, 30, 40], sublayers=[box("b", [0, 0, 5, 5], "blue")]), box("away", [-50, 0, 9, 9]))
        picture = daemon.picture(id="a")
        assert picture.size == (60, 80)
        pixels(picture, {(0, 0): BLUE, (10, 10): RED, (59, 79): RED})
        assert daemon.refusal("snapshot", id="away").reason == "notAvailable"

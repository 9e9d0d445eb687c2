"""Four daemons, each with a `viewport` and a bridge, show one scene as a wall."""

import base64
import time

import numpy
import pytest
from fleet import Broker, Device
from harness import Daemon, box, encoded, eventually, linear, near
from PIL import Image

WIDTH, HEIGHT = 160, 90
TILES = [(0, 0), (1, 0), (0, 1), (1, 1)]
PERIOD = 1 / 60
DESIGN = {"designSize": [640, 360]}


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as running:
        yield running


def start_tile(broker, column, row, *flags, clock="manual"):
    config = f"[output HEADLESS-1]\nviewport = {column}/2 {row}/2 1/2 1/2\n"
    daemon = Daemon("--renderer", "cpu", *flags, size=f"{WIDTH}x{HEIGHT}", clock=clock, config=config)
    broker.enter_context(daemon)
    return daemon, broker.enter_context(Device(broker, daemon, f"tile-{column}-{row}", ["wall"]))


def test_the_tiles_joined_equal_one_large_screen(broker):
    turn = {"keyPath": "transform.rotation.z", "from": 0, "to": "1turn", "repeatCount": "infinite", **linear(7)}
    slide = {"keyPath": "position.x", "from": 0, "to": 640, **linear(40)}
    layers = [
        {"type": "gradient", "frame": [0, 0, 640, 360], "colors": {"var": "sky"}},
        box("vane", [170, 150, 300, 60], "white", shadowOpacity=1, animations={"turn": {**turn, "beginDate": 0}}),
        {"frame": [0, 120, 120, 120], "contents": "photo", "cornerRadius": 20, "animations": {"slide": slide}},
        {"type": "text", "frame": [200, 20, 400, 80], "fontSize": 64, "bind": {"string": {"clock": "%M:%S"}}},
    ]
    photo = Image.radial_gradient("L")
    broker.publish("groups/wall/assets/photo", base64.b64decode(encoded(photo)))
    broker.publish("groups/wall/variables/main/sky", ["navy", "teal"])
    broker.publish("groups/wall/scenes/main", {"at": 1010, "layer": {**DESIGN, "sublayers": layers}})

    # The devices start at different times, two of them after the scene has begun.
    starts, end = [1000, 1003.5, 1012, 1021.25], 1030
    tiles = [start_tile(broker, *tile, "--date", str(start)) for tile, start in zip(TILES, starts, strict=True)]
    wall = Image.new("RGB", (2 * WIDTH, 2 * HEIGHT))
    for (column, row), (daemon, device), start in zip(TILES, tiles, starts, strict=True):
        device.wait_until_ready()
        daemon.advance(end - start)
        wall.paste(daemon.picture(), (column * WIDTH, row * HEIGHT))

    with Daemon("--renderer", "cpu", "--date", "1010", size=f"{2 * WIDTH}x{2 * HEIGHT}") as whole:
        whole.upload("photo", photo)
        scene = {**DESIGN, "variables": {"sky": ["navy", "teal"]}, "sublayers": layers}
        whole.commit({"op": "apply", "layer": scene}, animation=False)
        whole.advance(end - 1010)
        expected = numpy.asarray(whole.picture(), int)
    assert len(numpy.unique(expected.reshape(-1, 3), axis=0)) > 200
    # Rounding to 8 bits may differ.
    assert abs(numpy.asarray(wall, int) - expected).max() <= 1


def epoch_of(daemon):
    """The date at the daemon's time 0, and how far off that can be."""

    def measure():
        before, now, after = time.time(), daemon.call("info")["time"], time.time()
        return (after - before) / 2, (before + after) / 2 - now

    error, epoch = min(measure() for _ in range(20))
    return epoch, error


def switching_time(daemon):
    """When the next scene was due, and the display time of the first frame that had it, on the daemon's clock."""
    events = {}
    while len(events) < 2:
        event = daemon.read()
        if event["params"].get("damagePixels") != 0:
            events.setdefault(event["method"], event["params"])
    assert "error" not in events["later"] and events["frame"]["damagePixels"] == WIDTH * HEIGHT
    return events["later"]["time"], events["frame"]["time"]


def test_the_tiles_switch_within_a_frame_of_each_other(broker):
    broker.publish("groups/wall/scenes/main", {"animation": False, "layer": DESIGN})
    tiles = [start_tile(broker, *tile, clock="real") for tile in TILES]
    for _, device in tiles:
        device.wait_until_ready()
    daemons = [daemon for daemon, _ in tiles]
    epochs = [epoch_of(daemon) for daemon in daemons]
    shades = iter(range(255, 0, -1))

    def switch_in_step():
        listeners = []
        for daemon in daemons:
            daemon.commit(wait="presented")
            listeners.append(daemon.connect())
            listeners[-1].call("subscribe", events=["later", "frame"])
        date, shade = time.time() + 0.5, next(shades)
        scene = {**DESIGN, "backgroundColor": f"rgb({shade}, 0, 0)"}
        broker.publish("groups/wall/scenes/main", {"at": date, "animation": False, "layer": scene})
        delays = []
        for daemon, listener, (epoch, error) in zip(daemons, listeners, epochs, strict=True):
            due, shown = switching_time(listener)
            listener.close()
            near(epoch + due, date, within=error + 0.002)
            assert shown >= due - 1e-4 and daemon.picture().getpixel((80, 45)) == (shade, 0, 0)
            delays.append(shown - due)
        return max(delays) <= PERIOD + 1e-4

    # A busy machine can make a daemon miss a refresh. It can make none switch early, or agree by chance.
    eventually(switch_in_step)

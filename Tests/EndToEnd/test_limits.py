"""Limits, and clients that behave badly."""

import json
import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import BLUE, RED, Daemon, box, encoded, eventually, pixels
from PIL import Image


def limited(**limits):
    return Daemon(config="[limits]\n" + "".join(f"{name} = {value}\n" for name, value in limits.items()))


def nested(depth):
    return {"sublayers": [nested(depth - 1)]} if depth > 1 else {}


def adding(layer):
    return "commit", {"ops": [{"op": "add", "layer": layer}]}


def falling(count):
    ids = [f"item{count}-{index}" for index in range(count)]
    return {"sublayers": [box(name) for name in ids], "behaviors": {"g": {"type": "gravity", "items": ids}}}


def emitting(rate):
    return adding({"type": "emitter", "emitterCells": [{"birthRate": rate, "lifetime": 2}]})


def in_scenes(*names):
    return "commit", {"ops": [{"op": "add", "scene": name, "layer": {}} for name in names]}


def repeating(key_path, count):
    changes = [{"op": "set", "id": "big", "values": {key_path: 2 + index}} for index in range(count)]
    return "commit", {"ops": [{"op": "add", "layer": {"id": "big", "sublayers": [{}] * 100}}, *changes]}


def uploading(side):
    return "asset", {"name": "p", "data": encoded(Image.new("RGB", (side, side)))}


@pytest.mark.parametrize(
    ("name", "limit", "within", "beyond"),
    [
        ("treeDepth", 10, adding(nested(8)), adding(nested(11))),
        ("layers", 50, adding({"sublayers": [{}] * 40}), adding({"sublayers": [{}] * 51})),
        ("layers", 50, adding({}), adding({"type": "replicator", "instanceCount": 60, "sublayers": [{}]})),
        ("dynamicItems", 5, adding(falling(4)), adding(falling(6))),
        ("particles", 100, emitting(50), emitting(51)),
        ("scenes", 2, in_scenes("a"), in_scenes("a", "b")),
        ("commitWork", 500, repeating("speed", 2), repeating("speed", 9)),
        ("commitWork", 500, repeating("bounds.size.width", 2), repeating("bounds.size.width", 9)),
        ("imagePixels", 10000, uploading(100), uploading(101)),
        ("assetBytes", 1000, uploading(10), uploading(1000)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_limit_can_be_set_and_is_named_when_it_is_passed(name, limit, within, beyond):
    with limited(**{name: limit}) as daemon:
        assert daemon.call("info")["limits"][name] == limit
        error = daemon.refusal(beyond[0], **beyond[1])
        assert error.code == -32001 and name in error.message
        daemon.call(within[0], **within[1])


def test_the_number_of_assets_is_limited_until_one_is_released():
    with limited(assets=1) as daemon:
        dot = Image.new("L", (1, 1))
        daemon.upload("first", dot)
        daemon.upload("first", dot)
        assert "assets" in daemon.refusal("asset", name="second", data=encoded(dot)).message
        daemon.call("asset", name="first", data=None)
        daemon.upload("second", dot)


def test_textures_stay_within_their_budget():
    with limited(textureBytes="2M") as daemon:
        daemon.add({"id": "a", "frame": [0, 0, 400, 300]})
        for shade in range(0, 250, 25):
            daemon.upload(f"p{shade}", Image.new("RGB", (400, 300), (shade, 0, 0)))
            daemon.set("a", {"contents": f"p{shade}"}, animation=False)
            pixels(daemon.picture(), {(200, 150): (shade, 0, 0)})
            assert 0 < daemon.call("stats")["textureBytes"] <= 2 << 20


def test_images_are_refused_if_those_on_screen_cannot_fit():
    def showing(name, frame=(0, 0, 400, 300), **more):
        return {"frame": frame, "contents": name, **more}

    with limited(textureBytes="1200K") as daemon:
        for name in "abc":
            daemon.upload(name, Image.new("RGB", (400, 300), "red" if name == "c" else "blue"))
        daemon.add(showing("a"), showing("a"), showing("b"))
        error = daemon.refusal("commit", ops=[{"op": "add", "layer": showing("c")}])
        assert error.code == -32001 and "textureBytes" in error.message
        assert len(daemon.call("dump")["layer"]["sublayers"]) == 3
        daemon.add(showing("c", hidden=True), showing("c", [500, 0, 400, 300]), showing("c", [0, 0, 40, 30]))
        pixels(daemon.picture(), {(20, 15): RED, (200, 150): BLUE})


@pytest.mark.unsanitized
def test_a_long_message_is_refused_before_it_ends_and_takes_no_memory():
    with limited(messageBytes="1M") as daemon:
        daemon.call("info")
        before = daemon.status("VmRSS")
        daemon.socket.sendall(b'{"id":1,"method":"' + b"x" * (2 << 20))
        assert "messageBytes" in daemon.reply()["error"]["message"]
        daemon.send_line(b"x" * (100 << 20))
        assert daemon.call("info")["protocol"] == 1
        assert daemon.status("VmRSS") - before < 50 << 10


def test_one_client_too_many_is_told_why():
    with limited(clients=2) as daemon:
        second, third = daemon.connect(), daemon.connect()
        error = third.reply()["error"]
        assert error["code"] == -32001 and "clients" in error["message"]
        assert third.stream.read() == b""
        second.close()
        assert daemon.connect().call("stats")["clients"] == 2


def test_a_client_cannot_wait_for_ever_more_commits():
    with limited(pendingReplies=3) as daemon:
        daemon.add(box("a"))
        slow = {"op": "animate", "id": "a", "animation": {"keyPath": "opacity", "to": 0, "duration": 100}}
        for key in "xyz":
            daemon.send("commit", wait="completed", ops=[{**slow, "key": key}])
        assert "pendingReplies" in daemon.refusal("commit", wait="completed", ops=[]).message
        daemon.commit()


def test_a_client_that_never_reads_is_disconnected():
    with limited(unreadBytes="1M") as daemon:
        deaf = daemon.connect()
        with pytest.raises(ConnectionError):
            while True:
                deaf.send("schema")
        assert daemon.call("stats")["clients"] == 1
        assert "unreadBytes" in eventually(lambda: daemon.log("disconnected"))[0]["message"]


def test_a_slow_reader_loses_frame_events_and_nothing_else():
    with limited(unreadBytes="16K") as daemon:
        slow = daemon.connect()
        slow.call("subscribe", events=["frame", "animationStopped"])
        blink = {"keyPath": "opacity", "to": 0, "duration": 0.5, "repeatCount": 80}
        daemon.add(box("a", animations={"blink": blink}))
        daemon.call("advance", frames=2401)
        slow.call("info")
        assert 0 < len(slow.events("frame")) < 2400
        assert len(slow.events("animationStopped")) == 1


def test_unfinished_messages_together_have_a_limit():
    with limited(bufferBytes="3M") as daemon:
        large, small = daemon.connect(), daemon.connect()
        large.socket.sendall(b" " * (5 << 19))
        small.socket.sendall(b" " * (1 << 20))
        assert small.call("info")["protocol"] == 1
        assert "bufferBytes" in eventually(lambda: daemon.log("disconnected"))[0]["message"]
        assert daemon.call("stats")["clients"] == 2


def test_a_client_that_stops_mid_message_holds_up_no_other(daemon):
    stuck = daemon.connect()
    stuck.socket.sendall(b'{"id":1,"method":"in')
    assert daemon.call("stats")["clients"] >= 1
    stuck.send_line(b'fo"}')
    assert stuck.reply()["result"]["protocol"] == 1


def test_clients_are_served_in_turn(live):
    """Two clients have a backlog at the same moment, and neither has to wait until the other has finished."""
    live.add(box("a"), wait="presented")
    flooders = [live.connect(), live.connect()]
    for flooder in flooders:
        flooder.call("info")
    # Transaction numbers show the order of service. The requests between them wait for nothing, so only the end of a
    # turn can let the other client in.
    commit = json.dumps({"id": 0, "method": "commit", "params": {"ops": []}}).encode() + b"\n"
    filler = json.dumps({"method": "schema"}).encode() + b"\n"
    backlog = commit + filler * 1000 + commit
    live.process.send_signal(signal.SIGSTOP)
    try:
        os.waitid(os.P_PID, live.process.pid, os.WSTOPPED)
        for flooder in flooders:
            flooder.socket.sendall(backlog)
    finally:
        live.process.send_signal(signal.SIGCONT)
    assert live.call("stats")["clients"] == 3
    firsts, lasts = ([flooder.reply()["result"]["transaction"] for flooder in flooders] for _ in range(2))
    assert max(firsts) < min(lasts)


def test_a_client_with_huge_commits_leaves_the_others_more_than_a_request_each(daemon):
    hog, count = daemon.connect(), 4
    layer = {"id": "big", "hidden": True, "sublayers": [{"opacity": 0.5}] * 20000}
    ops = [{"op": "remove", "id": "big", "ifExists": True}, {"op": "add", "layer": layer}]

    def flood():
        for _ in range(count):
            hog.send("commit", ops=ops)

    # A manual clock numbers nothing but commits, so the gaps in these numbers are the hog's.
    numbers = [daemon.commit()["transaction"]]
    with ThreadPoolExecutor() as sender:
        sender.submit(flood)
        while numbers[-1] - numbers[0] - (len(numbers) - 1) < count:
            numbers.append(daemon.commit()["transaction"])
    first, *_, last = (hog.reply()["result"]["transaction"] for _ in range(count))
    assert last - first > 20 * count


@pytest.mark.unsanitized
def test_running_out_of_descriptors_is_survived(daemon):
    daemon.add(box("a"))
    daemon.picture()
    room = len(os.listdir(f"/proc/{daemon.process.pid}/fd")) + 4
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (room, room))
    *early, late = (daemon.connect() for _ in range(12))
    assert "Too many open files" in eventually(lambda: daemon.log("accept"))[0]["message"]
    pixels(daemon.picture(), {(10, 10): RED})
    for client in early:
        client.close()
    assert late.call("info")["protocol"] == 1


def test_warnings_about_clients_cannot_fill_the_log(daemon):
    daemon.socket.sendall(b'{"method":"nonsense"}\n' * 5000)
    eventually(lambda: daemon.log("dropped"))
    daemon.call("info")
    assert len(daemon.log("refused")) < 2500


def hasty(**timing):
    """An animation whose clock runs 10^18 times too fast. Each of the three speeds is the highest that is allowed."""
    blink = {"keyPath": "opacity", "to": 0, "duration": 1e-12, "speed": 1e6, **timing}
    return {"speed": 1e6, "sublayers": [box("inner", speed=1e6, animations={"blink": blink})]}


CELL = {"birthRate": 3, "lifetime": 2, "scale": 1e9, "velocity": 1e12}
ABSURD = {
    "blur": {"blurRadius": 1e9},
    "backdrop": {"backdropBlurRadius": 1e9},
    "shadow": {"shadowRadius": 1e9, "shadowOpacity": 1, "shadowOffset": [1e9, 0]},
    "size": {"frame": [-1e14, -1e14, 1e15, 1e15], "cornerRadius": 1e14, "opacity": 0.5, "shouldRasterize": True},
    "dashes": {"type": "shape", "path": "M0 0L1e9 1e9", "strokeColor": "red", "lineDashPattern": [1e-6, 1e-6]},
    "stroke": {"type": "shape", "path": "M0 0q9 9 9 0", "strokeColor": "red", "lineWidth": 1e12, "lineCap": "round"},
    "font": {"type": "text", "string": "Wide", "fontSize": 1e9},
    "zoom": {"type": "text", "string": "Wide", "transform.scale": 1e9},
    "cells": {"type": "emitter", "emitterCells": [{**CELL, "emitterCells": [{**CELL, "emitterCells": [CELL]}]}]},
    "speed": {"speed": 1e12},
    "haste": hasty(repeatCount=1e15),
    "endless haste": hasty(repeatCount="infinite"),
}
# All the others must be accepted, or they would test nothing.
REFUSED = {"font", "speed"}


@pytest.mark.parametrize("name", ABSURD)
def test_an_absurd_value_is_bounded_or_refused(daemon, name):
    daemon.send("commit", ops=[{"op": "add", "layer": box("a", [50, 50, 100, 100]) | ABSURD[name]}])
    reply = daemon.reply()
    assert "result" in reply or reply["error"]["data"]["reason"] in ("limitExceeded", "invalidValue")
    assert ("error" in reply) == (name in REFUSED), reply
    daemon.add(box("witness", zPosition=1))
    daemon.call("advance", frames=2)
    daemon.advance(3)
    pixels(daemon.picture(), {(10, 10): RED})
    assert daemon.call("stats")["textureBytes"] <= daemon.call("info")["limits"]["textureBytes"]


@pytest.mark.parametrize(("name", "ends"), [("haste", True), ("endless haste", False)])
def test_an_animation_in_great_haste_runs_and_stays_in_range(daemon, name, ends):
    daemon.call("subscribe", events=["animationStarted", "animationStopped"])
    daemon.add(box("a") | ABSURD[name])
    for seconds in (1e-12, 1 / 60, 1e9):
        daemon.advance(seconds)
        assert 0 <= daemon.shown("inner", "opacity") <= 1
    assert len(daemon.events("animationStarted")) == 1
    assert [event["finished"] for event in daemon.events("animationStopped")] == ([True] if ends else [])

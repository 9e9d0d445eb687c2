"""Messages, and the methods that read and change scenes."""

import json
import socket

import pytest
from harness import BLACK, BLUE, GREEN, RED, Daemon, box, encoded, eventually, linear, near, pixels
from PIL import Image


def test_info_describes_the_daemon(daemon):
    info = daemon.call("info")
    assert (info["protocol"], info["time"], info["scenes"]) == (1, 0, ["main"])
    assert info["version"] and info["renderer"] and info["instance"]
    assert info["outputs"] == [
        {
            "name": "HEADLESS-1",
            "connected": True,
            "size": [400, 300],
            "scale": 1,
            "refresh": 60,
            "rotation": 0,
            "power": True,
            "brightness": 1,
        }
    ]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b"}", -32700),
        (b'{"id":1,"method":"info"} x', -32700),
        (b'{"id":1,"method":"\xc3"}', -32700),
        (b'{"id":1,"method":"advance","params":{"seconds":1e400}}', -32700),
        (b'"info"', -32600),
        (b'[{"id":1,"method":"info"}]', -32600),
        (b'{"id":1,"method":7}', -32600),
        (b'{"id":{},"method":"info"}', -32600),
        (b'{"id":1,"method":"info","jsonrpc":"1.0"}', -32600),
        (b'{"a":' * 600, -32001),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_line_that_is_no_request_is_answered_with_a_null_id(daemon, line, code):
    daemon.send_line(line)
    reply = daemon.reply()
    assert (reply["jsonrpc"], reply["id"], reply["error"]["code"]) == ("2.0", None, code)
    assert daemon.call("info")["protocol"] == 1


def test_errors_say_what_and_where(daemon):
    daemon.add(box("a"))
    cases = [
        ("comit", {}, -32601, "unknownMethod", "", '"commit"'),
        ("info", {"verbose": True}, -32602, "unknownField", "verbose", "verbose"),
        ("get", {"id": "a", "keypath": "x"}, -32602, "unknownField", "keypath", '"keyPath"'),
        ("get", {"id": "b"}, -32602, "noSuchLayer", "id", '"b"'),
        ("get", {"id": "a", "scene": "other"}, -32602, "noSuchScene", "scene", '"other"'),
        ("get", {"id": "a", "keyPath": "opacty"}, -32602, "unknownField", "keyPath", '"opacity"'),
        ("hitTest", {}, -32602, "missingField", "point", "missing"),
        ("hitTest", {"point": [1]}, -32602, "wrongType", "point", "[x, y]"),
        ("convert", {"point": [0, 0], "from": "a", "to": "b"}, -32602, "noSuchLayer", "to", '"b"'),
        ("snapshot", {"output": "DP-9"}, -32602, "noSuchOutput", "output", "HEADLESS-1"),
        ("subscribe", {"events": ["frames"]}, -32602, "invalidValue", "events[0]", '"frame"'),
        ("advance", {"seconds": -1}, -32602, "invalidValue", "seconds", "at least 0"),
        ("advance", {"seconds": 1, "frames": 1}, -32602, "conflictingFields", "frames", "only one"),
        ("output", {"rotation": 45}, -32602, "invalidValue", "rotation", "270"),
        ("asset", {"name": "x", "data": "$"}, -32602, "invalidValue", "data", "base64"),
        ("asset", {"name": "x", "data": encoded(b"no picture")}, -32602, "badAsset", "data", '"x"'),
        ("commit", {"ops": [], "wait": "soon"}, -32602, "invalidValue", "wait", '"presented"'),
    ]
    for method, params, code, reason, path, words in cases:
        error = daemon.refusal(method, **params)
        assert (error.code, error.reason, error.path) == (code, reason, path), error
        assert words in error.message


def test_ids_come_back_as_sent_and_blank_lines_are_skipped(daemon):
    daemon.socket.sendall(b'\r\n{"id":"\xc3\xa9","method":"stats"}\r\n\n{"id":-2.5,"method":"stats","params":null}\n')
    assert [daemon.reply()["id"] for _ in range(2)] == ["é", -2.5]


@pytest.mark.parametrize("digits", ["9007199254740993", "-123456789012345678901234567890", "1.0", "1e2", "0.10", "-0"])
@pytest.mark.parametrize(("method", "member"), [("stats", "result"), ("nothing", "error")])
def test_a_numeric_id_keeps_its_digits(daemon, digits, method, member):
    daemon.send_line(f'{{"method": "{method}", "id": {digits} , "params": {{}}}}'.encode())
    assert daemon.stream.readline().decode().startswith(f'{{"jsonrpc":"2.0","id":{digits},"{member}":')


def test_an_id_inside_the_params_is_not_the_id_of_the_request(daemon):
    daemon.send_line(b'{"id": "mine", "method": "get", "params": {"id": 7}}')
    assert daemon.reply()["id"] == "mine"


def test_an_empty_list_counts_as_no_params(daemon):
    daemon.send_line(b'{"id": 1, "method": "info", "params": []}')
    assert daemon.reply()["result"]["protocol"] == 1
    daemon.send_line(b'{"id": 2, "method": "get", "params": ["root"]}')
    assert daemon.reply()["error"]["code"] == -32602


def test_a_request_without_an_id_is_carried_out_and_its_error_logged(daemon):
    for layer in (box("a"), {"opacty": 1}):
        daemon.send_line(json.dumps({"method": "commit", "params": {"ops": [{"op": "add", "layer": layer}]}}).encode())
    assert daemon.model("a", "frame") == [0, 0, 20, 20]
    (record,) = eventually(lambda: daemon.log("refused"))
    assert "ops[0].layer.opacty" in record["message"]


def test_a_commit_is_all_or_nothing(daemon):
    daemon.add(box("a"))
    before = daemon.call("dump")
    ops = [
        {"op": "set", "id": "a", "values": {"opacity": 0}},
        {"op": "add", "scene": "second", "layer": box("b")},
        {"op": "remove", "id": "a"},
        {"op": "add", "layer": {"contents": "missing.png"}},
    ]
    assert daemon.refusal("commit", ops=ops).path == "ops[3].layer.contents"
    daemon.advance(1)
    assert daemon.call("dump") == before
    assert daemon.call("info")["scenes"] == ["main"]
    pixels(daemon.picture(), {(10, 10): RED})


@pytest.mark.parametrize("clock", ["manual", "real"])
def test_pipelined_requests_take_effect_in_order(clock):
    with Daemon(clock=clock) as daemon:
        daemon.add(box("a"))
        for x in range(200):
            daemon.send("commit", animation=False, ops=[{"op": "set", "id": "a", "values": {"position.x": x}}])
            daemon.send("get", id="a", keyPath="position.x")
        replies = [daemon.reply() for _ in range(400)]
        assert [reply["id"] for reply in replies] == list(range(2, 402))
        assert [reply["result"] for reply in replies[1::2]] == [{"model": x, "presentation": x} for x in range(200)]


def test_a_client_that_half_closes_gets_its_replies(live):
    live.send("commit", ops=[{"op": "add", "layer": box("a", animations={"go": {"keyPath": "opacity", "to": 0}})}])
    live.send("commit", wait="completed", ops=[{"op": "set", "id": "a", "values": {"position.x": 99}}])
    live.socket.sendall(b'{"id":3,"method":"snapshot"}')
    live.socket.shutdown(socket.SHUT_WR)
    assert sorted(json.loads(line)["id"] for line in live.stream) == [1, 2, 3]


def test_what_a_client_sent_before_closing_is_carried_out(live):
    client = live.connect()
    for index in range(300):
        client.send("commit", ops=[{"op": "add", "layer": box(f"a{index}")}])
        if index % 100 == 0:
            client.send("get", id=f"a{index}")
    client.close()
    eventually(lambda: len(live.call("dump")["layer"].get("sublayers", [])) == 300)


def test_queries_use_what_is_shown(daemon):
    daemon.add(box("a", [0, 0, 100, 100], sublayers=[box("b", [10, 10, 20, 20])]))
    daemon.set("a", {"position.x": 250}, animation=linear())
    daemon.advance(0.5)
    assert daemon.call("get", id="a", keyPath="position.x") == {"model": 250, "presentation": 150}
    everything = daemon.call("get", id="a")
    assert (everything["model"]["position"], everything["presentation"]["position"]) == ([250, 50], [150, 50])
    assert daemon.call("hitTest", point=[115, 12]) == {"id": "b", "point": [5, 2]}
    assert daemon.call("hitTest", point=[300, 200]) == {"id": "root", "point": [300, 200]}
    assert daemon.call("convert", point=[1, 2], to="root", **{"from": "b"}) == {"point": [111, 12]}


def test_scenes_stack_and_end(daemon):
    daemon.add(box("a", [0, 0, 40, 40]))
    daemon.add(box("a", [20, 0, 40, 40], "blue"), scene="top")
    pixels(daemon.picture(), {(10, 10): RED, (30, 10): BLUE})
    assert daemon.call("info")["scenes"] == ["main", "top"]
    daemon.commit({"op": "remove", "id": "root", "scene": "top"}, {"op": "remove", "id": "root"})
    assert daemon.call("info")["scenes"] == ["main"]
    assert daemon.picture().getbbox() is None


def test_a_transient_scene_ends_with_the_connection_that_last_set_it(daemon):
    first, second = daemon.connect(), daemon.connect()
    for name in ("taken", "own", "kept"):
        first.commit({"op": "apply", "scene": name, "layer": {"transient": True}})
    second.set("root", {"transient": True}, scene="taken")
    second.set("root", {"transient": False}, scene="kept")
    second.socket.shutdown(socket.SHUT_WR)
    first.close()
    eventually(lambda: daemon.call("stats")["clients"] == 2)
    assert daemon.call("info")["scenes"] == ["main", "taken", "kept"]
    second.close()
    eventually(lambda: daemon.call("info")["scenes"] == ["main", "kept"])


def test_a_commit_waits_for_the_asset_that_it_uses(daemon):
    daemon.send("asset", name="photo", data=encoded(Image.new("RGB", (2000, 2000), GREEN)))
    daemon.send("commit", ops=[{"op": "add", "layer": {"frame": [0, 0, 50, 50], "contents": "photo"}}])
    assert all("result" in daemon.reply() for _ in range(2))
    pixels(daemon.picture(), {(25, 25): GREEN})


def test_an_asset_is_replaced_in_place_and_lives_until_it_is_unused(daemon):
    assert daemon.upload("p", Image.new("RGB", (4, 6), GREEN)) == {"size": [4, 6]}
    daemon.add({"id": "a", "frame": [0, 0, 50, 50], "contents": "p"})
    daemon.upload("p", Image.new("RGB", (8, 8), BLUE))
    daemon.call("asset", name="p", data=None)
    daemon.advance(1)
    pixels(daemon.picture(), {(25, 25): BLUE})
    daemon.commit({"op": "remove", "id": "a"})
    daemon.advance(1)
    assert daemon.refusal("commit", ops=[{"op": "add", "layer": {"contents": "p"}}]).reason == "noSuchAsset"


def test_the_manual_clock_counts_frames_exactly():
    with Daemon("--refresh", "50", "--log-frames", "all") as daemon:
        spin = {"keyPath": "position.x", "from": 0, "to": 300, "duration": 1, "repeatCount": "infinite"}
        daemon.add(box("a", animations={"spin": spin}))
        for _ in range(25):
            time = daemon.call("advance", frames=2)["time"]
        assert time == 1
        assert daemon.call("advance", seconds=1e7 + 0.5) == {"time": 1e7 + 1.5}
        near(daemon.shown("a", "position.x"), 150)
        stats = daemon.call("stats")
        assert [stats[name] for name in ("frames", "missed", "animations", "clients")] == [51, 0, 1, 1]
        assert 0 < stats["frameMs"]["p50"] <= stats["frameMs"]["p99"] <= stats["frameMs"]["max"]
        eventually(lambda: len(daemon.log("frame")) == 51)
        near([frame["time"] for frame in daemon.log("frame")[:3]], [0.02, 0.04, 0.06])


def test_only_a_manual_clock_advances(live):
    error = live.refusal("advance", seconds=1)
    assert error.reason == "notAvailable" and "--clock manual" in error.message


def test_an_output_is_turned_and_switched_off(daemon):
    daemon.add(box("a"))
    turned = daemon.call("output", name="HEADLESS-1", rotation=90, brightness=0.5)
    assert (turned["size"], turned["rotation"], turned["brightness"]) == ([300, 400], 90, 0.5)
    assert daemon.model("root", "bounds") == [0, 0, 300, 400]
    picture = daemon.picture()
    assert picture.size == (300, 400)
    pixels(picture, {(10, 10): RED, (290, 10): BLACK})
    assert daemon.call("output", power=False)["power"] is False


def test_each_output_shows_its_own_scenes():
    with Daemon(config="[output headless-2]\nmode = 200x100@30\nscale = 2") as daemon:
        daemon.add(box("a"))
        daemon.commit({"op": "apply", "scene": "side", "layer": {"output": "HEADLESS-2"}})
        daemon.add(box("a", color="blue"), scene="side")
        pixels(daemon.picture(), {(10, 10): RED, (30, 30): BLACK})
        pixels(daemon.picture(output="HEADLESS-2"), {(30, 30): BLUE, (50, 50): BLACK})
        assert daemon.model("root", "bounds", scene="side") == [0, 0, 100, 50]


def test_a_commit_is_shown_only_if_its_output_is_there_and_on():
    with Daemon(clock="real") as daemon:
        daemon.call("subscribe", events=["presented"], scene="*")
        assert daemon.add(box("a"), wait="presented")["shown"] is True
        absent = {"op": "apply", "scene": "far", "layer": {"output": "HDMI-A-9"}}
        assert daemon.commit(absent, wait="presented")["shown"] is False
        daemon.call("output", power=False)
        assert daemon.add(box("b"), wait="presented")["shown"] is False
        assert [event["shown"] for event in daemon.events("presented")] == [True, False, False]

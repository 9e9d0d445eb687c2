"""`laminactl bridge`: retained topics, requests and what goes out, with a real Mosquitto."""

import base64
import itertools
import re
import signal

import pytest
from fleet import Broker, Device
from harness import BLACK, BLUE, GREEN, RED, ROOT, WHITE, Daemon, box, encoded, eventually, linear, near, pixels
from PIL import Image

OWN, FRONT, ALL = "devices/one", "groups/front", "groups/all"
SLIDE = {"keyPath": "position.x", "from": 0, "to": 100, **linear(100)}
CARD = {
    "sublayers": [
        box("card", color={"var": "fill"}),
        {"id": "logo", "frame": [20, 0, 20, 20], "contents": "images/logo.png"},
        {"id": "slider", "animations": {"slide": SLIDE}},
    ]
}


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as running:
        yield running


def join(broker, daemon, **settings):
    device = broker.enter_context(Device(broker, daemon, groups=["front", "all"], **settings))
    device.wait_until_ready()
    return device


@pytest.fixture
def device(broker, daemon):
    return join(broker, daemon)


def png(color):
    return base64.b64decode(encoded(Image.new("RGB", (4, 4), color)))


def plain(color):
    return {"backgroundColor": color}


def card_messages():
    return {
        f"{ALL}/scenes/main": CARD,
        f"{OWN}/variables/main/fill": "lime",
        f"{FRONT}/assets/images/logo.png": png(BLUE),
    }


def publish_card(broker):
    for topic, payload in card_messages().items():
        broker.publish(topic, payload)


def expect_card(daemon, fill=GREEN, logo=BLUE):
    daemon.advance(1)
    pixels(daemon.picture(), {(10, 10): fill, (30, 10): logo})


def screen(device, daemon):
    """The colour in the corner, once the bridge and the animations have done their work."""
    device.settle()
    daemon.advance(1)
    return daemon.picture().getpixel((10, 10))


def commits(daemon):
    """How many commits there have been since the last call."""
    daemon.call("subscribe", events=["presented"], scene="*")
    daemon.advance(0)
    return len(daemon.events("presented"))


def test_a_device_that_was_off_catches_up_in_one_commit(broker, daemon):
    publish_card(broker)
    broker.publish(f"{OWN}/scenes/lamp", {"sublayers": [box("lamp", [50, 0, 20, 20], "white")]})
    broker.publish(f"{ALL}/scenes/lamp", plain("red"))
    broker.publish("groups/other/scenes/foreign", plain("red"))
    commits(daemon)
    device = join(broker, daemon)
    assert commits(daemon) == 2
    expect_card(daemon)
    pixels(daemon.picture(), {(60, 10): WHITE, (90, 10): BLACK})
    assert device.errors() == []
    applied = {f"lamina/{topic}": {"applied": True} for topic in [*card_messages(), f"{OWN}/scenes/lamp"]}
    assert device.latest("inventory") == {**applied, f"lamina/{ALL}/scenes/lamp": {"applied": False}}


def test_the_parts_of_a_scene_may_come_in_any_order(broker, device, daemon):
    for order in itertools.permutations(card_messages().items()):
        for topic, payload in order:
            assert screen(device, daemon) == BLACK
            broker.publish(topic, payload)
        device.settle()
        expect_card(daemon)
        for topic, _ in order:
            broker.clear(topic)
    eventually(lambda: device.latest("inventory") == {})


def test_a_scene_waits_for_an_asset_from_a_local_client(broker, device, daemon):
    broker.publish(f"{OWN}/scenes/main", {"contents": "local"})
    assert device.errors() == [(f"{OWN}/scenes/main", "noSuchAsset")]
    daemon.upload("local", png(RED))
    eventually(lambda: screen(device, daemon) == RED)


@pytest.mark.parametrize(
    ("topic", "make", "scene"),
    [
        ("scenes/main", lambda color: plain(f"rgb{color}"), None),
        (
            "variables/main/fill",
            lambda color: f"rgb{color}",
            {"variables": {"fill": "black"}, **plain({"var": "fill"})},
        ),
        ("assets/picture", png, {"contents": "picture"}),
    ],
)
def test_the_device_overrides_its_groups_and_an_earlier_group_a_later_one(broker, device, daemon, topic, make, scene):
    if scene:
        broker.publish(f"{ALL}/scenes/main", scene)
    for source, color, shown in [(FRONT, RED, RED), (OWN, GREEN, GREEN), (ALL, BLUE, GREEN), (FRONT, WHITE, GREEN)]:
        broker.publish(f"{source}/{topic}", make(color))
        assert screen(device, daemon) == shown
    # A released asset stays for as long as a layer shows it.
    for source, shown in [(OWN, WHITE), (FRONT, BLUE), (ALL, BLUE if make is png else BLACK)]:
        broker.clear(f"{source}/{topic}")
        assert screen(device, daemon) == shown
    broker.clear(f"{ALL}/scenes/main")
    assert screen(device, daemon) == BLACK
    assert daemon.refusal("commit", ops=[{"op": "add", "layer": {"contents": "picture"}}]).reason == "noSuchAsset"


def test_variables_reach_a_local_scene_and_leave_the_rest_of_it_alone(broker, device, daemon):
    broker.publish(f"{OWN}/variables/local/text", "$HOME %s\nß")
    assert device.errors() == [(f"{OWN}/variables/local/text", "noSuchScene")]
    daemon.add({"id": "label", "type": "text", "string": {"var": "text", "default": "none"}}, scene="local")
    eventually(lambda: daemon.model("label", "string", scene="local") == "$HOME %s\nß")
    broker.clear(f"{OWN}/variables/local/text")
    broker.publish(f"{OWN}/scenes/local", {"opacity": "much"})
    broker.clear(f"{OWN}/scenes/local")
    device.settle()
    assert daemon.model("label", "string", scene="local") == "none"


def test_a_bad_message_is_reported_and_changes_nothing(broker, device, daemon, tmp_path):
    publish_card(broker)
    device.settle()
    expect_card(daemon)
    (local := tmp_path / "local.png").write_bytes(png(RED))
    scene, variable, asset = card_messages()
    bad = [
        (scene, b'{"sublayers": [', "parseError"),
        (scene, b"\xff\x00\xfe" * 9, "parseError"),
        (scene, b"[" * 100_000, "parseError"),
        (scene, [], "wrongType"),
        (scene, None, "invalidValue"),
        (scene, {"sublayers": [box("new"), {"opacty": 1}]}, "unknownField"),
        (scene, {"layer": plain("red"), "at": "tomorrow"}, "invalidValue"),
        (scene, {"layer": plain("red"), "after": 1}, "unknownField"),
        (scene, {"variables": 3}, "wrongType"),
        (scene, {"contents": str(local)}, "badAsset"),
        (f"{OWN}/scenes/main", {"opacity": "much"}, "wrongType"),
        (f"{OWN}/scenes/main/more", plain("red"), "invalidValue"),
        (f"{OWN}/variables/main", {"fill": "red"}, "invalidValue"),
        (variable, b"red", "parseError"),
        (variable, 7, "wrongType"),
        (asset, b"not a picture", "badAsset"),
        (f"{OWN}/request", b"{", "parseError"),
    ]
    before = daemon.call("dump")
    earlier = len(device.errors())
    commits(daemon)
    for topic, payload, _ in bad:
        broker.publish(topic, payload, retain=not topic.endswith("request"))
    broker.publish(scene, b"", retain=False)
    assert device.errors()[earlier:] == [(topic, reason) for topic, _, reason in bad] + [(scene, "invalidValue")]
    assert commits(daemon) == 0 and daemon.call("dump") == before
    expect_card(daemon)
    assert "sublayers[1].opacty" in [report["error"]["data"]["path"] for report in device.received("error")]
    assert f"lamina/{scene}: sublayers[1].opacty: unknown" in device.output
    entry = eventually(lambda: "error" in (entry := device.latest("inventory").get(f"lamina/{asset}", {})) and entry)
    assert (entry["applied"], entry["error"]["data"]["reason"]) == (True, "badAsset")

    broker.publish(variable, "white")
    device.settle()
    expect_card(daemon, fill=WHITE)


def test_a_bad_variable_does_not_keep_the_scene_from_a_device_that_starts(broker, daemon):
    layers = [box("a", color={"var": "good"}), box("b", [20, 0, 20, 20], {"var": "bad"}, contents={"var": "image"})]
    broker.publish(f"{ALL}/scenes/main", {"variables": {"bad": "blue", "image": "dot"}, "sublayers": layers})
    broker.publish(f"{ALL}/assets/dot", base64.b64decode(encoded(Image.new("RGBA", (1, 1)))))
    for name, value in {"good": "lime", "bad": 7, "image": "absent"}.items():
        broker.publish(f"{ALL}/variables/main/{name}", value)
    device = join(broker, daemon)
    expect_card(daemon)
    assert device.errors() == [
        (f"{ALL}/variables/main/bad", "wrongType"),
        (f"{ALL}/variables/main/image", "noSuchAsset"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_scene_is_read_as_an_editor_saved_it(broker, device, daemon, encoding):
    broker.publish(f"{OWN}/scenes/main", '// Ü\r\n{"backgroundColor": "red",}\r\n'.encode(encoding))
    assert screen(device, daemon) == RED


def test_the_bridge_holds_no_more_than_its_limit(broker, daemon):
    device = join(broker, daemon, memoryMiB=1)
    picture = png(RED).ljust(400_000, b"\0")
    for name in "abc":
        broker.publish(f"{OWN}/assets/{name}", picture)
    broker.publish(f"{OWN}/variables/main/list", [0] * 20_000)
    refused = [(f"{OWN}/assets/c", "limitExceeded"), (f"{OWN}/variables/main/list", "limitExceeded")]
    assert device.errors() == refused
    broker.clear(f"{OWN}/assets/a")
    # What has been replaced takes no room.
    for number in range(4):
        broker.publish(f"{OWN}/assets/c", png((number, 0, 0)) + bytes(250_000))
    assert device.errors() == refused


def test_an_asset_for_which_the_daemon_has_no_room_comes_when_another_goes(broker):
    with Daemon(config="[limits]\nassets = 1\n") as daemon:
        device = join(broker, daemon)
        broker.publish(f"{OWN}/assets/old", png(RED))
        broker.publish(f"{OWN}/assets/new", png(BLUE))
        assert device.errors() == [(f"{OWN}/assets/new", "limitExceeded")]
        broker.publish(f"{OWN}/scenes/main", {"contents": "new"})
        broker.clear(f"{OWN}/assets/old")
        assert screen(device, daemon) == BLUE


def test_the_messages_of_the_manual_are_accepted(broker, device, daemon):
    manual = (ROOT / "docs/fleets.md").read_text()
    files = dict(re.findall(r"<!-- file: (\w+).json -->\n```json\n(.*?)```", manual, re.DOTALL))
    broker.publish(f"{ALL}/assets/logo.png", png(RED))
    for name in ("gate", "ticker"):
        broker.publish(f"{ALL}/scenes/{name}", files[name].encode())
    assert device.errors() == [] and daemon.call("info")["scenes"] == ["main", "gate", "ticker"]


def test_requests_get_replies_and_a_waiting_one_holds_up_no_other(broker, device, daemon):
    ops = [{"op": "add", "layer": box("card")}]
    assert device.call("commit", ops=ops, wait="presented")["result"]["shown"] is True
    moving = device.send("commit", ops=[{"op": "animate", "id": "card", "animation": SLIDE}], wait="completed")
    assert device.call("get", id="card", keyPath="opacity")["result"] == {"model": 1, "presentation": 1}
    assert moving not in [reply["id"] for reply in device.received("reply")]
    daemon.advance(101)
    assert device.reply(moving)["result"]["finished"] is True

    assert device.call("get", id="absent")["error"]["data"]["reason"] == "noSuchLayer"
    assert device.call("subscribe", events="all")["error"]["data"]["reason"] == "notAvailable"
    broker.publish(f"{ALL}/request", {"id": 2**70 + 1, "method": "info"}, retain=False)
    assert device.reply(2**70 + 1)["result"]["instance"] == daemon.call("info")["instance"]
    broker.publish(f"{OWN}/request", {"method": "nothing"}, retain=False)
    assert device.errors() == [(f"{OWN}/request", "unknownMethod")]


def test_a_retained_request_runs_only_when_it_is_published(broker, device, daemon):
    broker.publish(f"{ALL}/request", {"id": "add", "method": "commit", "params": {"ops": [{"op": "add", "layer": {}}]}})
    device.reply("add")
    device.stop()
    join(broker, daemon).settle()
    assert len(daemon.call("dump")["layer"]["sublayers"]) == 1


def test_events_and_summaries_of_frames_go_out(broker, daemon):
    device = join(broker, daemon, summarySeconds=0.1)
    daemon.add(box("button", gestures=["tap"], animations={"turn": {**SLIDE, "keyPath": "transform.rotation.z"}}))
    for phase in ("down", "up"):
        daemon.call("touch", phase=phase, point=[10, 10])
    daemon.call("key", text="secret")
    [tap] = eventually(lambda: device.received("events/gesture"))
    assert (tap["gesture"], tap["scene"], tap["id"]) == ("tap", "main", "button")

    daemon.call("advance", frames=30)
    eventually(lambda: sum(summary["frames"] for summary in device.received("frames")) >= 30)
    summary = device.latest("frames")
    assert summary["output"] == "HEADLESS-1" and 0 < summary["frameMs"]["p50"] <= summary["frameMs"]["max"]
    assert device.received("events/key") == device.received("events/frame") == []

    daemon.call("output", power=False)
    eventually(lambda: device.latest("status")["outputs"][0]["power"] is False)


def test_a_daemon_that_restarts_gets_the_last_good_messages_even_without_the_broker(broker, daemon):
    publish_card(broker)
    device = join(broker, daemon)
    broker.publish(f"{ALL}/scenes/main", {"opacity": "much"})
    waiting = device.send("commit", ops=[{"op": "animate", "id": "card", "animation": SLIDE}], wait="completed")
    device.settle()
    daemon.kill()
    assert device.reply(waiting)["error"]["data"]["reason"] == "notAvailable"
    eventually(lambda: device.latest("status") == {"online": True, "daemon": False, "groups": ["front", "all"]})
    assert device.call("info")["error"]["data"]["reason"] == "notAvailable"
    broker.publish(f"{OWN}/variables/main/fill", "white")
    device.settle()
    broker.stop()

    with Daemon() as second:
        daemon.path.unlink()
        daemon.path.symlink_to(second.path)
        eventually(lambda: second.call("dump")["layer"].get("sublayers"))
        expect_card(second, fill=WHITE)
        broker.start()
        eventually(lambda: device.latest("status").get("instance") == second.call("info")["instance"])


@pytest.mark.parametrize("persistent", [True, False], ids=["remembering", "forgetting"])
def test_a_broker_that_restarts_changes_nothing_on_the_screen(tmp_path, daemon, persistent):
    with Broker(tmp_path, persistent=persistent) as broker:
        publish_card(broker)
        device = join(broker, daemon)
        commits(daemon)
        for count in (1, 2):
            broker.stop()
            device.wait_for("lost the broker", times=count)
            expect_card(daemon)
            broker.start()
            device.wait_for("connected to the broker", times=count + 1)
            device.wait_until_ready()
            assert len(device.latest("inventory")) == (3 if persistent else 0)
        publish_card(broker)
        device.settle()
        assert commits(daemon) == 0
        near(daemon.shown("slider", "position.x"), 2)


def test_what_a_broker_has_forgotten_is_not_taken_for_cleared_at_a_later_connection(broker, daemon):
    publish_card(broker)
    device = join(broker, daemon)
    broker.stop()
    broker.start()
    device.wait_until_ready()
    broker.publish(f"{OWN}/scenes/notice", plain("red"))
    eventually(lambda: device.latest("inventory"))

    device.process.send_signal(signal.SIGSTOP)
    # A client with the same id ends the bridge's connection.
    broker.publish("other", 1, client="lamina-one")
    eventually(lambda: device.latest("status") == {"online": False})
    broker.clear(f"{OWN}/scenes/notice")
    device.process.send_signal(signal.SIGCONT)
    device.wait_until_ready()
    expect_card(daemon)


def test_what_a_broker_drops_from_a_full_queue_is_not_taken_for_cleared(tmp_path, daemon):
    with Broker(tmp_path, queue=5) as broker:
        publish_card(broker)
        first = join(broker, daemon)
        for number in range(30):
            broker.publish(f"{OWN}/variables/main/unused{number}", number)
        first.settle()
        first.stop()
        second = join(broker, daemon)
        assert "the broker's queue is too short" in second.output
        expect_card(daemon)


def test_a_bridge_that_restarts_removes_what_was_cleared_and_restarts_no_animation(broker, daemon):
    publish_card(broker)
    broker.publish(f"{OWN}/scenes/notice", plain("red"))
    daemon.add(box("local", [90, 0, 20, 20]), scene="local")
    first = join(broker, daemon)
    assert screen(first, daemon) == RED
    first.stop()
    broker.clear(f"{OWN}/scenes/notice")
    join(broker, daemon)
    assert daemon.call("info")["scenes"] == ["main", "local"]
    expect_card(daemon)
    near(daemon.shown("slider", "position.x"), 2)


def test_a_scene_with_a_date_waits_for_it_and_gets_the_variables_of_that_moment(broker):
    def scene(name):
        return {
            "sublayers": [box(name, color={"var": "fill"}, animations={"slide": {**SLIDE, "keyPath": "zPosition"}})]
        }

    with Daemon("--date", "1000") as daemon:
        device = join(broker, daemon)
        broker.publish(f"{ALL}/variables/main/fill", "red")
        broker.publish(f"{ALL}/scenes/main", scene("old"))
        broker.publish(f"{ALL}/scenes/main", {"at": 1010, "animation": False, "layer": scene("new")})
        broker.publish(f"{ALL}/variables/main/fill", "blue")
        assert screen(device, daemon) == BLUE and daemon.call("hitTest", point=[10, 10])["id"] == "old"
        # The bridge cannot correct the first frame.
        device.process.send_signal(signal.SIGSTOP)
        daemon.advance(11)
        near(daemon.shown("new", "zPosition"), 2)
        pixels(daemon.picture(), {(10, 10): BLUE})
        device.process.send_signal(signal.SIGCONT)

        broker.publish(f"{ALL}/scenes/main", {"at": 1020, "layer": plain("red")})
        broker.publish(f"{ALL}/scenes/main", plain("lime"))
        device.settle()
        daemon.advance(20)
        assert screen(device, daemon) == GREEN and device.errors() == []

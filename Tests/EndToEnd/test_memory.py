"""The limit memoryBytes: whatever clients send, a request is served or refused, and the daemon lives."""

import json
import random
from pathlib import Path

import pytest
from harness import RED, Daemon, Refusal, box, encoded, eventually, pixels
from PIL import Image

MIB = 1 << 20
BOARD = 480 * MIB
LIMIT_EXCEEDED = -32001
SERIF = Path("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf")

DOT = {"frame": [0, 0, 4, 4], "backgroundColor": "#00f8", "cornerRadius": 1}

pytestmark = pytest.mark.unsanitized


def small_board(*flags, **options):
    return Daemon(*flags, wrapper=["prlimit", f"--data={BOARD}"], **options)


def noise(side, seed=0):
    return Image.frombytes("RGB", (side, side), random.Random(seed).randbytes(3 * side * side))


def adding(layer):
    return "commit", {"ops": [{"op": "add", "layer": layer}]}


def repeat_until_refused(client, requests, most):
    """Returns how many were served."""
    for count in range(most):
        method, params = requests(count)
        try:
            client.call(method, **params)
        except Refusal as refusal:
            assert refusal.code == LIMIT_EXCEEDED and "memoryBytes" in refusal.message
            return count
    raise AssertionError(f"all {most} requests were served")


def assert_still_works(daemon):
    daemon.add(box("witness", zPosition=1))
    daemon.advance(0.1)
    pixels(daemon.picture(), {(10, 10): RED})


def uploads(_):
    data = encoded(noise(1000))
    return lambda n: ("asset", {"name": f"p{n}", "data": data})


def fonts(_):
    data = encoded(SERIF.read_bytes() + bytes(2 * MIB))
    return lambda n: ("asset", {"name": f"f{n}", "data": data})


def files(folder):
    noise(1000).save(folder / "0.png")

    def request(n):
        (folder / f"f{n}.png").hardlink_to(folder / "0.png")
        return adding({"contents": f"f{n}.png", "hidden": True})

    return request


def texts(_):
    return lambda n: adding({"hidden": True, "sublayers": [text(f"{n} {row}") for row in range(20)]})


def text(start):
    return {"type": "text", "string": start + " word" * 2000}


def keyframes(_):
    animation = {"type": "keyframe", "keyPath": "opacity", "values": [0, 1] * 5000, "repeatCount": "infinite"}
    return lambda _: adding({"sublayers": [{"animations": {"k": animation}}] * 5})


def paths(_):
    return lambda n: adding({"type": "shape", "hidden": True, "path": f"M{n} 0" + "l1 1" * 50_000})


def layers(_):
    layer = {"type": "gradient", "colors": ["red"] * 32, "shadowRadius": 2, "transform.rotation": 1}
    return lambda _: adding({"hidden": True, "sublayers": [layer] * 2000})


def transition_copies(_):
    fade = {"type": "transition", "duration": 1e6}
    page = {"sublayers": [{}] * 200}

    def request(n):
        pages = [{**page, "id": f"p{n}-{index}"} for index in range(5)]
        ops = [{"op": "add", "layer": {"hidden": True, "sublayers": pages}}]
        return "commit", {"ops": ops + [{"op": "animate", "id": each["id"], "animation": fade} for each in pages]}

    return request


def visible(layer):
    def kind(_):
        def at(index):
            return {**layer, "frame": [index * 37 % 396, index * 53 % 296, 4, 4]}

        return lambda n: adding({"sublayers": [at(3000 * n + index) for index in range(3000)]})

    return pytest.param(kind, id=layer["type"])


def replicas(_):
    return lambda _: adding({"type": "replicator", "instanceCount": 10_000, "sublayers": [DOT]})


def names(_):
    return lambda n: adding({"sublayers": [{"id": f"{n}-{index}" + "x" * 900} for index in range(2000)]})


@pytest.mark.parametrize(
    "kind",
    [
        *(uploads, fonts, files, texts, keyframes, paths, layers, transition_copies, replicas, names),
        visible({**DOT, "type": "layer"}),
        visible({"type": "gradient", "colors": ["red", "lime", "blue"]}),
        visible({"type": "shape", "path": "M0 0L4 1L2 4z", "strokeColor": "red"}),
    ],
)
def test_what_clients_make_the_daemon_keep_is_refused_before_memory_runs_out(kind, tmp_path):
    with small_board("--assets", tmp_path, config="[limits]\nlayers = 10000000") as daemon:
        assert repeat_until_refused(daemon, kind(tmp_path), most=2000) > 3
        assert BOARD / 4 < daemon.call("stats")["memoryBytes"] <= BOARD / 2
        assert_still_works(daemon)


def test_the_default_is_half_of_what_the_process_may_have():
    with small_board() as daemon:
        assert daemon.call("info")["limits"]["memoryBytes"] == BOARD // 2
    with Daemon(config="[limits]\nmemoryBytes = 20M") as daemon:
        assert daemon.call("info")["limits"]["memoryBytes"] == 20 * MIB


def test_memory_that_one_kind_gave_back_serves_another(tmp_path):
    with small_board(config="[limits]\nlayers = 10000000") as daemon:
        idle, resident = daemon.call("stats")["memoryBytes"], daemon.status("VmRSS")
        repeat_until_refused(daemon, keyframes(tmp_path), most=2000)
        daemon.commit({"op": "remove", "id": "root"})
        daemon.advance(1)
        eventually(lambda: daemon.call("stats")["memoryBytes"] < idle + MIB)
        count = repeat_until_refused(daemon, uploads(tmp_path), most=200)
        assert count * 3_000_000 > BOARD / 3
        assert (daemon.status("VmRSS") - resident) * 1024 < BOARD * 0.55
        for n in range(count):
            daemon.call("asset", name=f"p{n}", data=None)
        eventually(lambda: daemon.call("stats")["memoryBytes"] < idle + 8 * MIB)


@pytest.mark.parametrize("item", [b"0", b"{}", b'{"a":1}', b'"\\n"'])
def test_a_message_that_would_be_huge_when_parsed_is_refused_under_its_id(item):
    with small_board() as daemon:
        daemon.send_line(b'{"method":"commit","params":{"ops":[' + (item + b",") * 3_900_000 + b'0]},"id":"last"}')
        reply = daemon.reply()
        assert reply["id"] == "last" and reply["error"]["code"] == LIMIT_EXCEEDED
        assert_still_works(daemon)


def test_unfinished_lines_are_dropped_and_refused_when_they_end():
    with small_board() as daemon:
        clients = [daemon.connect() for _ in range(12)]
        for client in clients:
            client.socket.sendall(b'{"method":"info","params":{"scene":"' + b"x" * (45 * MIB))
        assert daemon.call("stats")["memoryBytes"] <= BOARD / 2
        assert_still_works(daemon)
        for client in clients:
            client.send_line(b'"},"id":7}')
        replies = [client.reply() for client in clients]
        assert {reply["id"] for reply in replies} == {7}
        assert {reply["error"]["code"] for reply in replies if "error" in reply} == {LIMIT_EXCEEDED}
        assert all(client.call("info")["protocol"] == 1 for client in clients)


def test_clients_that_do_not_read_cannot_fill_the_memory():
    with Daemon(config="[limits]\nmemoryBytes = 8M") as daemon:
        deaf = daemon.connect()
        with pytest.raises(ConnectionError):
            while True:
                deaf.send_line(json.dumps({"id": "x" * 3000, "method": "nonsense"}).encode())
        assert "memoryBytes" in eventually(lambda: daemon.log("disconnected"))[0]["message"]
        assert_still_works(daemon)


def test_a_reply_that_does_not_fit_is_refused():
    with Daemon(size="1920x1080", config="[limits]\nmemoryBytes = 8M") as daemon:
        assert "memoryBytes" in daemon.refusal("snapshot").message
        repeat_until_refused(daemon, lambda _: adding({"sublayers": [{}] * 200}), most=100)
        assert "memoryBytes" in daemon.refusal("dump").message
        daemon.commit({"op": "remove", "id": "root"})
        assert "sublayers" not in daemon.call("dump")["layer"]


def test_a_label_can_still_change_when_uploads_have_filled_the_memory(tmp_path):
    with small_board() as daemon:
        daemon.add({"id": "label", "type": "text", "string": "1", "position": [50, 50]})
        repeat_until_refused(daemon, uploads(tmp_path), most=200)
        before = daemon.picture()
        daemon.set("label", {"string": "2"}, animation=False)
        assert daemon.picture() != before


@pytest.mark.parametrize("kind", [uploads, keyframes, layers])
def test_a_full_board_restarts_with_all_that_it_had(kind, tmp_path):
    options = {"config": "[limits]\nlayers = 10000000"}
    with small_board("--state", tmp_path, **options) as daemon:
        repeat_until_refused(daemon, kind(tmp_path), most=2000)
        before = daemon.call("stats")
    with small_board("--state", tmp_path, **options) as daemon:
        after = daemon.call("stats")
        assert after["layers"] == before["layers"] and after["memoryBytes"] > 0.9 * before["memoryBytes"]
        assert not daemon.log("state")

import importlib.util
import io
import random
import signal
import sys

import pytest
from harness import BIN, BLUE, RED, Daemon, Refusal, box, eventually, near, pixels
from PIL import Image
from programs import EXAMPLES, Background, write_json


def value(daemon, scene, layer, key_path, side="model"):
    """None while there is no such scene or layer."""
    try:
        return daemon.call("get", scene=scene, id=layer, keyPath=key_path)[side]
    except Refusal as refusal:
        assert refusal.reason in ("noSuchScene", "noSuchLayer")
        return None


def stepping(daemon, program, condition):
    """Moves the manual clock on until the condition holds."""
    return eventually(lambda: program.is_running() and (condition() or daemon.advance(0.1)))


@pytest.fixture
def lamina():
    spec = importlib.util.spec_from_file_location("lamina", EXAMPLES / "lamina.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def test_the_python_client(lamina, daemon):
    with lamina.Client("own", str(daemon.path)) as client:
        Image.new("RGB", (3, 2), BLUE).save(file := io.BytesIO(), "PNG")
        assert client.upload("dot", file.getvalue()) == {"size": [3, 2]}
        client.apply({"sublayers": [box("a", contents="dot")]})
        pixels(Image.open(io.BytesIO(client.snapshot())).convert("RGB"), {(10, 10): BLUE})

        client.subscribe("animationStopped")
        client.add(box("b"), parent="a")
        client.animate("b", "fade", {"keyPath": "opacity", "to": 0, "duration": 1})
        client.call("advance", seconds=0.25)
        assert (client.get("b", "opacity"), client.get("b", "opacity", shown=True)) == (1, 0.75)
        client.remove("b")
        [(name, event)] = client.events(seconds=0)
        assert (name, event["key"], event["finished"]) == ("animationStopped", "fade", False)

        with pytest.raises(lamina.Refused, match="did you mean") as refusal:
            client.set("a", {"opacty": 0})
        assert (refusal.value.reason, refusal.value.path) == ("unknownField", "ops[0].values.opacty")
        daemon.kill()
        with pytest.raises(ConnectionError):
            next(client.events())
    with pytest.raises(ConnectionError, match="cannot reach laminad"):
        lamina.Client(path=str(daemon.path))


def test_the_python_client_sees_the_memory_limit_and_frees_memory(lamina):
    size = 3 * 512 * 512
    Image.frombytes("RGB", (512, 512), random.Random(1).randbytes(size)).save(file := io.BytesIO(), "PNG")
    with Daemon(config="[limits]\nmemoryBytes = 16M") as daemon, lamina.Client(path=str(daemon.path)) as client:
        uploaded = []
        with pytest.raises(lamina.Refused, match="memoryBytes") as refusal:
            for name in map(str, range(32)):
                client.upload(name, file.getvalue())
                uploaded.append(name)
        assert refusal.value.code == -32001 and len(uploaded) > 1
        full = client.stats()["memoryBytes"]
        for name in uploaded:
            client.release(name)
        eventually(lambda: client.stats()["memoryBytes"] <= full - size * (len(uploaded) - 1))
        assert client.upload("again", file.getvalue()) == {"size": [512, 512]}
        assert client.set("root", {"contents": "again"}, wait="presented")["shown"] is True


def test_the_counter_counts_taps(daemon):
    with Background(daemon, BIN / "counter") as counter:
        stepping(daemon, counter, lambda: value(daemon, "counter", "button", "string") == "0")
        for phase in ("down", "up") * 2:
            daemon.call("touch", phase=phase, point=[100, 100])
        stepping(daemon, counter, lambda: value(daemon, "counter", "button", "string") == "2")


def test_the_kiosk_takes_a_pin_charges_and_survives_a_restart():
    def press(daemon, *buttons):
        for button in buttons:
            eventually(lambda button=button: kiosk.is_running() and value(daemon, "kiosk", button, "bounds"))
            daemon.advance(1)
            point = daemon.call("convert", scene="kiosk", point=[30, 30], to="root", **{"from": button})["point"]
            for phase in ("down", "up"):
                daemon.call("touch", phase=phase, point=point)

    with Daemon(size="800x480") as first, Background(first, BIN / "kiosk") as kiosk:
        press(first, "start", *"2581")
        eventually(lambda: value(first, "kiosk", "prompt", "string") == "Wrong PIN, try again")
        press(first, *"259", "erase", *"80")
        eventually(lambda: value(first, "kiosk", "charge", "strokeEnd") > 0.38)

        first.kill()
        with Daemon(size="800x480") as second:
            first.path.unlink()
            first.path.symlink_to(second.path)
            press(second, "stop", "done")
            eventually(lambda: value(second, "kiosk", "start", "string") == "Start charging")
            kiosk.process.kill()
            eventually(lambda: value(second, "kiosk", "root", "bounds") is None)


def test_the_slideshow_goes_round_and_skips_a_damaged_photo(daemon, tmp_path):
    Image.new("RGB", (30, 20), RED).save(tmp_path / "a_red sky.PNG")
    Image.new("RGB", (20, 30), BLUE).save(tmp_path / "blue-sea.webp", lossless=True)
    (tmp_path / "damaged.jpg").write_text("not a photo")
    with Background(daemon, EXAMPLES / "slideshow.sh", tmp_path, "0.1") as show:
        for caption, color in [("A red sky", RED), ("Blue sea", BLUE), ("A red sky", RED)]:
            stepping(daemon, show, lambda caption=caption: value(daemon, "slideshow", "caption", "string") == caption)
            stepping(daemon, show, lambda color=color: daemon.picture().getpixel((200, 100)) == color)
        assert "damaged.jpg" in show.output
        before = daemon.shown("ticker", "position.x", scene="slideshow")
        daemon.advance(0.1)
        near(before - daemon.shown("ticker", "position.x", scene="slideshow"), 12, within=1)  # Whole seconds a lap.


def test_the_slideshow_says_when_there_are_no_photos(daemon, tmp_path):
    with Background(daemon, EXAMPLES / "slideshow.sh", tmp_path) as show:
        assert show.process.wait() == 1 and "has no photo" in show.output


def test_the_tell_tale_lights_while_the_feeder_hangs(daemon):
    def tell_tale():
        return value(daemon, "cluster", "tell-tale", "opacity", "presentation")

    with Background(daemon, sys.executable, EXAMPLES / "gauges.py") as feeder:
        eventually(lambda: feeder.is_running() and tell_tale() == 0)
        daemon.advance(0.4)
        assert tell_tale() == 0 and daemon.shown("speed-arc", "strokeEnd", scene="cluster") > 0.2
        feeder.process.send_signal(signal.SIGSTOP)
        stepping(daemon, feeder, lambda: tell_tale() == 1)
        feeder.process.send_signal(signal.SIGCONT)
        eventually(lambda: tell_tale() == 0)


def test_the_splash_hands_over_with_no_black_frame(tmp_path):
    application = write_json(tmp_path / "application.json", {"backgroundColor": "red"})
    with Daemon("--scene", EXAMPLES / "splash.json", size="320x240") as daemon:
        corners = [daemon.picture().getpixel((5, 5))]
        with Background(daemon, EXAMPLES / "handover.sh", application) as handover:
            while handover.process.poll() is None:
                daemon.advance(0.05)
                corners.append(daemon.picture().getpixel((5, 5)))
            handover.finish()
        reds = [red for red, _, _ in corners]
        assert (corners[0], corners[-1]) == ((7, 11, 22), RED) and reds == sorted(reds) and len(set(reds)) > 5
        with Background(daemon, EXAMPLES / "handover.sh", application) as again:
            again.finish()

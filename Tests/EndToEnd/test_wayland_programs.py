"""Real programs in surface layers."""

import signal
from pathlib import Path

import pytest
from harness import BLACK, BLUE, GREEN, RED, WHITE, box, eventually, pixels
from windows import WindowDaemon, surface

FRAME = [40, 30, 320, 240]
# Just inside and just outside the corners of the layer.
INSIDE, OUTSIDE = [(42, 32), (357, 267)], [(38, 28), (361, 271)]


@pytest.fixture
def d():
    with WindowDaemon(clock="real") as running:
        yield running
        assert not running.log("wayland")


def title(daemon):
    return daemon.surfaces()[-1]["title"]


@pytest.mark.unsanitized
def test_weston_simple_shm_keeps_drawing_and_pauses_while_hidden(d):
    d.add(surface(frame=[0, 0, 250, 250]))
    program = d.run("weston-simple-shm")
    d.shows({(5, 5): WHITE, (245, 245): WHITE, (255, 255): BLACK})
    seen = set()
    eventually(lambda: seen.add(d.picture().tobytes()) or len(seen) > 10)
    d.set("window", {"hidden": True}, wait="completed")
    counts = []
    eventually(lambda: counts.append(d.wakeups()) or (len(counts) > 1 and counts[-1] == counts[-2]), pause=0.3)
    d.set("window", {"hidden": False}, wait="completed")
    seen = set()
    eventually(lambda: seen.add(d.picture().tobytes()) or len(seen) > 3)
    assert program.poll() is None


@pytest.mark.parametrize(("pixel_format", "size"), [("BGRx", (320, 240)), ("NV12", (1280, 960)), ("I420", (104, 78))])
def test_waylandsink_fills_its_layer_and_its_last_frame_stays(d, pixel_format, size):
    d.add(surface(frame=FRAME), box("over", [180, 130, 40, 40], "white"))
    caps = f"video/x-raw,format={pixel_format},width={size[0]},height={size[1]}"
    source = "videotestsrc pattern=solid-color foreground-color=0xffc87828"
    program = d.run("gst-launch-1.0", "-q", *source.split(), "!", caps, "!", "waylandsink")
    expected = {**dict.fromkeys(INSIDE, (200, 120, 40)), **dict.fromkeys(OUTSIDE, BLACK), (200, 150): WHITE}
    d.shows(expected, within=4)
    program.send_signal(signal.SIGINT)
    assert program.wait() == 0
    eventually(lambda: not d.surfaces())
    pixels(d.picture(), expected, within=4)


def test_mpv_follows_the_size_of_its_layer_and_quits_on_a_key(d):
    d.add(surface("mpv", FRAME))
    program = d.run("mpv", "--no-config", "--really-quiet", "--vo=wlshm", "--osc=no", "av://lavfi:color=c=blue:s=64x48")
    d.shows({**dict.fromkeys(INSIDE, BLUE), **dict.fromkeys(OUTSIDE, BLACK)}, within=4)
    d.set("window", {"frame": [0, 0, 200, 150]})
    eventually(lambda: d.surfaces()[0]["size"] == [200, 150])
    d.commit({"op": "focus", "id": "window"})
    d.call("key", text="q")
    assert eventually(lambda: program.poll() is not None) and program.returncode == 0


def test_an_opengl_program_draws(d):
    d.add(surface(frame=FRAME))
    d.run(
        "mpv",
        "--no-config",
        "--really-quiet",
        "--vo=gpu",
        "--gpu-sw",
        "--gpu-context=wayland",
        "--gpu-dumb-mode=yes",
        "av://lavfi:color=c=red:s=64x48",
    )
    d.shows(dict.fromkeys(INSIDE, RED), within=4)


def test_gtk_has_no_title_bar_and_takes_typing_menus_and_dialogs(d):
    d.add(surface("gtk-*", FRAME))
    d.run(
        "/usr/bin/python3",
        Path(__file__).with_name("gtk_program.py"),
        GDK_BACKEND="wayland",
        NO_AT_BRIDGE="1",
        GSETTINGS_BACKEND="memory",
    )
    d.shows({INSIDE[0]: RED, (357, 32): RED, OUTSIDE[0]: BLACK})
    d.tap(200, 255)
    d.call("key", text="Zoë, 東京!")
    d.call("key", name="KEY_BACKSPACE")
    eventually(lambda: title(d) == "Zoë, 東京")
    d.tap(100, 60, button="left")
    d.shows({(130, 70): GREEN})
    # GTK ignores a click that comes right after a menu has opened.
    eventually(lambda: d.tap(140, 100, button="left") or d.picture().getpixel((130, 70)) != GREEN, pause=0.5)
    d.shows({(200, 150): BLUE, (130, 70): RED})
    assert len(d.surfaces()) == 1


def test_qt_takes_touches_through_a_rotation_and_typing(d):
    (d.home / "main.qml").write_text("""
        import QtQuick
        Window {
            visible: true; color: "red"; title: field.text
            TextInput { id: field; focus: true }
            Rectangle {
                width: 50; height: 50; anchors.bottom: parent.bottom; color: "lime"
                TapHandler { onTapped: parent.color = "blue" }
            }
        }""")
    d.add(surface(frame=FRAME, transform="rotate(180deg)"))
    d.run("/usr/lib/qt6/bin/qml", d.home / "main.qml", QT_QPA_PLATFORM="wayland", QT_QUICK_BACKEND="software")
    d.shows({INSIDE[0]: RED, (357, 32): GREEN, (200, 267): RED})
    d.tap(340, 50)
    d.shows({(357, 32): BLUE})
    d.call("key", text="Grüße, Ωμέγα")
    eventually(lambda: title(d) == "Grüße, Ωμέγα")


def test_chromium_is_clicked_and_typed_in():
    with WindowDaemon(clock="real", size="800x600") as d:
        (
            d.home / "page.html"
        ).write_text("""<!doctype html><meta charset="utf-8"><body style="margin: 0; background: red">
            <div style="height: 100px; background: lime" onclick="this.style.background = 'blue'"></div>
            <input style="width: 300px; height: 50px" oninput="document.title = this.value">""")
        d.add(surface("chrom*", [100, 50, 600, 500]))
        flags = "--ozone-platform=wayland --no-sandbox --disable-gpu --no-first-run --kiosk --test-type --log-level=3"
        offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        d.run("chromium", *flags.split(), *offline, d.home / "page.html")
        d.shows({(102, 52): GREEN, (697, 547): RED, (98, 48): BLACK})
        d.tap(400, 100, button="left")
        d.shows({(102, 52): BLUE})
        d.tap(200, 175)
        eventually(lambda: d.call("key", text="x") is not None and "x" in title(d), pause=0.5)
        d.call("key", text="Zoë @ 東京")
        eventually(lambda: "xZoë @ 東京" in title(d))
        assert not d.log("wayland")

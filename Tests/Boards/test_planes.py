"""dma-bufs from another process on vkms: on its overlay planes, and drawn by each renderer."""

import pytest
from checks import drawing_with, headless, is_alike, restart, scanned_out_crc, set_in_unit, vkms_crc
from harness import box, pixels

GPU = "vkms"
WAYLAND = "/run/lamina/wayland/wayland-0"
CONFIG = f"[daemon]\nwayland = {WAYLAND}\n[output Virtual-1]\nmode = 640x480\n"
WINDOW = {"id": "window", "type": "surface", "appId": "dma", "frame": [100, 80, 128, 64]}
BADGE = box("badge", (110, 70, 30, 30), "#2ec4b6")


def scene(*layers):
    return {"backgroundColor": "#14304f", "sublayers": list(layers)}


def stand_in(colour, frame=WINDOW["frame"]):
    """Plain layers that look as the window does."""
    return {
        "frame": frame,
        "backgroundColor": "black",
        "sublayers": [box("half", (0, 0, frame[2] / 2, frame[3]), colour)],
    }


@pytest.fixture(scope="module", params=["cpu", "gles"])
def renderer(request, machine):
    with drawing_with(machine, request.param):
        yield request.param


def apply(machine, *layers):
    """Returns the record of the frame that shows it."""
    machine.lamina.call("subscribe", events=["frame"])
    machine.lamina.commit({"op": "apply", "layer": scene(*layers)}, animation=False, wait="presented")
    machine.lamina.call("info")
    return (machine.lamina.events("frame") or [None])[-1]


def play(machine, kind, *colours, size="128 64"):
    """Returns the records of the frames that it causes."""
    machine.run(f"timeout 30 python3 /media/payload/dma_window.py {WAYLAND} {kind} {size} {' '.join(colours)}")
    machine.lamina.call("info")
    return machine.lamina.events("frame")


def expect_scanout(machine, *layers):
    wanted = headless(scene(*layers), "640x480")
    machine.until(lambda: scanned_out_crc(machine) == vkms_crc(wanted))
    assert is_alike(machine.lamina.picture(), wanted)


def test_an_uncovered_window_goes_to_a_plane_and_its_frames_draw_nothing(machine, renderer):
    apply(machine, WINDOW)
    frames = play(machine, "XR24", "ff0000", "00ff00", "0000ff", "ffc15e")
    assert [(frame["planes"], frame["damagePixels"]) for frame in frames[-3:]] == [(1, 0)] * 3
    expect_scanout(machine, stand_in("#ffc15e"))


def test_it_is_drawn_with_its_latest_frame_once_something_covers_it(machine, renderer):
    apply(machine, WINDOW)
    play(machine, "XR24", "ff0000", "00ff00")
    assert "planes" not in apply(machine, WINDOW, BADGE)
    expect_scanout(machine, stand_in("#00ff00"), BADGE)
    assert apply(machine, BADGE, WINDOW)["planes"] == 1
    expect_scanout(machine, BADGE, stand_in("#00ff00"))


def test_a_clip_crops_the_plane(machine, renderer):
    clip = {"frame": [0, 0, 640, 480], "bounds": [140, 0, 400, 120], "masksToBounds": True}
    apply(machine, {**clip, "sublayers": [WINDOW]})
    assert play(machine, "XR24", "ff0000", "0000ff")[-1]["planes"] == 1
    expect_scanout(machine, {**clip, "sublayers": [stand_in("#0000ff")]})


@pytest.mark.parametrize(
    "values",
    [
        {"frame": [100, 80, 256, 128]},
        {"opacity": 0.5},
        {"transform.rotation.z": 0.3},
        {"cornerRadius": 9, "masksToBounds": True},
    ],
)
def test_what_a_plane_cannot_show_is_drawn(machine, renderer, values):
    """vkms cannot scale, so it refuses the first in its test commit."""
    apply(machine, {**WINDOW, **values})
    frames = play(machine, "XR24", "00ff00", "ff0000")
    assert frames[-1]["damagePixels"] > 0 and not any("planes" in frame for frame in frames)
    picture = machine.lamina.picture()
    assert picture.getpixel((135, 105))[0] > 130


def test_nv12_is_converted_by_the_renderer(machine, renderer):
    apply(machine, WINDOW)
    # A grey is the same in BT.601 and BT.709.
    play(machine, "NV12", "7e8080")
    pixels(machine.lamina.picture(), {(130, 110): (128, 128, 128), (200, 110): (0, 0, 0)}, 2)
    play(machine, "NV12", "515af0")
    red, green, blue = machine.lamina.picture().getpixel((130, 110))
    assert red > 250 and max(green, blue) < 30


def test_planes_can_be_switched_off(machine):
    machine.run("sed -i 's/^wayland.*/&\\ndisable = planes/' /etc/lamina/lamina.conf && systemctl reload lamina")
    machine.until(lambda: "reload" in machine.journal().lower())
    apply(machine, WINDOW)
    assert not any("planes" in frame for frame in play(machine, "XR24", "ff0000", "00ff00"))
    expect_scanout(machine, stand_in("#00ff00"))


@pytest.mark.parametrize(("kind", "grey"), [("XR24", "808080"), ("NV12", "7e8080")])
def test_mesa_imports_a_dma_buf_without_a_copy(machine, kind, grey):
    """llvmpipe can do that only where it draws for no card."""
    command = "/usr/bin/laminad --config /etc/lamina/lamina.conf --backend headless"
    set_in_unit(machine, "headless", f"InaccessiblePaths=/dev/dri\nExecStart=\nExecStart={command}")
    restart(machine, "LAMINA_RENDERER=gles")
    apply(machine, {**WINDOW, "frame": [0, 0, 1024, 512]})
    before = machine.lamina.call("stats")["textureBytes"]
    play(machine, kind, "000000", grey, size="1024 512")
    pixels(machine.lamina.picture(), {(250, 250): (128, 128, 128), (750, 250): (0, 0, 0)}, 2)
    assert machine.lamina.call("stats")["textureBytes"] - before < 1024 * 512

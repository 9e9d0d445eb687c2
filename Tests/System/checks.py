"""What the tests of several guests do: compare a monitor with the headless picture, and restart the service."""

import contextlib
import json
import os
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from unittest import mock

import numpy as np
from harness import Daemon, Json
from image import GUEST_FILES
from machine import HEIGHT, WIDTH, Machine
from PIL import Image, ImageChops

BOOT_SCENE: Json = json.loads((GUEST_FILES / "boot.json").read_text())
# The guest's llvmpipe uses narrower vectors, and draws a window upside down, so it rounds and dithers differently.
TOLERANCE = 3


def headless(scene: Json, size: str = f"{WIDTH}x{HEIGHT}", config: str = "") -> Image.Image:
    """The picture that a daemon on the host makes of a scene."""
    with Daemon(size=size, config=config) as daemon:
        daemon.commit({"op": "apply", "layer": scene}, animation=False)
        picture = daemon.picture()
    assert len(picture.getcolors(1 << 24)) > 1, "a blank picture would prove nothing"
    return picture


def is_alike(left: Image.Image, right: Image.Image) -> bool:
    if left.size != right.size:
        return False
    return all(most <= TOLERANCE for _, most in ImageChops.difference(left, right).getextrema())


def vkms_crc(picture: Image.Image) -> int:
    """vkms reports the CRC-32 of each frame, as 16-bit ARGB and without the usual inversions."""
    rgb = np.asarray(picture, "<u2")
    argb = np.dstack([np.full(rgb.shape[:2], 255, "<u2"), rgb]) * np.uint16(257)
    return zlib.crc32(argb.tobytes(), 0xFFFFFFFF) ^ 0xFFFFFFFF


def scanned_out_crc(machine: Machine) -> int:
    machine.run("mountpoint -q /sys/kernel/debug || mount -t debugfs none /sys/kernel/debug")
    line = machine.run("cd /sys/kernel/debug/dri/1/crtc-0/crc; echo auto >control; dd if=data count=1 status=none")
    return int(line.split()[1], 16)


def expect_screen(machine: Machine, expected: Image.Image, head: int = 0) -> None:
    expected.save(machine.folder / "expected.png")
    machine.until(lambda: is_alike(machine.screen(head), expected))


def show(machine: Machine, scene: Json) -> Image.Image:
    """Makes this the main scene, waits until the monitor shows it, and returns the picture."""
    machine.lamina.commit({"op": "apply", "layer": scene}, animation=False, wait="presented")
    expect_screen(machine, expected := headless(scene))
    return expected


def moved(position: list[int]) -> Json:
    """The boot scene with its box somewhere else."""
    *others, box = BOOT_SCENE["sublayers"]
    return {**BOOT_SCENE, "sublayers": [*others, {**box, "position": position}]}


def check_animation(machine: Machine) -> None:
    """Only what changed is drawn and sent, so a wrong buffer age or a wrong rectangle would leave a trail."""
    show(machine, BOOT_SCENE)
    before = machine.lamina.call("stats")["frames"]
    for place in ([500, 90], [200, 330], [560, 320]):
        machine.lamina.set("box", {"position": place}, animation={"duration": 0.5}, wait="completed")
        expect_screen(machine, headless(moved(place)))
    assert machine.lamina.call("stats")["frames"] >= before + 3


def set_in_unit(machine: Machine, name: str, setting: str) -> None:
    """Replaces the service's drop-in of that name."""
    machine.run("mkdir -p /run/systemd/system/lamina.service.d")
    machine.write(f"/run/systemd/system/lamina.service.d/{name}.conf", f"[Service]\n{setting}\n")
    machine.run("systemctl daemon-reload")


def restart(machine: Machine, environment: str = "") -> None:
    set_in_unit(machine, "environment", f"Environment={environment}")
    machine.run("systemctl restart lamina")
    machine.connect()


@contextlib.contextmanager
def drawing_with(machine: Machine, renderer: str, environment: str = "") -> Iterator[None]:
    """Restarts the service with a renderer, which then also draws the expected pictures."""
    restart(machine, f"LAMINA_RENDERER={renderer} {environment}")
    with mock.patch.dict(os.environ, LAMINA_RENDERER=renderer):
        yield


def log_of_this_run(machine: Machine) -> str:
    return machine.journal(f"_PID={machine.service('MainPID')}")


def expect_new_process(machine: Machine, old: str) -> None:
    machine.until(lambda: machine.service("MainPID") not in (old, "0") and machine.service("SubState") == "running")
    machine.connect()


def framebuffer_count(machine: Machine) -> int:
    machine.run("mountpoint -q /sys/kernel/debug || mount -t debugfs none /sys/kernel/debug")
    return machine.run("cat /sys/kernel/debug/dri/1/framebuffer").count("allocated by = lamina")


def check_crash(machine: Machine) -> None:
    """The picture stays while there is no daemon, and while the next one starts. Its buffers are then freed."""
    expected = show(machine, moved([333, 111]))
    machine.until(lambda: machine.run("grep -rl '333, *111' /run/lamina/state", check=False))
    set_in_unit(machine, "hold", "ExecStartPre=+sh -c 'while test -e /run/hold; do sleep 0.2; done'")
    process = machine.service("MainPID")
    machine.run(f"touch /run/hold; kill -9 {process}")
    machine.until(lambda: machine.service("SubState") == "start-pre")
    assert is_alike(machine.screen(), expected)
    assert framebuffer_count(machine) > 0

    def start() -> None:
        machine.run("rm /run/hold")
        expect_new_process(machine, process)
        machine.until(lambda: " shows " in log_of_this_run(machine))

    with ThreadPoolExecutor() as pool:
        starting = pool.submit(start)
        while not wait([starting], timeout=0.05).done:
            assert is_alike(machine.screen(), expected)
        starting.result()
    # A still scene has had one frame, and copying takes two buffers at once.
    machine.until(lambda: framebuffer_count(machine) <= 2)
    assert machine.service("NFileDescriptorStore") == "1"
    show(machine, BOOT_SCENE)


def check_console_return(machine: Machine) -> None:
    """Another program switches the console to text and its keyboard on, as a login prompt does when it starts."""
    expected = show(machine, BOOT_SCENE)
    assert machine.run("python3 /media/payload/console_modes.py") == "graphics, keyboard off"
    machine.run("python3 /media/payload/console_modes.py reset")
    machine.until(lambda: "taking the screen back" in log_of_this_run(machine))
    expect_screen(machine, expected)
    assert machine.run("python3 /media/payload/console_modes.py") == "graphics, keyboard off"

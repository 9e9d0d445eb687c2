"""What the tests of both GPUs do: compare a monitor with the headless picture, and restart the service."""

import json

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


def restart(machine: Machine, environment: str = "") -> None:
    machine.run("mkdir -p /run/systemd/system/lamina.service.d")
    machine.write("/run/systemd/system/lamina.service.d/environment.conf", f"[Service]\nEnvironment={environment}\n")
    machine.run("systemctl daemon-reload; systemctl restart lamina")
    machine.connect()


def expect_new_process(machine: Machine, old: str) -> None:
    machine.until(lambda: machine.service("MainPID") not in (old, "0") and machine.service("SubState") == "running")
    machine.connect()

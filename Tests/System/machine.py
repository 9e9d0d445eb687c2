"""A Debian machine in QEMU that boots with the package installed, seen through its monitors, shell and socket."""

import base64
import contextlib
import json
import shlex
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

import image
from harness import Client, Json, eventually
from PIL import Image

WIDTH, HEIGHT = 640, 400
PATIENCE = 600
# By kernel module.
GPUS = {"virtio-gpu": "virtio-gpu-pci,max_outputs=2", "bochs": "bochs-display", "vkms": None}
TWO_CORES = [("-accel", "tcg,thread=multi"), ("-smp", "2")]
# The clock counts instructions, as on one core of 1 GHz, so the host's speed hardly changes how long a frame takes.
COUNTED_TIME = [("-accel", "tcg"), ("-icount", "shift=0")]

T = TypeVar("T")


class Machine:
    def __init__(self, folder: Path, system: image.System, gpu: str, config: str) -> None:
        self.folder = folder
        image.write_initramfs(folder / "initramfs", system, gpu)
        image.write_payload(folder / "payload", system, config)
        usr = system.root / "usr"
        options = [
            # With more features than this CPU has, llvmpipe draws wrongly under QEMU 7.2.
            ("-cpu", "Nehalem"),
            *(COUNTED_TIME if gpu == "vkms" else TWO_CORES),
            ("-m", "1536"),
            ("-display", "none"),
            ("-kernel", str(system.kernel_image)),
            ("-initrd", "initramfs"),
            ("-append", "console=tty1 console=ttyS0 quiet panic=-1 mitigations=off nosoftlockup"),
            ("-serial", "file:boot.log"),
            ("-qmp", "unix:monitor,server=on,wait=off"),
            ("-device", "virtio-serial-pci"),
            *self._port("commands", 1),
            *self._port("lamina", 2),
            *([("-device", f"{GPUS[gpu]},id=screen,xres={WIDTH},yres={HEIGHT}")] if GPUS[gpu] else []),
            ("-device", "virtio-tablet-pci"),
            ("-device", "virtio-keyboard-pci"),
            ("-virtfs", f"local,path={usr},mount_tag=host-usr,security_model=none,readonly=on,multidevs=remap"),
            ("-virtfs", "local,path=payload,mount_tag=payload,security_model=none,readonly=on"),
        ]
        command = ["qemu-system-x86_64", "-nodefaults", "-no-reboot", *(word for pair in options for word in pair)]
        self.qemu = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL)

    @staticmethod
    def _port(name: str, number: int) -> list[tuple[str, str]]:
        return [
            ("-chardev", f"socket,id={name},path={name},server=on,wait=off"),
            ("-device", f"virtserialport,chardev={name},nr={number}"),
        ]

    def wait_for_boot(self) -> None:
        # QEMU listens on the monitor's socket after the others, and names a socket a moment before it listens.
        monitor = socket.socket(socket.AF_UNIX)
        eventually(lambda: monitor.connect_ex(str(self.folder / "monitor")) == 0)
        self.monitor = monitor.makefile("rw")
        self.monitor.readline()
        self._ask_qemu("qmp_capabilities")
        self.commands, self.lamina = Client(self.folder / "commands"), Client(self.folder / "lamina")
        for port in (self.commands, self.lamina):
            port.socket.settimeout(PATIENCE)
        self.run("true")

    def power_off(self) -> None:
        self.qemu.kill()
        self.qemu.wait()

    def run(self, command: str, check: bool = True) -> str:
        """Runs a shell command as root, and returns what it printed."""
        self.commands.send_line(base64.b64encode(command.encode()))
        answer = self.commands.stream.readline()
        assert answer, "the guest died:\n" + (self.folder / "boot.log").read_text(errors="replace")[-4000:]
        status, _, encoded = answer.partition(b" ")
        output = base64.b64decode(encoded).decode(errors="replace").strip()
        assert status == b"0" or not check, f"{command} ended with {int(status)}:\n{output}"
        return output

    def write(self, path: str, text: str) -> None:
        self.run(f"printf %s {shlex.quote(text)} >{path}")

    def service(self, name: str) -> str:
        """A property of lamina.service."""
        return self.run(f"systemctl show --value --property {name} lamina.service")

    def journal(self, *options: str) -> str:
        return self.run(f"journalctl --unit lamina --no-pager {' '.join(options)}")

    def connect(self) -> Client:
        """Joins `self.lamina` to the running daemon, as a user with no right but the socket's group."""
        self.run(
            """bridge=/run/bridge.pid
            if [ -e $bridge ]; then kill $(cat $bridge) 2>/dev/null || true; fi
            until { exec 4<>/dev/vport0p2; } 2>/dev/null; do sleep 0.1; done
            setpriv --reuid 4242 --regid lamina --clear-groups socat FD:4 UNIX:/run/lamina/lamina.sock &>/dev/null &
            echo $! >$bridge"""
        )
        return self.lamina

    def plug(self, connector: str, is_plugged: bool) -> None:
        """Forcing a connector's status tells nobody, so the event is sent separately."""
        self.run(f"echo {'on' if is_plugged else 'off'} >/sys/class/drm/card1-{connector}/status")
        self.run("echo change >/sys/class/drm/card1/uevent")

    def screen(self, head: int = 0) -> Image.Image:
        """What a monitor shows."""
        self._ask_qemu("screendump", filename="screen.ppm", device="screen", head=head)
        with Image.open(self.folder / "screen.ppm") as picture:
            return picture.convert("RGB")

    def point(self, x: float, y: float) -> None:
        """Moves the tablet's pointer to a pixel of the panel."""
        places = {"x": x / WIDTH, "y": y / HEIGHT}
        self._send_input(*(("abs", {"axis": axis, "value": round(at * 0x8000)}) for axis, at in places.items()))

    def press(self, is_down: bool) -> None:
        self._send_input(("btn", {"button": "left", "down": is_down}))

    def type_key(self, *keys: str) -> None:
        """Presses the keys together. All go in one batch, so that a slow host cannot make them repeat."""
        steps = [(key, True) for key in keys] + [(key, False) for key in reversed(keys)]
        self._send_input(*(("key", {"key": {"type": "qcode", "data": key}, "down": down}) for key, down in steps))

    def until(self, condition: Callable[[], T]) -> T:
        """Waits until the condition gives something true, and returns that."""
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert time.monotonic() < deadline, f"waited in vain; see {self.folder}\n{self.journal('--lines 40')}"
            time.sleep(0.3)
        return value

    def _send_input(self, *events: tuple[str, Json]) -> None:
        self._ask_qemu("input-send-event", events=[{"type": kind, "data": data} for kind, data in events])

    def _ask_qemu(self, command: str, **arguments: Json) -> None:
        self.monitor.write(json.dumps({"execute": command, "arguments": arguments}) + "\n")
        self.monitor.flush()
        answer = next(message for message in map(json.loads, self.monitor) if "event" not in message)
        assert "return" in answer, answer


@contextlib.contextmanager
def booted(folder: Path, system: image.System, gpu: str, config: str) -> Iterator[Machine]:
    """A machine whose service is running and connected."""
    machine = Machine(folder, system, gpu, config)
    try:
        machine.wait_for_boot()
        machine.until(lambda: machine.service("SubState") == "running")
        machine.connect()
        yield machine
    finally:
        machine.power_off()

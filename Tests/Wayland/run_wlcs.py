#!/usr/bin/python3
"""Runs Debian's Wayland conformance suite, wlcs, against the laminad in $LAMINA_BIN. Arguments go to wlcs.

wlcs expects a desktop, where every window is shown at its own size and can be moved. This script acts as the client
that would make such a scene: it gives each window a layer of no size, and the focus. The windows of wlcs have no app
id, so a relay between wlcs and the daemon adds one.
"""

import os
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "EndToEnd"))

from harness import Client  # noqa: E402
from wayland_client import FIXED_ONE, HEADER, MOST_DESCRIPTORS, interfaces, packed, take_message  # noqa: E402
from windows import SOCKET_NAME, WindowDaemon  # noqa: E402

BUTTONS = {0x110: "left", 0x111: "right", 0x112: "middle"}
EVERYWHERE = "M -5000 -5000 H 5000 V 5000 H -5000 Z"
SET_APP_ID = 3
LEFT_OUT = [
    # The scene places a window, and its program cannot.
    "*interactive*",
    # These want neither of two overlapping subsurfaces to be on top.
    "*place_above_simple*",
    "*place_below_simple*",
    # These expect a configure event without a commit, and two events from one frame callback.
    "XdgSurfaceStableTest.gets_configure_event",
    "ClientSurfaceEventsTest.frame_timestamp_increases",
]


def forward(source: socket.socket, target: socket.socket, rewrite: Callable[[bytes], bytes]) -> None:
    with suppress(OSError):
        while (received := socket.recv_fds(source, 1 << 16, MOST_DESCRIPTORS))[0]:
            data, descriptors = rewrite(received[0]), received[1]
            target.sendall(data[socket.send_fds(target, [data], descriptors) :])
            for descriptor in descriptors:
                os.close(descriptor)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


class Relay:
    """Passes one connection on, and names each toplevel after its surface."""

    def __init__(self, client: socket.socket, daemon: WindowDaemon) -> None:
        self.scene: Client = daemon.connect()
        self.stream = bytearray()
        self.objects: dict[int, str] = {1: "wl_display"}
        # By the id of the xdg_surface.
        self.surfaces: dict[int, int] = {}
        # By the id of the wl_surface.
        self.layers: dict[int, str] = {}
        server = socket.socket(socket.AF_UNIX)
        server.connect(str(daemon.home / SOCKET_NAME))
        for arguments in [(client, server, self.rewrite), (server, client, bytes)]:
            threading.Thread(target=forward, args=arguments, daemon=True).start()

    def rewrite(self, data: bytes) -> bytes:
        self.stream += data
        result = b""
        while message := take_message(self.stream):
            number, opcode, body = message
            result += HEADER.pack(number, opcode, HEADER.size + len(body)) + body + self.follow(*message)
        return result

    def follow(self, number: int, opcode: int, body: bytes) -> bytes:
        """Returns the requests to add."""
        words = struct.unpack(f"={len(body) // 4}I", body)
        request = interfaces()[self.objects[number]].findall("request")[opcode]
        for index, argument in enumerate(request.findall("arg")):
            if request.attrib["name"] == "bind":
                self.objects[words[-1]] = body[8 : 7 + words[1]].decode()
            elif argument.attrib["type"] == "new_id":
                self.objects[words[index]] = argument.attrib["interface"]
        if request.attrib["name"] == "get_xdg_surface":
            self.surfaces[words[0]] = words[1]
        if request.attrib["name"] != "get_toplevel":
            return b""
        name = self.layers[self.surfaces[number]] = os.urandom(8).hex()
        layer = {"id": name, "type": "surface", "appId": name, "contentsGravity": "topLeft", "hitPath": EVERYWHERE}
        self.scene.commit({"op": "add", "layer": layer}, {"op": "focus", "id": name}, wait="presented")
        return HEADER.pack(words[0], SET_APP_ID, HEADER.size + len(packed(name))) + packed(name)


class Desktop:
    """Its methods are the calls of wlcs_module.c."""

    daemon: WindowDaemon

    def __init__(self, listener: socket.socket) -> None:
        self.listener = listener
        self.cleanup = ExitStack()
        # By wlcs's descriptor for the connection.
        self.relays: dict[int, Relay] = {}
        self.pointer: list[float] = [0, 0]

    def start(self) -> None:
        self.daemon = self.cleanup.enter_context(WindowDaemon(size="1280x1024", clock="real"))
        self.pointer = [0, 0]

    def stop(self) -> None:
        self.cleanup.close()

    def accept(self, descriptor: int) -> None:
        self.relays[descriptor] = Relay(self.listener.accept()[0], self.daemon)

    def place(self, descriptor: int, surface: int, x: int, y: int) -> None:
        if layer := self.relays[descriptor].layers.get(surface):
            self.daemon.set(layer, {"position": [x, y]}, animation=False, wait="presented")

    def move_to(self, x: int, y: int) -> None:
        self.pointer = [0, 0]
        self.move_by(x, y)

    def move_by(self, x: int, y: int) -> None:
        self.pointer = [self.pointer[0] + x / FIXED_ONE, self.pointer[1] + y / FIXED_ONE]
        self.daemon.call("touch", phase="move", point=self.pointer, button="left")

    def press(self, button: int, is_down: int) -> None:
        self.daemon.call("touch", phase="down" if is_down else "up", point=self.pointer, button=BUTTONS[button])

    def touch_down(self, slot: int, x: int, y: int) -> None:
        self.daemon.call("touch", phase="down", point=[x, y], slot=slot)

    def touch_move(self, slot: int, x: int, y: int) -> None:
        self.daemon.call("touch", phase="move", point=[x, y], slot=slot)

    def touch_up(self, slot: int) -> None:
        self.daemon.call("touch", phase="up", slot=slot)


def main() -> int:
    runner = subprocess.check_output(["pkg-config", "--variable=test_runner", "wlcs"], text=True).strip()
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        module, relay = f"{folder}/module.so", f"{folder}/relay"
        source = Path(__file__).with_name("wlcs_module.c")
        subprocess.run(["clang", "-shared", "-fPIC", "-o", module, source, "-lwayland-client"], check=True)
        listener.bind(relay)
        listener.listen()
        control, theirs = socket.socketpair()
        env = {**os.environ, "LAMINA_WLCS_CONTROL": str(theirs.fileno()), "LAMINA_WLCS_RELAY": relay}
        with theirs:
            arguments = sys.argv[1:] or [f"--gtest_filter=-{':'.join(LEFT_OUT)}"]
            wlcs = subprocess.Popen([runner, module, *arguments], env=env, pass_fds=[theirs.fileno()])
        desktop = Desktop(listener)
        with desktop.cleanup:
            for line in control.makefile():
                name, *numbers = line.split()
                getattr(desktop, name)(*map(int, numbers))
                control.sendall(b"\n")
        return wlcs.wait()


if __name__ == "__main__":
    sys.exit(main())

"""A Wayland client on a plain socket, which can also send what libwayland would refuse to."""

from __future__ import annotations

import fcntl
import os
import socket
import struct
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, Self, TypeVar
from xml.etree import ElementTree

from harness import PATIENCE
from PIL import Image

T = TypeVar("T")

PROTOCOLS = [
    "wayland/wayland.xml",
    "wayland-protocols/stable/presentation-time/presentation-time.xml",
    "wayland-protocols/stable/viewporter/viewporter.xml",
    "wayland-protocols/stable/xdg-shell/xdg-shell.xml",
    "wayland-protocols/staging/fractional-scale/fractional-scale-v1.xml",
    "wayland-protocols/unstable/linux-dmabuf/linux-dmabuf-unstable-v1.xml",
    "wayland-protocols/unstable/xdg-decoration/xdg-decoration-unstable-v1.xml",
]
# The two formats that wl_shm numbers by itself. All others have their `fourcc`.
ARGB, XRGB = 0, 1
HEADER = struct.Struct("=IHH")
FIXED_ONE = 256
MOST_DESCRIPTORS = 28


def fourcc(name: str) -> int:
    return int.from_bytes(name.encode(), "little")


@cache
def interfaces() -> dict[str, ElementTree.Element]:
    roots = [ElementTree.parse(Path("/usr/share", file)).getroot() for file in PROTOCOLS]
    return {interface.attrib["name"]: interface for root in roots for interface in root.findall("interface")}


class ProtocolError(Exception):
    """The server has reported an error, and ends the connection."""

    def __init__(self, interface: str, code: int, message: str) -> None:
        super().__init__(f"{interface}, code {code}: {message}")
        self.interface, self.code, self.message = interface, code, message


class Proxy:
    """An object. Its requests are methods, which return the object that they make, if any."""

    def __init__(self, connection: Connection, interface: str, number: int) -> None:
        self.connection, self.interface, self.number = connection, interface, number
        self.events: list[tuple[Any, ...]] = []
        connection.objects[number] = self

    def __getattr__(self, request: str) -> Callable[..., Any]:
        return partial(self.connection.request, self, request)

    def got(self, event: str) -> list[tuple[Any, ...]]:
        """The arguments of each event of this name so far."""
        return [entry[1:] for entry in self.events if entry[0] == event]

    def next(self, event: str) -> tuple[Any, ...]:
        """Waits for an event of this name, and takes it from `events`."""
        entry = self.connection.until(lambda: [entry for entry in self.events if entry[0] == event])[0]
        self.events.remove(entry)
        return entry[1:]


class Connection:
    """Requests are sent together by `flush`, or by whatever waits for an event."""

    def __init__(self, path: Path) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.socket.settimeout(PATIENCE)
        self.objects: dict[int, Proxy] = {}
        self.last_number = 1
        self.outgoing, self.incoming = bytearray(), bytearray()
        self.descriptors: list[int] = []
        self.all_descriptors: list[int] = []
        self.display = Proxy(self, "wl_display", 1)
        self.registry = self.display.get_registry()
        self.roundtrip()
        self.globals: dict[str, tuple[int, int]] = {
            interface: (name, version) for name, interface, version in self.registry.got("global")
        }
        self.compositor, self.shm, self.shell = map(self.bind, ["wl_compositor", "wl_shm", "xdg_wm_base"])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.socket.close()
        while self.all_descriptors:
            os.close(self.all_descriptors.pop())

    def bind(self, interface: str, version: int | None = None) -> Proxy:
        name, newest = self.globals[interface]
        proxy = self.new(interface)
        body = struct.pack("=I", name) + packed(interface) + struct.pack("=II", version or newest, proxy.number)
        self.outgoing += HEADER.pack(self.registry.number, 0, HEADER.size + len(body)) + body
        return proxy

    def new(self, interface: str) -> Proxy:
        self.last_number += 1
        return Proxy(self, interface, self.last_number)

    def request(self, target: Proxy, name: str, *values: Any) -> Proxy | None:
        requests = interfaces()[target.interface].findall("request")
        opcode = [request.attrib["name"] for request in requests].index(name)
        rest, body, descriptors, made = list(values), b"", [], None
        for argument in requests[opcode].findall("arg"):
            match argument.attrib["type"]:
                case "new_id":
                    made = self.new(argument.attrib["interface"])
                    body += struct.pack("=I", made.number)
                case "object":
                    body += struct.pack("=I", getattr(rest.pop(0), "number", 0))
                case "string":
                    body += packed(rest.pop(0))
                case "fixed":
                    body += struct.pack("=i", round(rest.pop(0) * FIXED_ONE))
                case "fd":
                    descriptors.append(rest.pop(0))
                case kind:
                    body += struct.pack("=i" if kind == "int" else "=I", rest.pop(0))
        assert not rest, f"{name} takes fewer arguments"
        self.outgoing += HEADER.pack(target.number, opcode, HEADER.size + len(body)) + body
        if descriptors:
            self.flush(descriptors)
        return made

    def flush(self, descriptors: Sequence[int] = ()) -> None:
        data, self.outgoing = self.outgoing, bytearray()
        try:
            sent = socket.send_fds(self.socket, [data], descriptors) if descriptors else 0
            self.socket.sendall(data[sent:])
        except ConnectionError:
            # The reason is among the events.
            self.until(lambda: False)

    def until(self, condition: Callable[[], T]) -> T:
        """Reads events until the condition gives something true, and returns that."""
        if self.outgoing:
            self.flush()
        while not (value := condition()):
            data, descriptors, _, _ = socket.recv_fds(self.socket, 1 << 16, MOST_DESCRIPTORS)
            if not data:
                raise ConnectionError("the server closed the connection")
            self.descriptors += descriptors
            self.all_descriptors += descriptors
            self.incoming += data
            while message := take_message(self.incoming):
                self.dispatch(*message)
        return value

    def roundtrip(self) -> None:
        self.display.sync().next("done")

    def error(self) -> ProtocolError:
        """The error that the requests so far cause."""
        try:
            self.roundtrip()
            # The server reads a buffer only after it has answered the requests that came with it.
            self.roundtrip()
        except ProtocolError as error:
            return error
        raise AssertionError("the server has accepted it")

    def dispatch(self, number: int, opcode: int, body: bytes) -> None:
        target = self.objects[number]
        event = interfaces()[target.interface].findall("event")[opcode]
        values: list[Any] = []
        for argument in event.findall("arg"):
            kind = argument.attrib["type"]
            if kind == "fd":
                values.append(self.descriptors.pop(0))
                continue
            word, body = struct.unpack("=i" if kind in ("int", "fixed") else "=I", body[:4])[0], body[4:]
            if kind in ("string", "array"):
                data, body = body[:word], body[word + -word % 4 :]
                values.append(data if kind == "array" else data[:-1].decode())
            elif kind == "new_id":
                values.append(Proxy(self, argument.attrib["interface"], word))
            else:
                values.append(
                    self.objects.get(word) if kind == "object" else word / FIXED_ONE if kind == "fixed" else word
                )
        if target is self.display and event.attrib["name"] == "error":
            raise ProtocolError(values[0].interface, values[1], values[2])
        target.events.append((event.attrib["name"], *values))

    def shm_buffer(self, data: bytes, size: Sequence[int], stride: int, pixel_format: int) -> Proxy:
        with memory_file(data) as file:
            pool = self.shm.create_pool(file.fileno(), len(data))
        buffer: Proxy = pool.create_buffer(0, *size, stride, pixel_format)
        pool.destroy()
        return buffer

    def buffer(self, image: Image.Image) -> Proxy:
        """An image with alpha is premultiplied."""
        has_alpha = image.mode == "RGBA"
        data = image.tobytes("raw", "BGRa" if has_alpha else "BGRX")
        return self.shm_buffer(data, image.size, 4 * image.width, ARGB if has_alpha else XRGB)

    def dma_params(self, descriptor: int, planes: Sequence[tuple[int, int]], modifier: int = 0) -> Proxy:
        """Params whose planes, each an offset and a stride, lie in one dma-buf."""
        params: Proxy = self.bind("zwp_linux_dmabuf_v1").create_params()
        for index, (offset, stride) in enumerate(planes):
            params.add(descriptor, index, offset, stride, modifier >> 32, modifier & 0xFFFF_FFFF)
        return params

    def draw(self, surface: Proxy, picture: Image.Image | Proxy, damage: Sequence[int] | None = None) -> Proxy:
        """Commits an image or a buffer, and returns the buffer."""
        buffer = picture if isinstance(picture, Proxy) else self.buffer(picture)
        surface.attach(buffer, 0, 0)
        surface.damage_buffer(*(damage or (0, 0, 2**31 - 1, 2**31 - 1)))
        surface.commit()
        self.roundtrip()
        return buffer


class Window:
    """A toplevel that has had its first configure event."""

    def __init__(self, connection: Connection, app_id: str = "test", parent: Window | None = None) -> None:
        self.connection = connection
        self.surface: Proxy = connection.compositor.create_surface()
        self.shell: Proxy = connection.shell.get_xdg_surface(self.surface)
        self.toplevel: Proxy = self.shell.get_toplevel()
        self.toplevel.set_app_id(app_id)
        self.toplevel.set_parent(parent and parent.toplevel)
        self.surface.commit()
        self.shell.ack_configure(*self.shell.next("configure"))

    @property
    def told_size(self) -> tuple[int, ...]:
        self.connection.roundtrip()
        return self.toplevel.got("configure")[-1][:2]

    def draw(self, picture: Image.Image | Proxy, damage: Sequence[int] | None = None) -> Proxy:
        return self.connection.draw(self.surface, picture, damage)


def memory_file(data: bytes, is_sealed: bool = False) -> Any:
    """An open memfd. One that is sealed can stand in for a dma-buf."""
    file = open(os.memfd_create("pixels", os.MFD_ALLOW_SEALING), "r+b", buffering=0)  # noqa: SIM115
    file.write(data)
    if is_sealed:
        fcntl.fcntl(file, fcntl.F_ADD_SEALS, fcntl.F_SEAL_SHRINK)
    return file


def packed(text: str) -> bytes:
    data = text.encode(errors="surrogateescape") + b"\0"
    return struct.pack("=I", len(data)) + data + bytes(-len(data) % 4)


def take_message(stream: bytearray) -> tuple[int, int, bytes] | None:
    """Removes the first whole message, and returns its object, its opcode and its arguments."""
    if len(stream) < HEADER.size:
        return None
    number, opcode, size = HEADER.unpack_from(stream)
    if len(stream) < size:
        return None
    body = bytes(stream[HEADER.size : size])
    del stream[:size]
    return number, opcode, body

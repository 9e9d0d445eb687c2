"""A Wayland window whose pixels are in real dma-bufs. Usage: dma_window.py SOCKET FORMAT WIDTH HEIGHT COLOUR...

It shows one buffer for each colour in turn, and ends, after which the last one stays. FORMAT is XR24 or NV12. A
colour is the six hex digits of RGB, or of Y, Cb and Cr. It fills the left half, and the right half is black.
"""

import fcntl
import mmap
import os
import socket
import struct
import sys
from collections.abc import Iterator

UDMABUF_CREATE = 0x40187542
# The ids of the objects, in the order in which they are made.
DISPLAY, REGISTRY, SYNC, COMPOSITOR, SHELL, DMABUF, SURFACE, SHELL_SURFACE, TOPLEVEL, FIRST_FREE = range(1, 11)

server = socket.socket(socket.AF_UNIX)


def send(target: int, opcode: int, *arguments: int | str, descriptor: int | None = None) -> None:
    body = b""
    for argument in arguments:
        if isinstance(argument, int):
            body += struct.pack("=I", argument)
        else:
            body += struct.pack("=I", len(argument) + 1) + argument.encode().ljust(len(argument) // 4 * 4 + 4, b"\0")
    message = struct.pack("=IHH", target, opcode, 8 + len(body)) + body
    socket.send_fds(server, [message], [] if descriptor is None else [descriptor])


def events_until(wanted: int) -> Iterator[tuple[int, bytes]]:
    """The last one is the first event of the object `wanted`."""
    target = 0
    while target != wanted:
        target, opcode, size = struct.unpack("=IHH", server.recv(8, socket.MSG_WAITALL))
        body = server.recv(size - 8, socket.MSG_WAITALL) if size > 8 else b""
        if (target, opcode) == (DISPLAY, 0):
            sys.exit(f"protocol error: {body!r}")
        yield target, body


def dma_buf(pixels: bytes) -> int:
    size = -(-len(pixels) // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = os.memfd_create("pixels", os.MFD_ALLOW_SEALING)
    os.write(memory, pixels.ljust(size, b"\0"))
    fcntl.fcntl(memory, fcntl.F_ADD_SEALS, fcntl.F_SEAL_SHRINK)
    with open("/dev/udmabuf", "rb") as device:
        return int(fcntl.ioctl(device, UDMABUF_CREATE, bytearray(struct.pack("=IIQQ", memory, 0, 0, size))))


def planes(kind: str, width: int, height: int, colour: bytes) -> list[tuple[bytes, int]]:
    """Each with its stride."""
    half = width // 2
    if kind == "XR24":
        return [(((colour[::-1] + b"\0") * half + bytes(4 * half)) * height, 4 * width)]
    chroma = (colour[1:] * (half // 2) + b"\x80" * half) * (height // 2)
    return [((colour[:1] * half + b"\x10" * half) * height, width), (chroma, width)]


def open_window() -> None:
    send(DISPLAY, 1, REGISTRY)
    send(DISPLAY, 0, SYNC)
    announced = [body for target, body in events_until(SYNC) if target == REGISTRY]
    for name, version, new in (
        ("wl_compositor", 4, COMPOSITOR),
        ("xdg_wm_base", 1, SHELL),
        ("zwp_linux_dmabuf_v1", 3, DMABUF),
    ):
        number = next(struct.unpack_from("=I", body)[0] for body in announced if name.encode() + b"\0" in body)
        send(REGISTRY, 0, number, name, version, new)
    send(COMPOSITOR, 0, SURFACE)
    send(SHELL, 2, SHELL_SURFACE, SURFACE)
    send(SHELL_SURFACE, 1, TOPLEVEL)
    send(TOPLEVEL, 3, "dma")
    send(SURFACE, 6)
    *_, (_, serial) = events_until(SHELL_SURFACE)
    send(SHELL_SURFACE, 4, *struct.unpack("=I", serial))


def show(kind: str, width: int, height: int, colour: str, first_id: int) -> None:
    params, buffer, callback = range(first_id, first_id + 3)
    parts = planes(kind, width, height, bytes.fromhex(colour))
    descriptor = dma_buf(b"".join(pixels for pixels, _ in parts))
    send(DMABUF, 1, params)
    for index, (_, stride) in enumerate(parts):
        send(params, 1, index, index * len(parts[0][0]), stride, 0, 0, descriptor=descriptor)
    send(params, 3, buffer, width, height, int.from_bytes(kind.encode(), "little"), 0)
    send(SURFACE, 1, buffer, 0, 0)
    send(SURFACE, 2, 0, 0, width, height)
    send(SURFACE, 3, callback)
    send(SURFACE, 6)
    list(events_until(callback))


def main() -> None:
    path, kind, width, height, *colours = sys.argv[1:]
    server.connect(path)
    open_window()
    for number, colour in enumerate(colours):
        show(kind, int(width), int(height), colour, FIRST_FREE + 3 * number)


if __name__ == "__main__":
    main()

#!/usr/bin/python3
"""A player that answers each file with one red frame, or with the fault that the file names."""

import fcntl
import json
import os
import socket

from harness import Json

SIDE = 16


def send_frame(daemon: socket.socket, decoder: int, fault: str) -> None:
    memory = os.memfd_create("frame", os.MFD_ALLOW_SEALING)
    os.write(memory, bytes([0, 0, 255, 0]) * SIDE * SIDE)
    if fault == "huge":
        os.ftruncate(memory, 1 << 44)
    if fault != "unsealed":
        fcntl.fcntl(memory, fcntl.F_ADD_SEALS, fcntl.F_SEAL_SHRINK)
    frame: Json = {"type": "frame", "decoder": decoder, "number": 1, "time": 0, "end": 1, "format": "bgrx"}
    frame |= {"width": SIDE, "height": SIDE, "offsets": [0], "strides": [4 * SIDE], "dmabuf": False, "matrix": "bt709"}
    frame |= {"fullRange": False, "pixelAspect": 1, "mirrored": False, "turns": 0}
    frame |= json.loads(fault) if fault.startswith("{") else {}
    message = b"\xff{" if fault == "garbage" else json.dumps(frame).encode()
    for _ in range(100 if fault == "flood" else 1):
        socket.send_fds(daemon, [message], [memory])
    daemon.send(json.dumps({"type": "ended", "decoder": decoder}).encode())


def serve() -> None:
    daemon = socket.socket(fileno=0)
    daemon.send(b'{"type": "hello", "version": 1}')
    faults = {}
    while (received := socket.recv_fds(daemon, 1 << 16, 1))[0]:
        request = json.loads(received[0])
        if request["type"] == "open":
            faults[request["decoder"]] = os.pread(received[1][0], 1000, 0).decode()
        elif request["type"] == "want" and request["decoder"] in faults:
            send_frame(daemon, request["decoder"], faults.pop(request["decoder"]))
        elif request["type"] == "ping":
            daemon.send(b'{"type": "pong"}')


if __name__ == "__main__":
    serve()

"""Lets a test see which requests a program makes."""

import contextlib
import json
import socket
import threading
from pathlib import Path

from harness import Daemon, Json


class Relay:
    """Stands between the program and the daemon, and keeps the requests that pass."""

    def __init__(self, path: Path, daemon: Daemon) -> None:
        self.path: Path = path
        self.daemon: Daemon = daemon
        self.requests: list[Json] = []
        self.listener: socket.socket = socket.socket(socket.AF_UNIX)
        self.listener.bind(str(path))
        self.listener.listen()
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                program, _ = self.listener.accept()
                with program, socket.socket(socket.AF_UNIX) as daemon, contextlib.suppress(OSError):
                    daemon.connect(str(self.daemon.path))
                    threading.Thread(target=self.copy, args=(daemon, program, []), daemon=True).start()
                    self.copy(program, daemon, self.requests)

    def copy(self, source: socket.socket, target: socket.socket, record: list[Json]) -> None:
        with contextlib.suppress(OSError), source.makefile("rb") as lines:
            for line in lines:
                record.append(json.loads(line))
                target.sendall(line)
        with contextlib.suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

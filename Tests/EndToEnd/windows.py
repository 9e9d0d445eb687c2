"""A daemon with a Wayland socket, and the programs that connect to it."""

from __future__ import annotations

import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness import Daemon, Json, eventually
from PIL import Image
from wayland_client import Connection

SOCKET_NAME = "wayland-test"


class WindowDaemon(Daemon):
    """Leaving a `with` block also ends the programs and closes the connections that it has made."""

    def __init__(self, *flags: str | Path, env: Mapping[str, str] | None = None, **options: Any) -> None:
        self.runtime = tempfile.TemporaryDirectory(prefix="lamina-wayland-", ignore_cleanup_errors=True)
        self.home = Path(self.runtime.name)
        self.programs: list[subprocess.Popen[bytes]] = []
        self.connections: list[Connection] = []
        super().__init__(
            "--wayland", SOCKET_NAME, *flags, env={"XDG_RUNTIME_DIR": str(self.home), **(env or {})}, **options
        )
        self.call("info")

    def wayland(self) -> Connection:
        self.connections.append(Connection(self.home / SOCKET_NAME))
        return self.connections[-1]

    def run(self, *command: str | Path, **env: str) -> subprocess.Popen[bytes]:
        """Starts a program, with a home of its own and no other display."""
        place = {"HOME": str(self.home), "XDG_RUNTIME_DIR": str(self.home), "WAYLAND_DISPLAY": SOCKET_NAME}
        program = subprocess.Popen(
            command,
            env={"PATH": os.environ["PATH"], "LANG": "C.UTF-8", **place, **env},
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.programs.append(program)
        return program

    def surfaces(self) -> Json:
        return self.call("info")["surfaces"]

    def shows(self, colors: Mapping[tuple[int, int], Sequence[int]], within: int = 1) -> None:
        """Waits until the screen has these colours at these pixels."""

        def is_there() -> bool:
            picture = self.picture()
            pairs = (zip(picture.getpixel(place), color, strict=True) for place, color in colors.items())
            return all(abs(got - want) <= within for pair in pairs for got, want in pair)

        eventually(is_there, pause=0.05)

    def tap(self, x: float, y: float, **params: Json) -> None:
        self.call("touch", phase="down", point=[x, y], **params)
        self.call("touch", phase="up", point=[x, y], **params)

    def __exit__(self, *_: object) -> None:
        for program in self.programs:
            if program.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(program.pid, signal.SIGKILL)
                program.wait()
        for connection in self.connections:
            connection.close()
        try:
            super().__exit__()
        finally:
            self.runtime.cleanup()


def surface(app_id: str = "*", frame: Sequence[float] = (0, 0, 200, 100), **more: Json) -> Json:
    return {"id": "window", "type": "surface", "appId": app_id, "frame": frame, **more}


def flat(color: Sequence[int], size: tuple[int, int] = (200, 100)) -> Image.Image:
    return Image.new("RGBA" if len(color) == 4 else "RGB", size, tuple(color))

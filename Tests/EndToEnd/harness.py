"""Starts a private headless laminad and talks to it through its socket."""

from __future__ import annotations

import base64
import io
import json
import math
import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("LAMINA_BIN", ROOT / ".build/release")).resolve()
LAMINAD, LAMINACTL = BIN / "laminad", BIN / "laminactl"

# Only a hang should ever reach this, however busy the machine is.
PATIENCE = float(os.environ.get("LAMINA_PATIENCE", "120"))

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)

Json = Any
T = TypeVar("T")


class Refusal(Exception):
    """An error reply."""

    def __init__(self, error: Json) -> None:
        super().__init__(json.dumps(error))
        self.code: int = error["code"]
        self.message: str = error["message"]
        self.reason: str = error["data"]["reason"]
        self.path: str = error["data"]["path"]


class Client:
    """One connection. Events that arrive while it waits for a reply are kept for `events`."""

    def __init__(self, path: Path) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        try:
            self.socket.connect(str(path))
        except OSError:
            self.socket.close()
            raise
        self.socket.settimeout(PATIENCE)
        self.stream = self.socket.makefile("rb")
        self.received: list[Json] = []
        self.last_id = 0

    def send(self, method: str, /, **params: Json) -> int:
        """Sends a request without waiting for its reply, and returns its id."""
        self.last_id += 1
        self.send_line(json.dumps({"id": self.last_id, "method": method, "params": params}).encode())
        return self.last_id

    def send_line(self, line: bytes) -> None:
        self.socket.sendall(line + b"\n")

    def read(self) -> Json:
        """The next message, be it a reply or an event."""
        line = self.stream.readline()
        if not line:
            raise ConnectionError("laminad closed the connection")
        return json.loads(line)

    def reply(self) -> Json:
        while "method" in (message := self.read()):
            self.received.append(message)
        return message

    def call(self, method: str, /, **params: Json) -> Json:
        sent = self.send(method, **params)
        message = self.reply()
        assert message["id"] == sent, message
        if "error" in message:
            raise Refusal(message["error"])
        return message["result"]

    def refusal(self, method: str, /, **params: Json) -> Refusal:
        try:
            result = self.call(method, **params)
        except Refusal as refusal:
            return refusal
        raise AssertionError(f"{method} was accepted: {result}")

    def commit(self, *ops: Json, **params: Json) -> Json:
        return self.call("commit", ops=ops, **params)

    def add(self, *layers: Json, **params: Json) -> Json:
        return self.commit(*({"op": "add", "layer": layer} for layer in layers), **params)

    def set(self, layer: str, values: Json, **params: Json) -> Json:
        return self.commit({"op": "set", "id": layer, "values": values}, **params)

    def shown(self, layer: str, key_path: str, **params: Json) -> Json:
        return self.call("get", id=layer, keyPath=key_path, **params)["presentation"]

    def model(self, layer: str, key_path: str, **params: Json) -> Json:
        return self.call("get", id=layer, keyPath=key_path, **params)["model"]

    def advance(self, seconds: float) -> None:
        self.call("advance", seconds=seconds)

    def upload(self, name: str, data: bytes | Image.Image) -> Json:
        """Sends a file's bytes, or an image as PNG, as an asset."""
        return self.call("asset", name=name, data=encoded(data))

    def picture(self, **params: Json) -> Image.Image:
        png = base64.b64decode(self.call("snapshot", **params)["png"])
        return Image.open(io.BytesIO(png)).convert("RGB")

    def events(self, name: str) -> list[Json]:
        """Takes the params of the events of this name that have been received so far."""
        taken = [event["params"] for event in self.received if event["method"] == name]
        self.received = [event for event in self.received if event["method"] != name]
        return taken

    def close(self) -> None:
        self.stream.close()
        self.socket.close()


class Daemon(Client):
    """A daemon and a first connection to it. Leaving a `with` block checks that it stops cleanly."""

    def __init__(
        self,
        *flags: str | Path,
        size: str = "400x300",
        clock: str = "manual",
        config: str = "",
        env: Mapping[str, str] | None = None,
        wrapper: Sequence[str] = (),
    ) -> None:
        self.temporary = tempfile.TemporaryDirectory(prefix="lamina-")
        self.folder = Path(self.temporary.name)
        self.path, self.config, self.log_file = (self.folder / name for name in ("socket", "lamina.conf", "log"))
        self.config.write_text(config)
        self.clients: list[Client] = []
        self.was_killed = False
        command: list[str | Path] = [*wrapper, LAMINAD, "--config", self.config, "--socket", self.path]
        command += ["--backend", "headless", "--size", size, "--clock", clock, "--log-format", "json", *flags]
        with self.log_file.open("wb") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env={**os.environ, **(env or {})})
        # Often, since the benchmarks time the start.
        eventually(self._try_to_connect, pause=0.002)

    def _try_to_connect(self) -> bool:
        assert self.process.poll() is None, f"laminad did not start:\n{self.log_file.read_text()}"
        try:
            super().__init__(self.path)
        except (FileNotFoundError, ConnectionRefusedError):
            return False
        return True

    def connect(self) -> Client:
        self.clients.append(Client(self.path))
        return self.clients[-1]

    def log(self, event: str) -> list[Json]:
        """The log records of one kind so far. The log lags a little, so wait for them with `eventually`."""
        lines = self.log_file.read_text().split("\n")[:-1]
        return [record for line in lines if line.startswith("{") and (record := json.loads(line))["event"] == event]

    def status(self, field: str) -> int:
        """A number from /proc/PID/status, such as VmRSS in KiB."""
        return status_field(Path(f"/proc/{self.process.pid}"), field)

    def wakeups(self) -> dict[str, int]:
        """How often each thread has gone to sleep, by its id and name."""
        counts = {}
        for task in Path(f"/proc/{self.process.pid}/task").iterdir():
            # A thread may end meanwhile.
            with suppress(FileNotFoundError, ProcessLookupError):
                name = (task / "comm").read_text().strip()
                counts[f"{task.name} {name}"] = status_field(task, "voluntary_ctxt_switches")
        return counts

    def kill(self, how: signal.Signals = signal.SIGKILL) -> None:
        self.was_killed = True
        self.process.send_signal(how)
        self.process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.process.terminate()
            status = self.process.wait(PATIENCE)
            log = self.log_file.read_text(errors="replace")
            # A sanitizer's report names the fault at its start.
            report = log[log.index("==========") :][:6000] if "==========" in log else log[-6000:]
            assert self.was_killed or status == 0, f"laminad ended with {status}:\n{report}"
        finally:
            self.kill()
            for client in [self, *self.clients]:
                client.close()
            self.temporary.cleanup()


def status_field(task: Path, field: str) -> int:
    return int((task / "status").read_text().split(f"\n{field}:")[1].split()[0])


def encoded(data: bytes | Image.Image) -> str:
    if isinstance(data, Image.Image):
        data.save(file := io.BytesIO(), "PNG")
        data = file.getvalue()
    return base64.b64encode(data).decode()


def eventually(condition: Callable[[], T], pause: float = 0.01) -> T:
    """Waits until the condition gives something true, and returns that."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return value


def box(name: str, frame: Sequence[float] = (0, 0, 20, 20), color: Json = "red", **more: Json) -> Json:
    return {"id": name, "frame": frame, "backgroundColor": color, **more}


def linear(duration: float = 1) -> Json:
    return {"duration": duration, "timingFunction": "linear"}


def near(got: Json, want: Json, within: float = 1e-6) -> None:
    """Asserts that two numbers, or two lists of numbers, agree."""
    pairs = zip(got, want, strict=True) if isinstance(want, Sequence) else [(got, want)]
    assert all(abs(a - b) <= within for a, b in pairs), f"{got} is not within {within} of {want}"


def differences(got: Json, want: Json, within: float = 0, path: str = "") -> list[str]:
    """Where two JSON values differ. `within` is relative for large numbers, and absolute for small ones."""
    if isinstance(got, dict) and isinstance(want, dict):
        parts = [(got.get(key), want.get(key), f"{path}.{key}") for key in sorted(got.keys() | want.keys())]
    elif isinstance(got, list) and isinstance(want, list) and len(got) == len(want):
        parts = [(got[index], want[index], f"{path}[{index}]") for index in range(len(got))]
    else:
        are_numbers = isinstance(got, int | float) and isinstance(want, int | float)
        is_equal = math.isclose(got, want, rel_tol=within, abs_tol=within) if are_numbers else got == want
        return [] if is_equal else [f"{path} is {got!r}, not {want!r}"]
    return [line for one, other, place in parts for line in differences(one, other, within, place)]


def pixels(picture: Image.Image, colors: Mapping[tuple[int, int], Sequence[float]], within: float = 1) -> None:
    """Asserts the colours at some pixels. The default allows for rounding to 8 bits."""
    for place, want in colors.items():
        got = picture.getpixel(place)
        assert max(abs(a - b) for a, b in zip(got, want, strict=True)) <= within, f"{place} is {got}, not {want}"

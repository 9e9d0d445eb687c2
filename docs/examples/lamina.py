"""A client for laminad that needs only the standard library. Copy this file next to your program."""

from __future__ import annotations

import base64
import json
import os
import select
import socket
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = Any


class Refused(Exception):
    """The daemon refused a request, and changed nothing."""

    def __init__(self, error: Json) -> None:
        data = error.get("data", {})
        self.code: int = error["code"]
        self.reason: str = data.get("reason", "")
        self.path: str = data.get("path", "")
        super().__init__(f"{self.path}: {error['message']}" if self.path else error["message"])


class Client:
    """One connection, for one thread. Losing it raises ConnectionError."""

    def __init__(self, scene: str = "main", path: str | None = None) -> None:
        """The path is by default $LAMINA_SOCKET, else the user's socket, else the system's."""
        self.scene = scene
        self._socket = _connect(path or os.environ.get("LAMINA_SOCKET"))
        self._unread = bytearray()
        self._events: deque[Json] = deque()
        self._last_id = 0

    def call(self, method: str, /, **params: Json) -> Json:
        """Sends any request and returns its result."""
        self._last_id += 1
        request = {"id": self._last_id, "method": method, "params": {"scene": self.scene, **params}}
        self._socket.sendall(json.dumps(request, allow_nan=False).encode() + b"\n")
        while True:
            message = self._receive(None)
            if "method" in message:
                self._events.append(message)
            # Another id belongs to a call that was interrupted.
            elif message["id"] in (self._last_id, None):
                if "error" in message:
                    raise Refused(message["error"])
                return message["result"]

    def commit(self, *ops: Json, **params: Json) -> Json:
        """Makes all the changes in one frame. `params` may be animation, name, paused and wait.

        The result has "transaction". After wait="presented" it also has "shown", and after "completed" "finished".
        """
        return self.call("commit", ops=ops, **params)

    def apply(self, root: Json, **params: Json) -> Json:
        """Makes the scene equal to a description. Differences animate."""
        return self.commit({"op": "apply", "layer": root}, **params)

    def add(self, layer: Json, parent: str = "root", **params: Json) -> Json:
        return self.commit({"op": "add", "layer": layer, "parent": parent}, **params)

    def set(self, layer: str, values: Json, **params: Json) -> Json:
        """`values` maps key paths to values. It may also replace "mask" and "actions"."""
        return self.commit({"op": "set", "id": layer, "values": values}, **params)

    def animate(self, layer: str, key: str, animation: Json, **params: Json) -> Json:
        return self.commit({"op": "animate", "id": layer, "key": key, "animation": animation}, **params)

    def remove(self, layer: str, **params: Json) -> Json:
        return self.commit({"op": "remove", "id": layer}, **params)

    def focus(self, layer: str | None, **params: Json) -> Json:
        """Gives a layer the focus. None takes it away."""
        return self.commit({"op": "focus", "id": layer}, **params)

    def get(self, layer: str, key_path: str, *, shown: bool = False) -> Json:
        """A property's model value, or with `shown` the value that is on the screen now."""
        return self.call("get", id=layer, keyPath=key_path)["presentation" if shown else "model"]

    def upload(self, name: str, file: bytes | str | Path) -> Json:
        """Uploads an image or a font, given as its bytes or its path."""
        data = file if isinstance(file, bytes) else Path(file).read_bytes()
        return self.call("asset", name=name, data=base64.b64encode(data).decode())

    def release(self, name: str) -> None:
        """Releases an asset. Its memory is freed as soon as no layer uses it."""
        self.call("asset", name=name, data=None)

    def stats(self) -> Json:
        """Frame counts and times, and what the daemon holds, such as "memoryBytes"."""
        return self.call("stats")

    def snapshot(self) -> bytes:
        """What the first output shows, as a PNG file."""
        return base64.b64decode(self.call("snapshot")["png"])

    def subscribe(self, *names: str) -> None:
        self.call("subscribe", events=names)

    def events(self, seconds: float | None = None) -> Iterator[tuple[str, Json]]:
        """Yields the name and params of each event, for ever or for this long."""
        deadline = None if seconds is None else time.monotonic() + seconds
        while message := self._events.popleft() if self._events else self._receive(deadline):
            if "method" in message:
                yield message["method"], message["params"]
            # Events may come faster than the caller takes them, so the deadline is checked after each one.
            if deadline is not None and time.monotonic() > deadline and not self._events and b"\n" not in self._unread:
                return

    def close(self) -> None:
        self._socket.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _receive(self, deadline: float | None) -> Json:
        searched = 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            patience = None if deadline is None else max(0.0, deadline - time.monotonic())
            if not select.select([self._socket], [], [], patience)[0]:
                return None
            if not (data := self._socket.recv(1 << 16)):
                raise ConnectionError("laminad closed the connection")
            self._unread += data
        line = self._unread[:end]
        del self._unread[: end + 1]
        return json.loads(line)


def _connect(path: str | None) -> socket.socket:
    folders = filter(None, [os.environ.get("XDG_RUNTIME_DIR"), "/run/lamina"])
    failures = []
    for candidate in [path] if path else [f"{folder}/lamina.sock" for folder in folders]:
        connection = socket.socket(socket.AF_UNIX)
        try:
            connection.connect(candidate)
        except OSError as error:
            connection.close()
            failures.append(f"{candidate} ({error.strerror})")
        else:
            return connection
    raise ConnectionError("cannot reach laminad at " + " or ".join(failures))

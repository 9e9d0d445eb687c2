"""A blocking client for laminad that needs only the standard library.

Copy this file next to your program, or install the package `lamina`, which is this file and a client for asyncio.
"""

from __future__ import annotations

import base64
import errno
import json
import math
import os
import select
import socket
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

__version__: str = "1.1.0"

Json = Any
Result = TypeVar("Result")

# Seconds between attempts to connect. The pause doubles after each failure.
FIRST_PAUSE: float = 0.02
LONGEST_PAUSE: float = 1.0
# In seconds. It keeps a timeout in milliseconds within a C int.
LONGEST_POLL: float = 1e6
CHUNK_BYTES: int = 1 << 16


class Refused(Exception):
    """The daemon refused a request, and changed nothing."""

    def __init__(self, error: Json) -> None:
        data = error.get("data", {})
        self.code: int = error["code"]
        self.reason: str = data.get("reason", "")
        self.path: str = data.get("path", "")
        super().__init__(f"{self.path}: {error['message']}" if self.path else error["message"])


class Methods(ABC, Generic[Result]):
    """The requests of every kind of client. Each gives its result, a `Reply` or a coroutine, as `call` does."""

    @abstractmethod
    def call(self, method: str, /, **params: Json) -> Result:
        """Sends any request."""

    @abstractmethod
    def _then(self, result: Result, convert: Callable[[Json], Json]) -> Result:
        """Applies a function to the result of `call`, once that is known."""

    def commit(self, *ops: Json, **params: Json) -> Result:
        """Makes all the changes in one frame. `params` may be animation, name, paused and wait.

        The result has "transaction". After wait="presented" it also has "shown", and after "completed" "finished".
        """
        return self.call("commit", ops=ops, **params)

    def apply(self, root: Json, **params: Json) -> Result:
        """Makes the scene equal to a description. Differences animate."""
        return self.commit({"op": "apply", "layer": root}, **params)

    def add(self, layer: Json, parent: str = "root", **params: Json) -> Result:
        return self.commit({"op": "add", "layer": layer, "parent": parent}, **params)

    def set(self, layer: str, values: Json, **params: Json) -> Result:
        """`values` maps key paths to values. It may also replace "mask" and "actions"."""
        return self.commit({"op": "set", "id": layer, "values": values}, **params)

    def animate(self, layer: str, key: str, animation: Json, **params: Json) -> Result:
        return self.commit({"op": "animate", "id": layer, "key": key, "animation": animation}, **params)

    def remove(self, layer: str, **params: Json) -> Result:
        return self.commit({"op": "remove", "id": layer}, **params)

    def focus(self, layer: str | None, **params: Json) -> Result:
        """Gives a layer the focus. None takes it away."""
        return self.commit({"op": "focus", "id": layer}, **params)

    def get(self, layer: str, key_path: str, *, shown: bool = False) -> Result:
        """A property's model value, or with `shown` the value that is on the screen now."""
        side = "presentation" if shown else "model"
        return self._then(self.call("get", id=layer, keyPath=key_path), lambda result: result[side])

    def upload(self, name: str, file: bytes | str | Path) -> Result:
        """Uploads an image, a font, a Lottie file or a video, given as its bytes or its path."""
        data = file if isinstance(file, bytes) else Path(file).read_bytes()
        return self.call("asset", name=name, data=base64.b64encode(data).decode())

    def release(self, name: str) -> Result:
        """Releases an asset. Its memory is freed as soon as no layer uses it."""
        return self._then(self.call("asset", name=name, data=None), lambda _: None)

    def stats(self) -> Result:
        """Frame counts and times, and what the daemon holds, such as "memoryBytes"."""
        return self.call("stats")

    def snapshot(self, **params: Json) -> Result:
        """What the first output shows, as the bytes of a PNG file. `params` may be output or id."""
        return self._then(self.call("snapshot", **params), lambda result: base64.b64decode(result["png"]))

    def subscribe(self, *names: str, **params: Json) -> Result:
        """Replaces the choice of events. With scene="*" it covers every scene."""
        return self._then(self.call("subscribe", events=names, **params), lambda _: None)


class Client(Methods[Json]):
    """One connection, for one thread. A request that is in flight when the connection ends raises ConnectionError."""

    def __init__(
        self,
        scene: str = "main",
        path: str | os.PathLike[str] | None = None,
        *,
        reconnect: bool = False,
        wait_for_daemon: bool = False,
        on_connect: Callable[[Client], object] | None = None,
        timeout: float | None = None,
    ) -> None:
        """The path is by default $LAMINA_SOCKET, else the user's socket, else the system's.

        `on_connect` runs on every connection, before any request that is waiting for one.
        A request that takes longer than `timeout` seconds raises TimeoutError.
        """
        self.scene: str = scene
        self._events: deque[tuple[str, Json]] = deque()
        self._link: Link = Link(path, self._events.append, reconnect, wait_for_daemon)
        self._on_connect: Callable[[Client], object] | None = on_connect
        self._timeout: float | None = timeout
        self._is_in_hook: bool = False
        if not (reconnect or wait_for_daemon or on_connect):
            self._link.open()
            self._link.declare_ready()
        elif not self._connect(_deadline(timeout)):
            cause = self._link.failure
            self.close()
            raise TimeoutError(f"no connection within {timeout} s: {cause}")

    def call(self, method: str, /, **params: Json) -> Json:
        """Sends any request and returns its result."""
        deadline = _deadline(self._timeout)
        request = Request(method, {"scene": self.scene, **params})
        self._send(request, deadline)
        self._wait(lambda: request.is_done, deadline)
        return request.result()

    def pipeline(self) -> Pipeline:
        """Has the same requests, but they do not wait for their replies. Use it in a `with` block."""
        return Pipeline(self)

    def events(self, seconds: float | None = None) -> Iterator[tuple[str, Json]]:
        """Yields the name and params of each event, for ever or for this long."""
        deadline = _deadline(seconds)
        is_over = False
        while True:
            while self._events:
                yield self._events.popleft()
            if is_over:
                return
            if self._connect(deadline) and not self._events:
                self._link.exchange(deadline)
            # Events may come faster than the caller takes them, so the deadline holds even if more are waiting.
            is_over = time.monotonic() >= deadline and (self._link.is_open or self._link.retries)

    def close(self) -> None:
        self._link.close()

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _then(self, result: Json, convert: Callable[[Json], Json]) -> Json:
        return convert(result)

    def _send(self, request: Request, deadline: float) -> None:
        """Returns when the socket has taken the request. Replies and events are read meanwhile."""
        if self._link.reconnects:
            # If the daemon has gone since the last request, this one can still go to the next daemon.
            self._link.catch_up()
        if not self._connect(deadline):
            raise TimeoutError(f"no connection within {self._timeout} s, so nothing was sent: {self._link.failure}")
        self._link.send(request)
        self._wait(lambda: not self._link.has_unwritten, deadline)

    def _wait(self, condition: Callable[[], bool], deadline: float) -> None:
        while not condition():
            self._link.exchange(deadline)
            if time.monotonic() >= deadline and not condition():
                raise TimeoutError(f"no reply within {self._timeout} s; the request may still take effect")

    def _connect(self, deadline: float) -> bool:
        """Returns whether requests can be sent by the deadline. The next call goes on from where this one stops."""
        link = self._link
        if self._is_in_hook:
            link.require_open()
            return True
        while not link.is_ready:
            if link.is_greeted:
                self._run_hook()
            elif link.is_open:
                link.exchange(deadline)
            elif not link.retries:
                link.require_open()
            else:
                time.sleep(max(0.0, min(link.next_attempt, deadline) - time.monotonic()))
                link.attempt()
            if time.monotonic() >= deadline and not link.is_greeted and (link.is_open or link.retries):
                return False
        return True

    def _run_hook(self) -> None:
        self._is_in_hook = True
        try:
            if self._on_connect:
                self._on_connect(self)
        except BaseException as error:
            if self._link.is_open or not isinstance(error, ConnectionError):
                # No request may find a scene that is half sent.
                self._link.drop(ConnectionAbortedError(f"on_connect failed: {error!r}"))
                raise
        else:
            self._link.declare_ready()
        finally:
            self._is_in_hook = False


class Reply:
    """The future result of a request in a pipeline."""

    def __init__(self, client: Client, request: Request) -> None:
        self._client: Client = client
        self._request: Request = request
        self._convert: Callable[[Json], Json] = lambda result: result
        self._is_reported: bool = False

    def result(self) -> Json:
        """Waits for the reply. Returns or raises what the client's own method would have."""
        self._wait()
        self._is_reported = True
        return self._convert(self._request.result())

    def _wait(self) -> None:
        self._client._wait(lambda: self._request.is_done, _deadline(self._client._timeout))


class Pipeline(Methods[Reply]):
    """Sends each request at once, and blocks only while the daemon is not ready to read more."""

    def __init__(self, client: Client) -> None:
        self._client: Client = client
        self._unchecked: deque[Reply] = deque()

    def call(self, method: str, /, **params: Json) -> Reply:
        request = Request(method, {"scene": self._client.scene, **params})
        self._client._send(request, _deadline(self._client._timeout))
        # The daemon disconnects a client that leaves too many replies unread.
        self._client._link.catch_up()
        while self._unchecked and self._unchecked[0]._request.has_succeeded:
            self._unchecked.popleft()
        self._unchecked.append(Reply(self._client, request))
        return self._unchecked[-1]

    def wait(self) -> None:
        """Waits for all replies. Then it raises the first error that no `Reply.result` has raised."""
        for reply in self._unchecked:
            reply._wait()
        failed = [reply for reply in self._unchecked if reply._request.error and not reply._is_reported]
        self._unchecked.clear()
        if failed:
            failed[0].result()

    def __enter__(self) -> Pipeline:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if failure is None:
            self.wait()

    def _then(self, result: Reply, convert: Callable[[Json], Json]) -> Reply:
        result._convert = convert
        return result


# The rest of this file is shared with the asyncio client, and is not for programs to use.


class Request:
    """A request and its outcome. It is encoded at once, so that later changes to its params do not reach it."""

    def __init__(self, method: str, params: Json, on_done: Callable[[], object] = lambda: None) -> None:
        self.method: str = method
        self.params: bytes = json.dumps(params, allow_nan=False).encode()
        self.may_answer_late: bool = method == "asset" or params.get("wait") is not None
        self.on_done: Callable[[], object] = on_done
        self.is_done: bool = False
        self._value: Json = None
        self.error: Exception | None = None

    @property
    def has_succeeded(self) -> bool:
        return self.is_done and self.error is None

    def finish(self, value: Json = None, error: Exception | None = None) -> None:
        self._value = value
        self.error = error
        self.is_done = True
        self.on_done()

    def result(self) -> Json:
        if self.error:
            raise self.error
        return self._value


class Link:
    """The protocol over one socket after another. Only `exchange` blocks.

    A socket is first open, then greeted when the daemon has answered on it, and then ready when the hook has run.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None,
        on_event: Callable[[tuple[str, Json]], object],
        reconnect: bool,
        wait_for_daemon: bool,
    ) -> None:
        self.stream: socket.socket | None = None
        self.is_greeted: bool = False
        self.is_ready: bool = False
        self.reconnects: bool = reconnect
        # Whether another attempt to connect is to be made, and when.
        self.retries: bool = True
        self.next_attempt: float = -math.inf
        self.failure: ConnectionError = ConnectionError("there is no connection yet")
        self.before_drop: Callable[[socket.socket], object] = lambda _: None
        self._paths: list[str] = _socket_paths(path)
        self._on_event: Callable[[tuple[str, Json]], object] = on_event
        self._waits_for_daemon: bool = wait_for_daemon
        self._was_ready: bool = False
        self._pause: float = FIRST_PAUSE
        self._instance: str | None = None
        self._ready_instance: str | None = None
        self._subscription: Json = None
        self._unread: bytearray = bytearray()
        self._unwritten: bytearray = bytearray()
        self._in_flight: dict[int, Request] = {}
        self._last_id: int = 0
        self._highest_answered_id: int = 0

    @property
    def is_open(self) -> bool:
        return self.stream is not None

    @property
    def has_unwritten(self) -> bool:
        return bool(self._unwritten)

    def require_open(self) -> None:
        if not self.is_open:
            raise type(self.failure)(*self.failure.args)

    def open(self) -> None:
        tried = []
        is_down = True
        for path in self._paths:
            candidate = socket.socket(socket.AF_UNIX)
            candidate.setblocking(False)
            try:
                candidate.connect(path)
            except OSError as error:
                candidate.close()
                tried.append(f"{path} ({error.strerror or error})")
                is_down = is_down and error.errno in (errno.ENOENT, errno.ECONNREFUSED, errno.EAGAIN)
            else:
                self.stream = candidate
                self.failure = ConnectionError(f"laminad has not answered on {path}")
                return
        raise (ConnectionRefusedError if is_down else ConnectionError)("cannot reach laminad at " + " or ".join(tried))

    def attempt(self) -> None:
        """If it is time for that, opens a socket, restores the subscription and asks which daemon this is."""
        if time.monotonic() < self.next_attempt:
            return
        try:
            self.open()
        except ConnectionError as error:
            self.drop(error)
            return

        def note_answer() -> None:
            if info.has_succeeded:
                self._instance = info.result()["instance"]
                self.is_greeted = True
            elif self.is_open:
                self.drop(ConnectionResetError(f"laminad refused the connection: {info.error}"))

        info = Request("info", {}, note_answer)
        if self._subscription:
            self.send(Request("subscribe", self._subscription))
        self.send(info)

    def declare_ready(self) -> None:
        if not self.is_open:
            return
        if self._was_ready:
            self._on_event(("reconnected", {"restarted": self._instance != self._ready_instance}))
        self._ready_instance = self._instance
        self._pause = FIRST_PAUSE
        self._was_ready = True
        self.is_greeted = True
        self.is_ready = True

    def send(self, request: Request) -> None:
        previous = self._in_flight.get(self._last_id)
        if previous and previous.may_answer_late:
            # The reply to this shows that the daemon could read the previous request. `_receive` needs to know.
            self._queue(Request("info", {}))
        self._queue(request)
        self.write()

    def exchange(self, deadline: float) -> None:
        """Waits until the socket can be read or written, and does so."""
        assert self.stream
        poll = select.poll()
        poll.register(self.stream, select.POLLIN | (select.POLLOUT if self._unwritten else 0))
        if poll.poll(1000 * max(0.0, min(deadline - time.monotonic(), LONGEST_POLL))):
            self.write()
            self.read()

    def catch_up(self) -> None:
        """Takes all the messages that have arrived, and notices if the daemon has hung up."""
        while self.read():
            pass

    def write(self) -> None:
        if self.stream and self._unwritten:
            # A failure is left for `read` to find, so that what the daemon sent before it closed is read first.
            with suppress(BlockingIOError, ConnectionError):
                del self._unwritten[: self.stream.send(self._unwritten, socket.MSG_NOSIGNAL)]

    def read(self) -> bool:
        """Returns whether there was something to read."""
        try:
            data = self.stream.recv(CHUNK_BYTES) if self.stream else None
        except BlockingIOError:
            data = None
        except ConnectionError:
            data = b""
        if data == b"":
            self.drop(ConnectionResetError("laminad closed the connection"))
        if not data:
            return False
        searched = len(self._unread)
        self._unread += data
        while (end := self._unread.find(b"\n", searched)) >= 0:
            line = self._unread[:end]
            del self._unread[: end + 1]
            searched = 0
            try:
                self._receive(json.loads(line))
            except (ValueError, KeyError, TypeError):
                self.drop(ConnectionError(f"the socket's answer is not Lamina's protocol: {bytes(line[:80])!r}"))
        return True

    def drop(self, failure: ConnectionError) -> None:
        """Ends the connection. The requests in flight fail, because nobody knows whether they took effect."""
        if self.stream:
            self.before_drop(self.stream)
            self.stream.close()
        if self.is_ready and self.reconnects:
            self._on_event(("disconnected", {}))
        is_down = type(failure) in (ConnectionRefusedError, ConnectionResetError)
        self.retries = self.reconnects if self._was_ready else self._waits_for_daemon and is_down
        self.next_attempt = time.monotonic() + self._pause
        self._pause = min(2 * self._pause, LONGEST_PAUSE)
        self.failure = failure
        self.stream = None
        self.is_greeted = False
        self.is_ready = False
        self._unread.clear()
        self._unwritten.clear()
        failed = list(self._in_flight.values())
        self._in_flight.clear()
        for request in failed:
            request.finish(error=type(failure)(f"{failure}; the request may or may not have taken effect"))

    def close(self) -> None:
        self.reconnects = False
        self._waits_for_daemon = False
        self.drop(ConnectionAbortedError("the client is closed"))

    def _queue(self, request: Request) -> None:
        self._last_id += 1
        self._in_flight[self._last_id] = request
        method = json.dumps(request.method).encode()
        self._unwritten += b'{"id":%d,"method":%b,"params":%b}\n' % (self._last_id, method, request.params)

    def _receive(self, message: Json) -> None:
        if "method" in message:
            self._on_event((message["method"], message["params"]))
            return
        number = message["id"]
        if number is None:
            # The daemon could not read a line. It reads them in order, so that is the first with no later reply.
            number = next((sent for sent in self._in_flight if sent > self._highest_answered_id), 0)
        self._highest_answered_id = max(self._highest_answered_id, number)
        error = Refused(message["error"]) if "error" in message else None
        if request := self._in_flight.pop(number, None):
            if request.method == "subscribe" and not error:
                self._subscription = json.loads(request.params)
            request.finish(message.get("result"), error)
        elif error:
            # The daemon is about to hang up, for example because it has too many clients.
            self.drop(ConnectionResetError(f"laminad refused the connection: {error}"))


def _socket_paths(path: str | os.PathLike[str] | None) -> list[str]:
    if chosen := path or os.environ.get("LAMINA_SOCKET"):
        return [os.fspath(chosen)]
    return [f"{folder}/lamina.sock" for folder in (os.environ.get("XDG_RUNTIME_DIR"), "/run/lamina") if folder]


def _deadline(seconds: float | None) -> float:
    return math.inf if seconds is None else time.monotonic() + seconds

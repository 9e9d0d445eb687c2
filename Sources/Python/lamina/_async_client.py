"""The client for asyncio."""

from __future__ import annotations

import asyncio
import os
import socket
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextvars import ContextVar
from typing import Any

from ._client import Json, Link, Methods, Request

KEPT_EVENTS: int = 10_000

# Marks the task that runs `on_connect`, and the tasks that it starts, with a value for that one run.
_hook_run: ContextVar[object] = ContextVar("hook_run", default=None)


class AsyncClient(Methods[Coroutine[Any, Any, Json]]):
    """One connection, which the tasks of one event loop may share. Their requests are pipelined.

    Use it in `async with`, or await `connect` and call `close`. The options are those of `Client`.
    """

    def __init__(
        self,
        scene: str = "main",
        path: str | os.PathLike[str] | None = None,
        *,
        reconnect: bool = False,
        wait_for_daemon: bool = False,
        on_connect: Callable[[AsyncClient], Awaitable[object]] | None = None,
    ) -> None:
        self.scene: str = scene
        self._events: deque[tuple[str, Json]] = deque(maxlen=KEPT_EVENTS)
        self._link: Link = Link(path, self._events.append, reconnect, wait_for_daemon)
        self._link.before_drop = self._stop_watching
        self._on_connect: Callable[[AsyncClient], Awaitable[object]] | None = on_connect
        self._current_hook_run: object = None
        self._keeper: asyncio.Task[None] | None = None
        # The requests that wait for a connection, in their order.
        self._held: dict[Request, None] = {}
        self._sleepers: set[asyncio.Future[None]] = set()
        self._ending: Exception | None = None

    async def connect(self) -> AsyncClient:
        """Returns when the daemon has answered and `on_connect` has run."""
        self._keeper = self._keeper or asyncio.create_task(self._keep_connected())
        try:
            await self._until(lambda: self._link.is_ready or self._ending)
        except asyncio.CancelledError:
            self.close()
            raise
        if self._ending:
            raise self._ending
        return self

    async def call(self, method: str, /, **params: Json) -> Json:
        """Sends any request and returns its result. Cancelling takes it back only while there is no connection."""
        self._require_connect()
        if self._ending:
            raise self._ending.with_traceback(None)
        done = asyncio.Event()
        request = Request(method, {"scene": self.scene, **params}, done.set)
        is_from_hook = self._current_hook_run is not None and _hook_run.get() is self._current_hook_run
        if self._link.is_ready or is_from_hook:
            self._link.require_open()
            self._link.send(request)
            self._watch_writing()
        else:
            self._held[request] = None
        try:
            await done.wait()
        finally:
            self._held.pop(request, None)
        return request.result()

    async def events(self) -> AsyncIterator[tuple[str, Json]]:
        """Yields the name and params of each event, until `close`. Each event goes to only one such loop."""
        self._require_connect()
        while True:
            await self._until(lambda: self._events or self._ending)
            if self._events:
                yield self._events.popleft()
            elif self._ending and not isinstance(self._ending, _Closed):
                raise self._ending.with_traceback(None)
            else:
                return

    def close(self) -> None:
        """Ends the connection, every request in flight and every loop over events."""
        self._end(_Closed("the client is closed"))
        if self._keeper:
            self._keeper.cancel()

    async def __aenter__(self) -> AsyncClient:
        return await self.connect()

    async def __aexit__(self, *_: object) -> None:
        self.close()

    async def _then(self, result: Coroutine[Any, Any, Json], convert: Callable[[Json], Json]) -> Json:
        return convert(await result)

    def _require_connect(self) -> None:
        if not self._keeper:
            raise RuntimeError("the client is not connected; use it in `async with`, or await connect() first")

    async def _keep_connected(self) -> None:
        link = self._link
        try:
            while link.retries:
                await asyncio.sleep(max(0.0, link.next_attempt - time.monotonic()))
                link.attempt()
                if link.stream:
                    await self._use(link.stream)
            self._end(link.failure)
        except Exception as error:
            self._end(error)

    async def _use(self, stream: socket.socket) -> None:
        """Returns when the connection has ended."""
        link = self._link
        asyncio.get_running_loop().add_reader(stream, self._read)
        self._watch_writing()
        await self._until(lambda: link.is_greeted or not link.is_open)
        if link.is_open:
            await self._run_hook()
        link.declare_ready()
        if link.is_ready:
            for request in self._held:
                link.send(request)
            self._held.clear()
            self._watch_writing()
            self._wake()
        await self._until(lambda: not link.is_open)

    async def _run_hook(self) -> None:
        self._current_hook_run = object()
        _hook_run.set(self._current_hook_run)
        try:
            if self._on_connect:
                await self._on_connect(self)
        except ConnectionError:
            # If it is the daemon that has gone, the hook runs again on the next connection.
            if self._link.is_open:
                raise
        finally:
            self._current_hook_run = None

    def _end(self, error: Exception) -> None:
        self._ending = self._ending or error
        self._link.close()
        for request in self._held:
            request.finish(error=self._ending)
        self._held.clear()
        self._wake()

    def _read(self) -> None:
        self._link.read()
        self._wake()

    def _write(self) -> None:
        self._link.write()
        if self._link.stream and not self._link.has_unwritten:
            asyncio.get_running_loop().remove_writer(self._link.stream)

    def _watch_writing(self) -> None:
        if self._link.stream and self._link.has_unwritten:
            asyncio.get_running_loop().add_writer(self._link.stream, self._write)

    def _stop_watching(self, stream: socket.socket) -> None:
        assert self._keeper
        self._keeper.get_loop().remove_reader(stream)
        self._keeper.get_loop().remove_writer(stream)

    async def _until(self, condition: Callable[[], object]) -> None:
        """Tests the condition after each `_wake`."""
        while not condition():
            sleeper = asyncio.get_running_loop().create_future()
            self._sleepers.add(sleeper)
            try:
                await sleeper
            finally:
                self._sleepers.discard(sleeper)

    def _wake(self) -> None:
        for sleeper in self._sleepers:
            if not sleeper.done():
                sleeper.set_result(None)


class _Closed(ConnectionAbortedError):
    """The program itself has closed the client."""

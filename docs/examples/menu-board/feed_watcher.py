"""Keeps a scene in step with a JSON feed, through bad feeds and restarts of the daemon."""

from __future__ import annotations

import contextlib
import http.client
import json
import re
import sys
import urllib.request
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from lamina import Client, Json, Refused

FETCH_TIMEOUT_SECONDS = 10
LARGEST_NUMBER = 1_000_000

Size = tuple[int, int]


class BadFeed(Exception):
    """The feed cannot be read, or something in it is wrong."""


@dataclass(frozen=True)
class Field:
    """A value in the feed. It knows its path, so that a complaint can say where the fault is."""

    value: Json
    path: str = ""

    def reject(self, wanted: str) -> NoReturn:
        found = "missing" if self.value is None else json.dumps(self.value, ensure_ascii=False)[:60]
        raise BadFeed(f"{self.path or 'the feed'} must be {wanted}, but is {found}")

    def __getitem__(self, name: str) -> Field:
        if not isinstance(self.value, dict):
            self.reject("an object")
        return Field(self.value.get(name), f"{self.path}.{name}".lstrip("."))

    def otherwise(self, default: Json) -> Field:
        return Field(default, self.path) if self.value is None else self

    def entries(self) -> list[Field]:
        if not isinstance(self.value, list):
            self.reject("a list")
        return [Field(entry, f"{self.path}[{index}]") for index, entry in enumerate(self.value)]

    def text(self) -> str:
        """The text as one line. A whole number, such as that of a platform, counts as text."""
        return " ".join(str(self.value).split()) if type(self.value) in (str, int) else self.reject("text")

    def flag(self) -> bool:
        return self.value if isinstance(self.value, bool) else self.reject("true or false")

    def number(self) -> float:
        if type(self.value) not in (int, float) or not 0 <= self.value <= LARGEST_NUMBER:
            self.reject(f"a number from 0 to {LARGEST_NUMBER}")
        return float(self.value)

    def choice(self, names: Collection[str]) -> str:
        return self.text() if self.text() in names else self.reject("one of " + ", ".join(names))

    def choices(self, names: Collection[str]) -> list[str]:
        """Those of the names that this optional list has."""
        chosen = {entry.choice(names) for entry in self.otherwise([]).entries()}
        return [name for name in names if name in chosen]


def fetch(source: str) -> bytes:
    """The contents of a file, or of an HTTP or HTTPS URL."""
    try:
        if not source.startswith(("http://", "https://")):
            return Path(source).read_bytes()
        with urllib.request.urlopen(source, timeout=FETCH_TIMEOUT_SECONDS) as response:
            return bytes(response.read())
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise BadFeed(f"it cannot be read: {error}") from error


def parse(feed: bytes) -> Field:
    try:
        return Field(json.loads(feed))
    except (ValueError, RecursionError) as error:
        raise BadFeed(f"it is not JSON: {error}") from error


def load_scene(file: Path) -> Json:
    """The root of a scene file whose comments are on lines of their own."""
    root = json.loads(re.sub(r"(?m)^ *//.*", "", file.read_text(encoding="utf-8-sig")))
    return {name: value for name, value in root.items() if name not in ("scene", "$schema")}


@dataclass
class Watcher:
    scene: str
    scene_file: Path
    # They are uploaded under their paths from the folder of the scene file.
    assets: list[Path]
    read: Callable[[], bytes]
    # Turns the feed into the ops of one commit, for an output of that size.
    describe: Callable[[Field, Size], list[Json]]
    interval: float

    _last_good: bytes | None = None
    _shown: tuple[bytes, Size] | None = None
    # Checking a large commit is costly, so the daemon is not asked about the same feed again.
    _refused: bytes | None = None
    _last_report: str = ""

    def run(self) -> None:
        """Returns only on Ctrl-C."""
        self._report("waiting for the daemon")
        with (
            contextlib.suppress(KeyboardInterrupt),
            Client(self.scene, wait_for_daemon=True, reconnect=True, on_connect=self._install) as client,
        ):
            while True:
                with contextlib.suppress(ConnectionError):
                    self._update(client)
                self._pause(client)

    def _install(self, client: Client) -> None:
        self._shown = self._refused = None
        try:
            for file in self.assets:
                client.upload(str(file.relative_to(self.scene_file.parent)), file)
            # A scene that is already there has data, which must stay if the first feed is bad.
            if self.scene not in client.call("info")["scenes"]:
                client.apply(load_scene(self.scene_file))
        except Refused as refusal:
            sys.exit(f"{self.scene}: the daemon cannot show {self.scene_file.name}: {refusal}")

    def _update(self, client: Client) -> None:
        try:
            if (feed := self.read()) != self._refused:
                self._show(client, feed)
                self._last_good, self._refused = feed, None
                self._report("showing the feed")
        except BadFeed as fault:
            self._report(f"the feed is ignored: {fault}")
        except Refused as refusal:
            self._refused = feed
            self._report(f"the feed is ignored, because the daemon refuses it: {refusal}")
        # While the feed is bad, the daemon may restart without its state, or the output may turn.
        if self._last_good is not None:
            with contextlib.suppress(BadFeed, Refused):
                self._show(client, self._last_good)

    def _show(self, client: Client, feed: bytes) -> None:
        outputs = client.call("info")["outputs"]
        width, height = outputs[0]["size"] if outputs else (0, 0)
        size = (width, height)
        if self._shown != (feed, size):
            client.commit(*self.describe(parse(feed), size))
            self._shown = (feed, size)

    def _pause(self, client: Client) -> None:
        """Unlike a sleep, this ends at once when the daemon is back."""
        for name, _ in client.events(seconds=self.interval):
            if name == "reconnected":
                return
            if name == "disconnected":
                self._report("waiting for the daemon")

    def _report(self, message: str) -> None:
        if message != self._last_report:
            print(f"{self.scene}: {message}", file=sys.stderr)
        self._last_report = message

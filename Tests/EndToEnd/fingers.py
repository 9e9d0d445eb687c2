"""Fingers and keys for a daemon on the manual clock."""

from typing import Self

from harness import Client


class Finger:
    """Comes down when it is made."""

    def __init__(self, daemon: Client, x: float, y: float, slot: int = 0) -> None:
        self.daemon, self.point, self.slot = daemon, (x, y), slot
        self.send("down")

    def send(self, phase: str) -> None:
        self.daemon.call("touch", phase=phase, point=self.point, slot=self.slot)

    def move(self, dx: float, dy: float, seconds: float = 0.1) -> Self:
        (x, y), steps = self.point, round(seconds * 100)
        for step in range(1, steps + 1):
            self.daemon.advance(0.01)
            self.point = (x + dx * step / steps, y + dy * step / steps)
            self.send("move")
        return self

    def rest(self, seconds: float = 0.2) -> Self:
        self.daemon.advance(seconds)
        return self

    def lift(self) -> None:
        self.send("up")


def press(daemon: Client, keys: str) -> None:
    """Presses keys such as "TAB LEFTSHIFT+A", one after the other."""
    for chord in keys.split():
        names = [f"KEY_{name}" for name in chord.split("+")]
        for name in names:
            daemon.call("key", name=name, down=True)
        for name in reversed(names):
            daemon.call("key", name=name, down=False)

"""Raises the alarm for a high heart rate, and escalates it while nobody can see it."""

from lamina import Client, Json
from monitor_readings import FRONT, MONITOR, hide

HIGHEST_RATE: int = 120
# A banner counts as seen if this much of it reaches a lit screen.
LEAST_FRACTION: float = 0.95
CALL_AFTER_SECONDS: float = 2

# Every batch renews the flash for a second, in the same phase. It thus stops by itself if the program dies.
FLASH: Json = {"type": "keyframe", "keyPath": "backgroundColor", "values": ["#e0202e", "#8c101b", "#e0202e"]}
FLASH_SECONDS: float = 0.5


def call_nurse(message: str) -> None:
    """Stands in for the relay of a nurse call system."""
    print(f"Nurse call: {message}", flush=True)


class Alarm:
    def __init__(self) -> None:
        self.message: str | None = None
        self.is_acknowledged: bool = False
        self.has_called: bool = False
        self.unseen_seconds: float = 0
        self.visibility: dict[str, Json] = {}

    def is_seen(self, scene: str) -> bool:
        return scene in self.visibility and self.visibility[scene]["fraction"] >= LEAST_FRACTION

    def check(self, heart_rate: int, seconds: float) -> None:
        """Takes a reading that stands for so many seconds. It needs no daemon, so it also works while there is none."""
        self.message = f"Heart rate high: {heart_rate}" if heart_rate > HIGHEST_RATE else None
        if not self.message:
            self.is_acknowledged = False
            self.has_called = False
        is_unseen = self.message and not self.is_seen(MONITOR) and not self.is_seen(FRONT)
        self.unseen_seconds = self.unseen_seconds + seconds if is_unseen else 0
        if self.unseen_seconds >= CALL_AFTER_SECONDS and not self.has_called:
            self.has_called = True
            call_nurse(f"{self.message}, and the screen does not show it ({self.reason()})")

    def reason(self) -> str:
        return str(self.visibility[MONITOR]["reason"]) if MONITOR in self.visibility else "no daemon"

    def light_screen(self, client: Client) -> None:
        if self.message and self.reason() == "outputOff":
            output = client.call("output", power=True)
            if output.get("brightness") == 0:
                client.call("output", brightness=1)

    def ops(self, now: float) -> list[Json]:
        needs_attention = bool(self.message) and not self.is_acknowledged
        is_escalated = bool(self.message) and MONITOR in self.visibility and not self.is_seen(MONITOR)
        ops = [hide("acknowledge", not needs_attention), hide("banner", not is_escalated, FRONT)]
        if needs_attention:
            flash = {**FLASH, "duration": FLASH_SECONDS, "repeatCount": 2, "beginTime": now - now % FLASH_SECONDS}
            ops.append({"op": "animate", "id": "banner", "key": "flash", "animation": flash})
        return ops

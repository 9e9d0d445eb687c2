"""A simulated heat pump: its settings, the networks that its radio finds, and its event log."""

import random
from dataclasses import dataclass, field
from datetime import datetime, timedelta

ROOM_RANGE: tuple[float, float] = (16, 24)
TANK_RANGE: tuple[float, float] = (40, 65)
JOIN_SECONDS: float = 1.2
PASSWORD: str = "Warm-21!"


@dataclass(frozen=True)
class Network:
    name: str
    bars: int
    is_open: bool = False

    def accepts(self, password: str) -> bool:
        return self.is_open or password == PASSWORD


NETWORKS: list[Network] = [
    Network("Garden House", 3),
    Network("Workshop", 3),
    Network("Upstairs 5G", 2),
    Network("Guests", 2, is_open=True),
    Network("Café am Markt", 2),
    Network("Orchard Lane 12", 1),
    Network("Solar inverter", 1),
    Network("Library", 1, is_open=True),
]


@dataclass
class Settings:
    room: float = 21
    tank: float = 52
    theme: str = "light"
    network: Network = NETWORKS[0]
    switches: dict[str, bool] = field(default_factory=lambda: {"boost": False, "hygiene": True, "clock24": True})


@dataclass(frozen=True)
class Entry:
    time: datetime
    level: str
    title: str
    value: str


# How often each event happens, its level, its title, and the format and range of its value.
EVENTS: list[tuple[int, str, str, str, float, float]] = [
    (6, "info", "Compressor started", "{:.0f} Hz", 28, 74),
    (6, "info", "Compressor stopped", "after {:.0f} min", 12, 55),
    (5, "info", "Flow temperature adjusted", "{:.1f} °C", 29, 42),
    (4, "info", "Defrost finished", "{:.0f} min", 3, 9),
    (4, "info", "Tank heated", "{:.0f} °C", 48, 56),
    (3, "warning", "Water pressure is low", "{:.1f} bar", 0.7, 1),
    (2, "warning", "Immersion heater switched on", "{:.1f} kW", 2, 3),
    (1, "fault", "Flow sensor did not answer", "for {:.0f} s", 5, 40),
]


def read_log(count: int = 5000) -> list[Entry]:
    """The newest entry comes first."""
    chance = random.Random(4)
    time = datetime.now()
    entries: list[Entry] = []
    for _, level, title, form, least, most in chance.choices(EVENTS, [event[0] for event in EVENTS], k=count):
        time -= timedelta(minutes=chance.randint(5, 70))
        entries.append(Entry(time, level, title, form.format(chance.uniform(least, most))))
    return entries

"""A simulated patient, whose heart races for a part of every 40 seconds."""

import math
from dataclasses import dataclass

SAMPLE_RATE: int = 250
BATCH_SAMPLES: int = 25
BATCH_SECONDS: float = BATCH_SAMPLES / SAMPLE_RATE
CYCLE_SECONDS: int = 40
BREATH_RATE: int = 18

# Each bump has a time in seconds from the start of a beat, a width in seconds and a height.
R_WAVE_SECONDS: float = 0.16
ECG_BUMPS: list[tuple[float, float, float]] = [
    (0.06, 0.018, 0.08),
    (0.138, 0.007, -0.08),
    (R_WAVE_SECONDS, 0.009, 0.72),
    (0.184, 0.008, -0.18),
    (0.35, 0.034, 0.18),
]
PLETH_BUMPS: list[tuple[float, float, float]] = [(0.36, 0.065, 0.62), (0.56, 0.11, 0.32)]


@dataclass(frozen=True)
class Batch:
    """What the sensors deliver at a time. Samples run from 0 to 1, and `beats` are seconds into the batch."""

    number: int
    samples: dict[str, list[float]]
    beats: list[float]
    heart_rate: int
    saturation: int
    breath_rate: int = BREATH_RATE
    pressure: tuple[int, int] = (118, 76)
    temperature: float = 36.8

    @property
    def second(self) -> int:
        """The numbers change only with this, so that they can be read."""
        return self.number * BATCH_SAMPLES // SAMPLE_RATE


def heart_rate(seconds: float) -> float:
    phase = seconds % CYCLE_SECONDS
    racing = max(0, min(1, (phase - 10) / 6, (34 - phase) / 6))
    return 72 + 62 * racing + 1.5 * math.sin(seconds)


def bumps(shape: list[tuple[float, float, float]], ages: list[float]) -> float:
    return sum(height * math.exp(-(((age - at) / width) ** 2) / 2) for age in ages for at, width, height in shape)


class Patient:
    def __init__(self, start: float = 0) -> None:
        """`start` is how many seconds of the cycle to skip."""
        self.start: float = start
        self.next_number: int = 0
        self.last_beats: list[float] = [start - 60 / heart_rate(start), start]

    def read(self) -> Batch:
        number = self.next_number
        self.next_number += 1
        begin = self.start + number * BATCH_SECONDS
        samples: dict[str, list[float]] = {"ecg": [], "pleth": [], "resp": []}
        beats: list[float] = []
        for index in range(BATCH_SAMPLES):
            now = begin + index / SAMPLE_RATE
            if now - self.last_beats[-1] >= 60 / heart_rate(now):
                self.last_beats = [self.last_beats[-1], now]
                beats.append(now - begin + R_WAVE_SECONDS)
            ages = [now - beat for beat in self.last_beats]
            breath = math.sin(math.pi * now * BREATH_RATE / 60) ** 2
            samples["ecg"].append(0.22 + 0.03 * breath + bumps(ECG_BUMPS, ages))
            samples["pleth"].append(0.1 + 0.05 * breath + bumps(PLETH_BUMPS, ages))
            samples["resp"].append(0.12 + 0.76 * breath**1.4)
        rate = heart_rate(self.start + number * BATCH_SAMPLES // SAMPLE_RATE)
        return Batch(number, samples, beats, round(rate), saturation=round(101 - rate / 22))

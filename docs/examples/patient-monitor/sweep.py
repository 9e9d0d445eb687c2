"""Draws batches of samples as a trace that sweeps smoothly from left to right.

Each batch goes into a narrow strip, which the daemon uncovers during the time that the batch stands for.
"""

from lamina import Json
from vital_signs import BATCH_SAMPLES, BATCH_SECONDS, Batch

# These are sizes in monitor.json.
STRIPS: int = 40
STRIP_WIDTH: int = 15
TRACE_HEIGHT: int = 128

# A sample is shown this long after it was measured. A batch can be late by what exceeds its own length.
DELAY_SECONDS: float = 0.3
# A strip has faded out before the batch that replaces it arrives.
LIFE_SECONDS: float = STRIPS * BATCH_SECONDS - DELAY_SECONDS
FADE_SECONDS: float = 0.3
# The line starts this many samples to the left of its strip, so that it joins the one before.
OVERLAP: int = 4

UNCOVER: Json = {"keyPath": "bounds.size.width", "from": 0, "to": STRIP_WIDTH, "duration": BATCH_SECONDS}
SHOW: Json = {"type": "keyframe", "keyPath": "opacity", "values": [1, 1, 0]}
BEAT: Json = {"keyPath": "opacity", "from": 1, "duration": 0.25, "timingFunction": "easeIn"}


def path(samples: list[float]) -> str:
    """The line reaches beyond both sides of its strip, which clips it."""
    step = STRIP_WIDTH / BATCH_SAMPLES
    points = (f"{(index - OVERLAP + 0.5) * step:.1f} {(1 - y) * TRACE_HEIGHT:.1f}" for index, y in enumerate(samples))
    return "M" + " ".join(points)


class Sweep:
    def __init__(self) -> None:
        self.tails: dict[str, list[float]] = {}

    def draw(self, batch: Batch, measured: float) -> list[Json]:
        """`measured` is the time of the batch's first sample on the daemon's clock."""
        strip = f"strips/{batch.number % STRIPS}"
        begin = measured + DELAY_SECONDS
        ops: list[Json] = []
        for channel, new in batch.samples.items():
            samples = self.tails.get(channel, new[:1] * 2 * OVERLAP) + new
            self.tails[channel] = samples[-2 * OVERLAP :]
            ops.append({"op": "set", "id": f"{strip}/{channel}", "values": {"path": path(samples)}})

        # A strip is transparent in the model, so it goes away by itself and never shows an earlier sweep.
        show = {**SHOW, "keyTimes": [0, 1 - FADE_SECONDS / LIFE_SECONDS, 1], "duration": LIFE_SECONDS}
        ops.append({"op": "animate", "id": strip, "key": "show", "animation": {**show, "beginTime": begin}})
        ops.append({"op": "animate", "id": strip, "key": "uncover", "animation": {**UNCOVER, "beginTime": begin}})
        for beat in batch.beats:
            ops.append({"op": "animate", "id": "heart", "animation": {**BEAT, "beginTime": begin + beat}})
        return ops

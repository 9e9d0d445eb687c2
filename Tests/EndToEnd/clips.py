"""Makes video clips whose frames show their numbers, and finds a daemon's player."""

from __future__ import annotations

import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from harness import Client, Daemon, Json, eventually
from PIL import Image, ImageDraw

WIDTH, HEIGHT = 320, 180
SIZE = f"{WIDTH}x{HEIGHT}"
BITS = 10
# The lower half of a numbered frame, by which it is told from an empty screen.
GROUND = (40, 160, 220)
BT709 = ["-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709", "-color_primaries", "bt709"]
BT709 += ["-color_trc", "bt709"]


def ffmpeg(*words: str | Path, data: bytes = b"") -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *words], input=data, check=True)


def encode(path: Path, frames: Sequence[Image.Image], *options: str, rate: int = 10) -> Path:
    """The format follows from the name, and is 4:2:0 unless the options say otherwise."""
    layout = "rgba" if frames[0].mode == "RGBA" else "rgb24"
    source = ["-f", "rawvideo", "-pix_fmt", layout, "-s", "{}x{}".format(*frames[0].size), "-r", str(rate), "-i", "-"]
    pixel_format = [] if "-pix_fmt" in options else ["-pix_fmt", "yuv420p"]
    ffmpeg(*source, *options, *pixel_format, path, data=b"".join(frame.tobytes() for frame in frames))
    return path


def flat(color: Sequence[int], size: tuple[int, int] = (WIDTH, HEIGHT)) -> Image.Image:
    return Image.new("RGBA" if len(color) == 4 else "RGB", size, tuple(color))


def numbered_frame(number: int) -> Image.Image:
    frame = flat(GROUND)
    for bit in range(BITS):
        bar = (bit * WIDTH // BITS, 0, (bit + 1) * WIDTH // BITS, HEIGHT // 2)
        ImageDraw.Draw(frame).rectangle(bar, "white" if number >> bit & 1 else "black")
    return frame


def numbered(path: Path, numbers: Iterable[int], *options: str, rate: int = 10) -> Path:
    return encode(path, [numbered_frame(number) for number in numbers], *options, rate=rate)


def number_in(picture: Image.Image) -> int | None:
    """The number of the frame that fills the picture, or None if it shows no frame."""
    ground = picture.getpixel((picture.width // 2, picture.height * 3 // 4))
    if max(abs(got - want) for got, want in zip(ground, GROUND, strict=True)) > 30:
        return None
    bars = [picture.getpixel(((2 * bit + 1) * picture.width // (2 * BITS), picture.height // 4)) for bit in range(BITS)]
    return sum(1 << bit for bit, bar in enumerate(bars) if bar[1] > 128)


def shown_number(client: Client) -> int | None:
    return number_in(client.picture())


def video(source: Json, **more: Json) -> Json:
    return {"id": "v", "type": "video", "frame": [0, 0, WIDTH, HEIGHT], "source": source, **more}


def states(client: Client) -> list[str]:
    """Takes the `media` events that have been sent so far."""
    client.call("info")
    return [event["state"] for event in client.events("media")]


def await_state(client: Client, state: str) -> Json:
    """Takes `media` events up to the first of that state, and returns that one."""

    def find() -> Json:
        client.call("info")
        while client.received:
            if (event := client.received.pop(0)["params"]).get("state") == state:
                return event
        return None

    return eventually(find)


def players(daemon: Daemon) -> list[int]:
    """The ids of the daemon's child processes."""
    found = []
    for task in Path(f"/proc/{daemon.process.pid}/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):
            found += [int(word) for word in (task / "children").read_text().split()]
    return found

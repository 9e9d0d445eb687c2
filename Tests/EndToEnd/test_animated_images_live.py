"""Animated images on the real clock, where frames are decoded ahead and may be late."""

import time

import pytest
from harness import BLUE, GREEN, RED, Daemon, encoded, eventually
from image_files import Frame, animated_webp, flat_frames, gif
from PIL import Image

pytestmark = pytest.mark.usefixtures("renderer")

COLORS = [RED, GREEN, BLUE]
FILM = {"id": "film", "frame": [0, 0, 400, 300], "contents": "film"}


def frames_drawn(daemon):
    return daemon.call("stats")["frames"]


def render_wakeups(daemon):
    return sum(count for name, count in daemon.wakeups().items() if name.endswith("render"))


def falls_asleep(daemon):
    before = render_wakeups(daemon)
    time.sleep(0.4)
    return before > 0 and render_wakeups(daemon) == before


@pytest.mark.parametrize("size", [(32, 32), (1000, 700)])
def test_every_frame_comes_and_none_is_blank(live, size):
    live.upload("film", animated_webp(size, flat_frames(COLORS, size, milliseconds=70)))
    live.add(FILM, animation=False)
    seen = []

    def has_looped():
        seen.append(live.picture().getpixel((200, 150)))
        assert seen[-1] in COLORS
        return len(set(seen)) == 3 and sum(a != b for a, b in zip(seen, seen[1:], strict=False)) > 8

    eventually(has_looped)


def test_only_a_change_of_frame_is_drawn(live):
    live.upload("film", gif((300, 300), flat_frames(COLORS * 4, (300, 300), milliseconds=200), plays=1))
    before = frames_drawn(live)
    live.add(FILM, animation=False)
    time.sleep(2.4)
    eventually(lambda: falls_asleep(live))
    assert live.picture().getpixel((200, 150)) == BLUE
    # On a busy machine a frame may be skipped, or be late and so be drawn twice.
    assert 2 <= frames_drawn(live) - before <= 2 * 12


@pytest.mark.parametrize(
    ("name", "away", "back"), [("hidden", True, False), ("opacity", 0, 1), ("position.x", 5000, 200), ("speed", 0, 1)]
)
def test_an_image_that_is_not_seen_to_move_wakes_nothing(live, name, away, back):
    live.upload("film", gif((64, 64), flat_frames(COLORS, milliseconds=50)))
    live.add({"id": "outer", "frame": [0, 0, 400, 300], "sublayers": [FILM]}, animation=False)
    live.set("outer", {name: away}, animation=False)
    eventually(lambda: falls_asleep(live))
    live.set("outer", {name: back}, animation=False)
    before = frames_drawn(live)
    eventually(lambda: frames_drawn(live) > before + 6)


def test_a_long_animation_holds_few_frames():
    size = (1000, 1000)
    dots = [Frame(Image.new("RGBA", (4, 4), RED), 4 * index, 0, milliseconds=20) for index in range(200)]
    with Daemon(clock="real", config="[limits]\nmemoryBytes = 64M") as daemon:
        daemon.upload("film", animated_webp(size, flat_frames([BLUE], size, 20) + dots, plays=1))
        daemon.add({**FILM, "contentsGravity": "topRight", "frame": [0, 0, 600, 300]}, animation=False)
        used = []

        def has_ended():
            used.append(daemon.call("stats")["memoryBytes"])
            return daemon.picture().getpixel((398, 1)) == RED

        eventually(has_ended, pause=0.1)
        assert max(used) < 48 << 20


def test_an_animation_too_large_to_play_shows_its_first_frame():
    size = (2000, 1500)
    with Daemon(config="[limits]\nmemoryBytes = 64M") as daemon:
        result = daemon.call("asset", name="film", data=encoded(animated_webp(size, flat_frames(COLORS, size))))
        assert "only its first frame" in result["warnings"][0] and "memoryBytes" in result["warnings"][0]
        daemon.add(FILM)
        daemon.advance(0.7)
        assert daemon.picture().getpixel((200, 150)) == RED

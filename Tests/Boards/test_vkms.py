"""The service on a display with real vblank, held against the kernel's own trace of vblanks and page flips."""

import json
import re
import statistics
from dataclasses import dataclass
from itertools import pairwise

import pytest
from checks import drawing_with, headless, scanned_out_crc, vkms_crc
from harness import Json, box

GPU = "vkms"
CONFIG = "[output Virtual-1]\nmode = 640x480\n"
SCENE = {"backgroundColor": "#14304f", "sublayers": [box("box", (20, 200, 24, 24), "#2ec4b6")]}
SECONDS, STALLS = 6, 4


@dataclass
class Flip:
    frame: Json
    # The number and the time of the vblank at which the kernel showed it.
    vblank: int
    time: float


@dataclass
class Recording:
    flips: list[Flip]
    period: float
    # The kernel's time at which the daemon's was 0.
    origin: float


@pytest.fixture(scope="module", params=["cpu", "gles"])
def renderer(request, machine):
    with drawing_with(machine, request.param):
        machine.lamina.commit({"op": "apply", "layer": SCENE}, animation=False, wait="presented")
        yield request.param


@pytest.fixture(scope="module")
def recording(machine, renderer):
    command = f"python3 /media/payload/trace_frames.py {machine.service('MainPID')} {SECONDS} {STALLS}"
    result = json.loads(machine.run(command))
    (machine.folder / f"{renderer}.json").write_text(json.dumps(result))
    vblanks = re.findall(r"drm_vblank_event: crtc=0, seq=(\d+), time=(\d+)", result["trace"])
    times = {int(number): int(nanoseconds) / 1e9 for number, nanoseconds in vblanks}
    shown = [int(number) for number in re.findall(r"drm_vblank_event_delivered: .*seq=(\d+)", result["trace"])]
    assert len(shown) == len(result["frames"]), "each page flip is one frame in the log"
    # The first frames follow a rest, and the last ends the animation.
    flips = [Flip(frame, number, times[number]) for frame, number in zip(result["frames"], shown, strict=True)][3:-1]
    period = (flips[-1].time - flips[0].time) / (flips[-1].vblank - flips[0].vblank)
    before, own, after = min(result["clocks"], key=lambda reading: reading[2] - reading[0])
    return Recording(flips, period, origin=(before + after) / 2 - own)


def test_the_reported_rate_is_the_kernels(machine, recording):
    [output] = machine.lamina.call("info")["outputs"]
    assert output["refresh"] == pytest.approx(1 / recording.period, abs=0.005)


def test_an_animation_has_one_frame_for_each_vblank(recording, renderer):
    steps = [flip.vblank - previous.vblank for previous, flip in pairwise(recording.flips)]
    print(f"{renderer}: {len(steps)} flips, {steps.count(1)} of them at the very next vblank, with {STALLS} stalls")
    assert min(steps) == statistics.median(steps) == 1


def test_a_frame_counts_as_missed_if_the_kernel_repeated_the_one_before(recording, renderer):
    late = {flip.frame["frame"] for previous, flip in pairwise(recording.flips) if flip.vblank > previous.vblank + 1}
    missed = {flip.frame["frame"] for flip in recording.flips[1:] if flip.frame["missed"]}
    print(f"{renderer}: the kernel showed {len(late)} frames late; the daemon counted {len(missed)}")
    assert len(late) >= STALLS
    assert missed == late


def test_a_frame_is_sampled_for_the_time_of_its_vblank(recording, renderer):
    offsets = [flip.time - flip.frame["time"] for flip in recording.flips if not flip.frame["missed"]]
    usual = statistics.median(offsets)
    errors = sorted(abs(offset - usual) for offset in offsets)
    print(f"{renderer}: sample times are off by {statistics.median(errors):.6f} s, and {errors[-1]:.6f} s at most")
    # The two clocks can only be compared coarsely, but that shows whether it is the right vblank.
    assert usual == pytest.approx(recording.origin, abs=recording.period / 4)
    assert errors[len(errors) * 9 // 10] < 1e-4


def test_the_card_scans_out_the_right_pixels(machine, renderer):
    assert scanned_out_crc(machine) == vkms_crc(headless(SCENE, "640x480"))

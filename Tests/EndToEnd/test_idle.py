"""What the daemon must not do: wake for a still scene, or allocate for a steady frame. Counted, never timed."""

import struct
import subprocess
import time
from collections import Counter
from pathlib import Path

import pytest
from harness import LAMINAD, Daemon, Json, box, eventually
from PIL import Image

# A sanitizer has a thread and an allocator of its own.
pytestmark = [pytest.mark.unsanitized, pytest.mark.usefixtures("renderer")]

# Every animation repeats within this many frames, so that one cycle brings each buffer to its full size.
CYCLE = 30
STACKS, DEPTH = 64, 12


def looping(key_path: str, **fields: Json) -> Json:
    return {
        key_path: {"keyPath": key_path, "duration": 0.25, "autoreverses": True, "repeatCount": "infinite", **fields}
    }


def moving(name: str = "moving", color: Json = "red", **more: Json) -> Json:
    return box(name, [20, 20, 60, 40], color, **{"animations": looping("position.x", by=60), **more})


PAIR = [box("back", [0, 0, 40, 30], "blue"), box("front", [30, 20, 40, 30], "lime")]
TEXT = {"type": "text", "string": "Steady", "foregroundColor": "white"}
TRIANGLE, BLOB = "M0 0L50 10L20 40Z", "M5 20C5 -20 90 0 70 30S5 70 5 20Z"
OUTLINE = {"type": "shape", "path": BLOB, "fillColor": "transparent", "strokeColor": "white"}
BOUNCING = {
    "fall": {"type": "gravity", "items": ["back", "front"]},
    "hit": {"type": "collision", "items": ["back", "front"], "referenceBounds": True},
    "lively": {"type": "item", "items": ["back", "front"], "elasticity": 1},
}
FOLLOWING = {"id": "moving", "keyPath": "variables.v", "input": [0, 1]}
SCENES = {
    "boxes": [moving(cornerRadius=8, borderWidth=2), box("fading", animations=looping("opacity", to=0.2))],
    "springs": [moving(animations=looping("position.y", type="spring", bounce=0.4, duration=0.1, by=40))],
    "keyframes": [
        moving(animations=looping("position", type="keyframe", path="M20 20C90 0 140 90 40 90", rotationMode="auto")),
        box("tinted", animations=looping("backgroundColor", type="keyframe", values=["red", "blue", "lime"])),
    ],
    "matrices": [moving(animations=looping("transform", to="translate(30px, 10px) rotate(70deg) scale(0.6)"))],
    "text": [moving(**TEXT), moving("field", **TEXT, editable=True)],
    "shapes": [moving(type="shape", path=TRIANGLE, strokeColor="white")],
    "paths": [
        moving(type="shape", strokeColor="white", animations=looping("path", **{"from": TRIANGLE}, to=BLOB)),
        moving("shadow", shadowOpacity=1, animations=looping("shadowPath", **{"from": TRIANGLE}, to=BLOB)),
    ],
    "strokes": [
        moving(name, **OUTLINE, lineDashPattern=dashes, animations=looping(name, **{"from": 0.2}, to=end))
        for name, end, dashes in [("strokeEnd", 1, []), ("lineWidth", 9, []), ("lineDashPhase", 8, [5, 3])]
    ],
    "images": [moving(contents="picture")],
    "gradients": [moving(type="gradient", colors=["red", "white", "blue"])],
    "shadows": [moving(shadowOpacity=1, shadowColor="white"), moving("text", None, **TEXT, shadowOpacity=1)],
    "groups": [box("group", [0, 0, 160, 120], "gray", opacity=0.5, sublayers=[moving(sublayers=PAIR)])],
    "masks": [
        box("masked", [0, 0, 160, 60], mask=moving("mask", cornerRadius=20)),
        box("clip", [0, 60, 100, 60], "gray", masksToBounds=True, cornerRadius=20, sublayers=[moving()]),
    ],
    "filters": [
        moving(contents="picture", animations=looping("filter", to="sepia(1) hue-rotate(90deg)")),
        moving("pane", backdropFilter="invert(1)", maskMode="invertedLuminance", mask=box("hole")),
    ],
    "blur": [moving(blurRadius=4), box("glass", [40, 0, 80, 80], "#fff4", backdropBlurRadius=6)],
    "3d": [
        moving(
            color=None,
            type="transform",
            sublayers=[PAIR[0], {**PAIR[1], "transform": "rotateY(60deg)"}],
            sublayerTransform="perspective(300px)",
            animations=looping("transform.rotation.y", to=1),
        )
    ],
    "replicators": [
        {
            "type": "replicator",
            "instanceCount": 5,
            "instanceDelay": 0.03,
            "instanceTransform": "translateY(12px)",
            "sublayers": [moving()],
        }
    ],
    "particles": [
        {
            "type": "emitter",
            "frame": [0, 0, 160, 120],
            "emitterPosition": [80, 60],
            "emitterCells": [{"birthRate": 300, "lifetime": 0.3, "velocity": 90, "emissionRange": "1turn"}],
        }
    ],
    "bindings": [
        moving(variables={"v": 0}, animations={**looping("position.x", by=60), **looping("variables.v", to=1)}),
        box("plain", bind={"position.y": {"id": "moving", "keyPath": "position.x"}}),
        box("mixed", bind={"backgroundColor": {**FOLLOWING, "output": ["red", "blue"]}}),
    ],
    "dynamics": [{"frame": [0, 0, 160, 120], "sublayers": PAIR, "behaviors": BOUNCING}],
}


class CountingDaemon(Daemon):
    """A daemon with allocation_counter.c preloaded, which shows a scene."""

    def __init__(self, counter: Path, folder: Path, clock: str, layers: list[Json]) -> None:
        self.record, self.clock = folder / "allocations", clock
        super().__init__(
            size="160x120", clock=clock, env={"LD_PRELOAD": str(counter), "ALLOCATION_RECORD": str(self.record)}
        )
        self.upload("picture", Image.radial_gradient("L"))
        self.add(*layers)

    def allocations(self) -> int:
        return struct.unpack_from("Q", self.record.read_bytes())[0]

    def allocations_in(self, frames: int) -> int:
        """On the manual clock, this includes what one `advance` request costs."""
        self.call("subscribe", events=["frame"])
        self.received.clear()
        before = self.allocations()
        if self.clock == "manual":
            self.call("advance", frames=frames)
            drawn = self.events("frame")
        else:
            drawn = [self.read()["params"] for _ in range(frames)]
        assert sum(frame["drawCalls"] > 0 for frame in drawn) > frames / 2, "the scene does not move"
        return self.allocations() - before

    def latest_stacks(self, count: int) -> str:
        total = self.allocations()
        stacks = list(struct.iter_unpack(f"{DEPTH}Q", self.record.read_bytes()[8:]))
        latest = Counter(stacks[index % STACKS] for index in range(total - min(count, STACKS), total))
        text = ""
        for stack, times in latest.most_common(4):
            command = ["addr2line", "-fips", "-e", LAMINAD, *(hex(address) for address in stack if address)]
            text += f"\n{times} times:\n{subprocess.check_output(command, text=True)}"
        return text


@pytest.fixture(scope="module")
def counter(tmp_path_factory: pytest.TempPathFactory) -> Path:
    library = tmp_path_factory.mktemp("counter") / "counter.so"
    source = Path(__file__).with_name("allocation_counter.c")
    subprocess.run(["cc", "-O1", "-Wall", "-Werror", "-shared", "-fPIC", source, "-o", library], check=True)
    return library


def test_the_counter_sees_the_allocations_of_new_layers(counter: Path, tmp_path: Path) -> None:
    with CountingDaemon(counter, tmp_path, "manual", SCENES["boxes"]) as daemon:
        daemon.allocations_in(CYCLE)
        before = daemon.allocations()
        daemon.add(*(moving(f"new{index}") for index in range(200)))
        daemon.advance(0.1)
        assert daemon.allocations() - before >= 200, "is the Swift runtime linked statically?"


@pytest.mark.parametrize("clock", ["manual", "real"])
@pytest.mark.parametrize("scene", SCENES)
def test_a_steady_frame_allocates_nothing(counter: Path, tmp_path: Path, scene: str, clock: str) -> None:
    with CountingDaemon(counter, tmp_path, clock, SCENES[scene]) as daemon:
        daemon.allocations_in(CYCLE)
        # A buffer may still grow once, as when a busy machine lets reports pile up. What recurs spoils every try.
        for _ in range(4):
            of_the_request = daemon.allocations_in(3) if clock == "manual" else 0
            extra = daemon.allocations_in(CYCLE + 3) - of_the_request
            if extra <= 0:
                return
        pytest.fail(
            f"{extra} allocations in {CYCLE} frames; `swift demangle` reads these:{daemon.latest_stacks(extra)}"
        )


def test_frames_reach_the_log_in_batches() -> None:
    frames = 600
    with Daemon("--log-frames", "all", size="160x120") as daemon:
        daemon.add(moving())
        main_thread = f"{daemon.process.pid} laminad"
        before = daemon.wakeups()[main_thread]
        daemon.call("advance", frames=frames)
        assert daemon.wakeups()[main_thread] - before < frames / 3
        eventually(lambda: len(daemon.log("frame")) >= frames)
        assert [record["frame"] for record in daemon.log("frame")] == list(range(1, frames + 1))


def stays_asleep(daemon: Daemon, seconds: float) -> bool:
    before = daemon.wakeups()
    time.sleep(seconds)
    return daemon.wakeups() == before


def test_a_still_scene_draws_nothing_and_wakes_no_thread() -> None:
    with Daemon("--log-frames", "off", clock="real") as daemon:
        daemon.add(moving(**TEXT, shadowOpacity=1, sublayers=PAIR))
        eventually(lambda: not stays_asleep(daemon, 0.1))
        daemon.commit({"op": "stop", "id": "moving"}, wait="presented")
        daemon.set("moving", {"opacity": 0.5}, wait="completed")
        eventually(lambda: stays_asleep(daemon, 0.5))
        frames = daemon.call("stats")["frames"]
        eventually(lambda: stays_asleep(daemon, 3))
        assert daemon.call("stats")["frames"] == frames > 0

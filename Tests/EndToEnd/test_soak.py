"""Memory and descriptors stay flat under a long load. LAMINA_SOAK=1 runs the full length."""

import contextlib
import itertools
import json
import os
import statistics
import subprocess
from pathlib import Path

import pytest
from harness import Daemon, box, encoded, eventually
from PIL import Image

COMMITS, IMAGES = (1_000_000, 10_000) if os.environ.get("LAMINA_SOAK") else (30_000, 100)
ROUNDS = 10
# The smallest allocation takes 32 bytes, so a leak of one object in each commit fails the test.
MOST_BYTES_PER_COMMIT = 20


def varied_ops(number):
    """Every number gives a new id, key, text or scene name, so that whatever keeps one for ever shows."""
    name, kind = f"n{number // 10}", number % 10
    fade = {"keyPath": "opacity", "to": 0, "duration": 0.02}
    match kind:
        case 0:
            return [{"op": "add", "layer": box(name, cornerRadius=number % 9, actions={"onOrderOut": fade})}]
        case 1:
            return [{"op": "animate", "id": name, "key": name, "animation": fade}]
        case 2 if number % 100 == 2:
            return [{"op": "set", "id": "label", "values": {"string": name}}]
        case 3:
            return [{"op": "add", "scene": name, "layer": box("a")}]
        case 8:
            return [{"op": "remove", "scene": name, "id": "root"}]
        case 9:
            return [{"op": "remove", "id": name}]
    return [{"op": "set", "id": "needle", "values": {"transform.rotation.z": number / 100}}]


def show_image(client, number):
    picture = Image.new("RGB", (100 + number % 150, 120), (number % 256, number // 256, 0))
    client.call("asset", name=f"image{number}", data=encoded(picture))
    client.set("photo", {"contents": f"image{number}"}, animation={"duration": 0.02})
    client.call("asset", name=f"image{number}", data=None)


def load(daemon, round_number):
    """One round of commits and images, on a connection of its own."""
    client = daemon.connect()
    commits, images = COMMITS // ROUNDS, IMAGES // ROUNDS
    for index in range(images):
        number = round_number * images + index
        show_image(client, number)
        first = number * (commits // images)
        requests = [
            {"method": "commit", "params": {"name": f"c{n}", "ops": varied_ops(n)}}
            for n in range(first, first + commits // images)
        ]
        client.send_line("\n".join(map(json.dumps, requests)).encode())
    client.commit(wait="presented")
    client.close()


def warm_up(daemon):
    """Gets past the allocations that happen only once: compiling the shaders, and filling the caches."""
    for number in range(150):
        show_image(daemon, IMAGES + number)
        daemon.set("label", {"string": f"u{100 + number}"}, wait="presented")

    def has_compiled_shaders():
        daemon.set("needle", {"hidden": not daemon.model("needle", "hidden")}, animation=False, wait="presented")
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            return not any(thread.endswith(" shaders") for thread in daemon.wakeups())

    eventually(has_compiled_shaders)
    daemon.set("needle", {"hidden": False})


def settle(daemon):
    """Brings the daemon into the same state before each reading, however far its frames had fallen behind."""
    eventually(lambda: daemon.call("stats")["animations"] == 0)
    # These push the round's labels out of the cache of layouts, together with any pixels that no frame took.
    for number in range(300):
        daemon.call("measure", string=f"m{number}")


def growth_per_round(readings):
    """The median slope between all pairs of readings, which one buffer that grows once does not disturb."""
    pairs = itertools.combinations(enumerate(readings), 2)
    return statistics.median((late - early) / (end - start) for (start, early), (end, late) in pairs)


class HeapGauge:
    """Reads how many bytes a daemon that was started with `environment` has allocated."""

    def __init__(self, folder):
        self.fifo, library = folder / "heap", folder / "gauge.so"
        source = Path(__file__).with_name("heap_gauge.c")
        subprocess.run(["cc", "-O1", "-Wall", "-Werror", "-shared", "-fPIC", source, "-o", library], check=True)
        os.mkfifo(self.fifo)
        self.environment = {"LD_PRELOAD": str(library), "HEAP_GAUGE": str(self.fifo)}

    def read(self):
        with self.fifo.open() as fifo:
            line = fifo.readline()
        # It is empty if the gauge was still closing the FIFO after the last reading.
        return int(line) if line else self.read()


@pytest.mark.unsanitized
def test_memory_and_descriptors_stay_flat(tmp_path, tmp_path_factory):
    config = "[limits]\ntextureBytes = 16M"
    gauge = HeapGauge(tmp_path_factory.mktemp("gauge"))
    with Daemon("--state", tmp_path, clock="real", config=config, env=gauge.environment) as daemon:
        label = {"id": "label", "type": "text", "position": [200, 40]}
        daemon.add(box("needle", [150, 150, 100, 4]), label, {"id": "photo", "frame": [0, 180, 160, 120]})
        warm_up(daemon)
        memory, descriptors, heap = [], [], []
        for round_number in range(ROUNDS):
            load(daemon, round_number)
            daemon.commit(wait="presented")
            memory.append(daemon.status("VmRSS") / 1024)
            descriptors.append(len(os.listdir(f"/proc/{daemon.process.pid}/fd")))
            settle(daemon)
            heap.append(min(gauge.read() for _ in range(5)))
            print(
                f"{(round_number + 1) * COMMITS // ROUNDS} commits: {memory[-1]:.1f} MiB resident,",
                f"{heap[-1] // 1024} KiB allocated, {descriptors[-1]} descriptors",
            )
        assert daemon.log("refused") == []
        # Caches fill during the first half. The state is being written at times, which takes a descriptor.
        assert min(memory[-2:]) - max(memory[:5]) < 8
        assert growth_per_round(heap[2:]) / (COMMITS // ROUNDS) < MOST_BYTES_PER_COMMIT, heap
        assert min(descriptors[-3:]) <= descriptors[1]
        assert len(list(tmp_path.glob("*.asset"))) < IMAGES / 2

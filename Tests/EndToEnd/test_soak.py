"""Memory and descriptors stay flat under a long load. LAMINA_SOAK=1 runs the full length."""

import json
import os

import pytest
from harness import Daemon, box, encoded
from PIL import Image

COMMITS, IMAGES = (1_000_000, 10_000) if os.environ.get("LAMINA_SOAK") else (10_000, 100)
ROUNDS = 10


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


def load(daemon, round_number):
    """One round of commits and images, on a connection of its own."""
    client = daemon.connect()
    commits, images = COMMITS // ROUNDS, IMAGES // ROUNDS
    for index in range(images):
        number = round_number * images + index
        picture = Image.new("RGB", (100 + number % 150, 120), (number % 256, number // 256, 0))
        client.call("asset", name=f"image{number}", data=encoded(picture))
        client.set("photo", {"contents": f"image{number}"}, animation={"duration": 0.02})
        client.call("asset", name=f"image{number}", data=None)
        first = number * (commits // images)
        requests = [
            {"method": "commit", "params": {"name": f"c{n}", "ops": varied_ops(n)}}
            for n in range(first, first + commits // images)
        ]
        client.send_line("\n".join(map(json.dumps, requests)).encode())
    client.commit(wait="presented")
    client.close()


@pytest.mark.unsanitized
def test_memory_and_descriptors_stay_flat(tmp_path):
    config = "[limits]\ntextureBytes = 16M"
    with Daemon("--state", tmp_path, clock="real", config=config) as daemon:
        label = {"id": "label", "type": "text", "position": [200, 40]}
        daemon.add(box("needle", [150, 150, 100, 4]), label, {"id": "photo", "frame": [0, 180, 160, 120]})
        memory, descriptors = [], []
        for round_number in range(ROUNDS):
            load(daemon, round_number)
            daemon.commit(wait="presented")
            memory.append(daemon.status("VmRSS") / 1024)
            descriptors.append(len(os.listdir(f"/proc/{daemon.process.pid}/fd")))
            print(
                f"{(round_number + 1) * COMMITS // ROUNDS} commits: {memory[-1]:.1f} MiB, {descriptors[-1]} descriptors"
            )
        assert daemon.log("refused") == []
        # Caches fill during the first half. The state is being written at times, which takes a descriptor.
        assert min(memory[-2:]) - max(memory[:5]) < 8
        assert min(descriptors[-3:]) <= descriptors[1]
        assert len(list(tmp_path.glob("*.asset"))) < IMAGES / 2

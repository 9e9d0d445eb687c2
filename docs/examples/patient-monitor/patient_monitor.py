#!/usr/bin/env python3
"""The panel of a patient monitor, with simulated data. This is no medical device."""

import argparse
import contextlib
import json
import sys
import time
from collections import deque
from pathlib import Path

from heart_alarm import Alarm
from lamina import Client, Json, Refused
from monitor_readings import FRONT, MONITOR, expiry, hide, readings
from sweep import STRIPS, Sweep
from vital_signs import BATCH_SECONDS, Batch, Patient

FOLDER: Path = Path(__file__).parent
CLIP: str = "monitor-camera.mp4"


def build(client: Client) -> None:
    """Shows the panel as it is without data."""
    files = {MONITOR: "monitor.json", FRONT: "front-alarm.json"}
    client.commit(
        *(
            {"op": "apply", "scene": scene, "layer": json.loads((FOLDER / file).read_bytes())}
            for scene, file in files.items()
        ),
        {"op": "set", "id": "strips", "values": {"items": [{}] * STRIPS}},
        animation=False,
    )


def start_camera(client: Client, url: str | None) -> None:
    client.set("cameraTitle", {"string": "Camera" if url else "Camera · recorded"})
    try:
        if not url:
            client.upload(CLIP, FOLDER / CLIP)
        client.set("camera", {"source": url or CLIP})
    except Refused as refusal:
        # The readings matter more than the picture.
        print(f"no camera: {refusal}", file=sys.stderr)


def react(client: Client, alarm: Alarm, name: str, event: Json) -> None:
    if event["scene"] not in (MONITOR, FRONT):
        return
    match name, event:
        case "visibility", {"id": "banner"}:
            alarm.visibility[event["scene"]] = event
        case "gesture", {"id": "acknowledge"}:
            alarm.is_acknowledged = True
        case "media", {"state": "ready" | "stalled" | "failed" | "ended" as state}:
            # A frozen picture would look like a patient who lies still.
            client.commit(hide("noPicture", state == "ready"), animation=False)


def serve(client: Client, patient: Patient, alarm: Alarm, camera: str | None) -> None:
    # The time of batch 0 on the daemon's clock, which starts again when the daemon does.
    origin = client.call("info")["time"] - patient.next_number * BATCH_SECONDS
    client.call("subscribe", scene="*", events=["visibility", "gesture", "media"])
    build(client)
    start_camera(client, camera)
    for scene in (MONITOR, FRONT):
        alarm.visibility[scene] = client.call("visibility", scene=scene, id="banner")

    sweep = Sweep()
    shown_second: int | None = None
    while True:
        now = client.call("info")["time"]
        # There is one batch, unless this program was held up.
        batches: deque[Batch] = deque(maxlen=STRIPS)
        while (wait := origin + (patient.next_number + 1) * BATCH_SECONDS - now) <= 0:
            batches.append(patient.read())
            alarm.check(batches[-1].heart_rate, BATCH_SECONDS)
        if batches:
            ops = [op for batch in batches for op in sweep.draw(batch, origin + batch.number * BATCH_SECONDS)]
            if shown_second != batches[-1].second:
                shown_second = batches[-1].second
                ops += [*readings(batches[-1], alarm.message), expiry()]
            client.commit(*ops, *alarm.ops(now), animation=False)
            alarm.light_screen(client)
        for name, event in client.events(seconds=wait):
            react(client, alarm, name, event)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--camera", metavar="URL", help="such as v4l2:/dev/video0 or rtsp://...; by default a clip")
    parser.add_argument("--start", metavar="SECONDS", type=int, default=0, help="16 starts with the alarm")
    options = parser.parse_args()
    patient = Patient(options.start)
    alarm = Alarm()
    complaint = ""
    while True:
        try:
            with Client(scene=MONITOR) as client:
                complaint = ""
                serve(client, patient, alarm, options.camera)
        except ConnectionError as error:
            if complaint != str(error):
                complaint = str(error)
                print(f"{complaint}; trying again", file=sys.stderr)
            # The patient is still watched while there is no screen.
            alarm.visibility.clear()
            alarm.check(patient.read().heart_rate, BATCH_SECONDS)
            time.sleep(BATCH_SECONDS)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        main()

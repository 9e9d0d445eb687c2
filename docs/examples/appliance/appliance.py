#!/usr/bin/env python3
"""The settings of a heat pump at 800x480, for a touch screen or a rotary encoder."""

import contextlib
import sys
import time

from appliance_controls import EVENTS, Controls
from lamina import Client

RETRY_SECONDS: float = 0.25


def serve(client: Client, controls: Controls) -> None:
    client.subscribe(*EVENTS)
    client.commit(*({**op, "animation": False} if op["op"] == "set" else op for op in controls.restore()))
    for name, event in client.events():
        if ops := controls.answer(client, name, event):
            client.commit(*ops)


def main() -> None:
    controls = Controls()
    complaint = ""
    while True:
        try:
            with Client(scene="appliance") as client:
                complaint = ""
                serve(client, controls)
        except ConnectionError as error:
            if complaint != str(error):
                complaint = str(error)
                print(f"{complaint}; trying again", file=sys.stderr)
            time.sleep(RETRY_SECONDS)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        main()

#!/usr/bin/env python3
"""The settings of a heat pump at 800x480, for a touch screen or a rotary encoder."""

import contextlib
import sys

from appliance_controls import EVENTS, Controls
from lamina import Client


def main() -> None:
    controls = Controls()

    def restore(client: Client) -> None:
        client.subscribe(*EVENTS)
        client.commit(*({**op, "animation": False} if op["op"] == "set" else op for op in controls.restore()))
        print("appliance: showing the settings", file=sys.stderr)

    print("appliance: waiting for the daemon", file=sys.stderr)
    with Client(scene="appliance", wait_for_daemon=True, reconnect=True, on_connect=restore) as client:
        for name, event in client.events():
            # If a commit is lost, `restore` shows its outcome.
            with contextlib.suppress(ConnectionError):
                if ops := controls.answer(client, name, event):
                    client.commit(*ops)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        main()

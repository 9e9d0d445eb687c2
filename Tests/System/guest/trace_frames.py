"""Animates a box, and prints as JSON the daemon's frames and the kernel's trace of vblanks and page flips.

The daemon is held still now and then, so that it must miss frames. Usage: PID SECONDS STALLS
"""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

TRACING = Path("/sys/kernel/tracing")
STALL_SECONDS = 0.1

process, seconds, stalls = int(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3])
connection = socket.socket(socket.AF_UNIX)
connection.connect("/run/lamina/lamina.sock")
messages = map(json.loads, connection.makefile())
frames = []


def call(method: str, **params: Any) -> Any:
    connection.sendall(json.dumps({"id": 1, "method": method, "params": params}).encode() + b"\n")
    while "method" in (message := next(messages)):
        frames.append(message["params"])
    return message["result"]


def read_both_clocks() -> list[float]:
    """The daemon's time, between two readings of the kernel's."""
    return [time.monotonic(), call("info")["time"], time.monotonic()]


if not os.path.ismount(TRACING):
    subprocess.run(["mount", "-t", "tracefs", "none", TRACING], check=True)
(TRACING / "trace").write_text("")
(TRACING / "events/drm/enable").write_text("1")
clocks = [read_both_clocks() for _ in range(20)]
call("subscribe", events=["frame"])

sweep = {"keyPath": "position.x", "by": 400, "duration": 1, "repeatCount": "infinite", "timingFunction": "linear"}
call("commit", ops=[{"op": "animate", "id": "box", "key": "sweep", "animation": sweep}], wait="presented")
for _ in range(stalls):
    time.sleep(seconds / stalls)
    os.kill(process, signal.SIGSTOP)
    time.sleep(STALL_SECONDS)
    os.kill(process, signal.SIGCONT)
time.sleep(0.2)
call("commit", ops=[{"op": "stop", "id": "box"}], wait="presented")
time.sleep(0.2)
call("info")

(TRACING / "events/drm/enable").write_text("0")
print(json.dumps({"frames": frames, "clocks": clocks, "trace": (TRACING / "trace").read_text()}))

"""How much a kill -9 loses, and how long the scene takes to come back."""

import tempfile
import time

from harness import Daemon, eventually
from measuring import Figures, Options, at_most, in_turns, now_ms, print_table
from scaling import still_layers

KILLS = 8
PROMISED_MS = 500


def kill_and_restart(count: int, seconds: float) -> Figures:
    """A layer's position counts the commits, so the restored one tells the last that was saved."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as state:
        with Daemon("--state", state, clock="real") as daemon:
            daemon.add({"id": "counter", "position": [-1, 0]}, *still_layers(count), wait="presented")
            accepted = [now_ms()]
            while accepted[-1] < accepted[0] + 1000 * seconds:
                daemon.set("counter", {"position.x": len(accepted)}, animation=False)
                accepted.append(now_ms())
                time.sleep(0.005)
            daemon.kill()
        killed = now_ms()
        with Daemon("--state", state, clock="real") as daemon:
            eventually(lambda: bool(daemon.call("stats")["frames"]))
            back = now_ms() - killed
            saved = max(round(daemon.model("counter", "position.x")), 0)
    return {"lost": accepted[-1] - accepted[saved], "back": back}


def measure_kills(count: int) -> Figures:
    # The kills fall on different moments between two saves.
    kills = [kill_and_restart(count, 1.5 + 0.045 * index) for index in range(KILLS)]
    return {name: max(kill[name] for kill in kills) for name in ("lost", "back")}


def run(options: Options) -> None:
    results = in_turns(options, [100, 10_000], measure_kills)
    print_table(
        f"The worst of {KILLS} kills during a stream of commits, with the state on tmpfs",
        ["layers", "commits lost, ms", "target", "until the first frame, ms"],
        [[count, kill["lost"], at_most(kill["lost"], PROMISED_MS), kill["back"]] for count, kill in results.items()],
    )

"""Starts a private Mosquitto on loopback, and bridges that join a test's daemons to it."""

from __future__ import annotations

import getpass
import itertools
import json
import shutil
import socket
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from harness import LAMINACTL, PATIENCE, Daemon, Json, eventually
from programs import Background, write_json

MOSQUITTO: str = shutil.which("mosquitto") or "/usr/sbin/mosquitto"
HOST: str = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((HOST, 0)) as server:
        return int(server.getsockname()[1])


class Broker(ExitStack):
    """The test talks to `port`, which is open to all. `guarded` configures a second listener, on `guarded_port`."""

    def __init__(self, folder: Path, guarded: str = "", persistent: bool = False, queue: int = 1000) -> None:
        super().__init__()
        self.folder = folder
        self.port, self.guarded_port = free_port(), free_port()
        self.config = folder / "mosquitto.conf"
        self.config.write_text(
            f"user {getpass.getuser()}\nper_listener_settings true\nset_tcp_nodelay true\n"
            + f"max_queued_messages {queue}\n"
            + (f"persistence true\npersistence_location {folder}/\n" if persistent else "")
            + f"listener {self.port} {HOST}\nallow_anonymous true\n"
            + (f"listener {self.guarded_port} {HOST}\n{guarded}\n" if guarded else "")
        )
        self.numbers = itertools.count()
        self.start()

    def start(self) -> None:
        self.server = self.enter_context(Background(None, MOSQUITTO, "-c", self.config))
        self.server.wait_for(" running")
        outgoing = ["status", "inventory", "reply", "error", "frames", "events/#"]
        filters = [word for name in outgoing for word in ("-t", f"lamina/devices/+/{name}")]
        self.observer = self.enter_context(Background(None, *self.command("mosquitto_sub"), "-v", *filters))
        self.publish("devices/observer/status", {})
        eventually(lambda: self.received("devices/observer/status"))

    def stop(self) -> None:
        self.observer.process.kill()
        self.server.process.terminate()
        self.server.finish()

    def command(self, program: str) -> list[str]:
        return [program, "-h", HOST, "-p", str(self.port), "-q", "1"]

    def publish(self, topic: str, payload: Json, retain: bool = True, client: str = "test") -> None:
        """Bytes are sent as they are, and anything else as JSON."""
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        words = [*self.command("mosquitto_pub"), "-i", client, "-t", f"lamina/{topic}", "-s" if data else "-n"]
        subprocess.run(words + ["-r"] * retain, input=data, check=True, timeout=PATIENCE)

    def clear(self, topic: str) -> None:
        self.publish(topic, b"")

    def received(self, topic: str) -> list[Json]:
        """The messages on one of a device's own topics, since the broker last started."""
        lines = (line.partition(" ") for line in self.observer.output.split("\n")[:-1])
        return [json.loads(payload) for name, _, payload in lines if name == f"lamina/{topic}"]


class Device(Background):
    """A running bridge."""

    def __init__(
        self, broker: Broker, daemon: Daemon, name: str = "one", groups: Sequence[str] = (), url: str = "", **more: Json
    ) -> None:
        self.broker, self.name = broker, name
        self.earlier_statuses = len(self.received("status"))
        settings = {"broker": url or f"mqtt://{HOST}:{broker.port}", "device": name, "groups": groups, **more}
        super().__init__(daemon, LAMINACTL, "bridge", "--config", write_json(broker.folder / f"{name}.json", settings))

    def received(self, topic: str) -> list[Json]:
        return self.broker.received(f"devices/{self.name}/{topic}")

    def latest(self, topic: str) -> Json:
        self.is_running()
        return (self.received(topic) or [{}])[-1]

    def wait_until_ready(self) -> None:
        """Returns when the bridge has caught up with the retained messages."""
        eventually(lambda: self.latest("status").get("daemon") and len(self.received("status")) > self.earlier_statuses)
        self.earlier_statuses = 0

    def send(self, method: str, /, **params: Json) -> int:
        number = next(self.broker.numbers)
        request = {"id": number, "method": method, "params": params}
        self.broker.publish(f"devices/{self.name}/request", request, retain=False)
        return number

    def reply(self, number: Json) -> Json:
        return eventually(lambda: [reply for reply in self.received("reply") if reply["id"] == number])[0]

    def call(self, method: str, /, **params: Json) -> Json:
        return self.reply(self.send(method, **params))

    def settle(self) -> None:
        """Returns when the bridge has handled all that has been published, and the test has seen its reports."""
        self.call("stats")

    def errors(self) -> list[tuple[str, str]]:
        """The topic and the reason of each report so far."""
        self.settle()
        return [(e["topic"].removeprefix("lamina/"), e["error"]["data"]["reason"]) for e in self.received("error")]

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()
        eventually(lambda: self.received("status")[-1:] == [{"online": False}])


def make_certificate(folder: Path, name: str, signer: str | None = None, address: str = HOST) -> None:
    """Writes NAME.pem and NAME.key. Without a signer it is an authority."""
    command = ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    command += ["-subj", f"/CN={name}", "-out", f"{name}.pem", "-keyout", f"{name}.key"]
    if signer:
        command += ["-CA", f"{signer}.pem", "-CAkey", f"{signer}.key", "-addext", f"subjectAltName=IP:{address}"]
        command += ["-addext", "basicConstraints=CA:FALSE"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)

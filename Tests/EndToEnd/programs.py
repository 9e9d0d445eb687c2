"""Runs laminactl and other clients against a test's daemon."""

from __future__ import annotations

import contextlib
import json
import os
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Self

from harness import BIN, LAMINACTL, PATIENCE, ROOT, Daemon, Json, eventually
from relay import Relay

EXAMPLES = ROOT / "docs/examples"


def environment(daemon: Daemon | Relay | None) -> dict[str, str]:
    """The socket is always named, so that no test can reach a daemon that is not its own."""
    return {
        **os.environ,
        "LAMINA_SOCKET": str(daemon.path) if daemon else "/nonexistent/lamina.sock",
        "PATH": f"{BIN}:{os.environ['PATH']}",
        "PYTHONPATH": str(EXAMPLES),
    }


def laminactl(daemon: Daemon | None, *words: object, status: int = 0, **options: Any) -> str:
    """Asserts the exit status. Returns what was printed: the result, or else the complaint."""
    command = [str(word) for word in (LAMINACTL, *words)]
    done = subprocess.run(command, env=environment(daemon), capture_output=True, text=True, timeout=PATIENCE, **options)
    assert done.returncode == status, f"{command} ended with {done.returncode}: {done.stderr}"
    return str(done.stderr if status else done.stdout).rstrip("\n")


def write_json(path: Path, value: Json) -> Path:
    path.write_text(json.dumps(value, indent=1))
    return path


class Background:
    """A program that runs, with all that it starts, until the `with` block ends."""

    def __init__(self, daemon: Daemon | Relay | None, *command: object, **options: Any) -> None:
        self.file = tempfile.NamedTemporaryFile("a")
        options = {"stdin": subprocess.DEVNULL, "stdout": self.file, "stderr": self.file, **options}
        words = [str(word) for word in command]
        self.process = subprocess.Popen(words, env=environment(daemon), start_new_session=True, **options)

    @property
    def output(self) -> str:
        return Path(self.file.name).read_text(errors="replace")

    def is_running(self) -> bool:
        assert self.process.poll() is None, f"it ended with {self.process.returncode}: {self.output}"
        return True

    def wait_for(self, text: str, times: int = 1) -> None:
        eventually(lambda: self.output.count(text) >= times or not self.is_running())

    def finish(self) -> str:
        assert self.process.wait(PATIENCE) == 0, self.output
        return self.output

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.file.close()

"""Drives headless Chromium through its DevTools pipe."""

import base64
import json
import subprocess
from pathlib import Path

from harness import Json, eventually
from programs import Background

FLAGS = [
    "--headless=new",
    "--remote-debugging-pipe",
    "--window-size=1400,900",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    # Its sandbox refuses to run as root, and the only page that it sees is ours.
    "--no-sandbox",
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Browser(Background):
    def __init__(self, profile: Path) -> None:
        # The protocol runs on descriptors 3 and 4.
        command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 1>&2', "sh", *FLAGS, f"--user-data-dir={profile}"]
        super().__init__(None, *command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.errors: list[Json] = []
        self.unread = b""
        self.last_id = 0
        self.session: dict[str, str] = {}

    def open(self, url: str) -> None:
        target = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", flatten=True, **target)
        self.send("Runtime.enable")
        self.send("Page.navigate", url=url)

    def send(self, method: str, **params: Json) -> Json:
        assert self.process.stdin and self.process.stdout
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        while True:
            while b"\0" not in self.unread:
                data = self.process.stdout.read(1 << 16)
                assert data, f"Chromium ended: {self.output}"
                self.unread += data
            text, self.unread = self.unread.split(b"\0", 1)
            message = json.loads(text)
            if message.get("method") == "Runtime.exceptionThrown":
                self.errors.append(message["params"])
            if message.get("id") == self.last_id:
                assert "result" in message, message
                return message["result"]

    def evaluate(self, expression: str) -> Json:
        """None if the expression throws, as it may while the page loads."""
        return self.send("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")

    def wait_until(self, expression: str) -> None:
        eventually(lambda: bool(self.evaluate(expression)))

    def click(self, selector: str, across: float = 0.5, down: float = 0.5) -> None:
        box = self.evaluate(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
        place = {"x": box["x"] + across * box["width"], "y": box["y"] + down * box["height"]}
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def press(self, key: str, *, shift: bool = False, control: bool = False) -> None:
        """`key` is a character, or a name such as Backspace."""
        for kind in ("keyDown", "keyUp"):
            self.send("Input.dispatchKeyEvent", type=kind, key=key, modifiers=8 * shift + 2 * control)

    def turn_wheel(self, selector: str, distance: float) -> None:
        box = self.evaluate(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
        place = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        self.send("Input.dispatchMouseEvent", type="mouseWheel", deltaX=0, deltaY=distance, **place)

    def screenshot(self) -> bytes:
        return base64.b64decode(self.send("Page.captureScreenshot")["data"])

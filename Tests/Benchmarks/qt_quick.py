"""Builds and drives qt/host.cpp."""

import os
import shutil
import subprocess
from pathlib import Path

from measuring import WORK
from scenes import BACKGROUND, HEIGHT, WIDTH

SOURCES = Path(__file__).with_name("qt")
HOST = WORK / "qt-host"
MODULES = "qtqml qtqml-models qtqml-workerscript qtquick qtquick-particles qtquick-shapes qtquick-window".split()
PACKAGES = ["g++", "pkg-config", "qt6-declarative-dev", "qt6-qpa-plugins", *(f"qml6-module-{name}" for name in MODULES)]

GLES, SOFTWARE = "Qt GLES", "Qt software"
ENVIRONMENTS = {
    # EGL without a window system, as in headless laminad, and with eglfs kept off the console and its devices.
    GLES: {
        "EGL_PLATFORM": "surfaceless",
        "QT_QPA_PLATFORM": "eglfs",
        "QT_QPA_PRESERVE_CONSOLE_STATE": "1",
        "QT_QPA_EGLFS_DISABLE_INPUT": "1",
        "QT_QPA_EGLFS_FB": os.devnull,
        "QT_QPA_EGLFS_HIDECURSOR": "1",
        "QT_QPA_EGLFS_INTEGRATION": "none",
        "QT_QPA_EGLFS_WIDTH": str(WIDTH),
        "QT_QPA_EGLFS_HEIGHT": str(HEIGHT),
    },
    SOFTWARE: {"QT_QUICK_BACKEND": "software", "QT_QPA_PLATFORM": "offscreen"},
}
ADVICE = f"To compare with Qt Quick, run: apt-get install {' '.join(PACKAGES)}"


def version() -> str | None:
    """None where the development packages are missing."""
    if not (shutil.which("g++") and shutil.which("pkg-config")):
        return None
    return (
        subprocess.run(["pkg-config", "--modversion", "Qt6Quick"], capture_output=True, text=True).stdout.strip()
        or None
    )


def build() -> None:
    """Also puts the QML files beside the images that they name."""
    shutil.copytree(SOURCES, WORK, ignore=shutil.ignore_patterns("*.cpp"), dirs_exist_ok=True)
    source = SOURCES / "host.cpp"
    if not HOST.exists() or HOST.stat().st_mtime < source.stat().st_mtime:
        flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "Qt6Quick", "Qt6OpenGL"], text=True)
        subprocess.run(["g++", "-std=c++17", "-O2", "-fPIC", "-o", str(HOST), str(source), *flags.split()], check=True)


class Host:
    def __init__(self, scene: str, backend: str) -> None:
        self.log = WORK / "qt.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [HOST, WORK / f"{scene}.qml", str(WIDTH), str(HEIGHT)],
                env={**os.environ, **ENVIRONMENTS[backend], "BACKGROUND": BACKGROUND},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def ask(self, command: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin, flush=True)
        answer: str = self.process.stdout.readline()
        if not answer:
            raise SystemExit(f"Qt Quick failed:\n{self.log.read_text()}{ADVICE}")
        return answer

    def draw(self, frames: int) -> list[float]:
        """The milliseconds of each frame's animation step."""
        return [float(word) for word in self.ask(f"draw {frames}").split()]

    def play(self, seconds: float) -> int:
        """Draws on the real clock, and returns the number of frames."""
        return int(self.ask(f"play {seconds}"))

    def close(self) -> None:
        self.process.communicate()

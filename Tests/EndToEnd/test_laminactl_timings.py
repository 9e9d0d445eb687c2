import json
import os
import pty
import select
import termios
from xml.etree import ElementTree

import pytest
from harness import LAMINACTL, Daemon, box, eventually
from programs import Background, laminactl

SPIN = {"spin": {"keyPath": "transform.rotation.z", "by": "1turn", "duration": 1, "repeatCount": "infinite"}}


def total(frame):
    return frame["simulateMs"] + frame["renderMs"] + frame["presentMs"]


def test_report_and_trace_agree_with_the_log(tmp_path):
    with Daemon("--log-frames", "all") as daemon:
        daemon.add(box("a", animations=SPIN))
        daemon.call("advance", frames=20)
        eventually(lambda: len(daemon.log("frame")) == daemon.call("stats")["frames"])
        frames, log = daemon.log("frame"), daemon.log_file.read_text()
    times = sorted(map(total, frames))

    [report] = json.loads(laminactl(None, "report", "--json", "-o", tmp_path / "a.svg", input=log))["outputs"]
    assert report["frames"] == len(frames) >= 20
    assert report["frameMs"]["p50"] == pytest.approx(times[(len(times) - 1) // 2])
    assert [total(frame) for frame in report["worst"]] == pytest.approx(times[:-6:-1])
    assert len(ElementTree.parse(tmp_path / "a.svg").findall(".//{*}rect[@fill='#6366f1']")) == 1 + len(frames)
    assert f"HEADLESS-1: {len(frames)} frames" in laminactl(None, "report", input=log)

    events = json.loads(laminactl(None, "trace", "--log", "-", "-o", "-", input=log))["traceEvents"]
    rendering = [event["dur"] for event in events if event["name"] == "render"]
    assert rendering == pytest.approx([1000 * frame["renderMs"] for frame in frames], abs=1)


def test_a_log_without_timings_says_how_to_get_one():
    assert "journalctl -u lamina -o json" in laminactl(None, "report", input="info: started\n", status=1)


def test_trace_keeps_what_it_recorded_when_the_daemon_dies(daemon, tmp_path):
    daemon.add(box("a", animations=SPIN))
    with Background(daemon, LAMINACTL, "trace", "-d", "9999", "-o", tmp_path / "trace.json") as trace:
        trace.wait_for("recording")
        daemon.call("advance", frames=5)
        # What the daemon has sent is read before its going is noticed.
        daemon.call("info")
        daemon.kill()
        trace.finish()
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert len([event for event in events if event["name"] == "simulate"]) >= 5


def test_top_prints_lines_for_scripts(live):
    assert laminactl(live, "top", "-n", "2", "--interval", "0.05").endswith("HEADLESS-1: still")
    live.add(box("a", animations=SPIN))
    line = eventually(lambda: (line := json.loads(laminactl(live, "top", "--json", "-n", "1")))["frames"] and line)
    assert line["output"] == "HEADLESS-1" and 0 < line["frameMs"]["p50"] <= line["frameMs"]["max"]


def test_top_fills_a_terminal_and_gives_it_back(live):
    live.add(box("a", animations=SPIN))
    ours, theirs = pty.openpty()
    before, seen = termios.tcgetattr(theirs), bytearray()

    def shows(text):
        while select.select([ours], [], [], 0)[0]:
            seen.extend(os.read(ours, 1 << 16))
        return text in seen

    with Background(live, LAMINACTL, "top", "--interval", "0.1", stdin=theirs, stdout=theirs) as top:
        eventually(lambda: shows(b" fps; p50 "))
        os.write(ours, b"q")
        eventually(lambda: shows(b"\x1b[?1049l"))
        top.finish()
    assert termios.tcgetattr(theirs) == before

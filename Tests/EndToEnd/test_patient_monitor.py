"""Runs docs/examples/patient-monitor. Its simulated sensors go by the daemon's clock, and so by the manual one."""

import contextlib
import runpy
import signal
import statistics
import sys
from pathlib import Path

import numpy
from harness import Daemon, Refusal, eventually, near, pixels
from programs import EXAMPLES, Background, laminactl

FOLDER = EXAMPLES / "patient-monitor"
AMBER, RED = (255, 194, 51), (224, 32, 46)
BANNER, FRONT_BANNER = (310, 40), (20, 690)
ECG, TRACES, CAMERA = (36, 128, 636, 256), (36, 330, 636, 460), (864, 130, 1264, 384)
POINTS_PER_SECOND, DELAY = 150, 0.3


class Monitor:
    def __init__(self, daemon, program):
        self.daemon, self.program = daemon, program
        self.wait(lambda: self.get("noPicture", "hidden"))
        # Half a batch keeps every later step clear of the moment at which one falls due.
        daemon.advance(0.05)

    def get(self, layer, key_path, scene="monitor"):
        try:
            return self.daemon.call("get", scene=scene, id=layer, keyPath=key_path)["presentation"]
        except Refusal as refusal:
            assert refusal.reason in ("noSuchScene", "noSuchLayer")

    def wait(self, condition):
        return eventually(lambda: self.program.is_running() and condition())

    def until(self, condition):
        """Moves the clock on by a batch at a time."""
        self.wait(lambda: condition() or self.run(0.1))

    def run(self, seconds):
        """Moves the clock on by whole batches, and waits until the last of them has been drawn."""
        batch = int((self.daemon.call("info")["time"] + seconds) * 10) - 1
        strip = f"strips/{batch % 40}/resp"
        stale = self.get(strip, "path")
        self.daemon.advance(seconds)
        self.wait(lambda: self.get(strip, "path") != stale)

    def ink(self, box):
        """Which pixels are brighter than the cards and their lines."""
        return numpy.array(self.daemon.picture().crop(box)).max(axis=2) > 90

    def numbers(self):
        parts = ["channels/ecg", "channels/pleth", "channels/resp", "tiles/pressure", "tiles/temperature"]
        return [self.get(f"{part}/value", "string") for part in parts]


@contextlib.contextmanager
def running(*arguments):
    with (
        Daemon(size="1280x720") as daemon,
        Background(daemon, FOLDER / "patient_monitor.py", *arguments) as program,
    ):
        yield Monitor(daemon, program)


def test_the_trace_has_every_sample_and_moves_evenly_between_batches():
    with running() as monitor:
        monitor.run(1)
        monitor.run(1)
        # With the program stopped, only the daemon can move the pen.
        monitor.program.process.send_signal(signal.SIGSTOP)
        for _ in range(12):
            monitor.daemon.advance(1 / 60)
            columns = monitor.ink(ECG).any(axis=0)
            pen = int(columns.argmin())
            near(pen, (monitor.daemon.call("info")["time"] - DELAY) * POINTS_PER_SECOND, within=1)
            assert not columns[pen:].any(), "the line has a gap"

        patient = runpy.run_path(str(FOLDER / "vital_signs.py"))["Patient"]()
        samples = [sample for _ in range(19) for sample in patient.read().samples["ecg"]]
        assert len(samples) == 1.9 * 250 and max(samples) > 0.9
        ink = monitor.ink(ECG)
        # The line lags by four samples, with which it joins the next strip.
        assert all(ink[int((1 - sample) * 128), int((index + 4.5) * 0.6)] for index, sample in enumerate(samples))


def test_a_frame_redraws_little_and_the_scene_does_not_grow():
    with running() as monitor:
        monitor.daemon.set("camera", {"rate": 0}, scene="monitor")
        sizes = []
        for _ in range(3):
            for _ in range(4):
                monitor.run(1)
            sizes.append(monitor.daemon.call("stats"))
        assert sizes[2]["layers"] == sizes[1]["layers"] and sizes[2]["animations"] <= sizes[1]["animations"] + 5
        monitor.daemon.call("subscribe", events=["frame"])
        monitor.daemon.call("advance", frames=12)
        damage = [frame["damagePixels"] for frame in monitor.daemon.events("frame")]
        assert len(damage) >= 12 and 0 < statistics.median(damage) < 0.06 * 1280 * 720


def test_the_camera_plays_under_its_overlays():
    with running() as monitor:
        monitor.run(0.1)
        before = monitor.daemon.picture()
        monitor.run(1)
        after = monitor.daemon.picture()
        change = numpy.array(after.crop(CAMERA), int) - numpy.array(before.crop(CAMERA), int)
        assert (abs(change) > 12).sum() > 500 and after.getpixel((960, 237))[0] > 230, "a warm body breathes"
        pixels(after, {(1040, 188): (255, 212, 94), (950, 204): (238, 243, 248)})
        assert monitor.get("regions/face/label", "string") == "36.8 °C"


def test_a_camera_that_is_not_allowed_leaves_the_readings_on():
    with (
        Daemon(size="1280x720") as daemon,
        Background(daemon, FOLDER / "patient_monitor.py", "--camera", "v4l2:/dev/video99") as program,
    ):
        program.wait_for("video-sources")
        eventually(lambda: daemon.advance(0.1) or daemon.model("message", "string", scene="monitor") == "No alarms")
        assert daemon.shown("noPicture", "hidden", scene="monitor") is False


def test_a_hidden_alarm_comes_to_the_front_and_then_calls_the_nurse():
    with running("--start", "16") as monitor:
        daemon = monitor.daemon
        monitor.run(1)
        assert monitor.get("message", "string").startswith("Heart rate high: 13")
        assert not is_red(daemon, FRONT_BANNER) and daemon.picture().getpixel(BANNER) != RED, "it flashes"
        for phase in ("down", "up"):
            daemon.call("touch", phase=phase, point=[1000, 40])
        monitor.until(lambda: monitor.get("acknowledge", "hidden"))
        monitor.run(1)
        pixels(daemon.picture(), {BANNER: RED})

        laminactl(daemon, "apply", FOLDER / "cover.json")
        monitor.until(lambda: is_red(daemon, FRONT_BANNER))
        daemon.call("output", power=False)
        monitor.until(lambda: daemon.call("info")["outputs"][0]["power"])
        monitor.run(0.1)
        for _ in range(3):
            monitor.run(1)
        assert "Nurse call" not in monitor.program.output

        daemon.commit({"op": "apply", "layer": {"zPosition": 2000, "backgroundColor": "black"}}, scene="cover")
        monitor.until(lambda: "Nurse call" in monitor.program.output)
        assert "(covered)" in monitor.program.output

        daemon.commit({"op": "remove", "id": "root"}, scene="cover")
        monitor.until(lambda: not is_red(daemon, FRONT_BANNER))
        assert is_red(daemon, BANNER)


def is_red(daemon, place):
    red, green, _ = daemon.picture().getpixel(place)
    return red > 130 and green < 40


def assert_no_readings(monitor):
    assert monitor.numbers() == ["– –"] * 5 and monitor.get("regions", "hidden") and not monitor.ink(TRACES).any()
    pixels(monitor.daemon.picture(), {BANNER: AMBER})


def test_readings_go_when_the_feeder_hangs_and_return_with_it():
    with running() as monitor:
        monitor.run(1)
        monitor.program.process.send_signal(signal.SIGSTOP)
        monitor.daemon.advance(2.4)
        assert monitor.numbers() == ["72", "98", "18", "118/76", "36.8"] and monitor.ink(TRACES).any()
        monitor.daemon.advance(0.2)
        assert_no_readings(monitor)
        monitor.program.process.send_signal(signal.SIGCONT)
        monitor.wait(lambda: monitor.get("message", "string") == "No alarms")
        assert monitor.ink(TRACES).any()


def test_the_program_outlasts_a_restart_and_old_readings_do_not(tmp_path):
    with running("--start", "16") as monitor:
        monitor.run(1)
        first = monitor.daemon
        first.kill()
        monitor.program.wait_for("(no daemon)")
        with Daemon("--state", tmp_path, size="1280x720") as second:
            first.path.unlink()
            first.path.symlink_to(second.path)
            monitor.daemon = second
            monitor.wait(lambda: monitor.ink(TRACES).any() or second.advance(0.1))
            assert monitor.numbers()[3] == "118/76"
            monitor.program.process.kill()
    with Daemon("--state", tmp_path, size="1280x720") as monitor.daemon:
        assert not monitor.ink(TRACES).any()
        monitor.daemon.advance(2.6)
        assert_no_readings(monitor)


def test_on_the_real_clock_an_rtsp_camera_shows_and_is_not_left_frozen():
    with Background(None, sys.executable, Path(__file__).with_name("rtsp_server.py"), 0, "ff0000") as camera:
        camera.wait_for("listening at")
        url = f"rtsp://user:secret@127.0.0.1:{camera.output.split('listening at')[1].split()[0]}/camera"
        with (
            Daemon("--video-sources", url, size="1280x720", clock="real") as daemon,
            Background(daemon, FOLDER / "patient_monitor.py", "--camera", url) as program,
        ):
            eventually(lambda: program.is_running() and is_red(daemon, (1200, 340)), pause=0.2)
            eventually(lambda: (numpy.array(daemon.picture().crop(ECG))[..., 1] > 200).sum() > 200, pause=0.2)
            camera.process.kill()
            eventually(lambda: not is_red(daemon, (1200, 340)), pause=0.2)
            assert daemon.model("noPicture", "hidden", scene="monitor") is False

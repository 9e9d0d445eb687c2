"""The transit sign of docs/transit-sign.md, run as its user would run it."""

import json
import sys
import time
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from harness import Daemon, Refusal, eventually, near, pixels
from programs import EXAMPLES, Background

FOLDER = EXAMPLES / "transit-sign"
AMBER, NIGHT = (0xFF, 0xC2, 0x47), (0x08, 0x13, 0x1F)
# A pixel of the strip that turns amber, on the tests' output.
SIZE, STRIP = "960x540", (10, 520)
ZONE = "Asia/Kathmandu"


def iso(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat()


class Stop:
    """A feed, whose departures count from the date at which the daemons of the test start."""

    def __init__(self, folder):
        self.file, self.state, self.start = folder / "feed.json", folder / "state", int(time.time())
        self.departures = [
            self.departure("late", "bus", 100, expected=iso(self.start + 400)),
            self.departure("first", "tram", 70, features=["step-free"]),
            self.departure("second", "ferry", 250),
            self.departure("dropped", "train", 500, cancelled=True),
            *(self.departure(f"more{number}", "bus", 600 + 60 * number) for number in range(4)),
        ]

    def departure(self, name, mode, seconds, **more):
        return {"id": name, "line": "7", "mode": mode, "destination": name, "planned": iso(self.start + seconds)} | more

    def publish(self, age=0, **more):
        feed = {"stop": "Quay", "zone": ZONE, "updated": iso(time.time() - age), "departures": self.departures} | more
        self.file.with_suffix(".new").write_text(json.dumps(feed))
        self.file.with_suffix(".new").replace(self.file)

    def daemon(self, *flags, after=0):
        return Daemon("--date", str(self.start + after), *flags, size=SIZE)

    def feeder(self, daemon):
        return Background(daemon, sys.executable, FOLDER / "transit_sign.py", self.file, "--interval", "0.05")

    def feed_once(self, daemon):
        """The feeder is killed afterwards."""
        with self.feeder(daemon) as feeder:
            feeder.wait_for("showing the feed")

    def time_of_day(self, after):
        return datetime.fromtimestamp(self.start + after, ZoneInfo(ZONE)).strftime("%H:%M:%S")


@pytest.fixture
def stop(tmp_path):
    stop = Stop(tmp_path)
    # Dated a little ahead, so that a slow start does not shorten its life.
    stop.publish(age=-50)
    return stop


def text(daemon, layer):
    try:
        return daemon.shown(layer, "string", scene="transit")
    except Refusal as refusal:
        assert refusal.reason in ("noSuchScene", "noSuchLayer")
        return None


def visible(daemon, *layers):
    return [layer for layer in layers if daemon.call("visibility", scene="transit", id=layer)["fraction"] > 0]


def clock(daemon):
    return f"{text(daemon, 'clock')}:{text(daemon, 'seconds')}"


def rows(daemon, stop):
    """The ids of the departures that show, from the top."""
    layers = visible(daemon, *(f"rows/{departure['id']}" for departure in stop.departures))
    layers.sort(key=lambda layer: daemon.shown(layer, "position.y", scene="transit"))
    return [layer.removeprefix("rows/") for layer in layers]


def pictogram(daemon, row):
    """Which of its pixels are white."""
    return np.asarray(daemon.picture(scene="transit", id=f"rows/{row}/mode")).min(axis=2) > 200


def test_countdowns_and_the_clock_go_on_without_the_feeder(stop):
    with stop.daemon() as daemon:
        stop.feed_once(daemon)
        daemon.advance(9.5)
        assert rows(daemon, stop) == ["first", "second", "late", "dropped", "more0", "more1"]
        assert [text(daemon, f"rows/{row}/minutes") for row in ("first", "second", "late")] == ["1", "4", "6"]
        assert clock(daemon) == stop.time_of_day(9) and text(daemon, "rows/late/delay") == "+5"
        assert visible(daemon, "rows/dropped/minutes", "rows/dropped/cancelled") == ["rows/dropped/cancelled"]
        assert visible(daemon, "rows/first/minutes", "rows/first/due") == ["rows/first/minutes"]
        shapes = [pictogram(daemon, row) for row in ("first", "second", "late")]
        assert len({shape.tobytes() for shape in shapes}) == 3 and all(0.05 < shape.mean() < 0.5 for shape in shapes)

        daemon.advance(1)
        assert visible(daemon, "rows/first/minutes", "rows/first/due") == ["rows/first/due"]
        assert text(daemon, "rows/second/minutes") == "3"

        daemon.advance(60)
        assert 10 < daemon.shown("rows/second", "frame", scene="transit")[1] < 114
        daemon.advance(2)
        near(daemon.shown("rows/second", "frame", scene="transit")[1], 0)
        assert rows(daemon, stop) == ["second", "late", "dropped", "more0", "more1", "more2"]
        assert text(daemon, "rows/second/minutes") == "2" and clock(daemon) == stop.time_of_day(72)


def test_the_data_goes_stale_expires_and_returns(stop):
    with stop.daemon() as daemon:
        stop.feed_once(daemon)
        for seconds, status, strip, layers in [
            (29, "Live", NIGHT, ["rows"]),
            (2, "Not live", AMBER, ["rows", "warning"]),
            (148, "Not live", AMBER, ["rows", "warning"]),
            (2, "Offline", NIGHT, ["apology"]),
        ]:
            daemon.advance(seconds)
            assert (text(daemon, "status"), visible(daemon, "rows", "warning", "apology")) == (status, layers)
            pixels(daemon.picture(), {STRIP: strip})
        assert clock(daemon) == stop.time_of_day(181)

        stop.feed_once(daemon)
        daemon.advance(2)
        assert (text(daemon, "status"), visible(daemon, "rows", "warning", "apology")) == ("Live", ["rows"])


def test_a_restarted_daemon_counts_on_and_expires_the_data_with_no_feeder(stop):
    with stop.daemon("--state", stop.state) as daemon:
        stop.feed_once(daemon)
    with stop.daemon("--state", stop.state, after=100) as daemon:
        assert rows(daemon, stop)[0] == "second" and text(daemon, "rows/second/minutes") == "2"
        assert clock(daemon) == stop.time_of_day(100) and pictogram(daemon, "second").any()
        pixels(daemon.picture(), {STRIP: AMBER})
        daemon.advance(81)
        assert visible(daemon, "rows", "apology") == ["apology"]


def test_a_feed_that_is_old_or_bad_does_not_keep_the_sign_live(stop):
    stop.publish(age=3600)
    with stop.daemon() as daemon, stop.feeder(daemon) as feeder:
        feeder.wait_for("showing the feed")
        assert text(daemon, "status") == "Offline"
        stop.publish(age=-50)
        eventually(lambda: text(daemon, "status") == "Live")
        daemon.advance(20)
        for fault, complaint in [
            ({"age": -3600}, "in the future"),
            ({"zone": "Mars/Olympus"}, "zone must be a time zone"),
            ({"updated": "2027-03-28 09:30"}, "updated must be a date with an offset"),
            ({"departures": [stop.departure("a", "airship", 90)]}, "departures[0].mode must be one of bus"),
            ({"departures": [stop.departure("twin", "bus", 900)] * 2}, "twin"),
        ]:
            stop.publish(**fault)
            feeder.wait_for(complaint)
        daemon.advance(11)
        assert text(daemon, "status") == "Not live" and "late" in rows(daemon, stop)


def test_the_sign_says_so_when_the_last_departure_has_left(stop):
    stop.publish(age=-50, departures=stop.departures[1:2])
    with stop.daemon() as daemon:
        stop.feed_once(daemon)
        for seconds, layer in [(69, "rows/first"), (2, "no-departures")]:
            daemon.advance(seconds)
            assert visible(daemon, "rows/first", "no-departures") == [layer]


def test_the_simulated_timetable_returns_to_a_daemon_that_lost_its_state():
    with Daemon(size=SIZE) as first, Background(first, sys.executable, FOLDER / "transit_sign.py") as feeder:
        feeder.wait_for("showing the feed")
        first.kill()
        with Daemon("--scene", FOLDER / "sign.json", "--assets", FOLDER, size=SIZE) as second:
            assert visible(second, "rows", "apology") == ["apology"]
            first.path.unlink()
            first.path.symlink_to(second.path)
            eventually(lambda: feeder.is_running() and text(second, "stop") == "Harbour Gate")
            second.advance(2)
            assert visible(second, "rows", "apology") == ["rows"]

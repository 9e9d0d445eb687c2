"""Clocks, countdowns, schedules, animations with a date, and commits for later."""

import time
from datetime import datetime

import pytest
from harness import BLACK, BLUE, GREEN, RED, Daemon, box, eventually, linear, near, pixels
from PIL import Image
from programs import laminactl

TEXT = {"id": "text", "type": "text", "fontSize": 20}
# Half a minute before summer time begins in Berlin, on a Sunday.
SPRING = "2027-03-28T00:59:30Z"
SPRING_SECONDS = datetime.fromisoformat(SPRING).timestamp()


@pytest.fixture
def spring():
    with Daemon("--date", SPRING) as daemon:
        yield daemon


def say(text):
    return [{"op": "set", "id": "text", "values": {"string": text}}]


def later(key, ops, **fields):
    return {"op": "later", "key": key, "ops": ops, **fields}


def test_a_clock_changes_exactly_on_time_and_follows_summer_time(spring):
    spring.add({**TEXT, "bind": {"string": {"clock": "%a %H:%M %Z", "zone": "Europe/Berlin"}}})
    spring.advance(29.99)
    assert spring.shown("text", "string") == "Sun 01:59 CET"
    spring.advance(0.01)
    assert spring.shown("text", "string") == "Sun 03:00 CEST"
    spring.advance(1e15)
    assert spring.shown("text", "string")


def test_a_clock_without_a_zone_has_the_systems():
    with Daemon("--date", str(SPRING_SECONDS), env={"TZ": "Asia/Kolkata"}) as daemon:
        daemon.add({**TEXT, "bind": {"string": {"clock": "%H時%M für"}}})
        assert daemon.shown("text", "string") == "06時29 für"


def test_a_countdown_is_right_at_every_moment_and_stops_at_zero(spring):
    until = {"secondsUntil": SPRING_SECONDS + 200}
    minutes = {**until, "input": [0, 120], "output": [0, 2], "format": "%.0f min"}
    spring.add({**TEXT, "bind": {"string": minutes}}, box("bar", bind={"position.x": until}))
    for step in range(1, 32):
        spring.advance(7)
        left = max(200 - 7 * step, 0)
        assert spring.shown("text", "string") == f"{min(left, 120) / 60:.0f} min"
        near(spring.shown("bar", "position.x"), left)


def test_a_schedule_hides_a_layer_and_frees_its_room(renderer, spring):
    night = box("night", schedule={"from": "22:00", "until": "03:00", "days": ["sat"], "zone": "Europe/Berlin"})
    offer = box("offer", color="blue", schedule=[{"from": SPRING_SECONDS + 60, "until": SPRING_SECONDS + 90}])
    spring.add({"frame": [0, 0, 400, 20], "layout": "row", "sublayers": [night, offer, box("always", color="lime")]})
    for seconds, first, second in [(0, RED, GREEN), (31, GREEN, BLACK), (30, BLUE, GREEN), (30, GREEN, BLACK)]:
        spring.advance(seconds)
        pixels(spring.picture(), {(10, 10): first, (30, 10): second})
    assert "hidden" not in spring.call("dump", id="night")["layer"]
    spring.set("night", {"schedule": None})
    spring.advance(1)
    pixels(spring.picture(), {(10, 10): RED})


def test_a_schedule_never_shows_a_hidden_layer_and_bears_a_long_advance(spring):
    hours = {"from": "06:00", "until": "11:00", "zone": "UTC"}
    spring.add(box("a", schedule=hours), box("b", schedule=hours, hidden=True))
    spring.advance(1_000_000 * 86400 + 6 * 3600)
    assert (spring.shown("a", "hidden"), spring.shown("b", "hidden")) == (False, True)


@pytest.mark.parametrize(
    ("schedule", "place"),
    [
        ({"from": "25:00"}, ".from"),
        ({"from": "6:60"}, ".from"),
        ({"until": "2027-02-30T00:00:00Z"}, ".until"),
        ({"from": 10, "until": 5}, ".until"),
        ([{}, {"days": ["monday"]}], "[1].days[0]"),
        ({"zone": "Berlin"}, ".zone"),
    ],
)
def test_a_bad_schedule_is_refused_with_its_path(daemon, schedule, place):
    refusal = daemon.refusal("commit", ops=[{"op": "add", "layer": {"schedule": schedule}}])
    assert refusal.path == f"ops[0].layer.schedule{place}"


def test_an_animation_with_a_date_has_its_phase_after_a_restart(tmp_path):
    slide = {"keyPath": "position.x", "from": 0, "to": 60, "duration": 60}
    with Daemon("--date", SPRING, "--state", tmp_path) as daemon:
        daemon.add(box("hand", animations={"turn": {**slide, "repeatCount": "infinite", "beginDate": 0}}), box("once"))
        daemon.commit({"op": "animate", "id": "once", "animation": {**slide, "beginDate": SPRING_SECONDS + 5}})
        near([daemon.shown("hand", "position.x"), daemon.shown("once", "position.x")], [30, 10], 1e-4)
    with Daemon("--date", str(SPRING_SECONDS + 45), "--state", tmp_path) as daemon:
        near([daemon.shown("hand", "position.x"), daemon.shown("once", "position.x")], [15, 40], 1e-4)


def test_data_expires_unless_it_is_renewed_or_cancelled(daemon):
    daemon.add(TEXT)
    daemon.call("subscribe", events=["later"])
    for text in ("4 min", "3 min"):
        daemon.commit(*say(text), later("stale", say("-"), after=90), later("never", say("?"), after=61))
        daemon.advance(60)
    daemon.commit(later("never", None))
    assert daemon.model("text", "string") == "3 min" and not daemon.events("later")
    daemon.advance(30)
    assert daemon.model("text", "string") == "-"
    assert daemon.events("later") == [{"time": 150, "scene": "main", "key": "stale"}]


@pytest.mark.parametrize("distance", [{"seconds": 2.5}, {"frames": 150}])
def test_animations_count_from_the_moment_that_was_due(spring, distance):
    def move(name):
        return {"op": "set", "id": name, "values": {"position.x": 110}}

    spring.add(box("a"), box("b"))
    nested = later("second", [move("b")], after=0.25, animation=linear())
    spring.commit(later("first", [move("a"), nested], at=SPRING_SECONDS + 2.005, animation=linear()))
    spring.call("advance", **distance)
    near([spring.shown("a", "position.x"), spring.shown("b", "position.x")], [59.5, 34.5], 1e-3)


def test_commits_that_are_due_together_keep_their_order(daemon):
    daemon.add(TEXT)
    daemon.commit(*(later(f"k{-index}", say(str(index)), after=5) for index in range(20)))
    daemon.advance(9)
    assert daemon.model("text", "string") == "19"


@pytest.mark.parametrize(
    ("fields", "place"),
    [
        ({"ops": [{"op": "remove", "id": "nobody"}], "after": 1}, "ops[0].id"),
        ({"ops": [{"op": "set", "id": "text", "values": {"opacity": 7}}], "after": 1}, "ops[0].values.opacity"),
        ({"ops": [{"op": "add", "layer": {"contents": "missing.png"}}], "after": 1}, "ops[0].layer.contents"),
        ({"ops": [], "at": "soon"}, "at"),
        ({"ops": [], "after": -1}, "after"),
        ({"ops": []}, "after"),
        ({"after": 1}, "ops"),
    ],
)
def test_a_pending_commit_is_checked_when_it_is_sent(daemon, fields, place):
    refusal = daemon.refusal("commit", ops=[{"op": "add", "layer": TEXT}, {"op": "later", "key": "k", **fields}])
    assert refusal.path == f"ops[1].{place}"
    assert daemon.refusal("get", id="text").reason == "noSuchLayer"


def test_a_failure_when_due_changes_nothing_and_is_reported(daemon):
    daemon.add(TEXT, box("a"))
    daemon.call("subscribe", events=["later"])
    daemon.commit(later("k", [*say("new"), {"op": "remove", "id": "a"}], after=1), {"op": "add", "layer": {}})
    daemon.commit({"op": "remove", "id": "a"})
    daemon.advance(2)
    [event] = daemon.events("later")
    assert event["error"]["data"]["reason"] == "noSuchLayer" and daemon.model("text", "string") == ""
    eventually(lambda: daemon.log("later"))


def test_pending_commits_are_limited_and_end_with_their_scene():
    with Daemon(config="[limits]\npendingCommits = 3\n") as daemon:
        daemon.commit(*(later(key, [], after=5) for key in "abcc"), scene="promo")
        assert "pendingCommits" in daemon.refusal("commit", ops=[later("d", [], after=5)]).message
        daemon.commit({"op": "remove", "id": "root"}, scene="promo")
        daemon.commit(later("d", [], after=5))
        daemon.call("subscribe", events=["later"], scene="*")
        daemon.advance(9)
        assert [event["key"] for event in daemon.events("later")] == ["d"]


@pytest.mark.parametrize(
    ("date", "wait"), [(SPRING_SECONDS + 30, 60), (SPRING_SECONDS + 500, 0), (0, 90)], ids=["soon", "late", "1970"]
)
def test_an_expiry_survives_a_restart(tmp_path, date, wait):
    with Daemon("--date", SPRING, "--state", tmp_path) as daemon:
        daemon.add(TEXT)
        daemon.commit(*say("Boarding"), later("stale", say("-"), after=90))
    with Daemon("--date", str(date), "--state", tmp_path) as daemon:
        if wait:
            daemon.advance(wait - 1)
            assert daemon.model("text", "string") == "Boarding"
            daemon.advance(1)
        assert daemon.model("text", "string") == "-"


def test_on_the_real_clock_a_commit_appears_whole_and_not_before_its_time(renderer, live):
    live.upload("photo", Image.new("RGB", (1600, 1200), BLUE))
    live.call("subscribe", events=["later", "frame", "animationStarted"])
    live.commit(
        later("k", [{"op": "add", "layer": {"frame": [0, 0, 400, 300], "contents": "photo"}}], at=time.time() + 1)
    )
    live.events("frame")
    due = eventually(lambda: live.call("stats") and live.events("later"))[0]["time"]
    frames = eventually(lambda: live.call("stats") and live.events("frame"))
    assert all(frame["time"] >= due and not frame["missingContent"] for frame in frames)
    pixels(live.picture(), {(200, 150): BLUE})


def test_on_the_real_clock_many_commits_all_come_in_order(live):
    live.add(TEXT)
    live.call("subscribe", events=["later"])
    live.commit(*(later(str(index), say(str(index)), after=0.3 + index / 4000) for index in range(2000)))
    assert [live.read()["params"]["key"] for _ in range(2000)] == [str(index) for index in range(2000)]
    assert live.model("text", "string") == "1999"


def test_on_the_real_clock_a_schedule_and_a_clock_go_by_the_systems_time(live):
    start = time.time() + 0.5
    live.add({**TEXT, "bind": {"string": {"clock": "%s"}}}, box("a", schedule={"from": start}))
    eventually(lambda: not live.model("a", "hidden"))
    before = time.time()
    assert before >= start and before - 1 <= int(live.shown("text", "string")) <= time.time() + 0.1


HOLD = {"keyPath": "opacity", "duration": 600}
RESTING = {
    "minute clock": {**TEXT, "bind": {"string": {"clock": "%H:%M"}}},
    "countdown": {**TEXT, "bind": {"string": {"secondsUntil": 6000, "step": 600}}},
    "schedule": box("a", schedule={"until": 6000}),
    "delay": box("a", animations={"a": {**HOLD, "to": 0, "delay": 600}}),
    "constant": box("a", animations={"a": {**HOLD, "from": 0, "to": 0}}),
    "steps": box("a", animations={"a": {**HOLD, "to": 0, "timingFunction": "steps(2)"}}),
    "discrete": box(
        "a", animations={"a": {**HOLD, "type": "keyframe", "values": [1, 0], "calculationMode": "discrete"}}
    ),
    "held": box("a", animations={"a": {**HOLD, "type": "keyframe", "values": [1, 1, 0]}}),
    "group": box("a", animations={"a": {"type": "group", "duration": 900, "animations": [{**HOLD, "delay": 300}]}}),
}


@pytest.mark.unsanitized
def test_nothing_wakes_between_two_changes():
    with Daemon("--log-frames", "off", "--date", "0", clock="real") as daemon:
        daemon.add(*({**layer, "id": name, "watched": True} for name, layer in RESTING.items()), wait="presented")
        daemon.commit(later("k", [], after=600))

        def stays_asleep():
            before = daemon.wakeups()
            time.sleep(1.5)
            return daemon.wakeups() == before

        eventually(stays_asleep)


@pytest.mark.parametrize("name", ["steps", "discrete", "held", "group", "constant"])
@pytest.mark.parametrize("timing", [{}, {"autoreverses": True, "repeatCount": 2}, {"speed": -3}], ids=str)
def test_an_animation_that_rests_shows_what_it_would_if_it_never_did(daemon, name, timing):
    animation = {**RESTING[name]["animations"]["a"], **timing}
    restless = {"keyPath": "position.x", "by": 9, "duration": 1e5}
    daemon.add(box("resting", animations={"a": animation}), box("awake", animations={"a": animation, "b": restless}))
    for _ in range(70):
        daemon.advance(37)
        near(daemon.shown("resting", "opacity"), daemon.shown("awake", "opacity"))


def test_render_takes_a_date(tmp_path):
    scene, picture = tmp_path / "scene.json", tmp_path / "out.png"
    scene.write_text('{"backgroundColor": "red", "schedule": {"from": "06:00", "until": "11:00", "zone": "UTC"}}')
    for date, color in [("2027-01-01T07:00:00Z", RED), ("2027-01-01T07:00:00-05:00", BLACK)]:
        laminactl(None, "render", scene, "--date", date, "--size", "8x8", "-o", picture)
        pixels(Image.open(picture).convert("RGB"), {(4, 4): color})

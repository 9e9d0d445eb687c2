"""Events, waiting for commits, and the real clock."""

import time
from pathlib import Path

import pytest
from harness import Daemon, box, eventually, linear, near

ENDLESS = {"keyPath": "position.x", "from": 0, "to": 300, "duration": 1, "repeatCount": "infinite"}
MOVE = {"op": "set", "id": "a", "values": {"position.x": 200}}


def test_a_commit_and_its_animations_report_their_course(daemon):
    daemon.add(box("a"))
    daemon.call("subscribe", events=["presented", "completed", "animationStarted", "animationStopped"])
    fade = {"op": "animate", "id": "a", "key": "fade", "animation": {"keyPath": "opacity", "to": 0, "duration": 2}}
    commit = {"scene": "main", "name": "out", **daemon.commit(fade, name="out")}
    assert daemon.events("animationStarted") == [{"time": 0, "scene": "main", "id": "a", "key": "fade"}]
    assert daemon.events("presented") == [{"time": 0, "shown": True, **commit}]
    daemon.advance(1.5)
    assert daemon.received == []
    daemon.advance(1.5)
    assert [(event["key"], event["finished"]) for event in daemon.events("animationStopped")] == [("fade", True)]
    (completed,) = daemon.events("completed")
    assert 2 <= completed.pop("time") <= 3
    assert completed == {**commit, "finished": True}


def test_a_subscription_is_to_one_scene_or_all_and_replaces_the_last(daemon):
    def heard():
        for scene in ("main", "other"):
            daemon.add({}, scene=scene)
        return [event["scene"] for event in daemon.events("presented")]

    daemon.call("subscribe", events="all")
    assert heard() == ["main"]
    daemon.call("subscribe", events=["presented"], scene="other")
    assert heard() == ["other"]
    daemon.call("subscribe", events=["presented"], scene="*")
    assert heard() == ["main", "other"]
    daemon.call("subscribe", events=[])
    assert heard() == []


def test_frame_and_output_events_belong_to_no_scene():
    with Daemon("--log-frames", "all") as daemon:
        daemon.add(box("a", animations={"go": ENDLESS}))
        daemon.call("subscribe", events=["frame", "output"], scene="elsewhere")
        daemon.call("advance", frames=3)
        eventually(lambda: len(daemon.log("frame")) == 3)
        assert [{"event": "frame", **frame} for frame in daemon.events("frame")] == daemon.log("frame")
        output = daemon.call("output", power=False)
        assert daemon.events("output") == [{"time": 0.05, **output}]


def test_waiting_for_completion_holds_up_no_later_request(daemon):
    daemon.add(box("a"))
    waiting = daemon.send("commit", wait="completed", animation=linear(), ops=[MOVE])
    daemon.advance(0.5)
    advancing = daemon.send("advance", seconds=0.6)
    first, second = daemon.reply(), daemon.reply()
    assert (first["id"], first["result"]["finished"], second["id"]) == (waiting, True, advancing)


def test_an_interrupted_commit_completes_unfinished(daemon):
    daemon.add(box("a"))
    daemon.send("commit", wait="completed", animation=linear(), ops=[MOVE])
    daemon.send("commit", ops=[{"op": "remove", "id": "a"}])
    assert daemon.reply()["result"]["finished"] is False


@pytest.mark.parametrize("clock", ["manual", "real"])
@pytest.mark.parametrize("wait", ["presented", "completed"])
def test_a_wait_ends_when_there_is_nothing_to_wait_for(clock, wait):
    with Daemon(clock=clock) as daemon:
        numbers = [
            daemon.commit(wait=wait)["transaction"],
            daemon.add({}, wait=wait)["transaction"],
            daemon.add(box("a", animations={"go": ENDLESS}), wait=wait)["transaction"],
        ]
        assert numbers == sorted(set(numbers))


def test_a_presented_commit_follows_the_frame_that_shows_it(live):
    live.commit(wait="presented")
    live.call("subscribe", events=["frame"])
    live.add(box("a"), wait="presented")
    assert any(frame["damagePixels"] >= 400 for frame in live.events("frame"))


def test_scenes_keep_animating_while_their_output_is_off(live):
    live.add(box("a"))
    live.call("output", power=False)
    frames = live.call("stats")["frames"]
    assert live.commit(MOVE, wait="completed")["finished"] is True
    near(live.shown("a", "position.x"), 200)
    assert live.call("stats")["frames"] == frames
    live.call("output", power=True)
    eventually(lambda: live.call("stats")["frames"] > frames)


def test_a_delayed_animation_wakes_the_daemon(live):
    live.add(box("a"), wait="presented")
    start = live.call("info")["time"]
    assert live.commit(MOVE, wait="completed", animation={"delay": 0.3, "duration": 0.1})["finished"] is True
    assert live.call("info")["time"] >= start + 0.4


def test_an_animation_goes_on_when_another_of_its_layer_ends(live):
    live.add(box("a", animations={"brief": {"keyPath": "opacity", "to": 0, "duration": 0.1}}))
    assert live.commit(MOVE, wait="completed", animation=linear(0.6))["finished"] is True


def test_time_never_runs_backward():
    with Daemon(clock="real", config="[output HEADLESS-2]\nmode = 64x64@7") as daemon:
        for scene, output in (("main", "HEADLESS-1"), ("slow", "HEADLESS-2")):
            rising = {"keyPath": "position.x", "from": 0, "to": 1e4, "duration": 1e3}
            layer = {"output": output, "sublayers": [box("a", animations={"go": rising})]}
            daemon.commit({"op": "apply", "scene": scene, "layer": layer})
        places = [daemon.shown("a", "position.x")]
        while places[-1] < 5:
            places.append(daemon.shown("a", "position.x"))
        assert places == sorted(places)


@pytest.mark.unsanitized
def test_a_still_scene_wakes_no_thread():
    def wakings(daemon):
        tasks = Path(f"/proc/{daemon.process.pid}/task").glob("*/status")
        return sorted(line for task in tasks for line in task.read_text().splitlines() if "ctxt_switches" in line)

    def sleeps_through(daemon, seconds):
        before = wakings(daemon)
        time.sleep(seconds)
        return wakings(daemon) == before

    with Daemon("--log-frames", "off", clock="real") as daemon:
        daemon.add(box("a"))
        daemon.commit(MOVE, wait="completed")
        eventually(lambda: sleeps_through(daemon, 1.5))

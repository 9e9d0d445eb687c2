"""What the daemon does for a named commit or a write-back by itself. SceneTests checks the rules in more cases."""

import pytest
from harness import RED, box, eventually, linear, near, pixels

FADE = {"onOrderOut": {"keyPath": "opacity", "to": 0, "duration": 1}}
GIVING_UP = [{"reversed": True, "paused": False}, {"finish": "start"}]


def label(name):
    return {"id": name, "type": "text", "string": "Hello", "fontSize": 20, "position": [200, 150]}


def give_up(daemon, control):
    daemon.commit({"op": "control", "name": "try", "fraction": 0.4})
    daemon.commit({"op": "control", "name": "try", **control})
    daemon.advance(2)


def test_updates_model_lays_out_text_as_set_does(daemon):
    daemon.add(label("a"), label("b"))
    daemon.set("a", {"fontSize": 60})
    daemon.commit({"op": "animate", "id": "b", "animation": {"keyPath": "fontSize", "to": 60, "updatesModel": True}})
    daemon.advance(2)
    near(daemon.shown("b", "bounds"), daemon.shown("a", "bounds"))


@pytest.mark.parametrize("control", GIVING_UP)
def test_a_commit_that_is_given_up_takes_back_its_string(daemon, control):
    daemon.add(label("a"))
    dump, picture = daemon.call("dump"), daemon.picture()
    daemon.set("a", {"string": "Goodbye", "fontSize": 50}, name="try", paused=True, animation=linear())
    give_up(daemon, control)
    assert daemon.call("dump") == dump
    assert daemon.picture().tobytes() == picture.tobytes()


@pytest.mark.parametrize("control", GIVING_UP)
def test_a_transition_that_is_given_up_ends_on_the_old_page(daemon, control):
    daemon.add(box("one", [0, 0, 400, 300]))
    dump = daemon.call("dump")
    daemon.commit(
        {"op": "animate", "id": "root", "animation": {"type": "transition", "style": "push"}},
        {"op": "remove", "id": "one"},
        {"op": "add", "layer": box("two", [0, 0, 400, 300], "lime")},
        name="try",
        paused=True,
    )
    give_up(daemon, control)
    assert daemon.call("dump") == dump
    pixels(daemon.picture(), {(10, 150): RED, (390, 150): RED})


@pytest.mark.parametrize("is_paused_later", [False, True])
def test_a_paused_removal_goes_on_when_its_client_has_gone(daemon, is_paused_later):
    def is_gone():
        daemon.advance(2)
        return daemon.picture().tobytes() == empty

    empty = daemon.picture().tobytes()
    daemon.add(box("a", actions=FADE))
    client = daemon.connect()
    client.commit({"op": "remove", "id": "a"}, name="out", paused=not is_paused_later)
    if is_paused_later:
        client.commit({"op": "control", "name": "out", "paused": True})
    assert not is_gone()
    client.close()
    eventually(is_gone)

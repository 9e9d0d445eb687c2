"""Variables, and the hints for property names that people guess."""

import pytest
from fingers import Finger
from harness import BLUE, GREEN, RED, Daemon, box, linear, near, pixels
from PIL import Image


def var(name, **more):
    return {"var": name, **more}


def refusal(daemon, *ops):
    return daemon.refusal("commit", ops=ops)


@pytest.fixture
def themed(daemon):
    inner = {"id": "inner", "variables": {"accent": "lime"}, "sublayers": [box("b", [20, 0, 20, 20], var("accent"))]}
    daemon.add({"id": "p", "variables": {"accent": "red"}, "sublayers": [box("a", color=var("accent")), inner]})
    return daemon


def test_the_nearest_variable_counts_and_its_change_animates(themed):
    pixels(themed.picture(), {(10, 10): RED, (30, 10): GREEN})
    themed.set("p", {"variables.accent": "blue"}, animation=linear())
    themed.advance(0.5)
    near(themed.shown("a", "backgroundColor"), [0.5, 0, 0.5, 1], 0.01)
    assert themed.model("p", "variables.accent") == "blue" and themed.model("p", "variables.other") is None
    themed.set("inner", {"variables.accent": None})
    themed.advance(1)
    pixels(themed.picture(), {(10, 10): BLUE, (30, 10): BLUE})


def test_a_plain_value_ends_the_use_of_a_variable_and_set_begins_one(themed):
    themed.set("a", {"backgroundColor": "white", "borderColor": var("accent")})
    themed.set("p", {"variables": {"accent": "blue"}})
    assert themed.model("a", "backgroundColor") == [1, 1, 1, 1] and themed.model("a", "borderColor") == [0, 0, 1, 1]


def test_a_layer_that_moves_takes_the_variables_of_its_new_place(themed):
    themed.commit({"op": "move", "id": "a", "parent": "inner"})
    assert themed.model("a", "backgroundColor") == [0, 1, 0, 1]
    refused = refusal(themed, {"op": "move", "id": "a", "parent": "root"})
    assert refused.path == "ops[0].parent" and "accent" in refused.message


def test_defaults_aliases_key_paths_pressed_values_and_images(daemon):
    daemon.upload("one", Image.new("RGB", (2, 2), GREEN))
    daemon.upload("two", Image.new("RGB", (2, 2), BLUE))
    daemon.set("root", {"variables": {"brand": "red", "accent": var("brand"), "x": 110, "icon": "one"}})
    button = box("a", color="black", opacity=var("alpha", default=1), pressed={"backgroundColor": var("accent")})
    daemon.add(button, {"frame": [0, 0, 20, 20], "position.x": var("x"), "contents": var("icon")})
    pixels(daemon.picture(), {(110, 10): GREEN})
    daemon.set("root", {"variables.brand": "white", "variables.alpha": 0.5, "variables.icon": "two"})
    Finger(daemon, 10, 10).rest(1)
    pixels(daemon.picture(), {(10, 10): (128, 128, 128), (110, 10): BLUE})


def test_a_string_is_never_searched(daemon):
    daemon.add({"id": "t", "type": "text", "variables": {"s": '{"var": "s"}'}, "string": var("s")})
    assert daemon.model("t", "string") == '{"var": "s"}'


def test_a_variable_that_nothing_shows_draws_nothing(themed):
    themed.call("advance", frames=1)
    themed.call("subscribe", events=["frame"])
    themed.set("p", {"variables.unused": 1})
    themed.call("advance", frames=1)
    assert [frame["damagePixels"] for frame in themed.events("frame")] == [0]


def test_dump_apply_and_saved_state_keep_the_references(tmp_path):
    layer = {"id": "a", "frame": var("place"), "backgroundColor": var("accent", default="red")}
    with Daemon("--state", tmp_path) as daemon:
        daemon.commit({"op": "apply", "layer": {"variables": {"place": [0, 0, 20, 20]}, "sublayers": [layer]}})
        dump = daemon.call("dump")["layer"]
        assert dump["sublayers"][0].items() >= layer.items()
        daemon.commit({"op": "apply", "layer": dump})
        assert daemon.call("dump")["layer"] == dump
    with Daemon("--state", tmp_path) as daemon:
        assert daemon.call("dump")["layer"] == dump
        daemon.commit({"op": "apply", "layer": {**dump, "variables": {"place": [50, 0, 20, 20], "accent": "blue"}}})
        daemon.advance(1)
        pixels(daemon.picture(), {(60, 10): BLUE})


@pytest.mark.parametrize("height", [5, var("height")])
def test_a_part_that_is_given_beside_a_variable_stays(tmp_path, height):
    layer = {"id": "a", "frame": var("place"), "frame.size.height": height, "transform": var("turn")}
    variables = {"place": [0, 0, 20, 20], "height": 5, "turn": "none"}
    with Daemon("--state", tmp_path) as daemon:
        daemon.commit({"op": "apply", "layer": {"variables": variables, "sublayers": [layer]}})
        daemon.set("root", {"variables.place": [10, 10, 30, 30]})
        assert daemon.model("a", "frame") == [10, 10, 30, 5]
        daemon.set("root", {"variables.turn": "scale(2)"})
    with Daemon("--state", tmp_path) as daemon:
        assert daemon.model("a", "bounds.size") == [30, 5]
        daemon.set("root", {"variables.place": [0, 0, 40, 40], "variables.turn": "none"})
        assert daemon.model("a", "frame") == [0, 0, 40, 5]


def test_a_commit_that_ends_at_its_start_takes_its_variables_back(daemon):
    label = {"id": "t", "type": "text", "string": var("word"), "opacity": var("alpha")}
    daemon.add({"id": "p", "variables": {"word": "a", "alpha": 1}, "sublayers": [label]})
    daemon.set("p", {"variables.word": "b", "variables.alpha": 0}, name="change", paused=True)
    daemon.commit({"op": "control", "name": "change", "finish": "start"})
    assert daemon.model("p", "variables") == {"word": "a", "alpha": 1}
    assert (daemon.model("t", "string"), daemon.model("t", "opacity")) == ("a", 1)
    daemon.set("p", {"variables.word": "c"})
    assert daemon.model("t", "string") == "c"


@pytest.mark.parametrize(
    "name, values, path, words",
    [
        ("a", {"borderColor": var("acent")}, "borderColor", 'did you mean "accent"'),
        ("a", {"opacity": var("accent")}, "opacity", '"accent" does not fit'),
        ("a", {"opacity": var("absent", default="high")}, "opacity.default", "expected a number"),
        ("a", {"opacity": var("accent", fallback=1)}, "opacity.fallback", "unknown field"),
        ("a", {"opacity": var(3)}, "opacity.var", "expected a string"),
        ("a", {"contents": var("accent")}, "contents", '"red"'),
        ("a", {"variables": {"x": var("y"), "y": var("x")}, "opacity": var("x")}, "opacity", "cycle"),
        ("p", {"variables.accent": 7}, "variables.accent", 'backgroundColor of the layer "a"'),
        ("p", {"variables": {}}, "variables", 'unknown variable "accent"'),
        ("p", {"variables": {str(n): n for n in range(5000)}}, "variables", "4096"),
        ("a", {"position": var("x", default=[0, 0]), "frame.size": [9, 9]}, "frame.size", '"bounds.size"'),
        ("a", {"x": 1}, "x", '"position.x"'),
        ("a", {"text": "a"}, "text", '"string" on a layer of the type "text"'),
        ("a", {"color": "red"}, "color", '"backgroundColor"'),
        ("a", {"src": "a.png"}, "src", '"contents"'),
        ("a", {"visible": False}, "visible", '"hidden"'),
    ],
)
def test_bad_input_is_refused_with_its_path(themed, name, values, path, words):
    before = themed.call("dump")
    refused = refusal(themed, {"op": "set", "id": name, "values": values})
    assert refused.path == f"ops[0].values.{path}" and words in refused.message
    assert themed.call("dump") == before

"""Values that follow other values."""

import time

import pytest
from fingers import Finger
from harness import BLACK, BLUE, GREEN, RED, Daemon, box, eventually, linear, near, pixels
from PIL import Image, ImageChops

KNOB = box("knob", [20, 100, 40, 40], draggable={"axis": "x", "limits": [40, 360]})
TEXT = {"type": "text", "font": "DejaVu Sans Mono", "fontSize": 20}


def follow(output=None, name="knob", key_path="position.x", inputs=(40, 360), **more):
    return {"id": name, "keyPath": key_path, **({"input": list(inputs), "output": output} if output else {}), **more}


def put_knob(daemon, x):
    daemon.set("knob", {"position.x": x}, animation=False)


def test_a_fill_and_a_label_follow_a_finger_in_the_same_frame(renderer, daemon):
    fill = box("fill", [40, 0, 0, 10], "lime", anchorPoint=[0, 0], bind={"bounds.size.width": follow([0, 320])})
    label = {**TEXT, "id": "label", "position": [100, 200], "bind": {"string": follow([0, 100], format="%.0f%%")}}
    daemon.add(KNOB, fill, label)
    daemon.picture()
    Finger(daemon, 40, 120).move(240, 0)
    bound = daemon.picture()
    pixels(bound, {(279, 5): GREEN, (281, 5): BLACK})
    assert (daemon.shown("label", "string"), daemon.model("label", "string")) == ("75%", "")
    daemon.set("label", {"bind": None, "string": "75%"}, animation=False)
    assert ImageChops.difference(bound, daemon.picture()).getbbox() is None


@pytest.mark.parametrize(
    ("key_path", "binding", "x", "expected"),
    [
        ("position.y", follow(), 75, 75),
        ("opacity", follow([1, 0]), 120, 0.75),
        ("opacity", follow([1, 0]), 1000, 0),
        ("position.y", follow([0, 320], clamp=False), 0, -40),
        ("position.y", follow([0, 320], step=50), 120, 100),
        ("position.y", follow([0, 10, -10], inputs=[0, 100, 300]), 250, -5),
        ("transform.rotation.z", follow([0, "2rad"]), 200, 1),
        ("transform.scale", follow([1, 3]), 200, 2),
        ("frame.size.width", follow([0, 100]), 200, 50),
        ("position", follow([[0, 0], [8, 16]]), 120, [2, 4]),
        ("backgroundColor", follow(["red", "blue"]), 120, [0.75, 0, 0.25, 1]),
        ("backgroundColor", follow(["red", "blue"], inputs=[0, 100], step=100), 60, [0, 0, 1, 1]),
    ],
)
def test_a_number_is_mapped(daemon, key_path, binding, x, expected):
    daemon.add(KNOB, box("a", bind={key_path: binding}))
    before = daemon.model("a", key_path)
    put_knob(daemon, x)
    near(daemon.shown("a", key_path), expected)
    assert daemon.model("a", key_path) == before


@pytest.mark.parametrize(
    ("form", "x", "text"),
    [("%.1f km/h", 2.26, "2.3 km/h"), ("%03.0f", 7, "007"), ("%+.0f%%", 5, "+5%"), ("<%.0f°>", -0.2, "<0°>")],
)
def test_a_number_is_formatted(daemon, form, x, text):
    daemon.add(KNOB, {**TEXT, "id": "a", "bind": {"string": follow(format=form)}})
    put_knob(daemon, x)
    assert daemon.shown("a", "string") == text


def test_bound_images_and_paths_are_drawn(renderer, daemon):
    daemon.upload("low", Image.new("RGB", (4, 4), RED))
    daemon.upload("high", Image.new("RGB", (4, 4), BLUE))
    paths = follow(["M0 0H10V20H0Z", "M0 0H90V20H0Z"])
    daemon.add(KNOB, {"frame": [0, 0, 20, 20], "bind": {"contents": follow(["low", "high"])}})
    daemon.add({"type": "shape", "frame": [0, 40, 90, 20], "fillColor": "lime", "bind": {"path": paths}})
    pixels(daemon.picture(), {(10, 10): RED, (45, 50): BLACK})
    put_knob(daemon, 200)
    pixels(daemon.picture(), {(10, 10): (128, 0, 128), (45, 50): GREEN, (55, 50): BLACK}, within=2)


def test_the_model_shows_while_the_source_is_absent(daemon):
    binding = {"opacity": follow([0, 1]), "string": follow(format="%.0f")}
    daemon.add({**TEXT, "id": "a", "frame": [0, 0, 99, 30], "opacity": 0.9, "bind": binding})
    assert daemon.picture().getbbox() is None
    for _ in range(2):
        assert (daemon.shown("a", "opacity"), daemon.shown("a", "string")) == (0.9, "")
        daemon.add({"id": "knob", "position": [200, 0]})
        assert (daemon.shown("a", "opacity"), daemon.shown("a", "string")) == (0.5, "200")
        assert daemon.picture().getbbox() is not None
        daemon.commit({"op": "remove", "id": "knob"})
        assert daemon.picture().getbbox() is None


def test_a_binding_wins_over_animations_and_survives_other_changes(daemon):
    slide = {"keyPath": "position", "from": [0, 0], "to": [100, 100], **linear()}
    daemon.add(KNOB, box("a", bind={"position.y": follow()}, animations={"slide": slide}))
    daemon.set("a", {"opacity": 0.5, "variables.unused": 1})
    for _ in range(3):
        daemon.advance(0.25)
    near(daemon.shown("a", "position"), [75, 40])


def test_a_long_chain_follows_an_animation_in_one_frame_whatever_its_order(daemon):
    chain = [{"id": f"n{index}", "bind": {"position.x": follow(name=f"n{index + 1}")}} for index in range(3000)]
    daemon.add(*chain, {"id": "n3000", "position": [7, 0]})
    assert daemon.shown("n0", "position.x") == 7
    daemon.set("n3000", {"position.x": 107}, animation=linear())
    daemon.advance(0.5)
    near(daemon.shown("n0", "position.x"), 57)


def test_two_layers_may_follow_each_other_on_different_key_paths(daemon):
    daemon.add(
        box("a", bind={"frame.origin.y": follow(name="b", key_path="frame.size.width")}),
        box("b", bind={"frame.size.width": follow(name="a", key_path="position.x")}),
    )
    daemon.set("a", {"position.x": 33}, animation=False)
    assert daemon.shown("a", "frame.origin.y") == 33


def test_a_cycle_is_refused_with_its_path(daemon):
    daemon.add({"id": "b", "bind": {"opacity": follow(name="a", key_path="position.x")}})
    inner = {"id": "a", "bind": {"position": follow([[0, 0], [1, 1]], "b", "opacity")}}
    refusal = daemon.refusal("commit", ops=[{"op": "add", "layer": {"sublayers": [{}, inner]}}])
    assert refusal.path == "ops[0].layer.sublayers[1].bind.position" and "cycle" in refusal.message
    assert daemon.refusal("get", id="a").reason == "noSuchLayer"


def test_a_cycle_that_a_move_closes_does_not_hang(daemon):
    rising = {"input": [0, 1], "output": [1, 2], "clamp": False}
    daemon.add({"id": "a", "variables": {"v": 0}, "bind": {"variables.v": {"id": "b", "keyPath": "position.x"}}})
    daemon.add({"id": "b", "bind": {"position.x": {"keyPath": "variables.v", **rising}}})
    daemon.commit({"op": "move", "id": "b", "parent": "a"})
    daemon.advance(1)
    assert daemon.shown("b", "position.x") > 0


@pytest.mark.parametrize(
    ("key_path", "binding", "place"),
    [
        ("opacity", {"keyPath": "opacity"}, ""),
        ("wrapped", follow(), ""),
        ("opacity", {}, ".keyPath"),
        ("opacity", follow(key_path="position"), ".keyPath"),
        ("opacity", follow(key_path="strokeEnd"), ".keyPath"),
        ("opacity", follow([0, 1], inputs=[5, 5]), ".input[1]"),
        ("opacity", follow([0, 1, 2]), ".output"),
        ("opacity", follow(step=0), ".step"),
        ("opacity", follow(format="%f"), ".format"),
        ("opacity", {"clock": "%H"}, ".clock"),
        ("backgroundColor", follow(), ".output"),
        ("backgroundColor", follow(["red", "blew"]), ".output[1]"),
        *(
            ("string", follow(format=form), ".format")
            for form in ("%s", "%n", "%d", "%f %f", "", "%999f", "%*f", "%f%")
        ),
        ("string", {"clock": "%Q"}, ".clock"),
        ("string", {"clock": "%H", "zone": "Mars/Olympus"}, ".zone"),
        ("string", {"secondsUntil": "2027-02-30T00:00:00Z"}, ".secondsUntil"),
    ],
)
def test_a_bad_binding_is_refused_with_its_path(daemon, key_path, binding, place):
    daemon.add(KNOB, {**TEXT, "id": "a"})
    refusal = daemon.refusal("commit", ops=[{"op": "set", "id": "a", "values": {"bind": {key_path: binding}}}])
    assert refusal.path == f"ops[0].values.bind.{key_path}{place}"


def dial(**more):
    digits = {**TEXT, "id": "digits", "bind": {"string": {"keyPath": "variables.speed", "format": "%.0f"}}}
    return box("dial", [0, 0, 400, 300], "navy", variables={"speed": 0}, sublayers=[digits], **more)


@pytest.mark.parametrize("values", [{"variables.speed": 80}, {"variables": {"speed": 80}}])
def test_a_variable_animates_and_redraws_only_what_follows_it(daemon, values):
    daemon.add(dial())
    daemon.call("advance", frames=1)
    daemon.call("subscribe", events=["frame"])
    daemon.set("dial", values, animation=linear())
    daemon.call("advance", frames=15)
    near(daemon.shown("dial", "variables.speed"), 20)
    assert (daemon.shown("digits", "string"), daemon.model("dial", "variables.speed")) == ("20", 80)
    assert 0 < max(frame["damagePixels"] for frame in daemon.events("frame")) < 2000
    daemon.set("dial", {"variables.speed": 0}, animation=linear())
    daemon.advance(0.5)
    assert daemon.shown("digits", "string") == "10"


def test_a_variable_takes_explicit_animations_and_pressed_values(daemon):
    daemon.add(dial(pressed={"variables.speed": 5}, cornerRadius={"var": "speed"}))
    finger = Finger(daemon, 200, 200).rest()
    assert daemon.shown("digits", "string") == "5"
    finger.lift()
    daemon.advance(1)
    sweep = {"type": "keyframe", "keyPath": "variables.speed", "values": [0, 160, 0], "duration": 2}
    daemon.commit({"op": "animate", "id": "dial", "animation": sweep})
    daemon.advance(0.25)
    daemon.commit({"op": "stop", "id": "dial", "hold": True})
    near([daemon.model("dial", "variables.speed"), daemon.model("dial", "cornerRadius")], [40, 40])
    assert (
        "holds a number" in daemon.refusal("commit", ops=[{"op": "animate", "id": "root", "animation": sweep}]).message
    )


def test_a_scroll_offset_scrubs_animations_both_ways(daemon):
    keys = {"type": "keyframe", "keyPath": "position.x", "values": [0, 100, 0], "duration": 1}
    scrub = {"timeOffset": follow([0, 1], "page", "contentOffset.y", [0, 200])}
    daemon.add({"id": "page", "type": "scroll", "frame": [0, 0, 400, 300], "contentSize": [400, 900]})
    daemon.add({"speed": 0, "bind": scrub, "sublayers": [box("a", animations={"keys": keys})]})
    for offset, x in [(50, 50), (500, 0), (100, 100), (20, 20)]:
        daemon.set("page", {"contentOffset.y": offset}, animation=False)
        daemon.advance(5)
        near(daemon.shown("a", "position.x"), x)


def test_each_row_follows_its_own_parts_and_fields(daemon):
    bind = {"opacity": follow([{"var": "least"}, 1], "part", "variables.level", [0, 10])}
    parts = [{"id": "part", "variables": {"other": 1}}, {"id": "bar", "bind": bind}]
    items = [{"id": "a", "level": 0, "least": 0.25}, {"id": "b", "level": 5, "least": 0}]
    daemon.add({"id": "list", "template": {"sublayers": parts}, "items": items})
    assert [daemon.shown(f"list/{row}/bar", "opacity") for row in "ab"] == [0.25, 0.5]
    daemon.set("list", {"items": [{**items[1], "level": 10}]}, animation=linear())
    daemon.advance(0.5)
    near(daemon.shown("list/b/bar", "opacity"), 0.75)


def test_a_leaving_layer_keeps_its_bound_values(daemon):
    leave = {"onOrderOut": {"keyPath": "position.y", "by": 0.001, "duration": 1}}
    daemon.add({"id": "both", "actions": leave, "sublayers": [KNOB, box("a", bind={"position.x": follow([200, 300])})]})
    daemon.commit({"op": "remove", "id": "both"})
    daemon.advance(0.5)
    pixels(daemon.picture(), {(200, 10): RED, (10, 10): BLACK})


def test_layout_leaves_room_for_a_bound_text(daemon):
    label = {**TEXT, "bind": {"string": follow([0, 100], format="%.0f%%")}}
    daemon.add(KNOB, {"frame": [0, 0, 400, 30], "layout": "row", "sublayers": [label, box("next")]})
    width = daemon.call("measure", string="100%", font=TEXT["font"], fontSize=20)["size"][0]
    for x in (40, 360):
        put_knob(daemon, x)
        assert daemon.shown("next", "frame.origin.x") == width


def test_bindings_are_dumped_and_saved(tmp_path):
    layer = {**TEXT, "id": "a", "bind": {"string": follow([0, {"var": "top"}], format="%.0f")}}
    with Daemon("--state", tmp_path) as daemon:
        daemon.commit({"op": "apply", "layer": {"variables": {"top": 8}, "sublayers": [layer, KNOB]}})
        put_knob(daemon, 200)
        assert daemon.call("dump", id="a")["layer"] == layer
    with Daemon("--state", tmp_path) as daemon:
        assert daemon.shown("a", "string") == "4"


def test_bindings_count_toward_the_memory_limit():
    wide = {"opacity": follow(list(range(256)), inputs=list(range(256)))}
    with Daemon(config="[limits]\nmemoryBytes = 32M\n") as daemon:
        daemon.add(*[{}] * 2000)
        refusal = daemon.refusal(
            "commit", ops=[{"op": "add", "layer": {"template": {"bind": wide}, "items": [{}] * 2000}}]
        )
        assert "memoryBytes" in refusal.message


def test_a_counting_text_is_never_blank_or_stale_on_the_real_clock(renderer, live):
    live.call("subscribe", events=["frame"])
    live.add(dial(), wait="presented")
    live.set("digits", {"frame": [0, 0, 200, 30]}, animation=False)
    live.set("dial", {"variables.speed": 5000}, animation=linear(0.5), wait="completed")
    time.sleep(0.2)
    eventually(lambda: live.shown("digits", "string") == "5000")
    counted = live.picture()
    frames = live.events("frame")
    assert frames and not any(frame["missingContent"] for frame in frames)
    live.set("digits", {"bind": None, "string": "5000"}, animation=False, wait="presented")
    assert ImageChops.difference(counted, live.picture()).getbbox() is None

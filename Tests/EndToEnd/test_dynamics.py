"""Behaviors through the socket. The laws of physics themselves are checked in DynamicsTests."""

import random

import pytest
from harness import BLACK, RED, ROOT, Daemon, Refusal, box, eventually, near, pixels


def gravity(*items):
    return {"type": "gravity", "items": items}


def walls(*items):
    return {"type": "collision", "items": items, "referenceBounds": True}


def world(behaviors, *items):
    return {"id": "w", "frame": [0, 0, 400, 300], "sublayers": items, "behaviors": behaviors}


def behave(key, behavior):
    return {"op": "behave", "id": "w", "key": key, "behavior": behavior}


def stack():
    ids = ["low", "high"]
    return world(
        {"g": gravity(*ids), "c": walls(*ids)}, box("low", [100, 200, 40, 40]), box("high", [100, 100, 40, 40])
    )


def test_the_simulation_owns_model_and_presentation(daemon):
    spin = {"type": "item", "items": ["a"], "addAngularVelocity": 2}
    daemon.add(world({"g": gravity("a"), "i": spin}, box("a")))
    daemon.advance(0.5)
    for key_path, value, within in [
        ("position", [10, 135], 2.5),
        ("transform.rotation.z", 1, 1e-3),
        ("velocity", [0, 500], 0.1),
        ("angularVelocity", 2, 1e-3),
    ]:
        near(daemon.shown("a", key_path), value, within)
        near(daemon.model("a", key_path), value, within)
    near(daemon.call("dump", id="a")["layer"]["position"], [10, 135], 2.5)
    pixels(daemon.picture(), {(10, 135): RED, (10, 10): BLACK})


@pytest.mark.parametrize("start", [0, 0.003])
def test_motion_between_ticks_is_interpolated(daemon, start):
    daemon.advance(start)
    daemon.add(world({"i": {"type": "item", "items": ["a"], "addVelocity": [1000, 0]}}, box("a")))
    daemon.advance(0.1)
    first = daemon.shown("a", "position.x")
    near(first, 110, 1000 / 120)
    for step in range(1, 20):
        daemon.advance(0.001)
        near(daemon.shown("a", "position.x"), first + step, 0.01)


def test_the_result_is_the_same_at_any_refresh_rate():
    ids = [f"b{index}" for index in range(12)]
    boxes = [box(name, [30 + 25 * index, 20 * index, 30, 20]) for index, name in enumerate(ids)]
    matter = {"type": "item", "items": ids, "elasticity": 0.6, "friction": 0.3, "addAngularVelocity": 3}
    kick = {"type": "push", "items": ids[:5], "mode": "instantaneous", "direction": [0.3, -0.4]}
    results = []
    for refresh, by_frames in [(60, True), (50, True), (144, True), (60, False)]:
        with Daemon("--refresh", str(refresh), size="64x48") as daemon:
            half_second = {"frames": refresh // 2} if by_frames else {"seconds": 0.5}
            daemon.add(world({"g": gravity(*ids), "c": walls(*ids), "i": matter}, *boxes))
            for op in [behave("kick", kick), {"op": "remove", "id": "b7"}, behave("kick", kick)]:
                daemon.call("advance", **half_second)
                daemon.commit(op)
            daemon.call("advance", **half_second)
            results.append([number for name in ids[:7] for number in daemon.shown(name, "position")])
    for result in results[1:]:
        near(result, results[0], 1e-6)


def test_contacts_and_rest_are_reported_and_nothing_shows_between_resting_items(daemon):
    daemon.call("subscribe", events=["contact", "rest"])
    daemon.add(stack())
    daemon.advance(5)
    floor, between = [contact for contact in daemon.events("contact") if contact["began"]][:2]
    assert (floor["id"], floor["boundary"], floor["scene"]) == ("low", "referenceBounds", "main")
    near(floor["point"], [120, 300], 1)
    near(floor["time"], (2 * 60 / 1000) ** 0.5, 0.02)
    assert (between["id"], between["other"]) == ("low", "high")
    (rest,) = daemon.events("rest")
    assert rest["id"] == "w"
    assert between["time"] < rest["time"] < 3
    pixels(daemon.picture(), {(120, y): RED for y in (259, 260, 299)}, 70)


def test_rest_runs_no_ticks_and_draws_no_frames(daemon, live):
    daemon.add(stack())
    daemon.advance(365 * 86400)
    near(daemon.shown("high", "position.y"), 240, 0.5)
    live.call("subscribe", events=["rest"])
    live.add(stack())
    assert live.read()["method"] == "rest"
    live.commit(wait="presented")
    frames, now = live.call("stats")["frames"], live.call("info")["time"]
    eventually(lambda: live.call("info")["time"] > now + 0.5)
    assert live.call("stats")["frames"] == frames


def test_a_behavior_can_be_changed_and_removed_while_it_runs(daemon):
    daemon.add(world({"g": gravity("a")}, box("a")))
    daemon.advance(0.5)
    daemon.commit(behave("g", {**gravity("a"), "direction": [1, 0]}))
    daemon.advance(0.25)
    near(daemon.shown("a", "velocity"), [250, 500], 0.1)
    position = daemon.shown("a", "position")
    daemon.call("subscribe", events=["rest"])
    daemon.commit(behave("g", None))
    daemon.advance(1)
    assert len(daemon.events("rest")) == 1
    near(daemon.shown("a", "position"), position)
    near(daemon.model("a", "position"), position)
    near(daemon.shown("a", "velocity"), [0, 0])


def test_behave_kicks_again_but_apply_does_not(daemon):
    kick = {"type": "push", "items": ["a"], "mode": "instantaneous", "direction": [1, 0]}
    scene = {"sublayers": [world({"k": kick}, box("a", [0, 0, 100, 100]))]}
    daemon.commit({"op": "apply", "layer": scene})
    daemon.advance(1)
    daemon.commit({"op": "apply", "layer": scene})
    daemon.commit({"op": "apply", "layer": daemon.call("dump")["layer"]})
    near(daemon.shown("a", "velocity"), [100, 0], 0.01)
    daemon.commit(behave("k", kick))
    near(daemon.shown("a", "velocity"), [200, 0], 0.01)


def test_a_set_teleports_an_item_even_to_where_it_started(daemon):
    daemon.add(stack())
    daemon.advance(3)
    daemon.set("high", {"position": [120, 120], "transform.rotation.z": 0.5})
    near(daemon.shown("high", "position"), [120, 120])
    daemon.advance(0.2)
    near(daemon.shown("high", "position"), [120, 140], 1)
    near(daemon.shown("high", "transform.rotation.z"), 0.5, 1e-4)
    daemon.set("high", {"position.x": 300})
    near(daemon.shown("high", "position"), [300, 140], 1)


@pytest.mark.parametrize(
    ("op", "height"),
    [
        ({"op": "remove", "id": "low"}, 280),
        ({"op": "move", "id": "low", "parent": "root"}, 280),
        ({"op": "set", "id": "low", "values": {"position.x": 300}}, 280),
        ({"op": "set", "id": "low", "values": {"bounds.size.height": 20}}, 260),
        ({"op": "set", "id": "w", "values": {"frame": [0, 0, 400, 350]}}, 290),
        (behave("c", {**walls("low", "high"), "mode": "boundaries"}), 280),
    ],
)
def test_a_pile_at_rest_wakes_when_what_holds_it_changes(daemon, op, height):
    daemon.add(stack())
    daemon.advance(3)
    daemon.commit(op)
    daemon.advance(3)
    near(daemon.shown("high", "position.y"), height, 0.5)


def test_the_walls_of_the_root_turn_with_the_output(daemon):
    scene = {"sublayers": [box("a")], "behaviors": {"g": gravity("a"), "c": walls("a")}}
    daemon.commit({"op": "apply", "layer": scene})
    daemon.advance(3)
    daemon.call("output", name="HEADLESS-1", rotation=90)
    daemon.advance(3)
    near(daemon.shown("a", "position.y"), 390, 0.5)


def test_walls_that_close_in_take_their_items_along(daemon):
    daemon.add(stack())
    daemon.advance(3)
    daemon.set("w", {"frame": [0, 0, 80, 300]})
    daemon.advance(3)
    near([*daemon.shown("low", "position"), *daemon.shown("high", "position")], [60, 280, 60, 240], 1)


def test_an_item_that_is_added_again_starts_afresh(daemon):
    daemon.add(world({"g": gravity("a")}, box("a")))
    daemon.advance(1)
    daemon.commit({"op": "remove", "id": "a"}, {"op": "add", "parent": "w", "layer": box("a", [90, 0, 20, 20])})
    daemon.advance(0.2)
    near(daemon.shown("a", "position"), [100, 30], 1)


def test_removing_the_holder_ends_its_simulation(daemon):
    daemon.add(world({"n": {"type": "field", "kind": "noise", "items": ["a"]}}, box("a")))
    daemon.advance(0.1)
    daemon.commit({"op": "remove", "id": "w"})
    daemon.advance(365 * 86400)
    assert daemon.call("stats")["layers"] == 1


@pytest.mark.parametrize(
    ("behavior", "path"),
    [
        (gravity("nobody"), "ops[0].behavior"),
        (gravity("w"), "ops[0].behavior"),
        ({"type": "attachment", "item": "a", "to": "a"}, "ops[0].behavior.to"),
        ({"type": "snap", "item": "a", "point": [1e30, 0]}, "ops[0].behavior.point[0]"),
    ],
)
def test_a_bad_behavior_is_refused_with_its_path(daemon, behavior, path):
    daemon.add(world({}, box("a")))
    assert daemon.refusal("commit", ops=[behave("k", behavior)]).path.startswith(path)


def random_op(dice, schemas, ids):
    """A behavior with fields drawn from its schema, or a change to an item."""

    def number():
        return dice.choice(
            [dice.random(), dice.random(), dice.uniform(-50, 300), dice.choice([0, 1e-30, 1e6, -1e6, 1e15])]
        )

    def value(name, schema):
        schema = dice.choice(schema.get("anyOf", [schema]))
        if name in ("item", "to"):
            return dice.choice(ids)
        if name == "items":
            return dice.sample(ids, 3)
        match schema.get("type"):
            case "number":
                return number()
            case "array":
                return [number() for _ in range(schema["minItems"])]
            case "boolean":
                return dice.random() < 0.6
            case "string":
                return "M{} {} {} {} {} {}Z".format(*(number() for _ in range(6)))
            case "object":
                return {"radius": number()} if name == "region" else {"top": value("", {"type": "string"})}
        return schema.get("const") or dice.choice(schema["enum"])

    if dice.random() < 0.25:
        values = {"frame": [number(), number(), abs(number()), abs(number())], "transform.rotation.z": number()}
        return {"op": "set", "id": dice.choice([*ids, "w"]), "values": values}
    schema = dice.choice(schemas)
    names = [name for name in schema["properties"] if name in schema["required"] or dice.random() < 0.35]
    return behave(f"k{dice.randrange(10)}", {name: value(name, schema["properties"][name]) for name in names})


def behavior_schemas(schema):
    if (
        isinstance(schema, dict)
        and "const" in schema.get("properties", {}).get("type", {})
        and "item" in str(schema["required"])
    ):
        return [schema]
    parts = schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else []
    return [found for part in parts for found in behavior_schemas(part)]


@pytest.mark.parametrize("seed", range(3))
def test_random_behaviors_and_extreme_values_abort_nothing(daemon, seed):
    dice, ids, accepted = random.Random(seed), list("abcde"), set()
    schemas = behavior_schemas(daemon.call("schema"))
    daemon.add(world({}, *(box(name, [60 * index, 50, 40, 30]) for index, name in enumerate(ids))))
    for _ in range(400):
        op = random_op(dice, schemas, ids)
        try:
            daemon.commit(op, animation=False)
        except Refusal as refusal:
            assert refusal.path.startswith("ops[0]."), refusal
            continue
        accepted.add(op.get("behavior", {}).get("type"))
        daemon.advance(dice.uniform(0, 0.2))
        assert all(abs(number) <= 2e15 for number in daemon.shown(dice.choice(ids), "position"))
    assert accepted >= {"gravity", "collision", "snap", "push", "attachment", "item", "field"}


def test_the_playground_stays_lively_and_keeps_its_balls():
    with Daemon("--scene", ROOT / "config/scenes/playground.json", size="320x180") as daemon:
        daemon.call("subscribe", events=["rest"])
        daemon.advance(60)
        assert daemon.events("rest") == []
        fountain = daemon.call("dump", id="fountain")["layer"]
        _, _, width, height = fountain["bounds"]
        for ball in fountain["behaviors"]["fall"]["items"]:
            x, y = daemon.shown(ball, "position")
            assert 0 < x < width and 0 < y < height


def test_a_behavior_for_each_of_many_items_takes_little_memory_to_add_and_to_restore(tmp_path):
    """A copy of all behaviors for each op would take about a gigabyte."""
    ids = [f"l{index}" for index in range(4000)]
    snaps = [behave(name, {"type": "snap", "item": name, "point": [5, 5]}) for name in ids]
    most_kibibytes = 300 << 10
    with Daemon("--state", tmp_path) as daemon:
        daemon.add(world({}, *(box(name, hidden=True) for name in ids)))
        daemon.commit(*snaps)
        assert daemon.status("VmHWM") < most_kibibytes
    with Daemon("--state", tmp_path) as daemon:
        daemon.advance(0.05)
        assert daemon.shown(ids[-1], "position.x") < 10
        assert daemon.status("VmHWM") < most_kibibytes

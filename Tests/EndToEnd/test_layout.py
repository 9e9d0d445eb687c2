"""Layout against Chromium, against itself after random changes, and with real text, touches and outputs."""

import json
import random

import pytest
from browser import Browser
from harness import Daemon, box, linear, near
from layout_trees import (
    Trees,
    disagreements,
    frames_in_chromium,
    frames_in_lamina,
    open_standards_page,
    resolved_frames,
    upload_images,
)
from programs import laminactl

TREES = 100
MONO = {"type": "text", "font": "DejaVu Sans Mono", "fontSize": 12 * 2048 / 1233}  # 12 points a letter, 24 a line.


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("profile")) as browser:
        open_standards_page(browser)
        yield browser


@pytest.mark.parametrize(
    "features",
    [
        "wrap percent auto",
        "grid percent auto inset",
        "ratio image wrap percent inset",
        "ratio image grid",
        "text wrap grid inset",
        "text baseline grid",
    ],
)
def test_random_trees_have_the_frames_that_chromium_gives_them(daemon, chromium, features):
    upload_images(daemon)
    trees = [Trees(seed, set(features.split())).tree() for seed in range(TREES)]
    wanted = frames_in_chromium(chromium, trees)
    assert sum(map(len, wanted)) > 5 * TREES
    found = [disagreements(frames_in_lamina(daemon, tree), want) for tree, want in zip(trees, wanted, strict=True)]
    wrong = {seed: lines[0] for seed, lines in enumerate(found) if lines}
    # Chromium changes in corners of CSS from one version to the next, and a word may fit by a 64th of a pixel.
    assert len(wrong) <= TREES / 50, wrong


def random_op(dice, trees, ids):
    layer, other = dice.choice(ids), dice.choice(["top", *ids])
    made = trees.item(dice.choice(["row", "grid"]), depth=2)
    common = {name: value for name, value in made.items() if name not in ("id", "type", "sublayers")}
    name = dice.choice([*common, "hidden"])
    return dice.choice(
        [
            {"op": "add", "parent": other, "index": 0, "layer": made},
            {"op": "remove", "id": layer},
            {"op": "move", "id": layer, "parent": other},
            {"op": "apply", "id": layer, "layer": made | {"id": layer}},
            {"op": "set", "id": "top", "values": {"bounds.size.width": dice.randint(100, 600)}},
            {"op": "set", "id": layer, "values": {"string": "xx " * dice.randint(0, 9)}},
            {"op": "set", "id": layer, "values": {name: None}},
            *[{"op": "set", "id": layer, "values": {name: common.get(name, True)}}] * 4,
        ]
    )


def shown_layers(layer):
    """A hidden layer keeps the frame that it last had."""
    for sublayer in layer.get("sublayers", []):
        if not sublayer.get("hidden"):
            yield sublayer["id"]
            yield from shown_layers(sublayer)


@pytest.mark.parametrize("seed", range(6))
def test_changes_and_refused_commits_leave_the_frames_of_a_fresh_layout(daemon, seed):
    dice = random.Random(seed)
    trees = Trees(seed, {"text", "baseline", "image", "ratio", "grid", "wrap", "inset", "percent", "auto"})
    upload_images(daemon)
    daemon.add(trees.tree())
    outcomes = []
    for step in range(80):
        while len(ids := list(resolved_frames(daemon))) < 4:
            daemon.commit({"op": "apply", "id": "top", "layer": trees.tree()})
        daemon.send("commit", ops=[random_op(dice, trees, ids) for _ in range(dice.randint(1, 2))])
        outcomes.append("result" in daemon.reply())
        specified = daemon.call("dump", id="top")["layer"]
        daemon.commit({"op": "add", "layer": specified}, scene="fresh")
        changed, fresh = resolved_frames(daemon), resolved_frames(daemon, scene="fresh")
        for name in shown_layers(specified):
            assert changed[name] == pytest.approx(fresh[name]), f"step {step}, {name} in {json.dumps(specified)}"
            if step % 20 == 0:
                assert daemon.model(name, "frame") == pytest.approx(fresh[name]), f"step {step}, {name} on the stage"
        daemon.commit({"op": "remove", "id": "root"}, scene="fresh")
    assert 20 < sum(outcomes) < len(outcomes)


def test_info_names_the_feature(daemon):
    assert "layout" in daemon.call("info")["features"]


@pytest.mark.parametrize(("scale", "design"), [(1, [0, 0]), (1.5, [0, 0]), (1, [160, 99])])
def test_neighbours_and_nested_layers_show_no_lines(scale, design):
    def thirds(depth):
        if depth == 0:
            return {"flexGrow": 1, "backgroundColor": "white"}
        return {"flexGrow": 1, "layout": ["row", "column"][depth % 2], "sublayers": [thirds(depth - 1)] * 3}

    with Daemon(size="200x130", config=f"[output HEADLESS-1]\nscale = {scale}") as daemon:
        for layer in (
            thirds(4),
            {"sublayers": [{"position": [0.2, 0.4], "sublayers": [thirds(4) | {"frame": [-3, -3, 210, 140]}]}]},
        ):
            daemon.commit({"op": "apply", "layer": layer | {"designSize": design}}, animation=False)
            assert daemon.picture().crop((0, 4, 200, 126)).convert("L").getextrema() == (255, 255)


def test_a_rotated_output_wraps_its_text_again(daemon):
    note = {**MONO, "id": "note", "string": "x" * 20 + " " + "x" * 9, "wrapped": True}
    daemon.commit({"op": "apply", "layer": {"layout": "column", "sublayers": [note, {"id": "rest", "flexGrow": 1}]}})
    assert daemon.shown("rest", "frame") == [0, 24, 400, 276]
    daemon.call("output", rotation=90)
    daemon.call("advance", frames=1)
    assert daemon.shown("rest", "frame") == [0, 48, 300, 352]


def test_a_label_is_truncated_or_shrunk_to_the_room_that_is_left(daemon):
    price = {**MONO, "id": "price", "string": "9.50", "flexShrink": 0}
    dish = {**MONO, "id": "dish", "string": "x" * 30, "truncationMode": "end"}
    daemon.add({"frame": [0, 0, 240, 0], "layout": "row", "gap": 12, "alignItems": "start", "sublayers": [dish, price]})
    assert daemon.model("dish", "frame") + daemon.model("price", "frame") == [0, 0, 180, 24, 192, 0, 48, 24]
    assert daemon.picture().crop((180, 0, 192, 24)).getbbox() is None
    daemon.set("dish", {"minimumScaleFactor": 0.4}, animation=False)
    assert daemon.model("dish", "frame") == [0, 0, 180, 12]
    assert 176 <= daemon.picture().crop((0, 0, 192, 24)).getbbox()[2] <= 180


def test_a_dragged_layer_leaves_its_place_until_it_is_moved_back(daemon):
    cards = [{"id": name, "width": 50, "height": 40, "draggable": True} for name in "abc"]
    daemon.add({"id": "row", "frame": [0, 0, 400, 40], "layout": "row", "sublayers": cards})
    for phase, point in [("down", [75, 20]), ("move", [75, 60]), ("move", [175, 120])]:
        daemon.call("touch", phase=phase, point=point)
        daemon.call("advance", frames=2)
    daemon.set("a", {"width": 60}, animation=False)
    daemon.call("touch", phase="up")
    daemon.advance(1)
    assert daemon.shown("b", "frame") + daemon.shown("c", "frame") == [150, 100, 50, 40, 60, 0, 50, 40]
    daemon.commit({"op": "move", "id": "b", "index": 0}, animation=linear())
    daemon.advance(0.5)
    near(daemon.shown("b", "frame") + daemon.shown("c", "frame"), [75, 50, 50, 40, 85, 0, 50, 40])


@pytest.mark.parametrize("is_released", [False, True])
def test_a_layer_that_stops_being_draggable_is_let_go(daemon, is_released):
    card = {"id": "a", "frame": [0, 0, 50, 40], "draggable": {"axis": "x", "stops": [25, 300]}}
    daemon.add(card)
    for phase, x in [("down", 20), ("move", 60), ("move", 200), *[("up", 200)] * is_released]:
        daemon.call("touch", phase=phase, point=[x, 20])
        daemon.call("advance", frames=2)
    pinned = {"id": "a", "width": 50, "height": 40, "inset": {"left": 10, "top": 0}}
    first = daemon.commit({"op": "apply", "id": "a", "layer": pinned}, animation=False)["transaction"]
    daemon.advance(1)
    assert daemon.shown("a", "frame") == [10, 0, 50, 40]
    assert daemon.commit()["transaction"] < first + 5


def test_a_dragged_layer_that_fits_its_content_stays_where_it_is_put(daemon):
    daemon.add({"id": "tip", "frame": [10, 10, 0, 0], "layout": "row", "draggable": True, "sublayers": [box("a")]})
    for phase, point in [("down", [20, 20]), ("move", [60, 20]), ("move", [120, 70]), ("up", [120, 70])]:
        daemon.call("touch", phase=phase, point=point)
        daemon.call("advance", frames=2)
    daemon.set("a", {"width": 80})
    assert daemon.model("tip", "frame") == [110, 60, 80, 20]


def test_a_finger_scrolls_to_the_end_of_laid_out_content(daemon):
    rows = [{"height": 50}] * 8
    daemon.add(
        {"id": "s", "type": "scroll", "frame": [0, 0, 200, 300], "layout": "column", "gap": 2, "sublayers": rows}
    )
    for phase, y in [("down", 290), ("move", 250), ("move", 150), ("move", 10), ("up", 10)]:
        daemon.call("touch", phase=phase, point=[100, y])
        daemon.call("advance", frames=2)
    daemon.advance(5)
    near(daemon.shown("s", "contentOffset"), [0, 114])


def test_a_new_font_lays_its_texts_out_again(daemon):
    label = {"id": "t", "type": "text", "string": "iiii", "font": "brand", "fontSize": MONO["fontSize"]}
    daemon.add({"layout": "row", "sublayers": [label, box("b")]})
    assert daemon.model("b", "frame")[0] < 30
    with open("/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf", "rb") as font:
        daemon.upload("brand", font.read())
    assert daemon.model("b", "frame")[0] == 48


def test_tree_shows_resolved_frames_and_dump_does_not(daemon):
    daemon.add(
        {
            "id": "bar",
            "frame": [0, 0, 300, 40],
            "layout": "row",
            "padding": 5,
            "sublayers": [{"id": "a", "flexGrow": 1}],
        }
    )
    lines = laminactl(daemon, "tree", "bar").split("\n")
    assert lines[1].endswith("row")
    assert lines[2].split() == ["└─", "a", "layer", "150,20", "290x30", "frame", "5,5,290,30"]
    assert daemon.call("dump", id="a")["layer"] == {"id": "a", "flexGrow": 1}

"""Templates, items and splice, and long lists whose rows exist only near the view."""

import random

import pytest
from fingers import Finger
from harness import BLUE, RED, WHITE, Daemon, Refusal, box, eventually, linear, near, pixels
from programs import laminactl

FADES = {
    "onOrderIn": {"keyPath": "opacity", "from": 0, **linear()},
    "onOrderOut": {"keyPath": "opacity", "to": 0, **linear()},
}
TITLE = {"id": "title", "type": "text", "fontSize": 12, "string": {"var": "title", "default": ""}}
ROW = {"height": 40, "gestures": ["tap"], "backgroundColor": {"var": "fill", "default": "red"}, "sublayers": [TITLE]}


def items(*ids):
    return [{"id": name, "title": name.upper()} for name in ids]


def numbered(count, start=0):
    return [{"id": f"r{index}"} for index in range(start, start + count)]


def log(entries, template=ROW, **more):
    layer = {"id": "log", "type": "scroll", "frame": [0, 0, 400, 300], "layout": "column"}
    return {**layer, "template": template, "items": entries, **more}


def splice(daemon, animation=None, **fields):
    daemon.commit({"op": "splice", "id": "log", **fields}, animation=animation)


def scroll_to(daemon, y, x=0):
    daemon.set("log", {"contentOffset": [x, y]}, animation=False)


def top(daemon, name):
    """Where a row is on the screen."""
    return daemon.call("convert", **{"from": f"log/{name}", "point": [0, 0]})["point"][1]


def row_at(daemon, y, x=390):
    return daemon.call("hitTest", point=[x, y])["id"]


def test_rows_follow_the_layers_own_sublayers_and_name_their_items(daemon):
    daemon.add(log([*items("a"), {"title": "Nameless"}, {"id": 7}], sublayers=[{"id": "head", "height": 10}]))
    daemon.commit({"op": "add", "parent": "log", "layer": {"id": "later", "height": 10}}, animation=False)
    assert [top(daemon, name) for name in ("a", "1", "7")] == [20, 60, 100]
    assert [daemon.model(f"log/{name}/title", "string") for name in ("a", "1")] == ["A", "Nameless"]
    daemon.call("subscribe", events=["gesture"])
    for y in (30, 70):
        Finger(daemon, 200, y).lift()
    assert [(event["id"], event["item"]) for event in daemon.events("gesture")] == [("log/a", "a"), ("log/1", "1")]


def test_insertions_removals_and_moves_animate(daemon):
    daemon.add(log(items("a", "b", "c"), {**ROW, "actions": FADES}))
    assert daemon.shown("log/a", "opacity") == 1
    daemon.set("log", {"items": [*items("c", "new"), {"id": "a", "fill": "blue"}]}, animation=linear())
    daemon.advance(0.5)
    assert [top(daemon, name) for name in ("c", "new", "a")] == [40, 40, 40]
    near([daemon.shown("log/new", "opacity"), *daemon.shown("log/a", "backgroundColor")], [0.5, 0.5, 0, 0.5, 1])
    assert daemon.refusal("get", id="log/b").reason == "noSuchLayer"
    splice(daemon, False, index=0, remove=99)
    daemon.advance(0.5)
    pixels(daemon.picture(), {(390, 10): (128, 0, 0)}, within=2)


def test_an_op_can_name_a_row_that_its_commit_makes(daemon):
    daemon.add(log([]))
    added = {"op": "splice", "id": "log", "items": items("a")}
    daemon.commit(added, {"op": "set", "id": "log/a/title", "values": {"fontSize": 20}})
    assert daemon.model("log/a/title", "fontSize") == 20


def test_a_new_template_and_outer_variables_reach_the_rows(daemon):
    scene = {"variables": {"fill": "white"}, "sublayers": [log(items("a"))]}
    daemon.commit({"op": "apply", "layer": scene}, animation=False)
    pixels(daemon.picture(), {(390, 30): WHITE})
    scene = {"variables": {"fill": "blue"}, "sublayers": [log(items("a"), {**ROW, "height": 80})]}
    daemon.commit({"op": "apply", "layer": scene}, animation=False)
    pixels(daemon.picture(), {(390, 70): BLUE})
    daemon.commit({"op": "apply", "layer": {"sublayers": [log(items("a"), type="layer")]}}, animation=False)
    pixels(daemon.picture(), {(390, 30): RED})
    daemon.set("log", {"template": None})
    assert daemon.call("stats")["layers"] == 2


def test_lists_nest(daemon):
    tags = {"id": "tags", "layout": "row", "items": {"var": "tags"}, "template": {"width": 30, "gestures": ["tap"]}}
    daemon.add(log([{"id": "a", "tags": items("x", "y")}], {"height": 40, "layout": "row", "sublayers": [tags]}))
    daemon.call("subscribe", events=["gesture"])
    Finger(daemon, 45, 20).lift()
    assert [(event["id"], event["item"]) for event in daemon.events("gesture")] == [("log/a/tags/y", "y")]


def test_a_dump_and_the_saved_state_have_the_items_and_no_rows(tmp_path):
    with Daemon("--state", tmp_path) as daemon:
        daemon.add(log(numbered(2000)))
        splice(daemon, index=1, remove=1, items=items("a"))
        scroll_to(daemon, 40_000)
        dump = daemon.call("dump", id="log")["layer"]
        assert "sublayers" not in dump and dump["template"] == ROW
        assert dump["items"] == [*numbered(1), *items("a"), *numbered(1998, 2)]
        daemon.commit({"op": "apply", "id": "log", "layer": dump})
        assert daemon.call("stats")["animations"] == 0
    with Daemon("--state", tmp_path) as daemon:
        assert daemon.call("dump", id="log")["layer"] == dump and row_at(daemon, 20) == "log/r1000"


def test_splices_agree_with_a_python_list(daemon):
    dice, entries, made = random.Random(1), numbered(1500), 1500
    daemon.add(log(entries))
    for _ in range(40):
        index, remove, count = dice.randint(0, len(entries)), dice.choice([0, 1, 700]), dice.choice([0, 1, 3, 900])
        splice(daemon, False, index=index, remove=remove, items=numbered(count, made))
        entries[index : index + remove] = numbered(count, made)
        made += count
        first = int(daemon.model("log", "contentOffset")[1] / 40)
        if len(entries) > 10:
            first = dice.choice([min(first, len(entries) - 8), dice.randrange(len(entries) - 8)])
            scroll_to(daemon, 40 * first)
            assert [row_at(daemon, y) for y in (20, 260)] == [f"log/{entries[first + n]['id']}" for n in (0, 6)]
    assert daemon.model("log", "items") == entries


@pytest.mark.parametrize(
    "more, row, offset, size, item",
    [
        ({"gap": 2, "padding": 5}, {"height": 30, "margin": 4}, [0, 40_000], [400, 200_008], 1000),
        ({"layout": "row"}, {"width": 50}, [50_000, 0], [250_000, 300], 1000),
        ({"layout": "row", "layoutDirection": "rtl"}, {"width": 50}, [50_000, 0], [250_000, 300], 3999),
        ({"layout": "row", "flexWrap": True}, {"width": 90, "height": 50}, [0, 50_000], [360, 62_500], 4000),
        ({"layout": "grid", "gridColumns": ["1fr"] * 4}, {"height": 50}, [0, 50_000], [400, 62_500], 4000),
        (
            {"layout": "grid", "gridColumns": ["1fr"] * 4, "sublayers": [{"height": 100}]},
            {"height": 50},
            [0, 50_050],
            [400, 62_600],
            3999,
        ),
        ({"variables": {"h": 40}}, {"height": {"var": "h"}}, [0, 40_000], [400, 200_000], 1000),
    ],
)
def test_only_the_items_near_the_view_have_rows(daemon, more, row, offset, size, item):
    daemon.add(log(numbered(5000), row, **more))
    scroll_to(daemon, offset[1], offset[0])
    assert daemon.model("log", "contentSize") == size
    assert row_at(daemon, 20, x=20) == f"log/r{item}" and daemon.call("stats")["layers"] < 150


def test_rows_appear_when_the_list_grows_or_is_animated(daemon):
    daemon.add(log(numbered(5000), frame=[0, 0, 400, 40]))
    daemon.set("log", {"frame": [0, -2700, 400, 3000]}, animation=False)
    assert row_at(daemon, 290) == "log/r74"
    daemon.set("log", {"frame": [0, 0, 400, 300]}, animation=False)
    roll = {"keyPath": "contentOffset.y", "to": 80_000, **linear(100)}
    daemon.commit({"op": "animate", "id": "log", "animation": roll})
    daemon.advance(50)
    assert row_at(daemon, 20) == "log/r1000"


def test_a_far_jump_shows_rows_in_every_frame(daemon):
    daemon.add(log(numbered(5000)))
    daemon.set("log", {"contentOffset": [0, 1e9]})
    for _ in range(16):
        assert row_at(daemon, 150).startswith("log/r")
        daemon.call("advance", frames=1)
    assert row_at(daemon, 299) == "log/r4999"


@pytest.mark.parametrize("height", [40, {"var": "h", "default": 40}], ids=["long", "measured"])
@pytest.mark.parametrize("has_ids", [True, False])
def test_items_before_the_view_do_not_move_it(daemon, height, has_ids):
    entries = [{"id": f"r{n}" if has_ids else None, "h": 40, "title": str(n)} for n in range(100)]
    daemon.add(log(entries, {**ROW, "height": height, "actions": FADES}))
    scroll_to(daemon, 2010)
    before = daemon.picture()
    for fields, offset in [({"items": [{}, {}]}, 2090), ({"remove": 30}, 890)]:
        splice(daemon, linear(), index=0, **fields)
        for seconds in (0, 0.5, 1):
            daemon.advance(seconds)
            # Rows that leave are before the view.
            assert daemon.picture() == before
        assert daemon.model("log", "contentOffset") == [0, offset]


def test_the_view_stays_when_items_are_replaced_or_one_in_view_is_moved_away(daemon):
    daemon.add(log(numbered(100)))
    scroll_to(daemon, 2000)
    daemon.set("log", {"items": numbered(110, -10)}, animation=False)
    assert top(daemon, "r50") == 0
    daemon.set("log", {"items": [{"id": "r50"}, *numbered(60, -10), *numbered(49, 51)]}, animation=False)
    assert top(daemon, "r49") == -40 and top(daemon, "r51") == 0


def test_a_list_from_the_right_starts_there_and_keeps_its_view(daemon):
    daemon.add(log(numbered(1000), {"width": 50}, layout="row", layoutDirection="rtl", contentInset={"right": 20}))
    assert row_at(daemon, 10, x=375) == "log/r0"
    daemon.commit({"op": "reveal", "id": "log/r500"}, animation=False)
    for fields in ({"index": 0, "items": items("a", "b")}, {"items": items("z")}):
        splice(daemon, **fields)
        assert row_at(daemon, 10, x=1) == "log/r500"


def test_a_list_at_its_start_shows_what_is_inserted_there(daemon):
    daemon.add(log(numbered(100)))
    splice(daemon, False, index=0, items=items("new"))
    assert top(daemon, "new") == 0


def test_items_before_the_view_do_not_stop_a_fling():
    def ends_at(disturb):
        with Daemon() as daemon:
            daemon.add(log(numbered(2000)))
            scroll_to(daemon, 20_000)
            Finger(daemon, 200, 280).move(0, -250, 0.05).lift()
            for step in range(12):
                daemon.advance(0.1)
                assert row_at(daemon, 299).startswith("log/r")
                if disturb:
                    splice(daemon, index=0, remove=3 * (step % 2), items=items(f"n{step}"))
            daemon.advance(5)
            row = row_at(daemon, 0)
            return row, round(top(daemon, row.removeprefix("log/")), 3)

    undisturbed = ends_at(False)
    assert int(undisturbed[0].removeprefix("log/r")) > 550 and ends_at(True) == undisturbed


def test_rows_follow_a_fling_on_the_real_clock(live):
    live.add(log(numbered(2000)))
    live.call("subscribe", events=["scroll"])
    live.set("log", {"contentOffset": [0, 12_000]}, animation=linear(1))
    eventually(lambda: row_at(live, 20) == "log/r300" and live.call("stats")["layers"] < 100)


def test_rows_follow_a_zoom_that_ends_during_a_fling(daemon):
    daemon.add(log(numbered(2000), contentOffset=[0, 40_000]))
    daemon.set("log", {"zoomScale": 2})
    Finger(daemon, 200, 280).move(0, -100, 0.03).lift()
    daemon.advance(10)
    assert row_at(daemon, 10) == f"log/r{(daemon.model('log', 'contentOffset.y') + 10) // 80:.0f}"


def test_a_sticky_heading_stays_however_far_back_its_item_is(daemon):
    entries = [{**item, "heading": index % 1000 == 0} for index, item in enumerate(numbered(3000))]
    daemon.add(log(entries, {**ROW, "sticky": {"var": "heading"}}))
    scroll_to(daemon, 70_000)
    assert [row_at(daemon, y) for y in (20, 60)] == ["log/r1000", "log/r1751"]


def test_reveal_finds_an_item_that_has_no_row(daemon):
    daemon.add(log(numbered(5000)))
    daemon.commit({"op": "reveal", "id": "log/r3000"})
    daemon.advance(1)
    assert top(daemon, "r3000") == 260
    daemon.commit({"op": "splice", "id": "log", "items": items("z")}, {"op": "reveal", "id": "log/z"}, animation=False)
    assert top(daemon, "z") == 260
    assert daemon.refusal("commit", ops=[{"op": "reveal", "id": "log/r1/absent"}]).path == "ops[0].id"


def test_laminactl_splices_and_reveals(daemon):
    daemon.add(log(numbered(100)))
    laminactl(daemon, "splice", "log", "id=a", "title=Door", "--index", "50", "--remove", "2")
    laminactl(daemon, "reveal", "log/a", "--no-animation")
    assert top(daemon, "a") == 260 and daemon.model("log", "items")[50:52] == [
        {"id": "a", "title": "Door"},
        {"id": "r52"},
    ]
    laminactl(daemon, "set", "log/a/title", 'string={"var":"id"}')
    assert daemon.model("log/a/title", "string") == "a"


ENDLESS = {"template": {"var": "row"}, "items": [{}]}


@pytest.mark.parametrize(
    "op, path, reason",
    [
        ({"op": "splice", "items": items("x", "r1999")}, "items[1].id", "duplicateId"),
        ({"op": "splice", "items": [*numbered(600, 2000), {"id": "r5"}]}, "items[600].id", "duplicateId"),
        ({"op": "splice", "items": [{}, {"id": "2000"}]}, "items[1].id", "duplicateId"),
        ({"op": "splice", "items": [{}, {"fill": 3}]}, "items[1].fill", "wrongType"),
        ({"op": "splice", "items": ["a"]}, "items[0]", "wrongType"),
        ({"op": "splice", "index": 2001}, "index", "invalidValue"),
        ({"op": "splice", "id": "root"}, "id", "invalidValue"),
        ({"op": "remove", "id": "log/r0"}, "id", "invalidTree"),
        ({"op": "move", "id": "log/r0", "parent": "root"}, "id", "invalidTree"),
        ({"op": "add", "id": None, "layer": box("log/r0")}, "layer.id", "duplicateId"),
        ({"op": "set", "values": {"items": items("a", "a")}}, "values.items[1].id", "duplicateId"),
        ({"op": "set", "values": {"variables.fill": []}}, "values.variables.fill", "wrongType"),
        ({"op": "set", "values": {"template": {"opacity": {"var": "o"}}}}, "values.template.opacity", "invalidValue"),
        ({"op": "set", "values": {"template": {"x": 1}}}, "values.template.x", "unknownField"),
        (
            {"op": "set", "values": {"template": {"opacity": {"var": "o"}}, "items": [{"o": 1}, {}]}},
            "values.items[1]",
            "invalidValue",
        ),
        (
            {"op": "add", "id": None, "layer": {"variables": {"row": ENDLESS}, **ENDLESS}},
            "layer.template",
            "limitExceeded",
        ),
    ],
)
def test_bad_input_is_refused_with_its_path(daemon, op, path, reason):
    daemon.add(log(numbered(2000)))
    before = daemon.call("dump"), daemon.call("stats")["layers"]
    refused = daemon.refusal("commit", ops=[{key: value for key, value in {"id": "log", **op}.items() if value}])
    assert (refused.path, refused.reason) == (f"ops[0].{path}", reason)
    assert (daemon.call("dump"), daemon.call("stats")["layers"]) == before


def test_the_first_item_is_blamed_for_a_field_that_it_lacks(daemon):
    daemon.add(log([], {"opacity": {"var": "level"}}))
    refused = daemon.refusal("commit", ops=[{"op": "splice", "id": "log", "items": [{"levle": 1}]}])
    assert refused.path == "ops[0].items[0]" and 'unknown variable "level"' in refused.message


def test_items_and_rows_count_toward_the_limits():
    with Daemon(config="[limits]\nlayers = 500\nmemoryBytes = 16M") as daemon:
        assert "layers" in daemon.refusal("commit", ops=[{"op": "add", "layer": log(numbered(600), {})}]).message
        doubling = {"template": {"var": "row"}, "items": [{}, {}]}
        bomb = {"op": "add", "layer": {"variables": {"row": doubling}, **doubling}}
        assert daemon.refusal("commit", ops=[bomb]).reason == "limitExceeded"
        daemon.add(log(numbered(600)))
        unrolled = {"op": "set", "id": "log", "values": {"layout": "none"}}
        assert "layers" in daemon.refusal("commit", ops=[unrolled]).message
        used = daemon.call("stats")["memoryBytes"]
        with pytest.raises(Refusal, match="memoryBytes"):
            for _ in range(100):
                splice(daemon, items=[{"note": "x" * 1000}] * 500)
        daemon.set("log", {"items": []})
        assert daemon.call("stats")["memoryBytes"] < used + (1 << 20)

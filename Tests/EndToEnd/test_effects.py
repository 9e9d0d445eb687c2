"""Filters, percentages and the image of a dissolve as values: reading, errors, dumps and saved state."""

import io
import urllib.parse

import numpy as np
import pytest
from browser import Browser
from harness import GREEN, RED, Daemon, box, linear, near, pixels
from PIL import Image
from programs import laminactl, write_json

FILTERS = [
    "grayscale() brightness(200%)",
    "brightness(3) contrast(0.5) invert(20%)",
    "sepia(2) saturate(5) hue-rotate(-0.4turn)",
    "invert(48%) sepia(79%) saturate(2476%) hue-rotate(86deg) brightness(118%) contrast(119%)",
    "contrast(3) grayscale(0.5) hue-rotate(1rad)",
]
COLORS = ["#c63", "#28f", "#9e4", "#777", "#f0f8"]
# The size is 80 by 40.
PERCENTAGES = [
    ("translate(-50%, 25%)", "translate(-40px, 10px)"),
    (
        "rotate(30deg) translateX(100%) scale(0.5) translateY(50%)",
        "rotate(30deg) translateX(80) scale(0.5) translateY(20)",
    ),
    ("translate3d(10%, 5px, 3px) skewX(10deg)", "translate3d(8, 5, 3) skewX(10deg)"),
    ("translateY(-50%) perspective(200px) rotateY(40deg)", "translateY(-20) perspective(200px) rotateY(40deg)"),
    (
        "perspective(200px) rotateY(40deg) translateX(50%) rotateY(20deg)",
        "perspective(200px) rotateY(40deg) translateX(40px) rotateY(20deg)",
    ),
]
FRAME = [100, 100, 80, 40]


def dissolve(image: str) -> dict[str, object]:
    return {"type": "transition", "style": "dissolve", "image": image, **linear()}


def test_filters_give_the_colours_that_chromium_does(daemon, tmp_path):
    cells = [(20 * x, 20 * y, color, css) for y, css in enumerate(FILTERS) for x, color in enumerate(COLORS)]
    style = "position: absolute; width: 20px; height: 20px"
    page = '<body style="background: black">' + "".join(
        f'<div style="{style}; left: {x}px; top: {y}px; background: {color}; filter: {css}"></div>'
        for x, y, color, css in cells
    )
    with Browser(tmp_path) as browser:
        browser.open("data:text/html," + urllib.parse.quote(page))
        browser.wait_until(f"document.querySelectorAll('div').length == {len(cells)}")
        reference = Image.open(io.BytesIO(browser.screenshot())).convert("RGB")
    daemon.add(*(box(f"{x} {y}", [x, y, 20, 20], color, filter=css) for x, y, color, css in cells))
    pixels(daemon.picture(), {(x + 9, y + 9): reference.getpixel((x + 9, y + 9)) for x, y, _, _ in cells}, 2)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"filter": "blur(2px)"}, "blurRadius"),
        ({"filter": "greyscale(1)"}, "grayscale"),
        ({"filter": "sepia(-1)"}, "not negative"),
        ({"filter": "invert(1, 2)"}, "invert() takes"),
        ({"backdropFilter": "invert(1) " * 13}, "at most 12"),
        ({"backdropFilter": 1}, "CSS filter list"),
        ({"transform": "translateZ(5%)"}, "a length"),
        ({"transform": "perspective(9px) translate(5%) perspective(9px)"}, "percentage"),
        ({"actions": {"onOrderIn": {"type": "transition", "style": "wipe", "image": "a"}}}, "dissolve"),
        ({"actions": {"onOrderIn": dissolve("absent.png")}}, "absent.png"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(daemon, values, words):
    refusal = daemon.refusal("commit", ops=[{"op": "add", "layer": values}])
    assert words in refusal.message and next(iter(values)) in refusal.path


def test_a_filter_follows_a_binding(daemon):
    binding = {"keyPath": "position.x", "input": [0, 100], "output": ["none", "invert(1)"]}
    daemon.add(box("a", [15, 0, 20, 20], bind={"filter": binding}))
    pixels(daemon.picture(), {(25, 10): (191, 64, 64)})


@pytest.mark.parametrize(("relative", "absolute"), PERCENTAGES)
def test_percentages_are_of_the_size_and_survive_a_dump(daemon, relative, absolute):
    daemon.add(box("a", FRAME, transform=relative), box("b", FRAME, transform=absolute))
    near(daemon.shown("a", "transform"), daemon.shown("b", "transform"))
    near(daemon.shown("a", "frame"), daemon.shown("b", "frame"))
    for change in [{}, {"transform.scale.y": 2}]:
        daemon.set("a", change, animation=False)
        daemon.commit({"op": "apply", "layer": daemon.call("dump")["layer"]}, scene="copy", animation=False)
        frames = []
        for size in ([30, 90], FRAME[2:]):
            for scene in ("main", "copy"):
                daemon.set("a", {"bounds.size": size}, scene=scene, animation=False)
            frames.append(daemon.shown("a", "transform"))
            near(daemon.shown("a", "transform", scene="copy"), frames[-1])
        assert frames[0] != frames[1]


def test_a_percentage_follows_an_animated_resize_and_a_rotation(daemon):
    daemon.add(box("a", FRAME, anchorPoint=[0, 0], transform="translate(-50%, -50%)"))
    daemon.set("a", {"bounds.size": [160, 120]}, animation=linear())
    daemon.advance(0.5)
    near(daemon.shown("a", "frame"), [40, 60, 120, 80])
    assert daemon.picture().getbbox() == (40, 60, 160, 140)
    assert daemon.call("hitTest", point=[45, 65])["id"] == "a"
    daemon.set("a", {"transform.rotation.z": "90deg"}, animation=False)
    near(daemon.shown("a", "frame"), [-40, 60, 80, 120])


@pytest.mark.parametrize(
    ("animation", "left"),
    [
        ({"from": "translateX(-100%)", "to": "translateX(40px)"}, 50),
        ({"by": "translateX(100%)"}, 120),
        ({"from": "translateX(100%)", "to": "none", "additive": True}, 160),
        ({"type": "keyframe", "values": ["none", "translateX(50%)", "none"]}, 120),
    ],
)
def test_percentages_animate(daemon, animation, left):
    daemon.add(box("a", FRAME, animations={"move": {"keyPath": "transform", **linear(), **animation}}))
    daemon.advance(0.25)
    near(daemon.shown("a", "frame")[0], left)


def test_the_new_values_are_kept_in_saved_state(tmp_path):
    values = {"filter": "hue-rotate(0.25turn) sepia(50%)", "transform": "translate(50%, -25%)", "maskMode": "luminance"}
    with Daemon("--state", tmp_path) as daemon:
        daemon.upload("ramp", Image.linear_gradient("L"))
        daemon.add(box("a", FRAME, **values), box("b", [0, 0, 50, 100], actions={"onOrderOut": dissolve("ramp")}))
        daemon.call("asset", name="ramp", data=None)
    with Daemon("--state", tmp_path) as daemon:
        layer = daemon.call("dump")["layer"]["sublayers"][0]
        assert {key: layer[key] for key in values} == values | {
            "filter": "hue-rotate(90deg) sepia(0.5)",
            "transform": "translateX(50%) translateY(-25%)",
        }
        daemon.commit({"op": "remove", "id": "b"})
        daemon.advance(0.5)
        pixels(daemon.picture(), {(25, 20): (0, 0, 0), (25, 80): RED})


def test_laminactl_uploads_the_image_of_a_dissolve(daemon, tmp_path):
    Image.linear_gradient("L").save(tmp_path / "ramp.png")
    layer = box("a", [0, 0, 50, 100], "lime", animations={"enter": dissolve("ramp.png")})
    write_json(tmp_path / "scene.json", {"sublayers": [layer]})
    laminactl(daemon, "apply", tmp_path / "scene.json")
    daemon.advance(0.5)
    pixels(daemon.picture(), {(25, 20): GREEN, (25, 80): (0, 0, 0)})


@pytest.mark.parametrize("style", ["wipe", "iris", "curl", "dissolve"])
def test_no_frame_of_a_transition_is_blank_on_the_real_clock(renderer, style):
    with Daemon(clock="real") as daemon:
        daemon.upload("noise", Image.effect_noise((1500, 1000), 60))
        daemon.add(box("a", [0, 0, 400, 300], "white"))
        animation = dissolve("noise") if style == "dissolve" else {"type": "transition", "style": style, **linear()}
        change = {"op": "set", "id": "a", "values": {"backgroundColor": "red"}}
        daemon.commit(change, {"op": "animate", "id": "a", "animation": animation}, animation=False)
        while True:
            picture = np.asarray(daemon.picture())
            # The darkest red is that in the shadow of a curl.
            assert picture[..., 0].min() > 80
            if picture[..., 1].max() == 0:
                break

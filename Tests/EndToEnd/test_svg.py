import base64
import gzip
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import BLACK, BLUE, GREEN, RED, Daemon, encoded, eventually, linear, near, pixels
from image_files import saved, svg
from PIL import Image

LEFT_HALF = '<rect width="5" height="10" fill="red"/>'
ICON = {"id": "icon", "frame": [0, 0, 300, 300], "contents": "icon"}


def assert_sharp_edge(picture, x, y=150, left=RED, right=BLACK):
    pixels(picture, {(x - 1, y): left, (x, y): right})


def decoders(daemon):
    """The ids of the daemon's child processes."""
    return subprocess.run(["pgrep", "-P", str(daemon.process.pid)], capture_output=True).stdout.split()


@pytest.mark.usefixtures("renderer")
class TestDrawing:
    def test_it_is_drawn_again_for_each_size_and_transform(self, daemon):
        daemon.upload("icon", svg(LEFT_HALF))
        daemon.add(ICON)
        assert_sharp_edge(daemon.picture(), 150)
        daemon.set("icon", {"frame": [0, 100, 346, 70]}, animation=False)
        assert_sharp_edge(daemon.picture(), 173)
        daemon.set("icon", {"frame": [190, 140, 20, 20], "transform.scale": 14}, animation=False)
        assert_sharp_edge(daemon.picture(), 200)

    def test_a_translucent_group_is_sharp_at_a_size_that_no_surface_could_hold(self, daemon):
        group = f'<g opacity="0.5"><rect width="5" height="10" fill="blue"/>{LEFT_HALF}</g>'
        daemon.upload("icon", svg(group, 'width="1in" height="1in" viewBox="0 0 10 10"'))
        daemon.add({**ICON, "frame": [200 - 50_000, -70_000, 100_000, 100_000]})
        assert_sharp_edge(daemon.picture(), 200, left=(128, 0, 0))

    def test_it_is_sharp_on_the_real_clock_at_once_and_after_a_zoom(self, live):
        live.upload("icon", svg(LEFT_HALF))
        live.add({**ICON, "frame": [180, 130, 40, 40]}, animation=False)
        assert_sharp_edge(live.picture(), 200)
        live.set("icon", {"bounds.size": [290, 290]}, animation=linear(0.5))

        def is_sharp_and_large():
            picture = live.picture()
            assert picture.getpixel((188, 150)) == RED
            return [picture.getpixel((x, 150)) for x in (54, 55, 199, 200)] == [BLACK, RED, RED, BLACK]

        eventually(is_sharp_and_large)

    def test_it_is_tinted_cropped_and_placed_by_gravity(self, daemon):
        daemon.upload("icon", svg('<rect width="2.5" height="10" fill="currentColor"/>'))
        layer = {"tintColor": "lime", "contentsRect": [0, 0, 0.5, 1], "contentsGravity": "resizeAspect"}
        daemon.add({**ICON, **layer, "frame": [0, 0, 400, 300]})
        assert_sharp_edge(daemon.picture(), 125, left=BLACK, right=GREEN)
        assert_sharp_edge(daemon.picture(), 200, left=GREEN)

    def test_it_is_a_nine_patch_and_a_tile(self, daemon):
        daemon.upload("icon", svg('<rect width="10" height="10" fill="red"/><path d="M2 2h6v6h-6z" fill="blue"/>'))
        daemon.add({**ICON, "contentsScale": 0.1, "contentsCenter": [0.4, 0.4, 0.2, 0.2]})
        assert_sharp_edge(daemon.picture(), 20, right=BLUE)
        assert_sharp_edge(daemon.picture(), 280, left=BLUE, right=RED)
        # The middle is now stretched four times.
        daemon.set("icon", {"contentsCenter": [0.1, 0.1, 0.8, 0.8], "frame": [0, 0, 340, 300]}, animation=False)
        pixels(daemon.picture(), {(48, 150): RED, (50, 150): BLUE})
        daemon.set("icon", {"contentsCenter": [0, 0, 1, 1], "contentsResizing": "tile"}, animation=False)
        for x in (20, 120, 220):
            assert_sharp_edge(daemon.picture(), x, right=BLUE)

    def test_it_is_a_particle(self, daemon):
        daemon.upload("icon", svg(LEFT_HALF))
        cell = {"contents": "icon", "birthRate": 5, "lifetime": 9, "scale": 16}
        daemon.add({"type": "emitter", "emitterPosition": [200, 150], "emitterCells": [cell]})
        daemon.advance(1)
        pixels(daemon.picture(), {(125, 150): RED, (198, 150): RED, (201, 150): BLACK})


@pytest.mark.parametrize(
    ("attributes", "size"),
    [
        ('width="24" height="12" viewBox="0 0 10 10"', [24, 12]),
        ('width="1in" height="25.4mm"', [96, 96]),
        ('viewBox="0 0 10.5 30"', [10.5, 30]),
        ('width="100%" height="100%" viewBox="0 0 40 30"', [40, 30]),
        ('height="60" viewBox="0 0 40 30"', [80, 60]),
        ("", [5, 10]),
    ],
)
def test_its_natural_size_is_used_by_layout(daemon, attributes, size):
    near(daemon.upload("icon", svg(LEFT_HALF, attributes))["size"], size, 1e-3)
    daemon.add(
        {
            "frame": [0, 0, 400, 300],
            "layout": "row",
            "alignItems": "start",
            "sublayers": [{"id": "a", "contents": "icon"}],
        }
    )
    near(daemon.model("a", "bounds.size"), size, 0.51)


ILLUSTRATOR = b"""<?xml version="1.0"?>\r\n<!-- Generator -->\r
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [
<!ENTITY red "#f00">]>\r\n""" + svg('<style>.a{fill:&red;}</style><rect class="a" width="5" height="10"/>')
FORMS = {
    "compressed": gzip.compress(svg(LEFT_HALF)),
    "with a byte order mark": b"\xef\xbb\xbf" + svg(LEFT_HALF),
    "after a blank line": b'\n<?xml version="1.0"?>' + svg(LEFT_HALF),
    "in UTF-16": svg(LEFT_HALF).decode().encode("utf-16"),
    "without a namespace": f'<svg viewBox="0 0 10 10">{LEFT_HALF}</svg>'.encode(),
    "with entities": ILLUSTRATOR,
    "with a link": svg(f'<a href="page.html">{LEFT_HALF}</a>'),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_file_as_programs_save_it_is_drawn(daemon, form):
    assert not daemon.upload("icon", FORMS[form]).get("warnings")
    daemon.add(ICON)
    assert_sharp_edge(daemon.picture(), 150)


def test_text_is_drawn(daemon):
    daemon.upload("icon", svg('<text y="8" font-size="9" font-family="DejaVu Sans" fill="red">H</text>'))
    daemon.add(ICON)
    assert 0.1 < (np.asarray(daemon.picture())[:, :300, 0] == 255).mean() < 0.3


def test_only_data_urls_are_loaded(tmp_path):
    png = saved(Image.new("RGB", (4, 4), GREEN), "PNG")
    (tmp_path / "secret.png").write_bytes(png)
    (tmp_path / "secret.svg").write_bytes(svg('<rect id="r" width="10" height="10" fill="lime"/>'))
    (tmp_path / "secret.css").write_text("rect { fill: lime }")
    names = ["secret.png", f"{tmp_path}/secret.png", f"file://{tmp_path}/secret.png"]
    body = "".join(f'<image width="5" height="10" xlink:href="{name}"/>' for name in names)
    body += f'<use href="{tmp_path}/secret.svg#r"/>'
    body += f'<style>@import "{tmp_path}/secret.css";</style><rect width="2" height="2"/>'
    body += f'<image x="5" width="5" height="5" xlink:href="data:image/png;base64,{base64.b64encode(png).decode()}"/>'
    (tmp_path / "icon").write_bytes(svg(body))
    with Daemon("--assets", tmp_path, wrapper=["env", "-C", str(tmp_path)]) as daemon:
        assert len(daemon.add(ICON)["warnings"]) == 5
        pixels(daemon.picture(), {(20, 20): BLACK, (75, 150): BLACK, (225, 75): GREEN})
        warnings = daemon.upload("other", svg(body))["warnings"]
        assert len(warnings) == 5 and '"secret.png" is outside the file' in warnings[0]


def multiplied(first, step, levels):
    return first + "".join(step(level, level - 1) for level in range(1, levels))


ENTITIES = multiplied('<!ENTITY e0 "lol">', lambda new, old: f'<!ENTITY e{new} "{f"&e{old};" * 10}">', 12)
USES = multiplied(
    '<rect id="u0" width="1" height="1"/>',
    lambda new, old: f'<g id="u{new}">' + f'<use href="#u{old}"/>' * 10 + "</g>",
    12,
)
FILTERED = '<filter id="f">{}</filter><rect width="10" height="10" filter="url(#f)"/>'
BAD_FILES = {
    "truncated": svg(LEFT_HALF)[:-9],
    "no size": svg("", 'width="0" height="5"'),
    "entities": f"<!DOCTYPE svg [{ENTITIES}]>".encode() + svg("<text>&e11;</text>"),
    "uses": svg(f'<defs>{USES}</defs><use href="#u11"/>'),
    "nesting": svg("<g>" * 200_000 + "</g>" * 200_000),
    "slow filter": svg(FILTERED.format('<feTurbulence baseFrequency="3" numOctaves="9"/>' * 5000)),
    "large filter": svg(FILTERED.format("".join(f'<feFlood result="r{n}"/>' for n in range(20_000)))),
    "gzip": gzip.compress(svg(" " * (70 << 20)), 1),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_damaged_file_or_a_bomb_is_refused_by_name(daemon, name):
    refusal = daemon.refusal("asset", name="odd.svg", data=encoded(BAD_FILES[name]))
    assert refusal.reason == "badAsset" and '"odd.svg"' in refusal.message
    assert daemon.upload("icon", svg(LEFT_HALF))["size"] == [10, 10]


def test_a_filter_that_is_too_costly_when_large_is_drawn_coarser():
    floods = "".join(f'<feFlood flood-color="red" result="r{n}"/>' for n in range(60))
    with Daemon(size="1600x1200", config="[limits]\nmemoryBytes = 100M") as daemon:
        daemon.upload("icon", svg(FILTERED.format(floods)))
        daemon.add({**ICON, "frame": [0, 0, 1600, 1200]})
        pixels(daemon.picture(), {(800, 600): RED})


def test_the_daemon_itself_never_loads_librsvg_and_its_decoders_end(daemon):
    assert "svg" in daemon.call("info")["features"] and not decoders(daemon)
    daemon.upload("icon", svg(LEFT_HALF))
    assert "librsvg" not in Path(f"/proc/{daemon.process.pid}/maps").read_text()
    eventually(lambda: not decoders(daemon))

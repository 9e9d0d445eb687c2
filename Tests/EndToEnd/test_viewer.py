import http.client
import json
from urllib.parse import urlsplit

import pytest
from browser import Browser
from harness import LAMINACTL, box, eventually, near
from programs import Background, laminactl

MARKUP = '<img src=x onerror="document.title=1">'


@pytest.fixture
def url(daemon):
    with Background(daemon, LAMINACTL, "view", "--json") as viewer:
        viewer.wait_for("\n")
        yield json.loads(viewer.output.split("\n")[0])["url"]


def fetch(url, method="GET", path=None, body=None, **headers):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.hostname, parts.port)
    connection.request(method, path or parts.path, body, headers)
    return connection.getresponse()


def test_the_page_needs_the_token_and_a_loopback_host(url):
    page = fetch(url)
    assert page.status == 200 and "default-src 'self'" in page.headers["Content-Security-Policy"]
    assert fetch(url, path="/").status == 403
    assert fetch(url, Host="panel.example").status == 403
    assert fetch(url + "snapshot", "POST", body="{}").read().startswith(b"\x89PNG")


def test_a_port_that_is_taken_is_named(daemon, url):
    port = urlsplit(url).port
    assert f"port {port}: Address already in use" in laminactl(daemon, "view", "--port", port, status=1)


def test_the_page_shows_touches_and_inspects_the_scene(daemon, url, tmp_path):
    daemon.add(box("button", (200, 150, 200, 150), gestures=["tap"]), {"id": MARKUP, "type": "text", "string": MARKUP})
    daemon.call("subscribe", events=["gesture"])
    pixel = "document.getElementById('screen').getContext('2d').getImageData(300, 200, 1, 1).data.join()"

    with Browser(tmp_path) as page:
        page.open(url)
        page.wait_until(f"{pixel} == '255,0,0,255'")
        daemon.set("button", {"backgroundColor": "blue"})
        daemon.call("advance", frames=30)
        page.wait_until(f"{pixel} == '0,0,255,255'")
        page.wait_until("/p50 .* missed/.test(figures.textContent)")

        page.click("#screen", 0.75, 0.75)
        [tap] = eventually(lambda: daemon.call("info") and daemon.events("gesture"))
        assert (tap["id"], tap["gesture"]) == ("button", "tap")
        near(tap["point"], [100, 75], within=1)  # The page shows the picture scaled.

        page.click("#inspect")
        page.click("#screen", 0.75, 0.75)
        page.wait_until("properties.textContent.includes('position300, 225')")
        page.wait_until("outline.getAttribute('points') == '200,150 400,150 400,300 200,300'")

        page.click("#tree button:last-child")
        page.wait_until(f"properties.textContent.includes({json.dumps('string' + MARKUP)})")
        assert MARKUP in page.evaluate("tree.textContent")
        assert page.evaluate("[document.images.length, document.title]") == [0, "Lamina"]
        assert page.errors == []


def test_the_page_shows_the_frame_padding_and_margin_of_a_laid_out_layer(daemon, url, tmp_path):
    card = {"layout": "row", "flexGrow": 1, "padding": 10, "margin": [5, "10%", 5, "auto"], "backgroundColor": "teal"}
    daemon.add({"frame": [20, 30, 200, 100], "layout": "row", "sublayers": [card]})
    with Browser(tmp_path) as page:
        page.open(url)
        page.wait_until("tree.lastChild.textContent == '(layer)row [20, 5, 180, 90]'")
        page.click("#tree button:last-child")
        outline = "40,35 220,35 220,125 40,125"
        page.wait_until(f"outline.getAttribute('points') == '{outline}'")
        assert page.evaluate("padding.getAttribute('d')") == f"M{outline}ZM50,45 210,45 210,115 50,115Z"
        assert page.evaluate("margin.getAttribute('d')") == f"M{outline}ZM20,30 220,30 220,130 20,130Z"
        assert page.errors == []


def test_the_page_passes_on_keys_and_the_wheel(daemon, url, tmp_path):
    field = {"id": "name", "type": "text", "frame": [0, 0, 400, 60], "editable": True}
    daemon.add(field, {"id": "list", "type": "scroll", "frame": [0, 100, 400, 200], "contentSize": [400, 900]})
    with Browser(tmp_path) as page:
        page.open(url)
        page.wait_until("document.getElementById('screen').width == 400")
        page.click("#screen", 0.5, 0.1)
        page.press("x")
        page.press("a", control=True)
        for key in ["Z", "o", "ë", "!", "Backspace"]:
            page.press(key)
        page.press("ArrowLeft", shift=True)
        page.press("é")
        eventually(lambda: daemon.model("name", "string") == "Zoé")
        page.turn_wheel("#screen", 120)
        eventually(lambda: daemon.advance(1) or daemon.shown("list", "contentOffset") == [0, 120])
        assert page.errors == []

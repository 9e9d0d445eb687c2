"""The menu board of docs/menu-board.md, run as its user would run it."""

import codecs
import functools
import http.server
import json
import sys
import threading
from contextlib import closing, contextmanager

import numpy as np
import pytest
from harness import Daemon, Refusal, eventually, near, pixels
from programs import EXAMPLES, Background
from relay import Relay

FOLDER = EXAMPLES / "menu-board"
PAPER, PANEL, INK, PRICE = (0xFB, 0xF6, 0xEC), (0xE3, 0xE9, 0xD3), (0x22, 0x30, 0x2A), (0xB9, 0x48, 0x2A)
# German has been showing for 6 s, on the first page. Arabic follows after 12 s, and the next page after 24 s.
MORNING, NOON = "2027-03-01T10:58:30+01:00", "2027-03-01T12:00:06+01:00"
SHOWN = "showing the feed"


@pytest.fixture
def menu():
    return json.loads((FOLDER / "menu.json").read_text())


def save(file, menu):
    """In one step, so that the board never reads half of it."""
    file.with_suffix(".new").write_bytes(menu if isinstance(menu, bytes) else json.dumps(menu).encode())
    file.with_suffix(".new").replace(file)
    return file


@contextmanager
def feeding(daemon, *arguments):
    with Background(daemon, sys.executable, FOLDER / "menu_board.py", "--interval", "0.05", *arguments) as program:
        eventually(lambda: "the feed" in program.output or not program.is_running())
        yield program


def show(daemon, *arguments):
    """Leaves the board on the screen with no client."""
    with feeding(daemon, *arguments) as program:
        assert SHOWN in program.output, program.output
    daemon.advance(1)


def page(language="de", daypart="0500", index=0):
    return f"boards/{language}/dayparts/{daypart}/pages/{index}"


def dish(card=0, index=0, **where):
    return f"{page(**where)}/cards/{card}/dishes/{index}"


def shown(daemon, layer, key_path="string"):
    try:
        return daemon.shown(layer, key_path, scene="menu")
    except Refusal as refusal:
        assert refusal.reason in ("noSuchScene", "noSuchLayer")
        return None


def is_visible(daemon, layer):
    return daemon.call("visibility", scene="menu", id=layer)["fraction"] > 0.999


def edges(daemon, layer):
    """Left, top, right and bottom, in the points of the root."""
    size = shown(daemon, layer, "bounds")[2:]
    corners = [daemon.call("convert", scene="menu", point=point, **{"from": layer}) for point in ([0, 0], size)]
    return [*corners[0]["point"], *corners[1]["point"]]


def crop(daemon, layer):
    return np.asarray(daemon.picture(scene="menu", id=layer), dtype=int)


def has_color(daemon, layer, color):
    return (abs(crop(daemon, layer) - color).max(axis=2) < 24).sum() > 10


def test_german_and_mirrored_arabic_take_turns_with_no_client():
    with Daemon("--date", MORNING, size="960x540") as daemon:
        show(daemon)
        parts = ["name", "price", "detail"]
        assert [shown(daemon, f"{dish()}/{part}") for part in parts[:2]] == ["Schakschuka", "9,50 €"]
        assert has_color(daemon, f"{dish()}/name", INK) and has_color(daemon, f"{dish()}/price", PRICE)
        assert not is_visible(daemon, dish(language="ar"))
        pixels(daemon.picture(), {(5, 270): PANEL, (955, 270): PAPER})
        german = [edges(daemon, layer) for layer in (f"{dish()}/name", f"{dish()}/price", "video")]

        daemon.advance(11)
        arabic = dish(language="ar")
        assert [shown(daemon, f"{arabic}/{part}") for part in parts[:2]] == ["شكشوكة", "9.50 €"]
        assert has_color(daemon, f"{arabic}/name", INK) and not is_visible(daemon, dish())
        pixels(daemon.picture(), {(5, 270): PAPER, (955, 270): PANEL})
        mirrored = [edges(daemon, layer) for layer in (f"{arabic}/name", f"{arabic}/price", "video")]
        near(
            [1920 - mirrored[0][2], 1920 - mirrored[1][0], 1920 - mirrored[2][2]],
            [german[0][0], german[1][2], german[2][0]],
            within=2,
        )


def test_the_video_and_the_logo_move_and_breakfast_ends_at_eleven():
    with Daemon("--date", MORNING, size="960x540") as daemon:
        show(daemon, "--language", "de")
        before = [crop(daemon, layer) for layer in ("video", "boards/de/logo")]
        daemon.advance(3)
        after = [crop(daemon, layer) for layer in ("video", "boards/de/logo")]
        near(shown(daemon, "video", "currentTime"), 4, within=0.05)
        assert all((abs(one - other) > 40).sum() > 50 for one, other in zip(before, after, strict=True))

        breakfast, lunch = (f"{page(daypart=daypart)}/cards/0/title" for daypart in ("0500", "1100"))
        assert [shown(daemon, title) for title in (breakfast, lunch)] == ["Frühstück", "Aus der Küche"]
        daemon.advance(85.5)
        assert shown(daemon, "boards/de/clock") == "10:59"
        assert is_visible(daemon, breakfast) and not is_visible(daemon, lunch)
        daemon.advance(2)
        assert shown(daemon, "boards/de/clock") == "11:00"
        assert is_visible(daemon, lunch) and not is_visible(daemon, breakfast)


def test_the_board_follows_its_output_into_portrait():
    with Daemon("--date", MORNING, size="960x540") as daemon, feeding(daemon, "--language", "ar"):
        first, second = (f"{page('ar')}/cards/{index}" for index in (0, 1))
        assert edges(daemon, second)[2] < edges(daemon, first)[0]
        daemon.call("output", rotation=90)
        eventually(lambda: daemon.model("root", "designSize", scene="menu") == [1080, 1920])
        daemon.advance(1)
        assert edges(daemon, "video")[3] < edges(daemon, first)[1] < edges(daemon, first)[3] < edges(daemon, second)[1]
        assert edges(daemon, "video")[0] > 540 and is_visible(daemon, second)
        pixels(daemon.picture(), {(2, 2): PANEL, (537, 2): PANEL, (2, 957): PAPER, (537, 957): PAPER})


@pytest.mark.parametrize("size, language", [("960x540", "de"), ("540x960", "ar"), ("800x600", "ar")])
def test_long_names_stay_in_their_rows_and_every_dish_gets_its_turn(menu, tmp_path, size, language):
    words = {"de": "Donaudampfschifffahrtskapitänsfrühstück mit allem " * 6, "ar": "طبق كبير جدًا مع كل شيء " * 12}
    dishes = [{"name": words, "detail": words, "price": 1000 + n, "tags": ["vegan", "spicy"]} for n in range(23)]
    menu["sections"] = [{"title": words, "note": words, "dishes": dishes}]
    with Daemon("--date", NOON, size=size) as daemon:
        show(daemon, save(tmp_path / "menu.json", menu), "--language", language)
        prices = []
        # The date is a multiple of three pages' time, so they come in their order.
        for index in range(3):
            where = {"language": language, "daypart": "0000", "index": index}
            rows = [f"{page(**where)}/cards/{card}/dishes/{row}" for card in range(2) for row in range(5)]
            for row in filter(lambda row: shown(daemon, row, "bounds"), rows):
                outer, name, price, detail = (edges(daemon, row + part) for part in ("", "/name", "/price", "/detail"))
                assert name[2] < price[0] or price[2] < name[0]
                assert all(outer[0] <= part[0] and part[2] <= outer[2] + 0.01 for part in (name, price, detail))
                assert outer[1] <= name[1] and detail[3] <= outer[3]
                assert is_visible(daemon, f"{row}/name")
                prices.append(shown(daemon, f"{row}/price")[:4])
            assert sum(is_visible(daemon, page(language, "0000", other)) for other in range(3)) == 1
            daemon.advance(12)
        assert prices == [str(1000 + n) for n in range(23)]


def test_the_board_says_so_when_no_section_is_open(menu, tmp_path):
    menu["sections"] = menu["sections"][:1]
    with Daemon("--date", NOON, size="480x270") as daemon:
        show(daemon, save(tmp_path / "menu.json", menu))
        assert is_visible(daemon, "boards/de/dayparts/1100/closed") and not is_visible(daemon, dish())


def test_a_bad_feed_is_reported_and_the_menu_stays(menu, tmp_path):
    def changed(old, new):
        return json.dumps(menu).replace(old, new, 1).encode()

    file = save(tmp_path / "menu.json", menu)
    with Daemon("--date", MORNING, size="480x270") as daemon, feeding(daemon, file) as program:
        daemon.advance(1)
        before = daemon.call("dump", scene="menu"), daemon.picture().tobytes()
        for feed, complaint in [
            (json.dumps(menu).encode()[:900], "it is not JSON"),
            (b"[]", "the feed must be an object"),
            (changed("9.5", '"9,50"'), "sections[0].dishes[0].price must be a number"),
            (changed("5.9", "NaN"), "sections[0].dishes[1].price must be a number"),
            (changed('"de": "Schakschuka", ', ""), "sections[0].dishes[0].name.de must be text, but is missing"),
            (changed('"11:00"', '"11 Uhr"'), "sections[0].until must be a time"),
            (changed("Europe/Berlin", "Europe/Atlantis"), "Europe/Atlantis"),
        ]:
            save(file, feed)
            program.wait_for(complaint)
        file.unlink()
        program.wait_for("it cannot be read")
        assert (daemon.call("dump", scene="menu"), daemon.picture().tobytes()) == before

        menu["sections"][0]["dishes"][0] |= {"name": "{0} 100% <b>$neu", "price": 8}
        save(file, codecs.BOM_UTF8 + json.dumps(menu, indent=1).replace("\n", "\r\n").encode())
        program.wait_for(SHOWN, times=2)
        assert [shown(daemon, f"{dish()}/{part}") for part in ("name", "price")] == ["{0} 100% <b>$neu", "8,00 €"]


def test_a_menu_beyond_the_limits_of_the_daemon_is_reported(menu, tmp_path):
    breakfast = menu["sections"][0]
    file = save(tmp_path / "menu.json", menu | {"sections": [breakfast]})
    with Daemon("--date", MORNING, config="[limits]\nlayers = 600") as daemon, feeding(daemon, file) as program:
        save(file, menu)
        program.wait_for("the daemon refuses it")
        daemon.advance(1)
        assert is_visible(daemon, f"{dish()}/name") and shown(daemon, f"{dish(card=1)}/name") is None


def test_a_url_is_watched_and_its_last_menu_survives_a_restart_of_the_daemon(menu, tmp_path):
    file = save(tmp_path / "menu.json", menu)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server, Daemon(size="480x270") as first:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with feeding(first, f"http://127.0.0.1:{server.server_port}/menu.json") as program:
            menu["sections"][0]["dishes"][0]["price"] = 7
            save(file, menu)
            eventually(lambda: shown(first, f"{dish()}/price") == "7,00 €")
            file.unlink()
            program.wait_for("404")

            first.kill()
            with Daemon("--date", MORNING, size="960x540") as second:
                first.path.unlink()
                first.path.symlink_to(second.path)
                eventually(lambda: program.is_running() and shown(second, f"{dish()}/price") == "7,00 €")
                second.advance(1)
                assert has_color(second, f"{dish()}/price", PRICE) and has_color(second, "boards/de/logo", PRICE)
        server.shutdown()


def test_a_restarted_daemon_shows_the_right_menu_with_no_client(tmp_path):
    with Daemon("--date", MORNING, "--state", tmp_path, size="960x540") as daemon:
        show(daemon)
    with Daemon("--date", "2027-03-01T12:00:42+01:00", "--state", tmp_path, size="960x540") as daemon:
        sweet = f"{page('ar', '1100', 1)}/cards/0/dishes/0"
        assert shown(daemon, f"{sweet}/name") == "كنافة" and has_color(daemon, f"{sweet}/price", PRICE)
        assert is_visible(daemon, f"{sweet}/name") and shown(daemon, "boards/ar/clock") == "12:00"
        assert crop(daemon, "video").std() > 30 and daemon.log("font") == []


def test_the_client_never_measures(daemon, tmp_path):
    with closing(Relay(tmp_path / "relay", daemon)) as relay, feeding(relay) as program:
        assert SHOWN in program.output, program.output
    assert {request["method"] for request in relay.requests} == {"info", "asset", "commit"}

from dataclasses import replace

import pytest
from harness import BLUE, GREEN, RED, WHITE, linear
from image_files import CLEAR, KEEP, RESTORE, Frame, animated_webp, apng, composed, flat_frames, gif
from PIL import Image, ImageDraw
from reference import Screen, assert_matches, placed

SIZE = (64, 64)
FILM = {"id": "film", "frame": [0, 0, *SIZE], "contents": "film"}
WRITERS = {"gif": gif, "apng": apng, "webp": animated_webp}
COLORS = [RED, GREEN, BLUE]


def ring(side, color, alpha):
    image = Image.new("RGBA", (side, side))
    ImageDraw.Draw(image).ellipse([0, 0, side - 1, side - 1], outline=(*color, alpha), width=side // 4)
    return image


def color(screen, after=0):
    return tuple(screen.look(after)[32, 32])


def play(screen, layer=FILM, write=gif, **options):
    screen.upload("film", write(SIZE, flat_frames(COLORS), **options))
    screen.show(layer)


@pytest.mark.parametrize("kind", WRITERS)
def test_frames_are_blended_and_disposed_of_in_any_order(screen: Screen, kind):
    alpha = 255 if kind == "gif" else 150
    frames = [
        Frame(ring(64, WHITE, 255)),
        Frame(ring(30, RED, alpha), 4, 4, disposal=KEEP if kind == "webp" else RESTORE),
        Frame(ring(30, GREEN, alpha), 20, 10, disposal=CLEAR),
        Frame(ring(40, BLUE, alpha), 10, 24, blends=kind == "gif"),
        Frame(ring(64, RED, alpha), disposal=CLEAR),
        Frame(ring(20, GREEN, alpha), 44, 44),
    ]
    wanted = [placed(picture) for picture in composed(SIZE, frames)]
    screen.upload("film", WRITERS[kind](SIZE, frames))
    assert_matches(screen.show(FILM), wanted[0])
    index = 0
    for step in [1, 1, 1, 1, 1, 1, 4, 5, 5, 3, 602]:
        index += step
        assert_matches(screen.look(step / 10), wanted[index % len(frames)])


@pytest.mark.parametrize("kind", WRITERS)
@pytest.mark.parametrize("plays", [1, 2])
def test_the_last_frame_stays_after_the_files_own_count(screen: Screen, kind, plays):
    play(screen, write=WRITERS[kind], plays=plays)
    assert [color(screen, 0.5) for _ in range(7)] == (COLORS * plays + [BLUE] * 5)[1:8]


@pytest.mark.parametrize(
    ("count", "wanted"), [(0, [RED] * 5), (1, [GREEN] + [BLUE] * 4), (1.5, [GREEN, BLUE, RED, GREEN, GREEN])]
)
def test_the_repeat_count_replaces_the_files(screen: Screen, count, wanted):
    play(screen, {**FILM, "contentsRepeatCount": count})
    assert [color(screen, 0.5) for _ in wanted] == wanted


def test_a_delay_of_ten_milliseconds_or_less_is_a_hundred(screen: Screen):
    frames = [replace(frame, milliseconds=delay) for frame, delay in zip(flat_frames(COLORS), (0, 10, 20), strict=True)]
    screen.upload("film", gif(SIZE, frames))
    screen.show(FILM)
    assert [color(screen, step) for step in (0.099, 0.002, 0.098, 0.002, 0.02)] == [RED, GREEN, GREEN, BLUE, RED]


def test_it_plays_on_the_time_of_the_layer_and_its_ancestors(screen: Screen):
    play(screen, {"id": "outer", "frame": [0, 0, *SIZE], "speed": 4, "sublayers": [{**FILM, "speed": 0.5}]})
    assert [color(screen, 0.25) for _ in range(3)] == [GREEN, BLUE, RED]

    play(screen, {**FILM, "speed": 0})
    assert color(screen, 0.7) == RED
    for offset, wanted in [(1.2, BLUE), (0.6, GREEN), (-3, RED)]:
        assert tuple(screen.change("film", {"timeOffset": offset})[32, 32]) == wanted


def test_each_layer_starts_when_its_contents_are_set_and_runs_on_while_hidden(screen: Screen):
    play(screen)
    screen.add({"id": "second", "frame": [100, 0, *SIZE]})
    screen.advance(0.6)
    picture = screen.change("second", {"contents": "film"})
    assert (tuple(picture[32, 32]), tuple(picture[32, 132])) == (GREEN, RED)
    screen.change("second", {"hidden": True})
    screen.advance(1.1)
    assert tuple(screen.change("second", {"hidden": False, "contents": "film"})[32, 132]) == BLUE


def test_a_replaced_asset_starts_to_play(screen: Screen):
    screen.upload("film", Image.new("RGB", SIZE, WHITE))
    screen.show(FILM)
    screen.advance(0.3)
    screen.upload("film", gif(SIZE, flat_frames(COLORS)))
    assert [color(screen, 0.4), color(screen, 0.2)] == [RED, GREEN]


def test_it_plays_on_through_a_cross_fade_and_in_a_cached_group(screen: Screen):
    play(screen, {"frame": [0, 0, *SIZE], "shouldRasterize": True, "sublayers": [FILM]})
    screen.upload("still", Image.new("RGB", SIZE, BLUE))
    assert color(screen, 0.5) == GREEN
    screen.advance(0.75)
    screen.set("film", {"contents": "still"}, animation=linear(1))
    assert color(screen, 0.5) == pytest.approx((128, 0, 128), abs=2)


def test_the_poster_of_a_png_is_no_frame(screen: Screen):
    play(screen, write=apng, poster=Image.new("RGBA", SIZE, WHITE))
    assert [color(screen, after) for after in (0, 0.5, 1)] == [RED, GREEN, RED]


def test_frames_are_scaled_cropped_and_tiled(screen: Screen):
    play(
        screen,
        {
            **FILM,
            "frame": [0, 0, 200, 150],
            "contentsRect": [0, 0, 0.5, 0.5],
            "contentsScale": 8,
            "contentsResizing": "tile",
        },
    )
    assert_matches(screen.look(0.5), placed(Image.new("RGB", (200, 150), GREEN)))

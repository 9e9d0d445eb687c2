"""Text against FreeType and HarfBuzz as Pillow drives them, at eight times the size, where hinting is lost."""

import math
from pathlib import Path

import numpy as np
import pytest
from harness import GREEN, RED, WHITE, Daemon, Json, eventually, linear
from PIL import Image, ImageDraw, ImageFont
from reference import FULL, HEIGHT, WIDTH, Array, Screen, assert_matches, ink_box, over, rounded, solid, white

FONTS = Path("/usr/share/fonts/truetype/dejavu")
# The reference moves each glyph, and each hinted stem in it, by up to an eighth of a pixel.
GLYPH_EDGE = 64
# Of DejaVu Sans, in ems.
ASCENT, LINE = 1901 / 2048, 2384 / 2048


def font(size: float, file: str = "DejaVuSans") -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(FONTS / f"{file}.ttf"), round(size * 8))


def advance(string: str, size: float = 24, file: str = "DejaVuSans") -> float:
    return font(256, file).getlength(string) / 2048 * size


def glyphs(
    string: str, x: float, baseline: float, size: float = 24, file: str = "DejaVuSans", **options: Json
) -> Array:
    image = Image.new("L", (WIDTH * 8, HEIGHT * 8))
    ImageDraw.Draw(image).text((round(x * 8), baseline * 8), string, 255, font(size, file), "ls", **options)
    return np.asarray(image.reduce(8)) / 255


def text(string: Json, **more: Json) -> Json:
    return {"id": "t", "type": "text", "frame": FULL, "string": string, "font": "DejaVu Sans", "fontSize": 24, **more}


def assert_shows(got: Array, want: Array) -> None:
    # Beside a faint edge, which is no step, the reference is still an eighth of a pixel out.
    assert_matches(got, white(want) if want.ndim == 2 else want, within=32, edges=GLYPH_EDGE)


@pytest.mark.parametrize("string", ["AVATAR office", "<b>a&amp;b</b>", "Ågé Ωμέγα Жук"])
def test_text_is_shaped_and_is_never_markup(screen: Screen, string: str) -> None:
    assert_shows(screen.show(text(string)), glyphs(string, 0, round(24 * ASCENT)))


@pytest.mark.parametrize("string", ["בוקר טוב", "مرحبا 42 بك"])
def test_right_to_left_text_is_joined_and_starts_at_the_right(screen: Screen, string: str) -> None:
    assert_shows(screen.show(text(string)), glyphs(string, WIDTH - advance(string), 22, direction="rtl"))


def test_a_missing_character_comes_from_another_font(screen: Screen) -> None:
    got = screen.show(text("שלום", font="DejaVu Serif", alignmentMode="left"))
    assert abs(got[..., 0].sum() / 255 / glyphs("שלום", 0, 22).sum() - 1) < 0.03


def test_emoji_keep_their_colours(screen: Screen) -> None:
    red, green, blue = screen.show(text("🍏", fontSize=100, foregroundColor="red"))[70, 62]
    assert green > 130 and green > red > blue


def test_features_and_weight(screen: Screen) -> None:
    got = screen.show(text("office", fontWeight="bold", fontFeatures=["-liga"], fontSize=60))
    assert_shows(got, glyphs("office", 0, 56, 60, "DejaVuSans-Bold", features=["-liga"]))
    assert np.abs(screen.change("t", {"fontFeatures": None}) - got).max() > 200


def test_runs_have_their_own_style_on_one_baseline(screen: Screen) -> None:
    runs = ["21", {"string": ".5", "fontSize": 48, "foregroundColor": "red"}, {"string": "°C", "font": "DejaVu Serif"}]
    second, third = advance("21"), advance("21") + advance(".5", 48)
    plain = glyphs("21", 0, 45) + glyphs("°C", third, 45, file="DejaVuSerif")
    want = over(over(solid(), GREEN, plain), RED, glyphs(".5", second, 45, 48))
    assert_shows(screen.show(text(runs, foregroundColor="lime")), want)


def test_rules_are_crisp_and_as_long_as_their_runs(screen: Screen) -> None:
    got = screen.show(text([{"string": "    ", "underline": True}, {"string": "    ", "strikethrough": True}]))
    gap = advance("    ")
    assert_matches(got, white(rounded([0, 23, gap, 1]) + rounded([gap, 16, gap, 1])), edges=GLYPH_EDGE)


@pytest.mark.parametrize(
    ("across", "down", "share"), [("left", "top", 0), ("center", "center", 0.5), ("right", "bottom", 1)]
)
def test_wrapped_lines_are_aligned_in_the_bounds(screen: Screen, across: str, down: str, share: float) -> None:
    lines = ["The next train leaves", "around noon"]
    layer = text(
        " ".join(lines), fontSize=20, wrapped=True, lineSpacing=6, alignmentMode=across, verticalAlignment=down
    )
    block, pitch = math.ceil(advance(lines[0], 20)), math.ceil(20 * LINE)
    left, top = math.floor((WIDTH - block) * share), (HEIGHT - 2 * pitch - 6) * share
    starts = [
        (left + (block - advance(line, 20)) * share, top + 19 + row * (pitch + 6)) for row, line in enumerate(lines)
    ]
    assert_shows(screen.show(layer), sum(glyphs(line, *start, 20) for line, start in zip(lines, starts, strict=True)))


def test_justified_lines_fill_the_width(screen: Screen) -> None:
    got = screen.show(text("Mind the gap between them", wrapped=True, alignmentMode="justified"))
    assert ink_box(got[:28])[2] >= WIDTH - 2 and ink_box(got[28:])[2] < 190


@pytest.mark.parametrize(("mode", "shown"), [("start", "…456789"), ("middle", "012…789"), ("end", "012345…")])
def test_truncation_leaves_an_ellipsis(screen: Screen, mode: str, shown: str) -> None:
    got = screen.show(text("0123456789", frame=[0, 0, 120, 40], truncationMode=mode))
    assert_shows(got, glyphs(shown, 0, 22))


@pytest.mark.parametrize(("alignment", "share"), [("center", 0.5), ("right", 1)])
def test_a_truncated_line_is_aligned_by_what_is_left_of_it(screen: Screen, alignment: str, share: float) -> None:
    got = screen.show(text("0123456789", frame=[0, 0, 130, 40], truncationMode="end", alignmentMode=alignment))
    assert_shows(got, glyphs("012345…", (130 - advance("012345…")) * share, 22))


def test_wrapped_text_is_truncated_at_the_last_line_that_fits(screen: Screen) -> None:
    got = screen.show(text("0123 4567 8901234567 89", frame=[0, 0, 100, 60], wrapped=True, truncationMode="end"))
    assert_shows(got, glyphs("0123", 0, 22) + glyphs("4567 …", 0, 50))


def test_measure_agrees_with_the_font_and_sizes_a_layer_with_no_bounds(screen: Screen) -> None:
    style = {"string": "Gate 12 closes", "font": "DejaVu Sans", "fontSize": 24}
    size = [math.ceil(advance("Gate 12 closes")), 28]
    assert screen.call("measure", **style)["size"] == size
    assert screen.call("measure", **style, wrapped=True, width=100)["size"] == [math.ceil(advance("Gate 12")), 56]
    got = screen.show({"type": "text", "anchorPoint": [0, 0], "position": [10, 20], **style})
    assert_shows(got, glyphs("Gate 12 closes", 10, 42))


def test_maximum_lines_wraps_and_ends_in_an_ellipsis(screen: Screen) -> None:
    got = screen.show(text("0123 4567 8901234567 89", frame=[0, 0, 100, 0], anchorPoint=[0, 0], maximumLines=2))
    assert_shows(got, glyphs("0123", 0, 22) + glyphs("4567 …", 0, 50))
    assert screen.model("t", "frame") == [0, 0, 100, 56]


def test_a_line_shrinks_to_fit_and_is_truncated_only_at_its_least_size(screen: Screen) -> None:
    style = {"font": "DejaVu Sans", "fontSize": 24, "string": "Gate 12 closes", "truncationMode": "end"}
    half = advance("Gate 12 closes") / 2
    got = screen.show(text("Gate 12 closes", frame=[0, 0, half, 40], minimumScaleFactor=0.3, truncationMode="end"))
    assert_shows(got, glyphs("Gate 12 closes", 0, 11, 12))
    least = screen.call("measure", **style, width=half, minimumScaleFactor=0.75)
    assert least == screen.call("measure", **style | {"fontSize": 18}, width=half)
    assert screen.call("measure", **style, width=999, minimumScaleFactor=0.3) == screen.call("measure", **style)


def test_a_wrapped_text_shrinks_until_its_lines_and_words_fit(daemon: Daemon) -> None:
    style = {"font": "DejaVu Sans Mono", "fontSize": 40, "minimumScaleFactor": 0.2, "wrapped": True}
    two_lines = daemon.call("measure", **style, string="aaaa bbbb cccc dddd", width=110, maximumLines=2)
    assert two_lines["lines"] == 2 and 107 <= two_lines["size"][0] <= 110
    one_word = daemon.call("measure", **style, string="ääää bbbbbbbbbb", width=120)
    assert one_word["lines"] == 2 and 117 <= one_word["size"][0] <= 120
    in_a_box = daemon.call("measure", **style, string="aaaa bbbb cccc dddd", bounds=[0, 0, 110, 50])
    assert in_a_box == two_lines


def test_padding_surrounds_a_text_and_narrows_its_lines(screen: Screen) -> None:
    style = {"string": "0123 4567", "font": "DejaVu Sans", "fontSize": 24, "padding": [5, 10, 7, 30]}
    measured = screen.call("measure", **style, width=140)
    assert measured == {"size": [math.ceil(advance("0123")) + 40, 68], "baseline": 27, "lines": 2}
    got = screen.show({"id": "t", "type": "text", "anchorPoint": [0, 0], **style})
    assert_shows(got, glyphs("0123 4567", 10, 27))
    assert screen.model("t", "frame") == [0, 0, math.ceil(advance("0123 4567")) + 40, 40]
    assert_shows(screen.change("t", {"padding": 20}), glyphs("0123 4567", 20, 42))


def test_letter_spacing_is_that_of_runs_without_their_own(daemon: Daemon) -> None:
    def measured(string: Json, **more: Json) -> float:
        return daemon.call("measure", string=string, **more)["size"][0]

    assert measured("01234", letterSpacing=10) == measured([{"string": "01234", "letterSpacing": 10}])
    assert measured("01234", letterSpacing=10) == measured("01234") + 40
    assert measured([{"string": "01234", "letterSpacing": 0}], letterSpacing=10) == measured("01234")


def test_the_layout_direction_is_the_base_direction_of_a_text(screen: Screen) -> None:
    got = screen.show(text("Gate!", frame=[0, 0, 200, 40], layoutDirection="rtl"))
    assert_shows(got, glyphs("!Gate", 200 - advance("!Gate"), 22))


def test_text_stays_sharp_when_scaled_up(screen: Screen) -> None:
    screen.show(text("Ag", anchorPoint=[0, 0], fontSize=16))
    assert_shows(screen.change("t", {"transform.scale": 8}), glyphs("Ag", 0, 15 * 8, 128))


def test_colour_and_size_animate(screen: Screen) -> None:
    screen.show(text("Ag", foregroundColor="red"))
    screen.set("t", {"foregroundColor": "blue", "fontSize": 72}, animation=linear())
    middle = screen.look(after=0.5)
    want = over(solid(), (127.5, 0, 127.5), glyphs("Ag", 0, 45, 48))
    # On its way, a size is shown by scaling a layout, whose baseline is rounded for another size.
    assert np.abs(np.subtract(ink_box(middle), ink_box(want))).max() <= 1
    assert np.abs(middle.max((0, 1)) - want.max((0, 1))).max() <= 2
    assert_shows(screen.look(after=0.5), over(solid(), (0, 0, 255), glyphs("Ag", 0, 67, 72)))


def test_every_part_of_a_ticker_wider_than_any_texture_is_drawn(screen: Screen) -> None:
    # At this size a character advances by exactly 16 points.
    size, period = 16 * 2048 / 1233, 160
    first = screen.show(text("0123456789" * 400, font="DejaVu Sans Mono", fontSize=size, frame=[0, 0, 64000, 40]))
    assert ink_box(first)[2] > 230
    for periods in (3, 6, 12, 25, 398):
        assert_shows(screen.change("t", {"position.x": 32000 - periods * period}), first)


def test_a_counter_shows_each_value_in_the_frame_of_its_commit(screen: Screen) -> None:
    screen.show(text("0"))
    for value in range(998, 1003):
        screen.set("t", {"string": str(value)})
        assert_shows(screen.look(after=1 / 60), glyphs(str(value), 0, 22))


def test_text_has_no_dark_fringe(screen: Screen) -> None:
    runs = ["Plain ", {"string": "run", "foregroundColor": "white"}]
    assert_matches(screen.show(text(runs, backgroundColor="white", transform="scale(1.3)")), solid(WHITE))


def test_an_uploaded_font_is_used_by_its_family(screen: Screen) -> None:
    file = (FONTS / "DejaVuSerif-Bold.ttf").read_bytes()
    for encoding in ("ascii", "utf-16-be"):
        file = file.replace("DejaVu".encode(encoding), "Lamina".encode(encoding))
    assert screen.upload("brand", file) == {"family": "Lamina Serif"}
    assert_shows(screen.show(text("Brand", font="Lamina Serif")), glyphs("Brand", 0, 23, file="DejaVuSerif-Bold"))


def test_a_font_that_is_not_installed_is_logged_once(daemon: Daemon) -> None:
    for index, name in enumerate(["Nonesuch", "Nonesuch", "Last Missing"]):
        daemon.add(text(str(index), id=str(index), font=name))
    eventually(lambda: "Last Missing" in daemon.log_file.read_text())
    assert sum("Nonesuch" in line for line in daemon.log_file.read_text().splitlines()) == 1
    assert daemon.picture().getbbox()

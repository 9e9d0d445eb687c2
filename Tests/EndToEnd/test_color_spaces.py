"""Colour profiles and CSS colours, against Chromium where it has them."""

import io
import json
import random
import struct

import numpy as np
import pytest
from browser import Browser
from harness import Daemon, encoded, near, pixels
from image_files import (
    P3_PRIMARIES,
    SRGB_PRIMARIES,
    apng,
    flat_frames,
    gray_profile,
    heif,
    ink_profile,
    rgb_profile,
    saved,
    with_chunks,
    with_code_points,
)
from PIL import Image, ImageCms

P3, WIDE = rgb_profile(P3_PRIMARIES), rgb_profile(P3_PRIMARIES, [1.8])
COLORS = [(200, 70, 60), (90, 160, 110), (70, 90, 200), (128, 128, 128)]
SIDE = 32
BARS = Image.fromarray(np.array([COLORS], np.uint8)).resize((SIDE * len(COLORS), SIDE), Image.NEAREST)
PLAIN = saved(BARS, "PNG")
TRANSLUCENT = Image.merge("RGBA", [*BARS.split(), Image.new("L", BARS.size, 150)])
P3_POINTS = struct.pack(">8I", 31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000)
SRGB_POINTS = struct.pack(">8I", 31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000)


def gamma(value):
    return struct.pack(">I", round(100_000 / value))


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with Browser(tmp_path_factory.mktemp("profile")) as browser:
        browser.open("about:blank")
        yield browser


@pytest.fixture(scope="module")
def daemon():
    with Daemon() as running:
        yield running


def shown(daemon, file):
    daemon.upload("bars", file)
    daemon.commit({"op": "apply", "layer": {"sublayers": [{"frame": [0, 0, *BARS.size], "contents": "bars"}]}})
    picture = daemon.picture()
    return np.array([picture.getpixel((SIDE * index + SIDE // 2, SIDE // 2)) for index in range(len(COLORS))])


def shown_by(chromium, file):
    script = f"""(async () => {{
      const image = new Image(), context = new OffscreenCanvas({BARS.width}, {SIDE}).getContext("2d");
      image.src = "data:image/png;base64,{encoded(file)}";
      await image.decode();
      context.fillRect(0, 0, {BARS.width}, {SIDE});
      context.drawImage(image, 0, 0);
      return [...context.getImageData(0, {SIDE // 2}, {BARS.width}, 1).data];
    }})()"""
    row = chromium.send("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)["result"]["value"]
    return np.reshape(row, (-1, 4))[SIDE // 2 :: SIDE, :3]


FILES = {
    "jpeg": lambda: saved(BARS, "JPEG", quality=98, icc_profile=P3),
    "jpeg with a profile in parts": lambda: saved(BARS, "JPEG", quality=98, icc_profile=WIDE + bytes(150_000)),
    "png": lambda: saved(BARS, "PNG", icc_profile=WIDE),
    "translucent png": lambda: saved(TRANSLUCENT, "PNG", icc_profile=P3),
    "grey png": lambda: saved(BARS.convert("L"), "PNG", icc_profile=gray_profile(1)),
    "png with gamma": lambda: with_chunks(PLAIN, gAMA=gamma(1)),
    "png with primaries": lambda: with_chunks(PLAIN, gAMA=gamma(1.8), cHRM=P3_POINTS),
    "png with code points": lambda: with_chunks(PLAIN, cICP=bytes([9, 13, 0, 1])),
    "webp": lambda: saved(BARS, "WEBP", lossless=True, icc_profile=P3),
    "avif": lambda: heif(BARS, "avif", icc_profile=P3),
    "avif with code points": lambda: with_code_points(heif(BARS, "avif", icc_profile=WIDE), 12, 13),
}


@pytest.mark.parametrize("name", FILES)
def test_an_image_has_the_colours_that_chromium_gives_it(daemon, chromium, name):
    file = FILES[name]()
    got = shown(daemon, file)
    assert np.abs(got - shown_by(chromium, file)).max() <= 3
    assert np.abs(got - COLORS).max() > 10


def test_a_heic_file_is_converted_by_its_profile_or_its_code_points(daemon):
    wanted = shown(daemon, saved(BARS, "PNG", icc_profile=P3))
    for file in heif(BARS, "heic", icc_profile=P3), with_code_points(heif(BARS, "heic", icc_profile=WIDE), 12, 13):
        assert np.abs(shown(daemon, file) - wanted).max() <= 4


@pytest.mark.parametrize(("transfer", "signal"), [(16, 0.508), (18, 0.63)], ids=["PQ", "HLG"])
def test_a_hundred_nits_in_an_hdr_picture_are_half_of_white(daemon, transfer, signal):
    grey = saved(Image.new("L", BARS.size, round(255 * signal)), "PNG")
    near(list(shown(daemon, with_chunks(grey, cICP=bytes([9, transfer, 0, 1])))[0]), [186] * 3, 3)


@pytest.mark.parametrize(
    "file",
    [
        saved(BARS, "PNG", icc_profile=rgb_profile(SRGB_PRIMARIES)),
        saved(BARS, "PNG", icc_profile=P3[:200]),
        saved(BARS, "PNG", icc_profile=ink_profile((55, -37, -50))),
        with_chunks(PLAIN, gAMA=gamma(2.2), cHRM=SRGB_POINTS),
        with_chunks(PLAIN, sRGB=b"\0", gAMA=gamma(1)),
        with_chunks(PLAIN, gAMA=bytes(4)),
    ],
    ids=["sRGB", "damaged", "for inks", "usual gamma", "sRGB chunk", "no gamma"],
)
def test_srgb_and_what_cannot_be_used_change_nothing(daemon, file):
    assert (shown(daemon, file) == COLORS).all()


def test_a_grey_jpeg_is_converted(daemon):
    file = saved(Image.new("L", BARS.size, 128), "JPEG", icc_profile=gray_profile(1))
    near(list(shown(daemon, file)[0]), [188] * 3, 1)


def test_inks_are_converted_by_their_profile(daemon):
    inks, press = Image.new("CMYK", BARS.size, (255, 0, 0, 0)), ink_profile((60, -25, -30))
    wanted = ImageCms.profileToProfile(inks, io.BytesIO(press), ImageCms.createProfile("sRGB"), outputMode="RGB")
    near(list(shown(daemon, saved(inks, "JPEG", quality=98, icc_profile=press))[0]), wanted.getpixel((0, 0)), 3)
    assert wanted.getpixel((0, 0))[1] < 200


def test_every_frame_of_an_animation_is_converted(daemon):
    wanted = shown(daemon, saved(BARS, "PNG", icc_profile=P3))
    shown(daemon, with_chunks(apng((64, 64), flat_frames(COLORS)), cICP=bytes([12, 13, 0, 1])))
    daemon.advance(0.5)
    pixels(daemon.picture(), {(9, 9): list(wanted[1])})


RGB_SPACES = "srgb srgb-linear display-p3 a98-rgb prophoto-rgb rec2020 xyz xyz-d50 xyz-d65".split()
POLAR_SPACES = ["hsl", "hwb", "lch", "oklch"]


def invent_color(chance, depth=1):
    """Chromium gives a grey from Lab a hue in HSL by its rounding errors, so `none` is kept from making one."""

    def part(low, high, percent=True, none=True):
        share = f"{chance.uniform(0, 100):.1f}%"
        return chance.choices([f"{chance.uniform(low, high):.3f}", share, "none"], [8, 4 * percent, none])[0]

    def hue():
        return chance.choice([part(-400, 400, False), f"{chance.random():.3f}turn", f"{chance.uniform(0, 7):.2f}rad"])

    if depth and chance.random() < 0.5:
        space = chance.choice([*RGB_SPACES, *POLAR_SPACES, "lab", "oklab"])
        arcs = (
            ["", " shorter hue", " longer hue", " increasing hue", " decreasing hue"] if space in POLAR_SPACES else [""]
        )
        parts = [invent_color(chance, depth - 1) + chance.choice(["", f" {chance.randint(5, 95)}%"]) for _ in range(2)]
        return f"color-mix(in {space}{chance.choice(arcs)}, {parts[0]}, {parts[1]})"
    body = chance.choice(
        [
            f"rgb({part(0, 255)} {part(0, 255)} {part(0, 255)}",
            f"hsl({hue()} {part(0, 100)} {part(0, 100)}",
            f"hwb({hue()} {part(0, 60)} {part(0, 60)}",
            f"lab({part(0, 100)} {part(-70, 70)} {part(-70, 70, none=False)}",
            f"lch({part(0, 100)} {part(0, 80, none=False)} {hue()}",
            f"oklab({part(0, 1)} {part(-0.2, 0.2, none=False)} {part(-0.2, 0.2)}",
            f"oklch({part(0, 1)} {part(0, 0.25, none=False)} {hue()}",
            f"color({chance.choice(RGB_SPACES)} {part(0, 1)} {part(0, 1)} {part(0, 1)}",
        ]
    )
    return body + chance.choice([")", f" / {part(0.1, 1)})"])


def test_css_colours_are_those_of_chromium(daemon, chromium):
    chance = random.Random(1)
    texts = [invent_color(chance) for _ in range(1000)] + [
        "color-mix(in oklch, white, blue)",
        "color-mix(in hsl longer hue, 30% red, red)",
        "color-mix(in srgb, color-mix(in lab, red, gold) 20%, transparent)",
        "color-mix(in lch, #888, teal)",
        "OKLCH(63.7%.237 25.331)",
        "Canvas",
    ]
    script = f"""{json.dumps(texts)}.map(text => {{
      document.documentElement.style.color = `color(from ${{text}} srgb r g b / alpha)`;
      return getComputedStyle(document.documentElement).color;
    }})"""
    results = chromium.evaluate(script)
    daemon.add(*({"id": f"c{index}", "backgroundColor": text} for index, text in enumerate(texts)), scene="colours")
    wrong = []
    for index, (text, result) in enumerate(zip(texts, results, strict=True)):
        numbers = [float(word) for word in result[:-1].replace("none", "0").split()[1:] if word != "/"]
        wanted, got = np.clip([*numbers, 1][:4], 0, 1), daemon.model(f"c{index}", "backgroundColor", scene="colours")
        # Chromium leaves out the straight piece of ProPhoto's curve.
        if np.abs(wanted - got).max() > (0.05 if "prophoto" in text else 1.5 / 255):
            wrong.append(f"{text} is {np.round(got, 3)}, not {wanted}")
    assert not wrong, f"{len(wrong)} differ:\n" + "\n".join(wrong[:40])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("color(p3 1 0 0)", "display-p3"),
        ("oklch(1 2)", "three values"),
        ("rgb(from red r g b)", "relative"),
        ("rgb(calc(1 + 2) 0 0)", "calc()"),
        ("color-mix(in srgb, red)", "second colour"),
        ("color-mix(in srgb, red 120%, blue)", "100%"),
        ("color-mix(in srgb, " * 100, "nested"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_colour_is_refused_with_its_cause(daemon, text, cause):
    assert cause in daemon.refusal("commit", ops=[{"op": "add", "layer": {"backgroundColor": text}}]).message

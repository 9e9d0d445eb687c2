"""Makes the images that the scenes show, and compares what the two sides drew."""

from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps, ImageStat
from scenes import HEIGHT, PANEL, WIDTH

# Averaging over blocks hides antialiasing, random particles and a frame's difference in phase, but no missing layers.
BLOCK = 120
MOST_DIFFERENCE = 8


def photograph(size: tuple[int, int], variant: int = 0) -> Image.Image:
    """Broad colours, with grain so that it is as hard to decode as a camera's picture."""
    ramp = Image.linear_gradient("L")
    red, green = (
        ImageOps.autocontrast(ramp.rotate(37 * variant + angle).crop((40, 40, 216, 216))) for angle in (0, 90)
    )
    colors = Image.merge("RGB", [red, green, Image.radial_gradient("L").resize(red.size)]).resize(size)
    return ImageChops.add(colors, Image.effect_noise(size, 6).convert("RGB"), offset=-128)


def tinted(alpha: Image.Image, color: str) -> Image.Image:
    image = Image.new("RGB", alpha.size, color)
    image.putalpha(alpha)
    return image


def write_scene_images(folder: Path) -> None:
    photograph((WIDTH, HEIGHT)).save(folder / "photo.jpg")
    photograph((WIDTH, HEIGHT), 5).save(folder / "next-photo.jpg")
    photograph(PANEL).save(folder / "panel-photo.jpg")
    for index in range(15):
        photograph((400, 400), index).save(folder / f"cover-{index}.jpg")
    shadow, spark = Image.new("L", (104, 104)), Image.new("L", (64, 64))
    ImageDraw.Draw(shadow).rounded_rectangle((12, 12, 91, 91), radius=16, fill=round(0.6 * 255))
    tinted(shadow.filter(ImageFilter.GaussianBlur(6)), "black").save(folder / "shadow.png")
    ImageDraw.Draw(spark).ellipse((5, 5, 58, 58), fill=255)
    tinted(spark.resize((8, 8), Image.BILINEAR), "#ffc85a").save(folder / "spark.png")


def difference(first: Path, second: Path) -> float:
    """The mean difference of the blocks, in levels of 255, in the channel where it is largest."""
    blocks = [Image.open(path).convert("RGB").reduce(BLOCK) for path in (first, second)]
    return float(max(ImageStat.Stat(ImageChops.difference(*blocks)).mean))

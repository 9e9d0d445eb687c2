"""Pictures computed without Lamina, by formula or by cairo, and their comparison with the daemon's.

A picture is an array of rows of (r, g, b) in 0…255. A coverage is an array of rows of numbers in 0…1.
"""

from __future__ import annotations

import io
import math
import tempfile
from collections.abc import Callable, Sequence
from typing import Any

import cairo
import numpy as np
from harness import Daemon, Json
from numpy.typing import NDArray
from PIL import Image

WIDTH, HEIGHT = 240, 180
FULL = [0, 0, WIDTH, HEIGHT]
CARD = [40, 30, 160, 120]
GPUS = {
    "cpu": {"LAMINA_RENDERER": "cpu"},
    "default": {"LAMINA_RENDERER": "gles"},
    "small": {"LAMINA_RENDERER": "gles", "MESA_GLES_VERSION_OVERRIDE": "2.0", "LAMINA_MAX_TEXTURE_SIZE": "2048"},
}

# The centres of the pixels.
X, Y = np.meshgrid(np.arange(WIDTH) + 0.5, np.arange(HEIGHT) + 0.5)

# Each blend rounds to 8 bits, and a picture here has at most a few.
ROUNDING = 2
# Coverage from the distance to an edge is off from its area by up to 5% on a diagonal, and twice that on a tight curve.
CURVED_EDGE = 26
# At a sharp corner, and where two antialiased edges share a pixel, it is off by up to a quarter.
CORNER = 66
# Blurs run at a reduced size, whose resampling bends the Gaussian by a few percent.
BLURRED = 8

Array = NDArray[Any]
Frame = Sequence[float]


class Screen(Daemon):
    def show(self, *layers: Json) -> Array:
        """Replaces the scene, and returns how it looks."""
        self.commit({"op": "remove", "id": "root"}, *({"op": "add", "layer": layer} for layer in layers))
        return self.look()

    def look(self, after: float = 0) -> Array:
        if after:
            self.advance(after)
        return np.asarray(self.picture(), float)

    def change(self, layer: str, values: Json) -> Array:
        self.set(layer, values, animation=False)
        return self.look()


def solid(color: Sequence[float] = (0, 0, 0)) -> Array:
    return np.zeros((HEIGHT, WIDTH, 3)) + color


def over(below: Array, color: Sequence[float] | Array, alpha: Array) -> Array:
    return np.asarray(below + (color - below) * alpha[..., None])


def white(alpha: Array) -> Array:
    return over(solid(), (255, 255, 255), alpha)


def coverage(draw: Callable[[cairo.Context], object]) -> Array:
    """What `draw` paints, with the path that it leaves filled. Drawn four times as large, then averaged."""
    surface = cairo.ImageSurface(cairo.FORMAT_A8, WIDTH * 4, HEIGHT * 4)
    context = cairo.Context(surface)
    context.scale(4, 4)
    draw(context)
    context.fill()
    surface.flush()
    return np.asarray(np.frombuffer(surface.get_data(), np.uint8).reshape(HEIGHT, 4, WIDTH, 4).mean((1, 3)) / 255)


def polygon(points: Sequence[Sequence[float]]) -> Array:
    def draw(context: cairo.Context) -> None:
        for x, y in points:
            context.line_to(x, y)

    return coverage(draw)


def rounded(frame: Frame, radius: float | Sequence[float] = 0, turn: float = 0) -> Array:
    """A rectangle turned about its centre. Four radii go clockwise from the top left."""
    x, y, width, height = frame
    radii = radius if isinstance(radius, Sequence) else [radius] * 4

    def draw(context: cairo.Context) -> None:
        context.translate(x + width / 2, y + height / 2)
        context.rotate(turn)
        for index, (across, down) in enumerate([(-1, -1), (1, -1), (1, 1), (-1, 1)]):
            r, start = radii[index], math.pi * (1 + index / 2)
            context.arc(across * (width / 2 - r), down * (height / 2 - r), r, start, start + math.pi / 2)

    return coverage(draw)


def blurred(image: Array, sigma: float) -> Array:
    """A Gaussian blur that continues the image's edges outward."""
    reach = math.ceil(4 * sigma)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    for axis in (0, 1):
        image = np.apply_along_axis(
            lambda line: np.convolve(np.pad(line, reach, "edge"), kernel / kernel.sum(), "valid"), axis, image
        )
    return image


def placed(image: Image.Image, x: int = 0, y: int = 0) -> Array:
    """An image on black."""
    canvas, image = Image.new("RGB", (WIDTH, HEIGHT)), image.convert("RGBA")
    canvas.paste(image, (x, y), image)
    return np.asarray(canvas, float)


def saved(image: Image.Image, kind: str, **options: object) -> bytes:
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def ink_box(picture: Array) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of what is more than faintly lit."""
    rows, columns = np.nonzero(picture.max(2) > 24)
    assert rows.size, "nothing is drawn"
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def assert_matches(got: Array, want: Array, within: float = ROUNDING, edges: float = 0) -> None:
    """Compares every pixel. Those next to a step in `want` may be off by `edges`."""
    padded = np.pad(want, ((1, 1), (1, 1), (0, 0)), "edge")
    neighbours = [padded[y : y + HEIGHT, x : x + WIDTH] for y in range(3) for x in range(3)]
    at_edge = np.ptp(neighbours, 0).max(2) > 12
    excess = np.abs(got - want).max(2) - np.where(at_edge, max(edges, within), within)
    if excess.max() > 0:
        y, x = np.unravel_index(excess.argmax(), excess.shape)
        with tempfile.NamedTemporaryFile(prefix="lamina-mismatch-", suffix=".png", delete=False) as file:
            Image.fromarray(np.hstack([got, want, abs(got - want) * 4]).clip(0, 255).astype(np.uint8)).save(file)
        raise AssertionError(
            f"{(excess > 0).sum()} pixels are off, and ({x}, {y}) is {got[y, x]}, not {want[y, x].round(1)}; "
            f"{file.name} shows what was drawn, what was wanted and their difference"
        )


def focal_share(x: Array, y: Array, focus: tuple[float, float]) -> Array:
    """Which of the circles that grow from `focus` to the unit circle passes through each point, found by bisection."""
    share = np.full(np.broadcast(x, y).shape, 0.5)
    for bit in range(2, 16):
        is_outside = np.hypot(x - focus[0] * (1 - share), y - focus[1] * (1 - share)) > share
        share = share + np.where(is_outside, 1, -1) * 0.5**bit
    return share

import numpy as np
import pytest
from harness import RED, linear
from PIL import Image
from reference import CARD, CURVED_EDGE, FULL, HEIGHT, WIDTH, Screen, X, Y, assert_matches, over, placed, rounded, solid

TILED = {"id": "tiled", "contents": "tile", "contentsResizing": "tile"}


def noise(width, height):
    return np.random.default_rng(width).integers(0, 256, (height, width, 3), np.uint8)


def repeated(pixels, width, height):
    return pixels[np.arange(height) % pixels.shape[0]][:, np.arange(width) % pixels.shape[1]]


@pytest.mark.parametrize("size", [(1, 1), (7, 5), (150, 131), (2100, 50)])
def test_copies_start_at_the_top_left(screen: Screen, size):
    screen.upload("tile", Image.fromarray(tile := noise(*size)))
    wanted = placed(Image.fromarray(repeated(tile, 200, 160)), 20, 10)
    assert_matches(screen.show({**TILED, "frame": [20, 10, 200, 160]}), wanted)


def test_a_crop_is_repeated_without_its_neighbours(screen: Screen):
    screen.upload("tile", Image.fromarray(sheet := noise(40, 20)))
    picture = screen.show({**TILED, "frame": FULL, "contentsRect": [0.25, 0.5, 0.25, 0.25]})
    assert_matches(picture, repeated(sheet[10:15, 10:20], WIDTH, HEIGHT).astype(float))


@pytest.mark.parametrize("shift", [0.25, 0.5, 700.5])
def test_filtering_continues_across_copies_and_blocks(screen: Screen, shift):
    screen.upload("tile", Image.fromarray(tile := noise(6, 8)))
    picture = screen.show({**TILED, "frame": [-10 - shift, -10 - shift, 2000, 2000], "contentsScale": 0.5})
    across, down = (X + 10 + shift) / 2 - 0.5, (Y + 10 + shift) / 2 - 0.5
    wanted = solid()
    for dx, dy in [(0, 0), (0, 1), (1, 0), (1, 1)]:
        weight = np.abs(1 - dx - across % 1) * np.abs(1 - dy - down % 1)
        wanted += weight[..., None] * tile[(down // 1 + dy).astype(int) % 8, (across // 1 + dx).astype(int) % 6]
    # GPUs place a sample to 1/256 of a texel.
    assert_matches(picture, wanted, within=4)


@pytest.mark.parametrize("scale", [0.3, 1, 900])
def test_a_translucent_pixel_covers_a_turned_layer_evenly(screen: Screen, scale):
    screen.upload("tile", Image.new("RGBA", (1, 1), (*RED, 128)))
    picture = screen.show({**TILED, "frame": [50, 20, 140, 140], "transform.rotation.z": 0.3, "contentsScale": scale})
    assert_matches(picture, over(solid(), RED, rounded([50, 20, 140, 140], turn=0.3) * 128 / 255), edges=CURVED_EDGE)


def test_a_nine_patch_repeats_its_sides_and_its_middle(screen: Screen):
    screen.upload("tile", Image.fromarray(patch := noise(20, 20)))
    layer = {**TILED, "frame": CARD, "contentsCenter": [0.25, 0.2, 0.35, 0.5]}

    def indices(length, start, end):
        return [
            *range(start),
            *(start + index % (end - start) for index in range(length - start - 20 + end)),
            *range(end, 20),
        ]

    def wanted(width):
        return placed(Image.fromarray(patch[indices(120, 4, 14)][:, indices(width, 5, 12)]), 40, 30)

    assert_matches(screen.show(layer), wanted(160))
    screen.set("tiled", {"frame": [40, 30, 60, 120]}, animation=linear())
    assert_matches(screen.look(0.5), wanted(110))


def test_a_tiled_image_is_tinted_and_can_stretch_again(screen: Screen):
    screen.upload("tile", Image.fromarray(np.array([[[9, 9, 9, 255], [0, 0, 0, 0]]], np.uint8)))
    picture = screen.show({**TILED, "frame": FULL, "tintColor": "red", "magnificationFilter": "nearest"})
    assert_matches(picture, over(solid(), RED, X % 2 < 1))
    assert_matches(screen.change("tiled", {"contentsResizing": "stretch"}), over(solid(), RED, X < WIDTH / 2))

"""Particles against their equations of motion, and against the regions that their shapes allow."""

import math

import numpy as np
import pytest
from harness import Json, linear
from PIL import Image
from reference import FULL, Array, Screen, X, Y, assert_matches, ink_box, rounded

RADIUS = np.hypot(X - 120, Y - 90)
# Births fall on ticks of 1/120 s or between them.
TICK = 1 / 120


def emit(screen: Screen, cell: Json, side: int = 2, **more: Json) -> None:
    """Shows an emitter in the middle of the screen, whose particles are white squares."""
    screen.upload("square", Image.new("RGB", (side, side), "white"))
    cells = [{"name": "c", "contents": "square", "birthRate": 3000, "lifetime": 10, **cell}]
    screen.show(
        {"id": "e", "type": "emitter", "frame": FULL, "emitterPosition": [120, 90], "emitterCells": cells, **more}
    )


def emit_one(screen: Screen, cell: Json, side: int = 10, **more: Json) -> None:
    """Leaves a single particle, which is at most two ticks old."""
    emit(screen, {"birthRate": 100, **cell}, side, **more)
    assert any(screen.look(after=TICK).any() for _ in range(3)), "no particle was born"
    screen.change("e", {"emitterCells.c.birthRate": 0})


def centre(picture: Array) -> Array:
    weights = picture.sum(2)
    return np.array([(X * weights).sum(), (Y * weights).sum()]) / weights.sum()


def test_a_particle_flies_on_a_parabola_and_dies(screen: Screen) -> None:
    emit_one(
        screen,
        {"velocity": 60, "emissionLongitude": "-90deg", "xAcceleration": 40, "yAcceleration": 100, "lifetime": 1.6},
    )
    for age in (0.5, 1, 1.5):
        # It is up to two ticks older, at up to 90 points a second.
        assert np.abs(centre(screen.look(after=0.5)) - [120 + 20 * age**2, 90 - 60 * age + 50 * age**2]).max() < 1.6
    assert not screen.look(after=0.15).any()


def test_scale_spin_and_colour_change_at_their_speeds(screen: Screen) -> None:
    speeds = {"scaleSpeed": 0.5, "spin": math.pi / 8, "greenSpeed": -0.25, "alphaSpeed": -0.1}
    emit_one(screen, {"scale": 2, "color": [1, 1, 0.5], **speeds}, side=20)
    got = screen.look(after=2)
    assert np.abs(got[90, 120] - np.array([255, 127.5, 127.5]) * 0.8).max() < 3
    assert got[rounded([93, 63, 54, 54], turn=math.pi / 4) == 1].min() > 90
    assert not got[rounded([86, 56, 68, 68], turn=math.pi / 4) == 0].any()


def test_a_cell_with_no_contents_is_a_white_dot(screen: Screen) -> None:
    emit_one(screen, {"contents": None, "scale": 4})
    got = screen.look()
    left, top, right, bottom = ink_box(got)
    assert (left + right, top + bottom) == (240, 180) and got[90, 120].min() > 240 and got[top, left].max() < 10


def test_the_birth_rate_is_per_second_and_additive_particles_sum(screen: Screen) -> None:
    emit(screen, {"birthRate": 10, "color": "#040404"}, 10, birthRate=2, renderMode="additive")
    assert abs(screen.look(after=2)[90, 120, 0] / 4 - 40) <= 1


def ring(inner: float, outer: float) -> Array:
    return (inner <= RADIUS) & (RADIUS <= outer)


def band(reach: float) -> Array:
    """Within `reach` of the outline of the emitter's rectangle."""
    return np.abs(np.maximum(abs(X - 120) - 30, abs(Y - 90) - 20)) <= reach


INSIDE = (abs(X - 120) <= 30) & (abs(Y - 90) <= 20)
CORNERS = (abs(abs(X - 120) - 30) < 1) & (abs(abs(Y - 90) - 20) < 1)
REGIONS = {
    ("point", "volume"): ring(0, 1),
    ("line", "outline"): INSIDE & (abs(Y - 90) < 1),
    ("line", "points"): band(1) & (abs(Y - 90) < 1),
    ("rectangle", "surface"): INSIDE,
    ("rectangle", "volume"): INSIDE,
    ("rectangle", "outline"): band(1),
    ("rectangle", "points"): CORNERS,
    ("cuboid", "volume"): INSIDE,
    ("cuboid", "surface"): INSIDE,
    ("cuboid", "outline"): band(1),
    ("cuboid", "points"): CORNERS,
    ("circle", "surface"): ring(0, 60),
    ("circle", "outline"): ring(59, 61),
    ("sphere", "volume"): ring(0, 60),
    ("sphere", "surface"): ring(0, 60),
}


@pytest.mark.parametrize(("shape", "mode"), REGIONS)
def test_particles_are_born_all_over_the_shape_and_nowhere_else(screen: Screen, shape: str, mode: str) -> None:
    emit(screen, {}, emitterShape=shape, emitterMode=mode, emitterSize=[60, 40], emitterDepth=30)
    lit, region = screen.look(after=2)[..., 0] > 10, REGIONS[shape, mode]
    near = np.lib.stride_tricks.sliding_window_view(np.pad(region, 2), (5, 5)).any((2, 3))
    assert not lit[~near].any() and lit[region].mean() > 0.8


def test_the_emission_range_is_a_cone_around_the_direction(screen: Screen) -> None:
    emit(screen, {"velocity": 40, "emissionLongitude": "90deg", "emissionRange": "60deg"})
    lit = (screen.look(after=2)[..., 0] > 10) & (RADIUS > 50)
    angles = np.degrees(np.arctan2(Y - 90, X - 120))[lit]
    assert abs(angles.min() - 60) < 4 and abs(angles.max() - 120) < 4 and 79 < RADIUS[lit].max() < 83


def test_a_seed_fixes_the_picture_however_time_is_stepped(screen: Screen) -> None:
    def picture(seed: int, steps: int) -> Array:
        emit(screen, {"birthRate": 100, "velocity": 50, "velocityRange": 40, "emissionRange": "1turn"}, 6, seed=seed)
        return [screen.look(after=1 / steps) for _ in range(steps)][-1]

    first = picture(7, 1)
    assert_matches(picture(7, 8), first)
    assert np.abs(picture(8, 1) - first).max() > 200


def test_a_cell_animates_by_its_key_path(screen: Screen) -> None:
    emit(screen, {"birthRate": 120, "velocity": 100, "color": "red"}, 4, emitterPosition=[20, 90])
    screen.set("e", {"emitterCells.c.color": "blue"}, animation=linear(2))
    got = screen.look(after=2)
    for x in (70, 120, 170):
        # A particle keeps the colour of its birth, and four of them overlap here.
        assert np.abs(got[90, x] - np.array([x - 20, 0, 220 - x]) * 255 / 200).max() < 8


def test_nested_cells_are_born_where_their_parent_is_and_when_they_are_timed(screen: Screen) -> None:
    trail = {"contents": "square", "birthRate": 120, "lifetime": 10, "beginTime": 1, "duration": 0.5}
    emit_one(screen, {"velocity": 50, "lifetime": 2, "emitterCells": [trail]}, side=4)
    assert np.abs(np.subtract(ink_box(screen.look(after=3)), [168, 88, 197, 92])).max() <= 1


@pytest.mark.parametrize(
    ("mode", "z_acceleration", "is_oldest_on_top"),
    [("oldestFirst", 0, False), ("oldestLast", 0, True), ("backToFront", 50, True), ("backToFront", -50, False)],
)
def test_the_render_mode_decides_which_particle_is_on_top(
    screen: Screen, mode: str, z_acceleration: float, is_oldest_on_top: bool
) -> None:
    emit(screen, {"birthRate": 60, "greenSpeed": -1, "zAcceleration": z_acceleration}, 10, renderMode=mode)
    assert abs(screen.look(after=1)[90, 120, 1] - (0 if is_oldest_on_top else 255)) < 10


@pytest.mark.parametrize(("preserves_depth", "box"), [(True, [170, 80, 190, 100]), (False, [175, 85, 185, 95])])
def test_particles_keep_their_depth_only_when_asked(screen: Screen, preserves_depth: bool, box: list[int]) -> None:
    # Halfway to the eye, a particle is twice as large and twice as far from the middle.
    x = 150 if preserves_depth else 180
    emit_one(screen, {}, emitterPosition=[x, 90], emitterZPosition=100, preservesDepth=preserves_depth)
    screen.change("root", {"sublayerTransform": "perspective(200)"})
    assert np.abs(np.subtract(ink_box(screen.look()), box)).max() <= 1

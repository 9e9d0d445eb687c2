"""Seeded fuzzing of Lottie files: what the reader accepts must also play, on both renderers."""

import json
import os
import random

import lottie_files as lottie
import pytest
from harness import Daemon, Refusal
from lottie_files import bezier, ellipse, fill, group, item, keys, path, rectangle, shapes, stroke

FIRST = int(os.environ.get("LAMINA_FUZZ_SEED", "3"))
SEEDS = range(FIRST, FIRST + int(os.environ.get("LAMINA_FUZZ_SEEDS", "4")))
ROUNDS = 60
NUMBERS = [0, 1, -1, 2, 3, 0.5, 1e-9, 60, -100, 999, 1e7, -1e7, 1e300]
OTHERS = [None, True, "", "a", "c", [], {}, [[]], [0], {"k": []}, {"k": [{"t": 0}]}]


def sample() -> dict:
    """It has one of everything."""

    def rising(end):
        return keys((0, 1), (20, end), (40, end / 2), ease=lottie.EASE)

    corners = bezier([[0, 0], [40, 5], [30, 40]], smooth=0.2)
    outlines = [path(keys((0, corners), (30, bezier([[9, 9], [50, 0], [0, 30]])))), lottie.star(5, rising(30), 9, 20)]
    dashes = [{"n": name, "v": rising(6)} for name in "dgo"]
    ramp = [(0, 1, 0, 0), (1, 0, 0, 1), (0, 1), (1, 0.2)]
    modifiers = [
        item("rd", r=4),
        item("pb", a=rising(20)),
        item("zz", s=2, r=1, pt=2),
        item("op", {"lj": 2}, a=2, ml=4),
    ]
    moving = {"p": keys((0, [9, 9]), (50, [60, 40]), to=[20, 0], ti=[0, -9]), "sk": 10, "sa": 5, "r": rising(90)}
    document = {"t": "a b\rb", "f": "F", "s": 20, "lh": 22, "j": 2, "tr": 50, "fc": [1, 1, 1], "sz": [40, 40]}
    animator = {"s": {"sh": 4, "b": 3, "s": rising(80)}, "a": {"t": rising(4), "s": lottie.value([50, 50])}}
    inner = [
        shapes(*outlines, lottie.trim(rising(40), 80, rising(400), 2), stroke([1, 1, 0], rising(8), d=dashes, lc=2)),
        shapes(
            group(rectangle([9, 9], [20, 10], 3), *modifiers, s=[80, 90]), fill([0, 1, 0]), ks=moving, ao=1, parent=1
        ),
    ]
    file = lottie.animation(
        shapes(ellipse([40, 30], [50, 50]), lottie.gradient("gf", [0, 0], [70, 9], ramp, t=2), td=1),
        lottie.precomp("c", (90, 60), tm=rising(0.7), tt=3, masksProperties=[lottie.mask(corners, "s", grow=2)]),
        shapes(
            ellipse([5, 5], [6, 6]), lottie.gradient("gs", [0, 0], [9, 9], ramp), lottie.repeater(rising(4), p=[9, 0])
        ),
        lottie.layer(5, t={"d": {"k": [{"t": 0, "s": document}]}, "a": [animator]}, ip=5, op=50, bm=2),
        lottie.precomp("c", (90, 60), sr=2, st=4),
        lottie.layer(1, sw=30, sh=30, sc="#123456", parent=5),
        size=(96, 64),
        assets=[{"id": "c", "layers": [{"ind": number, **layer} for number, layer in enumerate(inner, 1)]}],
        fonts={"list": [{"fName": "F", "fFamily": "sans-serif", "fStyle": ""}]},
        chars=[{"ch": "b", "fFamily": "sans-serif", "style": "", "w": 60, "data": {"shapes": [group(path(corners))]}}],
    )
    return json.loads(file)


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


def damaged(dice: random.Random) -> bytes:
    file = sample()
    everywhere = list(places(file))
    for holder, key in dice.sample(everywhere, dice.choice([2, 10, 40])):
        other_holder, other_key = dice.choice(everywhere)
        borrowed = json.loads(json.dumps(other_holder[other_key]))
        holder[key] = dice.choice([dice.choice(NUMBERS)] * 6 + [dice.choice(OTHERS), borrowed])
    return json.dumps(file).encode()


@pytest.mark.parametrize("seed", SEEDS)
def test_no_lottie_file_harms_the_daemon(seed):
    dice = random.Random(seed)
    accepted = 0
    with Daemon("--renderer", ["cpu", "gles"][seed % 2], size="96x64", config="[limits]\nmemoryBytes = 64M") as daemon:
        daemon.upload("film", json.dumps(sample()).encode())
        daemon.add({"type": "lottie", "source": "film", "frame": [0, 0, 96, 64]})
        for _ in range(ROUNDS):
            try:
                daemon.upload("film", damaged(dice))
                daemon.call("import", name="film")
                accepted += 1
            except Refusal as refusal:
                assert "film" in str(refusal) or "memoryBytes" in str(refusal)
            for _ in range(3):
                daemon.advance(dice.random() / 2)
                daemon.picture()
    assert accepted > ROUNDS / 2, "too few files get past the reader to test anything behind it"

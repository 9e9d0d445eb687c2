"""What layout costs: when a scene loads, when one label changes, and as the scene grows wider or deeper."""

from collections.abc import Callable
from functools import partial

from growth import HEIGHT, WIDTH, add, commit, send
from harness import Daemon, Json
from measuring import Figures, Options, at_most, in_turns, print_table

LAYERS = 10_000
# A row, its label, and its boxes.
LAYERS_IN_ROW = 5
ROW_HEIGHT, BOX_WIDTH = 24, 40
MOST_LOADING_FACTOR = 2
MOST_LABEL_MS = 1
# How much more a layer may cost among ten times as many, or ten times as deep. Quadratic growth would give 10.
MOST_GROWTH = 2
LABEL_CHANGES = 100
DEPTHS = [12, 120]


def start() -> Daemon:
    """Its first text and its first frame, which pay for the fonts and the buffers, are behind it."""
    daemon = Daemon("--log-frames", "off", size=f"{WIDTH}x{HEIGHT}", config="[limits]\nlayers = 200000")
    send(daemon, [add({"type": "text", "string": "first", "fontSize": 14})])
    return daemon


def row(index: int, has_layout: bool) -> Json:
    """With layout, or with about the same frames given by hand."""
    label: Json = {"id": f"label{index}", "type": "text", "string": f"Dish {index}", "fontSize": 14}
    boxes: list[Json] = [{"backgroundColor": "teal"} for _ in range(LAYERS_IN_ROW - 2)]
    if has_layout:
        boxes = [box | {"width": BOX_WIDTH, "height": ROW_HEIGHT} for box in boxes]
        return {"layout": "row", "gap": 4, "alignItems": "center", "sublayers": [label, *boxes]}
    boxes = [
        box | {"frame": [80 + (BOX_WIDTH + 4) * place, 0, BOX_WIDTH, ROW_HEIGHT]} for place, box in enumerate(boxes)
    ]
    label["frame"] = [0, 3, 76, 17]
    return {"frame": [0, ROW_HEIGHT * index, WIDTH, ROW_HEIGHT], "sublayers": [label, *boxes]}


def table(layers: int, has_layout: bool = True) -> Json:
    rows = [row(index, has_layout) for index in range(layers // LAYERS_IN_ROW)]
    return {"frame": [0, 0, WIDTH, 0], "layout": "column" if has_layout else "none", "sublayers": rows}


def chains(depth: int) -> Json:
    """`LAYERS` layers, in chains of rows, columns and grids that are each sized by their content."""
    chain: Json = {"width": 4, "height": 4, "backgroundColor": "teal"}
    for level in range(depth - 1):
        chain = {"layout": ["row", "column", "grid"][level % 3], "alignItems": "center", "sublayers": [chain]}
    return {"frame": [0, 0, WIDTH, 0], "layout": "row", "flexWrap": True, "sublayers": [chain] * (LAYERS // depth)}


def measure_loading(scene: Callable[[], Json]) -> Figures:
    with start() as daemon:
        return {"ms": send(daemon, [add(scene())])}


def measure_label(layers: int) -> Figures:
    """Each new text has another width, so that the boxes beside it move."""
    with start() as daemon:
        send(daemon, [add(table(layers))])
        texts = [f"{'i' * (count % 7)} {count}" for count in range(LABEL_CHANGES)]
        changes = [commit({"op": "set", "id": "label5", "values": {"string": text}}) for text in texts]
        return {"ms": send(daemon, changes) / LABEL_CHANGES}


def growth_rows(results: dict[int, Figures], layers: Callable[[int], int]) -> list[list[str | float]]:
    (small, few), (large, many) = ((key, figures["ms"]) for key, figures in results.items())
    each_of_few, each_of_many = 1000 * few / layers(small), 1000 * many / layers(large)
    return [
        [small, few, each_of_few, ""],
        [large, many, each_of_many, at_most(each_of_many, MOST_GROWTH * each_of_few)],
    ]


def run(options: Options) -> None:
    loads = in_turns(options, [False, True], lambda has_layout: measure_loading(partial(table, LAYERS, has_layout)))
    by_hand, laid_out = loads[False]["ms"], loads[True]["ms"]
    label = in_turns(options, [LAYERS], measure_label)[LAYERS]["ms"]
    print_table(
        f"Layout of {LAYERS:,} layers, a fifth of them labels",
        ["case", "CPU, ms", "target"],
        [
            ["loading with frames given by hand", by_hand, ""],
            ["loading with layout", laid_out, at_most(laid_out, MOST_LOADING_FACTOR * by_hand)],
            ["changing one label, with its typesetting and its pixels", label, at_most(label, MOST_LABEL_MS)],
        ],
    )
    wide = in_turns(options, [LAYERS, 10 * LAYERS], lambda layers: measure_loading(partial(table, layers)))
    headings = ["CPU, ms", "µs a layer", "target"]
    print_table("Growth: loading with layout", ["layers", *headings], growth_rows(wide, lambda layers: layers))
    deep = in_turns(options, DEPTHS, lambda depth: measure_loading(partial(chains, depth)))
    print_table(f"Growth: {LAYERS:,} nested layers", ["depth", *headings], growth_rows(deep, lambda _: LAYERS))

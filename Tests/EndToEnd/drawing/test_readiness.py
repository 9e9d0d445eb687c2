"""On the real clock, where a frame never waits for a worker."""

from harness import BLACK, BLUE, GREEN, RED, WHITE, Daemon, box, encoded, eventually, pixels
from PIL import Image
from reference import saved


def test_a_commit_that_needs_workers_appears_whole(live: Daemon) -> None:
    photo = saved(Image.new("RGB", (6000, 4000), RED), "JPEG")
    comb = "M0 0h100" + "v0.05" * 2000 + "H0z"
    layers = [
        box("box", [0, 0, 100, 100], "white"),
        {"frame": [100, 0, 100, 100], "contents": "photo"},
        {"type": "shape", "frame": [200, 0, 100, 100], "path": comb, "fillColor": "lime"},
        {"type": "text", "frame": [300, 0, 100, 100], "string": "█" * 5000, "fontSize": 100, "foregroundColor": "blue"},
    ]
    places, watcher = [(50, 50), (150, 50), (250, 50), (330, 50)], live.connect()
    live.send("asset", name="photo", data=encoded(photo))
    live.send("commit", ops=[{"op": "add", "layer": layer} for layer in layers])
    first = eventually(lambda: (picture := watcher.picture()).getbbox() and picture)
    pixels(first, dict(zip(places, [WHITE, RED, GREEN, BLUE], strict=True)))


def test_a_zoomed_text_is_drawn_again_and_becomes_sharp(live: Daemon) -> None:
    live.add({"id": "t", "type": "text", "string": "█", "fontSize": 10, "position": [200, 150]}, wait="presented")
    live.set("t", {"transform.scale": 20}, wait="completed")
    row = eventually(lambda: (row := live.picture().crop((0, 150, 400, 151))).getcolors(4) and row)
    pixels(row, {(200, 0): WHITE, (10, 0): BLACK})

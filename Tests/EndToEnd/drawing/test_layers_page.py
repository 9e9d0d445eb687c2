import re
import subprocess

from harness import ROOT, Daemon


def test_the_pictures_and_the_property_reference_are_current() -> None:
    check = subprocess.run([ROOT / "scripts/layers_page.py", "--check"], capture_output=True, text=True)
    assert check.returncode == 0, check.stderr


def test_the_galleries_have_every_layer_type_that_needs_no_other_program(daemon: Daemon) -> None:
    galleries = "".join(path.read_text() for path in ROOT.glob("config/scenes/gallery*.json"))
    shown = set(re.findall(r'"type": "(\w+)"', galleries))
    types = daemon.call("schema")["$defs"]["layer"]["properties"]["type"]["enum"]
    assert set(types) - shown == {"layer", "video", "surface"}

import re
import subprocess

from harness import ROOT, Daemon


def test_the_pictures_and_the_property_reference_are_current() -> None:
    check = subprocess.run([ROOT / "scripts/layers_page.py", "--check"], capture_output=True, text=True)
    assert check.returncode == 0, check.stderr


def test_the_gallery_has_every_layer_type(daemon: Daemon) -> None:
    shown = set(re.findall(r'"type": "(\w+)"', (ROOT / "config/scenes/gallery.json").read_text()))
    assert shown | {"layer"} == set(daemon.call("schema")["properties"]["type"]["enum"])

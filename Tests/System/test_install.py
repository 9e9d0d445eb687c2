"""The files that `make install` and `make deb` lay out."""

import os
import subprocess

from harness import ROOT
from image import package


def install(root):
    places = {"DESTDIR": str(root), "PREFIX": "/opt/panel", "SYSCONFDIR": "/etc/opt"}
    subprocess.run([ROOT / "scripts/install.sh"], env={**os.environ, **places}, check=True)


def test_an_installation_names_its_own_places_and_keeps_the_configuration(tmp_path):
    install(tmp_path)
    assert sorted(str(path.relative_to(tmp_path)) for path in tmp_path.glob("*/*")) == ["etc/opt", "opt/panel"]
    unit = (tmp_path / "opt/panel/lib/systemd/system/lamina.service").read_text()
    assert "ExecStart=/opt/panel/bin/laminad --config /etc/opt/lamina/lamina.conf " in unit
    config = tmp_path / "etc/opt/lamina/lamina.conf"
    subprocess.run([tmp_path / "opt/panel/bin/laminad", "--check", "--config", config], check=True)

    config.write_text("# edited\n")
    install(tmp_path)
    assert config.read_text() == "# edited\n"


def test_the_package_depends_on_its_libraries_and_not_on_swift(tmp_path):
    subprocess.run(["dpkg-deb", "--extract", package(), tmp_path], check=True)
    depends = subprocess.check_output(["dpkg-deb", "--field", package(), "Depends"], text=True)
    names = {each.split()[0] for each in depends.split(",")}
    assert {"libdrm2", "libgbm1", "libinput10", "libjpeg62-turbo", "libgl1-mesa-dri"} <= names
    assert "libturbojpeg0" not in names
    for program in ("laminad", "laminactl"):
        assert "swift" not in subprocess.check_output(["ldd", tmp_path / "usr/bin" / program], text=True).lower()

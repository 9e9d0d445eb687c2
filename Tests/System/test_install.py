"""The files that `make install` and `make deb` lay out."""

import gzip
import os
import re
import subprocess

import pytest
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
    assert {"libxkbcommon0", "xkb-data"} <= names
    assert "libturbojpeg0" not in names
    assert {"libgif7", "liblcms2-2"} <= names
    assert not any("gstreamer" in name for name in names)
    for program in ("laminad", "laminactl"):
        assert "swift" not in subprocess.check_output(["ldd", tmp_path / "usr/bin" / program], text=True).lower()


def test_the_player_is_a_package_of_its_own_that_the_main_one_recommends(tmp_path):
    recommends = subprocess.check_output(["dpkg-deb", "--field", package(), "Recommends"], text=True)
    assert {"lamina-player", "libarchive13", "libheif1", "libmosquitto1", "librsvg2-2"} <= set(
        recommends.strip().split(", ")
    )
    subprocess.run(["dpkg-deb", "--extract", package(), tmp_path], check=True)
    assert list(tmp_path.rglob("lamina-player*")) == []
    subprocess.run(["dpkg-deb", "--extract", package("lamina-player"), tmp_path], check=True)
    assert "swift" not in subprocess.check_output(["ldd", tmp_path / "usr/bin/lamina-player"], text=True).lower()


def test_the_package_has_a_changelog_that_agrees_with_it(tmp_path):
    subprocess.run(["dpkg-deb", "--extract", package(), tmp_path], check=True)
    changelog = gzip.decompress((tmp_path / "usr/share/doc/lamina/changelog.gz").read_bytes())
    parsed = subprocess.run(["dpkg-parsechangelog", "-l-"], input=changelog, capture_output=True, check=True)
    fields = subprocess.check_output(["dpkg-deb", "--field", package(), "Version", "Maintainer"]).splitlines()
    assert parsed.stderr == b"" and set(fields) < set(parsed.stdout.splitlines())
    assert b"localhost" not in fields[1]
    version = subprocess.check_output([tmp_path / "usr/bin/laminad", "--version"]).split()[1]
    assert fields[0] == b"Version: " + version


KERNELS = {
    "Debian": {"linux-image-amd64": "linux-image-6.1+deb-amd64", "linux-image-6.1+deb-amd64": ""},
    "Ubuntu": {
        "linux-image-generic": "linux-image-6.8-generic, linux-modules-extra-6.8-generic",
        "linux-image-6.8-generic": "linux-modules-6.8-generic",
        "linux-modules-6.8-generic": "",
        "linux-modules-extra-6.8-generic": "",
    },
}


def write_repository(folder, packages):
    """An apt repository whose packages each hold one file of their own name. Returns apt's configuration for it."""
    for name, depends in packages.items():
        tree = folder / name
        version = re.search(r"\d\..*|$", name)[0]
        for made in ("DEBIAN", "boot", f"lib/modules/{version}"):
            (tree / made).mkdir(parents=True)
        (tree / "boot" / name).touch()
        fields = f"Package: {name}\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: none\n"
        (tree / "DEBIAN/control").write_text(fields + (f"Depends: {depends}\n" if depends else ""))
        subprocess.run(["dpkg-deb", "--build", tree], check=True, capture_output=True)
    (folder / "Packages").write_bytes(subprocess.check_output(["dpkg-scanpackages", "."], cwd=folder))
    for made in ("etc/apt/apt.conf.d", "var/lib/apt/lists/partial", "var/cache/apt"):
        (folder / made).mkdir(parents=True)
    (folder / "etc/apt/sources.list").write_text(f"deb [trusted=yes] copy:{folder} ./\n")
    (folder / "apt.conf").write_text(f'Dir "{folder}"; Dir::State::status "/dev/null"; APT::Sandbox::User "";')
    return folder / "apt.conf"


@pytest.mark.parametrize("distribution", KERNELS)
def test_the_guests_kernel_is_found_under_each_distributions_names(tmp_path, distribution):
    packages = KERNELS[distribution]
    config = write_repository(tmp_path / "apt", {**packages, "linux-modules-5.4-generic": ""})
    environment = {**os.environ, "APT_CONFIG": str(config)}
    subprocess.run(["apt-get", "-qq", "update"], env=environment, check=True)
    subprocess.run([ROOT / "scripts/fetch-kernel.sh", tmp_path / "kernel"], env=environment, check=True)
    assert sorted(path.name for path in tmp_path.glob("kernel/boot/*")) == sorted(list(packages)[1:])

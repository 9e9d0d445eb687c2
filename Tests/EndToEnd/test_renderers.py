"""The CPU renderer draws what GLES draws, on any processor, and is chosen where there is no GPU."""

import os
import platform
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import LAMINAD, RED, ROOT, Daemon, box, eventually, pixels
from random_scenes import HEIGHT, WIDTH, Author, images

SEEDS = int(os.environ.get("LAMINA_RENDERER_SEEDS", "12"))
GALLERY = ["--scene", str(ROOT / "config/scenes/gallery.json"), "--assets", str(ROOT / "config/scenes")]
UNSET = {"LAMINA_RENDERER": ""}
# Filtering and blending round differently.
ROUNDING = 12
# The two antialias a sharp corner, and an edge that a clip shares, by different estimates of the pixel's coverage.
CORNER, CORNER_SHARE = 140, 0.002
# GLES turns a texture of a Lottie shape where the CPU rasterises it turned, so all its edges differ a little.
EDGE_SHARE = 0.008


def assert_alike(cpu, gles, folder, most=CORNER_SHARE):
    apart = np.abs(np.asarray(cpu, int) - np.asarray(gles, int)).max(axis=2)
    share = (apart > ROUNDING).mean()
    if share > most or apart.max() > CORNER:
        cpu.save(folder / "cpu.png")
        gles.save(folder / "gles.png")
        pytest.fail(f"{share:.2%} of the pixels differ, by up to {apart.max()}; the pictures are in {folder}")


def gallery(*flags, **options):
    with Daemon(*GALLERY, *flags, size="1280x720", **options) as daemon:
        daemon.advance(1.3)
        return daemon.call("info")["renderer"], daemon.picture()


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_scenes_look_the_same_on_both(seed, tmp_path):
    author, flags = Author(1000 + seed), ["--rotation", str(seed % 4 * 90)]
    with (
        Daemon("--renderer", "cpu", *flags, size=f"{WIDTH}x{HEIGHT}") as cpu,
        Daemon("--renderer", "gles", *flags, size=f"{WIDTH}x{HEIGHT}") as gles,
    ):
        for daemon in (cpu, gles):
            for name, image in images().items():
                daemon.upload(name, image)
        for _ in range(20):
            ops = [author.op() for _ in range(3)]
            for daemon in (cpu, gles):
                daemon.commit(*ops)
                daemon.advance(0.13)
            assert_alike(cpu.picture(), gles.picture(), tmp_path)
        assert len(cpu.picture().getcolors(WIDTH * HEIGHT)) > 20, "the scene shows next to nothing"


def test_the_gallery_looks_the_same_on_both(tmp_path):
    assert_alike(gallery("--renderer", "cpu")[1], gallery("--renderer", "gles")[1], tmp_path)


@pytest.mark.parametrize("name", ["files", "effects", "lottie"])
def test_the_other_galleries_look_the_same_on_both_and_with_any_vectors(name, tmp_path):
    def picture(*flags):
        with Daemon("--scene", ROOT / f"config/scenes/gallery-{name}.json", *GALLERY[2:], *flags, size="1280x720") as d:
            d.advance(1.3)
            return d.picture()

    cpu = picture("--renderer", "cpu")
    assert_alike(cpu, picture("--renderer", "gles"), tmp_path, EDGE_SHARE if name == "lottie" else CORNER_SHARE)
    assert cpu == picture("--renderer", "cpu", "--disable", "simd,threads")


def test_wide_vectors_and_threads_change_no_byte():
    assert gallery("--renderer", "cpu")[1] == gallery("--renderer", "cpu", "--disable", "simd,threads")[1]


@pytest.mark.unsanitized
@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has two sets of kernels")
def test_it_runs_on_a_processor_without_avx(tmp_path):
    name, picture = gallery("--renderer", "cpu", wrapper=["qemu-x86_64", "-cpu", "Nehalem"])
    assert name == "cpu (SSE2)"
    # The C library's sines and cairo's filters may round differently there.
    assert_alike(picture, gallery("--renderer", "cpu")[1], tmp_path)


@pytest.mark.skipif(any(Path("/dev").glob("dri/renderD*")) or Path("/dev/nvidiactl").exists(), reason="there is a GPU")
def test_without_a_gpu_no_driver_is_loaded():
    with Daemon(env=UNSET) as daemon:
        daemon.add(box("a"))
        pixels(daemon.picture(), {(9, 9): RED})
        assert daemon.call("info")["renderer"].startswith("cpu")
        mapped = Path(f"/proc/{daemon.process.pid}/maps").read_text()
        assert "libLLVM" not in mapped and "libEGL_mesa" not in mapped


@pytest.mark.parametrize(
    ("broken", "cause"),
    [({"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent"}, "EGL"), ({"LIBGL_ALWAYS_SOFTWARE": "1"}, "llvmpipe")],
)
def test_a_gpu_without_a_working_driver_falls_back_and_says_why(broken, cause):
    with Daemon("--render-device", "/dev/null", env=UNSET | broken) as daemon:
        daemon.add(box("a"))
        pixels(daemon.picture(), {(9, 9): RED})
        assert daemon.call("info")["renderer"].startswith("cpu")
        (warning,) = eventually(lambda: [record for record in daemon.log("display") if record["level"] == "warning"])
        assert "CPU renderer" in warning["message"] and cause in warning["message"]


@pytest.mark.parametrize(
    ("flags", "config", "variable", "is_cpu"),
    [
        ([], "", "gles", False),
        ([], "renderer = cpu", "gles", True),
        (["--renderer", "gles"], "renderer = cpu", "cpu", False),
    ],
)
def test_the_flag_wins_over_the_configuration_and_that_over_the_environment(flags, config, variable, is_cpu):
    with Daemon(*flags, config=f"[daemon]\n{config}\n", env={"LAMINA_RENDERER": variable}) as daemon:
        assert daemon.call("info")["renderer"].startswith("cpu") == is_cpu


def test_an_unknown_renderer_in_the_environment_is_named():
    environment = {**os.environ, "LAMINA_RENDERER": "vulkan"}
    done = subprocess.run(
        [LAMINAD, "--check", "--backend", "headless"], env=environment, capture_output=True, text=True
    )
    assert done.returncode != 0 and "LAMINA_RENDERER" in done.stderr and "vulkan" in done.stderr

"""`laminactl doctor` with a headless configuration. The system tests run it on cards."""

import json
import subprocess
from pathlib import Path

import pytest
from harness import LAMINACTL, PATIENCE
from programs import environment

HEADLESS = "[daemon]\nbackend = headless\nsize = 320x200\n"


def doctor(folder, config, *options, status=0, **variables):
    (folder / "lamina.conf").write_text(config)
    command = [LAMINACTL, "doctor", "--config", folder / "lamina.conf", *options]
    done = subprocess.run(command, env=environment(None) | variables, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout) if "--json" in options else done.stdout


def problems(report):
    return [finding["cause"] for finding in report["findings"] if finding["level"] == "problem"]


@pytest.fixture(scope="module")
def faulty_egl(tmp_path_factory):
    library = tmp_path_factory.mktemp("egl") / "faulty_egl.so"
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("faulty_egl.c")], check=True)
    return str(library)


def test_the_gl_driver_and_its_limits_are_reported(tmp_path):
    report = doctor(tmp_path, HEADLESS, "--json", LIBGL_ALWAYS_SOFTWARE="1", MESA_GLES_VERSION_OVERRIDE="2.0")
    assert report["gl"]["version"].startswith("OpenGL ES 2.0 Mesa") and report["gl"]["isSoftware"]
    assert report["gl"]["textureSize"] >= 2048 and report["gl"]["fragmentFloatBits"] == 23
    assert report["system"]["kernel"] == Path("/proc/sys/kernel/osrelease").read_text().strip()


@pytest.mark.parametrize("renderer", ["cpu", "gles"])
def test_the_test_times_frames_and_leaves_the_daemons_scene_and_state_alone(tmp_path, renderer):
    config = f"{HEADLESS}renderer = {renderer}\nstate = {tmp_path}/state\n Scene = {tmp_path}/missing.json\n"
    report = doctor(tmp_path, config, "--json", "--test", "--duration", "0.3", LAMINA_RENDERER="")
    [output] = report["test"]["outputs"]
    assert output["output"] == "HEADLESS-1" and output["frames"] > 0 and output["frameMs"]["max"] > 0
    assert report["renderer"]["name"] == renderer
    assert not (tmp_path / "state").exists()


def test_a_wrong_configuration_is_a_problem_with_its_line(tmp_path):
    assert f"problem: {tmp_path}/lamina.conf:2" in doctor(tmp_path, "[daemon]\nbackand = drm\n", status=1)


def test_a_crashing_driver_is_reported_by_the_survey_and_by_the_test(tmp_path, faulty_egl):
    report = doctor(tmp_path, HEADLESS, "--json", "--test", status=1, LD_PRELOAD=faulty_egl, LAMINA_RENDERER="gles")
    in_survey, in_test = problems(report)
    assert in_survey == "The GL driver crashed (Segmentation fault)."
    assert in_test.startswith("The test failed") and "crashed (Segmentation fault)" in in_test


def test_a_hanging_driver_is_reported(tmp_path, faulty_egl):
    variables = {"LD_PRELOAD": faulty_egl, "FAULT": "hang", "LAMINA_RENDERER": "gles"}
    report = doctor(tmp_path, HEADLESS, "--json", "--timeout", "3", status=1, **variables)
    assert report["probeFailure"]["ending"] == "hung"


def test_laminactl_needs_no_gl_library(tmp_path):
    (tmp_path / "libEGL.so.1").touch()
    assert "libEGL.so.1" in problems(doctor(tmp_path, HEADLESS, "--json", status=1, LD_LIBRARY_PATH=str(tmp_path)))[0]

"""Checks the import rules of `make lint`, and that the set-up script installs what Package.swift needs."""

import dataclasses
import re
import shutil
import subprocess
import sys

import pytest
from harness import ROOT

sys.path.insert(0, str(ROOT / "scripts"))
import check_imports  # noqa: E402


@pytest.fixture(scope="module")
def modules():
    return check_imports.read_package(ROOT)


@pytest.fixture
def copy(tmp_path):
    shutil.copy(ROOT / "Package.swift", tmp_path)
    shutil.copytree(ROOT / "Sources", tmp_path / "Sources")
    return tmp_path


def test_the_sources_keep_the_import_rules(modules):
    assert check_imports.problems(ROOT, modules) == []


@pytest.mark.parametrize(
    ("user", "used", "reason"),
    [
        ("Geometry", "Layers", "later in the pipeline"),
        ("Compositor", "Display", "later in the pipeline"),
        ("LaminaClient", "Layers", "later in the pipeline"),
        ("Server", "LaminaClient", "later in the pipeline"),
        ("Model", "Stage", "different threads"),
        ("Stage", "Model", "different threads"),
        ("Input", "Display", "Engine connects input"),
        ("Input", "Dynamics", "Engine connects input"),
        ("Display", "CEGL", "without EGL"),
        ("Display", "CGBM", "without EGL"),
        ("Display", "CGLES", "without EGL"),
        ("Compositor", "CGLES", "only a render backend"),
        ("Rasters", "RenderGL", "only a render backend"),
    ],
)
def test_a_wrong_import_is_reported_even_if_it_is_declared(modules, copy, user, used, reason):
    file = modules[user].path / "Wrong.swift"
    (copy / file).write_text(f"// A comment.\nimport {used}\n")
    declaring = dataclasses.replace(modules[user], declared=modules[user].declared | {used})
    found = check_imports.problems(copy, {**modules, user: declaring})
    assert any(line.startswith(f"{file}:2: {user} may not use {used}: ") and reason in line for line in found), found


@pytest.mark.parametrize(
    "line", ["import Platform", "@preconcurrency public import Platform", "import struct Platform.Poller"]
)
def test_an_import_that_is_only_transitive_is_reported(modules, copy, line):
    file = modules["laminad"].path / "Wrong.swift"
    (copy / file).write_text(f"{line}\n// import Wire\n")
    expected = f"{file}:1: laminad may not use Platform: Package.swift does not declare it for this target"
    assert check_imports.problems(copy, modules) == [expected]


def test_a_forbidden_module_is_found_behind_another(modules, copy):
    (copy / modules["Content"].path / "Wrong.swift").write_text("import CGLES\nimport Foundation\n")
    found = "\n".join(check_imports.problems(copy, modules))
    assert "Rasters may not use Content: it brings in CGLES" in found
    assert "laminad may not use Server: it brings in Foundation" in found


def test_the_script_fails_on_a_wrong_import(modules, copy):
    (copy / modules["Stage"].path / "Wrong.swift").write_text("import Model\n")
    done = subprocess.run([ROOT / "scripts/check_imports.py", copy], capture_output=True, text=True)
    assert done.returncode == 1 and "Stage may not use Model" in done.stderr


def test_the_setup_script_installs_each_library_for_the_job_that_needs_it(modules):
    script = (ROOT / "scripts/setup.sh").read_text()
    jobs = {job: set(names.split()) for job, names in re.findall(r'\[(\w+)\]="([^"]*)"', script)}
    libraries = re.findall(r'library\("(\w+)".*debian: \[(.*)\]', (ROOT / "Package.swift").read_text())
    linked = {name for module in modules.values() for name in module.declared}
    assert {"CJPEG", "CTurboJPEG"} <= dict(libraries).keys() and "CTurboJPEG" not in linked
    for name, packages in libraries:
        assert set(re.findall(r'"(.+?)"', packages)) <= jobs["build" if name in linked else "test"], name


@pytest.mark.parametrize(
    ("target", "is_refused"), [("armv7-unknown-linux-gnueabihf", True), ("aarch64-unknown-linux-gnu", False)]
)
def test_only_a_64_bit_system_can_be_built_for(target, is_refused):
    command = ["swiftc", "-frontend", "-typecheck", "-parse-stdlib", "-target", target]
    done = subprocess.run([*command, ROOT / "Sources/1-Base/Memory/WordSize.swift"], capture_output=True, text=True)
    assert (done.returncode != 0, "only 64-bit systems" in done.stderr) == (is_refused, is_refused)

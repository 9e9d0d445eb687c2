"""Installs the package for Node outside the checkout, and holds that copy to a real daemon."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from harness import LAMINAD, PATIENCE, ROOT, Daemon
from manual_snippets import snippets_for_package
from programs import environment, write_json
from test_docs import SCENES, json_values

PACKAGE = ROOT / "Sources/JavaScript"
TESTS = ROOT / "Tests/JavaScript"
GENERATOR = [sys.executable, ROOT / "scripts/typescript_types.py", "--check"]


def succeed(folder, *command, daemon=None):
    env = {**environment(daemon), "LAMINAD": str(LAMINAD), "npm_config_cache": str(folder / "cache")}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=3 * PATIENCE)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    write_json(folder / "package.json", {"private": True})
    npm = ["npm", "--offline", "--no-audit", "--no-fund", "--no-update-notifier"]
    tarball = succeed(folder, *npm, "pack", PACKAGE).split()[-1]
    succeed(folder, *npm, "install", f"./{tarball}")
    return folder


def test_the_package_needs_nothing_and_has_the_version_of_the_daemon(project, daemon):
    assert [path.name for path in (project / "node_modules").glob("[!.]*")] == ["lamina"]
    assert succeed(project, "node", "--print", "Object.keys(require('lamina')).join()") == (
        "connect,ConnectionError,Refused\n"
    )
    assert json.loads((PACKAGE / "package.json").read_text())["version"] == daemon.call("info")["version"]


def test_the_client(project):
    report = succeed(project, "node", shutil.copy(TESTS / "client.test.mjs", project))
    assert int(re.search(r"\bpass (\d+)", report)[1]) == (TESTS / "client.test.mjs").read_text().count("\ntest(")


def test_the_manual_runs(project):
    with Daemon("--renderer", "cpu", clock="real") as daemon:
        for snippet in snippets_for_package("js"):
            succeed(project, "node", "--input-type=module", "--eval", snippet, daemon=daemon)


def test_the_installed_types_take_every_shipped_scene_and_refuse_mistakes(project):
    lines = ['import type { Root } from "lamina";']
    for number, path in enumerate(SCENES):
        [scene] = json_values(path.read_text())
        root = {key: value for key, value in scene.items() if key not in ("scene", "$schema")}
        lines.append(f"// {path.name}\nexport const scene{number}: Root = {json.dumps(root, indent=1)};")
    (project / "scenes.mts").write_text("\n".join(lines))
    shutil.copy(TESTS / "types.ts", project)
    options = ["--strict", "--noEmit", "--module", "node16", "--target", "es2022", "--lib", "es2022"]
    succeed(project, "tsc", *options, "scenes.mts", "types.ts")


def test_the_generated_types_are_current(tmp_path):
    succeed(tmp_path, *GENERATOR)
    schema = json.loads((ROOT / "config/scene.schema.json").read_text())
    schema["$defs"]["layer"]["properties"]["borderInset"] = {"type": "number"}
    changed = write_json(tmp_path / "schema.json", schema)
    assert "is stale" in subprocess.run([*GENERATOR, "--schema", changed], capture_output=True, text=True).stderr


@pytest.mark.parametrize(
    ("file", "interface", "source", "enumeration"),
    [
        ("requests.d.ts", "Methods", "Requests/Method.swift", "Method"),
        ("events.d.ts", "Events", "Socket/Subscription.swift", "EventName"),
    ],
)
def test_the_types_name_every_method_and_event(file, interface, source, enumeration):
    declared = re.search(rf"interface {interface} {{(.*?)^}}", (PACKAGE / "types" / file).read_text(), re.S | re.M)[1]
    swift = (ROOT / "Sources/6-Daemon/Server" / source).read_text()
    cases = re.search(rf"enum {enumeration}:.*?{{(.*?)(?:\n\n|\n}})", swift, re.S)[1]
    assert set(re.findall(r"^  (\w+):", declared, re.M)) == set(re.findall(r"\w+", cases)) - {"case"}

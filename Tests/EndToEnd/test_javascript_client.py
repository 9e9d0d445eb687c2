"""Installs the package for Node outside the checkout, and holds that copy to a real daemon."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from harness import LAMINAD, PATIENCE, ROOT, Daemon, box, encoded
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


def real_messages(daemon):
    """Yields results and events as the daemon sends them, each after the type that it should have."""
    field = {"id": "field", "type": "text", "frame": [0, 200, 99, 40], "editable": True, "watched": True}
    knob = box("knob", gestures=["touch", "tap", "pan"], draggable={"axis": "x", "stops": [10, 90]})
    page = {"id": "page", "type": "scroll", "frame": [200, 0, 99, 99], "contentSize": [99, 900]}
    later = {"op": "later", "key": "k", "after": 1, "ops": [{"op": "remove", "id": "knob"}]}
    daemon.call("subscribe", events="all")
    daemon.add(field, knob, page)
    requests = [
        ("commit", {"ops": [{"op": "focus", "id": "field"}, later], "wait": "presented"}),
        *(("touch", {"phase": phase, "point": [x, 9]}) for phase, x in [("down", 9), ("move", 70), ("up", 70)]),
        ("commit", {"ops": [{"op": "set", "id": "page", "values": {"contentOffset.y": 50}}]}),
        ("key", {"name": "KEY_A"}),
        ("advance", {"seconds": 0.9}),
        ("commit", {"ops": [{"op": "remove", "id": "knob"}]}),
        ("advance", {"frames": 9}),
        ("asset", {"name": "a", "data": encoded((ROOT / "config/scenes/lottie/icon.json").read_bytes())}),
        ("import", {"name": "a"}),
        ("measure", {"string": "a", "width": 9}),
        ("hitTest", {"point": [1, 1]}),
        ("output", {"rotation": 90}),
        *((method, {}) for method in ("info", "stats", "dump", "visibility", "snapshot")),
    ]
    for method, params in requests:
        yield f'Methods["{method}"]["params"]', params
        yield f'Methods["{method}"]["result"]', daemon.call(method, **params)
    assert len({event["method"] for event in daemon.received}) >= 14
    for event in daemon.received:
        yield f'Events["{event["method"]}"]', event["params"]


def shipped_scenes():
    for path in SCENES:
        [scene] = json_values(path.read_text())
        yield "Root", {key: value for key, value in scene.items() if key not in ("scene", "$schema")}


def test_the_installed_types_take_real_scenes_and_messages_and_refuse_mistakes(project, daemon):
    lines = ['import type { Events, Methods, Root } from "lamina";']
    for number, (kind, value) in enumerate([*real_messages(daemon), *shipped_scenes()]):
        lines.append(f"export const value{number}: {kind} = {json.dumps(value)};")
    (project / "values.mts").write_text("\n".join(lines))
    shutil.copy(TESTS / "types.ts", project)
    options = ["--strict", "--noEmit", "--skipLibCheck", "--module", "node16", "--target", "es2022", "--lib", "es2022"]
    succeed(project, "tsc", *options, "values.mts", "types.ts")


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

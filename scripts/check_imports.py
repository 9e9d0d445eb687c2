#!/usr/bin/python3
"""Fails on an import that points the wrong way along the pipeline, or that Package.swift does not declare.

SwiftPM refuses only cycles, and lets a module import whatever its dependencies depend on.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

GL: frozenset[str] = frozenset({"CEGL", "CGBM", "CGLES", "DisplayGL", "RenderGL"})

# What the order of the folders would allow, and the design does not. These hold through other modules too.
FORBIDDEN: list[tuple[set[str], frozenset[str], str]] = [
    ({"Model"}, frozenset({"Stage"}), "the model and the stage live on different threads"),
    ({"Stage"}, frozenset({"Model"}), "the model and the stage live on different threads"),
    ({"Input"}, frozenset({"Display", "Dynamics"}), "Engine connects input to the outputs and to physics"),
    ({"Display"}, GL, "Display must build without EGL, GBM and GLES"),
    ({"Compositor", "Rasters", "RenderCPU", "Engine"}, GL, "only a render backend may know about GL"),
    ({"laminad", "LaminaClient"}, frozenset({"Foundation", "FoundationEssentials"}), "it does without Foundation"),
]

# LaminaClient has no numbered folder. It may import the base modules, and only the tools may import it.
BASE_FOLDER: int = 1
TOOLS_FOLDER: int = 7
CLIENT: str = "LaminaClient"

IMPORT: re.Pattern[str] = re.compile(
    r"(?:^|;)[ \t]*(?:@\w+(?:\(.*?\))?\s+)*(?:(?:public|package|internal|fileprivate|private)\s+)?import\s+"
    r"(?:(?:typealias|struct|class|enum|protocol|let|var|func)\s+)?(\w+)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Module:
    """A target of the package, other than a test."""

    name: str
    path: Path
    declared: frozenset[str]

    @property
    def folder(self) -> int:
        """Its place in the pipeline. What is outside the numbered folders counts as a tool."""
        number = re.match(r"Sources/(\d+)-", str(self.path))
        return int(number[1]) if number else TOOLS_FOLDER

    @property
    def last_usable_folder(self) -> int:
        return BASE_FOLDER if self.name == CLIENT else self.folder


@dataclass(frozen=True)
class Use:
    """An import, or a dependency in Package.swift."""

    module: str
    place: str


def read_package(root: Path) -> dict[str, Module]:
    # A scratch folder of its own keeps it from waiting for a build.
    with tempfile.TemporaryDirectory() as scratch:
        command = ["swift", "package", "--package-path", str(root), "--scratch-path", scratch, "dump-package"]
        targets = json.loads(subprocess.check_output(command))["targets"]
    modules = {}
    for target in targets:
        if target["type"] != "test":
            path = Path(target.get("path") or f"Sources/{target['name']}")
            declared = frozenset(fields[0] for entry in target["dependencies"] for fields in entry.values())
            modules[target["name"]] = Module(target["name"], path, declared)
    return modules


def uses_of(module: Module, root: Path) -> Iterator[Use]:
    for file in sorted((root / module.path).rglob("*.swift")):
        text = file.read_text()
        for match in IMPORT.finditer(text):
            line = text.count("\n", 0, match.start(1)) + 1
            yield Use(match[1], f"{file.relative_to(root)}:{line}")
    for name in sorted(module.declared):
        yield Use(name, "Package.swift")


def reachable(name: str, uses: Mapping[str, list[Use]]) -> set[str]:
    """The module itself, and all that it uses directly or through others."""
    found: set[str] = set()
    waiting = [name]
    while waiting:
        if (current := waiting.pop()) not in found:
            found.add(current)
            waiting += [use.module for use in uses.get(current, [])]
    return found


def objections(module: Module, used: str, modules: Mapping[str, Module], reached: set[str]) -> Iterator[str]:
    if used in modules and modules[used].folder > module.last_usable_folder:
        yield "it comes later in the pipeline"
    if used in modules and used not in module.declared:
        yield "Package.swift does not declare it for this target"
    for users, banned, reason in FORBIDDEN:
        if module.name in users and (found := sorted(banned & reached)):
            yield reason if used in found else f"it brings in {found[0]}, and {reason}"


def problems(root: Path, modules: Mapping[str, Module]) -> list[str]:
    uses = {name: list(uses_of(module, root)) for name, module in modules.items()}
    reached = {name: reachable(name, uses) for name in {use.module for listed in uses.values() for use in listed}}
    return [
        f"{use.place}: {name} may not use {use.module}: {objection}"
        for name, module in modules.items()
        for use in uses[name]
        for objection in objections(module, use.module, modules, reached[use.module])
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=Path(__file__).resolve().parents[1])
    root = parser.parse_args().root
    sys.exit("\n".join(problems(root, read_package(root))) or 0)


if __name__ == "__main__":
    main()

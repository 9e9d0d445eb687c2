#!/usr/bin/python3
"""Writes the TypeScript types of layers, animations and behaviors from the schema of a scene file."""

import argparse
import json
import re
import sys
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

Schema = Mapping[str, Any]

ROOT: Path = Path(__file__).resolve().parents[1]
SCHEMA: Path = ROOT / "config/scene.schema.json"
TYPES: Path = ROOT / "Sources/JavaScript/types/scene.d.ts"
COLUMNS: int = 120

# The members of a description that are not key paths.
STRUCTURE: list[str] = ["id", "type", "sublayers", "mask", "animations", "behaviors", "actions"]
# What a scene file may have and a request may not.
FILE_ONLY: list[str] = ["scene", "$schema"]

PLAIN_TYPES: dict[str, str] = {
    "string": "string",
    "number": "number",
    "integer": "number",
    "boolean": "boolean",
    "null": "null",
}
# Keywords that TypeScript cannot check, and so leaves to the daemon, and those that only describe.
IGNORED: set[str] = {"minimum", "maximum", "exclusiveMinimum", "description", "default"}
UNDERSTOOD: set[str] = IGNORED | {"type", "enum", "const", "$ref", "anyOf", "oneOf", "pattern"}
UNDERSTOOD |= {"items", "minItems", "maxItems", "properties", "additionalProperties", "required"}

PREAMBLE: str = """\
// scripts/typescript_types.py writes this file from config/scene.schema.json. Do not edit it.

/** The name of a property, or of a part of one. */
export type KeyPath = (keyof (Properties & RootProperties) & string) | OpenKeyPath;

/** What the op `set` takes. Null restores a default. */
export type Values = { [Path in keyof Settable]?: Settable[Path] | null };
type Settable = Properties & RootProperties & Pick<Layer, "mask" | "actions">;
"""


def type_name(definition: str) -> str:
    return definition[0].upper() + definition[1:]


def alternatives(schema: Schema, indent: int) -> list[str]:
    """The members of the union that stands for a schema."""
    if unknown := sorted(key for key in schema.keys() - UNDERSTOOD if not key.startswith("x-")):
        raise ValueError(f"the schema has the keyword {unknown[0]}, which this script does not know")
    if "$ref" in schema:
        found = [type_name(schema["$ref"].rpartition("/")[2])]
    elif "const" in schema or "enum" in schema:
        found = [json.dumps(value) for value in schema.get("enum", [schema.get("const")])]
    elif "anyOf" in schema or "oneOf" in schema:
        found = [each for form in schema.get("anyOf") or schema["oneOf"] for each in alternatives(form, indent)]
    elif "type" in schema:
        kinds = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
        found = [each for kind in kinds for each in of_kind(kind, schema, indent)]
    else:
        found = ["unknown"]
    return list(dict.fromkeys(found))


def of_kind(kind: str, schema: Schema, indent: int) -> list[str]:
    if kind == "array":
        return arrays(schema, indent)
    if kind == "object":
        return [object_type(schema, indent)]
    if kind == "string" and "pattern" in schema:
        return strings(schema["pattern"])
    return [PLAIN_TYPES[kind]]


def strings(pattern: str) -> list[str]:
    """A plain `string` would swallow the names that it stands beside, such as "auto"."""
    if units := re.fullmatch(r"\^\[-\+\.0-9e\]\+\(([\w%|]+)\)\$", pattern):
        return [f"`${{number}}{unit}`" for unit in units[1].split("|")]
    if pattern == r"\(":
        return ["`${string}(${string}`"]
    return ["string"]


def arrays(schema: Schema, indent: int) -> list[str]:
    item = " | ".join(alternatives(schema.get("items", {}), indent))
    if "minItems" in schema and "maxItems" in schema:
        counts = range(schema["minItems"], schema["maxItems"] + 1)
        return [f"readonly [{', '.join([item] * count)}]" for count in counts]
    return [f"readonly {item}[]" if item.isidentifier() else f"ReadonlyArray<{item}>"]


def object_type(schema: Schema, indent: int) -> str:
    others = schema.get("additionalProperties", True)
    if isinstance(others, dict):
        # An index signature must also admit the values of the named members.
        forms = [others, *schema.get("properties", {}).values()]
        rest = " | ".join([*alternatives({"anyOf": forms}, indent + 2), "undefined"])
    else:
        rest = "unknown" if others else ""
    lines = members(schema.get("properties", {}), schema.get("required", []), indent + 2)
    if rest:
        lines.append(f"{' ' * (indent + 2)}[name: string]: {rest};")
    return "\n".join(["{", *lines, " " * indent + "}"])


def members(properties: Mapping[str, Schema], required: list[str], indent: int) -> list[str]:
    lines = []
    for name, schema in properties.items():
        found = alternatives(schema, indent)
        # The schema leaves these two open, but the daemon takes only key paths.
        if name == "keyPath":
            found = ["KeyPath" if each == "string" else each for each in found]
        if schema.get("x-kind") == "pressed":
            found = ["Properties", "Variable"]
        if schema.get("default", False) is None and "null" not in found:
            found.append("null")
        key = name if name.isidentifier() else json.dumps(name)
        lines += comment(schema, indent)
        lines.append(f"{' ' * indent}{key}{'' if name in required else '?'}: {' | '.join(found)};")
    return lines


def comment(schema: Schema, indent: int) -> list[str]:
    if "description" not in schema:
        return []
    text = schema["description"]
    if "layer" not in schema["x-types"] and schema["x-types"] != ["cell"]:
        text += f" Only for: {', '.join(schema['x-types'])}."
    if schema["default"] is not None:
        text += f" Default: {json.dumps(schema['default'])}."
    margin = " " * indent
    return textwrap.wrap(
        f"/** {text.replace('*/', '* /')} */", COLUMNS, initial_indent=margin, subsequent_indent=margin + " * "
    )


def folded(line: str) -> list[str]:
    """Breaks a long line after the bars and commas of its type."""
    margin = line[: len(line) - len(line.lstrip())] + "  "
    lines = [""]
    for part in re.split(r"(?<=[|,] )", line):
        if lines[-1].strip() and len(lines[-1] + part.rstrip()) > COLUMNS:
            lines.append(margin)
        lines[-1] += part
    return [each.rstrip() for each in lines]


def interface(head: str, properties: Mapping[str, Schema], *more: str) -> str:
    return "\n".join([f"export interface {head} {{", *members(properties, [], 2), *more, "}\n"])


def declarations(root: Schema) -> str:
    definitions = dict(root["$defs"])
    layer = definitions.pop("layer")
    of_layer, of_root = layer["properties"], root["properties"]
    [pattern] = layer["patternProperties"]
    prefixes = " | ".join(f"`{prefix}.${{string}}`" for prefix in re.findall(r"\w+", pattern))
    structure = {name: of_layer[name] for name in STRUCTURE}
    properties = {name: schema for name, schema in of_layer.items() if name not in STRUCTURE}
    root_only = {name: schema for name, schema in of_root.items() if name not in [*of_layer, *FILE_ONLY]}
    geometry = [f"  {json.dumps(name)}?: never;" for name in properties if name not in of_root]
    shared = {name: schema for name, schema in properties.items() if name in of_root}
    placing = {name: schema for name, schema in properties.items() if name not in of_root}
    parts = [
        PREAMBLE,
        f"type OpenKeyPath = {prefixes};\n",
        "/** The description of a layer. */\nexport interface Layer extends Structure, Properties {}\n",
        "/** The description of a scene's root, which fills its output and so has no frame. */",
        interface("Root extends Structure, SharedProperties, RootProperties", {}, *geometry),
        interface("Structure", structure),
        interface("Properties extends SharedProperties", placing),
        interface("SharedProperties", shared, "  [path: OpenKeyPath]: unknown;"),
        interface("RootProperties", root_only),
        *(
            f"export type {type_name(name)} = {' | '.join(alternatives(form, 0))};\n"
            for name, form in definitions.items()
        ),
        # Without this, a declaration file exports its private types too.
        "export {};\n",
    ]
    return "".join(f"{short}\n" for line in "\n".join(parts).splitlines() for short in folded(line))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if the types are stale, and write nothing")
    parser.add_argument("--schema", type=Path, default=SCHEMA)
    arguments = parser.parse_args()
    text = declarations(json.loads(arguments.schema.read_text()))
    if not arguments.check:
        TYPES.write_text(text)
    elif TYPES.read_text() != text:
        sys.exit(f"{TYPES.relative_to(ROOT)} is stale; run scripts/typescript_types.py")


if __name__ == "__main__":
    main()

"""Loads the scene files, and makes the ops that show each part of the appliance's state."""

import json
from pathlib import Path

from appliance_items import key_items, network_items, theme_items, var
from heat_pump import TANK_RANGE, Network, Settings
from lamina import Json

TITLES: dict[str, str] = {"water": "Hot water", "wifi": "Wi-Fi", "display": "Display", "log": "Event log"}
SWITCH_LISTS: dict[str, str] = {"boost": "waterSwitches", "hygiene": "waterSwitches", "clock24": "displaySwitches"}

# These are positions and sizes in the scene files.
OPEN: int = 400
CLOSED: int = 1200
SWITCH_OFF: int = 20
SWITCH_ON: int = 52
SLIDER_START: int = 126
POINTS_PER_DEGREE: int = 20
LOG_ROW_HEIGHT: int = 50

SPRING: Json = {"type": "spring", "duration": 0.35}
SHAKE: Json = {"type": "keyframe", "keyPath": "transform.translation.x", "values": [0, -12, 10, -6, 0], "duration": 0.4}


def load(name: str) -> Json:
    return json.loads((Path(__file__).parent / "scene" / f"{name}.json").read_bytes())


THEMES: Json = load("themes")


def change(layer: str, values: Json, animation: Json = SPRING) -> Json:
    return {"op": "set", "id": layer, "values": values, "animation": animation}


def focus(layer: str | None) -> Json:
    return {"op": "focus", "id": layer}


def variables(settings: Settings) -> Json:
    return {
        **THEMES[settings.theme],
        "themeName": settings.theme.title(),
        "waterSummary": f"{settings.tank:.0f}°" + (", boost is on" if settings.switches["boost"] else ""),
        "networkName": settings.network.name,
        "networkSecurity": "No password" if settings.network.is_open else "Protected by WPA2",
        "clockFormat": "%a %-d %b  ·  " + ("%H:%M" if settings.switches["clock24"] else "%-I:%M %p"),
    }


def scene(settings: Settings, log: list[Json]) -> list[Json]:
    """Builds the whole scene, with every page closed."""
    root = load("root")
    entries = sum("heading" not in item for item in log)
    root["variables"] |= {**load("icons"), **variables(settings), "logSummary": f"{entries:,} entries"}
    parents = {"home": "base", **dict.fromkeys(TITLES, "page"), "password": "sheet"}
    return [
        {"op": "apply", "layer": root},
        *({"op": "add", "parent": parent, "layer": load(name)} for name, parent in parents.items()),
        change("entries", {"items": log}, False),
        *summaries(settings),
        room(settings),
        tank(settings),
        *(switch(settings, name) for name in SWITCH_LISTS),
    ]


def summaries(settings: Settings) -> list[Json]:
    """The theme, and the labels and ticks that tell the settings. None of them is something that a finger moves."""
    fade = {"duration": 0.3}
    return [
        change("root", {f"variables.{name}": value for name, value in variables(settings).items()}, fade),
        change("themes", {"items": theme_items(THEMES, settings.theme)}, fade),
        change("networks", {"items": network_items(settings.network)}, fade),
    ]


def room(settings: Settings) -> Json:
    return change("home", {"variables.room": settings.room})


def tank(settings: Settings) -> Json:
    return change("tankKnob", {"position.x": SLIDER_START + (settings.tank - TANK_RANGE[0]) * POINTS_PER_DEGREE})


def switch(settings: Settings, name: str) -> Json:
    return change(
        f"{SWITCH_LISTS[name]}/{name}/knob", {"position.x": SWITCH_ON if settings.switches[name] else SWITCH_OFF}
    )


def slide(layer: str, to: int) -> Json:
    return change(layer, {"position.x": to})


def page(name: str) -> list[Json]:
    return [
        *(change(each, {"hidden": each != name}, False) for each in TITLES),
        change("pageTitle", {"string": TITLES[name]}, False),
        slide("page", OPEN),
    ]


def password_sheet(network: Network) -> list[Json]:
    return [
        change("joinTitle", {"string": network.name}, False),
        *join_status("Enter the password"),
        empty_password(),
        keyboard(symbols=False),
        slide("sheet", OPEN),
        focus("password"),
    ]


def keyboard(symbols: bool) -> Json:
    return change("keys", {"items": key_items(symbols)}, False)


def empty_password() -> Json:
    return change("password", {"string": "", "secure": True}, False)


def join_status(text: str, colour: str = "muted", is_busy: bool = False) -> list[Json]:
    return [
        change("joinStatus", {"string": text, "foregroundColor": var(colour)}, False),
        change("spinner", {"hidden": not is_busy}, False),
    ]


def wrong_password() -> list[Json]:
    return [*join_status("Wrong password", "fault"), {"op": "animate", "id": "password", "animation": SHAKE}]

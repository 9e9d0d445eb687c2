"""Turns data into the items of the scene's lists."""

from itertools import groupby

from heat_pump import NETWORKS, Entry, Network
from lamina import Json

LETTERS: list[str] = ["1234567890", "qwertyuiop", "asdfghjkl-", "zxcvbnm"]
SYMBOLS: list[str] = ["!?#$%&*+=_", "()[]{}<>/\\", ",:;'\"`^|~€", "äöüéèñç"]


def var(name: str) -> Json:
    return {"var": name}


def network_items(joined: Network) -> list[Json]:
    return [
        {
            "name": network.name,
            "signal": var(f"signal{network.bars}Icon"),
            "open": network.is_open,
            "unchosen": network != joined,
        }
        for network in NETWORKS
    ]


def theme_items(themes: Json, chosen: str) -> list[Json]:
    return [
        {
            "id": name,
            "title": name.title(),
            "unchosen": name != chosen,
            "samplePaper": colours["paper"],
            "sampleCard": colours["card"],
            "sampleInk": colours["ink"],
        }
        for name, colours in themes.items()
    ]


def log_items(log: list[Entry]) -> list[Json]:
    """The entries, with a heading before each day."""
    heading: Json = {"heading": True, "entry": False, "fill": var("wash"), "colour": var("accent"), "weight": 600}
    items: list[Json] = []
    for day, entries in groupby(log, lambda entry: entry.time.date()):
        items.append({"title": f"{day:%A, %-d %B}", **heading})
        for entry in entries:
            level = var("track" if entry.level == "info" else entry.level)
            items.append({"time": f"{entry.time:%H:%M}", "title": entry.title, "value": entry.value, "level": level})
    return items


def key_items(symbols: bool) -> list[Json]:
    """The keys in reading order, for a grid of 20 columns."""

    def typing(characters: str) -> list[Json]:
        return [{"label": each, "capital": each.upper(), "key": {"text": each}} for each in characters]

    *upper_rows, last_row = SYMBOLS if symbols else LETTERS
    modifier: Json = {"span": 3, "size": 19, "fill": var("modifier")}
    submit: Json = {"span": 5, "size": 20, "fill": var("accent"), "colour": var("onAccent"), "outline": var("ink")}
    return [
        *typing("".join(upper_rows)),
        {"id": "shift", "icon": var("shiftIcon"), "key": {"name": "KEY_LEFTSHIFT"}, **modifier},
        *typing(last_row),
        {"id": "erase", "icon": var("eraseIcon"), "key": {"name": "KEY_BACKSPACE"}, **modifier},
        {"id": "mode", "label": "abc" if symbols else "#+=", "gestures": ["tap"], **modifier},
        *typing("@"),
        {"id": "space", "span": 8, "key": {"text": " "}},
        *typing("."),
        {"id": "submit", "label": "Join", "key": {"name": "KEY_ENTER"}, **submit},
    ]

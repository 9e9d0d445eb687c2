#!/usr/bin/env python3
"""Shows a menu from a JSON feed. The daemon turns the pages, changes the language and ends breakfast by itself."""

import argparse
import datetime
import math
from functools import partial
from pathlib import Path
from typing import NamedTuple

from feed_watcher import Field, Size, Watcher, fetch, load_scene
from lamina import Json

HERE = Path(__file__).resolve().parent
SCENE_FILE = HERE / "board.json"
LANGUAGES = {"de": {"direction": "ltr", "decimal": ","}, "ar": {"direction": "rtl", "decimal": "."}}
TAGS = ("vegan", "spicy")
DISHES_PER_CARD = 5
CARDS_PER_PAGE = 2
PAGE_FADE_SECONDS = 0.45
MIDNIGHT = datetime.time()


class Hours(NamedTuple):
    start: datetime.time
    end: datetime.time

    def include(self, moment: datetime.time) -> bool:
        if self.start < self.end:
            return self.start <= moment < self.end
        return moment >= self.start or moment < self.end


def time_of_day(field: Field) -> datetime.time:
    text = field.otherwise("00:00").text()
    try:
        return MIDNIGHT if text == "24:00" else datetime.datetime.strptime(text, "%H:%M").time()
    except ValueError:
        field.reject('a time such as "11:00"')


def split(entries: list[Json], most: int) -> list[list[Json]]:
    """As few parts as possible, of about the same length."""
    count = math.ceil(len(entries) / most)
    ends = [math.ceil(len(entries) * index / count) for index in range(1, count + 1)]
    return [entries[start:end] for start, end in zip([0, *ends], ends, strict=False)]


class Board:
    """Turns the feed into the items that the scene's templates need for one language."""

    def __init__(self, feed: Field, language: str, page_seconds: float) -> None:
        self.feed = feed
        self.language = language
        self.page_seconds = page_seconds
        # For each number of pages, a variable that counts the seconds of one round through them.
        self.timers: dict[str, float] = {}

    def text(self, field: Field) -> str:
        return (field[self.language] if isinstance(field.value, dict) else field).text()

    def dish(self, field: Field) -> Json:
        price = f"{field['price'].number():.2f}".replace(".", LANGUAGES[self.language]["decimal"])
        is_sold_out = field["soldOut"].otherwise(False).flag()
        detail = self.text(field["detail"].otherwise(""))
        return {
            "name": self.text(field["name"]),
            "detail": detail,
            "hasNoDetail": not detail,
            "price": f"{price} {self.feed['currency'].text()}",
            "tags": [{"icon": f"artwork/{tag}.svg"} for tag in field["tags"].choices(TAGS)],
            "isSoldOut": is_sold_out,
            "isAvailable": not is_sold_out,
            "strength": 0.5 if is_sold_out else 1,
        }

    def cards(self, section: Field) -> list[Json]:
        heading = {"title": self.text(section["title"]), "note": self.text(section["note"].otherwise(""))}
        dishes = [self.dish(dish) for dish in section["dishes"].entries()]
        return [{**heading, "dishes": part} for part in split(dishes, DISHES_PER_CARD)]

    def pages(self, cards: list[Json]) -> list[Json]:
        parts = split(cards, CARDS_PER_PAGE)
        if len(parts) < 2:
            return [{"cards": part} for part in parts]
        timer = f"secondsOf{len(parts)}Pages"
        self.timers[timer] = len(parts) * self.page_seconds
        pages = []
        for index, part in enumerate(parts):
            start, end = index * self.page_seconds, (index + 1) * self.page_seconds
            turn = [start, start + PAGE_FADE_SECONDS, end - PAGE_FADE_SECONDS, end]
            number = f"{index + 1}/{len(parts)}"
            pages.append({"cards": part, "timer": f"variables.{timer}", "turn": turn, "number": number})
        return pages

    def dayparts(self) -> list[Json]:
        """The day is cut wherever a section begins or ends, and each part gets its own pages."""
        sections = [
            (Hours(time_of_day(section["from"]), time_of_day(section["until"])), self.cards(section))
            for section in self.feed["sections"].entries()
        ]
        cuts = sorted({moment for hours, _ in sections for moment in hours} or {MIDNIGHT})
        dayparts = []
        for start, end in zip(cuts, cuts[1:] + cuts[:1], strict=True):
            cards = [card for hours, cards in sections if hours.include(start) for card in cards]
            hours = {"from": f"{start:%H:%M}", "until": f"{end:%H:%M}", "zone": self.feed["zone"].text()}
            dayparts.append({"id": f"{start:%H%M}", "hours": hours, "pages": self.pages(cards), "isOpen": bool(cards)})
        return dayparts

    def item(self) -> Json:
        special = self.dish(self.feed["special"])
        return {
            "id": self.language,
            **{name: self.text(self.feed[name]) for name in ("business", "tagline", "footer")},
            **{
                f"{name}Label": self.text(self.feed["labels"][name]) for name in (*TAGS, "soldOut", "special", "closed")
            },
            **{f"special{name.title()}": special[name] for name in ("name", "detail", "price")},
            "zone": self.feed["zone"].text(),
            "dayparts": self.dayparts(),
        }


def describe(languages: list[str], feed: Field, size: Size) -> list[Json]:
    root = load_scene(SCENE_FILE)
    variables, animations = root["variables"], root["animations"]
    width, height = size
    if height > width:
        portrait = load_scene(HERE / "portrait.json")
        root["designSize"] = portrait["designSize"]
        variables |= portrait["variables"]
    # A screen of another shape gets more room along one side, instead of black bars.
    if scale := min(width / root["designSize"][0], height / root["designSize"][1]):
        root["designSize"] = [width / scale, height / scale]

    # Each page is shown once in every language.
    page_seconds = animations["language"]["duration"] / len(LANGUAGES) * len(languages)
    if len(languages) == 1:
        del animations["language"]
        variables["mirrored"] = int(LANGUAGES[languages[0]]["direction"] == "rtl")

    boards = [Board(feed, language, page_seconds) for language in languages]
    variables["boards"] = [board.item() | variables["styles"][board.language] for board in boards]
    for timer, seconds in boards[0].timers.items():
        variables[timer] = 0
        count = {"keyPath": f"variables.{timer}", "from": 0, "to": seconds, "duration": seconds}
        animations[timer] = {**count, "repeatCount": "infinite", "beginDate": 0}
    return [{"op": "apply", "layer": root}]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("feed", nargs="?", default=str(HERE / "menu.json"), help="a file or a URL (default: menu.json)")
    parser.add_argument("--language", choices=LANGUAGES, help="show only this language (default: both in turn)")
    parser.add_argument("--interval", type=float, default=2, help="seconds between readings of the feed (default: 2)")
    options = parser.parse_args()
    languages = [options.language] if options.language else list(LANGUAGES)
    read = partial(fetch, options.feed)
    assets = [*HERE.glob("artwork/*"), *HERE.glob("fonts/*.woff2")]
    Watcher("menu", SCENE_FILE, assets, read, partial(describe, languages), options.interval).run()


if __name__ == "__main__":
    main()

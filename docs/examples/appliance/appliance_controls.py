"""Decides what each event means. Only the end of a gesture has a meaning, so none is answered while it lasts."""

import appliance_view as view
from appliance_items import log_items
from heat_pump import JOIN_SECONDS, NETWORKS, ROOM_RANGE, TANK_RANGE, Network, Settings, read_log
from lamina import Client, Json

EVENTS: list[str] = ["gesture", "settled", "text", "later"]
STEPS: dict[str, int] = {"less": -1, "more": 1}
ROOM_STEP: float = 0.5


def clamp(value: float, limits: tuple[float, float]) -> float:
    return min(max(value, limits[0]), limits[1])


class Controls:
    """Holds the state, which outlives a connection. Each method returns the ops to commit."""

    def __init__(self) -> None:
        self.settings: Settings = Settings()
        self.log: list[Json] = log_items(read_log())
        self.page: str | None = None
        self.joining: Network | None = None
        self.is_accepted: bool = False
        self.shows_symbols: bool = False
        self.uses_encoder: bool = False

    def restore(self) -> list[Json]:
        ops = view.scene(self.settings, self.log)
        if self.page:
            ops += view.page(self.page)
        if self.joining:
            ops += self.choose(self.joining)
        return ops

    def answer(self, client: Client, name: str, event: Json) -> list[Json]:
        match name, event:
            case "gesture", {"gesture": "tap", "id": layer}:
                self.uses_encoder = "key" in event
                ops = self.tap(client, layer)
                # A tap has given its layer the focus, but a finger needs no ring.
                return ops if self.uses_encoder else [*ops, view.focus("password" if self.joining else None)]
            case "gesture", {"id": "tankKnob", "state": "ended" | "cancelled"}:
                x = event["position"][0]
                return self.set_tank(TANK_RANGE[0] + round((x - view.SLIDER_START) / view.POINTS_PER_DEGREE))
            case "settled", {"id": "page", "position": [view.CLOSED, _]}:
                self.page = None
            case "settled", {"id": "sheet", "position": [view.CLOSED, _]}:
                return self.leave_sheet()
            case "settled", {"item": switch}:
                self.settings.switches[switch] = event["position"][0] == view.SWITCH_ON
                return view.summaries(self.settings)
            case "text", {"submitted": True, "string": password}:
                return self.join(password)
            case "later", {"key": "join"} if self.joining and self.is_accepted:
                return self.joined(self.joining)
        return []

    def tap(self, client: Client, layer: str) -> list[Json]:
        match layer.split("/"):
            case ["menu", page]:
                self.page = page
                return [*view.page(page), *self.guide("pageBar/back")]
            case ["pageBar", "back"]:
                left, self.page = self.page, None
                return [view.slide("page", view.CLOSED), *self.guide(left and f"menu/{left}")]
            case ["sheetBar", "back"]:
                return [view.slide("sheet", view.CLOSED), *self.leave_sheet()]
            case ["room", button]:
                self.settings.room = clamp(self.settings.room + STEPS[button] * ROOM_STEP, ROOM_RANGE)
                return [view.room(self.settings)]
            case ["tank", button]:
                return self.set_tank(self.settings.tank + STEPS[button])
            case ["waterSwitches" | "displaySwitches", switch]:
                self.settings.switches[switch] = not self.settings.switches[switch]
                return [view.switch(self.settings, switch), *view.summaries(self.settings)]
            case ["themes", theme]:
                self.settings.theme = theme
                return view.summaries(self.settings)
            case ["networks", index]:
                return self.choose(NETWORKS[int(index)])
            case ["keys", "mode"]:
                self.shows_symbols = not self.shows_symbols
                return [view.keyboard(self.shows_symbols)]
            case ["peek", "eye"]:
                return [view.change("password", {"secure": not client.get("password", "secure")}, False)]
            case ["days", direction]:
                return self.skip_day(direction, client.get("entries", "contentOffset.y"))
            case ["entries", _]:
                # An encoder would otherwise have to turn back through every row to leave the list.
                return self.guide("pageBar/back")
        return []

    def guide(self, layer: str | None) -> list[Json]:
        """Puts the focus where the encoder's user will go on from."""
        return [view.focus(layer if self.uses_encoder else None)]

    def set_tank(self, degrees: float) -> list[Json]:
        self.settings.tank = clamp(degrees, TANK_RANGE)
        return [view.tank(self.settings), *view.summaries(self.settings)]

    def skip_day(self, direction: str, offset: float) -> list[Json]:
        days = [index * view.LOG_ROW_HEIGHT for index, item in enumerate(self.log) if "heading" in item]
        if direction == "older":
            target = min((day for day in days if day > offset), default=offset)
        else:
            target = max((day for day in days if day < offset), default=offset)
        return [view.change("entries", {"contentOffset.y": target})]

    def choose(self, network: Network) -> list[Json]:
        if network.is_open or network == self.settings.network:
            self.settings.network = network
            return view.summaries(self.settings)
        self.joining = network
        self.shows_symbols = False
        return view.password_sheet(network)

    def join(self, password: str) -> list[Json]:
        """The simulated radio answers at once, and a commit for later stands for the time that a real one takes."""
        if not self.joining:
            return []
        self.is_accepted = self.joining.accepts(password)
        outcome = [] if self.is_accepted else view.wrong_password()
        return [
            *view.join_status("Joining", is_busy=True),
            {"op": "later", "key": "join", "after": JOIN_SECONDS, "ops": outcome},
        ]

    def joined(self, network: Network) -> list[Json]:
        self.settings.network = network
        return [*view.summaries(self.settings), view.slide("sheet", view.CLOSED), *self.leave_sheet()]

    def leave_sheet(self) -> list[Json]:
        left, self.joining = self.joining, None
        row = f"networks/{NETWORKS.index(left)}" if left else None
        return [
            {"op": "later", "key": "join", "ops": None},
            *view.join_status(""),
            view.empty_password(),
            *self.guide(row),
        ]

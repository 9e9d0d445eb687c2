"""Makes the ops that show the numbers and the banner, and those that take them away when no more arrive."""

from lamina import Json
from vital_signs import Batch

MONITOR: str = "monitor"
FRONT: str = "monitor-alarm"
STALE_SECONDS: float = 2.5

CALM: Json = {"bannerFill": "#0e141d", "bannerInk": "#8b9bb0"}
URGENT: Json = {"bannerFill": "#e0202e", "bannerInk": "white"}
NO_DATA: Json = {"message": "No data from the sensors", "bannerFill": "#ffc233", "bannerInk": "#1d1500"}
NUMBERS: list[str] = ["heartRate", "saturation", "breathRate", "pressure", "temperature"]


def assign(variables: Json, scene: str = MONITOR) -> Json:
    values = {f"variables.{name}": value for name, value in variables.items()}
    return {"op": "set", "scene": scene, "id": "root", "values": values}


def hide(layer: str, hidden: bool = True, scene: str = MONITOR) -> Json:
    return {"op": "set", "scene": scene, "id": layer, "values": {"hidden": hidden}}


def banners(variables: Json) -> list[Json]:
    return [assign(variables, scene) for scene in (MONITOR, FRONT)]


def readings(batch: Batch, alarm: str | None) -> list[Json]:
    systolic, diastolic = batch.pressure
    numbers = {
        "heartRate": str(batch.heart_rate),
        "heartColour": "#ff5964" if alarm else {"var": "ecg"},
        "saturation": str(batch.saturation),
        "breathRate": str(batch.breath_rate),
        "pressure": f"{systolic}/{diastolic}",
        "meanPressure": f"Mean {(systolic + 2 * diastolic) / 3:.0f}",
        "temperature": f"{batch.temperature:.1f}",
        "faceLabel": f"{batch.temperature:.1f} °C",
        "chestLabel": f"RR {batch.breath_rate}",
        "isStale": False,
    }
    return [assign(numbers), *banners({"message": alarm, **URGENT} if alarm else {"message": "No alarms", **CALM})]


def expiry() -> Json:
    """Every reading replaces this pending commit, so it runs only if the program hangs or dies."""
    blank = {**dict.fromkeys(NUMBERS, "– –"), "meanPressure": "", "heartColour": {"var": "ecg"}, "isStale": True}
    ops = [assign(blank), *banners(NO_DATA), hide("acknowledge")]
    return {"op": "later", "key": "stale", "after": STALE_SECONDS, "animation": False, "ops": ops}

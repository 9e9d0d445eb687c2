"""A driver with one plane and nothing else. The tests share one boot, and run in order."""

import json
import re

from checks import (
    BOOT_SCENE,
    check_animation,
    check_crash,
    drawing_with,
    expect_screen,
    headless,
    log_of_this_run,
    restart,
)
from PIL import ImageColor

GPU = "bochs"


def doctor(machine, *options, status):
    report, _, ending = machine.run(f"laminactl doctor --json --timeout 600 {' '.join(options)} || echo $?").partition(
        "\n"
    )
    assert int(ending or 0) == status, report
    return json.loads(report)


def causes(report, level):
    return [finding["cause"] for finding in report["findings"] if finding["level"] == level]


def test_the_machine_boots_into_the_configured_scene(machine):
    expect_screen(machine, headless(BOOT_SCENE))
    assert "using /dev/dri/card1 (atomic)" in machine.journal()


def test_an_animation_leaves_no_trail(machine):
    check_animation(machine)


def test_the_step_from_1970_is_followed_at_once(machine):
    """As on a board with no real-time clock. No request wakes the daemon between the step and the picture."""
    new_year = 1_798_761_600
    year = {"type": "text", "frame": [20, 20, 200, 50]}
    offer = {"id": "offer", "frame": [20, 100, 80, 80], "backgroundColor": "red"}
    hand = {"frame": [20, 200, 20, 20], "backgroundColor": "lime"}
    slide = {"keyPath": "position.x", "to": 300, "duration": 1, "fillMode": "forwards", "removedOnCompletion": False}
    layers = [
        {**year, "bind": {"string": {"clock": "%Y", "zone": "Europe/Berlin"}}},
        {**offer, "schedule": {"from": new_year}},
        {**hand, "animations": {"slide": {**slide, "beginDate": new_year}}},
    ]
    repaint = [{"op": "set", "id": "offer", "values": {"backgroundColor": "blue"}}]
    machine.run("date --set @1000")
    machine.lamina.commit(
        {"op": "apply", "layer": {"sublayers": layers}},
        {"op": "later", "key": "dated", "at": new_year, "ops": repaint},
        {"op": "later", "key": "timed", "after": 86400, "ops": [{"op": "remove", "id": "offer"}]},
    )
    expect_screen(machine, headless({"sublayers": [{**year, "string": "1970"}, hand]}))
    machine.run(f"date --set @{new_year + 60}")
    after = [{**year, "string": "2027"}, {**offer, "backgroundColor": "blue"}, {**hand, "position.x": 300}]
    expect_screen(machine, headless({"sublayers": after}))
    machine.lamina.commit({"op": "remove", "id": "root"})


def test_legacy_calls_give_the_same_picture_and_keep_it_through_a_crash(machine):
    restart(machine, "LAMINA_DRM_LEGACY=1")
    check_animation(machine)
    assert "(legacy)" in log_of_this_run(machine)
    check_crash(machine)


def test_legacy_calls_and_copied_frames_give_the_same_picture(machine):
    with drawing_with(machine, "gles", "LAMINA_DRM_LEGACY=1 LAMINA_DRM_COPY=1"):
        check_animation(machine)
    chosen = machine.journal("--grep using --lines 1")
    assert "(legacy)" in chosen
    assert "copying each frame" in chosen


def test_doctor_sees_the_running_service_and_does_not_disturb_it(machine):
    report = doctor(machine, "--test", status=1)
    assert causes(report, "note") == ["Lamina is running on /dev/dri/card1."]
    assert causes(report, "problem") == ["The test pattern cannot be shown."]
    assert "another program is DRM master" not in machine.journal()


def test_doctor_describes_the_machine_and_shows_a_pattern(machine):
    machine.run("systemctl stop lamina.socket lamina")
    command = "laminactl doctor --test --duration 600 --timeout 600 >/run/report"
    machine.run(f"({command} & echo $! >/run/doctor; wait $!; echo $? >/run/status) &")
    bars = [ImageColor.getrgb(name) for name in "white yellow cyan lime magenta red blue black".split()]

    def shows_bars():
        screen = machine.screen()
        return [screen.getpixel((40 + 80 * index, 100)) for index in range(8)] == bars and screen

    first = machine.until(shows_bars)
    second = machine.until(lambda: (screen := shows_bars()) and screen != first and screen)
    machine.until(lambda: shows_bars() not in (False, first, second))
    machine.run("kill $(cat /run/doctor)")
    assert machine.until(lambda: machine.run("cat /run/status 2>/dev/null", check=False)) == "0"
    report = machine.run("cat /run/report")
    for line in (
        r"/dev/dri/card1 +660 +root +video +yes +bochs",
        r"Card /dev/dri/card1, which Lamina uses\n +Driver +bochs\S*, atomic",
        r"DRM master +none",
        r"Virtual-1 +connected, showing 640x400@.*\n +modes +640x400@",
        r"1 primary plane +XR24",
        r"Renderer +cpu, because \w",
        r"GL driver +llvmpipe",
        r"GL limits +textures of 16384 pixels",
        r"Virtual-1: [1-9]\d* frames",
        r"No problem was found",
    ):
        assert re.search(line, report), report
    assert machine.run("python3 /media/payload/console_modes.py") == "text, keyboard on"


def test_doctor_names_a_rival_master_a_missing_monitor_and_a_missing_group(machine):
    rival = machine.run("exec 5<>/dev/dri/card1; sleep infinity &>/dev/null & echo $!")
    machine.plug("Virtual-1", False)
    remedies = {each["cause"]: each["remedy"] for each in doctor(machine, status=1)["findings"]}
    assert f"sleep ({rival})" in remedies["Another program is DRM master of /dev/dri/card1."]
    assert "video=Virtual-1:" in remedies["No monitor is found on /dev/dri/card1."]
    machine.run(f"kill {rival}")
    machine.plug("Virtual-1", True)

    report = machine.run("setpriv --reuid 4242 --regid 4242 --clear-groups laminactl doctor", check=False)
    assert "may not open /dev/dri/card0, /dev/dri/card1" in report and "adduser 4242 video" in report
    machine.run("systemctl start lamina")


def test_purging_the_package_leaves_nothing_behind(machine):
    machine.run("dpkg --purge --no-triggers lamina")
    assert machine.service("ActiveState") == "inactive"
    assert machine.run("find /etc /run/lamina /usr/bin /var/cache -name 'lamina*' -type f,l,s") == ""

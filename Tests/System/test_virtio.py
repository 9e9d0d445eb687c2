"""The installed service through its life, on a card with two outputs. The tests share one boot, and run in order."""

import base64
import io
import json
import re

import pytest
from checks import (
    BOOT_SCENE,
    check_animation,
    check_console_return,
    check_crash,
    drawing_with,
    expect_new_process,
    expect_screen,
    headless,
    is_alike,
    log_of_this_run,
    moved,
    restart,
    set_in_unit,
    show,
)
from harness import Refusal, box, near
from image import PATIENT_DROP_IN, PATIENT_TIMEOUTS
from machine import HEIGHT, WIDTH
from PIL import Image

GPU = "virtio-gpu"


def output(machine, name="Virtual-1"):
    return next(each for each in machine.lamina.call("info")["outputs"] if each["name"] == name)


def is_lit(machine, name="Virtual-1"):
    return machine.run(f"cat /sys/class/drm/card1-{name}/enabled") == "enabled"


def wait_for_event(machine, name, **fields):
    """Takes the events up to the first that has these fields, and returns that one."""

    def match():
        machine.lamina.call("info")
        while machine.lamina.received:
            event = machine.lamina.received.pop(0)
            if event["method"] == name and all(event["params"].get(key) == value for key, value in fields.items()):
                return event["params"]

    return machine.until(match)


def test_the_machine_boots_into_the_configured_scene(machine):
    expect_screen(machine, headless(BOOT_SCENE))
    assert "vgem" in machine.run("readlink -f /sys/class/drm/card0")
    assert machine.service("StatusText").startswith(f"Showing Virtual-1 {WIDTH}x{HEIGHT}@")
    # On a very slow machine a first start may give up on udev and fail, which the restart mends.
    assert machine.journal("--priority warning --quiet", f"_PID={machine.service('MainPID')}") == ""
    assert not re.search("code=(killed|dumped)", machine.journal())


def test_the_service_is_confined(machine):
    assert machine.run(f"stat -c %U /proc/{machine.service('MainPID')}") == "lamina"
    assert machine.run("stat -c '%a %G' /run/lamina/lamina.sock") == "660 lamina"
    rating = re.search(r"exposure level for lamina.service: ([\d.]+)", machine.run("systemd-analyze security lamina"))
    assert float(rating[1]) <= 2.5


def test_the_installed_programs_need_no_checkout(machine):
    machine.run("laminad --check --config /root/shipped.conf; laminactl check /usr/share/lamina/scenes/*.json")
    machine.run("test -s /usr/share/man/man8/laminad.8.gz; laminactl set box position=400,300 --no-animation")
    expect_screen(machine, headless(moved([400, 300])))


def test_an_animation_leaves_no_trail(machine):
    check_animation(machine)


def test_frame_timings_reach_the_journal_with_fields(machine):
    lines = machine.until(lambda: machine.journal("--output json LAMINA_EVENT=summary"))
    summary = json.loads(lines.splitlines()[0])
    assert summary["LAMINA_OUTPUT"] == "Virtual-1"
    assert float(summary["LAMINA_MAX_MS"]) >= float(summary["LAMINA_P50_MS"]) > 0
    assert "fps" in summary["MESSAGE"]
    [report] = json.loads(machine.run("journalctl -u lamina -o json | laminactl report --json"))["outputs"]
    assert report["output"] == "Virtual-1" and report["frames"] >= int(summary["LAMINA_FRAMES"])


def test_the_viewer_shows_what_the_monitor_does(machine):
    machine.run("busybox ip link set lo up; laminactl view >/tmp/url 2>/dev/null & echo $! >/tmp/viewer")
    url = machine.until(lambda: machine.run("cat /tmp/url"))
    png = machine.run(f"busybox wget -qO- --post-data {{}} {url}snapshot | base64; kill $(cat /tmp/viewer)")
    expect_screen(machine, Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB"))


def test_keys_reach_clients_and_the_console_stays_hidden(machine):
    expected = show(machine, BOOT_SCENE)
    machine.lamina.call("subscribe", events=["key"])
    machine.run("echo text >/dev/tty1")
    machine.type_key("q")
    assert wait_for_event(machine, "key", down=False)["code"] == 16
    assert machine.run("tr -d ' ' </dev/vcs1") == "text"
    assert is_alike(machine.screen(), expected)


def test_the_scene_returns_after_another_program_switches_the_console_to_text(machine):
    check_console_return(machine)


def test_a_replugged_monitor_shows_what_changed_meanwhile(machine):
    machine.lamina.call("subscribe", events=["output"])
    machine.plug("Virtual-1", False)
    wait_for_event(machine, "output", connected=False)
    assert not is_lit(machine)
    machine.lamina.set("box", {"position": [300, 250]}, wait="completed")
    machine.plug("Virtual-1", True)
    expect_screen(machine, headless(moved([300, 250])))


def test_a_second_output_has_its_own_mode_scale_and_scene(machine):
    first = show(machine, BOOT_SCENE)
    scene = {"backgroundColor": "darkred", "sublayers": [box("dot", (20, 30, 100, 100), "white", cornerRadius=50)]}
    machine.lamina.commit({"op": "apply", "layer": {**scene, "output": "Virtual-2"}}, scene="side", animation=False)
    machine.plug("Virtual-2", True)
    expect_screen(machine, headless(scene, "800x600", "[output HEADLESS-1]\nscale = 2"), head=1)
    assert is_alike(machine.screen(), first)
    assert output(machine, "Virtual-2")["refresh"] != output(machine)["refresh"]

    machine.plug("Virtual-2", False)
    machine.until(lambda: not is_lit(machine, "Virtual-2"))
    machine.lamina.commit({"op": "remove", "id": "root"}, scene="side")


def check_rotation(machine):
    show(machine, BOOT_SCENE)
    upright = headless(BOOT_SCENE, f"{HEIGHT}x{WIDTH}")
    machine.lamina.call("output", name="Virtual-1", rotation=90)
    expect_screen(machine, upright.transpose(Image.Transpose.ROTATE_270))
    assert is_alike(machine.lamina.picture(), upright)
    machine.lamina.call("output", name="Virtual-1", rotation=0)


def test_rotation_turns_the_picture_and_not_the_snapshot(machine):
    check_rotation(machine)


def test_power_switches_the_output_off_and_on(machine):
    machine.lamina.call("output", name="Virtual-1", power=False)
    assert not is_lit(machine)
    machine.lamina.set("box", {"position": [100, 350]}, wait="completed")
    with pytest.raises(Refusal, match="no backlight"):
        machine.lamina.call("output", name="Virtual-1", brightness=0.5)
    machine.lamina.call("output", name="Virtual-1", power=True)
    expect_screen(machine, headless(moved([100, 350])))


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_pointer_taps_and_drags(machine, rotation):
    def point(x, y):
        machine.point(*((WIDTH - y, x) if rotation else (x, y)))

    lamina = machine.lamina
    lamina.call("output", name="Virtual-1", rotation=rotation)
    layers = [box("button", (20, 40, 60, 40), gestures=["tap"]), box("knob", (200, 100, 60, 60), draggable=True)]
    lamina.commit({"op": "apply", "layer": {}}, animation=False)
    lamina.add(*layers, wait="presented")
    lamina.call("subscribe", events=["gesture"])

    point(30, 70)
    machine.press(True)
    machine.press(False)
    near(wait_for_event(machine, "gesture", id="button", gesture="tap")["point"], (10, 30), within=1)

    point(230, 130)
    machine.press(True)
    for step in range(1, 6):
        point(230 + 20 * step, 130 + 40 * step)
    machine.press(False)
    machine.until(lambda: lamina.model("knob", "position") == pytest.approx([330, 330], abs=1))
    lamina.call("output", name="Virtual-1", rotation=0)


def test_a_touch_screen_comes_pinches_and_goes(machine):
    machine.lamina.add(box("photo", (0, 0, WIDTH, HEIGHT), gestures=["pinch"]), wait="presented")
    machine.lamina.call("subscribe", events=["gesture"])
    machine.run("mkfifo /run/fingers")
    screen = machine.run(f"python3 /media/payload/touch_screen.py {WIDTH} {HEIGHT} <>/run/fingers & echo $!")
    machine.until(lambda: "Test touch screen" in machine.journal())
    machine.write("/run/fingers", "".join(f"{300 - reach},200 {300 + reach},200\n" for reach in range(50, 151, 20)))
    wait_for_event(machine, "gesture", gesture="pinch", scale=pytest.approx(3, abs=0.05))

    machine.run(f"kill {screen}")
    wait_for_event(machine, "gesture", gesture="pinch", state="cancelled")


def test_a_keyboard_types_into_a_field_and_an_encoder_moves_the_focus(machine):
    field = {"id": "name", "type": "text", "frame": [20, 20, 400, 50], "editable": True}
    buttons = [box(name, (20, top, 100, 50), focusable=True, gestures=["tap"]) for name, top in [("a", 99), ("b", 199)]]
    machine.lamina.commit({"op": "apply", "layer": {"sublayers": [field, *buttons]}}, wait="presented")
    machine.lamina.call("subscribe", events=["focus", "text", "gesture"])
    machine.run("mkfifo /run/turns")
    encoder = machine.run("python3 /media/payload/encoder.py <>/run/turns & echo $!")
    machine.until(lambda: "Test encoder" in machine.journal())

    def turn(*clicks, to):
        machine.write("/run/turns", "".join(f"{click}\n" for click in clicks))
        wait_for_event(machine, "focus", id=to)

    turn(1, to="name")
    for keys in (["shift", "h"], ["o"], ["backspace"], ["i"], ["ret"]):
        machine.type_key(*keys)
    assert wait_for_event(machine, "text", submitted=True)["string"] == "Hi"
    turn(1, 1, to="b")
    turn(-1, to="a")
    machine.type_key("ret")
    wait_for_event(machine, "gesture", id="a", gesture="tap")
    machine.run(f"kill {encoder}")


def test_kill_brings_the_scene_back(machine):
    machine.lamina.commit({"op": "apply", "layer": moved([444, 222])}, animation=False)
    instance, process = machine.lamina.call("info")["instance"], machine.service("MainPID")
    machine.until(lambda: machine.run("grep -rl '444, *222' /run/lamina/state", check=False))
    machine.run(f"kill -9 {process}")
    expect_new_process(machine, process)
    expect_screen(machine, headless(moved([444, 222])))
    assert machine.lamina.call("info")["instance"] != instance


def test_a_crash_leaves_the_picture_up(machine):
    check_crash(machine)


def test_gles_scans_out_its_own_buffers(machine):
    with drawing_with(machine, "gles"):
        check_animation(machine)
        assert re.search("drawing with llvmpipe.*scanning out GBM buffers", log_of_this_run(machine))
        check_rotation(machine)
        check_crash(machine)


def test_the_service_may_open_the_devices_of_vendors_gl_drivers(machine):
    """No driver has these numbers, so an attempt that the unit allows fails later, for want of a device."""
    machine.run(
        """sed '/^Character/a 241 nvidia-frontend' /proc/devices >/run/devices; mount --bind /run/devices /proc/devices
        mknod -m 666 /dev/nvidiactl c 241 255; mknod -m 666 /dev/mali0 c 240 0
        mknod -m 666 /dev/galcore c 240 1; mknod -m 666 /dev/other c 240 2"""
    )
    set_in_unit(machine, "vendors", "ExecStartPre=-cat /dev/nvidiactl /dev/mali0 /dev/galcore /dev/other")
    restart(machine)
    machine.run("umount /proc/devices; rm /dev/{nvidiactl,mali0,galcore,other}")
    set_in_unit(machine, "vendors", "")
    machine.until(lambda: "/dev/other: " in machine.journal())
    errors = dict(re.findall(r"cat: /dev/(\w+): (.*)", machine.journal()))
    assert errors.pop("other") == "Operation not permitted"
    assert errors == dict.fromkeys(["nvidiactl", "mali0", "galcore"], "No such device or address")


def test_a_reload_applies_a_right_configuration_and_ignores_a_wrong_one(machine):
    config, process = machine.run("cat /etc/lamina/lamina.conf"), machine.service("MainPID")
    upright = show(machine, BOOT_SCENE)
    machine.write("/etc/lamina/lamina.conf", config + "\n[output Virtual-1]\nrotation = 180\n")
    machine.run("systemctl reload lamina")
    expect_screen(machine, upright.rotate(180))

    machine.write("/etc/lamina/lamina.conf", "[output Virtual-1]\nrotation = 45\n")
    machine.run("systemctl reload lamina")
    machine.until(lambda: "lamina.conf:2" in machine.journal())
    assert output(machine)["rotation"] == 180

    machine.write("/etc/lamina/lamina.conf", config)
    machine.run("systemctl reload lamina")
    expect_screen(machine, upright)
    assert machine.service("MainPID") == process


def test_a_clean_stop_gives_the_console_back(machine):
    machine.run("systemctl stop lamina")
    assert machine.service("Result") == "success"
    machine.until(lambda: "login:" in machine.run("cat /dev/vcs1"))
    machine.type_key("q")
    machine.until(lambda: "login: q" in machine.run("cat /dev/vcs1"))
    machine.until(lambda: 2 <= len(machine.screen().getcolors(1 << 24)) <= 16)


def test_it_outwaits_a_rival_master_and_then_a_late_monitor(machine):
    machine.plug("Virtual-1", False)
    rival = machine.run("exec 5<>/dev/dri/card1; sleep infinity &>/dev/null & echo $!")
    machine.run("systemctl start lamina")
    machine.until(lambda: "another program is DRM master" in machine.service("StatusText"))
    machine.until(lambda: "another program is DRM master" in machine.journal())

    machine.run(f"kill {rival}")
    machine.until(lambda: machine.service("StatusText") == "Waiting for a monitor")
    machine.connect().commit({"op": "apply", "layer": moved([500, 300])}, wait="completed")
    machine.plug("Virtual-1", True)
    expect_screen(machine, headless(moved([500, 300])))


def test_the_watchdog_restarts_a_hung_render_thread(machine):
    machine.run(f"rm /{PATIENT_DROP_IN}; systemctl daemon-reload; systemctl restart lamina")
    assert machine.run("systemctl is-active getty@tty1", check=False) == "inactive"
    process = machine.service("MainPID")
    thread = machine.run(f"grep -lx lamina-render /proc/{process}/task/*/comm").split("/")[4]
    machine.run(f"python3 /media/payload/freeze_thread.py {thread} &>/dev/null &")
    machine.write(f"/{PATIENT_DROP_IN}", PATIENT_TIMEOUTS)
    machine.run("systemctl daemon-reload")
    machine.until(lambda: f"Killing process {process} (laminad) with signal SIGABRT" in machine.journal())
    assert "Watchdog timeout" in machine.journal()
    expect_new_process(machine, process)
    expect_screen(machine, headless(moved([500, 300])))

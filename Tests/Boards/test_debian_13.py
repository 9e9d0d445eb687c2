"""The package on Debian 13's kernel, systemd and Mesa, with little else. The tests share one boot, and run in order."""

import json
import re

from checks import (
    BOOT_SCENE,
    check_animation,
    check_console_return,
    check_crash,
    drawing_with,
    expect_screen,
    headless,
    log_of_this_run,
    show,
)

GPU = "virtio-gpu"
CONFIG = "[daemon]\nscene = /media/payload/boot.json\n"


def test_the_machine_boots_into_the_configured_scene(machine):
    assert machine.run("grep VERSION_ID /etc/os-release") == 'VERSION_ID="13"'
    expect_screen(machine, headless(BOOT_SCENE))
    assert machine.journal("--priority warning --quiet", f"_PID={machine.service('MainPID')}") == ""


def test_an_animation_leaves_no_trail(machine):
    check_animation(machine)


def test_the_console_is_hidden_although_udev_closes_it_to_its_group(machine):
    assert machine.run("stat -c %a /dev/tty1") == "600"
    check_console_return(machine)


def test_a_reload_needs_no_kill_program(machine):
    assert machine.run("type -P kill", check=False) == ""
    upright = show(machine, BOOT_SCENE)
    machine.write("/etc/lamina/lamina.conf", CONFIG + "[output Virtual-1]\nrotation = 180\n")
    machine.run("systemctl reload lamina")
    expect_screen(machine, upright.rotate(180))
    machine.write("/etc/lamina/lamina.conf", CONFIG)
    machine.run("systemctl reload lamina")


def test_a_crash_leaves_the_picture_up(machine):
    check_crash(machine)


def test_mesa_25_draws_the_same_pictures(machine):
    with drawing_with(machine, "gles"):
        check_animation(machine)
        assert re.search("drawing with llvmpipe.*scanning out GBM buffers", log_of_this_run(machine))
        check_crash(machine)


def test_doctor_finds_no_problem_once_the_service_has_given_the_console_back(machine):
    machine.run("systemctl stop lamina.socket lamina")
    machine.until(lambda: "login:" in machine.run("cat /dev/vcs1"))
    report = json.loads(machine.run("laminactl doctor --json --test --duration 2 --timeout 600"))
    assert "Mesa 25." in report["gl"]["version"]
    assert [output["output"] for output in report["test"]["outputs"]] == ["Virtual-1"]

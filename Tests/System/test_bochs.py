"""A driver with one plane and nothing else. The tests share one boot, and run in order."""

from checks import BOOT_SCENE, check_animation, expect_screen, headless, restart

GPU = "bochs"


def test_the_machine_boots_into_the_configured_scene(machine):
    expect_screen(machine, headless(BOOT_SCENE))
    assert "using /dev/dri/card1 (atomic)" in machine.journal()


def test_an_animation_leaves_no_trail(machine):
    check_animation(machine)


def test_legacy_calls_and_copied_frames_give_the_same_picture(machine):
    restart(machine, "LAMINA_DRM_LEGACY=1 LAMINA_DRM_COPY=1")
    check_animation(machine)
    chosen = machine.journal("--grep using --lines 1")
    assert "(legacy)" in chosen
    assert "copying each frame" in chosen


def test_purging_the_package_leaves_nothing_behind(machine):
    machine.run("dpkg --purge --no-triggers lamina")
    assert machine.service("ActiveState") == "inactive"
    assert machine.run("find /etc /run/lamina /usr/bin /var/cache -name 'lamina*' -type f,l,s") == ""

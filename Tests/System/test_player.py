"""A clip that plays through the installed units. The tests share one boot, and run in order."""

import re
from pathlib import Path

from clips import number_in, numbered, video
from machine import HEIGHT, WIDTH

GPU = "bochs"
# Under emulation, loading all of GStreamer's plugins for its index would take minutes.
PLUGINS = "app coreelements matroska playback typefindfunctions vpx".split()
PLUGIN_FOLDER = next(Path("/usr/lib").glob("*/gstreamer-1.0/libgstapp.so")).parent
DROP_IN = "[Service]\nEnvironment=GST_PLUGIN_SYSTEM_PATH=/run/plugins\nTimeoutSec=600\n"


def running_players(machine):
    listing = machine.run("systemctl list-units --plain --no-legend --state=running 'lamina-player@*'")
    return re.findall(r"^\S+", listing, re.MULTILINE)


def shown(machine):
    return number_in(machine.screen())


def expect_progress(machine):
    """Each picture on the way is a frame of the clip."""
    seen = [shown(machine)]
    machine.until(lambda: seen.append(shown(machine)) or None in seen or seen[-1] > seen[0] + 10)
    assert None not in seen and seen == sorted(seen)


def test_a_video_is_refused_until_the_players_package_is_installed(machine):
    machine.run("mkdir -m 700 /srv 2>/dev/null; chown lamina /srv")
    numbered(machine.folder / "payload/clip.webm", range(1000), "-c:v", "libvpx", "-deadline", "realtime", rate=2)
    machine.run("install -o lamina -m 400 /media/payload/clip.webm /srv")
    machine.write("/etc/lamina/lamina.conf", "[daemon]\nassets = /srv\n")
    machine.run("systemctl reload lamina")
    machine.until(lambda: "reloaded" in machine.journal())
    assert "lamina-player" in machine.lamina.refusal("commit", ops=[{"op": "add", "layer": video("clip.webm")}]).message

    links = " ".join(f"{PLUGIN_FOLDER}/libgst{name}.so" for name in PLUGINS)
    machine.run(f"mkdir /run/plugins /run/systemd/system/lamina-player@.service.d && ln -s {links} /run/plugins")
    machine.write("/run/systemd/system/lamina-player@.service.d/test.conf", DROP_IN)
    machine.run("dpkg --install --no-triggers /media/payload/lamina-player.deb")
    assert "video" in machine.lamina.call("info")["features"]


def test_a_file_that_only_the_daemon_may_read_plays_in_the_players_sandbox(machine):
    layer = video("clip.webm", frame=[0, 0, WIDTH, HEIGHT], contentsGravity="resize", rate=4)
    machine.lamina.commit({"op": "apply", "layer": {"sublayers": [layer]}}, animation=False, wait="presented")
    machine.until(lambda: shown(machine) is not None)
    expect_progress(machine)

    unit = machine.until(lambda: running_players(machine))[0]
    process = machine.run(f"systemctl show --value --property MainPID {unit}")
    assert machine.run(f"stat -c %u /proc/{process}") not in ("0", machine.run("id -u lamina"))
    assert machine.run("stat -c '%U %a' /run/lamina-player.sock") == "lamina 600"
    rating = re.search(r"exposure level for \S+ ([\d.]+)", machine.run(f"systemd-analyze security {unit}"))
    assert float(rating[1]) <= 2.5


def test_the_picture_stays_when_the_player_is_killed_or_hangs(machine):
    daemon = machine.service("MainPID")
    for signal in ("KILL", "STOP"):
        units = machine.until(lambda: running_players(machine))
        machine.run(f"systemctl kill --signal {signal} {' '.join(units)}")
        expect_progress(machine)
        machine.until(lambda units=units: not set(units) & set(running_players(machine)))
    assert machine.service("MainPID") == daemon


def test_it_plays_again_after_a_restart_of_the_daemon(machine):
    machine.run("systemctl restart lamina")
    machine.connect().commit(wait="presented")
    machine.until(lambda: shown(machine) is not None)
    expect_progress(machine)


def test_removing_the_package_ends_the_player_and_keeps_the_picture(machine):
    machine.run("dpkg --purge --no-triggers lamina-player")
    assert running_players(machine) == [] and shown(machine) is not None
    assert "video" not in machine.lamina.call("info")["features"]

"""Flags, configuration, logs, signals and what systemd is told."""

import json
import os
import signal
import socket
import stat
import subprocess
import sys

import pytest
from harness import BLUE, LAMINAD, PATIENCE, RED, ROOT, Client, Daemon, box, eventually, pixels


def run(*flags):
    return subprocess.run([LAMINAD, *flags], capture_output=True, text=True, timeout=PATIENCE, check=False)


def scene_file(path, *layers, **root):
    path.write_text(json.dumps({"sublayers": layers, **root}))
    return path


def reload(daemon):
    count = len(daemon.log("reload"))
    daemon.process.send_signal(signal.SIGHUP)
    return eventually(lambda: daemon.log("reload")[count:])[0]


def test_help_version_and_misuse(daemon):
    assert "--log-frames" in run("--help").stdout
    assert run("--version").stdout == f"laminad {daemon.call('info')['version']}\n"
    misuse = run("--sise", "1x1")
    assert misuse.returncode == 2 and '"--size"' in misuse.stderr


def test_the_shipped_configuration_is_valid_and_shows_the_real_limits(daemon, tmp_path):
    shipped = ROOT / "config/lamina.conf"
    assert run("--check", "--config", shipped).returncode == 0
    limits = shipped.read_text().split("\n[limits]\n")[1]
    settings = [line[1:] for line in limits.splitlines() if line[1:2].isalpha()]
    defaults = daemon.call("info")["limits"]
    assert [line.split()[0] for line in settings] == list(defaults)
    with Daemon(config="\n".join(["[limits]", *settings])) as configured:
        assert configured.call("info")["limits"] == defaults


@pytest.mark.parametrize("action", [["--check"], ["--backend", "headless"]])
@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('{"sublayers": [\n  {"opacty": 1}]}', ':2:4: sublayers[0].opacty: unknown property "opacty"'),
        ('{\n"hidden": true\n"opacity": 1}', ':3:1: expected ","'),
        ('{"contents":\n "gone.png"}', ":1:2: contents: "),
        ("[]", ":1:1: expected "),
    ],
)
def test_a_bad_scene_file_is_named_with_line_and_cause(tmp_path, action, text, complaint):
    (scene := tmp_path / "s.json").write_text(text)
    done = run(*action, "--scene", scene, "--socket", tmp_path / "socket")
    assert done.returncode == 1 and f"{scene}{complaint}" in done.stderr
    assert not (tmp_path / "socket").exists()


def test_check_names_the_line_of_a_bad_setting(tmp_path):
    (config := tmp_path / "l.conf").write_text("[daemon]\n\nrotation = 45\n")
    done = run("--check", "--config", config)
    assert done.returncode == 1 and f"{config}:3: rotation: expected 0, 90, 180 or 270" in done.stderr


def test_files_from_notepad_work_and_flags_win(tmp_path):
    scene = '// boot\r\n{"$schema": "x", "scene": "boot", "backgroundColor": "Blue",}\r\n'
    (tmp_path / "my scene.json").write_bytes(scene.encode("utf-16"))
    config = "[Daemon]\r\nScene = my scene.json\r\nSize = 50x50\r\nRotation = 90\r\n"
    (tmp_path / "l.conf").write_bytes(config.encode("utf-16"))
    with Daemon("--config", tmp_path / "l.conf", size="80x60") as daemon:
        assert daemon.call("info")["scenes"] == ["main", "boot"]
        assert daemon.picture().size == (60, 80)
        pixels(daemon.picture(), {(30, 70): BLUE})


def test_a_reload_applies_what_changed_and_keeps_the_old_if_the_new_is_wrong(tmp_path):
    scene = scene_file(tmp_path / "s.json", box("a"))
    with Daemon(config=f"[daemon]\nscene = {scene}") as daemon:
        daemon.add(box("added"))
        good = f"[daemon]\nscene = {scene}\n[limits]\nclients = 9\n[output HEADLESS-1]\nrotation = 90\n"
        daemon.config.write_text(good)
        assert reload(daemon)["level"] == "info"
        info = daemon.call("info")
        assert (info["limits"]["clients"], info["outputs"][0]["size"]) == (9, [300, 400])
        assert daemon.model("added", "hidden") is False

        daemon.config.write_text("[limits]\nclients = 5\nlayers = many")
        assert f"{daemon.config}:3: " in reload(daemon)["message"]
        daemon.config.write_text(good.replace("= 9\n", "= 5\n"))
        scene_file(scene, {"opacity": "half"})
        assert f"{scene}:1:" in reload(daemon)["message"]
        assert daemon.call("info")["limits"]["clients"] == 9
        pixels(daemon.picture(), {(10, 10): RED})

        scene_file(scene, box("a", color="blue"))
        assert reload(daemon)["level"] == "info"
        daemon.advance(1)
        pixels(daemon.picture(), {(10, 10): BLUE})


def test_the_socket_is_for_the_group_and_is_not_stolen(daemon):
    assert stat.S_IMODE(daemon.path.stat().st_mode) == 0o660
    second = run("--backend", "headless", "--socket", daemon.path)
    assert second.returncode == 1 and "another daemon" in second.stderr
    assert daemon.connect().call("info")["protocol"] == 1
    on_a_file = run("--backend", "headless", "--socket", daemon.config)
    assert on_a_file.returncode == 1 and daemon.config.exists()


def test_a_stale_socket_is_replaced_and_a_clean_stop_leaves_none(daemon):
    daemon.kill()
    command = [LAMINAD, "--backend", "headless"]
    environment = {**os.environ, "LAMINA_SOCKET": str(daemon.path)}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("listening" in line for line in process.stderr)
            assert daemon.connect().call("info")["protocol"] == 1
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0 and not daemon.path.exists()


def test_it_takes_the_socket_of_the_service_manager_and_reports_to_it(tmp_path):
    with socket.socket(socket.AF_UNIX) as listener, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        listener.bind(str(tmp_path / "socket"))
        listener.listen()
        manager.bind(str(tmp_path / "notify"))
        manager.settimeout(PATIENCE)
        client = Client(tmp_path / "socket")
        client.send("info")

        def expect(state):
            while state not in manager.recv(4096).decode().split("\n"):
                pass

        launcher = (
            "import os, sys; os.dup2(int(sys.argv[1]), 3);"
            "os.environ.update(LISTEN_FDS='1', LISTEN_PID=str(os.getpid())); os.execv(sys.argv[2], sys.argv[2:])"
        )
        command = [sys.executable, "-c", launcher, str(listener.fileno()), LAMINAD, "--backend", "headless"]
        environment = {**os.environ, "NOTIFY_SOCKET": str(tmp_path / "notify"), "WATCHDOG_USEC": "300000"}
        with subprocess.Popen(command, env=environment, pass_fds=[listener.fileno()]) as process:
            try:
                expect("READY=1")
                assert client.reply()["result"]["protocol"] == 1
                for _ in range(3):
                    expect("WATCHDOG=1")
                process.send_signal(signal.SIGHUP)
                expect("RELOADING=1")
                expect("READY=1")
                process.terminate()
                expect("STOPPING=1")
                assert process.wait(PATIENCE) == 0
            finally:
                process.kill()
                client.close()
        assert (tmp_path / "socket").exists()


@pytest.mark.parametrize("form", ["text", "json"])
def test_client_text_cannot_forge_a_log_line(form):
    with Daemon("--log-format", form) as daemon:
        forged = '"}\n{"event":"forged"}\r\nerror: forged\u2028error: forged\x1b[2J'
        daemon.send_line(json.dumps({"method": forged}).encode())
        daemon.send_line(json.dumps({"method": "get", "params": {forged: 1}}).encode())
        eventually(lambda: daemon.log_file.read_text().count("was refused") == 2)
        lines = [line for line in daemon.log_file.read_text().splitlines() if "forged" in line]
        assert len(lines) == 2 and all(line.isprintable() for line in lines)
        assert all(line.startswith(("warning: client 1: ", '{"event":"refused"')) for line in lines)


def test_frames_are_summed_up_at_the_latest_on_stopping(live):
    live.add(box("a"))
    live.set("a", {"position.x": 300}, wait="completed")
    live.commit(wait="presented")
    frames = live.call("stats")["frames"]
    live.process.terminate()
    live.process.wait()
    summaries = live.log("summary")
    assert sum(summary["frames"] for summary in summaries) == frames
    assert all(0 < line["p50Ms"] <= line["p99Ms"] <= line["maxMs"] and line["fps"] > 0 for line in summaries)
    assert live.log("frame") == []


def test_a_log_that_nobody_reads_holds_nothing_up(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    unread = os.open(pipe, os.O_RDWR)
    wrapper = ["sh", "-c", 'exec "$@" 2>"$0"', str(pipe)]
    with Daemon("--log-frames", "all", size="32x32", wrapper=wrapper) as daemon:
        blink = {"keyPath": "opacity", "to": 0, "duration": 0.5, "repeatCount": "infinite"}
        daemon.add(box("a", animations={"blink": blink}))
        daemon.call("advance", frames=1000)
        assert daemon.call("stats")["frames"] == 1000
    os.close(unread)

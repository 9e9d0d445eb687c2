"""`laminactl bridge`: its settings, TLS, credentials and systemd unit."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from fleet import HOST, Broker, Device, make_certificate
from harness import BIN, LAMINACTL, RED, ROOT, Daemon, eventually, pixels
from programs import Background, laminactl, write_json

PASSWORD = "c0rrect # hörse"
RIGHT = {
    "caFile": "authority.pem",
    "certificateFile": "client.pem",
    "keyFile": "client.key",
    "username": "one",
    "passwordFile": "password",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("credentials")
    for name, signer in [("authority", None), ("stranger", None), ("server", "authority"), ("client", "authority")]:
        make_certificate(folder, name, signer)
    make_certificate(folder, "elsewhere", "authority", address="127.0.0.2")
    make_certificate(folder, "unknown", "stranger")
    (folder / "password").write_bytes(f"{PASSWORD}\r\n".encode("utf-8-sig"))
    (folder / "wrong").write_text("c0rrect\n")
    subprocess.run(["mosquitto_passwd", "-b", "-c", folder / "passwords", "one", PASSWORD], check=True)
    manual = (ROOT / "docs/fleets.md").read_text()
    (folder / "rules").write_text(re.search(r"```text\n(pattern .*?)```", manual, re.DOTALL)[1])
    return folder


def guarded(folder, certificate="server", rules="rules"):
    files = {"cafile": "authority.pem", "certfile": f"{certificate}.pem", "keyfile": f"{certificate}.key"}
    files |= {"password_file": "passwords", "acl_file": rules}
    return Broker(folder, "require_certificate true\n" + "".join(f"{k} {folder / v}\n" for k, v in files.items()))


def secure_device(broker, daemon, **changes):
    return Device(broker, daemon, groups=["all"], url=f"mqtts://{HOST}:{broker.guarded_port}", **RIGHT | changes)


@pytest.fixture(scope="module")
def unused_daemon():
    with Daemon(size="16x16") as running:
        yield running


def test_it_connects_with_tls_a_certificate_and_a_password(folder, daemon):
    with guarded(folder) as broker, secure_device(broker, daemon) as device:
        # Larger than a TLS record, and than the socket's buffers.
        broker.publish("groups/all/scenes/main", b" " * 300_000 + b'{"backgroundColor": "red"}')
        device.wait_until_ready()
        device.settle()
        daemon.advance(1)
        pixels(daemon.picture(), {(0, 0): RED})
        assert "cannot" not in device.output
        assert "c0rrect" not in device.output + Path(f"/proc/{device.process.pid}/cmdline").read_text()


@pytest.mark.parametrize(
    ("certificate", "changes", "cause"),
    [
        ("server", {"passwordFile": "wrong"}, "Not authorized"),
        ("server", {"username": None, "passwordFile": None}, "Not authorized"),
        ("server", {"caFile": "stranger.pem"}, "certificate verify failed"),
        ("server", {"caFile": None}, "certificate verify failed"),
        ("server", {"caFile": "password"}, "Unable to load CA certificates"),
        ("elsewhere", {}, "host name verification failed"),
        ("server", {"keyFile": "unknown.key"}, "key values mismatch"),
        # Whether the broker's alert or its reset comes first is a matter of timing.
        ("server", {"certificateFile": None, "keyFile": None}, ""),
        ("server", {"certificateFile": "unknown.pem", "keyFile": "unknown.key"}, ""),
    ],
)
def test_wrong_credentials_are_explained_and_nothing_gets_through(folder, unused_daemon, certificate, changes, cause):
    with guarded(folder, certificate) as broker, secure_device(broker, unused_daemon, **changes) as device:
        device.wait_for("cannot connect to the broker")
        device.wait_for(cause)
        assert "connected to the broker" not in device.output and "c0rrect" not in device.output
        assert device.received("status") == []


def test_a_corrected_password_is_picked_up(folder, unused_daemon):
    (folder / "changing").write_text("old")
    with guarded(folder) as broker, secure_device(broker, unused_daemon, passwordFile="changing") as device:
        device.wait_for("Not authorized")
        (folder / "changing").write_text(PASSWORD)
        device.wait_until_ready()


def test_a_topic_that_the_broker_forbids_is_named(folder, unused_daemon):
    (folder / "strict").write_text((folder / "rules").read_text() + "pattern deny lamina/devices/%u/reply\n")
    with guarded(folder, rules="strict") as broker, secure_device(broker, unused_daemon) as device:
        device.wait_until_ready()
        device.send("info")
        device.wait_for("cannot publish to lamina/devices/one/reply: Not authorized")


def test_options_alone_are_enough_and_override_the_file(tmp_path, unused_daemon):
    config = write_json(tmp_path / "bridge.json", {"device": "filed", "groups": ["filed"]})
    with Broker(tmp_path) as broker:
        start = [LAMINACTL, "bridge", "--broker", f"mqtt://{HOST}:{broker.port}"]
        broker.enter_context(Background(unused_daemon, *start))
        broker.enter_context(Background(unused_daemon, *start, "--config", config, "--group", "a", "--group", "b"))
        assert eventually(lambda: broker.received(f"devices/{os.uname().nodename}/status"))[0]["groups"] == []
        assert eventually(lambda: broker.received("devices/filed/status"))[0]["groups"] == ["a", "b"]


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"broker": None}, '"broker" is missing'),
        ({"broker": f"mqtt://one:c0rrect@{HOST}"}, "a URL may have no credentials"),
        ({"broker": f"{HOST}:1"}, "expected mqtts://HOST"),
        ({"broker": f"mqtt://{HOST}:70000"}, "expected mqtts://HOST"),
        ({"password": "c0rrect"}, 'unknown setting "password"'),
        ({"username": "one", "passwordFile": "c0rrect"}, "passwordFile: cannot read this file: No such file"),
        ({"passwordFile": "bridge.json"}, 'this needs "username" too'),
        ({"caFile": "bridge.json"}, "the broker must be mqtts://"),
        ({"broker": f"mqtts://{HOST}:1", "keyFile": "bridge.json"}, 'this needs "certificateFile" too'),
        ({"groups": ["a", "#"]}, "groups[1]: expected a name"),
        ({"device": "a/b"}, "device: expected a name"),
        ({"events": ["gestures"]}, 'did you mean "gesture"?'),
    ],
)
def test_a_wrong_setting_is_explained_with_its_line(tmp_path, settings, complaint):
    config = write_json(tmp_path / "bridge.json", {"broker": f"mqtt://{HOST}:1", **settings})
    said = laminactl(None, "bridge", "--config", config, status=1)
    assert re.match(rf"{config}:\d+:\d+: ", said) and complaint in said and "c0rrect" not in said


def test_a_wrong_command_line_is_explained():
    assert "--config FILE, or --broker URL" in laminactl(None, "bridge", status=2)
    assert "no credentials" in laminactl(None, "bridge", "--broker", f"mqtt://a:b@{HOST}:1", status=2)


def test_without_the_library_it_names_the_package(tmp_path, monkeypatch):
    assert "mosquitto" not in subprocess.check_output(["ldd", LAMINACTL], text=True)
    (tmp_path / "libmosquitto.so.1").touch()
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    assert "needs the package libmosquitto1" in laminactl(None, "bridge", "--broker", f"mqtt://{HOST}:1", status=1)


def test_the_installed_unit_is_valid_confined_and_not_enabled(tmp_path):
    places = {"DESTDIR": "", "PREFIX": str(tmp_path), "SYSCONFDIR": str(tmp_path / "etc"), "PROGRAMS": str(BIN)}
    subprocess.run([ROOT / "scripts/install.sh", "lamina"], env=os.environ | places, check=True, capture_output=True)
    unit = tmp_path / "lib/systemd/system/lamina-bridge.service"
    verified = subprocess.run(["systemd-analyze", "verify", "--man=no", unit], capture_output=True, text=True)
    assert verified.returncode == 0 and unit.name not in verified.stderr, verified.stderr
    security = subprocess.check_output(["systemd-analyze", "security", "--offline=true", unit], text=True)
    assert float(re.search(r"exposure level for \S+ ([\d.]+)", security)[1]) <= 2
    assert list(tmp_path.rglob("*.wants")) == []

    user = re.search(r"^User=(.*)", unit.read_text(), re.MULTILINE)[1]
    assert (tmp_path / "lib/sysusers.d/lamina-bridge.conf").read_text().startswith(f"u {user} ")
    config = Path(re.search(r"--config (\S+)", unit.read_text())[1])
    assert config == tmp_path / "etc/lamina/bridge.json"
    assert '"broker" is missing' in laminactl(None, "bridge", "--config", config, status=1)


def test_the_shipped_settings_and_the_manual_name_every_setting(tmp_path):
    said = laminactl(None, "bridge", "--config", write_json(tmp_path / "bridge.json", {"?????": 1}), status=1)
    known = json.loads(f"[{said.partition('expected one of')[2]}]")
    assert sorted(re.findall(r'// "(\w+)":', (ROOT / "config/bridge.json").read_text())) == sorted(known)
    assert [name for name in known if f"`{name}`" not in (ROOT / "docs/fleets.md").read_text()] == []

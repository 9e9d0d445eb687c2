"""The bridge's installed unit, with a broker inside the guest. The tests share one boot, and run in order."""

import json
import shlex

from checks import expect_screen, headless
from fleet import HOST, make_certificate

GPU = "bochs"
PASSWORD = "c0rrect horse"
BROKER = f"""user root
listener 1883 {HOST}
listener 8883 {HOST}
certfile /media/payload/server.pem
keyfile /media/payload/server.key
password_file /run/passwords
"""
SETTINGS = {
    "broker": f"mqtts://{HOST}",
    "device": "gate",
    "username": "gate",
    "passwordFile": "bridge.password",
    "caFile": "authority.pem",
}


def scene(color):
    return {"sublayers": [{"frame": [20, 20, 200, 100], "backgroundColor": color}]}


def publish(machine, layer):
    """Tries again while the broker is starting."""
    words = ["mosquitto_pub", "-h", HOST, "-u", "gate", "-P", PASSWORD, "-q", "1", "-r"]
    words += ["-t", "lamina/devices/gate/scenes/main", "-m", json.dumps(layer)]
    machine.until(lambda: machine.run(f"{shlex.join(words)} && echo sent", check=False) == "sent")


def test_the_unit_follows_a_broker_over_tls_from_its_sandbox(machine):
    assert machine.run("systemctl is-enabled lamina-bridge", check=False) == "disabled"
    make_certificate(machine.folder / "payload", "authority")
    make_certificate(machine.folder / "payload", "server", signer="authority")
    # A certificate is valid from the moment that it is made, and the guest's clock may lag.
    machine.run("date --set +1hour")
    machine.write("/run/broker.conf", BROKER)
    machine.run(f"mosquitto_passwd -b -c /run/passwords gate {shlex.quote(PASSWORD)}")
    machine.run("systemd-run /usr/sbin/mosquitto -c /run/broker.conf")
    publish(machine, scene("red"))

    machine.run("install -m 644 /media/payload/authority.pem /etc/lamina")
    machine.run("install -m 640 -g lamina-bridge /dev/null /etc/lamina/bridge.password")
    machine.write("/etc/lamina/bridge.password", PASSWORD)
    machine.write("/etc/lamina/bridge.json", json.dumps(SETTINGS))
    machine.run("systemctl start lamina-bridge")
    expect_screen(machine, headless(scene("red")))
    assert machine.run("ps -o user:20= -p $(systemctl show --value -p MainPID lamina-bridge)") == "lamina-bridge"


def test_it_catches_up_after_it_is_killed(machine):
    machine.run("systemctl kill --signal KILL lamina-bridge")
    publish(machine, scene("lime"))
    expect_screen(machine, headless(scene("lime")))

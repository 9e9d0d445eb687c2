"""Installs the Python package outside the checkout, and holds that copy to a real daemon."""

import asyncio
import contextlib
import importlib.util
import io
import math
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
import zipfile

import pytest
from harness import BLUE, PATIENCE, ROOT, Daemon, box, eventually
from manual_snippets import snippets_for_package
from PIL import Image
from programs import EXAMPLES, environment

PIP = [sys.executable, "-m", "pip", "--isolated", "--quiet", "--disable-pip-version-check", "--no-cache-dir"]
OFFLINE = ["--no-index", "--no-build-isolation"]
SCENE = {"sublayers": [box("a"), {"id": "log", "template": {}, "items": []}]}
APPEND = {"op": "splice", "id": "log", "items": [{}]}
FADE = {"op": "set", "id": "a", "values": {"opacity": 0}}
# JSON has no way to write half of a surrogate pair as UTF-8, so the daemon cannot read a line with it.
UNREADABLE = "\ud800"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository with the files that the package is made of, as they are now."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("Sources/Python", "docs/examples"):
        shutil.copytree(ROOT / name, folder / name, symlinks=True)
    for name in ("pyproject.toml", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    env = {"PATH": os.environ["PATH"]}
    for command in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message", "test"]):
        subprocess.run([*git, *command], env=env, check=True)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", folder, repository], check=True)
    [file] = folder.iterdir()
    return file


@pytest.fixture(scope="module")
def site(wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    subprocess.run([*PIP, "install", *OFFLINE, "--target", folder, wheel], check=True)
    return folder


@pytest.fixture(scope="module")
def lamina(site):
    spec = importlib.util.spec_from_file_location("installed_lamina", site / "lamina/__init__.py")
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])
    return sys.modules[spec.name]


class Service(contextlib.ExitStack):
    """One daemon after another at the same path."""

    def __init__(self, path):
        super().__init__()
        self.path, self.daemon = path, None

    def start(self, config=""):
        self.daemon = self.enter_context(Daemon("--renderer", "cpu", size="40x30", config=config))
        self.path.unlink(missing_ok=True)
        self.path.symlink_to(self.daemon.path)
        return self.daemon

    def restart(self):
        self.daemon.kill()
        return self.start()


@pytest.fixture
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("s") / "socket") as running:
        yield running


def python(site, daemon, *arguments):
    env = {**environment(daemon), "PYTHONPATH": str(site)}
    options = {"env": env, "cwd": site.parent, "capture_output": True, "text": True, "timeout": PATIENCE}
    return subprocess.run([sys.executable, *arguments], **options)


def run(coroutine):
    return asyncio.run(asyncio.wait_for(coroutine, PATIENCE))


def test_the_wheel_is_typed_and_needs_nothing(wheel, lamina):
    assert wheel.name == f"lamina-{lamina.__version__}-py3-none-any.whl"
    with zipfile.ZipFile(wheel) as archive:
        assert archive.read("lamina/_client.py") == (EXAMPLES / "lamina.py").read_bytes()
        assert "lamina/py.typed" in archive.namelist()
        assert b"Requires-Dist" not in archive.read(f"lamina-{lamina.__version__}.dist-info/METADATA")


def test_the_package_has_the_version_of_the_daemon(lamina, service):
    assert lamina.__version__ == service.start().call("info")["version"]


def test_an_installation_from_git_runs_the_manual(repository, tmp_path):
    site = tmp_path / "site"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, f"git+{repository.as_uri()}"], check=True)
    with Daemon("--renderer", "cpu", clock="real") as daemon:
        for snippet in snippets_for_package("python"):
            done = python(site, daemon, "-W", "error", "-c", snippet)
            assert (done.returncode, done.stderr) == (0, "")


def test_mypy_knows_the_installed_types(site, tmp_path):
    program = tmp_path / "program.py"
    program.write_text(
        "import lamina\n"
        "async def right(client: lamina.AsyncClient) -> None: await client.set('a', {})\n"
        "def wrong(client: lamina.Client) -> None: client.remove(7)\n"
        "def unawaited(client: lamina.AsyncClient) -> None: client.remove('a')\n"
    )
    complaints = python(site, None, "-m", "mypy", "--strict", "--cache-dir", os.devnull, program).stdout
    assert [line.split(":")[1] for line in complaints.splitlines() if ": error:" in line] == ["3", "4"]


def test_a_program_for_the_single_file_runs_with_the_package(site, service, tmp_path):
    daemon = service.start()
    program = shutil.copy(EXAMPLES / "gauges.py", tmp_path)
    with subprocess.Popen([sys.executable, program], env={**environment(daemon), "PYTHONPATH": str(site)}) as gauges:
        try:
            eventually(lambda: gauges.poll() is not None or "cluster" in daemon.call("info")["scenes"])
            assert gauges.poll() is None
        finally:
            gauges.kill()


def test_a_pipeline_does_not_wait_for_replies(lamina, service):
    daemon = service.start()
    with lamina.Client(path=service.path, timeout=PATIENCE) as client:
        client.apply(SCENE)
        with client.pipeline() as pipe:
            # Only the last request lets the first one end.
            fade = pipe.commit(FADE, wait="completed")
            opacity, picture = pipe.get("a", "opacity", shown=True), pipe.snapshot()
            pipe.call("advance", seconds=1)
        assert (fade.result()["finished"], opacity.result()) == (True, 1)
        assert Image.open(io.BytesIO(picture.result())).size == (40, 30)
        assert daemon.shown("a", "opacity") == 0


def test_a_pipeline_reads_while_it_writes(lamina, service):
    """The replies are four times what the daemon would keep for a client that only writes."""
    service.start("[limits]\nunreadBytes = 2M")
    texts = [f"{number:04}" * 2000 for number in range(1000)]
    with lamina.Client(path=service.path, timeout=PATIENCE) as client, client.pipeline() as pipe:
        replies = []
        for text in texts:
            pipe.set("root", {"variables.text": text})
            replies.append(pipe.get("root", "variables.text"))
        assert [reply.result() for reply in replies] == texts


def test_a_pipeline_raises_the_first_error_that_nobody_has_seen(lamina, service):
    daemon = service.start()
    with lamina.Client(path=service.path) as client:
        with pytest.raises(lamina.Refused, match="second"), client.pipeline() as pipe:
            first, _, _ = (pipe.remove(name) for name in ("first", "second", "third"))
            pipe.add(box("a"))
            with pytest.raises(lamina.Refused, match="first"):
                first.result()
        assert daemon.model("a", "opacity") == 1
        pipe.wait()


def test_an_error_without_an_id_reaches_its_own_request(lamina, service):
    service.start("[limits]\nmessageBytes = 64K")
    with lamina.Client(path=service.path, timeout=PATIENCE) as client:
        client.apply(SCENE)
        with client.pipeline() as pipe:
            fade = pipe.commit(FADE, wait="completed")
            unreadable, too_large = pipe.remove(UNREADABLE), pipe.upload("large", bytes(100_000))
            pipe.call("advance", seconds=1)
            with pytest.raises(lamina.Refused, match="messageBytes"):
                too_large.result()
            with pytest.raises(lamina.Refused) as refusal:
                unreadable.result()
            assert refusal.value.reason == "parseError" and fade.result()["finished"]
        with pytest.raises(ValueError):
            client.set("a", {"opacity": math.nan})


def test_a_timeout_leaves_the_client_usable(lamina, service):
    daemon = service.start()
    daemon.commit({"op": "apply", "layer": SCENE})
    with lamina.Client(path=service.path, timeout=0.05) as client:
        with pytest.raises(TimeoutError, match="may still take effect"):
            client.commit(FADE, wait="completed")
        eventually(lambda: daemon.model("a", "opacity") == 0)
        daemon.advance(1)
        client._timeout = PATIENCE
        assert client.get("a", "opacity") == 0


def test_after_a_restart_the_scene_and_the_subscription_come_before_the_next_request(lamina, service):
    service.start()
    with lamina.Client(path=service.path, reconnect=True, on_connect=lambda client: client.apply(SCENE)) as client:
        client.subscribe("animationStarted")
        with pytest.raises(lamina.Refused):
            client.subscribe("nonsense")
        service.restart()
        client.commit(FADE)
        client.call("advance", seconds=0.1)
        disconnected, reconnected, (name, event) = client.events(0)
        assert (disconnected, reconnected) == (("disconnected", {}), ("reconnected", {"restarted": True}))
        assert (name, event["id"]) == ("animationStarted", "a")


def test_a_request_in_flight_fails_and_is_not_sent_again(lamina, service):
    service.start()
    with lamina.Client(path=service.path, reconnect=True, on_connect=lambda client: client.apply(SCENE)) as client:
        with pytest.raises(ConnectionResetError, match="may or may not"), client.pipeline() as pipe:
            # On the manual clock this gets no reply.
            pipe.commit(APPEND, FADE, wait="completed")
            service.restart()
            pipe.commit(APPEND)
        assert client.get("log", "items") == [{}]


def test_being_dropped_by_a_running_daemon_is_no_restart(lamina, service):
    service.start()
    with lamina.Client(path=service.path, reconnect=True) as client:
        client._link.stream.shutdown(socket.SHUT_RDWR)
        events = client.events()
        assert [next(events), next(events)] == [("disconnected", {}), ("reconnected", {"restarted": False})]


def test_waiting_for_a_daemon(lamina, service):
    with pytest.raises(ConnectionRefusedError, match="cannot reach laminad"):
        lamina.Client(path=service.path, reconnect=True)
    with pytest.raises(TimeoutError, match="No such file"):
        lamina.Client(path=service.path, wait_for_daemon=True, timeout=0.05)
    with pytest.raises(ConnectionError, match="too long"):
        lamina.Client(path=service.path / ("x" * 200), wait_for_daemon=True)
    starter = threading.Timer(0.05, service.start)
    starter.start()
    with lamina.Client(path=service.path, wait_for_daemon=True, reconnect=True) as client:
        starter.join()
        service.daemon.kill()
        assert list(client.events(0.1)) == [("disconnected", {})]


def test_the_pause_between_attempts_doubles_up_to_a_second(lamina, service, monkeypatch):
    pauses = []
    monkeypatch.setattr(lamina._client, "time", clock := type(time)("clock"))
    clock.monotonic, clock.sleep = lambda: sum(pauses), pauses.append
    with pytest.raises(TimeoutError):
        lamina.Client(path=service.path, wait_for_daemon=True, timeout=4)
    assert pauses[:9] == pytest.approx([0, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1, 1])


def test_a_hook_that_is_cut_off_or_fails_runs_again(lamina, service):
    service.start()
    steps = [lambda: None, service.restart, lambda: 1 / 0, lambda: None]

    def send_scene(client):
        steps.pop(0)()
        client.apply(SCENE)

    with lamina.Client(path=service.path, reconnect=True, on_connect=send_scene) as client:
        service.restart()
        with pytest.raises(ZeroDivisionError):
            client.commit(APPEND)
        assert client.get("log", "items") == [] and steps == []


def test_a_daemon_with_too_many_clients_says_so(lamina, service):
    service.start("[limits]\nclients = 1").call("info")
    with pytest.raises(ConnectionResetError, match="clients"):
        lamina.Client(path=service.path, reconnect=True)
    with lamina.Client(path=service.path) as client, pytest.raises(ConnectionResetError, match="clients"):
        next(client.events())
    with lamina.Client(path=service.path) as client, pytest.raises(lamina.Refused, match="clients"):
        client.stats()


def test_closing_is_final(lamina, service):
    service.start()
    with lamina.Client(path=service.path, reconnect=True) as client:
        pass
    with pytest.raises(ConnectionError, match="closed"):
        client.stats()


def test_tasks_share_a_client_and_are_served_in_order(lamina, service):
    service.start()
    texts = [f"{number:04}" * 2000 for number in range(300)]
    Image.new("RGB", (3, 2), BLUE).save(file := io.BytesIO(), "PNG")

    async def main():
        async with lamina.AsyncClient(path=service.path) as client:
            await client.apply(SCENE)
            fade = asyncio.create_task(client.commit(FADE, wait="completed"))
            pairs = [(client.set("a", {"variables.t": text}), client.get("a", "variables.t")) for text in texts]
            assert (await asyncio.gather(*(request for pair in pairs for request in pair)))[1::2] == texts
            with pytest.raises(lamina.Refused, match="did you mean"):
                await client.set("a", {"opacty": 0})
            assert await client.upload("dot", file.getvalue()) == {"size": [3, 2]}
            await client.call("advance", seconds=1)
            assert (await fade)["finished"] and (await client.snapshot()).startswith(b"\x89PNG")

    run(main())


def test_asyncio_reconnects_and_holds_requests_until_the_hook_has_run(lamina, service):
    first = service.start()

    async def send_scene(client):
        await asyncio.sleep(0.01)
        await asyncio.gather(client.stats(), client.apply(SCENE))

    async def main():
        async with lamina.AsyncClient(path=service.path, reconnect=True, on_connect=send_scene) as client:
            await client.subscribe("animationStarted")
            events = client.events()
            lost = asyncio.create_task(client.commit(APPEND, FADE, wait="completed"))
            assert (await anext(events))[0] == "animationStarted"
            first.kill()
            with pytest.raises(ConnectionResetError, match="may or may not"):
                await lost
            assert await anext(events) == ("disconnected", {})

            held, cancelled, fade = (asyncio.create_task(client.commit(op)) for op in (APPEND, APPEND, FADE))
            await asyncio.sleep(0)
            cancelled.cancel()
            service.start()
            await asyncio.gather(held, fade, client.call("advance", seconds=0.1))
            assert await client.get("log", "items") == [{}]
            assert await anext(events) == ("reconnected", {"restarted": True})
            assert (await anext(events))[0] == "animationStarted"
        assert [event async for event in events] == []

    run(main())


@pytest.mark.parametrize(("reconnect", "error"), [(False, ConnectionResetError), (True, ZeroDivisionError)])
def test_what_ends_an_asyncio_client_reaches_its_loop_and_its_requests(lamina, service, reconnect, error):
    service.start()
    divisors = [1, 0]

    async def hook(_):
        return 1 / divisors.pop(0)

    async def main():
        async with lamina.AsyncClient(path=service.path, reconnect=reconnect, on_connect=hook) as client:
            service.restart()
            with pytest.raises(error):
                [event async for event in client.events()]
            with pytest.raises(error):
                await client.stats()

    run(main())


def test_asyncio_waits_for_a_daemon_and_closing_ends_every_wait(lamina, service):
    async def main():
        with pytest.raises(RuntimeError, match="async with"):
            await lamina.AsyncClient(path=service.path).stats()
        with pytest.raises(ConnectionRefusedError):
            await lamina.AsyncClient(path=service.path).connect()
        connecting = asyncio.create_task(lamina.AsyncClient(path=service.path, wait_for_daemon=True).connect())
        await asyncio.sleep(0.05)
        service.start()
        client = await connecting
        await client.apply(SCENE)
        fade = asyncio.create_task(client.commit(FADE, wait="completed"))
        await client.stats()
        client.close()
        with pytest.raises(ConnectionError, match="closed"):
            await fade

    run(main())

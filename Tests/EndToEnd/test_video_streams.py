"""Video layers whose sources are URLs, from servers on loopback."""

import io
import signal
import sys
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from clips import SIZE, await_state, ffmpeg, number_in, numbered, numbered_frame, shown_number, states, video
from harness import BLUE, RED, Daemon, eventually
from programs import Background


class Handler(BaseHTTPRequestHandler):
    """Serves files, in ranges under /ranges/, and an endless Motion JPEG stream at /camera."""

    def do_GET(self):
        self.server.requests.append(self.path)
        file = self.server.folder / self.path.split("?")[0].split("/")[-1]
        with suppress(ConnectionError):
            if self.path == "/camera":
                self.send_camera()
            elif file.is_file():
                self.send_file(file.read_bytes())
            else:
                self.send_error(404)

    def send_file(self, data):
        has_ranges = self.path.startswith("/ranges/")
        start = int(self.headers.get("Range", "bytes=0-")[6:].split("-")[0]) if has_ranges else 0
        self.send_response(206 if start else 200)
        self.send_header("Accept-Ranges", "bytes" if has_ranges else "none")
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(data) - 1}/{len(data)}")
        self.send_header("Content-Length", str(len(data) - start))
        self.end_headers()
        self.wfile.write(data[start:])

    def send_camera(self):
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        while (number := self.server.camera_number) is not None:
            numbered_frame(number).save(jpeg := io.BytesIO(), "JPEG")
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {jpeg.tell()}\r\n\r\n"
            self.wfile.write(head.encode() + jpeg.getvalue() + b"\r\n")
            time.sleep(0.05)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.folder, running.requests, running.camera_number = tmp_path, [], 1
        running.url = f"http://127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=[0.02]).start()
        yield running
        running.camera_number = None
        running.shutdown()


def allowing(*prefixes, clock="real", flags=()):
    config = f"[daemon]\nvideo-sources = {', '.join(prefixes)}\n"
    daemon = Daemon(*flags, size=SIZE, clock=clock, config=config, env={"http_proxy": "", "no_proxy": "127.0.0.1"})
    daemon.call("subscribe", events=["media"])
    return daemon


def never_played(source):
    """An op that is checked when it is sent, so that no test of a URL can ever reach it."""
    return {"op": "later", "key": "k", "after": 1e6, "ops": [{"op": "add", "layer": video(source)}]}


def test_a_url_must_begin_with_an_entry_and_cannot_extend_its_host():
    entries = ["http://cam", "rtsp://cam:85", "https://cam/public/", "rtsp://127.0.0.", "v4l2:/dev/video1"]
    allowed = ["http://cam", "http://cam/a?b=../c", "http://cam:8080/a", "rtsp://cam:85/a", "https://cam/public/a..b"]
    allowed += ["rtsp://127.0.0.7:554/a", "v4l2:/dev/video1"]
    refused = ["http://cam.other/", "http://camera/", "http://cam@other/", "http://cam:80@other/", "http://cam\\@other"]
    refused += ["rtsp://cam:8554/", "rtsp://cam/", "rtsp://127.0.0.7.other/", "https://cam/private", "file:///a.mp4"]
    refused += ["https://cam/public/../a", "https://cam/public/%2E%2e%2Fa", "http://cam/a b", "http://cam/\r\nA: b"]
    refused += ["v4l2:/dev/video10", "v4l2:/dev/video1/../video0"]
    with allowing(*entries, clock="manual") as daemon:
        for url in allowed:
            daemon.commit(never_played(url))
        for url in refused:
            assert daemon.refusal("commit", ops=[never_played(url)]).reason == "badAsset", url


def test_by_default_no_url_is_played_and_the_refusal_hides_its_password(daemon, server):
    url = server.url.replace("//", "//user:secret@") + "/camera?key=secret"
    refusal = daemon.refusal("commit", ops=[{"op": "add", "layer": video(url)}])
    assert "video-sources" in refusal.message and "127.0.0.1" in refusal.message and "secret" not in refusal.message
    assert server.requests == []


def test_a_file_that_is_a_playlist_reaches_no_server(server, tmp_path):
    numbered(tmp_path / "part.ts", range(10), "-c:v", "libx264")
    ffmpeg("-i", tmp_path / "part.ts", "-c", "copy", "-hls_base_url", f"{server.url}/", tmp_path / "hls.m3u8")
    ffmpeg("-i", tmp_path / "part.ts", "-c:v", "libx264", tmp_path / "dash.mpd")
    manifest = (tmp_path / "dash.mpd").read_text().replace("<Period", f"<BaseURL>{server.url}/</BaseURL><Period")
    (tmp_path / "dash.mp4").write_text(manifest)
    (tmp_path / "hls.mp4").write_text((tmp_path / "hls.m3u8").read_text())
    with allowing(server.url, flags=["--assets", tmp_path]) as daemon:
        for name in ("hls.m3u8", "hls.mp4", "dash.mp4"):
            assert "playlist" in daemon.refusal("commit", ops=[{"op": "add", "layer": video(name)}]).message
        assert server.requests == []
        daemon.add(video(f"{server.url}/hls.m3u8"))
        await_state(daemon, "ended")
        assert shown_number(daemon) == 9


@pytest.mark.parametrize("folder", ["ranges", "whole"])
def test_a_file_over_http_seeks_and_loops_exactly(server, tmp_path, folder):
    numbered(tmp_path / "a.mp4", range(40), "-g", "10", "-movflags", "faststart")
    with allowing(server.url, clock="manual") as daemon:
        daemon.add(video(f"{server.url}/{folder}/a.mp4", loops=True))
        assert await_state(daemon, "ready")["duration"] == 4
        daemon.set("v", {"currentTime": 3.8})
        for number in [38, 39, 0, 1]:
            eventually(lambda number=number: shown_number(daemon) == number)
            daemon.advance(0.1)


def test_a_missing_url_fails_without_its_password_and_is_tried_again(server, tmp_path):
    host = server.url.replace("//", "//user:secret@")
    with allowing(host) as daemon:
        daemon.add(video(f"{host}/late.webm?key=secret"))
        message = await_state(daemon, "failed")["message"]
        assert "late.webm" in message and "Not Found" in message
        numbered(tmp_path / "draft.webm", [7]).rename(tmp_path / "late.webm")
        await_state(daemon, "ready")
        eventually(lambda: shown_number(daemon) == 7)
        assert eventually(lambda: daemon.log("video"))
        assert "secret" not in message + daemon.log_file.read_text()


def test_a_list_goes_on_without_a_url_that_fails(server, tmp_path):
    numbered(tmp_path / "a.mp4", range(3))
    with allowing(server.url, flags=["--assets", tmp_path]) as daemon:
        daemon.add(video([f"{server.url}/absent.mp4", "a.mp4"], loops=True))
        for state in ["failed", "looped", "looped"]:
            await_state(daemon, state)
        assert shown_number(daemon) in range(3)


def test_an_http_camera_keeps_its_picture_through_a_drop_and_stops_when_it_is_forbidden(server):
    with allowing(server.url) as daemon:
        daemon.add(video(f"{server.url}/camera"))
        assert await_state(daemon, "ready")["duration"] is None
        server.camera_number = 2
        eventually(lambda: shown_number(daemon) == 2)

        server.camera_number = None
        await_state(daemon, "stalled")
        assert shown_number(daemon) == 2
        server.camera_number = 3
        await_state(daemon, "ready")
        eventually(lambda: shown_number(daemon) == 3)

        states(daemon)
        daemon.config.write_text("")
        daemon.process.send_signal(signal.SIGHUP)
        eventually(lambda: any("no longer allows" in record["message"] for record in daemon.log("video")))
        assert number_in(daemon.picture()) == 3


def rtsp_camera(port, color):
    return Background(None, sys.executable, Path(__file__).with_name("rtsp_server.py"), port, bytes(color).hex())


def shows(daemon, color):
    return max(abs(got - want) for got, want in zip(daemon.picture().getpixel((160, 90)), color, strict=True)) < 30


def test_an_rtsp_camera_reconnects():
    with rtsp_camera(0, RED) as first:
        first.wait_for("listening at")
        port = first.output.split("listening at")[1].split()[0]
        url = f"rtsp://user:secret@127.0.0.1:{port}/camera"
        with allowing(url) as daemon:
            daemon.add(video(url))
            assert await_state(daemon, "ready")["size"] == [320, 180]
            eventually(lambda: shows(daemon, RED))
            first.process.kill()
            await_state(daemon, "stalled")
            assert shows(daemon, RED)
            with rtsp_camera(port, BLUE):
                eventually(lambda: shows(daemon, BLUE))
            assert "secret" not in daemon.log_file.read_text()


def test_a_camera_that_is_absent_is_reported():
    with allowing("v4l2:/dev/") as daemon:
        daemon.add(video("v4l2:/dev/lamina-absent"))
        assert "Cannot identify device" in await_state(daemon, "failed")["message"]

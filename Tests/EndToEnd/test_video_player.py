"""Video layers on the real clock, their sound, and a player that crashes, hangs or lies."""

import os
import signal
import time
from pathlib import Path

import numpy
import pytest
from clips import SIZE, await_state, ffmpeg, numbered, players, shown_number, states, video
from harness import RED, Daemon, eventually, pixels

SAMPLE_RATE = 8000


@pytest.fixture(scope="module")
def assets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    numbered(folder / "a.mp4", range(6), rate=30)
    numbered(folder / "b.webm", range(100, 106), rate=30)
    numbered(folder / "long.mp4", range(800), "-preset", "ultrafast", "-g", "30", rate=5)
    return folder


def started(assets, clock="real", **options):
    daemon = Daemon("--assets", assets, size=SIZE, clock=clock, **options)
    daemon.call("subscribe", events=["media"])
    return daemon


def test_no_frame_is_empty_at_a_start_a_loop_or_a_change_of_clip(assets, renderer):
    with started(assets) as daemon:
        daemon.add(video(["a.mp4", "b.webm"], loops=True), wait="presented")
        seen = [shown_number(daemon)]
        while len(daemon.received) < 4 or not {5, 100} & set(seen):
            seen.append(shown_number(daemon))
        assert set(seen) <= {*range(6), *range(100, 106)}
        for source, start, first in [("long.mp4", 100, 500), ("b.webm", 0, 100), ("long.mp4", 0, 0)] * 3:
            daemon.set("v", {"source": source, "currentTime": start, "rate": 0}, wait="presented")
            assert shown_number(daemon) == first


def test_a_stream_of_seeks_ends_on_the_last(assets):
    with started(assets) as daemon:
        daemon.add(video("long.mp4", rate=0))
        for second in range(150):
            daemon.set("v", {"currentTime": second})
        eventually(lambda: shown_number(daemon) == 149 * 5)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_the_picture_stays_and_goes_on_where_it_was_if_the_player_is_lost(assets, how):
    with started(assets) as daemon:
        daemon.add(video("long.mp4", currentTime=10, rate=4), wait="presented")
        eventually(lambda: shown_number(daemon) > 52)
        [player] = players(daemon)
        os.kill(player, how)
        seen = [shown_number(daemon)]
        eventually(lambda: seen.append(shown_number(daemon)) or seen[-1] > seen[0] + 20)
        assert seen == sorted(seen)
        assert eventually(lambda: player not in players(daemon)) and len(players(daemon)) == 1
        assert ("hung" if how == signal.SIGSTOP else "crashed") in eventually(lambda: daemon.log("video"))[0]["message"]
        if how == signal.SIGSTOP:
            # The clock is held, so the video is behind by most of the time that it took to notice.
            ready, stalled, *_ = daemon.events("media")
            assert stalled["state"] == "stalled"
            position = daemon.shown("v", "currentTime")
            assert (position - 10) / 4 < daemon.call("info")["time"] - ready["time"] - 1.5


def test_a_manual_clock_misses_no_frame_over_a_crash(assets):
    with started(assets, "manual") as daemon:
        daemon.add(video("long.mp4"))
        for number in range(30):
            assert shown_number(daemon) == number
            if number in (3, 15):
                os.kill(*players(daemon), signal.SIGKILL)
            daemon.advance(0.2)
        assert states(daemon) == ["ready"]


@pytest.mark.unsanitized
def test_a_paused_video_wakes_nothing_and_the_player_ends_with_the_daemon(assets):
    with started(assets) as daemon:
        assert players(daemon) == []
        daemon.add(video("long.mp4", rate=0))
        await_state(daemon, "ready")

        def is_asleep():
            before = daemon.wakeups()
            time.sleep(0.7)
            return daemon.wakeups() == before

        eventually(is_asleep)
        status = Path(f"/proc/{players(daemon)[0]}/status")
        daemon.kill()
        eventually(lambda: not status.exists() or "zombie" in status.read_text())


def recording_to(path):
    raw = f"audio/x-raw,format=F32LE,rate={SAMPLE_RATE},channels=1"
    return {"LAMINA_AUDIO_SINK": f"{raw} ! filesink sync=true buffer-mode=unbuffered location={path}"}


@pytest.mark.parametrize("rate", [1, 2])
def test_sound_has_its_volume_and_keeps_its_pitch(assets, tmp_path, rate):
    numbered(assets / "tone.mp4", range(10), "-f", "lavfi", "-i", "aevalsrc=0.8*sin(2*PI*440*t):d=1")
    recording = tmp_path / "sound"
    with started(assets, env=recording_to(recording)) as daemon:
        daemon.add(video("tone.mp4", loops=True, rate=rate))
        await_state(daemon, "looped")
        assert not recording.exists()
        daemon.set("v", {"volume": 0.5}, animation=False)
        eventually(lambda: recording.exists() and recording.stat().st_size > 4 * SAMPLE_RATE * 3 // 2)
    samples = numpy.fromfile(recording, "<f4", SAMPLE_RATE * 3 // 2)
    assert abs(numpy.abs(numpy.fft.rfft(samples)).argmax() / 1.5 - 440) < 15
    assert abs(samples.std() - 0.4 / 2**0.5) < 0.03


def test_a_clip_whose_sound_outlasts_its_frames_plays_on(assets):
    noise = ["-f", "lavfi", "-i", "anoisesrc=d=100", "-c:a", "pcm_s16le", "-ac", "2"]
    numbered(assets / "song.mkv", range(3), *noise)
    with started(assets) as daemon:
        daemon.add(video("song.mkv"))
        eventually(lambda: daemon.shown("v", "currentTime") > 1)
        assert shown_number(daemon) == 2 and daemon.log("video") == []


def test_a_sound_device_that_fails_is_logged_and_the_picture_goes_on(assets, tmp_path):
    numbered(assets / "beep.webm", range(5), "-f", "lavfi", "-i", "sine=d=0.5")
    with started(assets, env=recording_to(tmp_path / "absent/sound")) as daemon:
        daemon.add(video("beep.webm", loops=True, volume=1))
        assert "no sound" in eventually(lambda: daemon.log("video"))[0]["message"]
        states(daemon)
        await_state(daemon, "looped")


def test_a_player_that_lies_harms_only_its_commit(tmp_path):
    faults = ["unsealed", "huge", "garbage", '{"height": 17}', '{"strides": [4]}', '{"offsets": [2147483647]}']
    faults += ['{"format": "i420"}', '{"width": 0}', '{"time": -1}', '{"pixelAspect": 1e300}', '{"offsets": [0, 0]}']
    for index, text in enumerate(["none", '{"dmabuf": true}', "flood", *faults]):
        (tmp_path / str(index)).write_text(text)
    with Daemon("--assets", tmp_path, "--player", Path(__file__).with_name("false_player.py"), size=SIZE) as daemon:
        daemon.add(video("0"))
        for index, fault in enumerate(faults, start=3):
            refusal = daemon.refusal("commit", ops=[{"op": "set", "id": "v", "values": {"source": str(index)}}])
            assert f'"{index}"' in refusal.message, fault
            pixels(daemon.picture(), {(160, 90): RED})
        daemon.set("v", {"source": "1"})
        pixels(daemon.picture(), {(160, 90): RED})
        daemon.commit({"op": "later", "key": "k", "after": 9, "ops": [{"op": "add", "layer": video("2", id="w")}]})
        eventually(lambda: any("not asked for" in record["message"] for record in daemon.log("video")))


def test_a_decoder_uses_the_memory_of_its_frames_again(tmp_path):
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        "testsrc2=size=320x180:rate=30",
        "-frames:v",
        "90",
        "-pix_fmt",
        "yuv420p",
        tmp_path / "a.mp4",
    )
    with Daemon("--assets", tmp_path, size=SIZE) as daemon:
        daemon.add(video("a.mp4"))
        seen = set()
        for _ in range(80):
            daemon.advance(1 / 30)
            lines = Path(f"/proc/{daemon.process.pid}/maps").read_text().splitlines()
            seen |= {line.split()[4] for line in lines if "lamina-frame" in line}
    assert 0 < len(seen) < 30

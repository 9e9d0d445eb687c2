"""Video layers on the manual clock, where each frame is exactly the one for its time."""

import shutil

import pytest
from clips import BT709, HEIGHT, SIZE, WIDTH, encode, ffmpeg, flat, number_in, numbered, shown_number, states, video
from harness import BIN, BLACK, BLUE, GREEN, RED, WHITE, Daemon, eventually, linear, near, pixels
from PIL import Image, ImageSequence
from programs import laminactl, write_json

ORANGE = (200, 120, 40)
SINE = ["-f", "lavfi", "-i", "sine", "-shortest"]


@pytest.fixture(scope="module")
def assets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    numbered(folder / "a.mp4", range(5))
    numbered(folder / "b.webm", range(100, 103))
    numbered(folder / "long.mp4", range(300), "-g", "48", rate=30)
    return folder


@pytest.fixture(scope="module")
def running(assets):
    with Daemon("--assets", assets, size=SIZE) as daemon:
        daemon.call("subscribe", events=["media"])
        yield daemon


@pytest.fixture
def d(running):
    """An empty screen. The tests share a daemon, and so a player."""
    running.commit({"op": "remove", "id": "root"})
    states(running)
    return running


def film(daemon, count, step):
    numbers = []
    for _ in range(count):
        numbers.append(shown_number(daemon))
        daemon.advance(step)
    return numbers


def test_a_clip_plays_once_and_its_last_frame_stays(d):
    start = d.call("info")["time"]
    d.add(video("a.mp4"))
    assert film(d, 8, 0.1) == [0, 1, 2, 3, 4, 4, 4, 4]
    ready, ended = d.events("media")
    assert (ready["id"], ready["state"], ready["size"], ready["duration"]) == ("v", "ready", [WIDTH, HEIGHT], 0.5)
    assert ended["state"] == "ended"
    near(ended["time"], start + 0.5)
    near(d.shown("v", "currentTime"), 0.5)
    assert "video" in d.call("info")["features"]


def test_a_list_loops_with_no_frame_between_its_clips(d):
    d.add(video(["a.mp4", "b.webm"], loops=True))
    assert film(d, 20, 0.1) == ([0, 1, 2, 3, 4, 100, 101, 102] * 3)[:20]
    events = d.events("media")
    assert [event["state"] for event in events] == ["ready", "looped", "looped"]
    near(events[0]["duration"], 0.8)
    d.advance(0.25)
    near(d.shown("v", "currentTime"), 0.65)
    d.set("v", {"loops": False})
    assert film(d, 4, 0.1) == [101, 102, 102, 102]
    assert states(d) == ["ended"]


def test_a_jump_over_many_loops_lands_on_its_frame(d):
    d.add(video(["a.mp4", "b.webm"], loops=True))
    d.advance(0.8 * 300 + 0.65)
    assert shown_number(d) == 101
    assert states(d) == ["ready"] + ["looped"] * 300
    d.advance(0.8 * 1e6 + 0.3)
    assert shown_number(d) == 1


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("b-frames.mp4", []),
        ("sound.mp4", SINE),
        ("hevc.mov", ["-c:v", "libx265", "-preset", "ultrafast", "-x265-params", "log-level=none"]),
        ("h264.mkv", []),
        ("vp8.webm", ["-c:v", "libvpx", "-deadline", "realtime", "-cpu-used", "-16"]),
        ("h264.ts", ["-c:v", "libx264"]),
        ("mjpeg.avi", ["-c:v", "mjpeg", "-pix_fmt", "yuvj422p"]),
    ],
)
def test_seeks_and_loops_are_exact_in_each_container(d, assets, name, options):
    numbered(assets / name, range(100), *options, "-g", "25", rate=30)
    d.add(video(name, loops=True, rate=0, currentTime=62 / 30))
    assert shown_number(d) == 62
    for number in [24, 25, 26, 2, 49, 99, 0, 74]:
        for phase in [0, 0.9]:
            d.set("v", {"currentTime": (number + phase) / 30})
            assert shown_number(d) == number, phase
    d.set("v", {"currentTime": 97 / 30, "rate": 1})
    assert film(d, 6, 1 / 30) == [97, 98, 99, 0, 1, 2]
    d.advance(50 * 100 / 30)
    assert film(d, 3, 1 / 30) == [3, 4, 5]


def test_a_clip_that_starts_late_and_understates_its_duration_loops_whole(d, assets):
    numbered(assets / "fragments.mp4", range(12), "-g", "4", "-movflags", "frag_keyframe+empty_moov")
    d.add(video("fragments.mp4", loops=True))
    assert film(d, 14, 0.1) == [*range(12), 0, 1]


def test_frames_of_uneven_length_last_until_the_next(d, assets):
    numbered(assets / "uneven.mkv", range(4), "-vf", "setpts=N*N/TB", "-fps_mode", "vfr")
    d.add(video("uneven.mkv"))
    assert film(d, 11, 1) == [0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3]
    d.set("v", {"currentTime": 8.5})
    assert shown_number(d) == 2


def test_the_rate_changes_from_where_it_is(d):
    d.add(video("long.mp4"))
    for rate, seconds, number in [(1, 1, 30), (0, 5, 30), (0.5, 1, 45), (4, 1, 165), (16, 1, 299)]:
        d.set("v", {"rate": rate})
        d.advance(seconds)
        assert shown_number(d) == number
    assert states(d) == ["ready", "ended"]


def test_a_set_seeks_or_starts_again_each_time_and_an_apply_does_not(d):
    d.add(video("long.mp4", currentTime=2))
    for _ in range(2):
        d.advance(1)
        d.commit({"op": "apply", "id": "v", "layer": video("long.mp4", currentTime=2)})
        assert shown_number(d) == 90
        d.set("v", {"currentTime": 2})
        assert shown_number(d) == 60
    d.set("v", {"source": "long.mp4"})
    assert (shown_number(d), d.model("v", "currentTime")) == (0, 0)
    d.set("v", {"currentTime": 1e15})
    assert shown_number(d) == 299
    d.set("v", {"source": None})
    assert shown_number(d) is None


def test_a_binding_follows_the_current_time(d):
    follow = {"id": "v", "keyPath": "currentTime", "input": [0, 10], "output": [0, 100]}
    d.add(video("long.mp4"), {"id": "bar", "bind": {"position.x": follow}})
    d.advance(2.5)
    near(d.shown("bar", "position.x"), 25)
    d.set("v", {"currentTime": 7})
    near(d.shown("bar", "position.x"), 70)


def test_layers_play_one_file_each_at_its_own_time(d):
    d.add(video("long.mp4", id="under"), video("long.mp4", currentTime=3))
    d.advance(1)
    assert shown_number(d) == 120
    d.commit({"op": "remove", "id": "v"})
    assert shown_number(d) == 30


def test_a_removed_layer_plays_on_while_it_leaves(d):
    leave = {"keyPath": "opacity", "from": 1, "to": 0.99, **linear(1)}
    d.add(video("long.mp4", actions={"onOrderOut": leave}))
    d.commit({"op": "remove", "id": "v"})
    assert film(d, 3, 0.6) == [0, 18, None]


def test_a_variable_names_the_source_and_layout_takes_its_size(d):
    layer = {"id": "v", "type": "video", "source": {"var": "clip"}}
    d.add({"id": "row", "layout": "row", "variables": {"clip": "a.mp4"}, "frame": [0, 0, 0, 0], "sublayers": [layer]})
    d.set("row", {"variables.clip": "b.webm"})
    d.advance(1)
    assert (d.model("v", "bounds"), shown_number(d)) == ([0, 0, WIDTH, HEIGHT], 102)


COLORS = {
    "709": ("mp4", BT709),
    "601": ("mp4", ["-colorspace", "smpte170m"]),
    "untagged": ("mp4", []),
    "2020": ("mp4", ["-vf", "scale=out_color_matrix=bt2020", "-colorspace", "bt2020nc"]),
    "full": ("mp4", [*BT709, "-vf", "scale=out_color_matrix=bt709:out_range=full", "-color_range", "pc"]),
    "full-vp9": ("webm", ["-vf", "scale=out_range=full", "-color_range", "pc"]),
    "10-bit": ("mp4", [*BT709, "-pix_fmt", "yuv420p10le"]),
    "444": ("mp4", [*BT709, "-pix_fmt", "yuv444p"]),
    "interlaced": ("mp4", [*BT709, "-flags", "+ildct+ilme"]),
    "rgb": ("mov", ["-c:v", "png", "-pix_fmt", "rgb24"]),
}


def test_colours_are_right_on_each_renderer(renderer, assets):
    with Daemon("--assets", assets, size=SIZE) as daemon:
        daemon.add(video(None))
        for name, (extension, options) in COLORS.items():
            if not (path := assets / f"{name}.{extension}").exists():
                encode(path, [flat(ORANGE)] * 3, *options)
            daemon.set("v", {"source": path.name})
            got = daemon.picture().getpixel((160, 90))
            assert max(abs(a - b) for a, b in zip(got, ORANGE, strict=True)) <= 4, (name, got)


def test_the_colour_range_can_be_overridden_while_paused(d, assets):
    encode(assets / "white.mp4", [flat(WHITE)])
    d.add(video("white.mp4", rate=0))
    for color_range, level in [("full", 235), ("auto", 255)]:
        d.set("v", {"colorRange": color_range})
        pixels(d.picture(), {(160, 90): [level] * 3}, 2)


def test_an_alpha_channel_shows_what_is_behind(d, assets):
    encode(assets / "alpha.webm", [flat((255, 0, 0, 128))] * 2, "-pix_fmt", "yuva420p")
    d.add(video("alpha.webm", backgroundColor="blue"))
    pixels(d.picture(), {(160, 90): (128, 0, 127)}, 4)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_rotation_tag_turns_the_picture_as_ffmpeg_does(d, assets, degrees):
    quarters = flat(RED)
    for color, corner in [(GREEN, (160, 0)), (BLUE, (0, 90)), (WHITE, (160, 90))]:
        quarters.paste(flat(color), corner)
    turned = assets / f"turned-{degrees}.mp4"
    ffmpeg("-i", encode(assets / "upright.mp4", [quarters]), "-c", "copy", "-metadata:s:v", f"rotate={degrees}", turned)
    ffmpeg("-i", turned, assets / "turned.png")
    expected = Image.open(assets / "turned.png").convert("RGB")
    d.add(video(turned.name, contentsGravity="resize"))
    places = [(x, y) for x in (80, 240) for y in (45, 135)]
    pixels(d.picture(), {place: expected.resize((WIDTH, HEIGHT)).getpixel(place) for place in places}, 8)
    assert max(expected.getpixel((0, 0))[1:]) > 200, "red would still be at the top left"
    assert d.events("media")[0]["size"] == list(expected.size)


def test_odd_sizes_and_wide_pixels_keep_their_shape(d, assets):
    encode(assets / "wide.webm", [flat(ORANGE, (45, 91))], "-vf", "setsar=2")
    d.add(video("wide.webm"))
    pixels(d.picture(), {(66, 90): BLACK, (76, 2): ORANGE, (244, 178): ORANGE, (254, 90): BLACK}, 10)
    assert d.events("media")[0]["size"] == [90, 91]


def test_an_upload_plays_and_can_be_replaced_and_released(d, assets):
    d.upload("clip", (assets / "a.mp4").read_bytes())
    d.add(video("clip", loops=True))
    assert film(d, 2, 0.1) == [0, 1]
    d.upload("clip", (assets / "b.webm").read_bytes())
    d.call("asset", name="clip", data=None)
    assert film(d, 4, 0.1) == [100, 101, 102, 100]
    assert "not an image" in d.refusal("commit", ops=[{"op": "add", "layer": {"contents": "clip"}}]).message


def test_a_file_plays_on_when_deleted_and_a_new_one_is_taken_by_apply(d, assets):
    shutil.copy(assets / "a.mp4", assets / "changing")
    d.add(video("changing", loops=True))
    (assets / "changing").unlink()
    assert film(d, 3, 0.3) == [0, 3, 1]
    shutil.copy(assets / "b.webm", assets / "changing")
    d.commit({"op": "apply", "id": "v", "layer": video("changing", loops=True)})
    assert shown_number(d) == 100


def test_a_file_with_no_picture_is_refused_by_name_and_the_old_one_plays_on(d, assets):
    whole = (assets / "long.mp4").read_bytes()
    (assets / "text.mp4").write_text("hello")
    (assets / "empty.mp4").touch()
    (assets / "cut.mp4").write_bytes(whole[: len(whole) // 2])
    (assets / "unknown.mp4").write_bytes(whole.replace(b"avc1", b"zzzz"))
    ffmpeg("-f", "lavfi", "-i", "sine=d=1", assets / "song.m4a")
    d.upload("picture", flat(RED))
    d.add(video("a.mp4"))
    causes = {"empty.mp4": "empty", "song.m4a": "no video track", "unknown.mp4": "has no", "picture": "not a video"}
    for name in ["text.mp4", "cut.mp4", "../a.mp4", "absent.mp4", *causes]:
        refusal = d.refusal("commit", ops=[{"op": "set", "id": "v", "values": {"source": ["a.mp4", name]}}])
        assert refusal.reason == ("noSuchAsset" if name == "absent.mp4" else "badAsset")
        assert name in refusal.message and causes.get(name, "") in refusal.message
        assert refusal.path == "ops[0].values.source[1]"
    assert film(d, 2, 0.1) == [0, 1]


def test_a_file_that_breaks_off_gives_way_to_the_next(d, assets):
    whole = numbered(assets / "whole.mp4", range(20), "-movflags", "faststart", "-g", "1").read_bytes()
    (assets / "half.mp4").write_bytes(whole[: len(whole) * 2 // 3])
    d.add(video(["half.mp4", "b.webm"]))
    seen = []
    eventually(lambda: seen.extend(film(d, 1, 0.1)) or seen[-1] == 102)
    assert seen[:5] == [0, 1, 2, 3, 4] and seen == sorted(seen) and 19 not in seen


def test_videos_are_limited_in_number_and_in_memory(assets):
    encode(assets / "large.mp4", [flat(RED, (3840, 2160))], "-preset", "ultrafast")
    with Daemon("--assets", assets, size=SIZE, config="[limits]\nvideos = 2\nmemoryBytes = 64M") as daemon:
        unused = daemon.call("stats")["memoryBytes"]
        daemon.add(video("long.mp4", id="one"), video("long.mp4", id="two"))
        assert shown_number(daemon) == 0
        assert daemon.call("stats")["memoryBytes"] > unused + 2 * WIDTH * HEIGHT
        refusal = daemon.refusal("commit", ops=[{"op": "add", "layer": video("long.mp4")}])
        assert refusal.reason == "limitExceeded" and "videos" in refusal.message
        refusal = daemon.refusal("commit", ops=[{"op": "set", "id": "one", "values": {"source": "large.mp4"}}])
        assert refusal.reason == "limitExceeded" and "memoryBytes" in refusal.message
        daemon.commit({"op": "remove", "id": "root"})
        assert shown_number(daemon) is None
        eventually(lambda: daemon.call("stats")["memoryBytes"] < unused + WIDTH * HEIGHT)


def test_without_the_player_a_video_is_refused_with_the_name_of_its_package(assets):
    with Daemon("--assets", assets, "--player", assets / "absent") as daemon:
        refusal = daemon.refusal("commit", ops=[{"op": "add", "layer": video("a.mp4")}])
        assert refusal.reason == "notAvailable" and "package lamina-player" in refusal.message
        assert "video" not in daemon.call("info")["features"]


def test_a_video_plays_again_after_a_restart_even_if_its_file_comes_late(assets, tmp_path):
    (late := tmp_path / "late").mkdir()
    flags = ["--assets", late, "--state", tmp_path / "state"]
    shutil.copy(assets / "a.mp4", late)
    with Daemon(*flags, size=SIZE) as daemon:
        daemon.upload("clip", (assets / "b.webm").read_bytes())
        daemon.add(video(["clip", "a.mp4"], loops=True))
        dump = daemon.call("dump")
    (late / "a.mp4").unlink()
    with Daemon(*flags, size=SIZE) as daemon:
        assert daemon.call("dump") == dump
        assert film(daemon, 4, 0.1) == [100, 101, 102, 100]
        shutil.copy(assets / "a.mp4", late)
        eventually(lambda: any("is back" in record["message"] for record in daemon.log("state")))
        assert film(daemon, 4, 0.1) == [100, 101, 102, 0]


def test_a_restored_video_plays_once_the_player_is_installed(assets, tmp_path):
    with Daemon("--state", tmp_path / "state") as daemon:
        daemon.upload("clip", (assets / "b.webm").read_bytes())
        daemon.add(video("clip"))
    with Daemon("--state", tmp_path / "state", "--player", tmp_path / "player", size=SIZE) as daemon:
        assert shown_number(daemon) is None
        (tmp_path / "player").symlink_to(BIN / "lamina-player")
        eventually(lambda: shown_number(daemon) == 100)


def test_laminactl_finds_the_files_beside_a_scene(daemon, assets, tmp_path):
    shutil.copy(assets / "a.mp4", tmp_path)
    shutil.copy(assets / "b.webm", tmp_path)
    scene = write_json(tmp_path / "scene.json", {"sublayers": [video(["a.mp4", "b.webm"])]})
    laminactl(None, "check", scene)
    laminactl(None, "render", scene, "--size", SIZE, "-d", "0.8", "--fps", "10", "-o", tmp_path / "film.webp")
    frames = ImageSequence.Iterator(Image.open(tmp_path / "film.webp"))
    assert [number_in(frame.convert("RGB")) for frame in frames] == [0, 1, 2, 3, 4, 100, 101, 102]
    laminactl(daemon, "apply", scene)
    assert number_in(daemon.picture().crop((0, 0, WIDTH, HEIGHT))) == 0


def test_a_file_too_large_to_upload_is_read_where_it_lies(daemon, assets, tmp_path):
    padding = 100 << 20
    with (tmp_path / "large.mp4").open("wb") as file:
        file.write((assets / "a.mp4").read_bytes() + padding.to_bytes(4, "big") + b"free")
        file.truncate(file.tell() + padding - 8)
    scene = write_json(tmp_path / "scene.json", {"sublayers": [video("large.mp4")]})
    laminactl(None, "render", scene, "--size", SIZE, "-t", "0.3", "-o", tmp_path / "frame.png")
    assert number_in(Image.open(tmp_path / "frame.png").convert("RGB")) == 3
    assert "assets folder" in laminactl(daemon, "apply", scene, status=1)


def test_a_scene_file_of_the_daemon_has_its_video_in_the_first_frame(assets, tmp_path):
    scene = write_json(tmp_path / "scene.json", {"sublayers": [video("b.webm", rate=0)]})
    with Daemon("--assets", assets, "--scene", scene, size=SIZE, clock="real") as daemon:
        assert shown_number(daemon) == 100

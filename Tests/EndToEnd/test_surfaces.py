"""What a surface layer shows of a window, and what the window is told."""

import os
import socket
import stat
import struct
import subprocess
import time

import pytest
from harness import BLACK, BLUE, GREEN, LAMINAD, RED, WHITE, Daemon, box, eventually, pixels
from PIL import Image, ImageChops
from programs import Background, laminactl
from wayland_client import Window, fourcc, memory_file
from windows import SOCKET_NAME, WindowDaemon, flat, surface

MAXIMIZED, FULLSCREEN, ACTIVATED = 1, 2, 4


@pytest.fixture
def d():
    with WindowDaemon() as running:
        yield running


@pytest.fixture
def both(renderer):
    with WindowDaemon() as running:
        yield running


def quarters(size=(200, 100)):
    image = flat(RED, size)
    width, height = size[0] // 2, size[1] // 2
    for color, place in [(GREEN, (width, 0)), (BLUE, (0, height)), (WHITE, (width, height))]:
        image.paste(flat(color, (width, height)), place)
    return image


def assert_shows(daemon, image, within=0):
    difference = ImageChops.difference(daemon.picture().crop((0, 0, *image.size)), image)
    assert max(high for _, high in difference.getextrema()) <= within


def subsurface(client, parent, position):
    child = client.compositor.create_surface()
    role = client.bind("wl_subcompositor").get_subsurface(child, parent)
    role.set_position(*position)
    return child, role


def popup(window, anchor, size, adjustment=0):
    bottom_left, bottom_right = 6, 8
    client = window.connection
    positioner = client.shell.create_positioner()
    positioner.set_size(*size)
    positioner.set_anchor_rect(*anchor)
    positioner.set_anchor(bottom_left)
    positioner.set_gravity(bottom_right)
    positioner.set_constraint_adjustment(adjustment)
    menu = client.compositor.create_surface()
    shell = client.shell.get_xdg_surface(menu)
    role = shell.get_popup(window.shell, positioner)
    menu.commit()
    shell.ack_configure(*shell.next("configure"))
    return menu, role


def test_a_window_is_drawn_like_any_layer_and_its_last_frame_stays(both):
    both.add(
        surface(frame=[50, 50, 200, 100], cornerRadius=30, masksToBounds=True), box("over", [140, 90, 20, 20], "white")
    )
    client = both.wayland()
    Window(client).draw(quarters())
    expected = {(100, 70): RED, (200, 70): GREEN, (100, 130): BLUE, (145, 95): WHITE, (52, 52): BLACK}
    pixels(both.picture(), expected)
    client.close()
    eventually(lambda: not both.surfaces())
    pixels(both.picture(), expected)


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [("org.*.Player", True), ("*Player", True), ("o*g*v*r", True), ("org.video", False), ("org.?ideo.*", False)]
    + [("*video", False), ("org.video.Player*Player", False), ("ORG.*", False), (None, False)],
)
def test_app_ids_match_with_wildcards(d, pattern, matches):
    d.add(surface(pattern))
    Window(d.wayland(), "org.video.Player").draw(flat(RED))
    pixels(d.picture(), {(100, 50): RED if matches else BLACK})


def test_the_newest_window_wins_and_the_one_before_returns(d):
    first, second = Window(d.wayland(), "a"), Window(d.wayland(), "b")
    second.draw(flat(GREEN))
    first.draw(flat(RED))
    d.add(surface(), surface("b", [0, 100, 200, 100], id="only"))
    pixels(d.picture(), {(100, 50): RED, (100, 150): GREEN})
    first.surface.attach(None, 0, 0)
    first.surface.commit()
    first.connection.roundtrip()
    pixels(d.picture(), {(100, 50): GREEN})
    assert [(entry["appId"], entry["mapped"]) for entry in d.surfaces()] == [("b", True), ("a", False)]
    d.set("only", {"appId": "absent"})
    pixels(d.picture(), {(100, 50): GREEN, (100, 150): BLACK})


def test_a_window_is_told_the_size_of_its_largest_layer_once_for_each_change(d):
    window = Window(d.wayland())
    assert window.told_size == (0, 0)
    d.add(surface(frame=[0, 0, 120.4, 80]), surface(frame=[300, 0, 40, 30], id="thumbnail"))
    d.advance(0)
    assert window.told_size == (120, 80)
    assert Window(d.wayland()).toplevel.got("configure") == [(120, 80, struct.pack("=II", MAXIMIZED, ACTIVATED))]
    window.toplevel.events.clear()
    d.set("window", {"frame": [0, 0, 300, 200]}, animation={"duration": 0.1})
    d.call("advance", frames=8)
    assert window.told_size == (300, 200)
    assert len(window.toplevel.events) == 1
    window.toplevel.set_fullscreen(None)
    window.connection.roundtrip()
    assert FULLSCREEN in struct.unpack("=3I", window.toplevel.got("configure")[-1][2])


def test_a_window_is_told_its_scale_and_shown_pixel_for_pixel():
    with WindowDaemon(size="600x450") as d:
        d.commit({"op": "set", "id": "root", "values": {"designSize": [400, 300]}}, {"op": "add", "layer": surface()})
        d.advance(0)
        client = d.wayland()
        output = client.bind("wl_output")
        window = Window(client)
        assert client.bind("wp_fractional_scale_manager_v1").get_fractional_scale(window.surface).next(
            "preferred_scale"
        ) == (180,)
        assert (window.told_size, output.got("scale"), output.got("mode")) == (
            (200, 100),
            [(2,)],
            [(1, 600, 450, 60000)],
        )
        client.bind("wp_viewporter").get_viewport(window.surface).set_destination(200, 100)
        noise = Image.effect_noise((300, 150), 80).convert("RGB")
        window.draw(noise)
        assert window.surface.got("enter") == [(output,)]
        assert_shows(d, noise)


def test_only_the_damage_is_drawn_and_every_copy_catches_up(both):
    both.add(surface())
    both.call("subscribe", events=["frame"])
    image = flat(BLUE)
    window = Window(both.wayland())
    window.draw(image)
    both.call("advance", frames=1)
    for step in range(8):
        image.paste(flat((255, 30 * step, 0), (10, 10)), (20 * step, 11 * step))
        buffer = window.draw(image, damage=(20 * step, 11 * step, 10, 10))
        assert buffer.events == [("release",)]
        both.call("advance", frames=1)
        assert 100 <= both.events("frame")[-1]["damagePixels"] < 400
        assert_shows(both, image)


def test_alpha_is_premultiplied_and_an_opaque_region_ignores_it(both):
    both.add(box("behind", [0, 0, 200, 100], "blue"), surface())
    window = Window(client := both.wayland())
    window.draw(flat((255, 0, 0, 128)))
    pixels(both.picture(), {(100, 50): (128, 0, 127)})
    region = client.compositor.create_region()
    region.add(0, 0, 200, 100)
    window.surface.set_opaque_region(region)
    window.draw(flat((255, 0, 0, 128)))
    pixels(both.picture(), {(100, 50): (128, 0, 0)})


@pytest.mark.parametrize("name", ["NV12", "YU12"])
@pytest.mark.parametrize(
    ("height", "left", "right"), [(100, (81, 90, 240), (41, 240, 110)), (720, (63, 102, 240), (32, 240, 118))]
)
def test_yuv_is_bt601_in_standard_definition_and_bt709_above(both, name, height, left, right):
    def plane(width, rows, *channels):
        return (
            bytes(left[c] for c in channels) * (width // 2) + bytes(right[c] for c in channels) * (width // 2)
        ) * rows

    chroma = (
        plane(100, height // 2, 1, 2) if name == "NV12" else plane(100, height // 2, 1) + plane(100, height // 2, 2)
    )
    both.add(surface())
    client = both.wayland()
    Window(client).draw(client.shm_buffer(plane(200, height, 0) + chroma, (200, height), 200, fourcc(name)))
    pixels(both.picture(), {(50, 50): RED, (150, 50): BLUE}, within=3)


@pytest.mark.parametrize("transform", range(8))
def test_buffer_transforms_and_scales_are_undone(d, transform):
    def stored(image):
        doubled = image.resize((400, 200), Image.NEAREST)
        mirrored = doubled.transpose(Image.FLIP_LEFT_RIGHT) if transform >= 4 else doubled
        return mirrored.rotate(90 * (transform % 4), expand=True)

    d.add(surface())
    window = Window(client := d.wayland())
    window.surface.set_buffer_transform(transform)
    window.surface.set_buffer_scale(2)
    window.draw(stored(image := quarters()))
    assert_shows(d, image)
    assert d.surfaces()[0]["size"] == [200, 100]
    image.paste(flat(WHITE, (20, 10)), (10, 20))
    window.surface.attach(client.buffer(stored(image)), 0, 0)
    window.surface.damage(10, 20, 20, 10)
    window.surface.commit()
    client.roundtrip()
    assert_shows(d, image)


def test_a_viewport_crops_and_the_window_geometry_cuts_off_shadows(d):
    d.add(surface(frame=[100, 100, 100, 50]))
    window = Window(client := d.wayland())
    viewport = client.bind("wp_viewporter").get_viewport(window.surface)
    viewport.set_source(50, 0, 100, 50)
    viewport.set_destination(200, 100)
    window.shell.set_window_geometry(80, 20, 100, 50)
    window.draw(quarters())
    pixels(d.picture(), {(110, 125): RED, (130, 125): GREEN, (95, 125): BLACK, (205, 125): BLACK, (150, 155): BLACK})


def test_subsurfaces_wait_for_their_parent_unless_desynchronised(d):
    d.add(surface())
    window = Window(client := d.wayland())
    window.draw(flat(RED))
    lower, lower_role = subsurface(client, window.surface, (10, 10))
    upper, upper_role = subsurface(client, window.surface, (30, 10))
    client.draw(lower, flat(GREEN, (40, 40)))
    client.draw(upper, flat(BLUE, (40, 40)))
    pixels(d.picture(), {(20, 20): RED, (40, 20): RED})
    window.draw(flat(RED))
    pixels(d.picture(), {(20, 20): GREEN, (40, 20): BLUE})

    lower_role.set_desync()
    lower_role.place_above(upper)
    client.draw(lower, flat(WHITE, (40, 40)))
    client.draw(upper, flat(GREEN, (40, 40)))
    pixels(d.picture(), {(20, 20): WHITE, (40, 20): BLUE})
    window.draw(flat(RED))
    pixels(d.picture(), {(40, 20): WHITE, (60, 20): GREEN})
    upper_role.destroy()
    client.roundtrip()
    pixels(d.picture(), {(60, 20): RED})


SLIDE, FLIP, RESIZE = 1 | 2, 4 | 8, 16 | 32


@pytest.mark.parametrize(
    ("adjustment", "frame"),
    [(0, (170, 80, 60, 40)), (SLIDE, (140, 60, 60, 40)), (FLIP, (120, 30, 60, 40)), (RESIZE, (170, 80, 30, 20))],
)
def test_a_popup_is_kept_inside_its_window(d, adjustment, frame):
    d.add(surface())
    window = Window(client := d.wayland())
    window.draw(flat(RED))
    menu, role = popup(window, (170, 70, 10, 10), (60, 40), adjustment)
    assert role.got("configure") == [frame]
    client.draw(menu, flat(GREEN, frame[2:]))
    x, y = frame[:2]
    pixels(d.picture(), {(x, y): GREEN, (x - 1, y): RED, (x, y - 1): RED, (205, 90): BLACK})
    role.destroy()
    client.roundtrip()
    pixels(d.picture(), {(x, y): RED})


def test_a_dialog_is_centred_on_its_parent_and_made_to_fit(d):
    d.add(surface("main"))
    window = Window(client := d.wayland(), "main")
    window.draw(flat(RED))
    dialog = Window(client, "another", parent=window)
    assert dialog.told_size == (0, 0)
    dialog.draw(flat(GREEN, (100, 40)))
    pixels(d.picture(), {(50, 30): GREEN, (149, 69): GREEN, (49, 30): RED, (149, 70): RED})
    assert [entry["appId"] for entry in d.surfaces()] == ["main"]
    dialog.draw(flat(GREEN, (100, 500)))
    assert dialog.told_size == (100, 100)
    dialog.toplevel.destroy()
    client.roundtrip()
    pixels(d.picture(), {(100, 50): RED})


@pytest.mark.parametrize(
    ("layer", "hide", "show"),
    [
        ("window", {"hidden": True}, {"hidden": False}),
        ("window", {"position": [-500, 0]}, {"position": [100, 50]}),
        ("window", {"appId": "other"}, {"appId": "*"}),
        ("cover", {"opacity": 1}, {"opacity": 0.5}),
    ],
)
def test_frame_callbacks_come_with_frames_and_not_while_the_window_cannot_be_seen(d, layer, hide, show):
    def is_called(callback):
        d.call("advance", frames=2)
        window.connection.roundtrip()
        return bool(callback.events)

    d.add(surface(), box("cover", [0, 0, 400, 300], opacity=0.5))
    window = Window(d.wayland())
    callback = window.surface.frame()
    window.draw(flat(RED))
    assert not callback.events
    assert is_called(callback)
    d.set(layer, hide)
    d.advance(1)
    callback = window.surface.frame()
    window.draw(flat(GREEN))
    assert not is_called(callback)
    d.set(layer, show)
    d.advance(1)
    assert is_called(callback)


def test_presentation_times_follow_the_refresh_and_a_replaced_frame_is_discarded():
    with WindowDaemon("--refresh", "20", clock="real") as d:
        d.add(surface(), wait="presented")
        window = Window(client := d.wayland())
        presentation, output = client.bind("wp_presentation"), client.bind("wl_output")
        assert presentation.next("clock_id") == (time.CLOCK_MONOTONIC,)
        buffer, times = client.buffer(flat(RED)), []
        start = time.monotonic()
        for _ in range(8):
            replaced = presentation.feedback(window.surface)
            window.surface.attach(buffer, 0, 0)
            window.surface.commit()
            feedback, callback = presentation.feedback(window.surface), window.surface.frame()
            window.draw(buffer)
            _, seconds, nanoseconds, period, *_ = feedback.next("presented")
            callback.next("done")
            assert (period, feedback.events, replaced.events) == (
                50_000_000,
                [("sync_output", output)],
                [("discarded",)],
            )
            times.append(seconds + nanoseconds / 1e9)
        assert start < times[0] and times == sorted(times) and times[-1] <= time.monotonic()
        assert times[-1] - times[0] > 5 * 0.05


def test_a_dma_buf_is_shown_uncopied_and_released_when_it_is_replaced(both):
    both.add(surface())
    window = Window(client := both.wayland())
    dmabuf = client.bind("zwp_linux_dmabuf_v1", 3)
    assert (fourcc("NV12"), 0, 0) in client.until(lambda: dmabuf.got("modifier"))
    upside_down = 1
    with memory_file(bytes(64) + quarters().tobytes("raw", "BGRX"), is_sealed=True) as file:
        first = client.dma_params(file.fileno(), [(64, 800)]).create_immed(200, 100, fourcc("XR24"), upside_down)
    window.draw(first)
    assert_shows(both, quarters().transpose(Image.FLIP_TOP_BOTTOM))
    client.roundtrip()
    assert not first.events
    with memory_file(bytes([41] * 20000 + [240, 110] * 5000), is_sealed=True) as file:
        params = client.dma_params(file.fileno(), [(0, 200), (20000, 200)])
    params.create(200, 100, fourcc("NV12"), 0)
    window.draw(*params.next("created"))
    pixels(both.picture(), {(100, 50): BLUE}, within=3)
    first.next("release")


def test_toolkits_are_told_to_draw_no_decorations(d):
    window = Window(client := d.wayland())
    client_side, server_side = 1, 2
    decoration = client.bind("zxdg_decoration_manager_v1").get_toplevel_decoration(window.toplevel)
    decoration.set_mode(client_side)
    client.roundtrip()
    assert set(decoration.got("configure")) == {(server_side,)}


def test_windows_are_listed_and_announced(d):
    def announced():
        event = eventually(lambda: d.call("info") and d.events("surface"))[-1]
        return {key: value for key, value in event.items() if key != "time"}

    d.call("subscribe", events=["surface"])
    window = Window(client := d.wayland(), "mpv")
    window.toplevel.set_title("Trailer \x1b[2J\udcff")
    window.draw(flat(RED))
    entry = {"appId": "mpv", "title": "Trailer \x1b[2J\ufffd", "size": [200, 100], "mapped": True}
    assert (announced(), d.surfaces()) == (entry, [entry])
    assert "wayland" in d.call("info")["features"]
    table = laminactl(d, "windows")
    assert "mpv" in table and "200x100" in table and "Trailer" in table and "\x1b" not in table
    window.toplevel.set_title("é" * 1000)
    client.roundtrip()
    assert announced()["title"] == "é" * 127
    client.close()
    assert (announced()["mapped"], d.surfaces()) == (False, [])


def test_a_layer_keeps_its_window_over_apply_and_finds_one_after_a_restart(tmp_path):
    with WindowDaemon("--state", tmp_path) as d:
        d.add(surface("kiosk*"))
        Window(client := d.wayland(), "kiosk").draw(flat(RED))
        pixels(d.picture(), {(100, 50): RED})
        client.close()
        dump = d.call("dump")["layer"]
        d.commit({"op": "apply", "layer": dump})
        pixels(d.picture(), {(100, 50): RED})
    with WindowDaemon("--state", tmp_path) as d:
        assert d.call("dump")["layer"] == dump
        window = Window(d.wayland(), "kiosk-2")
        assert window.told_size == (200, 100)
        window.draw(flat(GREEN))
        pixels(d.picture(), {(100, 50): GREEN})


def test_the_socket_gets_the_group_and_the_mode_of_the_one_from_systemd(tmp_path):
    group = 4242 if os.geteuid() == 0 else max([os.getegid(), *os.getgroups()])
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(tmp_path / "socket"))
        listener.listen()
        os.chown(tmp_path / "socket", -1, group)
        os.chmod(tmp_path / "socket", 0o664)
        launcher = f'LISTEN_FDS=1 LISTEN_PID=$$ exec "$0" --backend headless --wayland "$1" 3<&{listener.fileno()}'
        with Background(None, "bash", "-c", launcher, LAMINAD, tmp_path / "w", pass_fds=[listener.fileno()]) as daemon:
            daemon.wait_for("the socket from systemd")
            status = (tmp_path / "w").stat()
    assert (stat.S_IMODE(status.st_mode), status.st_gid) == (0o664, group)


def test_a_socket_that_cannot_be_made_is_explained_and_one_that_was_goes_with_the_daemon(d, tmp_path):
    command = [LAMINAD, "--backend", "headless", "--socket", tmp_path / "socket", "--wayland"]
    for place, complaint in [(d.home / SOCKET_NAME, "choose another --wayland"), ("name", "$XDG_RUNTIME_DIR")]:
        result = subprocess.run([*command, place], env={}, capture_output=True, text=True, check=False)
        assert result.returncode == 1 and complaint in result.stderr
    with Daemon(config=f"[daemon]\nwayland = {tmp_path}/w") as other:
        other.call("info")
        assert (tmp_path / "w").is_socket()
    assert not list(tmp_path.iterdir())


def test_without_the_flag_there_is_no_thread_and_a_layer_says_why_it_is_empty(daemon):
    daemon.add(surface())
    info = daemon.call("info")
    assert info["surfaces"] == [] and "wayland" not in info["features"]
    assert not any("wayland" in thread for thread in daemon.wakeups())
    assert "--wayland" in eventually(lambda: daemon.log("wayland"))[0]["message"]

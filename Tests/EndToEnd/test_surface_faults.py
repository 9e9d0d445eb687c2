"""A Wayland client that misbehaves harms only itself."""

import os
import random
import threading
from contextlib import suppress

import pytest
from harness import BLUE, GREEN, RED, eventually, pixels
from test_surfaces import popup, subsurface
from wayland_client import XRGB, Connection, ProtocolError, Proxy, Window, fourcc, interfaces, memory_file
from windows import SOCKET_NAME, WindowDaemon, flat, surface

NO_MEMORY = ("wl_display", 2)
MEBIBYTE = 1 << 20


class Bench(WindowDaemon):
    """It has a good program in its lower layer."""

    def __init__(self, **options):
        super().__init__(config="[limits]\nmemoryBytes = 96M", **options)
        self.add(surface("test"), surface("good", [0, 100, 200, 100], id="good"))
        self.good = Window(self.wayland(), "good")
        self.check_good_program()

    def check_good_program(self):
        for color in (BLUE, GREEN):
            self.good.draw(flat(color))
            pixels(self.picture(), {(100, 150): color})

    def held(self):
        return self.call("stats")["memoryBytes"], len(os.listdir(f"/proc/{self.process.pid}/fd"))


@pytest.fixture(scope="module")
def d():
    with Bench() as running:
        yield running


def pool_of(client, size, claimed=None):
    with memory_file(bytes(size)) as file:
        return client.shm.create_pool(file.fileno(), claimed or size)


def dma_buffer(client, planes, size=(10, 10), name="XR24", modifier=0, is_sealed=True):
    with memory_file(bytes(400), is_sealed) as file:
        client.dma_params(file.fileno(), planes, modifier).create_immed(*size, fourcc(name), 0)


def pipe_as_pool(client, _):
    ends = os.pipe()
    client.all_descriptors += ends
    client.shm.create_pool(ends[0], 4096)


def short_file(client, window):
    window.surface.attach(pool_of(client, 100, claimed=80_000).create_buffer(0, 200, 100, 800, XRGB), 0, 0)
    window.surface.commit()


def crop_outside(client, window):
    client.bind("wp_viewporter").get_viewport(window.surface).set_source(150, 0, 100, 50)
    window.surface.commit()


def subsurface_cycle(client, _):
    top = client.compositor.create_surface()
    client.bind("wl_subcompositor").get_subsurface(top, subsurface(client, top, (0, 0))[0])


def dialog_cycle(client, window):
    dialog = Window(client, parent=window)
    dialog.draw(flat(RED))
    window.toplevel.set_parent(dialog.toplevel)


def huge_buffer(client, window):
    with memory_file(b"") as file:
        file.truncate(64 * MEBIBYTE)
        pool = client.shm.create_pool(file.fileno(), 64 * MEBIBYTE)
    window.surface.attach(pool.create_buffer(0, 4096, 4096, 16384, XRGB), 0, 0)
    window.surface.commit()


def endless_region(client, _):
    region = client.compositor.create_region()
    for x in range(5000):
        region.add(x, 0, 1, 1)


def repeatedly(count, request):
    return lambda client, _: [request(client) for _ in range(count)]


PARAMS = "zwp_linux_buffer_params_v1"
FAULTS = {
    "buffer beyond its pool": (
        lambda c, _: pool_of(c, 400).create_buffer(4, 10, 10, 40, XRGB),
        ("wl_shm_pool", 1),
        "fit",
    ),
    "short stride": (
        lambda c, _: pool_of(c, 400).create_buffer(0, 10, 10, 10, XRGB),
        ("wl_shm_pool", 1),
        "stride of 10",
    ),
    "no chroma": (
        lambda c, _: pool_of(c, 400).create_buffer(0, 20, 20, 20, fourcc("NV12")),
        ("wl_shm_pool", 1),
        "nv12",
    ),
    "overflow": (lambda c, _: pool_of(c, 400).create_buffer(0, *[2**31 - 1] * 3, XRGB), ("wl_shm_pool", 1), "16384"),
    "unknown format": (lambda c, _: pool_of(c, 400).create_buffer(0, 1, 1, 4, 77), ("wl_shm_pool", 0), "format"),
    "smaller pool": (lambda c, _: pool_of(c, 400).resize(100), ("wl_shm_pool", 2), "shrink"),
    "pipe as pool": (pipe_as_pool, ("wl_shm", 2), "memfd"),
    "short file": (short_file, ("wl_buffer", 2), "too short"),
    "false dma-buf": (lambda c, _: dma_buffer(c, [(0, 40)], is_sealed=False), (PARAMS, 7), "not a dma-buf"),
    "short dma-buf": (lambda c, _: dma_buffer(c, [(0, 40)], size=(10, 11)), (PARAMS, 7), "do not fit"),
    "plane outside": (lambda c, _: dma_buffer(c, [(2**32 - 1, 2**32 - 1)]), (PARAMS, 6), "outside"),
    "missing plane": (lambda c, _: dma_buffer(c, [(0, 10)], name="NV12"), (PARAMS, 3), "2 planes"),
    "unknown modifier": (lambda c, _: dma_buffer(c, [(0, 40)], modifier=77), (PARAMS, 7), "modifier"),
    "no scale": (lambda _, w: w.surface.set_buffer_scale(0), ("wl_surface", 0), "scale"),
    "crop outside": (crop_outside, ("wp_viewport", 2), "outside"),
    "subsurface cycle": (subsurface_cycle, ("wl_subcompositor", 0), "ancestor"),
    "dialog cycle": (dialog_cycle, ("xdg_toplevel", 1), "ancestor"),
    "second role": (lambda c, w: c.shell.get_xdg_surface(w.surface), ("xdg_wm_base", 0), "role"),
    "huge buffer": (huge_buffer, NO_MEMORY, "memoryBytes"),
    "endless region": (endless_region, NO_MEMORY, "rectangles"),
    "many surfaces": (repeatedly(300, lambda c: c.compositor.create_surface()), NO_MEMORY, "surfaces"),
    "many pools": (repeatedly(600, lambda c: pool_of(c, 4)), NO_MEMORY, "descriptor"),
    "many objects": (repeatedly(66_000, lambda c: c.shell.create_positioner()), NO_MEMORY, "65536 objects"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_and_ends_only_that_client(d, fault):
    commit_fault, error_code, words = FAULTS[fault]
    window = Window(client := d.wayland())
    window.draw(flat(RED))
    pixels(d.picture(), {(100, 50): RED})
    with pytest.raises(ProtocolError) as caught:
        commit_fault(client, window)
        raise client.error()
    assert (caught.value.interface, caught.value.code) == error_code and words in caught.value.message
    eventually(lambda: any(caught.value.message[:100] in record["message"] for record in d.log("wayland")))
    eventually(lambda: len(d.surfaces()) == 1)
    pixels(d.picture(), {(100, 50): RED})
    d.check_good_program()


def test_a_pool_that_shrinks_after_its_commit_changes_nothing(d):
    window = Window(client := d.wayland())
    with memory_file(flat(RED).tobytes("raw", "BGRX")) as file:
        buffer = client.shm.create_pool(file.fileno(), 80_000).create_buffer(0, 200, 100, 800, XRGB)
        window.draw(buffer)
        file.truncate(0)
    pixels(d.picture(), {(100, 50): RED, (199, 99): RED})
    with pytest.raises(ProtocolError, match="too short"):
        window.draw(buffer)
        client.roundtrip()
    pixels(d.picture(), {(100, 50): RED, (199, 99): RED})


def test_a_client_that_asks_and_never_reads_is_dropped(d):
    client = d.wayland()
    with pytest.raises(ConnectionError):
        for _ in range(60):
            for _ in range(1000):
                client.display.sync()
            client.flush()
    d.check_good_program()


def test_a_hung_program_outlasts_any_number_of_resizes_and_then_gets_the_last(d):
    window = Window(d.wayland())
    window.draw(flat(RED))
    for width in [*range(201, 600), 200]:
        d.set("window", {"frame": [0, 0, width, 100]}, animation=False)
        d.call("info")
    eventually(lambda: window.told_size == (200, 100))


def test_a_flood_of_large_commits_leaves_room_for_others():
    def flood():
        while not is_over.is_set():
            client.socket.sendall(commits)
            with suppress(BlockingIOError):
                os.read(client.socket.fileno(), MEBIBYTE)

    with Bench(clock="real") as d:
        window = Window(client := d.wayland())
        buffer = window.draw(flat(RED, (1920, 1080)))
        for number in range(100):
            window.surface.attach(buffer, 0, 0)
            window.surface.damage(0, 0, 1920, 1080)
            window.surface.commit()
            window.toplevel.set_title(str(number))
        commits, is_over = bytes(client.outgoing), threading.Event()
        (flooder := threading.Thread(target=flood)).start()
        try:
            for _ in range(10):
                callback = d.good.surface.frame()
                d.check_good_program()
                callback.next("done")
            assert flooder.is_alive() and len(d.surfaces()) == 2
        finally:
            is_over.set()
            flooder.join()


@pytest.mark.unsanitized
def test_buffers_are_counted_and_all_is_given_back():
    with Bench() as d:
        memory, descriptors = d.held()
        for _ in range(20):
            with d.wayland() as client:
                client.bind("wl_seat").get_touch()
                pool_of(client, 4)
                Window(client).draw(flat(RED, (1024, 512)))
                d.picture()
                assert d.held()[0] > memory + 2 * MEBIBYTE
        eventually(lambda: d.held()[1] == descriptors)
        assert memory + 2 * MEBIBYTE <= d.held()[0] < memory + 3 * MEBIBYTE
        d.commit({"op": "remove", "id": "window"})
        eventually(lambda: d.picture() and d.held()[0] < memory + MEBIBYTE / 8)


def test_clients_beyond_the_limit_are_turned_away():
    with WindowDaemon(config="[limits]\nclients = 2") as d:
        first, _ = d.wayland(), d.wayland()
        with pytest.raises(ConnectionError):
            d.wayland()
        assert "the limit clients of 2" in eventually(lambda: d.log("wayland"))[0]["message"]
        first.roundtrip()


def send_random_request(client, alive, choices):
    """Mostly one with likely arguments, so that a client lives long enough to reach odd states."""
    target = choices.choice(alive)
    requests = interfaces()[target.interface].findall("request")
    if not requests:
        return
    request, values = choices.choice(requests), []
    for argument in request.findall("arg"):
        match argument.attrib["type"]:
            case "object":
                fitting = [proxy for proxy in alive if proxy.interface == argument.attrib["interface"]]
                values.append(choices.choice(fitting + [None] * ("allow-null" in argument.attrib) or [None]))
            case "string":
                values.append(choices.choice(["test", "", "é" * 300]))
            case "fd":
                values.append(client.all_descriptors[0])
            case "uint":
                values.append(choices.choice([0, 1, 1, 2, 3, 63, 2**32 - 1]))
            case "int" | "fixed" as kind:
                extreme = 2**31 - 1 if kind == "int" else 2**23 - 1
                values.append(choices.choice([0, 1, 1, 2, 4, 7, 40, 100] * 3 + [-1, extreme, -extreme]))
    if made := client.request(target, request.attrib["name"], *values):
        alive.append(made)
    if request.attrib.get("type") == "destructor":
        alive.remove(target)


def test_random_requests_crash_nothing(d):
    survivors = 0
    for seed in range(int(os.environ.get("LAMINA_WAYLAND_SEEDS", "150"))):
        choices = random.Random(seed)
        with Connection(d.home / SOCKET_NAME) as client, memory_file(bytes(1 << 16), is_sealed=True) as file:
            client.all_descriptors.append(os.dup(file.fileno()))
            for name in sorted(client.globals.keys() & interfaces().keys()):
                client.bind(name)
            window = Window(client)
            child, _ = subsurface(client, window.surface, (5, 5))
            client.draw(child, flat(GREEN, (40, 40)))
            window.draw(flat(RED))
            client.draw(popup(window, (0, 0, 5, 5), (20, 20))[0], flat(BLUE, (20, 20)))
            Window(client, parent=window).draw(flat(GREEN, (30, 30)))
            unusable = ("wl_display", "wl_registry", "wl_shm_pool")
            alive: list[Proxy] = [proxy for proxy in client.objects.values() if proxy.interface not in unusable]
            alive += [proxy for proxy in alive if proxy.interface == "wl_surface"]
            with suppress(ProtocolError, ConnectionError):
                for step in range(60):
                    send_random_request(client, alive, choices)
                    client.roundtrip()
                    survivors += step == 10
                    if step % 5 == 0:
                        d.tap(choices.randrange(60), choices.randrange(60), **choices.choice([{}, {"button": "left"}]))
                        d.call("advance", frames=1)
    assert survivors > 10
    d.check_good_program()

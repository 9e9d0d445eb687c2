"""One client's work does not hold up another's. The tests compare the order of events, not their times."""

import io
import random
import select

import pytest
from harness import encoded
from PIL import Image

COUNT = 60


def slow_to_decode():
    """A small file that takes long to check."""
    Image.new("RGB", (1500, 1500), "teal").save(file := io.BytesIO(), "JPEG", progressive=True)
    return encoded(file.getvalue())


def replies_so_far(client):
    count = 0
    while select.select([client.socket], [], [], 0)[0]:
        count += client.socket.recv(1 << 16).count(b"\n")
    return count


def change_label(client):
    client.set("label", {"string": str(random.random())})


def upload_icon(client):
    client.upload("icon", Image.new("RGB", (8, 8), "red"))


@pytest.mark.parametrize("request_of_another", [change_label, upload_icon])
def test_a_queue_of_uploads_is_overtaken_by_another_client(live, request_of_another):
    live.add({"id": "label", "type": "text", "string": "0", "position": [50, 50]}, wait="presented")
    uploader, data = live.connect(), slow_to_decode()
    for index in range(COUNT):
        uploader.send("asset", name=f"p{index}", data=data)
    select.select([uploader.socket], [], [])
    request_of_another(live)
    assert replies_so_far(uploader) < COUNT / 2


def test_the_fonts_of_another_client_are_not_waited_for(live):
    uploader, data = live.connect(), slow_to_decode()
    for _ in range(COUNT):
        uploader.send("asset", name="queue", data=data + "A" * 4 * random.randrange(1, 1000))
    uploader.send("asset", name="queue", data=encoded(b"OTTO" + bytes(100)))
    select.select([uploader.socket], [], [])
    live.add({"type": "text", "string": "now"})
    assert replies_so_far(uploader) < COUNT / 2

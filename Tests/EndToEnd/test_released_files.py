"""Opens the files that earlier releases wrote, and compares the result with what those releases made of them."""

import json

import numpy
import pytest
from harness import differences, near
from PIL import Image
from released_files import FIXTURES, copy_of, observe, observe_configuration, observe_scene_files, with_state

# The versions are listed, so that a folder that goes missing fails the tests.
RELEASES = ["1.0.0", "1.1.0"]
# Another version of Mesa or cairo may round the edges differently. The smallest layer has over 100 pixels.
MOST_WRONG_PIXELS, MOST_LEVELS = 30, 24


@pytest.fixture(params=RELEASES)
def release(request):
    with copy_of(FIXTURES / request.param) as folder:
        yield folder


def expected(release, part):
    return json.loads((release / "expected.json").read_text())[part]


def assert_restored(daemon, release):
    got, want = observe(daemon), expected(release, "state")
    assert got["scenes"] == want["scenes"]
    assert differences(got["dumps"], want["dumps"]) == []
    for value, wanted in zip(got["shown"], want["shown"], strict=True):
        near(value, wanted, within=0.01)
    pictures = [
        numpy.asarray(picture, dtype=int) for picture in (daemon.picture(), Image.open(release / "expected.png"))
    ]
    assert (abs(pictures[0] - pictures[1]).max(axis=2) > MOST_LEVELS).sum() <= MOST_WRONG_PIXELS


def test_saved_state_is_restored_whole(release):
    with with_state(release) as daemon:
        assert_restored(daemon, release)
        daemon.add({"contents": "unused"})
        assert daemon.log("state") == daemon.log("font") == []
    assert not list(release.glob("state/*.damaged"))


def test_saved_state_is_still_whole_after_this_daemon_has_saved_it(release):
    before = (release / "state/state.json").read_bytes()
    with with_state(release) as daemon:
        for scene in daemon.call("info")["scenes"]:
            daemon.set("root", {"opacity": 0.5}, scene=scene, animation=False)
            daemon.set("root", {"opacity": None}, scene=scene, animation=False)
        daemon.add({}, scene="new")
    assert (release / "state/state.json").read_bytes() != before
    with with_state(release) as daemon:
        daemon.commit({"op": "remove", "id": "root"}, scene="new")
        assert_restored(daemon, release)


def test_dumped_scene_files_mean_what_they_meant(release):
    assert differences(observe_scene_files(release), expected(release, "sceneFiles")) == []


def test_a_configuration_means_what_it_meant(release):
    got, want = observe_configuration(release), expected(release, "configuration")
    got["limits"] = {name: got["limits"][name] for name in want["limits"]}
    assert differences(got, want) == []

import subprocess

import pytest
from harness import BLACK, PATIENCE, pixels
from programs import EXAMPLES, environment

TEAL = (0, 128, 128)


@pytest.fixture(scope="module")
def level(tmp_path_factory):
    program = tmp_path_factory.mktemp("c") / "level"
    warnings = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wformat=2", "-Werror"]
    subprocess.run(["cc", "-std=c11", "-O2", *warnings, "-o", program, EXAMPLES / "level.c"], check=True)

    def run(daemon, numbers):
        options = {"env": environment(daemon), "capture_output": True, "text": True, "timeout": PATIENCE}
        return subprocess.run([program], input=numbers, **options)

    return run


def test_the_bar_shows_the_last_number(level, daemon):
    assert level(daemon, "80\r\n25\r\n").returncode == 0
    daemon.advance(1)
    pixels(daemon.picture(), {(118, 60): TEAL, (122, 60): BLACK})


@pytest.mark.parametrize(("numbers", "complaint"), [("-5", "ops[0].values.width"), ("12,5", "not a number")])
def test_bad_input_is_explained(level, daemon, numbers, complaint):
    done = level(daemon, numbers)
    assert done.returncode == 1 and complaint in done.stderr


def test_a_missing_daemon_is_explained(level):
    done = level(None, "")
    assert (done.returncode, done.stderr) == (1, "/nonexistent/lamina.sock: No such file or directory\n")

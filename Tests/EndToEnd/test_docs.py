"""Runs the snippets of the manual, as CONTRIBUTING.md describes, and holds the manual to the programs."""

import contextlib
import json
import re
import subprocess
import sys

import jsonschema
import pytest
from harness import LAMINACTL, LAMINAD, PATIENCE, ROOT, Daemon, Refusal
from programs import EXAMPLES, Background, laminactl

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
PRODUCT_SCENES = [EXAMPLES / "menu-board/board.json", EXAMPLES / "transit-sign/sign.json"]
SCENES = sorted([*ROOT.glob("config/scenes/*.json"), *EXAMPLES.glob("*.json"), *PRODUCT_SCENES])
SCHEMA = ROOT / "config/scene.schema.json"
BLOCK = re.compile(r"^(?:<!-- ([a-z ]+?)(?:: ([^\n]*?))? -->\n+)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
STRING = r'("(?:\\.|[^"\\])*")'


def json_values(text):
    """The values in a text that may have comments and trailing commas."""
    text = re.sub(STRING + r"|//[^\n]*|/\*.*?\*/", r"\1", text, flags=re.DOTALL)
    text = re.sub(STRING + r"|,(?=\s*[]}])", r"\1", text)
    while text := text.strip():
        value, end = json.JSONDecoder().raw_decode(text)
        text = text[end:]
        yield value


class Page(contextlib.ExitStack):
    """The folder and the daemon that one page's snippets share."""

    def __init__(self, daemon, folder):
        super().__init__()
        self.daemon, self.folder = daemon, folder
        for name in ("config", "docs"):
            (folder / name).symlink_to(ROOT / name)

    def complaint(self, language, text):
        """Runs a snippet, and returns what went wrong, if anything did."""
        if language == "sh":
            return self.run("bash", "-e", "-o", "pipefail", "-c", text)
        if language == "python":
            return self.run(sys.executable, "-c", text)
        if language == "ini":
            (self.folder / "snippet.conf").write_text(text)
            return self.run(LAMINAD, "--check", "--config", "snippet.conf")
        assert language == "json", f"{language!r} cannot be run; mark the block, or call it text"
        return next(filter(None, map(self.send, json_values(text))), None)

    def run(self, *command):
        # What a snippet leaves in the background runs until the end of the page.
        program = self.enter_context(Background(self.daemon, *command, cwd=self.folder))
        return program.process.wait(PATIENCE) and (program.output or "it failed silently")

    def send(self, value):
        if "result" in value or "error" in value or ("jsonrpc" in value and "id" not in value):
            return None
        if "method" not in value and "op" not in value:
            (self.folder / "snippet.json").write_text(json.dumps(value))
            return self.run(LAMINACTL, "apply", "snippet.json")
        try:
            self.daemon.commit(value) if "op" in value else self.daemon.call(value["method"], **value.get("params", {}))
        except Refusal as refusal:
            return str(refusal)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_snippets_run(path, tmp_path):
    manual = path.read_text()
    with Daemon(size="1280x720", clock="real") as daemon, Page(daemon, tmp_path) as page:
        for block in BLOCK.finditer(manual):
            mark, detail, language, text = block.groups()
            place = f"{path.name}:{manual.count(chr(10), 0, block.start()) + 1}"
            if mark == "from":
                assert " ".join(text.split()) in " ".join((ROOT / detail).read_text().split()), place
            elif mark == "file":
                (tmp_path / detail).write_text(text)
            elif mark != "not run" and language != "text":
                complaint = page.complaint(language, text)
                assert bool(complaint) == (mark == "fails"), f"{place}: {complaint or 'it should have failed'}"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", BLOCK.sub("", path.read_text())):
        file = path.parent / target if target else path
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in PAGES[0].read_text()] == []


def man_page(name):
    command = ["man", "--warnings", "--no-hyphenation", "--local-file", ROOT / "docs/man" / name]
    done = subprocess.run(command, env={"PATH": "/usr/bin", "LC_ALL": "C"}, capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return done.stdout


def words(text):
    return set(re.findall(r"[\w-]+", text))


def test_every_command_and_option_of_laminactl_is_documented():
    commands = re.findall(r"^  ([a-z]+) ", laminactl(None, "--help"), re.MULTILINE)
    options = {option for name in commands for option in laminactl(None, "complete", "--", name, "--").split()}
    assert {"apply", "view"} <= set(commands) and "--watch" in options
    for page in (man_page("laminactl.1"), (ROOT / "docs/laminactl.md").read_text()):
        assert {*commands, *options} - words(page) == set()


def test_every_flag_and_limit_of_laminad_is_in_the_man_pages(daemon):
    flags = set(re.findall(r"^  (--[\w-]+)", subprocess.check_output([LAMINAD, "--help"], text=True), re.MULTILINE))
    assert "--backend" in flags and flags - words(man_page("laminad.8")) == set()
    assert set(daemon.call("info")["limits"]) - words(man_page("lamina.conf.5")) == set()


def test_the_shipped_schema_is_current(daemon):
    assert json.loads(SCHEMA.read_text()) == daemon.call("schema"), f"run: laminactl schema > {SCHEMA}"


@pytest.mark.parametrize("path", SCENES, ids=lambda path: path.name)
def test_shipped_scenes_satisfy_the_daemon_and_the_schema(path):
    laminactl(None, "check", path)
    jsonschema.validate(*json_values(path.read_text()), json.loads(SCHEMA.read_text()))


def test_the_swift_client_names_every_property(daemon):
    types = daemon.call("schema")["properties"]["type"]["enum"]
    daemon.add(*({"id": name, "type": name} for name in types))
    known = {name for layer in ["root", *types] for name in daemon.call("get", id=layer)["model"]}
    source = (ROOT / "Sources/LaminaClient/Model/Properties.swift").read_text()
    assert set(re.findall(r"var (\w+): .* Property\(\) }", source)) == known | {"angularVelocity"}

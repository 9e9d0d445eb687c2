"""Finds the snippets of the page on clients that need an installed package."""

import re

from harness import ROOT


def snippets_for_package(language: str) -> list[str]:
    mark = "<!-- not run: the tests of the installed package run it -->"
    manual = (ROOT / "docs/clients.md").read_text()
    found: list[str] = re.findall(rf"^{mark}\n```{language}\n(.*?)^```$", manual, re.MULTILINE | re.DOTALL)
    assert found, f"the page has no such snippet in {language}"
    return found

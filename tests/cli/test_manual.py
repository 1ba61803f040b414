"""The manual's examples are real, and its links lead somewhere.

A `console` block is run: each line after "$ " in bash, in a folder that has the checkout's tests/
and examples/. What it prints must be the lines below it, where "..." stands for any lines.
"""

import os
import re
import subprocess

import pytest
from support.manual import PAGES, matches, steps_of
from support.program import ROOT


def examples_of(page):
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S):
        yield from steps_of(block, "$ ")


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples_of(p))], ids=lambda p: p.name)
def test_examples_print_what_the_page_shows(trc, page, tmp_path):
    for name in ("tests", "examples"):
        (tmp_path / name).symlink_to(ROOT / name)
    environment = {"PATH": f"{trc.program.parent}:{os.environ['PATH']}", "LC_ALL": "C.UTF-8"}
    for command, shown in examples_of(page):
        printed = subprocess.run(
            ["bash", "-c", command],
            cwd=tmp_path,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=60,
        ).stdout.decode()
        assert matches(shown, printed), f"$ {command}\n{printed}"


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_links_lead_to_a_file_and_its_heading(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []

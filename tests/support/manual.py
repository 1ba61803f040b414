"""Reading the manual's examples."""

import re

from support.program import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def steps_of(block, prompt):
    """Each command of a block, with the lines that are shown below it."""
    prompt = re.escape(prompt)
    return re.findall(rf"^{prompt}((?:.*\\\n)*.*)\n((?:(?!{prompt}).*\n)*)", block, re.M)


def matches(shown, printed):
    """A line of "..." stands for any lines."""
    parts = [
        r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + " *\n"
        for line in shown.splitlines()
    ]
    return bool(re.fullmatch("".join(parts), printed))

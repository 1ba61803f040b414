#!/usr/bin/python3
"""The benchmark's tables. As a program, it puts them in place of a page's with the same headings.

markdown_table.py PAGE < OUTPUT
"""

import re
import sys
from pathlib import Path

TABLE = re.compile(r"^(\|.*\n)(?:\|.*\n)+", re.MULTILINE)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_headings(*headings: str) -> None:
    print()
    print_row(*headings)
    print_row(*["---"] * len(headings))


def against(figure: float, limit: float, decimals: int = 2) -> str:
    return f"{figure:.{decimals}f}" + ("" if figure <= limit else " (over)")


def replace_tables(page: Path, output: str) -> None:
    measured = {table[1]: table[0] for table in TABLE.finditer(output)}
    text = TABLE.sub(lambda table: measured.pop(table[1], table[0]), page.read_text())
    if measured:
        sys.exit(f"{page} has no table with these headings:\n{''.join(measured)}")
    page.write_text(text)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    replace_tables(Path(sys.argv[1]), sys.stdin.read())

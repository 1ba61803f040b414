"""The benchmark's tables, ready to paste into the manual."""


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_headings(*headings: str) -> None:
    print_row(*headings)
    print_row(*["---"] * len(headings))


def against(figure: float, limit: float) -> str:
    return f"{figure:.2f}" + ("" if figure <= limit else " (over)")

"""Nouns that agree with their number."""


def plural(noun: str, number: float) -> str:
    return noun if number == 1 else f"{noun}s"


def counted(number: float, noun: str) -> str:
    """`counted(2, "hint")` is "2 hints"."""
    return f"{number:,.10g} {plural(noun, number)}"
